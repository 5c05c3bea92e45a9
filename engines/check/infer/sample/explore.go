package sample

import (
	"context"
	"slices"

	"assay/engines/check/infer/flat"
	"assay/engines/logic"
)

const (
	// Walks grow longer as the states grow more, from shortest to longest.
	shortestWalk = 14
	longestWalk  = 60
	maxDepth     = 400
	triesPerStep = 30
	// repairs bound how often entries are drawn again to meet the initial conditions, and a guard.
	initialRepairs = 3000
	guardRepairs   = 4
)

type action struct {
	*flat.Action
	guard   []*Code
	updates []*update
}

// An Explorer collects reachable states by random walks. Most walks set out
// from an earlier state that was new, so they spread instead of
// circling near the start. It is deterministic.
type Explorer struct {
	States []*State
	// Tabled is how many of them a search should learn from, which costs far more than finding them.
	Tabled int
	// Violation is a short run in which a property or an assertion fails.
	Violation *Run
	// Fired holds the actions that were seen to change a state.
	Fired map[*flat.Action]bool

	*Machine
	initial           *action
	actions, failures []*action
	constraints       []*Code
	properties        []*Code
	telling           []*flat.Field // in a signature
	counters          []*valueRange
	seen              map[uint64]bool
	starting          int64 // the steps spent on first states
	frontier          []*State
	favoured          []*State
	deepest           int // below maxDepth only while a violation is being improved
}

// NewExplorer returns an explorer that has found nothing yet.
func NewExplorer(system *flat.System) *Explorer {
	e := &Explorer{Machine: NewMachine(system), seen: map[uint64]bool{}, Fired: map[*flat.Action]bool{}, deepest: maxDepth}
	e.constraints, e.properties = e.compileAll(system.Constraints), e.compileAll(system.Properties)
	e.initial = e.compileAction(system.Initial)
	e.initial.guard = slices.Concat(e.compileAll(system.Axioms), e.initial.guard, e.compileAll(system.Initial.Constraints))
	for _, a := range system.Actions {
		e.actions = append(e.actions, e.compileAction(a))
	}
	for _, a := range system.Failures {
		e.failures = append(e.failures, e.compileAction(a))
	}
	for _, field := range system.Fields {
		if field.Idle {
			continue
		}
		if field.Role == flat.State && e.store.Kind(e.store.Sort(field.Term)) != logic.KindUninterpreted && len(field.Parameters) <= 1 {
			e.telling = append(e.telling, field)
		}
		if r := e.rangeOf(field.Term); r.sort == logic.Int && r.ordered && !slices.Contains(e.counters, r) {
			e.counters = append(e.counters, r)
		}
	}
	return e
}

func (m *Machine) compileAll(terms []logic.Term) []*Code {
	codes := make([]*Code, len(terms))
	for index, term := range terms {
		codes[index] = m.Compile(term)
	}
	return codes
}

func (e *Explorer) compileAction(a *flat.Action) *action {
	compiled := &action{Action: a, guard: e.compileAll(a.Guard)}
	for number, next := range a.Next {
		if field := e.system.Fields[number]; next != logic.None {
			compiled.updates = append(compiled.updates,
				&update{number, e.compileAll(field.Parameters), e.Compile(next), e.Compile(field.Term)})
		}
	}
	return compiled
}

// Capacity returns how many states fit into an eighth of some memory.
func (e *Explorer) Capacity(memory int64) int {
	const most, bytesPerState, bytesPerField = 150000, 600, 200
	return int(min(most, memory/8/int64(bytesPerState+bytesPerField*len(e.initial.Next))))
}

// Explore walks until there are so many states, or a first violation, or it has tried long enough.
func (e *Explorer) Explore(ctx context.Context, states int) {
	const stepsPerState = 20000
	limit, known := e.steps+stepsPerState*int64(states-len(e.States)), e.Violation != nil
	for walks := states - len(e.States); len(e.States) < states && walks > 0 && e.steps < limit && ctx.Err() == nil; walks-- {
		e.walk()
		if e.Violation != nil && !known {
			e.improve(ctx)
			return
		}
	}
}

// improve goes on for a while in search of a shorter violation.
func (e *Explorer) improve(ctx context.Context) {
	const effort = 3_000_000
	for limit := e.steps + effort; e.steps < limit && e.Violation.Last() > 1 && ctx.Err() == nil; e.steps += 100 {
		e.deepest = min(3*e.Violation.Last(), maxDepth-1)
		e.walk()
	}
	e.deepest = maxDepth
}

func (e *Explorer) walk() {
	state := e.favourite()
	favoured := state != nil
	switch {
	case favoured:
	// Where axioms make a new instance hard to draw, the old ones serve for longer.
	case len(e.frontier) == 0 || e.random.IntN(5) < 2 && e.starting <= e.steps/2:
		e.starting -= e.steps
		state = e.record(e.start(false))
		e.starting += e.steps
	default:
		// The later of two, since the recent states have been walked from the least.
		state = e.frontier[max(e.random.IntN(len(e.frontier)), e.random.IntN(len(e.frontier)))]
	}
	weights, length := e.someWeights(), min(shortestWalk+len(e.States)/100, longestWalk)
	if favoured {
		length = shortestWalk / 2
	}
	for steps := length; steps > 0 && state != nil && state.depth < e.deepest && len(weights) > 0; steps-- {
		state = e.record(e.advance(state, weights))
	}
}

// someWeights lists each action once, or several times, so that walks differ in what they do most.
func (e *Explorer) someWeights() (actions []*action) {
	for _, a := range e.actions {
		actions = append(actions, slices.Repeat([]*action{a}, 1+e.random.IntN(2)*3)...)
	}
	return actions
}

