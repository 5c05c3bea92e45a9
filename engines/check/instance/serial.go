package instance

import (
	"slices"

	"assay/engines/check/infer/action"
	"assay/engines/logic"
	"assay/engines/system"
)

// A serial is a system in which one step is a round: each action of another system is taken or skipped in turn.
// It reaches the same states, mostly in far fewer steps, and spares a search many orders of independent actions
// (serial step semantics: Dubrovin, Junttila and Heljanko, Science of Computer Programming, 2012).
type serial struct {
	*system.System
	// inputs are those of the other system. Here only the properties and the constraints read them.
	inputs []logic.Term
	moves  []move
}

// A move is one action's part of a round. It is taken if its own flag says so and the assumptions allow it.
type move struct {
	taken  logic.Term
	inputs []logic.Term
}

// newSerial returns the rounds of a system, in which each action has some moves in a row.
func newSerial(s *system.System, repeats int) serial {
	copied := *s
	rounds := serial{System: &copied}
	rounds.State, rounds.Inputs, rounds.Next.Assumptions = slices.Clone(s.State), slices.Clone(s.Inputs), nil
	for _, input := range s.Inputs {
		rounds.inputs = append(rounds.inputs, input.Symbol)
	}
	for index, variable := range s.State {
		rounds.State[index].Next = variable.Symbol
	}
	for _, a := range action.Split(s) {
		for range repeats {
			rounds.addMove(s, a)
		}
	}
	return rounds
}

// addMove extends the round by an action of a system.
func (r *serial) addMove(s *system.System, a action.Action) {
	store := s.Store
	fresh := func(name string, sort logic.Sort) logic.Term {
		r.Inputs = append(r.Inputs, system.Input{Symbol: store.NewVar(name, sort)})
		return r.Inputs[len(r.Inputs)-1].Symbol
	}
	var m move
	fixed, now := a.Substitution(store), store.NewSubstitution()
	for _, input := range r.inputs {
		value := a.Fixed[input]
		if value == logic.None {
			value = fresh(store.Name(input), store.Sort(input))
		}
		now.Bind(input, value)
		m.inputs = append(m.inputs, value)
	}
	for _, variable := range r.State {
		now.Bind(variable.Symbol, variable.Next)
	}
	assumed := fixed.Apply(store.And(system.Conditions(slices.Concat(s.Constraints, s.Next.Assumptions))...))
	m.taken = store.And(fresh(a.Name, logic.Bool), now.Apply(store.And(a.Condition, assumed)))
	for index, variable := range s.State {
		r.State[index].Next = store.Ite(m.taken, now.Apply(fixed.Apply(variable.Next)), r.State[index].Next)
	}
	r.moves = append(r.moves, m)
}

// steps returns a run of rounds as a run of the other system.
func (r serial) steps(run *system.Stimulus) *system.Stimulus {
	steps, replay := &system.Stimulus{Start: run.Start}, r.Replay(run)
	add := func(inputs []logic.Term) {
		values := make([]logic.Value, len(inputs))
		for index, input := range inputs {
			values[index] = replay.Value(input)
		}
		steps.Inputs = append(steps.Inputs, values)
	}
	for replay.Advance(); replay.Step() < run.Last(); replay.Advance() {
		for _, m := range r.moves {
			if replay.Value(m.taken).Bool() {
				add(m.inputs)
			}
		}
	}
	add(r.inputs)
	return steps
}
