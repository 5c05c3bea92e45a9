package logic

import "slices"

// maxSkippedUpdates bounds the search of one read through a chain of updates.
const maxSkippedUpdates = 2048

// ConstArray returns the array of the given sort that holds value everywhere.
func (s *Store) ConstArray(sort Sort, value Term) Term {
	s.wantSort(value, s.Info(sort).Element)
	return s.intern(OpConstArray, sort, 0, 0, value)
}

// UpdateParts takes an OpUpdate apart.
func (s *Store) UpdateParts(t Term) (array Term, index []Term, value Term) {
	args := s.Args(t)
	last := len(args) - 1
	return args[0], args[1:last:last], args[last]
}

// Select reads an entry of an array. A read of a lambda is always reduced,
// also through updates and if-then-elses.
func (s *Store) Select(array Term, index ...Term) Term {
	info := s.wantKind(array, KindArray)
	s.wantSorts(index, info.Indices)
	if s.node(array).flags&overLambda != 0 {
		return s.ExpandSelect(array, index...)
	}
	for skipped := 0; s.simplify && s.Op(array) == OpUpdate && skipped < maxSkippedUpdates; skipped++ {
		under, written, value := s.UpdateParts(array)
		if slices.Equal(index, written) {
			return value
		}
		if !s.indicesApart(index, written) {
			break
		}
		array = under
	}
	if s.simplify && s.Op(array) == OpConstArray {
		return s.Arg(array, 0)
	}
	return s.plainSelect(array, index)
}

func (s *Store) plainSelect(array Term, index []Term) Term {
	var buffer [4]Term
	return s.intern(OpSelect, s.Info(s.Sort(array)).Element, 0, 0, append(append(buffer[:0], array), index...)...)
}

func (s *Store) indicesApart(a, b []Term) bool {
	for i := range a {
		if s.apart(a[i], b[i]) {
			return true
		}
	}
	return false
}

// ExpandSelect is Select, with the read moved through every update,
// if-then-else, constant array and lambda at the top of the array.
func (s *Store) ExpandSelect(array Term, index ...Term) Term {
	at := index[0]
	if len(index) > 1 {
		at = s.plainSelect(array, index) // one term that stands for all the indices
	}
	return s.rewriteDown(rewriteKey{OpSelect, array, int32(at)}, func(t Term, below func(Term) Term) Term {
		return s.readThrough(t, index, below)
	})
}

// readThrough moves a read through the top operator of an array. It returns
// None if read does, for an array below.
func (s *Store) readThrough(array Term, index []Term, read func(Term) Term) Term {
	args := s.Args(array)
	switch s.Op(array) {
	case OpConstArray:
		return args[0]
	case OpLambda:
		return s.Instantiate(array, index...)
	case OpIte:
		return s.iteOf(array, read)
	case OpUpdate:
		under, written, value := s.UpdateParts(array)
		if slices.Equal(index, written) {
			return value
		}
		if rest := read(under); rest != None {
			return s.Ite(s.AllEq(index, written), value, rest)
		}
		return None
	default:
		return s.plainSelect(array, index)
	}
}

// AllEq says that two lists of terms are equal, place by place.
func (s *Store) AllEq(a, b []Term) Term {
	equations := make([]Term, len(a))
	for i := range a {
		equations[i] = s.Eq(a[i], b[i])
	}
	return s.And(equations...)
}

// Update returns a copy of an array with one entry replaced.
func (s *Store) Update(array Term, index []Term, value Term) Term {
	info := s.wantKind(array, KindArray)
	s.wantSorts(index, info.Indices)
	s.wantSort(value, info.Element)
	if s.simplify {
		if s.Op(array) == OpUpdate {
			if under, written, _ := s.UpdateParts(array); slices.Equal(index, written) {
				array = under
			}
		}
		if s.Op(value) == OpSelect && s.Arg(value, 0) == array && slices.Equal(s.Args(value)[1:], index) ||
			s.Op(array) == OpConstArray && s.Arg(array, 0) == value {
			return array
		}
	}
	return s.intern(OpUpdate, s.Sort(array), 0, 0, slices.Concat([]Term{array}, index, []Term{value})...)
}