// Survey returns states of instances in which data that does not index anything has very many values.
// What is equal in them was copied or computed alike. They do not join States.
func (e *Explorer) Survey() (states []*State) {
	const walks, steps, effort = 40, 16, 4_000_000
	for walk, limit := 0, e.steps+effort; walk < walks && e.steps < limit && len(e.actions) > 0; walk++ {
		weights := e.someWeights()
		for state := e.start(true); state != nil && state.depth < steps; state = e.advance(state, weights) {
			states = append(states, state)
		}
	}
	return states
}

func (e *Explorer) start(wide bool) *State {
	w := &world{seed: e.random.Uint64(), wide: wide}
	before := &State{world: w, inputs: &entries{}, stamp: e.tick(), depth: -1}
	e.Enter(before)
	if !e.satisfy(e.initial.guard, &w.entries, initialRepairs) {
		return nil
	}
	return e.take(before, e.initial)
}

func (e *Explorer) advance(state *State, actions []*action) *State {
	for range triesPerStep {
		a := actions[e.random.IntN(len(actions))]
		if before := e.enable(state, a); before != nil {
			if after := e.take(before, a); after != nil {
				return after
			}
		}
	}
	return nil
}

// withInputs enters a copy of a state with other inputs.
func (e *Explorer) withInputs(state *State, inputs *entries) *State {
	other := *state
	other.inputs, other.stamp = inputs, e.tick()
	e.steps += 10
	e.Enter(&other)
	return &other
}

// changes reports whether an action is seen to change the current state.
func (e *Explorer) changes(a *action) bool {
	return slices.ContainsFunc(a.updates, func(u *update) bool { return e.differs(u, u.parameters) })
}

func (e *Explorer) differs(u *update, unbound []*Code) bool {
	if len(unbound) == 0 {
		return e.Eval(u.value) != e.Eval(u.old)
	}
	const mostSearched = 3 // parameters; before those, only the inputs' values are tried
	r := e.rangeOf(unbound[0].term)
	var values []Number
	if len(unbound) <= mostSearched || len(r.inputs) == 0 {
		values = e.everything(r)
	}
	if len(unbound) > 2*mostSearched {
		return true
	}
	for _, input := range r.inputs {
		values = append(values, e.Eval(input))
	}
	return slices.ContainsFunc(values, func(value Number) bool {
		e.Bind(unbound[0], value)
		return e.differs(u, unbound[1:])
	})
}

// take enters the state after an action, whose guard holds. It returns nil if that breaks a constraint.
func (e *Explorer) take(before *State, a *action) *State {
	after := &State{
		world: before.world, tables: make([]*table, len(e.initial.Next)), inputs: &entries{}, stamp: e.tick(),
		before: before, action: a, depth: before.depth + 1,
	}
	copy(after.tables, before.tables)
	tables := make([]table, len(a.updates))
	for index, u := range a.updates {
		tables[index] = table{before: before, update: u}
		after.tables[u.field] = &tables[index]
	}
	e.Enter(before)
	for _, r := range e.counters {
		met := e.met(r)
		for _, input := range r.inputs {
			if value, drawn := before.inputs.get(mix(input.symbol.number, 0)); drawn {
				met = met.with(value)
			}
		}
		after.spans = append(after.spans, make([]span, max(r.number+1-len(after.spans), 0))...)
		after.spans[r.number] = met
	}
	e.steps += 40
	// Scalars are computed now, so that no later read recurses through the whole run.
	e.Enter(after)
	for _, u := range a.updates {
		if len(u.parameters) == 0 {
			e.Eval(u.old)
		}
	}
	if !e.satisfy(e.constraints, after.inputs, triesPerStep) {
		return nil
	}
	return after
}

// record keeps a state, unless it is nil or something fails in it.
func (e *Explorer) record(state *State) *State {
	if state == nil {
		return nil
	}
	if last, failure := e.violation(state); last != nil {
		if e.Violation == nil || e.deepest < maxDepth {
			if run := e.runTo(e.shorten(last, failure)); e.Violation == nil || run.Last() < e.Violation.Last() {
				e.Violation = run
			}
		}
		return nil
	}
	e.Fired[state.action.Action] = true
	e.Enter(state)
	if key := e.signature(); !e.seen[key] {
		e.seen[key], e.frontier = true, append(e.frontier, state)
	}
	e.States = append(e.States, state)
	return state
}

// violation returns the state, with inputs, if a property fails in it or, as the action says, an assertion can.
func (e *Explorer) violation(state *State) (*State, *action) {
	if e.breaksProperty(state) {
		return state, nil
	}
	for _, failure := range e.failures {
		if last := e.withInputs(state, &entries{}); e.satisfy(failure.guard, last.inputs, guardRepairs) {
			return last, failure
		}
	}
	return nil, nil
}

func (e *Explorer) breaksProperty(state *State) bool {
	e.Enter(state)
	return slices.ContainsFunc(e.properties, func(c *Code) bool { return !e.Holds(c) })
}

// signature sums up the current state, less its uninterpreted values and up to a renaming of the indices.
func (e *Explorer) signature() (key uint64) {
	type slot struct {
		values *valueRange
		index  Number
	}
	slots := map[slot]uint64{}
	for _, field := range e.telling {
		value := e.Compile(field.Term)
		if len(field.Parameters) == 0 {
			key = mix(key, e.Eval(value))
			continue
		}
		r, parameter := e.rangeOf(field.Parameters[0]), e.Compile(field.Parameters[0])
		indices := e.everything(r)
		for _, index := range indices[max(len(indices)-maxIndices-2, 0):] {
			e.Bind(parameter, index)
			slots[slot{r, index}] = mix(slots[slot{r, index}]+1, e.Eval(value))
		}
	}
	for _, contents := range slots {
		key += mix(contents, 0)
	}
	return key
}
