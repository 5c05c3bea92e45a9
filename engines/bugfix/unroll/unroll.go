// Package unroll gives the nodes of a cone their terms, cycle by cycle and only
// on demand, and converts between solvers' models and concrete runs.
//
// A read of an array is resolved into a choice among the writes before it, or among the words, so
// the only arrays in a term are those of the start state. Work is counted on a
// meter, so every method must be called within that meter's Run.
package unroll

import (
	"slices"

	"assay/engines/logic"
	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/notation"
	"assay/engines/rtl/replay"
	"assay/engines/solver/eager/effort"
)

// checkpoint is how often every register gets its term, asked for or not, which bounds the recursion.
const checkpoint = 64

// maxSplitWidth is the widest address of an array that is taken as separate words,
// once the writes before a read would outnumber them.
const maxSplitWidth = 6

// A Moment is a node in a cycle.
type Moment struct {
	Node  graph.Node
	Cycle int
}

// Leaves says what is known of the inputs, the unknowns and the start state.
// It gets a new variable, and returns it or a term to use in its place.
type Leaves func(at Moment, variable logic.Term) logic.Term

// An Unrolling belongs to one goroutine.
type Unrolling struct {
	*notation.Notation
	Cone  *graph.Cone
	Meter *effort.Meter

	graph     *graph.Graph
	leaves    Leaves
	place     []int32        // of each node in the cone
	terms     [][]logic.Term // by cycle and place
	variables []variable
	reads     []Read
	read      map[Read]bool
	cells     map[cell]logic.Term
}

type variable struct {
	Moment
	symbol logic.Term
}

// A Read is a word of an array's start state that some term depends on.
type Read struct {
	Array   graph.Node
	Address logic.Term
}

// New returns an unrolling. With nil for leaves, all of them are free.
func New(store *logic.Store, meter *effort.Meter, cone *graph.Cone, leaves Leaves) *Unrolling {
	u := &Unrolling{
		Notation: notation.New(store), Cone: cone, Meter: meter, graph: cone.Graph, leaves: leaves,
		place: make([]int32, len(cone.Graph.Nodes)), read: map[Read]bool{}, cells: map[cell]logic.Term{},
	}
	for i, n := range cone.Nodes {
		u.place[n] = int32(i)
	}
	return u
}

// Term returns the value of a node of the cone in a cycle. An array has one only in cycle 0.
func (u *Unrolling) Term(n graph.Node, cycle int) logic.Term {
	for len(u.terms) <= cycle {
		u.addCycle()
	}
	slot := &u.terms[cycle][u.place[n]]
	if *slot == logic.None {
		u.Meter.Enter()
		*slot = u.compute(n, cycle)
		u.Meter.Leave()
	}
	return *slot
}

func (u *Unrolling) addCycle() {
	cycle := len(u.terms)
	u.terms = append(u.terms, make([]logic.Term, len(u.Cone.Nodes)))
	for range len(u.Cone.Nodes) / 32 {
		u.Meter.Step()
	}
	for _, n := range u.Cone.States {
		if cycle%checkpoint == checkpoint-1 && u.graph.Memory(n) == nil {
			u.Term(n, cycle)
		}
	}
}

func (u *Unrolling) compute(n graph.Node, cycle int) logic.Term {
	d := u.graph.At(n)
	switch d.Op {
	case graph.State:
		if cycle > 0 {
			return u.Term(u.graph.Registers[d.Index].Next, cycle-1)
		}
		return u.leaf(Moment{n, 0})
	case graph.Input, graph.Unknown:
		return u.leaf(Moment{n, cycle})
	case graph.Read:
		return u.word(d.Arguments[0], u.Term(d.Arguments[1], cycle), cycle)
	case graph.Branch, graph.Choose:
		switch u.Term(d.Arguments[0], cycle) {
		case logic.True:
			return u.Term(d.Arguments[1], cycle)
		case logic.False:
			return u.Term(d.Arguments[2], cycle)
		default:
		}
	default:
	}
	var args [4]logic.Term
	for i, argument := range d.Args() {
		args[i] = u.Term(argument, cycle)
	}
	return u.graph.Apply(u.Store, n, args[:len(d.Args())])
}

