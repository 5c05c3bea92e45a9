package transform

import (
	"slices"
	"strconv"

	"assay/engines/logic"
	"assay/engines/system"
)

// Copies names the variables of several runs of one system, so that a formula can relate them. [Copies.Compose] then
// makes one system that takes a step of every run at once: self-composition, as in Barthe, D'Argenio and Rezk,
// "Secure information flow by self-composition" (2004). Runs are numbered from 1, and x of run 2 is called x.2.
//
// A term may mention both copies and the system's own variables. The latter then stand for those of each run in turn.
// All runs share the uninterpreted functions. A trace of the composition shows each run under its names, so it needs no way back.
type Copies struct {
	store *logic.Store
	// originals has the variable that each copy is of. A shared variable is its own.
	originals map[logic.Term]logic.Term
	renamings []*renaming
}

// A renaming takes the system's variables to those of one run.
type renaming struct {
	*logic.Substitution
	seen *logic.Walker // has yielded the variables that are bound
}

// NewCopies returns the copies of variables in a store. Each is made when it is first needed.
func NewCopies(store *logic.Store) *Copies {
	return &Copies{store: store, originals: map[logic.Term]logic.Term{}}
}

// Share makes a variable the same in all runs. It must not have been copied yet.
func (c *Copies) Share(variable logic.Term) { c.originals[variable] = variable }

// Original returns the variable of which this one is a copy, or else itself.
func (c *Copies) Original(variable logic.Term) logic.Term {
	if original, isCopy := c.originals[variable]; isCopy {
		return original
	}
	return variable
}

// Merged returns a term as it reads if all the runs are one.
func (c *Copies) Merged(term logic.Term) logic.Term {
	originals := c.store.NewSubstitution()
	for _, variable := range c.store.Vars(term) {
		originals.Bind(variable, c.Original(variable))
	}
	return originals.Apply(term)
}

// In returns a term as it reads in one run. None stays None.
func (c *Copies) In(run int, term logic.Term) logic.Term {
	if term == logic.None {
		return term
	}
	for len(c.renamings) < run {
		c.renamings = append(c.renamings, &renaming{c.store.NewSubstitution(), c.store.NewWalker()})
	}
	names := c.renamings[run-1]
	for variable := range names.seen.Walk(term) {
		if _, settled := c.originals[variable]; !settled && c.store.Op(variable) == logic.OpVar {
			copied := c.store.NewVar(c.store.Name(variable)+"."+strconv.Itoa(run), c.store.Sort(variable))
			c.originals[copied] = variable
			names.Bind(variable, copied)
		}
	}
	return names.Apply(term)
}

// Each returns a term as it reads in the runs from 1 to count. If it reads the same in all, it is returned once.
func (c *Copies) Each(count int, term logic.Term) []logic.Term {
	terms := make([]logic.Term, count)
	for index := range terms {
		terms[index] = c.In(index+1, term)
	}
	return slices.Compact(terms)
}

// All returns the formula which says that a condition holds in every run.
func (c *Copies) All(count int, condition logic.Term) logic.Term {
	return c.store.And(c.Each(count, condition)...)
}

// Variables returns the copies of state variables, those of one variable side by side.
func (c *Copies) Variables(count int, state []system.Variable) []system.Variable {
	var copied []system.Variable
	for _, v := range state {
		for run := 1; run <= count; run++ {
			copied = append(copied, system.Variable{
				Symbol: c.In(run, v.Symbol), Init: c.In(run, v.Init), Next: c.In(run, v.Next), Role: v.Role,
			})
		}
	}
	return copied
}

// Compose returns the system that runs so many copies of s in lockstep. Each assumption, assertion and property of s
// becomes one that speaks of all the runs. The properties must be safety properties.
func (c *Copies) Compose(s *system.System, count int) *system.System {
	composed := &system.System{
		Store: s.Store, Name: s.Name, State: c.Variables(count, s.State),
		Axioms: c.assumptions(count, s.Axioms), Constraints: c.assumptions(count, s.Constraints),
		Init: c.phase(count, s.Init), Next: c.phase(count, s.Next),
	}
	for _, input := range s.Inputs {
		for _, symbol := range c.Each(count, input.Symbol) {
			composed.Inputs = append(composed.Inputs, system.Input{Symbol: symbol, Hidden: input.Hidden})
		}
	}
	for _, constant := range s.Constants {
		composed.Constants = append(composed.Constants, c.Each(count, constant)...)
	}
	for _, property := range s.Properties {
		property.Condition = c.All(count, property.Condition)
		composed.Properties = append(composed.Properties, property)
	}
	return composed
}

func (c *Copies) assumptions(count int, assumptions []system.Assumption) []system.Assumption {
	composed := slices.Clone(assumptions)
	for index, assumption := range assumptions {
		composed[index].Condition = c.All(count, assumption.Condition)
		if assumption.Havoc != logic.None {
			composed[index].Havoc = c.store.Or(c.Each(count, assumption.Havoc)...)
		}
	}
	return composed
}

func (c *Copies) phase(count int, phase system.Phase) system.Phase {
	composed := system.Phase{Assumptions: c.assumptions(count, phase.Assumptions)}
	for _, assertion := range phase.Assertions {
		assertion.Condition = c.All(count, c.store.Implies(assertion.Path, assertion.Condition))
		assertion.Path = c.store.Or(c.Each(count, assertion.Path)...)
		assertion.Watch = c.watched(count, assertion.Watch)
		composed.Assertions = append(composed.Assertions, assertion)
	}
	return composed
}

func (c *Copies) watched(count int, watch []system.Watched) (composed []system.Watched) {
	for _, one := range watch {
		terms := c.Each(count, one.Term)
		if len(terms) == 1 {
			composed = append(composed, system.Watched{Name: one.Name, Term: terms[0]})
			continue
		}
		for index, term := range terms {
			composed = append(composed, system.Watched{Name: one.Name + "." + strconv.Itoa(index+1), Term: term})
		}
	}
	return composed
}
