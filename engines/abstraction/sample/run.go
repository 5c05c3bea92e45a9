package sample

import (
	"slices"

	"assay/engines/abstraction/flat"
	"assay/engines/logic"
	"assay/engines/system"
)

// A Run is a path from an initial state, as far as constants can tell it.
type Run struct {
	// inputs gives, for each step, the constants that inputs of the original system took.
	inputs []map[logic.Term]logic.Term
	// Steps counts the transitions, with one in which an assertion fails.
	Steps int
}

// path returns the states after each step, from the initial one to the given one.
func path(last *State) (states []*State) {
	for state := last; state.depth >= 0; state = state.before {
		states = append(states, state)
	}
	slices.Reverse(states)
	return states
}

// shorten leaves steps out of a violating run for as long as it still violates.
func (e *Explorer) shorten(last *State, failure *action) (*State, *action) {
	for shortened := true; shortened; {
		shortened = false
		for place := last.depth; place >= 1; place-- {
			for count := 1; count <= 2 && place+count <= last.depth+1; count++ {
				if other := e.replay(slices.Delete(path(last), place, place+count), last.inputs, failure); other != nil {
					last, shortened = other, true
					break
				}
			}
		}
	}
	return last, failure
}

// replay repeats the steps that led to some states, and returns the last if it violates as before.
func (e *Explorer) replay(steps []*State, inputs *entries, failure *action) *State {
	state := steps[0]
	for _, step := range steps[1:] {
		before := e.withInputs(state, step.before.inputs)
		if !e.satisfy(step.action.guard, nil, 0) {
			return nil
		}
		if state = e.take(before, step.action); state == nil {
			return nil
		}
	}
	state = e.withInputs(state, inputs)
	if failure != nil && e.satisfy(failure.guard, nil, 0) || failure == nil && e.satisfy(e.constraints, nil, 0) && e.breaksProperty(state) {
		return state
	}
	return nil
}

// runTo describes the way to a state, and then the failure of an assertion unless that is nil.
func (e *Explorer) runTo(last *State, final *action) *Run {
	run := &Run{Steps: last.depth}
	for _, state := range path(last)[1:] {
		run.inputs = append(run.inputs, e.inputsOf(state.before, state.action))
	}
	if run.inputs = append(run.inputs, e.inputsOf(last, final)); final != nil {
		run.Steps++
	}
	return run
}

func (e *Explorer) inputsOf(state *State, a *action) map[logic.Term]logic.Term {
	store, constants := e.store, map[logic.Term]logic.Term{}
	e.Enter(state)
	for _, field := range e.system.Fields {
		kind := store.Kind(store.Sort(field.Term))
		if field.Role != flat.Input || field.Term != field.Source || kind == logic.KindUninterpreted || kind == logic.KindDatatype {
			continue
		}
		if a != nil && a.Fixed[field.Term] != logic.None {
			constants[field.Term] = a.Fixed[field.Term]
		} else {
			constants[field.Term] = store.Const(e.value(store.Sort(field.Term), e.Eval(e.Compile(field.Term))))
		}
	}
	return constants
}

// Pin returns the system with its inputs held to the run's, so that BMC has only the rest to find.
func (r *Run) Pin(original *system.System) *system.System {
	store, pinned := original.Store, *original
	step := store.NewVar("step", logic.Int)
	pinned.State = append(slices.Clip(pinned.State), system.Variable{Symbol: step, Init: store.Int(0), Next: store.Add(step, store.Int(1)), Role: system.Delay})
	pinned.Inputs = nil
	for _, input := range original.Inputs {
		variable := system.Variable{Symbol: input.Symbol, Init: r.inputs[0][input.Symbol], Next: input.Symbol, Role: system.Latch}
		if variable.Init == logic.None {
			pinned.Inputs = append(pinned.Inputs, input)
			continue
		}
		for number, inputs := range r.inputs[1:] {
			variable.Next = store.Ite(store.Eq(step, store.Int(int64(number))), inputs[input.Symbol], variable.Next)
		}
		if input.Hidden {
			variable.Role = system.Delay
		}
		pinned.State = append(pinned.State, variable)
	}
	return &pinned
}
