package finite

import (
	"context"
	"math/rand/v2"
	"slices"

	"assay/engines/aig"
	"assay/engines/aig/solve"
	"assay/engines/base/budget"
	"assay/engines/sat"
)

// A Walker takes 64 random walks through an instance at once, one in each bit of a word.
type Walker struct {
	// Values holds the gates that the instance had when the walker was made, in the present states.
	Values aig.Patterns
	// Failed holds the walks in which a property or an assertion has failed.
	Failed uint64

	*Instance
	graph    *aig.Graph
	random   *rand.Rand
	starter  *solve.Solver
	starts   []aig.Patterns // first states
	walks    int
	eager    []uint64 // for each step, the walks that choose it often
	waiting  []uint64 // for each step, the walks that have chosen it
	hasty    uint64   // the walks that soon choose again
	steady   []uint64 // for each input, the walks in which it counts up slowly, so that they finish one round before the next
	slowness int      // a steady input changes once in two to the power of so many steps
	order    []int    // of the actions
	next     []uint64
	first    aig.Patterns // the states in which the present walks began
	history  []moment     // since then
	now      int          // the place of the present moment in that
	steps    int64
	reported budget.Work
}

// NewWalker returns a walker, which must be started or placed before it walks.
func NewWalker(in *Instance, random *rand.Rand) *Walker {
	w := &Walker{Instance: in, graph: in.Graph.Clone(), random: random, eager: make([]uint64, len(in.Steps))}
	w.steady, w.waiting = make([]uint64, len(in.inputWords)), make([]uint64, len(in.Steps))
	w.Values, w.next = make(aig.Patterns, w.graph.Len()), make([]uint64, len(in.State))
	for number := range in.system.Actions {
		w.order = append(w.order, 1+number)
	}
	w.starter = solve.New(w.graph, sat.New())
	w.starter.Require(in.Axioms)
	w.starter.Require(in.Steps[0].Guard)
	return w
}

// TakeWork returns the work since it was last called.
func (w *Walker) TakeWork() budget.Work {
	const stepsPerMicrosecond = 500
	before := w.reported
	w.reported = w.starter.SAT.Work() + budget.Work(w.steps/stepsPerMicrosecond)*budget.Microsecond
	return w.reported - before
}

// Start begins new walks in initial states, and reports whether it has found any.
func (w *Walker) Start(ctx context.Context) bool {
	const walksPerDraw = 8
	if w.walks%walksPerDraw == 0 {
		if !w.drawStarts(ctx, nil) {
			return false
		}
		w.starts = append(w.starts, slices.Clone(w.Values))
	}
	w.walks++
	copy(w.Values, w.starts[w.random.IntN(len(w.starts))])
	w.begin()
	return true
}

// StartWith is Start with given values for the rigid symbols.
func (w *Walker) StartWith(ctx context.Context, holds func(input aig.Lit) bool) bool {
	var fixed []aig.Lit
	for _, input := range w.Rigid {
		fixed = append(fixed, input.NotIf(!holds(input)))
	}
	if !w.drawStarts(ctx, fixed) {
		return false
	}
	w.begin()
	return true
}

// Place begins new walks in the state after a step, given the inputs of the graph before it.
func (w *Walker) Place(step Step, holds func(input aig.Lit) bool) {
	for _, input := range slices.Concat(w.State, w.Rigid, w.Inputs) {
		w.set(input, holds(input))
	}
	w.evaluate()
	w.enter(step)
	w.begin()
}

func (w *Walker) begin() {
	const slowest = 8
	w.Failed, w.hasty, w.slowness = 0, w.random.Uint64(), 1+w.random.IntN(slowest)
	w.first, w.now = append(w.first[:0], w.Values...), 0
	clear(w.waiting)
	for number := range w.eager {
		w.eager[number] = w.random.Uint64()
	}
	for number := range w.steady {
		w.steady[number] = w.random.Uint64() & w.random.Uint64()
	}
	for _, input := range w.Inputs {
		w.Values[input.Node()] = 0
	}
	w.look()
}

// seldom returns one walk in eight, at random.
func (w *Walker) seldom() uint64 { return w.random.Uint64() & w.random.Uint64() & w.random.Uint64() }

