// Package expand is the embedded solver's first stage. It rewrites formulas
// until they hold only scalar terms and uninterpreted functions of them:
// lambdas and updates are read through, records are taken apart, and each
// scalar part of an array or record becomes a symbol of its own.
//
// An equality of arrays, or a quantifier, is written out if it ranges over few
// values. Otherwise a new Boolean stands for it, tied to it by lemmas: a witness
// where it may be false and, for arrays, an instance at every index in use and
// at one other where it may be true (Bradley, Manna and Sipma, "What's
// decidable about arrays?", 2006). Uninterpreted sorts are taken as infinite.
package expand

import (
	"slices"

	"assay/engines/logic"
	"assay/engines/solver/eager/effort"
)

// Sorts with no more values than these are written out in full.
const (
	maxListedIndices   = 16
	maxListedInstances = 256
)

// An Expander rewrites formulas that are to hold together. It is incremental:
// formulas and lemmas stay valid as more are added.
type Expander struct {
	// Abstract, if set before the first formula, makes arithmetic on integers
	// uninterpreted but for a few laws. Models may then be spurious.
	Abstract   bool
	arithmetic arithmetic

	store *logic.Store
	meter *effort.Meter

	inputs      *logic.Walker
	inputVars   map[logic.Term]bool
	inputCount  int
	definitions []definition
	scalars     map[logic.Term]logic.Term // results of scalar
	heads       map[logic.Term]logic.Term // results of head, and definitions
	symbols     map[symbolKey]*symbol
	accesses    []access
	accessed    map[logic.Term]bool

	handles   []handle
	proxies   map[logic.Term]logic.Term // what each new Boolean stands for
	indexSets map[logic.Sort]*indexSet  // by array sort
	setOrder  []*indexSet
	witnesses []logic.Term
	pending   []lemma
	laws      []logic.Term // lemmas that need no expanding

	marks        map[logic.Term]mark
	generalFuncs map[logic.Func]bool
}

// New returns an expander that builds its terms in store.
func New(store *logic.Store, meter *effort.Meter) *Expander {
	return &Expander{
		store: store, meter: meter,
		inputs:       store.NewWalker(),
		inputVars:    map[logic.Term]bool{},
		scalars:      map[logic.Term]logic.Term{},
		heads:        map[logic.Term]logic.Term{},
		symbols:      map[symbolKey]*symbol{},
		accessed:     map[logic.Term]bool{},
		proxies:      map[logic.Term]logic.Term{},
		indexSets:    map[logic.Sort]*indexSet{},
		marks:        map[logic.Term]mark{},
		generalFuncs: map[logic.Func]bool{},
	}
}

// Inputs returns the number of distinct terms in the formulas given so far.
func (x *Expander) Inputs() int { return x.inputCount }

// Formula expands a formula that may be required to hold. Call Lemmas afterwards.
func (x *Expander) Formula(formula logic.Term) logic.Term {
	x.survey(formula)
	return x.expanded(formula)
}

func (x *Expander) expanded(formula logic.Term) logic.Term {
	result := x.scalar(formula)
	x.mark(result, positive)
	return result
}

// survey notes the variables and array indices of a term that comes from outside.
func (x *Expander) survey(root logic.Term) {
	s := x.store
	for t := range x.inputs.Walk(root) {
		x.inputCount++
		switch args := s.Args(t); s.Op(t) {
		case logic.OpVar:
			x.inputVars[t] = true
		case logic.OpSelect:
			x.noteIndex(s.Sort(args[0]), args[1:])
		case logic.OpUpdate:
			x.noteIndex(s.Sort(t), args[1:len(args)-1])
		default:
		}
	}
}

func (x *Expander) scalar(t logic.Term) logic.Term {
	result, found := x.scalars[t]
	if !found {
		x.meter.Enter()
		result = x.rewrite(t)
		x.meter.Leave()
		x.scalars[t] = result
	}
	return result
}

func (x *Expander) rewrite(t logic.Term) logic.Term {
	s := x.store
	if kind := s.Kind(s.Sort(t)); kind == logic.KindReal || kind == logic.KindDatatype {
		effort.Outside("%s, of type %s,", s.Brief(t), s.SortName(s.Sort(t)))
	}
	switch args := s.Args(t); s.Op(t) {
	case logic.OpVar, logic.OpBound, logic.OpApply, logic.OpSelect, logic.OpField:
		if reduced := x.head(t); reduced != t {
			return x.scalar(reduced)
		}
		return x.access(t)
	case logic.OpForall, logic.OpExists:
		return x.quantifier(t)
	case logic.OpIte:
		switch x.scalar(args[0]) {
		case logic.True:
			return x.scalar(args[1])
		case logic.False:
			return x.scalar(args[2])
		}
	case logic.OpEq, logic.OpLess:
		if simpler := x.comparison(t); simpler != t {
			return simpler
		}
	default:
	}
	return x.abstracted(x.rebuild(t))
}

func (x *Expander) rebuild(t logic.Term) logic.Term {
	args := slices.Clone(x.store.Args(t))
	for i, arg := range args {
		args[i] = x.scalar(arg)
	}
	return x.store.Rebuild(t, args)
}

// comparison expands a comparison that needs more than its arguments expanded,
// and otherwise returns t.
func (x *Expander) comparison(t logic.Term) logic.Term {
	s := x.store
	a, b := s.Arg(t, 0), s.Arg(t, 1)
	switch info := s.Info(s.Sort(a)); info.Kind {
	case logic.KindRecord:
		fields := make([]logic.Term, len(info.Constructors[0].Fields))
		for i := range fields {
			fields[i] = x.scalar(s.Eq(s.Field(a, i), s.Field(b, i)))
		}
		return s.And(fields...)
	case logic.KindArray:
		return x.arrayEquality(t)
	case logic.KindInt:
		if x.Abstract {
			break
		}
		if left, right, changed := balance(s, x.scalar(a), x.scalar(b)); changed {
			return s.Rebuild(t, []logic.Term{left, right})
		}
	default:
	}
	return t
}

// head reduces the reads and fields at the top of t. If the result is still a
// read or a field, it is a part of a variable or of a function's result.
func (x *Expander) head(t logic.Term) logic.Term {
	if result, found := x.heads[t]; found {
		return result
	}
	s := x.store
	if op := s.Op(t); op != logic.OpSelect && op != logic.OpField {
		return t
	}
	x.meter.Enter()
	result := x.project(t, x.head(s.Arg(t, 0)))
	if result != t {
		result = x.head(result)
	}
	x.meter.Leave()
	x.heads[t] = result
	return result
}

// project applies the read or field t to whole, one operator deep.
func (x *Expander) project(t, whole logic.Term) logic.Term {
	s := x.store
	index, args := s.Args(t)[1:], s.Args(whole)
	of := func(whole logic.Term) logic.Term { return s.Rebuild(t, append([]logic.Term{whole}, index...)) }
	switch s.Op(whole) {
	case logic.OpIte:
		return s.Ite(args[0], of(args[1]), of(args[2]))
	case logic.OpUpdate:
		under, written, value := s.UpdateParts(whole)
		return s.Ite(s.AllEq(index, written), value, of(under))
	case logic.OpConstArray:
		return args[0]
	case logic.OpConstruct:
		if s.Kind(s.Sort(whole)) == logic.KindRecord {
			return args[s.FieldIndex(t)]
		}
	default:
	}
	return of(whole)
}
