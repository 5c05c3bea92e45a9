// Package logic holds the sorts and terms that every word-level engine shares.
//
// A [Store] owns them. [Sort], [Term] and [Func] are indices into its flat
// slices, and mean nothing in another store. Terms are hash-consed, so two
// terms have the same structure exactly when they are ==, and they are
// simplified as they are built: a builder may return any equivalent term.
// Operators mean what they mean in SMT-LIB. Builders panic on ill-sorted
// arguments, so front ends check types first.
//
// A [Model] gives a [Value] to variables and functions, and an [Evaluator]
// computes terms under it. The evaluator shares no arithmetic with the
// simplifier, so that it can check what the simplifier and the solvers claim.
//
// # Concurrency
//
// Every method of a Store may be called from several goroutines at once.
// Reading takes no lock. Operands are ordered by structure and name, not by
// index, so a term does not depend on what other goroutines build meanwhile;
// callers keep that property by never ordering terms by index. A Substitution,
// a Walker or an Evaluator belongs to one goroutine. Values are immutable.
//
// # Depth
//
// No traversal recurses on the depth of a term, only on the nesting of
// binders and of sorts.
package logic

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
)

// A Store owns sorts, functions and terms. Nothing in it is ever freed.
type Store struct {
	simplify bool

	nodes     shelf[node]
	arguments shelf[Term]
	constants shelf[Value]
	names     shelf[string]
	looseSets shelf[[]Term]
	sorts     shelf[*SortInfo]
	funcs     shelf[*FuncInfo]

	mutex       sync.Mutex // guards additions to the shelves, and all below
	slots       []Term     // open addressing over the compound terms
	constantOf  map[constantKey]Term
	looseSetOf  map[string]int32
	sortOf      map[string]Sort
	unspecified map[string]Func
	rewrites    map[rewriteKey]Term
}

// NewStore returns a store that simplifies terms as they are built.
func NewStore() *Store { return newStore(true) }

// NewPlainStore returns a store that builds terms as they are asked for. It
// still shares equal terms and reduces reads of lambdas.
func NewPlainStore() *Store { return newStore(false) }

func newStore(simplify bool) *Store {
	s := &Store{
		simplify:    simplify,
		slots:       make([]Term, 1024),
		constantOf:  map[constantKey]Term{},
		looseSetOf:  map[string]int32{},
		sortOf:      map[string]Sort{},
		unspecified: map[string]Func{},
		rewrites:    map[rewriteKey]Term{},
	}
	s.nodes.add(node{})
	s.arguments.add(None)
	s.looseSets.add(nil)
	s.funcs.add(nil)
	s.sorts.add(nil)
	s.internSort("boolean", SortInfo{Kind: KindBool, Name: "boolean", Size: 2})
	s.internSort("integer", SortInfo{Kind: KindInt, Name: "integer"})
	s.internSort("real", SortInfo{Kind: KindReal, Name: "real"})
	s.Const(BoolValue(false))
	s.Const(BoolValue(true))
	return s
}

// Simplifies reports whether the store was made by NewStore.
func (s *Store) Simplifies() bool { return s.simplify }

// Len returns the number of terms built so far. Every Term is below it.
func (s *Store) Len() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.nodes.length
}

// A shelf is an append-only slice that can be read without a lock while one
// writer adds to it: growing publishes a copy, and entries never change.
type shelf[T any] struct {
	items  atomic.Pointer[[]T]
	length int
}

func (s *shelf[T]) all() []T { return *s.items.Load() }

func (s *shelf[T]) add(items ...T) int32 {
	current := s.items.Load()
	if current == nil || s.length+len(items) > len(*current) {
		grown := make([]T, max(64, 2*(s.length+len(items))))
		if current != nil {
			copy(grown, *current)
		}
		current = &grown
		s.items.Store(current)
	}
	start := s.length
	s.length += copy((*current)[start:], items)
	return int32(start)
}

