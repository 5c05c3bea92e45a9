// Package graph holds a Verilog design in guarded single assignment: one clock
// cycle as an acyclic graph from inputs and registers to the registers' next values.
//
// The one graph is replayed, sliced and, through [Graph.Cone] and [Cone.Encode],
// model checked. Three things make it fit for slicing:
//
//   - Each assignment that reaches a value is an [Assign] node on the way to it,
//     even a plain copy or a constant, and names its [Statement].
//   - Each if, case item and ?: that could change some bits is a [Branch] for those
//     bits, so a guard that only skipped an assignment is met too. Gates are data.
//   - A memory is a chain of [Write] nodes, each with its whole guard as its enable.
//
// Values have two states. What a simulator would call X is an [Unknown]: any
// value, afresh in each cycle. What is not modelled is a [Refused] node, which
// is an error only when a cone contains it.
//
// Cycle n holds the values just before edge n of the clock, as SVA samples them.
// A graph is not changed once it is built, so goroutines may share it.
package graph

import (
	"fmt"
	"slices"

	"assay/engines/base/source"
	"assay/engines/rtl/bitvec"
)

// A Node is a value in one cycle: an index into Graph.Nodes. Arguments come before their users.
type Node int32

// None, the zero Node, is no node.
const None Node = 0

// An Op says how a node is computed.
type Op uint8

// The operators. A condition is one bit wide. From And to ShiftRightSigned the
// arguments have the node's width and the meaning is that of SMT-LIB.
const (
	Const   Op = iota + 1 // Graph.Constants[Index], with no unknown bit
	Input                 // a port of the top module or an output of a black box: Graph.Signals[Index]
	State                 // Graph.Registers[Index] as the cycle starts; may be a memory
	Unknown               // any value, afresh in each cycle; Graph.Causes[Index] says why
	Refused               // not modelled; Graph.Causes[Index] says why

	Assign // its argument, which Statement gives to the bits of Graph.Signals[Index] from Low upwards
	Test   // its argument, which is the condition of Statement
	Branch // control: condition, value if it holds, value if not; of Statement
	Choose // as Branch, but data: the range check of an index, or a test for a zero divisor

	Not
	And
	Or
	Xor
	Add
	Sub
	Mul
	Div
	Rem
	DivSigned
	RemSigned
	ShiftLeft
	ShiftRight
	ShiftRightSigned

	Equal // one bit, as are the next three
	Less
	LessSigned
	Parity

	Concat     // the high part, then the low part
	Extract    // Width bits of its argument, from bit Low upwards
	SignExtend // to Width bits

	Read  // memory, address
	Write // memory, enable, address, word: the memory after Statement. The memory is a State or a Write.
)

// A Definition says what a node is.
type Definition struct {
	Op        Op
	Width     int32 // in bits; of a memory, those of one word
	Low       int32
	Index     int32
	Statement StatementID
	Arguments [4]Node // None after the last
}

// Args returns the node's arguments. The slice must not be modified.
func (d *Definition) Args() []Node {
	count := 0
	for count < len(d.Arguments) && d.Arguments[count] != None {
		count++
	}
	return d.Arguments[:count]
}

// A Graph is an elaborated design.
type Graph struct {
	Top         string
	Timing      Timing
	Ticks       []Tick       // only with Steps
	GlobalClock bool         // some event control waits for Yosys's global clock
	Nodes       []Definition // by Node; the first is unused
	Constants   []bitvec.Value
	Causes      []Cause
	Interfaces  []Interface // those on the ports of the top module
	Signals     []Signal
	Registers   []Register
	Statements  []Statement // by StatementID; the first is unused
	Properties  []*Property // the assertions, assumptions and covers in the source
	Omissions   []Omission
	// OpenAnswers are the Unknown nodes that decide a $isunknown of what may be X. A simulator may
	// decide otherwise, so a run that depends on one need not be a run of the design.
	OpenAnswers []Node
	Caveats     map[Node][]Caveat
	Parameters  map[string]bitvec.Value // those of the top module that can be set; one that is not made of bits has none
	// Escaped holds the declared names that need a backslash. Names in the graph have none; see Reference.
	Escaped map[string]bool
	// Files holds the text of each file that a Span names.
	Files map[string]source.File
	// Instances has the module of each instance, by its path.
	Instances map[string]string

	countdowns map[int]Node // see firstCycles
}

// At returns the definition of a node, which must not be modified.
func (g *Graph) At(n Node) *Definition { return &g.Nodes[n] }

// Width returns the number of bits of a node, or of one word of a memory.
func (g *Graph) Width(n Node) int { return int(g.Nodes[n].Width) }

// A Span is a stretch of source text. End is just past it. Text that came from
// a macro has the span of the macro's name.
type Span struct{ Start, End source.Position }

// A Cause is a remark on a place in the source, such as why a node is Unknown or Refused.
type Cause struct {
	Position source.Position
	Message  string
}

// A StatementID is an index into Graph.Statements. Zero is no statement.
type StatementID int32

// A StatementKind says what a statement does.
type StatementKind uint8

// The kinds of statement.
const (
	Continuous  StatementKind = iota + 1 // an assign, a net's initialiser or a gate
	Blocking                             // also a return and a function's argument
	Nonblocking                          //
	Connection                           // of a port
	Condition                            // of an if, a case item, a loop or a ?:, or an asynchronous reset
)

