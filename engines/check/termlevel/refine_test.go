package termlevel

import (
	"testing"

	"pgregory.net/rapid"

	"assay/engines/logic"
	"assay/engines/solver"
	"assay/engines/solver/eager"
	"assay/engines/system/transform"
)

const testWidth = 4

// A drawer makes random terms over two words, a narrow value and a memory.
type drawer struct {
	t                    *rapid.T
	store                *logic.Store
	x, y, narrow, memory logic.Term
}

func (d drawer) word(depth int) logic.Term {
	store, kinds := d.store, 10
	if depth == 0 {
		kinds = 3
	}
	switch rapid.IntRange(0, kinds).Draw(d.t, "word") {
	case 0:
		return d.x
	case 1:
		return d.y
	case 2:
		return store.BitVec(rapid.Uint64Range(0, 2).Draw(d.t, "constant"), testWidth)
	case 3:
		return store.ZeroExtend(d.narrow, testWidth-2)
	case 4:
		return store.Ite(d.test(depth-1), d.word(depth-1), d.word(depth-1))
	case 5:
		return store.Select(store.Update(d.memory, []logic.Term{d.field(depth - 1)}, d.word(depth-1)), d.field(depth-1))
	case 7:
		wide := store.Ite(d.test(0), store.SignExtend(d.word(depth-1), testWidth), store.ZeroExtend(d.y, testWidth))
		return store.Extract(store.BV(logic.OpBVMul, wide, store.ZeroExtend(d.word(depth-1), testWidth)), testWidth-1, 0)
	case 6:
		return store.Concat(d.field(depth-1), d.field(depth-1))
	}
	operators := []logic.Op{logic.OpBVAdd, logic.OpBVSub, logic.OpBVMul, logic.OpBVAnd, logic.OpBVShl}
	return store.BV(rapid.SampledFrom(operators).Draw(d.t, "operator"), d.word(depth-1), d.word(depth-1))
}

func (d drawer) field(depth int) logic.Term {
	low := rapid.IntRange(0, testWidth-2).Draw(d.t, "low")
	return d.store.Extract(d.word(depth), low+1, low)
}

func (d drawer) test(depth int) logic.Term {
	switch rapid.IntRange(0, 3).Draw(d.t, "test") {
	case 0:
		return d.store.BV(logic.OpBVULess, d.word(depth), d.word(depth))
	case 1:
		return d.store.Eq(d.field(depth), d.field(depth))
	case 2:
		return d.store.Not(d.store.Eq(d.word(depth), d.word(depth)))
	}
	return d.store.Eq(d.word(depth), d.word(depth))
}

// The oracle is a solver that is given the bits. Each model must be one of the original, and each law true.
func TestRefinementAgreesWithBits(t *testing.T) {
	ctx, answers := t.Context(), map[solver.Status]int{}
	rapid.Check(t, func(t *rapid.T) {
		store := logic.NewStore()
		word, narrow := store.BitVecSort(testWidth), store.BitVecSort(2)
		d := drawer{
			t: t, store: store, x: store.NewVar("x", word), y: store.NewVar("y", word), narrow: store.NewVar("n", narrow),
			memory: store.NewVar("m", store.ArraySort([]logic.Sort{narrow}, word)),
		}
		inBits := func(formula logic.Term) solver.Status {
			answer, err := solver.Solve(ctx, eager.New, store, solver.Query{Assume: []logic.Term{formula}})
			if err != nil {
				t.Fatal(err)
			}
			return answer.Status
		}
		formula := store.And(d.test(2), d.test(2), store.Or(d.test(1), d.test(1)))
		words := transform.NewWords(store, OnlyWide(store, []logic.Term{formula}, testWidth))
		if inBits(store.Xor(formula, words.Concrete(words.Term(formula)))) != solver.Unsat {
			t.Fatalf("%s changes its meaning", store.String(formula))
		}
		refined, err := NewRefiner(store, words).Decide(ctx, eager.New, []logic.Term{words.Term(formula)})
		if err != nil || refined.NeedsBits || refined.Status != inBits(formula) {
			t.Fatalf("for %s got %+v, %v", store.String(formula), refined, err)
		}
		answers[refined.Status]++
		if refined.Status == solver.Sat {
			if value, _ := store.NewEvaluator(refined.Model).Eval(formula); !value.Bool() {
				t.Fatalf("the model is none of %s", store.String(formula))
			}
		}
		if inBits(store.Not(store.And(append(refined.Laws, words.Concrete(store.And(refined.Lemmas...)))...))) != solver.Unsat {
			t.Fatalf("a law or a lemma for %s is false", store.String(formula))
		}
	})
	if answers[solver.Sat] == 0 || answers[solver.Unsat] == 0 {
		t.Errorf("the answers were all alike: %v", answers)
	}
}