func (u *Unrolling) leaf(at Moment) logic.Term {
	term := u.Variable(notation.OfLeaf(u.graph, at.Node, at.Cycle), u.graph.Sort(u.Store, at.Node))
	u.variables = append(u.variables, variable{at, term})
	if memory := u.graph.Memory(at.Node); memory != nil && memory.Next == at.Node {
		term = memory.InitialTerm(u.Store, term)
	}
	if u.leaves == nil {
		return term
	}
	return u.leaves(at, term)
}

// Writes yields the writes that come before a version of an array, the latest first.
func Writes(g *graph.Graph, array graph.Node, cycle int) func(yield func(Moment) bool) {
	return func(yield func(Moment) bool) {
		for at := (Moment{array, cycle}); ; {
			switch d := g.At(at.Node); {
			case d.Op == graph.Write:
				if !yield(at) {
					return
				}
				at.Node = d.Arguments[0]
			case at.Cycle == 0 || g.Registers[d.Index].Next == at.Node:
				return
			default:
				at = Moment{g.Registers[d.Index].Next, at.Cycle - 1}
			}
		}
	}
}

func (u *Unrolling) word(array graph.Node, address logic.Term, cycle int) logic.Term {
	if width := u.graph.Memory(array).AddressWidth; width <= maxSplitWidth && 2*cycle >= 1<<width {
		return u.among(Moment{array, cycle}, graph.Vector(u.Store, address), width, 0)
	}
	var hits, words []logic.Term
	for write := range Writes(u.graph, array, cycle) {
		u.Meter.Step()
		args := u.graph.At(write.Node).Arguments
		hit := u.Term(args[1], write.Cycle)
		if hit != logic.False {
			hit = u.Store.And(hit, u.Store.Eq(u.Term(args[2], write.Cycle), address))
		}
		if hit != logic.False {
			hits, words = append(hits, hit), append(words, u.Term(args[3], write.Cycle))
		}
		if hit == logic.True {
			break
		}
	}
	word := u.StartWord(u.graph.Memory(array).Node, address)
	for i, hit := range slices.Backward(hits) {
		word = u.Store.Ite(hit, words[i], word)
	}
	return word
}

// among chooses by the low bits of an address among the words from first on.
func (u *Unrolling) among(array Moment, address logic.Term, bits int, first uint64) logic.Term {
	if bits == 0 {
		return u.stored(cell{array, first})
	}
	switch bit := graph.Scalar(u.Store, u.Store.Extract(address, bits-1, bits-1)); bit {
	case logic.True:
		return u.among(array, address, bits-1, first+1<<(bits-1))
	case logic.False:
		return u.among(array, address, bits-1, first)
	default:
		return u.Store.Ite(bit, u.among(array, address, bits-1, first+1<<(bits-1)), u.among(array, address, bits-1, first))
	}
}

// A cell is one word of a version of an array.
type cell struct {
	Moment
	address uint64
}

// stored follows one word through the cycles like a register.
func (u *Unrolling) stored(c cell) logic.Term {
	if u.cells[c] != logic.None {
		return u.cells[c]
	}
	u.Meter.Enter()
	defer u.Meter.Leave()
	d, memory := u.graph.At(c.Node), u.graph.Memory(c.Node)
	address := memory.AddressTerm(u.Store, c.address)
	switch {
	case d.Op == graph.Write:
		hit := u.Store.And(u.Term(d.Arguments[1], c.Cycle), u.Store.Eq(u.Term(d.Arguments[2], c.Cycle), address))
		u.cells[c] = u.Store.Ite(hit, u.Term(d.Arguments[3], c.Cycle), u.stored(cell{Moment{d.Arguments[0], c.Cycle}, c.address}))
	case c.Cycle == 0 || memory.Next == c.Node:
		u.cells[c] = u.StartWord(c.Node, address)
	default:
		u.cells[c] = u.stored(cell{Moment{memory.Next, c.Cycle - 1}, c.address})
	}
	return u.cells[c]
}

