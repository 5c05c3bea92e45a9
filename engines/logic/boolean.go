package logic

import "slices"

const (
	// maxFlatten bounds the junctions that are merged into their parent, so
	// that a long chain of conjunctions stays linear in size.
	maxFlatten = 8
	// maxPush bounds the height of the if-then-else trees that an equation with a
	// number is pushed into: each number makes a copy of the tree.
	maxPush = 200
)

// BoolConst returns True or False.
func BoolConst(b bool) Term {
	if b {
		return True
	}
	return False
}

// Not returns the negation of a.
func (s *Store) Not(a Term) Term {
	s.wantSort(a, Bool)
	if s.simplify {
		switch {
		case s.IsConst(a):
			return BoolConst(a == False)
		case s.Op(a) == OpNot:
			return s.Arg(a, 0)
		}
	}
	return s.intern(OpNot, Bool, 0, 0, a)
}

// And returns the conjunction of any number of terms.
func (s *Store) And(args ...Term) Term { return s.junction(OpAnd, args) }

// Or returns the disjunction of any number of terms.
func (s *Store) Or(args ...Term) Term { return s.junction(OpOr, args) }

// Implies returns !a || b.
func (s *Store) Implies(a, b Term) Term { return s.Or(s.Not(a), b) }

// Xor returns a != b for Booleans.
func (s *Store) Xor(a, b Term) Term { return s.Not(s.Eq(a, b)) }

func (s *Store) junction(op Op, args []Term) Term {
	neutral, absorbing := BoolConst(op == OpAnd), BoolConst(op == OpOr)
	var buffer [2 * maxFlatten]Term
	kept := buffer[:0]
	for _, arg := range args {
		s.wantSort(arg, Bool)
		switch {
		case !s.simplify:
			kept = append(kept, arg)
		case arg == absorbing:
			return absorbing
		case s.Op(arg) == op && len(s.Args(arg)) <= maxFlatten:
			kept = append(kept, s.Args(arg)...)
		case arg != neutral:
			kept = append(kept, arg)
		}
	}
	if s.simplify && len(kept) > 1 {
		slices.SortFunc(kept, s.compare)
		kept = slices.Compact(kept)
		if s.clash(op, kept) {
			return absorbing
		}
	}
	switch len(kept) {
	case 0:
		return neutral
	case 1:
		return kept[0]
	}
	return s.intern(op, Bool, 0, 0, kept...)
}

// clash reports whether the sorted arguments of a junction decide it: one is
// the negation of another, or of a junction of others.
func (s *Store) clash(op Op, sorted []Term) bool {
	absent := func(t Term) bool {
		_, found := slices.BinarySearchFunc(sorted, t, s.compare)
		return !found
	}
	for _, arg := range sorted {
		if s.Op(arg) != OpNot {
			continue
		}
		inner := s.Arg(arg, 0)
		if !absent(inner) || s.Op(inner) == op && !slices.ContainsFunc(s.Args(inner), absent) {
			return true
		}
	}
	return false
}

// Ite returns yes if the condition holds, and no otherwise.
func (s *Store) Ite(condition, yes, no Term) Term {
	s.wantSort(condition, Bool)
	sort := s.Sort(yes)
	s.wantSort(no, sort)
	if !s.simplify {
		return s.intern(OpIte, sort, 0, 0, condition, yes, no)
	}
	if s.Op(condition) == OpNot {
		condition, yes, no = s.Arg(condition, 0), no, yes
	}
	if s.Op(yes) == OpIte && s.Arg(yes, 0) == condition {
		yes = s.Arg(yes, 1)
	}
	if s.Op(no) == OpIte && s.Arg(no, 0) == condition {
		no = s.Arg(no, 2)
	}
	switch {
	case condition == True || yes == no:
		return yes
	case condition == False:
		return no
	case yes == True || yes == condition:
		return s.Or(condition, no)
	case yes == False:
		return s.And(s.Not(condition), no)
	case no == True:
		return s.Or(s.Not(condition), yes)
	case no == False || no == condition:
		return s.And(condition, yes)
	case s.isRecordLiteral(yes) || s.isRecordLiteral(no):
		return s.Construct(sort, 0, s.fieldwise(yes, no, func(a, b Term) Term { return s.Ite(condition, a, b) })...)
	}
	if s.Op(no) == OpIte && s.Arg(no, 1) == yes {
		return s.Ite(s.Or(condition, s.Arg(no, 0)), yes, s.Arg(no, 2))
	}
	if s.Op(yes) == OpIte && s.Arg(yes, 2) == no {
		return s.Ite(s.And(condition, s.Arg(yes, 0)), s.Arg(yes, 1), no)
	}
	return s.intern(OpIte, sort, 0, 0, condition, yes, no)
}

