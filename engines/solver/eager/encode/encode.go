// Package encode is the embedded solver's finite instantiation: it turns
// expanded formulas into a circuit, and a satisfying assignment into values.
//
// Booleans, enums and bit-vectors become bits. So do counters, the integers
// that meet an offset or an order, within a range that is wide
// enough to hold a model if there is one (Bryant, Lahiri and Seshia, CAV 2002).
// All other terms are only compared. Each equation between two of their g-terms
// gets a variable, with transitivity over a chordal graph (Bryant and Velev,
// "Boolean satisfiability with transitivity constraints", 2002) or on demand,
// while p-terms are equal only if they apply one function to equal arguments. Other
// functions are eliminated by Ackermann's constraints.
package encode

import (
	"math/big"
	"slices"

	"assay/engines/logic"
	"assay/engines/solver/eager/circuit"
	"assay/engines/solver/eager/effort"
)

// Options say what an encoder may assume of the formulas to come.
type Options struct {
	// General reports whether a variable or application is a g-term.
	General func(leaf logic.Term) bool
	// AllCounters treats every integer as a counter.
	AllCounters bool
	// SpareBits widens counters, so that more formulas can be added.
	SpareBits int
	// Complete writes every constraint at once, so that Refine is never needed.
	Complete bool
	// Codes gives the bits of each variable that is only compared, in place of
	// variables for equations. It needs formulas without functions.
	Codes func(variable logic.Term) circuit.Word
}

// An Encoder adds formulas to a circuit. Its own constraints go to clauses.
type Encoder struct {
	store   *logic.Store
	meter   *effort.Meter
	circuit *circuit.Circuit
	clauses *circuit.Clauses
	options Options

	integers *integers
	words    map[logic.Term]circuit.Word
	applied  map[logic.Func][]logic.Term
	order    map[logic.Term]int // in which terms were encoded
	leaves   []leaf             // the variables, applications and integer constants that are only compared
	leafOf   map[logic.Term]int
	equal    map[[2]logic.Term]circuit.Bit
	graph    graph
}

type leaf struct {
	term    logic.Term
	general bool
}

// New returns an encoder.
func New(store *logic.Store, meter *effort.Meter, c *circuit.Circuit, clauses *circuit.Clauses, options Options) *Encoder {
	return &Encoder{
		store: store, meter: meter, circuit: c, clauses: clauses, options: options,
		integers: newIntegers(store, options),
		words:    map[logic.Term]circuit.Word{},
		applied:  map[logic.Func][]logic.Term{},
		order:    map[logic.Term]int{},
		leafOf:   map[logic.Term]int{},
		equal:    map[[2]logic.Term]circuit.Bit{},
		graph:    graph{edges: map[[2]int]circuit.Bit{}, triangles: map[[3]int32]bool{}},
	}
}

// A Conflict is a choice of encoding that later formulas have made wrong.
type Conflict uint8

// The conflicts.
const (
	NoConflict   Conflict = iota
	NowGeneral            // a p-term has become a g-term
	NowCounter            // an integer that was only compared has become a counter
	NowTooNarrow          // counters need more bits
)

// Admit must see formulas before Encode does. After a conflict, all the
// formulas need a new encoder.
func (e *Encoder) Admit(formulas ...logic.Term) Conflict {
	e.integers.survey(formulas)
	for _, l := range e.leaves {
		if e.integers.isCounter(l.term) {
			return NowCounter
		}
		if !l.general && e.options.General(l.term) {
			return NowGeneral
		}
	}
	if !e.integers.fixWidth(e.options.SpareBits) {
		return NowTooNarrow
	}
	return NoConflict
}

// Counters reports whether an admitted variable or application is a counter.
func (e *Encoder) Counters() bool {
	return slices.ContainsFunc(e.integers.unknowns, e.integers.isCounter)
}

// Unbounded reports whether an admitted variable or application is an integer
// or of an uninterpreted sort.
func (e *Encoder) Unbounded() bool { return len(e.integers.unknowns) > 0 || e.integers.uninterpreted }

// Encode returns the bit of each formula.
func (e *Encoder) Encode(formulas ...logic.Term) []circuit.Bit {
	bits := make([]circuit.Bit, len(formulas))
	for i, formula := range formulas {
		bits[i] = e.word(formula)[0]
	}
	e.addTransitivity()
	return bits
}

// onlyCompared reports whether a term has no bits of its own.
func (e *Encoder) onlyCompared(t logic.Term) bool {
	sort := e.store.Sort(t)
	return e.options.Codes == nil && (e.store.Kind(sort) == logic.KindUninterpreted || sort == logic.Int && !e.integers.isCounter(t))
}

// word encodes t and all below it. A term that is only compared has a nil word.
func (e *Encoder) word(t logic.Term) circuit.Word {
	if word, found := e.words[t]; found {
		return word
	}
	e.meter.Enter()
	s := e.store
	args := make([]circuit.Word, len(s.Args(t)))
	for i, arg := range s.Args(t) {
		args[i] = e.word(arg)
	}
	var word circuit.Word
	switch op := s.Op(t); {
	case op == logic.OpVar || op == logic.OpBound || op == logic.OpApply:
		word = e.unknown(t)
	case e.onlyCompared(t) && op == logic.OpIte:
		e.order[t] = len(e.order)
	case e.onlyCompared(t) && s.Sort(t) == logic.Int:
		e.addLeaf(t, true)
	case e.integers.isCounter(t):
		word = e.counter(t, args)
	default:
		word = e.operate(t, args)
	}
	for range len(word) / 32 {
		e.meter.Step()
	}
	if e.words[t] = word; s.Op(t) == logic.OpApply {
		e.addConsistency(t)
	}
	e.meter.Leave()
	return word
}

