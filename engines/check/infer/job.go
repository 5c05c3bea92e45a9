package infer

import (
	"errors"
	"fmt"
	"slices"

	"assay/engines/base/budget"
	"assay/engines/check/engine"
	"assay/engines/check/infer/flat"
	"assay/engines/check/infer/sample"
	"assay/engines/check/infer/search"
	"assay/engines/check/infer/step"
	"assay/engines/logic"
	"assay/engines/solver"
	"assay/engines/system"
	"assay/engines/system/predicate"
)

// An Invariant is a formula with its source text.
type Invariant struct {
	Formula logic.Term
	Text    string
}

// A job is the work on one system.
type job struct {
	original *system.System
	store    *logic.Store
	notation predicate.Notation
	solver   solver.Factory // answers the queries that package lazy cannot
	report   Report

	// These are set if the job runs as an engine.
	problem      *engine.Problem
	turn         *engine.Turn
	goals        []int
	spent, limit budget.Work

	// These are nil if the system has no flat form.
	*step.Quantifiers
	explorer  *sample.Explorer
	variables []logic.Term   // the given index variables, as bound ones
	tests     [][]logic.Term // of each given predicate: its atom, or those for less, equal and greater

	simulated bool        // as far as was asked
	tried     *sample.Run // the last of the explorer's violations that was put to a solver
	undecided *sample.Run // a violation that neither replayed nor was shown to be impossible
}

func newJob(original *system.System, set predicate.Set, notation *predicate.Notation, factory solver.Factory) *job {
	j := &job{original: original, store: original.Store, solver: factory}
	if notation != nil {
		j.notation = *notation
	}
	j.notation.Taken = slices.Clone(j.notation.Taken)
	j.report.Predicates = set.Names()
	for _, symbol := range slices.Concat(set.Indices, j.store.Vars(original.Terms()...)) {
		j.notation.Taken = append(j.notation.Taken, j.store.Name(symbol))
	}
	for _, property := range original.Properties {
		j.notation.Taken = append(j.notation.Taken, property.Name)
	}
	return j
}

// errLimit says that a job has had the work that it was allowed.
var errLimit = errors.New("the job has reached its limit")

// spend counts work on the turn. Its error says that the job must end.
func (j *job) spend(work budget.Work) error {
	j.spent += work
	if err := j.turn.Spend(work); err != nil {
		return err
	}
	open := j.turn.StillOpen(j.goals)
	failed := func(goal int) bool { return !slices.Contains(open, goal) && !slices.Contains(j.turn.Proved(), goal) }
	switch {
	case len(open) == 0 || len(open) < len(j.goals) && slices.ContainsFunc(j.goals, failed):
		return errGoalFailed
	case j.spent > j.limit:
		return errLimit
	}
	return nil
}

// flatten prepares the system and the predicates. Its error says why they have no flat form.
func (j *job) flatten(set predicate.Set) error {
	store := j.store
	flattened, err := flat.New(j.original, set.Terms()...)
	if err != nil {
		return err
	}
	var values []logic.Term
	for _, index := range set.Indices {
		value, variables, err := flattened.Placeholder(store.Name(index), store.Sort(index))
		if err != nil {
			return err
		}
		values, j.variables = append(values, value), append(j.variables, variables...)
	}
	if len(j.variables) > search.MaxVariables {
		return fmt.Errorf("the predicates have %d index variables, and the limit is %d", len(j.variables), search.MaxVariables)
	}
	for _, p := range set.Predicates {
		tests := []logic.Term{p.Term}
		if p.ThreeValued() {
			tests = append(tests, p.Equal, p.Greater)
		}
		for index, test := range tests {
			tests[index], err = flattened.Flatten(store.Substitute(test, set.Indices, values))
			if err != nil {
				return err
			}
		}
		j.tests = append(j.tests, tests)
	}
	j.Quantifiers, j.explorer = step.NewQuantifiers(flattened), sample.NewExplorer(flattened)
	return nil
}

// text writes a flat literal as source.
func (j *job) text(literal logic.Term) string { return j.notation.Text(j.store, j.Restore(literal)) }

func (j *job) restoreAll(literals []logic.Term) []logic.Term {
	restored := make([]logic.Term, len(literals))
	for index, literal := range literals {
		restored[index] = j.Restore(literal)
	}
	return restored
}

// invariant quantifies a body over those of the variables that it mentions.
func (j *job) invariant(variables []logic.Term, body logic.Term, text string) Invariant {
	variables = slices.DeleteFunc(slices.Clone(variables), func(v logic.Term) bool { return !slices.Contains(j.store.Loose(body), v) })
	return Invariant{j.store.Forall(variables, body), j.notation.Quantified(j.store, variables, text)}
}

func (j *job) clauseInvariant(c search.Clause) Invariant {
	never := j.restoreAll(c.Never)
	return j.invariant(c.Variables, j.store.Not(j.store.And(never...)), j.notation.Implication(j.store, never))
}

// finishReport adds what the work has shown that may help if the verdict is unknown.
func (j *job) finishReport() {
	if j.explorer != nil {
		j.report.Samples = len(j.explorer.States)
	}
	var advice string
	switch {
	case len(j.report.Missing) > 0:
		return
	case j.undecided != nil:
		advice = fmt.Sprintf("the simulation met a violation at step %d that no solver could decide, so the model may well be wrong%s",
			j.undecided.Last(), j.infiniteAxiom())
	case j.simulated && j.report.Samples == 0:
		advice = "the simulation found no first state that meets the assumptions, so nothing guided the search" + j.infiniteAxiom()
	default:
		advice = "the matrix shows a state from which a step goes wrong; a helper invariant should rule that state out"
	}
	j.report.Advice = []string{advice}
}

// infiniteAxiom names an axiom that may have only infinite models, which no trace can show.
func (j *job) infiniteAxiom() string {
	for _, axiom := range j.original.Axioms {
		for term := range j.store.Walk(axiom.Condition) {
			if j.store.Op(term) == logic.OpBound && j.store.Sort(term) == logic.Int {
				return fmt.Sprintf("; if %s speaks of all integers, confine it to a range", axiom.Name)
			}
		}
	}
	return ""
}
