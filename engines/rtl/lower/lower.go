// Package lower turns slang's syntax tree into a guarded graph. It owns Verilog's semantics, as synthesis reads them.
//
// The work has five stages.
//
//  1. Every signal of the hierarchy is declared, and whatever drives or checks signals is listed as an item (hierarchy.go, port.go).
//  2. Each item is executed symbolically, on its own, as a process (process.go, statement.go, expression.go). A process reads
//     the signals of others through wires, which have no value yet. It keeps what it assigns in a frame for each arm
//     of a branch, and merges those into Branch nodes (frame.go). Loops are unrolled, and calls are inlined.
//  3. Each wire gets the value of its drivers (net.go). For a graph of Steps the registers are rewritten (steps.go).
//  4. A census compares the checks in the sources with the properties that were made (census.go).
//  5. Linking replaces the wires, finds the clocks (link.go), and says where a simulator may disagree (race.go, caveat.go).
//
// What is not supported seldom stops the lowering. An expression becomes a Refused node, which is an error only
// in a cone that has it. A statement panics with a refusal, and all that its process assigns is refused.
package lower

import (
	"context"
	"fmt"
	"slices"

	"assay/engines/base/source"
	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/slang"
)

// Limits, all far above what real designs need.
const (
	maxNodes     = 4 << 20
	maxSteps     = 64 << 20 // statements executed and nodes linked
	maxWidth     = 1 << 20  // bits of one vector
	maxTurns     = 1 << 16  // of one loop
	maxFillTurns = 1 << 19  // of one in an initial block, which may fill a memory
	maxNesting   = 2048     // of branches, calls and uncertain turns of a loop
	maxDelay     = 4096     // cycles in one delay, repetition or $past
	maxResets    = 2        // asynchronous ones, of one block
	maxLinkDepth = 1 << 18
)

// Options say how to lower.
type Options struct {
	BlackBoxes []string // modules whose outputs take any value
	// Cuts, unless it is nil, reports whether the instance with a name in a module is a black box too.
	Cuts func(module, instance string) bool
	// CutsSignal, unless it is nil, reports whether the readers of a signal see any value.
	CutsSignal func(g *graph.Graph, name string) bool
	Timing     graph.Timing
	// Yosys leaves $past unknown before cycle 0, and checks no $error, $fatal, unique or priority.
	// A memory ignores the high bits of an address. Two tri-state drivers are then in conflict whenever both are enabled.
	// The assertions of a black box are dropped with the rest of it.
	Yosys bool
}

// An abort is the panic that ends the whole lowering.
type abort struct{ err error }

type lowering struct {
	*builder
	ctx     context.Context
	tree    *slang.Tree
	options Options
	graph   *graph.Graph
	steps   int
	causes  map[graph.Cause]int // their indices in Graph.Causes

	// What the hierarchy declares.
	types               map[*slang.Node]*dataType
	variables           map[*slang.Node]*variable
	declared            []*variable                 // all but the locals
	interfaces          map[*slang.Node]*slang.Node // what each interface port is connected to
	boxed               map[string]bool             // the black boxes that have an instance
	boxes               map[*slang.Node]bool        // the bodies of the instances that are black boxes
	initializers, items []*item
	later               []func()             // what is to be done once all signals are declared
	assigned            map[*slang.Node]bool // what isAssigned has found

	// For signs and constants.
	literals      map[string]literal
	mistakenTypes map[string]bool
	signs         map[*slang.Node]sign
	doubtful      map[*slang.Node]bool
	corrections   map[*slang.Node]correction

	// For nets.
	wires     []wire
	joints    []*joint
	questions []question    // the calls of $isunknown
	floats    map[node]node // what floating has found

	// For registers. All clocks are as before linking.
	clocks      [][]graph.Clock      // by register
	writeClocks map[node]graph.Clock // by Write
	globalClock node
	pasts       map[pastKey]node
	firstCycles map[graph.Clock]node
	latches     map[node]node         // the State that keeps some bits of a wire
	refusals    map[node]*graph.Cause // what refusalIn has found

	ledger
	caveats
}

