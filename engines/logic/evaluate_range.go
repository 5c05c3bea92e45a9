package logic

import (
	"math"
	"slices"
)

// maxRange is the most values of an integer variable that are tried one by one.
const maxRange = 1 << 12

// An inequality is a < b or, if it is not true, a >= b.
type inequality struct {
	a, b  Term
	truth bool
}

// inequalities returns some that must hold for a formula to have the given truth value.
func (s *Store) inequalities(formula Term, truth bool, depth int) []inequality {
	const deepest = 6
	var found []inequality
	switch op := s.Op(formula); {
	case depth > deepest:
	case op == OpLess:
		found = []inequality{{s.Arg(formula, 0), s.Arg(formula, 1), truth}}
	case op == OpNot:
		found = s.inequalities(s.Arg(formula, 0), !truth, depth+1)
	case op == OpAnd && truth, op == OpOr && !truth:
		for _, part := range s.Args(formula) {
			found = append(found, s.inequalities(part, truth, depth+1)...)
		}
	}
	return found
}

// rangeOf returns all the values at which an integer variable of a quantifier can
// decide it, if the body confines them to a short range, as lo <= i && i < hi ==> p does.
func (e *Evaluator) rangeOf(quantifier, variable Term, outer scope) (result domain, found bool) {
	s := e.store
	variables, body := s.Binder(quantifier)
	// limit returns what the variable is compared with, when one side is the variable plus a constant.
	limit := func(side, other Term) (int64, bool) {
		base, offset := s.Offset(side)
		if base != variable || slices.ContainsFunc(s.Loose(other), func(v Term) bool { return slices.Contains(variables, v) }) {
			return 0, false
		}
		value, shift := e.evaluate(other, outer), IntValue(0)
		if offset != None {
			shift = s.Value(offset)
		}
		return value.word - shift.word, value.Valid() && isShort(value) && isShort(shift)
	}
	low, high := int64(math.MinInt64/2), int64(math.MaxInt64/2)
	for _, c := range s.inequalities(body, s.Op(quantifier) == OpExists, 0) {
		if n, ok := limit(c.a, c.b); ok && c.truth {
			high = min(high, n-1)
		} else if ok {
			low = max(low, n)
		}
		if n, ok := limit(c.b, c.a); ok && c.truth {
			low = max(low, n+1)
		} else if ok {
			high = min(high, n)
		}
	}
	if high-low >= maxRange {
		return domain{}, false
	}
	for n := low; n <= high; n++ {
		result.values = append(result.values, IntValue(n))
	}
	result.complete = true
	return result, true
}
