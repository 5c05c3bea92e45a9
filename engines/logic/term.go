package logic

import (
	"fmt"
	"slices"
)

// A Term is a node of a store's shared graph.
type Term int32

// The terms that every store has. None, the zero value, is no term.
const (
	None Term = iota
	False
	True
)

// An Op is the operator at the top of a term.
type Op uint8

// The operators. Others, such as implication and <=, are built from these.
const (
	OpConst Op = iota + 1 // see Value
	OpVar                 // see Name
	OpBound               // the variable of a binder; see Name
	OpApply               // see Func

	OpNot
	OpAnd // two arguments or more
	OpOr  // two arguments or more
	OpIte
	OpEq

	OpAdd // on integers or reals, as are the next five
	OpSub
	OpNeg
	OpMul
	OpLess
	OpDiv // under a test that the divisor is not zero, as is OpMod
	OpMod
	OpIntToReal
	OpRealToInt

	OpBVNot
	OpBVNeg
	OpBVAnd
	OpBVOr
	OpBVXor
	OpBVAdd
	OpBVSub
	OpBVMul
	OpBVUDiv
	OpBVURem
	OpBVSDiv
	OpBVSRem
	OpBVSMod
	OpBVShl // the value, then the amount
	OpBVLShr
	OpBVAShr
	OpBVULess
	OpBVSLess
	OpConcat  // the high part first
	OpExtract // see Range
	OpSignExtend
	OpBVToInt // unsigned
	OpIntToBV

	OpConstruct // see Constructor
	OpIs        // see Constructor
	OpField     // see Constructor and FieldIndex

	OpSelect // the array, then the indices
	OpUpdate // the array, the indices, then the value
	OpConstArray

	OpLambda // the variables, then the body; see Binder
	OpForall
	OpExists
)

// Binds reports whether the operator is a lambda or a quantifier.
func (op Op) Binds() bool { return op >= OpLambda }

// Op returns the operator at the top of t.
func (s *Store) Op(t Term) Op { return s.node(t).op }

// Sort returns the sort of t.
func (s *Store) Sort(t Term) Sort { return s.node(t).sort }

// Width returns the width of a bit-vector term.
func (s *Store) Width(t Term) int { return s.Info(s.Sort(t)).Width }

// Args returns the arguments of t. The slice must not be modified.
func (s *Store) Args(t Term) []Term {
	n := s.node(t)
	return s.arguments.all()[n.start : n.start+n.count : n.start+n.count]
}

// Arg returns one argument of t.
func (s *Store) Arg(t Term, i int) Term { return s.Args(t)[i] }

// IsConst reports whether t is an OpConst.
func (s *Store) IsConst(t Term) bool { return s.node(t).op == OpConst }

// Value returns the value of an OpConst.
func (s *Store) Value(t Term) Value { return s.constants.all()[s.node(t).p] }

// Name returns the name of an OpVar or OpBound.
func (s *Store) Name(t Term) string { return s.names.all()[s.node(t).p] }

// Func returns the function of an OpApply.
func (s *Store) Func(t Term) Func { return Func(s.node(t).p) }

// Range returns the highest and lowest bit of an OpExtract.
func (s *Store) Range(t Term) (high, low int) { return int(s.node(t).p), int(s.node(t).q) }

// Constructor returns the constructor's index in an OpConstruct, OpIs or OpField.
func (s *Store) Constructor(t Term) int { return int(s.node(t).p) }

// FieldIndex returns the field's index in an OpField.
func (s *Store) FieldIndex(t Term) int { return int(s.node(t).q) }

// HasQuantifier reports whether a quantifier occurs in t.
func (s *Store) HasQuantifier(t Term) bool { return s.node(t).flags&hasQuantifier != 0 }

// HasLambda reports whether a lambda occurs in t. A constant array over an
// uninterpreted sort counts as one where it is compared: the equation can bound
// the size of the sort, which solvers of arrays take to be infinite.
func (s *Store) HasLambda(t Term) bool { return s.node(t).flags&hasLambda != 0 }

// Loose returns the OpBound variables that occur in t outside their binders.
// The slice must not be modified.
func (s *Store) Loose(t Term) []Term { return s.looseSets.all()[s.node(t).loose] }

// NewVar returns a new variable, distinct from all others whatever its name.
func (s *Store) NewVar(name string, sort Sort) Term { return s.newLeaf(OpVar, name, sort) }

// NewBound returns a new variable for use in Forall, Exists or Lambda.
func (s *Store) NewBound(name string, sort Sort) Term { return s.newLeaf(OpBound, name, sort) }

func (s *Store) newLeaf(op Op, name string, sort Sort) Term {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	leaf := node{op: op, sort: sort, p: s.names.add(name), rank: hashText(name)}
	if op == OpBound {
		leaf.loose = s.internLoose([]Term{Term(s.nodes.length)})
	}
	return Term(s.nodes.add(leaf))
}

type constantKey struct {
	sort  Sort
	word  int64
	large string
}

