package prover

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"assay/engines/base/budget"
	"assay/engines/logic"
	"assay/engines/solver"
	"assay/engines/solver/auto"
	"assay/engines/solver/eager"
	"assay/engines/solver/smtlib"
	"assay/engines/solver/solvertest"
)

// chain returns a prover that knows a relation to be transitive, and the denial that a chain's ends are related.
func chain(t *testing.T, links int) (*Prover, logic.Term) {
	store := logic.NewStore()
	node := store.UninterpretedSort("node")
	relation := store.NewFunc("before", []logic.Sort{node, node}, logic.Bool)
	before := func(a, b logic.Term) logic.Term { return store.Apply(relation, a, b) }
	prover := New(store, auto.New)
	t.Cleanup(prover.Close)
	a, b, c := store.NewBound("a", node), store.NewBound("b", node), store.NewBound("c", node)
	prover.Assume(store.Forall([]logic.Term{a, b, c}, store.Implies(store.And(before(a, b), before(b, c)), before(a, c))))
	first := store.NewVar("first", node)
	last := first
	for link := range links {
		next := store.NewVar(fmt.Sprint("n", link), node)
		prover.Assume(before(last, next))
		last = next
	}
	return prover, store.Not(before(first, last))
}

func TestOnlyACrowdedRoundIsLeftToTheSolver(t *testing.T) {
	for links, want := range map[int]string{3: "instantiation round 1", 14: "its own handling"} {
		prover, goal := chain(t, links)
		answer, err := prover.Ask(t.Context(), Question{Formula: goal})
		if err != nil || answer.Status != solver.Unsat || !strings.Contains(answer.Method, want) {
			t.Errorf("%d links: got %s by %s, %v; want unsat by %s", links, answer.Status, answer.Method, err, want)
		}
	}
}

func TestNothingIsInstantiatedAfterTheTimeLimit(t *testing.T) {
	prover, goal := chain(t, 14)
	ctx, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	terms := prover.store.Len()
	answer, err := prover.Ask(ctx, Question{Formula: goal})
	if err != nil || answer.Status != solver.Unknown || prover.store.Len() != terms {
		t.Errorf("got %s, %v, and %d new terms", answer.Status, err, prover.store.Len()-terms)
	}
}

func TestWorkEndsASearchWithoutAClock(t *testing.T) {
	factories := map[string]solver.Factory{"auto": auto.New, "z3": smtlib.Z3, "cvc5": smtlib.CVC5}
	for _, name := range append(solvertest.Outside(), "auto") {
		factory := factories[name]
		prover, goal := chain(t, 14)
		for work, want := range map[budget.Work]solver.Status{3200: solver.Unknown, briefWork: solver.Unsat} {
			result, err := solver.Solve(t.Context(), factory, prover.store,
				solver.Query{Assume: append(prover.hypotheses, goal), Work: work})
			if err != nil || result.Status != want {
				t.Errorf("%s with work %d: got %+v, %v; want %s", name, work, result, err, want)
			}
		}
	}
}

// Each sort's elements have successors in the next, and only the last sort contradicts the goal. That is deeper than the rounds go.
func TestAlternationNeedsNoSolverOfQuantifiers(t *testing.T) {
	const depth = 6
	for _, contradictory := range []bool{true, false} {
		store := logic.NewStore()
		prover := New(store, eager.New)
		t.Cleanup(prover.Close)
		var marked []logic.Func
		var variables []logic.Term
		for level := range depth + 1 {
			sort := store.UninterpretedSort(fmt.Sprint("s", level))
			marked = append(marked, store.NewFunc(fmt.Sprint("marked", level), []logic.Sort{sort}, logic.Bool))
			variables = append(variables, store.NewBound("x", sort))
		}
		isMarked := func(level int) logic.Term { return store.Apply(marked[level], variables[level]) }
		for level := depth - 1; level >= 0; level-- {
			sorts := []logic.Sort{store.Sort(variables[level]), store.Sort(variables[level+1])}
			follows := store.Apply(store.NewFunc(fmt.Sprint("follows", level), sorts, logic.Bool), variables[level], variables[level+1])
			successor := store.Exists(variables[level+1:level+2], store.And(follows, isMarked(level+1)))
			prover.Assume(store.Forall(variables[level:level+1], store.Implies(isMarked(level), successor)))
		}
		if contradictory {
			prover.Assume(store.Forall(variables[depth:], store.Not(isMarked(depth))))
		}
		goal := store.Apply(marked[0], store.NewVar("first", store.Sort(variables[0])))
		answer, err := prover.Ask(t.Context(), Question{Formula: goal})
		if err != nil || (answer.Status == solver.Unsat) != contradictory {
			t.Errorf("contradictory is %v: got %s by %s, %v", contradictory, answer.Status, answer.Method, err)
		}
	}
}
