// Package termlevel lets another engine work on a term-level model of a design, in which wide words are
// uninterpreted values and their operators uninterpreted functions. The cost then does not grow with the
// width (Andraus and Sakallah, DAC 2004; Goel and Sakallah, NFM 2019).
//
// Proofs and depths carry over to the design. A run may not, since a function can do what its operator cannot.
// If some step of the run is impossible in bits, a lemma rules that out, and the engine starts again. Goals that fail
// without such a step are tried again with the narrowest words as bits. Real runs are left to the bit-level engines.
package termlevel

import (
	"context"
	"errors"
	"maps"
	"slices"

	"assay/engines/base/budget"
	"assay/engines/certificate"
	"assay/engines/check/engine"
	"assay/engines/check/unroll"
	"assay/engines/logic"
	"assay/engines/solver"
	"assay/engines/system"
	"assay/engines/system/predicate"
	"assay/engines/system/transform"
)

const (
	maxLemmas = 40
	// workPerTerm is the cost of choosing and making a model.
	workPerTerm = 10 * budget.Microsecond
	// baseWork is what may be spent on each step of the base case of an induction.
	baseWork = 2 * budget.Second
)

// errRefined ends an engine whose model has been given a lemma, or whose proof was withdrawn.
var errRefined = errors.New("the model has been refined")

// A model is a problem's abstraction under one choice.
type model struct {
	original *engine.Problem
	turn     *engine.Turn
	words    *transform.Words
	lemmas   []logic.Term
	failed   map[int]bool // the goals with a run that no lemma rules out
}

// Over returns the engine that runs one engine after another on term-level models of its
// problem, whose system must have a word form. It calls inner with each model's system.
func Over(inner func(*system.System) engine.Engine) engine.Engine {
	return func(ctx context.Context, problem *engine.Problem, turn *engine.Turn) error {
		choice := Choose(ctx, problem.System)
		for len(choice.Uninterpreted) > 0 {
			m := &model{original: problem, turn: turn, words: transform.NewWords(problem.System.Store, choice), failed: map[int]bool{}}
			err := errRefined
			for errors.Is(err, errRefined) {
				err = m.run(ctx, inner)
			}
			if _, gaveUp := errors.AsType[*engine.Limit](err); err != nil && !gaveUp {
				return err
			}
			if len(turn.StillOpen(slices.Collect(maps.Keys(m.failed)))) == 0 {
				return nil
			}
			choice = finer(choice)
		}
		return nil
	}
}

// finer gives the narrowest uninterpreted words their bits back. It gives up when only narrow ones would be left.
func finer(choice transform.Choice) transform.Choice {
	widths := slices.Sorted(maps.Keys(choice.Uninterpreted))
	choice.Uninterpreted = map[int]bool{}
	for _, width := range widths[1:] {
		// Each try costs a search, so the next one gives back all widths up to twice the narrowest.
		if width > 2*widths[0] {
			choice.Uninterpreted[width] = true
		}
	}
	choice.Enumerated = nil
	return choice
}

// run lets an engine work on the model, within the turns of this one.
func (m *model) run(ctx context.Context, inner func(*system.System) engine.Engine) error {
	problem := m.problem()
	store := problem.System.Store
	if err := m.turn.Spend(budget.Work(store.Size(problem.System.Terms()...)) * workPerTerm); err != nil {
		return err
	}
	grant := func() engine.Grant {
		next := m.turn.Grant()
		next.Open = slices.DeleteFunc(slices.Clone(next.Open), func(goal int) bool { return m.failed[goal] })
		return next
	}
	given := grant()
	nested := engine.NewTurn(given, func(findings []engine.Finding) (engine.Grant, error) {
		err := m.take(ctx, problem, findings)
		if err == nil {
			err = m.turn.Spend(given.Work)
		}
		given = grant()
		return given, err
	})
	err := inner(problem.System)(ctx, problem, nested)
	if last := m.take(ctx, problem, nested.Findings()); last != nil {
		return last
	}
	return err
}

