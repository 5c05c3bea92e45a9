package logic

import "math/big"

// Int returns an integer constant.
func (s *Store) Int(n int64) Term { return s.Const(IntValue(n)) }

// BigInt returns an integer constant.
func (s *Store) BigInt(n *big.Int) Term { return s.Const(BigIntValue(n)) }

// Real returns a real constant.
func (s *Store) Real(r *big.Rat) Term { return s.Const(RealValue(r)) }

// Offset splits an integer, real or bit-vector term of the form base + constant.
// For any other term it returns t and None.
func (s *Store) Offset(t Term) (base, offset Term) {
	if op := s.Op(t); (op == OpAdd || op == OpBVAdd) && s.IsConst(s.Arg(t, 1)) {
		return s.Arg(t, 0), s.Arg(t, 1)
	}
	return t, None
}

func (s *Store) wantNumbers(a, b Term) Sort {
	s.wantKind(a, KindInt, KindReal)
	s.wantSort(b, s.Sort(a))
	return s.Sort(a)
}

func (s *Store) isNumber(t Term, n int64) bool {
	if !s.IsConst(t) {
		return false
	}
	v := s.Value(t)
	return v.large == nil && v.word == n
}

func (s *Store) number(sort Sort, n int64) Term { return s.Const(Value{sort: sort, word: n}) }

func (s *Store) foldNumbers(operation func(z, x, y *big.Rat) *big.Rat, a, b Term) Term {
	result := RealValue(operation(new(big.Rat), s.Value(a).Rat(), s.Value(b).Rat()))
	result.sort = s.Sort(a)
	return s.Const(result)
}

// Add returns a + b, for two integers or two reals. Constants move outward,
// so a counter is always base + constant.
func (s *Store) Add(a, b Term) Term {
	sort := s.wantNumbers(a, b)
	if !s.simplify {
		return s.intern(OpAdd, sort, 0, 0, a, b)
	}
	a, b = s.ordered(a, b)
	switch {
	case s.isNumber(b, 0):
		return a
	case s.IsConst(a):
		return s.foldNumbers((*big.Rat).Add, a, b)
	}
	if base, offset := s.Offset(a); offset != None {
		if s.IsConst(b) {
			return s.Add(base, s.Add(offset, b))
		}
		return s.Add(s.Add(base, b), offset)
	}
	if base, offset := s.Offset(b); offset != None {
		return s.Add(s.Add(a, base), offset)
	}
	return s.intern(OpAdd, sort, 0, 0, a, b)
}

// Sub returns a - b.
func (s *Store) Sub(a, b Term) Term {
	sort := s.wantNumbers(a, b)
	if s.simplify {
		switch {
		case a == b:
			return s.number(sort, 0)
		case s.IsConst(a) || s.IsConst(b):
			return s.Add(a, s.Neg(b))
		}
		if base, offset := s.Offset(a); offset != None {
			return s.Add(s.Sub(base, b), offset)
		}
		if base, offset := s.Offset(b); offset != None {
			return s.Sub(s.Sub(a, base), offset)
		}
	}
	return s.intern(OpSub, sort, 0, 0, a, b)
}

// Neg returns -a.
func (s *Store) Neg(a Term) Term {
	sort := s.wantNumbers(a, a)
	if s.simplify {
		switch s.Op(a) {
		case OpConst:
			return s.foldNumbers((*big.Rat).Sub, s.number(sort, 0), a)
		case OpNeg:
			return s.Arg(a, 0)
		default:
		}
	}
	return s.intern(OpNeg, sort, 0, 0, a)
}

// Mul returns a * b.
func (s *Store) Mul(a, b Term) Term {
	sort := s.wantNumbers(a, b)
	if s.simplify {
		a, b = s.ordered(a, b)
		switch {
		case s.isNumber(b, 0):
			return b
		case s.isNumber(b, 1):
			return a
		case s.IsConst(a) && !isHuge(s.Value(a)) && !isHuge(s.Value(b)):
			return s.foldNumbers((*big.Rat).Mul, a, b)
		}
	}
	return s.intern(OpMul, sort, 0, 0, a, b)
}

