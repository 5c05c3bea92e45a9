package guard

import (
	"errors"
	"math"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// In Starlark, NaN equals itself and is greater than every number, so it would pass a check of a lower bound.
var errNaN = errors.New("cannot order NaN, which an earlier step gave in place of a number")

func isNaN(value starlark.Value) bool {
	number, ok := value.(starlark.Float)
	return ok && math.IsNaN(float64(number))
}

func refuseNaN(value starlark.Value) (starlark.Value, error) {
	if isNaN(value) {
		return nil, errNaN
	}
	return value, nil
}

// A comparand stands for the left operand of a comparison.
type comparand struct {
	starlark.Value
	guard *Guard
}

func (c comparand) CompareSameType(operator syntax.Token, other starlark.Value, _ int) (bool, error) {
	return c.guard.compare(operator, c.Value, other, 0)
}

func (g *Guard) ordered(value starlark.Value) (starlark.Value, error) {
	switch value.(type) {
	case *starlark.List, starlark.Tuple, *starlark.Dict:
		return comparand{value, g}, nil
	}
	return value, nil
}

func (g *Guard) greater(value starlark.Value) (starlark.Value, error) {
	if isNaN(value) {
		return nil, errNaN
	}
	return g.ordered(value)
}

func (g *Guard) equated(value starlark.Value) (starlark.Value, error) {
	if isNaN(value) {
		return comparand{value, g}, nil
	}
	return g.ordered(value)
}

// compare is starlark.Compare in steps, except that NaN equals nothing and has no order.
func (g *Guard) compare(operator syntax.Token, left, right starlark.Value, depth int) (bool, error) {
	g.Poll()
	if depth > maxDepth {
		return false, errTooDeep()
	}
	isEquality := operator == syntax.EQL || operator == syntax.NEQ
	switch x := left.(type) {
	case *starlark.List:
		if y, ok := right.(*starlark.List); ok {
			return g.compareSequences(operator, x, y, depth)
		}
	case starlark.Tuple:
		if y, ok := right.(starlark.Tuple); ok {
			return g.compareSequences(operator, x, y, depth)
		}
	case *starlark.Dict:
		if y, ok := right.(*starlark.Dict); ok && isEquality {
			equal, err := g.equalDicts(x, y, depth)
			return equal == (operator == syntax.EQL), err
		}
	}
	switch {
	case !isNaN(left) && !isNaN(right):
		return starlark.Compare(operator, left, right)
	case isEquality:
		return operator == syntax.NEQ, nil
	}
	return false, errNaN
}

// compareSequences orders by the first pair of elements that differ, and otherwise by length.
func (g *Guard) compareSequences(operator syntax.Token, left, right starlark.Indexable, depth int) (bool, error) {
	isEquality := operator == syntax.EQL || operator == syntax.NEQ
	if isEquality && left.Len() != right.Len() {
		return operator == syntax.NEQ, nil
	}
	for index := range min(left.Len(), right.Len()) {
		equal, err := g.compare(syntax.EQL, left.Index(index), right.Index(index), depth+1)
		switch {
		case err != nil:
			return false, err
		case !equal && isEquality:
			return operator == syntax.NEQ, nil
		case !equal:
			return g.compare(operator, left.Index(index), right.Index(index), depth+1)
		}
	}
	return starlark.Compare(operator, starlark.MakeInt(left.Len()), starlark.MakeInt(right.Len()))
}

func (g *Guard) equalDicts(left, right *starlark.Dict, depth int) (bool, error) {
	if left.Len() != right.Len() {
		return false, nil
	}
	for key, value := range left.Entries() {
		other, found, err := right.Get(key)
		if !found || err != nil {
			return false, err
		}
		if equal, err := g.compare(syntax.EQL, value, other, depth+1); !equal || err != nil {
			return false, err
		}
	}
	return true, nil
}

// find returns the first index from start up to end at which items holds wanted, or -1.
func (g *Guard) find(items starlark.Indexable, wanted starlark.Value, start, end int) (int, error) {
	for index := start; index < end; index++ {
		if equal, err := g.compare(syntax.EQL, items.Index(index), wanted, 0); equal || err != nil {
			return index, err
		}
	}
	return -1, nil
}

// A haystack stands for the right operand of `in`.
type haystack struct {
	starlark.Value
	guard *Guard
}

func (g *Guard) searched(value starlark.Value) (starlark.Value, error) {
	switch value.(type) {
	case *starlark.List, starlark.Tuple, *starlark.Dict, *starlark.Set:
		return haystack{value, g}, nil
	}
	return value, nil
}

func (h haystack) Has(wanted starlark.Value) (bool, error) {
	if items, ok := h.Value.(starlark.Indexable); ok {
		index, err := h.guard.find(items, wanted, 0, items.Len())
		return index >= 0, err
	}
	if _, err := h.guard.key(wanted); err != nil {
		return false, err
	}
	found, err := starlark.Binary(syntax.IN, wanted, h.Value)
	return found == starlark.True, err
}