// StartWord returns a word of an array in cycle 0.
func (u *Unrolling) StartWord(array graph.Node, address logic.Term) logic.Term {
	if read := (Read{array, address}); !u.read[read] {
		u.read[read], u.reads = true, append(u.reads, read)
	}
	return u.Store.Select(u.Term(array, 0), address)
}

// Reads returns the words of the start state that have been read so far.
func (u *Unrolling) Reads() []Read { return u.reads }

// Used reports whether a node has been given a term in a cycle.
func (u *Unrolling) Used(n graph.Node, cycle int) bool {
	return cycle < len(u.terms) && u.Cone.Contains(n) && u.terms[cycle][u.place[n]] != logic.None
}

// Model returns the values that a stimulus, which leaves nothing out, gives the variables made so far.
func (u *Unrolling) Model(stimulus replay.Stimulus) *logic.Model {
	model := logic.NewModel()
	for _, v := range u.variables {
		switch memory := u.graph.Memory(v.Node); {
		case memory != nil:
			table := &logic.Table{Default: u.value(bitvec.New(0, u.graph.Width(v.Node)))}
			for address, word := range stimulus.Memories[v.Node].Words() {
				table.Set([]logic.Value{u.value(bitvec.New(address, memory.AddressWidth))}, u.value(word))
			}
			model.Vars[v.symbol] = logic.ArrayValue(u.Store.Sort(v.symbol), table)
		case u.graph.At(v.Node).Op == graph.State:
			model.Vars[v.symbol] = u.value(stimulus.Start[v.Node])
		case v.Cycle < len(stimulus.Cycles):
			model.Vars[v.symbol] = u.value(stimulus.Cycles[v.Cycle][v.Node])
		}
	}
	return model
}

func (u *Unrolling) value(bits bitvec.Value) logic.Value {
	return u.Store.Value(graph.ConstTerm(u.Store, bits))
}

// Apply changes a stimulus, which leaves nothing out, to agree with a model in all that has a term. Values of Unknown
// nodes stay marked as unknown, since no test bench can drive them, and so do the bits that the leaves left free.
func (u *Unrolling) Apply(model *logic.Model, stimulus replay.Stimulus) error {
	evaluator := u.Store.NewEvaluator(model)
	var failure error
	evaluate := func(t logic.Term) bitvec.Value {
		value, err := evaluator.Eval(t)
		if err != nil {
			failure = err
			return bitvec.Value{}
		}
		return graph.ValueOf(u.Store, value)
	}
	masked := func(value, before bitvec.Value) bitvec.Value {
		if u.leaves == nil || failure != nil {
			return value
		}
		return value.WithMask(before.Mask())
	}
	for _, v := range u.variables {
		if u.graph.Memory(v.Node) != nil || v.Cycle >= len(stimulus.Cycles) {
			continue
		}
		switch value := evaluate(u.Term(v.Node, v.Cycle)); u.graph.At(v.Node).Op {
		case graph.State:
			stimulus.Start[v.Node] = masked(value, stimulus.Start[v.Node])
		case graph.Unknown:
			stimulus.Cycles[v.Cycle][v.Node] = value.Doubted()
		default:
			stimulus.Cycles[v.Cycle][v.Node] = masked(value, stimulus.Cycles[v.Cycle][v.Node])
		}
	}
	for _, read := range u.reads {
		memory, address := stimulus.Memories[read.Array], evaluate(read.Address).Uint64()
		memory.Set(address, masked(evaluate(u.StartWord(read.Array, read.Address)), memory.At(address)))
	}
	return failure
}
