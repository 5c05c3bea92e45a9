package sample

import (
	"slices"

	"assay/engines/check/infer/flat"
	"assay/engines/logic"
	"assay/engines/system"
)

// A Run is a path from an initial state, told by its scalar inputs.
type Run struct {
	inputs   []map[logic.Term]logic.Term // for each step, what the original system's inputs were
	values   []logic.Value               // the uninterpreted ones among those
	names    []logic.Term
	distinct []logic.Term
}

// Last returns the step whose state and inputs violate a property or an assertion.
func (r *Run) Last() int { return len(r.inputs) - 1 }

// path returns the states after each step, from the initial one to the given one.
func path(last *State) (states []*State) {
	for state := last; state.depth >= 0; state = state.before {
		states = append(states, state)
	}
	slices.Reverse(states)
	return states
}

// shorten leaves steps out of a violating run for as long as it still violates:
// stretches, and then pairs such as a request and its release.
func (e *Explorer) shorten(last *State, failure *action) (*State, *action) {
	const longestPaired = 40
	try := func(steps []*State) bool {
		other := e.replay(steps, last.inputs, failure)
		if other != nil {
			last = other
		}
		return other != nil
	}
	for before := last.depth + 1; last.depth < before; {
		before = last.depth
		for count := last.depth; count >= 1; count = min(count-1, 2*count/3+2) {
			for place := last.depth + 1 - count; place >= 1; place -= 1 + count/4 {
				if place+count <= last.depth+1 {
					try(slices.Delete(path(last), place, place+count))
				}
			}
		}
		for second := last.depth; second >= 3 && last.depth == before && before <= longestPaired; second-- {
			for first := second - 2; first >= 1 && !try(slices.Delete(slices.Delete(path(last), second, second+1), first, first+1)); {
				first--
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
		state = e.take(before, step.action)
		if state == nil {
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
	run := &Run{}
	inputsOf := func(state *State) func(*flat.Field) Number {
		e.Enter(state)
		return func(field *flat.Field) Number { return e.Eval(e.Compile(field.Term)) }
	}
	for _, state := range path(last)[1:] {
		e.noteInputs(run, state.action.Action, inputsOf(state.before))
	}
	var failure *flat.Action
	if final != nil {
		failure = final.Action
	}
	e.noteInputs(run, failure, inputsOf(last))
	return run
}

// RunOf returns a run that was found by other means.
func (e *Explorer) RunOf(moves []flat.Move) *Run {
	run := &Run{}
	for _, move := range moves {
		e.noteInputs(run, move.Action, func(field *flat.Field) Number { return move.Inputs[field] })
	}
	return run
}

func (e *Explorer) noteInputs(run *Run, a *flat.Action, input func(*flat.Field) Number) {
	store, terms := e.store, map[logic.Term]logic.Term{}
	for _, field := range e.system.Fields {
		sort := store.Sort(field.Term)
		if field.Role != flat.Input || field.Term != field.Source || store.Kind(sort) == logic.KindDatatype {
			continue
		}
		switch value := e.value(sort, input(field)); {
		case a != nil && a.Fixed[field.Term] != logic.None:
			terms[field.Term] = a.Fixed[field.Term]
		case store.Kind(sort) == logic.KindUninterpreted:
			terms[field.Term] = run.name(store, value)
		default:
			terms[field.Term] = store.Const(value)
		}
	}
	run.inputs = append(run.inputs, terms)
}

// name returns the variable that stands for an uninterpreted value, for which solvers have no constant.
func (r *Run) name(store *logic.Store, value logic.Value) logic.Term {
	if place := slices.Index(r.values, value); place >= 0 {
		return r.names[place]
	}
	name := store.NewVar("value", value.Sort())
	for place, other := range r.values {
		if other.Sort() == value.Sort() {
			r.distinct = append(r.distinct, store.Not(store.Eq(name, r.names[place])))
		}
	}
	r.values, r.names = append(r.values, value), append(r.names, name)
	return name
}

// Pin returns the system with its inputs held to the run's, so that BMC has only the rest to find.
func (r *Run) Pin(original *system.System) *system.System {
	store, pinned := original.Store, *original
	step := store.NewVar("step", logic.Int)
	pinned.State = append(slices.Clip(pinned.State),
		system.Variable{Symbol: step, Init: store.Int(0), Next: store.Add(step, store.Int(1)), Role: system.Delay})
	pinned.Axioms = append(slices.Clip(pinned.Axioms),
		system.Assumption{Name: "the simulated inputs", Condition: store.And(r.distinct...), Justified: true})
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