func newLowering(ctx context.Context, tree *slang.Tree, top string, options Options) *lowering {
	return &lowering{
		builder: newBuilder(), ctx: ctx, tree: tree, options: options,
		graph: &graph.Graph{
			Top: top, Timing: options.Timing, Statements: make([]graph.Statement, 1), Instances: map[string]string{},
			Parameters: map[string]bitvec.Value{}, Escaped: map[string]bool{}, Caveats: map[node][]graph.Caveat{},
		},
		causes:      map[graph.Cause]int{},
		types:       map[*slang.Node]*dataType{},
		variables:   map[*slang.Node]*variable{},
		interfaces:  map[*slang.Node]*slang.Node{},
		boxed:       map[string]bool{},
		boxes:       map[*slang.Node]bool{},
		literals:    map[string]literal{},
		signs:       map[*slang.Node]sign{},
		doubtful:    map[*slang.Node]bool{},
		corrections: map[*slang.Node]correction{},
		floats:      map[node]node{},
		writeClocks: map[node]graph.Clock{},
		pasts:       map[pastKey]node{},
		firstCycles: map[graph.Clock]node{},
		latches:     map[node]node{},
		refusals:    map[node]*graph.Cause{},
		ledger:      newLedger(),
		caveats:     newCaveats(),
	}
}

// Lower returns the graph of one instance, with all that lies below it.
func Lower(ctx context.Context, tree *slang.Tree, top *slang.Node, options Options) (g *graph.Graph, err error) {
	l := newLowering(ctx, tree, top.Name(), options)
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case abort:
			g, err = nil, failure.err
		default:
			panic(failure)
		}
	}()
	l.findMistakenTypes()
	l.declareAll(top)
	l.checkElaboration()
	for _, it := range slices.Concat(l.initializers, l.items) {
		l.run(it)
	}
	l.numberNamesakes()
	l.refuseRemoteEffects()
	l.checkOutsiders()
	l.driveFreeSignals()
	l.joinNets()
	l.noteHiddenStatements()
	l.tagConstants()
	for _, v := range l.declared {
		l.resolve(v)
	}
	l.setInitialValues()
	l.cutSignals()
	l.answerQuestions()
	l.takeCensus()
	if options.Timing == graph.Steps {
		l.makeSteps()
	}
	l.graph.Files = tree.Used()
	l.link()
	return l.graph, nil
}

// cutSignals must come before clocks are traced and constants folded, both of which look through wires.
func (l *lowering) cutSignals() {
	for _, v := range l.declared {
		if l.options.CutsSignal == nil || v.wire == graph.None || v.isMemory() {
			continue
		}
		if name := l.graph.Signals[v.signal].Name; l.options.CutsSignal(l.graph, name) {
			l.wires[l.nodes[v.wire].Index].value = l.unknown(v.typ.width, v.position, name+" is cut")
		}
	}
}

// spend counts one step against the limit, and polls the context.
func (l *lowering) spend() {
	l.steps++
	if l.steps%1024 != 0 {
		return
	}
	if err := l.ctx.Err(); err != nil {
		panic(abort{err})
	}
	if l.steps > maxSteps {
		panic(abort{fmt.Errorf("unrolling the design's loops and calls takes more than %d steps", maxSteps)})
	}
}

// caused returns a new Unknown or Refused node.
func (l *lowering) caused(op graph.Op, width int, cause graph.Cause) node {
	index, found := l.causes[cause]
	if !found {
		index = len(l.graph.Causes)
		l.causes[cause] = index
		l.graph.Causes = append(l.graph.Causes, cause)
	}
	return l.leaf(op, width, index)
}

func (l *lowering) unknown(width int, at source.Position, message string) node {
	return l.caused(graph.Unknown, width, graph.Cause{Position: at, Message: message})
}

func (l *lowering) refused(width int, at source.Position, message string) node {
	return l.caused(graph.Refused, width, graph.Cause{Position: at, Message: message})
}