// Eq returns a == b, for any sort. Arrays are equal if all their entries are.
func (s *Store) Eq(a, b Term) Term {
	s.wantSort(b, s.Sort(a))
	if !s.simplify {
		return s.intern(OpEq, Bool, 0, 0, a, b)
	}
	a, b = s.ordered(a, b)
	switch {
	case a == b:
		return True
	case s.apart(a, b):
		return False
	case b == True:
		return a
	case b == False:
		return s.Not(a)
	case s.Op(a) == OpNot:
		return s.Not(s.Eq(s.Arg(a, 0), b))
	case s.Op(b) == OpNot:
		return s.Not(s.Eq(a, s.Arg(b, 0)))
	case s.isRecordLiteral(a) || s.isRecordLiteral(b):
		return s.And(s.fieldwise(a, b, s.Eq)...)
	case s.IsConst(b) && s.hasConstantLeaves(a) && (s.node(a).height <= maxPush || s.Kind(s.Sort(a)) == KindEnum):
		return s.pushIntoIte(rewriteKey{OpEq, a, int32(b)}, s.hasConstantLeaves, func(leaf Term) Term { return s.Eq(leaf, b) })
	}
	// The new constant is not pushed on, or a counter's history would be copied at each step.
	if _, offset := s.Offset(a); offset != None && s.IsConst(b) && s.Op(a) == OpBVAdd {
		a, b = s.Arg(a, 0), s.BV(OpBVSub, b, offset)
	} else if offset != None && s.IsConst(b) {
		a, b = s.Arg(a, 0), s.Sub(b, offset)
	}
	return s.intern(OpEq, Bool, 0, 0, a, b)
}

func (s *Store) isIte(t Term) bool { return s.Op(t) == OpIte }

func (s *Store) hasConstantLeaves(t Term) bool {
	return s.isIte(t) && s.node(t).flags&constantLeaf != 0
}

// pushIntoIte applies an operator to the leaves of the tree of if-then-elses at
// key.subject, whose inner nodes are those for which inner holds.
func (s *Store) pushIntoIte(key rewriteKey, inner func(Term) bool, operator func(Term) Term) Term {
	return s.rewriteDown(key, func(t Term, below func(Term) Term) Term {
		if !inner(t) {
			return operator(t)
		}
		return s.iteOf(t, below)
	})
}

// iteOf rebuilds an if-then-else from what below gives for its branches, unless that is None.
func (s *Store) iteOf(t Term, below func(Term) Term) Term {
	if yes, no := below(s.Arg(t, 1)), below(s.Arg(t, 2)); yes != None && no != None {
		return s.Ite(s.Arg(t, 0), yes, no)
	}
	return None
}

// apart reports whether a and b differ in every model, as far as a glance shows.
func (s *Store) apart(a, b Term) bool {
	switch {
	case a == b:
		return false
	case s.IsConst(a) && s.IsConst(b):
		return true
	case s.Op(a) == OpConstruct && s.Op(b) == OpConstruct:
		return s.Constructor(a) != s.Constructor(b)
	}
	baseA, _ := s.Offset(a)
	baseB, _ := s.Offset(b)
	return baseA == baseB
}

// Distinct says that no two of the terms are equal.
func (s *Store) Distinct(args ...Term) Term {
	var pairs []Term
	for i, a := range args {
		for _, b := range args[:i] {
			pairs = append(pairs, s.Not(s.Eq(b, a)))
		}
	}
	return s.And(pairs...)
}