// drawStarts has the SAT solver find first states, each as near to random values as the axioms and the initial conditions allow.
func (w *Walker) drawStarts(ctx context.Context, fixed []aig.Lit) bool {
	const limit = 100 * budget.Millisecond
	inputs := slices.Concat(w.State, w.Rigid, w.Inputs)
	for lane := range 64 {
		density := 1 + w.random.IntN(3)
		wanted := make([]aig.Lit, len(inputs))
		for index, input := range inputs {
			wanted[index] = input.NotIf(w.random.IntN(4) >= density)
		}
		Prefer(w.starter, wanted)
		if w.starter.Solve(ctx, limit, fixed...) != sat.Sat {
			return false
		}
		for index, input := range inputs {
			holds := wanted[index] == input
			if _, constrained := w.starter.Known(input); constrained {
				holds = w.starter.Holds(input)
			}
			w.Values[input.Node()] &^= 1 << lane
			if holds {
				w.Values[input.Node()] |= 1 << lane
			}
		}
		w.steps += int64(20 * len(inputs))
	}
	w.evaluate()
	w.enter(w.Steps[0])
	return true
}

// Prefer makes a solver try some literals of the graph's inputs first.
func Prefer(solver *solve.Solver, inputs []aig.Lit) {
	for _, input := range inputs {
		if literal, known := solver.Known(input); known && int(literal.Var()) < solver.SAT.Vars() {
			solver.SAT.Prefer(literal)
		}
	}
}

func (w *Walker) evaluate() {
	w.graph.EvaluateParallel(w.Values)
	w.steps += int64(len(w.Values) + len(w.State)*len(w.order))
}

// enter takes a step in all walks. The gates must have been evaluated.
func (w *Walker) enter(step Step) {
	for bit, next := range step.Next {
		w.next[bit] = w.Values.Of(next)
	}
	w.enterNext()
}

func (w *Walker) enterNext() {
	for bit, input := range w.State {
		w.Values[input.Node()] = w.next[bit]
	}
}

// look draws inputs, and evaluates the gates.
func (w *Walker) look() {
	for number, word := range w.inputWords {
		carry := w.steady[number]
		for range w.slowness {
			carry &= w.random.Uint64()
		}
		for _, input := range word {
			old := w.Values[input.Node()]
			w.Values[input.Node()] = (old^carry)&w.steady[number] | w.random.Uint64()&^w.steady[number]
			carry &= old
		}
	}
	w.evaluate()
	if w.now == len(w.history) {
		w.history = append(w.history, moment{make([]uint64, len(w.Inputs)), make([]uint64, len(w.Steps))})
	}
	for index, input := range w.Inputs {
		w.history[w.now].inputs[index] = w.Values.Of(input)
	}
	w.Failed = w.failing()
}

func (w *Walker) failing() uint64 {
	walks := w.Values.Of(w.Constraints) &^ w.Values.Of(w.Properties)
	for _, failure := range w.Steps[1+len(w.order):] {
		walks |= w.Values.Of(failure.Guard)
	}
	return walks
}

// Advance lets each walk try one set of inputs for the action that it is waiting for, and take that if it changes the state.
// A walk waits for a while, so an action that few inputs enable is taken about as often as one that all do.
// Once a walk has failed, they all stay where they are.
func (w *Walker) Advance() {
	if w.Failed != 0 {
		return
	}
	for bit, input := range w.State {
		w.next[bit] = w.Values.Of(input)
	}
	undecided := ^uint64(0)
	for _, number := range w.order {
		step := w.Steps[number]
		taking := w.waiting[number] & w.Values.Of(step.Guard) & w.Values.Of(step.changes)
		w.waiting[number] &^= taking | w.seldom()&(w.hasty|w.random.Uint64()&w.random.Uint64())
		undecided &^= w.waiting[number]
		w.history[w.now].taking[number] = taking
		if taking == 0 {
			continue
		}
		for bit, next := range step.Next {
			w.next[bit] ^= (w.next[bit] ^ w.Values.Of(next)) & taking
		}
	}
	// Each walk is eager for some actions and seldom chooses the others, so that walks differ in what they do most.
	w.random.Shuffle(len(w.order), func(i, j int) { w.order[i], w.order[j] = w.order[j], w.order[i] })
	for _, number := range w.order {
		choosing := undecided & (w.eager[number] | w.seldom())
		w.waiting[number] |= choosing
		undecided &^= choosing
	}
	w.enterNext()
	w.now++
	w.look()
}