// unknown returns new inputs for a variable or an application.
func (e *Encoder) unknown(t logic.Term) circuit.Word {
	switch info := e.store.Info(e.store.Sort(t)); {
	case e.onlyCompared(t):
		e.addLeaf(t, e.options.General(t))
		return nil
	case info.Kind == logic.KindBool:
		return e.circuit.Inputs(1)
	case info.Kind == logic.KindBitVec:
		return e.circuit.Inputs(info.Width)
	case info.Kind == logic.KindEnum:
		return e.enumInputs(int(info.Size))
	case e.integers.isCounter(t):
		e.integers.widthUsed = true
		return e.circuit.Inputs(e.integers.width)
	}
	return e.options.Codes(t)
}

func (e *Encoder) addLeaf(t logic.Term, general bool) {
	e.leafOf[t] = len(e.leaves)
	e.leaves = append(e.leaves, leaf{t, general})
}

// maxOneHot is the largest enum that gets one bit for each member.
const maxOneHot = 32

func enumWidth(size int) int { return max(1, big.NewInt(int64(size-1)).BitLen()) }

func (e *Encoder) enumInputs(size int) circuit.Word {
	if size > maxOneHot {
		word := e.circuit.Inputs(enumWidth(size))
		e.clauses.Require(e.circuit.Less(circuit.Constant(big.NewInt(int64(size-1)), len(word)), word).Not())
		return word
	}
	word := e.circuit.Inputs(size)
	e.clauses.Require(word...)
	for i, a := range word {
		for _, b := range word[:i] {
			e.clauses.Require(a.Not(), b.Not())
		}
	}
	return word
}

func (e *Encoder) constant(v logic.Value) circuit.Word {
	switch info := e.store.Info(v.Sort()); {
	case info.Kind == logic.KindBitVec:
		return circuit.Constant(v.Big(), info.Width)
	case info.Kind == logic.KindEnum && int(info.Size) <= maxOneHot:
		word := make(circuit.Word, info.Size)
		word[v.Index()] = circuit.True
		return word
	case info.Kind == logic.KindEnum:
		return circuit.Constant(big.NewInt(int64(v.Index())), enumWidth(int(info.Size)))
	case info.Kind != logic.KindBool:
		effort.Outside("the constant %s", e.store.Format(v))
	case v.Bool():
		return circuit.Word{circuit.True}
	}
	return circuit.Word{circuit.False}
}

func (e *Encoder) operate(t logic.Term, args []circuit.Word) circuit.Word {
	s, c := e.store, e.circuit
	switch op := s.Op(t); op {
	case logic.OpConst:
		return e.constant(s.Value(t))
	case logic.OpNot, logic.OpBVNot:
		return args[0].Not()
	case logic.OpAnd, logic.OpBVAnd:
		return fold(args, c.And)
	case logic.OpOr, logic.OpBVOr:
		return fold(args, c.Or)
	case logic.OpBVXor:
		return fold(args, c.Xor)
	case logic.OpIte:
		return c.Choose(args[0][0], args[1], args[2])
	case logic.OpEq:
		return circuit.Word{e.equation(s.Arg(t, 0), s.Arg(t, 1))}
	case logic.OpLess:
		return circuit.Word{c.SignedLess(aligned(args[0], args[1]))}
	case logic.OpBVNeg:
		return c.Negate(args[0])
	case logic.OpConcat:
		return slices.Concat(args[1], args[0])
	case logic.OpExtract:
		high, low := s.Range(t)
		return args[0][low : high+1]
	case logic.OpSignExtend, logic.OpIntToBV:
		return args[0].Resized(s.Width(t))
	default:
		return bitVector(c, op, args[0], args[1])
	}
}

func fold(args []circuit.Word, combine func(a, b circuit.Bit) circuit.Bit) circuit.Word {
	result := args[0]
	for _, arg := range args[1:] {
		result = circuit.Bitwise(result, arg, combine)
	}
	return result
}

func aligned(a, b circuit.Word) (circuit.Word, circuit.Word) {
	width := max(len(a), len(b))
	return a.Resized(width), b.Resized(width)
}

func bitVector(c *circuit.Circuit, op logic.Op, a, b circuit.Word) circuit.Word {
	switch op {
	case logic.OpBVAdd:
		return c.Add(a, b)
	case logic.OpBVSub:
		return c.Subtract(a, b)
	case logic.OpBVMul:
		return c.Multiply(a, b)
	case logic.OpBVShl:
		return c.ShiftLeft(a, b)
	case logic.OpBVLShr:
		return c.ShiftRight(a, b, circuit.False)
	case logic.OpBVAShr:
		return c.ShiftRight(a, b, a.Sign())
	case logic.OpBVULess:
		return circuit.Word{c.Less(a, b)}
	case logic.OpBVSLess:
		return circuit.Word{c.SignedLess(a, b)}
	default:
	}
	divide := c.SignedDivide
	if op == logic.OpBVUDiv || op == logic.OpBVURem {
		divide = c.Divide
	}
	quotient, remainder := divide(a, b)
	switch op {
	case logic.OpBVUDiv, logic.OpBVSDiv:
		return quotient
	case logic.OpBVSMod:
		exact := c.Equal(remainder, make(circuit.Word, len(a)))
		return c.Choose(c.And(c.Xor(a.Sign(), b.Sign()), exact.Not()), c.Add(remainder, b), remainder)
	default:
		return remainder
	}
}