func (m *model) problem() *engine.Problem {
	s := m.words.System(m.original.System)
	s.Constraints = append(s.Constraints, certificate.AsLemmas(m.lemmas)...)
	problem := &engine.Problem{System: s, Last: m.original.Last, Solver: m.original.Solver}
	for _, property := range s.Properties {
		problem.Goals = append(problem.Goals, engine.Goal{Holds: property.Condition, Violation: s.Store.Not(property.Condition)})
	}
	// The model has no quantifier, so a solver's run needs no second look.
	problem.Violates = func(int, *system.Stimulus) bool { return true }
	return problem
}

// take passes on proofs and depths, and refines the model by runs.
func (m *model) take(ctx context.Context, problem *engine.Problem, findings []engine.Finding) error {
	refined, withdrawn := false, false
	for _, finding := range findings {
		if finding.Certificate != nil && finding.Method == engine.Induction {
			early, err := m.runInBase(ctx, problem, finding)
			if err != nil {
				return err
			}
			if early.Run != nil {
				finding, withdrawn = early, true
			}
		}
		switch {
		case finding.Certificate != nil:
			m.turn.Report(m.lifted(problem, finding))
		case finding.Run == nil:
			m.turn.Report(finding)
		case !refined:
			lemma, err := m.lemmaAgainst(ctx, problem.System, finding.Run)
			if err != nil {
				return err
			}
			refined = lemma != logic.None
			if refined {
				m.lemmas = append(slices.Clip(m.lemmas), lemma)
				continue
			}
			for _, goal := range finding.Goals {
				m.failed[goal] = true
			}
		}
	}
	if refined || withdrawn {
		return errRefined
	}
	return nil
}

// runInBase looks for a run of the model that breaks the base case of a proof by induction. The induction takes that
// case from the other engines, which may know more of the operators than the model does, but the proof is checked on the model.
func (m *model) runInBase(ctx context.Context, problem *engine.Problem, proof engine.Finding) (engine.Finding, error) {
	runs := unroll.New(problem, system.Initial)
	defer runs.Close()
	for step := range proof.Certificate.Depth {
		answer, err := unroll.Patiently(ctx, runs, unroll.Query{Step: step, Goals: proof.Goals}, m.turn, baseWork)
		if err != nil {
			return engine.Finding{}, err
		}
		if answer.Status == solver.Sat {
			return engine.Finding{Goals: answer.Violated, Method: engine.BMC, Run: answer.Run()}, nil
		}
	}
	return engine.Finding{}, nil
}

// lifted returns a proof about the model as one about the original, with what its checker needs to make the model again.
func (m *model) lifted(problem *engine.Problem, finding engine.Finding) engine.Finding {
	proof := *finding.Certificate
	for _, goal := range finding.Goals {
		if m.original.Goals[goal].Assertion != nil {
			proof.Invariants = append(slices.Clip(proof.Invariants), system.Property{Condition: problem.Goals[goal].Holds})
		}
	}
	proof.Words, proof.Lemmas = m.words, m.lemmas
	return engine.Finding{Goals: finding.Goals, Method: engine.TermLevel, Certificate: &proof}
}

// Predicates returns the tests that compare a variable with a value that the system is about to store.
// In a pipeline, they say that a stage is computing the right result.
func Predicates(s *system.System) predicate.Set {
	const most = 60
	store, inputs := s.Store, map[logic.Term]bool{}
	for _, input := range s.Inputs {
		inputs[input.Symbol] = true
	}
	var set predicate.Set
	for _, computed := range s.State {
		next := computed.Next
		if store.Kind(store.Sort(next)) != logic.KindUninterpreted || store.Op(next) == logic.OpVar ||
			slices.ContainsFunc(store.Vars(next), func(symbol logic.Term) bool { return inputs[symbol] }) {
			continue
		}
		for _, other := range s.State {
			if store.Sort(other.Symbol) == store.Sort(next) && len(set.Predicates) < most {
				set.Predicates = append(set.Predicates, predicate.Predicate{Term: store.Eq(other.Symbol, next)})
			}
		}
	}
	return set
}
