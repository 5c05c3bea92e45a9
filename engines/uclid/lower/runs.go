package lower

import (
	"slices"
	"strconv"
	"strings"

	"assay/engines/logic"
	"assay/engines/system"
	"assay/engines/uclid/syntax"
	"assay/engines/uclid/typecheck"
)

// A hyperproperty relates several runs, as in x.1 == x.2 ==> y.1 == y.2. The code is lowered once, as for one run, and
// e.1 is the term of e with its variables renamed to those of run 1. The system is then composed with itself.
//
// A claim that relates runs counts where all of them reach it together, and a loop takes its rounds in all runs
// together. This gives the modular product program of Eilers, Müller and Hitz, "Modular product programs" (2018).

// A runSet has a bit for each run.
type runSet uint32

// firstRuns returns the runs from 1 to count, or none if there is only one.
func firstRuns(count int) runSet {
	if count < 2 {
		return 0
	}
	return 1<<(count+1) - 2
}

// inRun lowers e.1.
func (x *execution) inRun(f *frame, e *typecheck.Expression) logic.Term {
	if e.Index > x.runs {
		syntax.Fail(e, "there is no run %d here; a hyperinvariant[%[1]d] in the model would make one", e.Index)
	}
	x.selected |= 1 << e.Index
	watch := x.watch
	x.watch = nil
	term := x.inOneRun(e.Index, x.term(f, e.Arguments[0]))
	x.watch, x.defined = watch, nil // what was remembered in between has not been watched
	return term
}

// inOneRun returns a term as it reads in the run with the given number.
func (x *execution) inOneRun(number int, term logic.Term) logic.Term {
	if x.runs == 1 {
		return term
	}
	return x.copies.In(number, term)
}

// inAllRuns returns the formula which says that a condition holds in every run.
func (x *execution) inAllRuns(condition logic.Term) logic.Term {
	if x.runs == 1 {
		return condition
	}
	return x.copies.All(x.runs, condition)
}

// byRun returns a term that belongs to no one run as a record with its value in each, so that a trace shows x as x.1 and x.2.
func (x *execution) byRun(term logic.Term) logic.Term {
	if x.runs == 1 {
		return term
	}
	terms := x.copies.Each(x.runs, term)
	if len(terms) == 1 {
		return terms[0]
	}
	fields := make([]logic.Field, len(terms))
	for index := range fields {
		fields[index] = logic.Field{Name: strconv.Itoa(index + 1), Sort: x.store.Sort(term)}
	}
	return x.store.Construct(x.store.RecordSort(fields...), 0, terms...)
}

// claim lowers the condition of an assertion or an assumption, and returns it with the path on which it counts.
// If it relates runs, that is where they and the further ones given are all at this place.
func (x *execution) claim(f *frame, condition *typecheck.Expression, further runSet) (path, term logic.Term) {
	x.selected, x.defined = 0, nil // a define whose value is remembered would select nothing
	term = x.term(f, condition)
	paths := []logic.Term{x.path}
	for number := 1; number <= x.runs && x.selected != 0; number++ {
		if (x.selected|further)&(1<<number) != 0 {
			paths = append(paths, x.inOneRun(number, x.path))
		}
	}
	return x.store.And(paths...), term
}

// extendToLoneRuns strengthens a precondition that relates runs. The procedure is verified for so many runs that call it together.
// That covers a run which calls it otherwise only if the precondition holds with that run in the place of each.
func (x *execution) extendToLoneRuns(precondition *system.Assertion, verified int) {
	store, together := x.store, logic.True
	for number := 1; number <= verified; number++ {
		together = store.And(together, x.inOneRun(number, x.path))
	}
	var lone, met []logic.Term
	reflexive := x.copies.Merged(precondition.Condition)
	for number := 1; number <= x.runs; number++ {
		calls := x.inOneRun(number, x.path)
		if number <= verified {
			calls = store.And(calls, store.Not(together))
		}
		lone, met = append(lone, calls), append(met, store.Implies(calls, x.inOneRun(number, reflexive)))
	}
	if some := store.Or(lone...); some != logic.False {
		precondition.Condition = store.And(append(met, store.Implies(precondition.Path, precondition.Condition))...)
		precondition.Path = store.Or(precondition.Path, some)
	}
}

// compose returns the system of all the runs.
func (x *execution) compose(s *system.System) *system.System {
	if x.runs == 1 {
		return s
	}
	var names []string
	for _, constant := range x.constants {
		names = append(names, x.store.Name(constant))
	}
	composed := x.copies.Compose(s, x.runs)
	if len(names) > 0 {
		shared := system.Assumption{Name: "all runs share the constants " + strings.Join(names, ", "), Condition: logic.True}
		composed.Axioms = append(slices.Clip(composed.Axioms), shared)
	}
	return composed
}
