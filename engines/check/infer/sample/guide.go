package sample

// inputTries is how often a guided walk draws the inputs of an action before it turns to another.
const inputTries = 8

// Favour marks a state as one that has shown something new. From then on, walks seek out what is rare: most set
// out from such states, and they try harder to take an action that only some inputs enable.
func (e *Explorer) Favour(state *State) {
	if last := len(e.favoured) - 1; last < 0 || e.favoured[last] != state {
		e.favoured = append(e.favoured, state)
	}
}

// favourite returns a state for a walk to set out from, or nil to leave that to chance.
func (e *Explorer) favourite() *State {
	if len(e.favoured) == 0 || e.random.IntN(4) == 0 {
		return nil
	}
	// The later states are the rarer, and have been walked from the least.
	state := e.favoured[max(e.random.IntN(len(e.favoured)), e.random.IntN(len(e.favoured)), e.random.IntN(len(e.favoured)))]
	// What is rare in it often has further outcomes a step or two before.
	for state.depth > 0 && e.random.IntN(3) == 0 {
		state = state.before
	}
	return state
}

// enable enters a state with inputs under which an action changes it, and returns that, or nil.
func (e *Explorer) enable(state *State, a *action) *State {
	tries := 1
	if len(e.favoured) > 0 {
		tries = inputTries
	}
	for range tries {
		if before := e.withInputs(state, &entries{}); e.satisfy(a.guard, before.inputs, guardRepairs) && e.changes(a) {
			return before
		}
	}
	return nil
}