// Const returns the term for a value. A record, datatype or array is built
// from its parts; an array that is not Finite gives None. Solvers do not
// accept the constants of uninterpreted sorts.
func (s *Store) Const(v Value) Term {
	switch s.Kind(v.sort) {
	case KindRecord, KindDatatype:
		if fields := s.consts(v.Fields()...); !slices.Contains(fields, None) {
			return s.Construct(v.sort, v.Index(), fields...)
		}
		return None
	case KindArray:
		return s.arrayConst(v)
	default:
	}
	key := constantKey{sort: v.sort, word: v.word}
	if v.large != nil {
		key.large = v.Key()
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	t, found := s.constantOf[key]
	if !found {
		rank := mix(hashText(key.large)+1, uint64(v.word)<<8)
		t = Term(s.nodes.add(node{op: OpConst, sort: v.sort, p: s.constants.add(v), rank: rank, flags: constantLeaf}))
		s.constantOf[key] = t
	}
	return t
}

func (s *Store) consts(values ...Value) []Term {
	terms := make([]Term, len(values))
	for i, v := range values {
		terms[i] = s.Const(v)
	}
	return terms
}

func (s *Store) arrayConst(v Value) Term {
	table := v.Table()
	if !table.Finite() {
		return None
	}
	rest := s.Const(table.Default)
	if rest == None {
		return None
	}
	array := s.ConstArray(v.sort, rest)
	for _, entry := range table.Entries() {
		index, value := s.consts(entry.Index...), s.Const(entry.Value)
		if value == None || slices.Contains(index, None) {
			return None
		}
		array = s.Update(array, index, value)
	}
	return array
}

// A Func is an uninterpreted function. The zero value is no function.
type Func int32

// FuncInfo describes a function. It must not be modified.
type FuncInfo struct {
	Name   string
	Params []Sort
	Result Sort
}

// NewFunc returns a new uninterpreted function, distinct from all others.
func (s *Store) NewFunc(name string, params []Sort, result Sort) Func {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return Func(s.funcs.add(&FuncInfo{name, slices.Clone(params), result}))
}

// FuncInfo describes a function.
func (s *Store) FuncInfo(f Func) *FuncInfo { return s.funcs.all()[f] }

// Apply applies an uninterpreted function.
func (s *Store) Apply(f Func, args ...Term) Term {
	info := s.FuncInfo(f)
	s.wantSorts(args, info.Params)
	return s.intern(OpApply, info.Result, int32(f), 0, args...)
}

func (s *Store) wantSorts(args []Term, sorts []Sort) {
	if len(args) != len(sorts) {
		panic(fmt.Sprintf("logic: %d arguments, want %d", len(args), len(sorts)))
	}
	for i, arg := range args {
		s.wantSort(arg, sorts[i])
	}
}

// unspecifiedAt stands for what a partial operator gives outside its domain:
// an uninterpreted function of the argument, which models can then fix.
func (s *Store) unspecifiedAt(name string, arg Term, result Sort) Term {
	key := fmt.Sprint(name, s.Sort(arg), result)
	s.mutex.Lock()
	f, found := s.unspecified[key]
	if !found {
		f = Func(s.funcs.add(&FuncInfo{name, []Sort{s.Sort(arg)}, result}))
		s.unspecified[key] = f
	}
	s.mutex.Unlock()
	return s.Apply(f, arg)
}

// Rebuild returns t with other arguments of the same sorts, simplified again.
func (s *Store) Rebuild(t Term, args []Term) Term {
	if slices.Equal(args, s.Args(t)) {
		return t
	}
	n, last := s.node(t), len(args)-1
	switch n.op {
	case OpApply:
		return s.Apply(Func(n.p), args...)
	case OpNot:
		return s.Not(args[0])
	case OpAnd, OpOr:
		return s.junction(n.op, args)
	case OpIte:
		return s.Ite(args[0], args[1], args[2])
	case OpEq:
		return s.Eq(args[0], args[1])
	case OpAdd:
		return s.Add(args[0], args[1])
	case OpSub:
		return s.Sub(args[0], args[1])
	case OpNeg:
		return s.Neg(args[0])
	case OpMul:
		return s.Mul(args[0], args[1])
	case OpLess:
		return s.Less(args[0], args[1])
	case OpDiv, OpMod:
		return s.guardedDivision(n.op, args[0], args[1])
	case OpIntToReal:
		return s.IntToReal(args[0])
	case OpRealToInt:
		return s.RealToInt(args[0])
	case OpBVNot:
		return s.BVNot(args[0])
	case OpBVNeg:
		return s.BVNeg(args[0])
	case OpConcat:
		return s.Concat(args[0], args[1])
	case OpExtract:
		return s.Extract(args[0], int(n.p), int(n.q))
	case OpSignExtend:
		return s.SignExtend(args[0], int(n.p))
	case OpBVToInt:
		return s.BVToInt(args[0])
	case OpIntToBV:
		return s.IntToBV(args[0], s.Width(t))
	case OpConstruct:
		return s.Construct(n.sort, int(n.p), args...)
	case OpIs:
		return s.Is(args[0], int(n.p))
	case OpField:
		return s.guardedField(args[0], int(n.p), int(n.q))
	case OpSelect:
		return s.Select(args[0], args[1:]...)
	case OpUpdate:
		return s.Update(args[0], args[1:last], args[last])
	case OpConstArray:
		return s.ConstArray(n.sort, args[0])
	case OpLambda, OpForall, OpExists:
		return s.bind(n.op, args[:last], args[last])
	default:
		return s.BV(n.op, args[0], args[1])
	}
}