// A Statement is one execution of a piece of source: each instance, call and turn of a loop has its own.
type Statement struct {
	Kind     StatementKind
	Span     Span   // of a Condition, only the expression that is tested
	Instance string // the path below the top module, which itself is ""
	Guard    Node   // it executes in the cycles in which this bit is set; in all, if None
}

// A Direction says whether a signal is a port of the top module.
type Direction uint8

// The directions.
const (
	Internal Direction = iota
	In
	Out
	InOut
)

// An Interface is the instance behind a port of the top module. The names of its signals start with that of the port.
type Interface struct {
	Port, Type string
	Dimensions []Range // of an array of interfaces
}

// A Range is a declared dimension, such as [7:0].
type Range struct{ Left, Right int }

// Len returns the number of indices.
func (r Range) Len() int { return max(r.Left, r.Right) - min(r.Left, r.Right) + 1 }

// A Signal is a net or a variable.
type Signal struct {
	Name      string // hierarchical, below the top module
	Position  source.Position
	Width     int // of a memory, that of one word
	Signed    bool
	TwoState  bool  // its type has no X, so a simulator starts it at zero
	Bits      Range // as declared, for a plain vector; otherwise [Width-1:0]
	Direction Direction
	// Node is its value once the cycle has settled. For a memory it is the State,
	// and for a local of a function or a task it is None.
	Node Node
	// Dimensions are those of an unpacked array. A memory's address counts its words
	// from the lowest indices, the last dimension fastest. Any other array is one
	// vector with its leftmost element at the top.
	Dimensions []Range
	Layout     *Layout // of the signal or, if it has Dimensions, of one element; nil for a stand-in
	// BlackBox names the instance whose output this is, as "path (module)".
	BlackBox string
	// Pulse marks a stand-in for a clock that leaves a black box: it is set in the cycles in which that clock ticks.
	Pulse bool
	// MisreadByIcarus marks an array that may be given a concatenation, which Icarus compiles wrongly.
	MisreadByIcarus bool
}

// Word returns the name of a memory's word, such as mem[3].
func (s *Signal) Word(address uint64) string {
	indices, rest := "", int(address)
	for _, dimension := range slices.Backward(s.Dimensions) {
		indices = fmt.Sprintf("[%d]%s", min(dimension.Left, dimension.Right)+rest%dimension.Len(), indices)
		rest /= dimension.Len()
	}
	return s.Name + indices
}

// A Clock is an edge of an input of the top module. In the zero Clock, Node is None.
type Clock struct {
	Node    Node
	Falling bool
}

// A Register is state: the bits of a signal that one process clocks, a memory, or a value that $past keeps.
//
// An asynchronous reset acts on Next, and also as a Branch between Node and the signal's readers.
type Register struct {
	Name     string // the signal's, with a range if it is only a part
	Position source.Position
	Node     Node // the State
	Next     Node // its value in the next cycle. A memory with Next == Node is read-only.
	// Clock is zero for a read-only memory, and for a Past register that takes the clock of its property.
	Clock    Clock
	Signal   int  // in Graph.Signals; -1 if Past
	Low      int  // where its bits start in the signal
	Past     bool // it keeps an earlier value of some expression, for $past or for Steps
	Internal bool // it is Past, and no $past: part of the model of a clock edge in a graph of Steps, or of $isunknown
	// Resetting has a bit for each of its asynchronous resets, which is set while that is active.
	Resetting []Node
	// Initial is the value that declarations and initial blocks give it; other bits are unknown.
	Initial bitvec.Value
	PowerUp PowerUp
	// A memory has Words > 0, and Contents in place of Initial.
	Words, AddressWidth int
	Contents            *bitvec.Memory
}

// A PowerUp says what the source means by the bits of a register that have no initial value. A model gives them any value.
type PowerUp uint8

// The meanings.
const (
	Approximate PowerUp = iota // they may have fewer values, as when initial code computes them from an X
	Arbitrary                  // nothing gives them a value
	Zeroed                     // nothing gives them a value, and their type has two states: a simulator starts them at zero
)

// Memory returns the register of which n is a version, or nil if n is not a memory.
func (g *Graph) Memory(n Node) *Register {
	if d := g.At(n); (d.Op == State || d.Op == Write) && g.Registers[d.Index].Words > 0 {
		return &g.Registers[d.Index]
	}
	return nil
}

// Signal returns the signal with a hierarchical name, or nil.
func (g *Graph) Signal(name string) *Signal {
	for i := range g.Signals {
		if g.Signals[i].Name == name && g.Signals[i].Node != None {
			return &g.Signals[i]
		}
	}
	return nil
}

// Name returns the name of an Input or a State, the position of an Unknown, and otherwise "".
func (g *Graph) Name(n Node) string {
	switch d := g.At(n); d.Op {
	case Input:
		return g.Signals[d.Index].Name
	case State:
		return g.Registers[d.Index].Name
	case Unknown:
		return "x@" + g.Causes[d.Index].Position.String()
	}
	return ""
}

// Error returns an error that points at a place in the design's files.
func (g *Graph) Error(at source.Position, message string) *source.Error {
	return &source.Error{Position: at, Message: message, LineText: g.Files[at.File].Line(at.Line)}
}
