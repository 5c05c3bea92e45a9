package system

import (
	"fmt"
	"slices"
	"strconv"

	"assay/engines/base/source"
	"assay/engines/logic"
)

// AddJustice adds a justice property, as AIGER and BTOR2 have them. It is
// violated by an endless, fair run in which each of the conditions holds again and again.
//
// The conditions become fairness assumptions that bind only where a new rigid
// variable holds, and the property claims that no such run exists.
func (s *System) AddJustice(name string, position source.Position, conditions []logic.Term) {
	chosen := s.Store.NewVar(name, logic.Bool)
	for _, condition := range conditions {
		assumption := Assumption{Name: name, Position: position, Condition: s.Store.Implies(chosen, condition), Justified: true}
		s.Fairness = append(s.Fairness, assumption)
	}
	s.Properties = append(s.Properties, Property{Name: name, Position: position, Kind: Liveness, Condition: s.Store.Not(chosen)})
}

// PropertyLabels returns what the witnesses of AIGER and BTOR2 call each property: b0, b1 and so
// on for those about bad states, and j0, j1 and so on for the Liveness ones.
func (s *System) PropertyLabels() []string {
	labels, counts := make([]string, len(s.Properties)), map[string]int{}
	for index, property := range s.Properties {
		section := "b"
		if property.Kind == Liveness {
			section = "j"
		}
		labels[index] = section + strconv.Itoa(counts[section])
		counts[section]++
	}
	return labels
}

// An Interchange is a system in the terms of AIGER and BTOR2, which know only bad states and justice.
type Interchange struct {
	// System has no assertions, and only safety properties: one for each assertion
	// of the transition, and then one for each property that is not about liveness.
	// That of a cover fails where the cover is hit.
	*System
	// Justice has a condition for each Liveness property. A fair run in which it holds again and again violates that property.
	Justice []Property
}

// Interchange restates the system for writing. It fails if initialisation has assertions.
func (s *System) Interchange() (*Interchange, error) {
	if len(s.Init.Assertions) > 0 {
		first := s.Init.Assertions[0]
		return nil, fmt.Errorf("%s: an assertion in initialisation has no form in AIGER or BTOR2; state it as an invariant", first.Position)
	}
	store, plain := s.Store, *s
	plain.State, plain.Inputs = slices.Clip(s.State), slices.Clip(s.Inputs)
	plain.Properties, plain.Next.Assertions = nil, nil
	for _, assertion := range s.Next.Assertions {
		reached := store.And(append(Conditions(s.Next.Assumptions[:assertion.After]), assertion.Path)...)
		condition := store.Implies(reached, assertion.Condition)
		plain.Properties = append(plain.Properties, Property{Name: assertion.Name, Position: assertion.Position, Condition: condition})
	}
	restated := &Interchange{System: &plain}
	for _, property := range s.Properties {
		restatement := Property{Name: property.Name, Position: property.Position, Condition: property.Condition}
		switch property.Kind {
		case Liveness:
			restatement.Condition = plain.neverAgain(property)
			restated.Justice = append(restated.Justice, restatement)
			continue
		case Cover:
			restatement.Condition = store.Not(property.Condition)
		default:
		}
		plain.Properties = append(plain.Properties, restatement)
	}
	return restated, nil
}

// neverAgain adds a monitor that starts at any one step. It returns the condition
// that the monitor has started, and that the property's condition has not held since.
func (s *System) neverAgain(property Property) logic.Term {
	store := s.Store
	start := store.NewVar(property.Name+".start", logic.Bool)
	started, seen := store.NewVar(property.Name+".started", logic.Bool), store.NewVar(property.Name+".seen", logic.Bool)
	s.Inputs = append(s.Inputs, Input{Symbol: start, Hidden: true})
	s.State = append(s.State,
		Variable{Symbol: started, Init: logic.False, Next: store.Or(started, start), Role: Delay},
		Variable{Symbol: seen, Init: logic.False, Next: store.Or(seen, store.And(started, property.Condition)), Role: Delay})
	return store.And(started, store.Not(seen))
}
