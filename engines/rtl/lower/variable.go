package lower

import (
	"math/bits"

	"assay/engines/base/source"
	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/slang"
)

// A variable is a net or a variable of the design, a local, or the flag of a jump.
type variable struct {
	name     string
	symbol   *slang.Node
	position source.Position
	typ      *dataType
	signal   int

	local           bool // it does not outlive its block or its call
	isJump, expired bool

	wire     node // what other processes read
	drivers  []driver
	declared node // the value in its declaration, if any
	initial  bitvec.Value
	refusal  *graph.Cause
	box      string // a black box with no definition, which may drive it
	external bool   // it belongs to an interface on a port of the top module
	resolved bool
	netState

	wordwise      bool // it is, or may yet turn out to be, a memory
	register      int  // of a memory
	visible       node // the memory, after any asynchronous reset
	writers       []writer
	partlyWritten bool // some write leaves part of its word alone

	starters []*item             // the initial blocks that may assign it
	started  map[uint64][]writer // what they have written, by address, if there are several

	approximate bool // initial code gives it a value that is not known, or initial blocks race for it

	lastStart      node // the value that its declaration or an initial block gave it last
	changesAtStart bool // it is one bit, and they give it different values
}

// A writer is one write of some bits of a memory's word.
type writer struct {
	item            *item
	enable, address node
	low, width      int
}

type driver struct {
	segment
	position source.Position
}

// A wire is a value that may be used before it is lowered.
type wire struct {
	variable       *variable
	value          node
	unlessConstant *graph.Cause
}

func (l *lowering) newWire(v *variable, width int) node {
	l.wires = append(l.wires, wire{variable: v})
	return l.leaf(opWire, width, len(l.wires)-1)
}

// newWireTo returns a node of its own that has the value of another.
func (l *lowering) newWireTo(value node) node {
	l.wires = append(l.wires, wire{value: value})
	return l.leaf(opWire, l.width(value), len(l.wires)-1)
}

func (v *variable) span() graph.Span { return graph.Span{Start: v.position, End: v.position} }

// refuse makes the variable an error in any cone that has it.
func (v *variable) refuse(at source.Position, message string) {
	v.refusal = &graph.Cause{Position: at, Message: message}
}

func (v *variable) isMemory() bool { return v.visible != graph.None }

func (v *variable) initialize(low int, value bitvec.Value) {
	high := low + value.Width()
	v.initial = v.initial.Extract(high, v.initial.Width()-high).Concat(value).Concat(v.initial.Extract(0, low))
}

func (l *lowering) declare(symbol *slang.Node, name string) *variable {
	v := &variable{name: name, symbol: symbol, position: l.tree.Position(symbol), typ: l.typeOf(symbol), signal: len(l.graph.Signals)}
	signal := graph.Signal{Name: name, Position: v.position, Width: v.typ.width, Signed: v.typ.signed}
	signal.Bits, signal.TwoState = graph.Range{Left: v.typ.width - 1}, v.typ.twoState
	dimensions, element := v.typ.dimensions()
	signal.Dimensions, signal.Layout = dimensions, element.layout()
	if v.typ.array && !v.typ.unpacked && v.typ.element.width == 1 {
		signal.Bits = v.typ.bounds
	}
	l.graph.Signals, l.variables[symbol] = append(l.graph.Signals, signal), v
	return v
}

// variable returns what a symbol stands for, or nil if that is no variable. One that no scope declared is a local.
func (l *lowering) variable(symbol *slang.Node) *variable {
	if v := l.variables[symbol]; v != nil {
		return v
	}
	switch symbol.Kind() {
	case "ModportPort":
		return l.variable(l.tree.Resolve(symbol, "internalSymbol"))
	case "Variable", "FormalArgument", "Iterator", "LocalAssertionVar":
		v := l.declare(symbol, symbol.Name())
		v.local = true
		return v
	}
	return nil
}

// allocate gives a declared variable its wire, and a memory its register.
func (l *lowering) allocate(v *variable) {
	dimensions, word := v.typ.dimensions()
	words := 1
	for _, dimension := range dimensions {
		words = min(words*dimension.Len(), 1<<31)
	}
	if !v.wordwise || word.width == 0 || word.width > maxWidth || words == 1<<31 {
		if v.typ.width > 0 && v.typ.width <= maxWidth {
			v.wire, v.initial = l.newWire(v, v.typ.width), bitvec.Unknown(v.typ.width)
		}
		return
	}
	v.register = l.addRegister(graph.Register{
		Name: v.name, Position: v.position, Signal: v.signal,
		Words: words, AddressWidth: max(1, bits.Len(uint(words-1))), Contents: bitvec.NewMemory(word.width),
	}, word.width, graph.Clock{})
	register, signal := &l.graph.Registers[v.register], &l.graph.Signals[v.signal]
	register.Next, v.visible, v.wire = register.Node, register.Node, l.newWire(v, word.width)
	signal.Width, signal.Signed, signal.Bits = word.width, word.signed, graph.Range{Left: word.width - 1}
}

// declaredBySignal returns the variables by their index in Graph.Signals.
func (l *lowering) declaredBySignal() map[int]*variable {
	bySignal := map[int]*variable{}
	for _, v := range l.declared {
		bySignal[v.signal] = v
	}
	return bySignal
}