// Div returns a / b: exact for reals, and with a non-negative remainder for
// integers. Division by zero gives an uninterpreted function of a.
func (s *Store) Div(a, b Term) Term { return s.division(OpDiv, "div_by_zero", a, b) }

// Mod returns the non-negative remainder of an integer division. For a zero
// divisor it is an uninterpreted function of a.
func (s *Store) Mod(a, b Term) Term {
	s.wantSort(a, Int)
	return s.division(OpMod, "mod_by_zero", a, b)
}

func (s *Store) division(op Op, byZero string, a, b Term) Term {
	sort := s.wantNumbers(a, b)
	result := s.guardedDivision(op, a, b)
	if s.IsConst(b) && !s.isNumber(b, 0) {
		return result
	}
	return s.Ite(s.Eq(b, s.number(sort, 0)), s.unspecifiedAt(byZero, a, sort), result)
}

// guardedDivision builds a division whose value for a zero divisor is never used.
func (s *Store) guardedDivision(op Op, a, b Term) Term {
	if s.simplify && s.IsConst(b) {
		switch {
		case s.isNumber(b, 0):
			return b
		case s.isNumber(b, 1) && op == OpDiv:
			return a
		case s.IsConst(a) && (isHuge(s.Value(a)) || isHuge(s.Value(b))):
		case s.IsConst(a) && s.Sort(a) == Real:
			return s.foldNumbers((*big.Rat).Quo, a, b)
		case s.IsConst(a) && op == OpDiv:
			return s.BigInt(new(big.Int).Div(s.Value(a).Big(), s.Value(b).Big()))
		case s.IsConst(a):
			return s.BigInt(new(big.Int).Mod(s.Value(a).Big(), s.Value(b).Big()))
		}
	}
	return s.intern(op, s.Sort(a), 0, 0, a, b)
}

// Less returns a < b, for two integers or two reals.
func (s *Store) Less(a, b Term) Term {
	sort := s.wantNumbers(a, b)
	if !s.simplify {
		return s.intern(OpLess, Bool, 0, 0, a, b)
	}
	baseA, offsetA := s.Offset(a)
	baseB, offsetB := s.Offset(b)
	switch {
	case a == b:
		return False
	case s.IsConst(a) && s.IsConst(b):
		return BoolConst(s.Value(a).Rat().Cmp(s.Value(b).Rat()) < 0)
	case offsetA != None && (offsetB != None || s.IsConst(b)):
		return s.Less(baseA, s.Sub(b, offsetA))
	case offsetB != None && s.IsConst(a):
		return s.Less(s.Sub(a, offsetB), baseB)
	case baseA == b:
		return s.Less(offsetA, s.number(sort, 0))
	case baseB == a:
		return s.Less(s.number(sort, 0), offsetB)
	}
	return s.intern(OpLess, Bool, 0, 0, a, b)
}

// LessEq returns a <= b, as the negation of b < a.
func (s *Store) LessEq(a, b Term) Term { return s.Not(s.Less(b, a)) }

// IntToReal returns an integer as a real.
func (s *Store) IntToReal(a Term) Term {
	s.wantSort(a, Int)
	if s.simplify && s.IsConst(a) {
		return s.Real(s.Value(a).Rat())
	}
	return s.intern(OpIntToReal, Real, 0, 0, a)
}

// RealToInt returns the floor of a real.
func (s *Store) RealToInt(a Term) Term {
	s.wantSort(a, Real)
	if s.simplify && s.IsConst(a) {
		r := s.Value(a).Rat()
		return s.BigInt(new(big.Int).Div(r.Num(), r.Denom()))
	}
	return s.intern(OpRealToInt, Int, 0, 0, a)
}
