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
	eager    []uint64 // for each step, the walks that take it whenever they can
	steady   []uint64 // for each input, the walks that seldom change it, and so take several steps about one thing
	order    []int    // of the actions
	next     []uint64
	steps    int64
	reported budget.Work
}

// NewWalker returns a walker, which must be started or placed before it walks.
func NewWalker(in *Instance, random *rand.Rand) *Walker {
	w := &Walker{Instance: in, graph: in.Graph.Clone(), random: random, eager: make([]uint64, len(in.Steps))}
	w.steady = make([]uint64, len(in.inputWords))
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
		w.Values[input.Node()] = 0
		if holds(input) {
			w.Values[input.Node()] = ^uint64(0)
		}
	}
	w.takeEverywhere(step)
	w.begin()
}

func (w *Walker) begin() {
	w.Failed = 0
	for number := range w.eager {
		w.eager[number] = w.random.Uint64()
	}
	for number := range w.steady {
		w.steady[number] = w.random.Uint64()
	}
	for _, input := range w.Inputs {
		w.Values[input.Node()] = w.random.Uint64()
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
	w.takeEverywhere(w.Steps[0])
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

func (w *Walker) takeEverywhere(step Step) {
	w.graph.EvaluateParallel(w.Values)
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
		drawn := ^w.steady[number] | w.seldom()
		for _, input := range word {
			w.Values[input.Node()] ^= w.random.Uint64() & drawn
		}
	}
	w.graph.EvaluateParallel(w.Values)
	w.steps += int64(len(w.Values) + len(w.State)*len(w.order))
	w.Failed |= w.Values.Of(w.Constraints) &^ w.Values.Of(w.Properties)
	for _, failure := range w.Steps[1+len(w.order):] {
		w.Failed |= w.Values.Of(failure.Guard)
	}
}

// Advance lets each walk try one set of inputs, and take one of the actions that these enable, if it changes the state.
// Each walk is eager for some actions and seldom takes the others, so that walks differ in what they do most.
func (w *Walker) Advance() {
	for bit, input := range w.State {
		w.next[bit] = w.Values.Of(input)
	}
	w.random.Shuffle(len(w.order), func(i, j int) { w.order[i], w.order[j] = w.order[j], w.order[i] })
	waiting := ^uint64(0)
	for _, number := range w.order {
		step := w.Steps[number]
		taking := waiting & w.Values.Of(step.Guard) & w.Values.Of(step.changes) & (w.eager[number] | w.seldom())
		if taking == 0 {
			continue
		}
		for bit, next := range step.Next {
			w.next[bit] ^= (w.next[bit] ^ w.Values.Of(next)) & taking
		}
		waiting &^= taking
	}
	w.enterNext()
	w.look()
}