type node struct {
	rank         uint64 // a hash of structure and names, the same in every run
	sort         Sort
	start, count int32 // the arguments
	p, q         int32 // what else the operator needs
	loose        int32 // the set of bound variables that occur free
	op           Op
	flags        flags
	height       uint8 // of the tree of if-then-elses at the top; saturates
}

type flags uint8

const (
	hasQuantifier flags = 1 << iota
	hasLambda
	overLambda   // a lambda under updates and if-then-elses
	constantLeaf // a constant, or if-then-elses with a constant among their leaves

	hasOpenConst // a constant array with an index of an uninterpreted sort

	inherited = hasQuantifier | hasLambda | hasOpenConst
)

func (s *Store) node(t Term) *node { return &s.nodes.all()[t] }

func mix(hash, word uint64) uint64 {
	hash = (hash ^ word) * 0x9E3779B97F4A7C15
	return hash ^ hash>>29
}

func hashText(text string) uint64 {
	hash := uint64(len(text))
	for i := range len(text) {
		hash = mix(hash, uint64(text[i]))
	}
	return hash
}

// intern returns the one term with this operator and these arguments.
func (s *Store) intern(op Op, sort Sort, p, q int32, args ...Term) Term {
	fresh := node{op: op, sort: sort, p: p, q: q, count: int32(len(args))}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	slot := s.findSlot(&fresh, args)
	if *slot != None {
		return *slot
	}
	s.summarize(&fresh, args)
	fresh.start = s.arguments.add(args...)
	t := Term(s.nodes.add(fresh))
	*slot = t
	if 2*s.nodes.length > len(s.slots) {
		old := s.slots
		s.slots = make([]Term, 4*len(old))
		for _, kept := range old {
			if kept != None {
				*s.findSlot(s.node(kept), s.Args(kept)) = kept
			}
		}
	}
	return t
}

func (s *Store) findSlot(want *node, args []Term) *Term {
	hash := mix(mix(uint64(want.op), uint64(want.sort)<<8), uint64(want.p)<<32|uint64(want.q))
	for _, arg := range args {
		hash = mix(hash, uint64(arg))
	}
	for mask := uint64(len(s.slots) - 1); ; hash++ {
		slot := &s.slots[hash&mask]
		if *slot == None {
			return slot
		}
		n := s.node(*slot)
		if n.op == want.op && n.sort == want.sort && n.p == want.p && n.q == want.q && slices.Equal(s.Args(*slot), args) {
			return slot
		}
	}
}

// summarize fills in what a node inherits from its arguments.
func (s *Store) summarize(n *node, args []Term) {
	n.rank = mix(uint64(n.op), uint64(n.p)<<32|uint64(n.q)<<8)
	if n.op == OpApply {
		n.rank = hashText(s.FuncInfo(Func(n.p)).Name)
	}
	for _, arg := range args {
		child := s.node(arg)
		n.rank = mix(n.rank, child.rank)
		n.flags |= child.flags & inherited
		n.loose = s.unionLoose(n.loose, child.loose)
	}
	switch n.op {
	case OpIte:
		yes, no := s.node(args[1]), s.node(args[2])
		n.flags |= (yes.flags | no.flags) & (overLambda | constantLeaf)
		n.height = min(max(yes.height, no.height), 254) + 1
	case OpUpdate:
		n.flags |= s.node(args[0]).flags & overLambda
	case OpConstArray:
		if slices.ContainsFunc(s.Info(n.sort).Indices, s.isOpen) {
			n.flags |= hasOpenConst
		}
	case OpEq:
		if n.flags&hasOpenConst != 0 && s.Kind(s.Sort(args[0])) == KindArray {
			n.flags |= hasLambda
		}
	case OpLambda:
		n.flags |= hasLambda | overLambda
	case OpForall, OpExists:
		n.flags |= hasQuantifier
	default:
	}
	if n.op.Binds() {
		n.loose = s.internLoose(slices.DeleteFunc(slices.Clone(s.looseSets.all()[n.loose]), func(v Term) bool {
			return slices.Contains(args[:len(args)-1], v)
		}))
	}
}

