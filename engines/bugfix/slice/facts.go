package slice

import (
	"slices"

	"assay/engines/logic"
	"assay/engines/system"
)

// equation takes apart a fact of the form term == constant.
func equation(store *logic.Store, fact logic.Term) (term, constant logic.Term, found bool) {
	args := store.Args(fact)
	if at := slices.IndexFunc(args, store.IsConst); store.Op(fact) == logic.OpEq && at >= 0 {
		return args[1-at], args[at], true
	}
	return logic.None, logic.None, false
}

// assume makes a substitution put in what a fact says.
func assume(store *logic.Store, known *logic.Substitution, fact logic.Term) {
	if term, constant, found := equation(store, fact); found {
		known.Bind(term, constant)
	}
	if store.Op(fact) == logic.OpNot {
		known.Bind(store.Arg(fact, 0), logic.False)
	} else if !store.IsConst(fact) {
		known.Bind(fact, logic.True)
	}
}

// Tidy returns conditions that together mean the same as the given ones. They are split
// at each &&, and the simple ones are put into the others, which often then fall away.
func Tidy(store *logic.Store, conditions []logic.Term) []logic.Term {
	var conjuncts []logic.Term
	for _, condition := range conditions {
		conjuncts = append(conjuncts, system.Conjuncts(store, condition)...)
	}
	rank := func(t logic.Term) int {
		if _, _, found := equation(store, t); found {
			return 0
		}
		if store.Op(t) == logic.OpNot {
			t = store.Arg(t, 0)
		}
		if op := store.Op(t); op == logic.OpAnd || op == logic.OpOr {
			return 2
		}
		return 1
	}
	tidied, known := slices.Clone(conjuncts), store.NewSubstitution()
	for wanted := range 3 {
		for i, conjunct := range conjuncts {
			if rank(conjunct) == wanted {
				tidied[i] = known.Apply(conjunct) // only by those before it, so that no two excuse each other
				assume(store, known, tidied[i])
			}
		}
	}
	return slices.DeleteFunc(tidied, func(t logic.Term) bool { return t == logic.True })
}
