package instantiate

import (
	"testing"

	"assay/engines/logic"
	"assay/engines/solver"
	"assay/engines/solver/auto"
)

func status(t *testing.T, store *logic.Store, problem *Problem) solver.Status {
	t.Helper()
	if Needed(store, store.And(problem.Formulas...)) {
		t.Fatal("a quantifier or a lambda is left")
	}
	result, err := solver.Solve(t.Context(), auto.New, store, solver.Query{Assume: problem.Formulas})
	if err != nil {
		t.Fatal(err)
	}
	return result.Status
}

func TestEachRoundFollowsOneMoreLink(t *testing.T) {
	store := logic.NewStore()
	node := store.UninterpretedSort("node")
	array := func(name string, element logic.Sort) func(logic.Term) logic.Term {
		symbol := store.NewVar(name, store.ArraySort([]logic.Sort{node}, element))
		return func(index logic.Term) logic.Term { return store.Select(symbol, index) }
	}
	link, red, blue := array("link", node), array("red", logic.Bool), array("blue", logic.Bool)
	n := store.NewBound("n", node)
	forall := func(body logic.Term) logic.Term { return store.Forall([]logic.Term{n}, body) }
	problem := New(store).Problem([]logic.Term{store.Not(forall(store.Not(red(n))))},
		[]logic.Term{forall(store.Implies(red(n), blue(link(n)))), forall(store.Not(blue(n)))})
	for round, want := range []solver.Status{solver.Sat, solver.Unsat} {
		if problem.Round(); problem.Exact() || status(t, store, problem) != want {
			t.Errorf("round %d is not %s, or claims to be exact", round+1, want)
		}
	}
}

func TestSmallDomainsAndWitnessesAreExact(t *testing.T) {
	store := logic.NewStore()
	for _, sort := range []logic.Sort{store.BitVecSort(2), store.BitVecSort(32)} {
		i := store.NewBound("i", sort)
		equal := store.Eq(store.Lambda([]logic.Term{i}, store.BV(logic.OpBVAdd, i, i)), store.Lambda([]logic.Term{i}, store.BV(logic.OpBVMul, i, i)))
		differ, agree := New(store).Problem([]logic.Term{store.Not(equal)}, nil), New(store).Problem([]logic.Term{equal}, nil)
		if !differ.Exact() || status(t, store, differ) != solver.Sat {
			t.Errorf("over %s, doubling and squaring are not seen to differ", store.SortName(sort))
		}
		if small := store.Info(sort).Width == 2; agree.Exact() != small || small && status(t, store, agree) != solver.Unsat {
			t.Errorf("over %s, the equality is exact: %t", store.SortName(sort), agree.Exact())
		}
	}
}
