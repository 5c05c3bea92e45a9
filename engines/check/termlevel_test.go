package check

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assay/engines/base/budget"
	"assay/engines/base/verdict"
	"assay/engines/certificate"
	"assay/engines/check/bmc"
	"assay/engines/check/engine"
	"assay/engines/check/induction"
	"assay/engines/check/termlevel"
	"assay/engines/logic"
	"assay/engines/system"
	"assay/engines/system/transform"
)

// retimed multiplies two inputs before a register, and again after registers, with the operands in the other order.
// It claims that adding an offset to the one gives the other.
func retimed(width int, offset uint64) *system.System {
	store := logic.NewStore()
	word, zero := store.BitVecSort(width), store.BitVec(0, width)
	variable := func(name string) logic.Term { return store.NewVar(name, word) }
	a, b, y, z, early, late, waiting, bias := variable("a"), variable("b"), variable("y"), variable("z"),
		variable("early"), variable("late"), variable("waiting"), variable("bias")
	return &system.System{
		Store: store, Name: "retimed", Inputs: []system.Input{{Symbol: a}, {Symbol: b}},
		State: []system.Variable{
			{Symbol: y, Init: zero, Next: b}, {Symbol: z, Init: zero, Next: a},
			{Symbol: late, Init: zero, Next: store.BV(logic.OpBVMul, y, z)},
			{Symbol: waiting, Init: zero, Next: store.BV(logic.OpBVMul, a, b)}, {Symbol: early, Init: zero, Next: waiting},
			{Symbol: bias, Init: store.BitVec(offset, width), Next: bias},
		},
		Properties: []system.Property{{Name: "agree", Condition: store.Eq(store.BV(logic.OpBVAdd, early, bias), late)}},
	}
}

func TestWideMultipliersAreProvedAsFunctions(t *testing.T) {
	for _, width := range []int{32, 256} {
		result := mustProve(t.Context(), t, retimed(width, 0), Options{Work: 3 * budget.Second})
		if got := result.Properties[0]; got.Verdict != verdict.Proved || got.Method != engine.TermLevel {
			t.Errorf("at %d bits, got %v by %q: %s", width, got.Verdict, got.Method, got.Summary)
		}
	}
	if result := mustProve(t.Context(), t, retimed(32, 1), Options{}); result.Verdict != verdict.Refuted {
		t.Errorf("with an offset, got %q", verdicts(result))
	}
}

// The step of this induction needs nothing of the multiplier, but its base needs 3 * 5 == 15.
func TestTheBaseOfATermLevelInductionGetsItsLemmas(t *testing.T) {
	for product, want := range map[uint64]verdict.Verdict{15: verdict.Proved, 16: verdict.Refuted} {
		store := logic.NewStore()
		variable := func(name string) logic.Term { return store.NewVar(name, store.BitVecSort(16)) }
		a, b, x, y, p := variable("a"), variable("b"), variable("x"), variable("y"), variable("p")
		s := &system.System{
			Store: store, Name: "registered", Inputs: []system.Input{{Symbol: a}, {Symbol: b}},
			State: []system.Variable{
				{Symbol: x, Init: store.BitVec(3, 16), Next: a}, {Symbol: y, Init: store.BitVec(5, 16), Next: b},
				{Symbol: p, Init: store.BitVec(product, 16), Next: store.BV(logic.OpBVMul, a, b)},
			},
			Properties: []system.Property{{Name: "agree", Condition: store.Eq(p, store.BV(logic.OpBVMul, x, y))}},
		}
		if result := mustProve(t.Context(), t, s, Options{}); result.Verdict != want {
			t.Errorf("from %d, got %v: %s", product, result.Verdict, result.Properties[0].Summary)
		}
	}
}

func TestAFalseLemmaIsCaught(t *testing.T) {
	s := retimed(32, 1)
	words := transform.NewWords(s.Store, termlevel.Choose(t.Context(), s))
	proof := &certificate.Certificate{Depth: 1, Words: words, Lemmas: []logic.Term{words.Term(s.Properties[0].Condition)}}
	q := newQuestion(t.Context(), s, Options{}, engine.NoBound)
	q.restate(t.Context())
	_, err := q.certify(t.Context(), q.safety, engine.Finding{Goals: []int{0}, Certificate: proof})
	if err == nil || !strings.Contains(err.Error(), "not met in the lemmas") {
		t.Errorf("got %v", err)
	}
}

// Whatever is chosen, a term means the same after abstraction, and a term-level model has all the runs of the original.
func TestTermLevelModelsAgreeWithExhaustiveSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSystem(t, system.Safety)
		s.Next.Assertions = nil
		choice := transform.Choice{Enumerated: map[int]bool{2: true}, Swapped: map[logic.Term]bool{}}
		if rapid.Bool().Draw(t, "uninterpreted") {
			choice.Uninterpreted = choice.Enumerated
		}
		for term := range s.Store.Walk(s.Terms()...) {
			choice.Swapped[term] = rapid.Bool().Draw(t, "swapped")
		}
		words, nodes := transform.NewWords(s.Store, choice), explore(s)
		for _, term := range s.Terms() {
			if firstStepOf(nodes, s.Store.Not(s.Store.Eq(term, words.Concrete(words.Term(term))))) >= 0 {
				t.Fatalf("%s changes its meaning", s.Store.String(term))
			}
		}
		q := newQuestion(t.Context(), words.System(s), Options{Work: 2 * budget.Millisecond}, engine.NoBound)
		q.restate(t.Context())
		if err := q.run(t.Context(), alone(false, bmc.Search, induction.Between(1, 2))); err != nil {
			t.Fatal(err)
		}
		truths, _ := truthsOf(s)
		for index, g := range q.safety.goals {
			if step := truths[index].step; step >= 0 && (g.isProved() || g.depth > step) {
				t.Fatalf("%s fails at step %d, but its model has %+v", g.Name, step, g)
			}
		}
	})
}
