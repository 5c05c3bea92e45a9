package firstorder

import (
	"context"
	"slices"

	"assay/engines/aig"
	"assay/engines/aig/solve"
	"assay/engines/base/budget"
	"assay/engines/check/infer/finite"
	"assay/engines/check/infer/flat"
	"assay/engines/logic"
	"assay/engines/sat"
)

// findOrders looks for rigid relations that the axioms, however they are spelt, make total orders of uninterpreted sorts.
// An instance may then number the elements in that order, and formulas compare them as they compare integers.
func (l *language) findOrders(ctx context.Context, fields []*flat.Field) {
	store := l.Store
	for _, field := range fields {
		if field.Role != flat.Rigid || len(field.Parameters) != 2 || store.Sort(field.Term) != logic.Bool {
			continue
		}
		a, b := field.Parameters[0], field.Parameters[1]
		sort := l.sortOf(a)
		if store.Kind(store.Sort(a)) != logic.KindUninterpreted || l.sortOf(b) != sort || l.signature.Ordered[sort] {
			continue
		}
		for _, less := range [...]logic.Term{field.Term, store.Not(l.Read(field, b, a))} {
			if order := (predicate{less, field.Parameters}); l.isStrictOrder(ctx, order) {
				l.orders[sort], l.signature.Ordered[sort] = order, true
			}
		}
	}
}

// isStrictOrder reports whether the axioms make a relation a strict total order of three elements, which is enough to break any law.
func (l *language) isStrictOrder(ctx context.Context, relation predicate) bool {
	const elements, limit = 3, 100 * budget.Millisecond
	store, a, b := l.Store, relation.parameters[0], relation.parameters[1]
	c := l.Like("c", a)
	less := func(x, y logic.Term) logic.Term { return relation.at(store, x, y) }
	laws := store.Forall([]logic.Term{a, b, c}, store.And(
		store.Not(less(a, a)),
		store.Or(less(a, b), less(b, a), store.Eq(a, b)),
		store.Implies(store.And(less(a, b), less(b, c)), less(a, c))))
	in, unfit := finite.New(l.System, func(flat.Class) int { return elements })
	var hold aig.Lit
	if unfit != nil || in.Build(func() { hold = in.Holds(laws, nil, nil) }) != nil {
		return false
	}
	return solve.New(in.Graph, sat.New()).Solve(ctx, limit, in.Axioms, hold.Not()) == sat.Unsat
}

// numberInOrder adds to an instance's axioms that each order agrees with the numbers of the elements.
func (l *language) numberInOrder(in *finite.Instance) {
	for _, order := range l.orders {
		if order.term == logic.None {
			continue
		}
		for _, element := range in.Domain(order.parameters[0])[1:] {
			in.Axioms = in.Graph.And(in.Axioms, in.Holds(order.term, order.parameters, []int64{element - 1, element}))
		}
	}
}

// isOrder reports whether a test is an order at two variables, which needs no predicate.
func (l *language) isOrder(test logic.Term) bool {
	field := l.FieldOf(test)
	if field == nil || test != field.Term || len(field.Parameters) != 2 || l.sortOf(field.Parameters[0]) < 0 {
		return false
	}
	return slices.Equal(l.orders[l.sortOf(field.Parameters[0])].parameters, field.Parameters)
}

// less returns the term that says that one variable is below another.
func (l *language) less(a, b logic.Term) logic.Term {
	if order := l.orders[l.sortOf(a)]; order.term != logic.None {
		return order.at(l.Store, a, b)
	}
	return l.Store.Less(a, b)
}
