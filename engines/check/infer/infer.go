// Package infer is the engine that finds invariants of unbounded systems, as clauses over predicates.
//
// An [Inference] looks for clauses that make the goals inductive, over given predicates or over mined
// ones, in turns with a search for first-order formulas on small instances.
// [Reach] is indexed predicate abstraction to a fixed point. The packages below do the work:
//
//	predicate  the vocabulary, and formulas as source text
//	action     the transition, split by the inputs that choose
//	flat       the system without arrays and records
//	sample     reachable states of small instances
//	mine       atoms worth trying
//	clause     short clauses that separate one vector from many
//	step, lazy queries about one action, and a solver for them
//	reach      the fixed point
//	search     the clause search
//	finite     small instances as gates
//	separate   simple first-order formulas that tell one state from many
//	firstorder the search for invariants with any quantifiers, on those two
//
// Nothing that they find is trusted: package check proves each invariant again, and replays each run.
package infer

import (
	"context"
	"errors"
	"slices"

	"assay/engines/base/budget"
	"assay/engines/certificate"
	"assay/engines/check/engine"
	"assay/engines/system"
	"assay/engines/system/predicate"
)

// An Inference is one instance of the engine.
type Inference struct {
	// Predicates are tried first. If there are none, or they are not enough, mined ones join them.
	Predicates predicate.Set
	// Notation writes the invariants and predicates as source. Nil writes everything out.
	Notation *predicate.Notation
	// MineAtOnce says that the given predicates only add to the mined ones, and are not tried alone.
	MineAtOnce bool
	// Explain says that the given predicates are known to be too weak, and asks only which ones they lack.
	Explain bool
	// Report is complete once the engine has returned.
	Report Report
}

// A Report tells how an invariant was searched for.
type Report struct {
	// Predicates are the given ones or, if those were mined, the ones in the invariants.
	Predicates []string
	Mined      int // how many predicates the search could choose from
	Queries    int
	Samples    int // reachable states
	// Missing lists predicates that the given ones seem to lack, and MissingIndices declares any new variables in them.
	Missing        []string
	MissingIndices string
	// Notes qualify a proof, and Advice says what to try if there is none.
	Notes, Advice []string
}

// errGoalFailed ends a search that has become pointless, since one of its goals does not hold.
var errGoalFailed = errors.New("a goal has failed")

// Together is the engine that looks for one invariant for all the open goals.
func (in *Inference) Together(ctx context.Context, problem *engine.Problem, turn *engine.Turn) error {
	for len(turn.Open()) > 0 {
		if err := in.work(ctx, problem, turn, turn.Open(), budget.Unlimited); !errors.Is(err, errGoalFailed) {
			return err
		}
	}
	return nil
}

// Singly is the engine that takes one goal after another, and allows each more work in every pass.
func (in *Inference) Singly(ctx context.Context, problem *engine.Problem, turn *engine.Turn) error {
	hopeful := turn.Open()
	for limit := budget.Second; len(hopeful) > 0 && len(turn.Open()) > 1; limit *= 4 {
		var unfinished []int
		for _, goal := range hopeful {
			if len(turn.StillOpen([]int{goal})) == 0 {
				continue
			}
			err := in.work(ctx, problem, turn, []int{goal}, limit)
			_, gaveUp := errors.AsType[*engine.Limit](err)
			switch {
			case errors.Is(err, errLimit):
				unfinished = append(unfinished, goal)
			case err != nil && !gaveUp && !errors.Is(err, errGoalFailed):
				return err
			}
		}
		hopeful = unfinished
	}
	return nil
}

// work looks for an invariant for some goals, and reports it.
func (in *Inference) work(ctx context.Context, problem *engine.Problem, turn *engine.Turn, goals []int, limit budget.Work) error {
	j := newJob(systemOf(problem, goals, turn.Proved()), in.Predicates, in.Notation, problem.Solver)
	j.problem, j.turn, j.goals, j.limit = problem, turn, goals, limit
	defer func() {
		j.finishReport()
		in.Report = j.report
	}()
	if unfit := j.flatten(in.Predicates); unfit != nil {
		return &engine.Limit{Reason: "no invariant can be inferred, since " + unfit.Error()}
	}
	if in.Explain {
		return j.explain(ctx)
	}
	return j.prove(ctx, len(j.tests) > 0 && !in.MineAtOnce)
}

// systemOf returns the problem's system with some goals as the properties and assertions that they stand for.
func systemOf(problem *engine.Problem, goals, proved []int) *system.System {
	s := *problem.System
	s.Properties = nil
	for _, goal := range goals {
		if assertion := problem.Goals[goal].Assertion; assertion != nil {
			s.Next.Assertions = append(s.Next.Assertions, *assertion)
		} else {
			s.Properties = append(s.Properties, problem.System.Properties[goal])
		}
	}
	var lemmas []system.Property
	for _, goal := range proved {
		if problem.Goals[goal].Assertion == nil {
			lemmas = append(lemmas, problem.System.Properties[goal])
		}
	}
	s.Constraints = slices.Concat(s.Constraints, certificate.AsAssumptions(lemmas))
	return &s
}
