package flushing

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"assay/engines/logic"
	"assay/engines/system"
)

// A start has the formulas which say that the specification may start in the state that the parts' symbols have.
type start struct {
	// exact says that some choices of its initialisation and its reset lead there.
	exact logic.Term
	// guessed implies exact, and needs no quantifier: it says that they lead there from that same state, whatever else they choose.
	guessed logic.Term
	// guessSuffices is valid if each initial state meets guessed. Only then is a failure of guessed one of the pipeline.
	guessSuffices logic.Term
	first         initialisation // what they are made from
}

// An initialisation is the specification's way to its first state after the reset.
type initialisation struct {
	assumed logic.Term
	before  []logic.Term // the value of each part before it, which is one of the choices
	after   []logic.Term
	choices []logic.Term // variables that occur nowhere else
	// approximated has the choices that the source of the specification does not make.
	approximated []approximation
}

// An approximation is a choice that stands for a symbol of Question.Approximated, at the start or in one cycle of the reset.
type approximation struct {
	choice  logic.Term
	refusal error
}

// initialise runs the specification's initialisation and its reset, with choices of their own for each purpose.
func (d *diagram) initialise(purpose string) initialisation {
	store, specification := d.store, d.Specification
	symbols := each(specification.State, func(v system.Variable) logic.Term { return v.Symbol })
	fixed := store.Vars(append(system.Conditions(d.axioms), d.stepReads()...)...)
	fixed = slices.Concat(fixed, specification.Constants, d.Pipeline.Rigid())
	fixed = append(fixed, each(d.Pipeline.State, func(v system.Variable) logic.Term { return v.Symbol })...)
	refusals := map[logic.Term]error{}
	maps.Copy(refusals, d.Approximated)
	conditions := system.Conditions(specification.Init.Assumptions)
	// Inputs are no choices: those that the initialisation reads, and those of the reset, are the pipeline's.
	first := store.NewSubstitution()
	for _, latch := range specification.State {
		if namesake, declared := d.namesakes[latch.Next]; declared && latch.Role == system.Latch {
			value := cmp.Or(d.firstValue(namesake), latch.Symbol)
			first.Bind(latch.Symbol, value)
			fixed = append(fixed, store.Vars(value)...)
			// An assumption about the input may have become its initial value; see system.System.SolveInit.
			conditions = append(conditions, store.Eq(latch.Symbol, latch.Init))
		}
	}
	state := each(specification.State, func(v system.Variable) logic.Term { return first.Apply(v.Init) })
	for cycle := range specification.ResetCycles {
		inputs := d.inputs(specification.System, specification.Reset, "start", cycle)
		offered := bind(d.Pipeline.System, nil, d.inputs(d.Pipeline.System, d.held[resetting], string(resetting), cycle))
		for index, input := range specification.Inputs {
			refusals[inputs[index]] = d.Approximated[input.Symbol]
			if namesake, declared := d.namesakes[input.Symbol]; declared {
				inputs[index] = offered.Apply(cmp.Or(namesake, inputs[index]))
				fixed = append(fixed, inputs[index])
			}
		}
		state = nextState(specification.System, bind(specification.System, state, inputs))
	}
	assumed := first.Apply(store.And(conditions...))
	before := each(d.parts, func(p part) logic.Term { return p.symbol })
	after := each(before, func(symbol logic.Term) logic.Term { return state[slices.Index(symbols, symbol)] })

	own, choices := store.NewSubstitution(), []logic.Term{}
	var approximated []approximation
	for _, variable := range store.Vars(slices.Concat(before, after, []logic.Term{assumed})...) {
		if d.shares(variable) || !slices.Contains(fixed, variable) {
			choice := d.variable(slot{purpose: purpose, of: variable}, store.Sort(variable))
			own.Bind(variable, choice)
			choices = append(choices, choice)
			if refusals[variable] != nil {
				approximated = append(approximated, approximation{choice, refusals[variable]})
			}
		}
	}
	return initialisation{own.Apply(assumed), each(before, own.Apply), each(after, own.Apply), choices, approximated}
}

// startIgnores returns a formula that is valid if the specification starts alike whatever values some choices have.
func (d *diagram) startIgnores(suspects []approximation) logic.Term {
	store, first, other := d.store, d.start.first, d.store.NewSubstitution()
	for _, suspect := range suspects {
		other.Bind(suspect.choice, d.variable(slot{purpose: "other", of: suspect.choice}, store.Sort(suspect.choice)))
	}
	alike := []logic.Term{store.Eq(first.assumed, other.Apply(first.assumed))}
	for index, p := range d.parts {
		value := d.probe(p.symbol, first.after[index], 0)
		alike = append(alike, store.Eq(value, other.Apply(value)))
	}
	return store.And(alike...)
}

// firstValue returns what the pipeline's initialisation reads of an input, or None.
func (d *diagram) firstValue(input logic.Term) logic.Term {
	for _, latch := range d.Pipeline.State {
		if latch.Role == system.Latch && latch.Next == input {
			return latch.Init
		}
	}
	return logic.None
}

func (d *diagram) resolveStart() error {
	for _, assumption := range d.Specification.Init.Assumptions {
		if assumption.Havoc != logic.None { // its invariants allow states in which the specification never starts
			return fmt.Errorf("%s: the specification may not start with a while loop; use a for loop, or assume what it achieves",
				assumption.Position)
		}
	}
	store, first := d.store, d.initialise("choice")
	symbols := each(d.parts, func(p part) logic.Term { return p.symbol })
	d.start.first = first
	open := slices.Clone(first.choices)
	var chosen, given []logic.Term
	choose := func(values []logic.Term) {
		for index, value := range values {
			if place := slices.Index(open, value); place >= 0 {
				chosen, given = append(chosen, value), append(given, symbols[index])
				open = slices.Delete(open, place, place+1)
			}
		}
	}
	whole, probed := []logic.Term{first.assumed}, []logic.Term{first.assumed}
	for index, symbol := range symbols {
		agree := store.Eq(d.probe(symbol, symbol, 0), d.probe(symbol, first.after[index], 0))
		probed = append(probed, agree)
		if d.parts[index].Words > 0 {
			whole = append(whole, store.Forall(store.Vars(d.places(symbol, 0)[0]...), agree))
		} else {
			whole = append(whole, store.Eq(symbol, first.after[index]))
		}
	}
	choose(first.after) // a part that is simply a choice leaves that choice one value
	d.start.exact = store.Exists(slices.Clone(open), store.Substitute(store.And(whole...), chosen, given))
	choose(first.before)
	d.start.guessed = store.Substitute(store.And(probed...), chosen, given)
	other := d.initialise("other choice")
	d.start.guessSuffices = store.Implies(other.assumed, store.Substitute(d.start.guessed, symbols, other.after))
	return nil
}
