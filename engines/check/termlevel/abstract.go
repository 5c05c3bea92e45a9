package termlevel

import (
	"context"
	"errors"
	"slices"

	"assay/engines/base/budget"
	"assay/engines/logic"
	"assay/engines/solver"
	"assay/engines/system"
	"assay/engines/system/transform"
)

// stepWork is what the solver may spend on each formula of Abstract.
const stepWork = 5 * budget.Second

// An Abstraction is a term-level model for people to read and to work on. It has every run of the original.
type Abstraction struct {
	// System has the laws of the operators among its axioms and constraints, as justified ones.
	System *system.System
	Words  *transform.Words
	Laws   int
	// Faithful counts the steps, from step 0, in which no property fails in the model.
	Faithful int
	// Fails says that one does in the next step, as it does in the original.
	Fails bool
}

// Abstract returns the term-level model of a system with safety properties, under a choice. It adds
// the laws of the operators that rule out the false counterexamples of up to so many transitions.
func Abstract(ctx context.Context, s *system.System, choice transform.Choice, steps int, factory solver.Factory) (*Abstraction, error) {
	store := s.Store
	words := transform.NewWords(store, choice)
	a, refiner := &Abstraction{System: words.System(s), Words: words}, NewRefiner(store, words)
	var holds, assumed []logic.Term
	for _, property := range a.System.Properties {
		holds = append(holds, property.Condition)
	}
	for u := a.System.Unroll(system.Initial); a.Faithful <= steps; a.Faithful++ {
		if err := u.Extend(ctx, a.Faithful); errors.Is(err, context.Canceled) {
			return nil, err
		} else if err != nil {
			break
		}
		assumed = append(assumed, u.Assumptions(a.Faithful)...)
		violation := store.Not(u.At(a.Faithful, store.And(holds...)))
		refined, err := refiner.Decide(ctx, solver.Limited(factory, stepWork), append(slices.Clip(assumed), violation))
		if err != nil {
			return nil, err
		}
		if refined.Status != solver.Unsat {
			a.Fails = refined.Status == solver.Sat
			break
		}
	}
	a.state(refiner)
	return a, nil
}

// state adds what a refiner has learnt to the model. Solvers do better without quantifiers, so a law about one
// application is stated of each application that the model has.
func (a *Abstraction) state(r *Refiner) {
	store, s, terms := r.store, a.System, a.System.Terms()
	justified := func(name string, condition logic.Term) system.Assumption {
		return system.Assumption{Name: name, Condition: condition, Justified: true}
	}
	isNested := func(argument logic.Term) bool { return len(store.Args(argument)) > 0 }
	for _, l := range r.laws {
		if l.pattern == logic.None || slices.ContainsFunc(store.Args(l.pattern), isNested) || len(l.variables) == 0 {
			s.Axioms = append(s.Axioms, justified("law", store.Forall(l.variables, l.formula)))
			continue
		}
		for _, instance := range r.instances(l, terms) {
			s.Constraints = append(s.Constraints, justified("law", instance))
		}
	}
	a.Laws = len(r.laws)
	if facts := differences(store, a.Words.Constants(s.Terms()...)); len(facts) > 0 {
		s.Axioms = append(s.Axioms, justified("constants_differ", store.And(facts...)))
	}
}