// isOpen reports whether a model can choose how many values a sort has.
func (s *Store) isOpen(sort Sort) bool {
	info := s.Info(sort)
	if info.Kind == KindArray {
		return s.isOpen(info.Element) || slices.ContainsFunc(info.Indices, s.isOpen)
	}
	for _, constructor := range info.Constructors {
		if slices.ContainsFunc(constructor.Fields, func(field Field) bool { return field.Sort != sort && s.isOpen(field.Sort) }) {
			return true
		}
	}
	return info.Kind == KindUninterpreted
}

func (s *Store) unionLoose(a, b int32) int32 {
	if a == b || a == 0 || b == 0 {
		return max(a, b)
	}
	sets := s.looseSets.all()
	union := slices.Concat(sets[a], sets[b])
	slices.Sort(union)
	return s.internLoose(slices.Compact(union))
}

func (s *Store) internLoose(set []Term) int32 {
	if len(set) == 0 {
		return 0
	}
	key := packTerms(set)
	index, found := s.looseSetOf[key]
	if !found {
		index = s.looseSets.add(set)
		s.looseSetOf[key] = index
	}
	return index
}

func packTerms(terms []Term) string {
	key := make([]byte, 0, 4*len(terms))
	for _, t := range terms {
		key = append(key, byte(t), byte(t>>8), byte(t>>16), byte(t>>24))
	}
	return string(key)
}

// A rewriteKey names a rewrite that descends through shared terms, and so
// must be remembered to stay polynomial.
type rewriteKey struct {
	op      Op
	subject Term
	detail  int32
}

func (s *Store) recall(key rewriteKey) Term {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.rewrites[key]
}

// rewriteDown returns the rewrite of key.subject, without recursion. step
// rewrites one term. It asks below for the rewrites of its parts, and if one is
// None it returns None, to be called again when they are known.
func (s *Store) rewriteDown(key rewriteKey, step func(t Term, below func(Term) Term) Term) Term {
	of := func(t Term) rewriteKey { return rewriteKey{key.op, t, key.detail} }
	stack := []Term{key.subject}
	below := func(t Term) Term {
		known := s.recall(of(t))
		if known == None {
			stack = append(stack, t)
		}
		return known
	}
	for len(stack) > 0 {
		if top := stack[len(stack)-1]; s.recall(of(top)) != None {
			stack = stack[:len(stack)-1]
		} else if result := step(top, below); result != None {
			s.mutex.Lock()
			s.rewrites[of(top)] = result
			s.mutex.Unlock()
		}
	}
	return s.recall(key)
}

// compare is the order of the operands of commutative operators.
func (s *Store) compare(a, b Term) int {
	switch x, y := s.node(a).rank, s.node(b).rank; {
	case x < y:
		return -1
	case x > y:
		return 1
	}
	return int(a - b)
}

// ordered puts a constant last, and other operands in their fixed order.
func (s *Store) ordered(a, b Term) (Term, Term) {
	if s.IsConst(b) || !s.IsConst(a) && s.compare(a, b) <= 0 {
		return a, b
	}
	return b, a
}

func (s *Store) wantSort(t Term, sort Sort) {
	if t == None {
		panic("logic: missing term")
	}
	if s.Sort(t) != sort {
		panic(fmt.Sprintf("logic: %s has sort %s, want %s", s.Brief(t), s.SortName(s.Sort(t)), s.SortName(sort)))
	}
}

func (s *Store) wantKind(t Term, kinds ...Kind) *SortInfo {
	if t == None {
		panic("logic: missing term")
	}
	info := s.Info(s.Sort(t))
	if !slices.Contains(kinds, info.Kind) {
		panic(fmt.Sprintf("logic: operator does not apply to %s of sort %s", s.Brief(t), info.Name))
	}
	return info
}
