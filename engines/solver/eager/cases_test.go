package eager_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-air/gini"
	"github.com/google/go-cmp/cmp"

	"assay/engines/base/budget"
	"assay/engines/base/source"
	"assay/engines/base/verdict"
	"assay/engines/logic"
	"assay/engines/solver"
	"assay/engines/solver/eager"
	"assay/engines/solver/script"
)

const declarations = `(declare-sort U 0) (declare-const u U) (declare-const v U) (declare-fun g (U) U)
(declare-const x Int) (declare-const y Int) (declare-const z Int) (declare-fun f (Int) Int) (declare-const r Real)
(declare-const a (Array Int Int)) (declare-const b (Array Int Int)) (declare-fun sum ((Array Int Int)) Int)
(define-const zeros (Array Int Int) ((as const (Array Int Int)) 0))`

func parse(t *testing.T, store *logic.Store, formula string) logic.Term {
	t.Helper()
	read, err := script.Read(store, source.File{Text: declarations + "(assert " + formula + ")"})
	if err != nil {
		t.Fatal(err)
	}
	return read.Assertions[0]
}

// filled stores 1 at every index of an array of 32 zeros, or at all but one.
func filled(count int) string {
	array := "((as const (Array (_ BitVec 5) Int)) 0)"
	for i := range count {
		array = fmt.Sprintf("(store %s (_ bv%d 5) 1)", array, i)
	}
	return "(= " + array + " ((as const (Array (_ BitVec 5) Int)) 1))"
}

func TestKnownAnswers(t *testing.T) {
	for _, c := range []struct{ formula, want string }{
		{"(and (= (g (g (g u))) u) (= (g (g (g (g (g u))))) u) (distinct (g u) u))", "unsat"},
		{"(and (< x y z) (< z (+ x 2)))", "unsat"},
		{"(and (> (- x y) 1000000000000) (> (- y z) 1000000000000) (> z 1000000000000))", "sat"},
		{"(and (<= x y) (<= y x) (distinct (f x) (f y)))", "unsat"},
		{"(and (or (= x 1) (= x 2)) (or (= y 3) (= y 4)) (or (= x y) (= (f x) x y)))", "unsat"},
		{"(distinct (store a x (select a y)) (store a y (select a x)) a)", "sat"},
		{"(and (= (store a x 1) (store b x 1)) (= (select a x) (select b x)) (distinct (sum a) (sum b)))", "unsat"},
		{"(= (store zeros x 1) ((as const (Array Int Int)) 1))", "unsat"},
		{filled(32), "sat"},
		{filled(31), "unsat"},
		{"(and (= y 8) (= z (- 8)) (distinct (f (+ x (f y))) (f (+ (f y) x))))", "unsat"},
		{"(and (> x 0) (> y 0) (< (+ x y) 0))", "the integer arithmetic in"},
		{"(< 0.0 r 1.0)", "r, of type real, is outside the embedded solver's logic; use Z3"},
	} {
		store := logic.NewStore()
		result := decide(t, eager.New(store), assume(parse(t, store, c.formula)))
		if got := result.Status.String(); got != c.want && (result.Reason == "" || !strings.Contains(result.Reason, c.want)) {
			t.Errorf("%s: got %s (%s), want %s", c.formula, got, result.Reason, c.want)
		}
	}
}

func TestQuantifiersOverIntegers(t *testing.T) {
	s := logic.NewStore()
	i, x, m := s.NewBound("i", logic.Int), s.NewVar("x", logic.Int), s.NewVar("m", s.ArraySort([]logic.Sort{logic.Int}, logic.Int))
	all := func(body logic.Term) logic.Term { return s.Forall([]logic.Term{i}, body) }
	counts, grows := all(s.Eq(s.Select(m, i), s.Add(i, s.Int(1)))), all(s.Less(i, s.Select(m, i)))
	if got := decide(t, eager.New(s), assume(counts, s.Not(grows))); got.Status != solver.Unsat {
		t.Errorf("a definition and a refuted quantifier: %+v", got)
	}
	if got := decide(t, eager.New(s),
		solver.Query{Assume: []logic.Term{counts, s.Eq(s.Select(m, x), s.Int(5))}, Values: []logic.Term{x}}); got.Status != solver.Sat ||
		s.Format(got.Values[0]) != "4" {
		t.Errorf("a model through a definition: %+v", got)
	}
	if got := decide(t, eager.New(s), assume(grows)); !strings.Contains(got.Reason, "the quantifier in forall") {
		t.Errorf("an assumed quantifier: %+v", got)
	}
}

func TestExplanationHasTheTableOfValues(t *testing.T) {
	s := logic.NewStore()
	x0, d0, f := s.NewVar("x0", logic.Int), s.NewVar("d0", logic.Int), s.NewFunc("f", []logic.Sort{logic.Int}, logic.Int)
	valid := s.Implies(s.Eq(x0, d0), s.Eq(s.Apply(f, x0), s.Apply(f, d0)))
	explanation, err := eager.Explain(t.Context(), s, s.Not(valid))
	if err != nil || explanation.Status != solver.Unsat || len(explanation.Stages) != 5 {
		t.Fatalf("got %+v, %v", explanation, err)
	}
	var got []string
	for _, row := range explanation.Terms {
		got = append(got, fmt.Sprint(len(s.Args(row.Term)), row.General, row.Plain.High, row.Plain.Bits, row.Reduced.Bits))
	}
	want := []string{"0 true 0 [0 0] [0 0]", "0 true 1 [0 b10] [0 b10]", "1 false 2 [b21 b20] [1 0]", "1 false 3 [b31 b30] [1 1]"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if text := s.String(explanation.Stages[2].Formula); strings.Contains(text, "f(") || !strings.Contains(text, "then f_1 else f_2") {
		t.Errorf("after function elimination: %s", text)
	}
}

func TestExportedClausesHaveTheSameAnswer(t *testing.T) {
	for formula, want := range map[string]int{"(and (= u v) (distinct (g u) (g v)))": -1, "(and (< x y) (= (f x) (f y)))": 1, "false": -1} {
		store := logic.NewStore()
		var out bytes.Buffer
		if err := eager.ExportDIMACS(t.Context(), &out, store, parse(t, store, formula)); err != nil {
			t.Fatal(err)
		}
		text := out.String()
		if g, err := gini.NewDimacs(&out); err != nil || g.Solve() != want {
			t.Errorf("%s: error %v, or not %d:\n%s", formula, err, want, text)
		}
	}
}

// pigeons cannot be put in one hole fewer, and no SAT solver sees that soon.
func pigeons(s *logic.Store) solver.Query {
	var places []logic.Term
	for range 33 {
		places = append(places, s.NewVar("hole", s.BitVecSort(5)))
	}
	return assume(s.Distinct(places...))
}

func TestLimitsLeaveTheSolverUsable(t *testing.T) {
	store := logic.NewStore()
	p := store.NewVar("p", logic.Bool)
	s := eager.NewSolver(store)
	s.Assert(p)
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
	defer cancel()
	if result, err := s.Check(ctx, pigeons(store)); err != nil || !strings.Contains(result.Reason, "time limit") {
		t.Errorf("after a deadline: %+v, %v", result, err)
	}
	ctx, cancel = context.WithCancel(t.Context())
	time.AfterFunc(30*time.Millisecond, cancel)
	if _, err := s.Check(ctx, pigeons(store)); !errors.Is(err, context.Canceled) {
		t.Errorf("after an interrupt: %v", err)
	}
	limited := pigeons(store)
	limited.Work = 5 * budget.Millisecond
	if result := decide(t, s, limited); !result.Exhausted || result.Work < limited.Work || result.Work > 2*limited.Work {
		t.Errorf("after its budget: %+v", result)
	}
	wide := store.NewVar("wide", store.BitVecSort(60_000))
	ctx = verdict.WithLimits(t.Context(), verdict.Limits{Jobs: 1, Memory: 32 << 20})
	if result, err := s.Check(ctx, assume(store.Eq(store.BV(logic.OpBVMul, wide, wide), store.BVNot(wide)))); err != nil ||
		!strings.Contains(result.Reason, "too large") {
		t.Errorf("with little memory: %+v, %v", result, err)
	}
	if result := decide(t, s, assume(store.Not(p))); result.Status != solver.Unsat {
		t.Errorf("afterwards: %+v", result)
	}
}

func TestACheckGoesOnAfterItsBudget(t *testing.T) {
	store := logic.NewStore()
	var places []logic.Term
	for range 9 {
		places = append(places, store.NewVar("hole", store.BitVecSort(3)))
	}
	query := assume(store.Distinct(places...))
	whole := decide(t, eager.New(store), query)
	query.Work = whole.Work / 10
	s := eager.New(store)
	for turn := 1; decide(t, s, query).Status != solver.Unsat; turn++ {
		if turn > 50 {
			t.Fatalf("no answer in %d turns of a tenth of the work", turn)
		}
	}
}

// A counter that wraps at 3 never passes 3.
func TestBoundedCheckingTakesLinearWork(t *testing.T) {
	workTo := func(depth int) (work budget.Work) {
		store := logic.NewStore()
		s, three, count := eager.New(store), store.BitVec(3, 4), store.BitVec(0, 4)
		for range depth {
			next := store.Ite(store.Eq(count, three), store.BitVec(0, 4), store.BV(logic.OpBVAdd, count, store.BitVec(1, 4)))
			count = store.Ite(store.NewVar("enable", logic.Bool), next, count)
			result := decide(t, s, assume(store.BV(logic.OpBVULess, three, count)))
			if result.Status != solver.Unsat {
				t.Fatalf("got %+v", result)
			}
			work += result.Work
		}
		return work
	}
	if short, long := workTo(500), workTo(2000); long > 5*short {
		t.Errorf("depth 500 takes %d and depth 2000 takes %d", short, long)
	}
}

// So many reads of one memory are made consistent on demand.
func TestManyReadsOfOneMemoryAreDecided(t *testing.T) {
	s := logic.NewStore()
	word := s.BitVecSort(8)
	memory, first := s.NewVar("m", s.ArraySort([]logic.Sort{word}, word)), s.NewVar("i", word)
	last := first
	var formulas []logic.Term
	for range 40 {
		next := s.NewVar("j", word)
		formulas = append(formulas, s.Eq(s.BVNot(last), s.BVNot(next)), s.BV(logic.OpBVULess, s.Select(memory, next), s.BitVec(9, 8)))
		last = next
	}
	for want, goal := range map[solver.Status]logic.Term{solver.Sat: logic.True,
		solver.Unsat: s.Distinct(s.Select(memory, first), s.Select(memory, last))} {
		if result := decide(t, eager.New(s), solver.Query{Assume: append(formulas, goal)}); result.Status != want {
			t.Errorf("got %+v, want %v", result, want)
		}
	}
}

func TestModelsPreferSmallCounters(t *testing.T) {
	store := logic.NewStore()
	formula := parse(t, store, "(and (< x y) (< (f x) (f y)) (> z 5000))")
	result := decide(t, eager.New(store), solver.Query{Assume: []logic.Term{formula}, Model: true})
	for v, value := range result.Model.Vars {
		if n, _ := value.Int64(); store.Name(v) != "z" && (n < 0 || n > 7) {
			t.Errorf("%s is %d", store.Name(v), n)
		}
	}
}

// The function makes the graph of equations complete, with too many triangles
// to constrain in advance.
func TestTransitivityOnALargeGraph(t *testing.T) {
	s := logic.NewStore()
	word := s.UninterpretedSort("word")
	p := s.NewFunc("p", []logic.Sort{word}, logic.Bool)
	first := s.NewVar("x", word)
	last, links := first, []logic.Term{s.Apply(p, first)}
	for i := range 120 {
		next := s.NewVar(fmt.Sprint("x", i), word)
		links, last = append(links, s.And(s.Apply(p, next), s.Or(s.Eq(last, next), s.Eq(first, next)))), next
	}
	embedded := eager.New(s)
	embedded.Assert(s.And(links[1:]...))
	for _, c := range []struct {
		formula logic.Term
		want    solver.Status
	}{{links[0], solver.Sat}, {s.Distinct(first, last), solver.Unsat}} {
		if got := decide(t, embedded, assume(c.formula)); got.Status != c.want {
			t.Errorf("got %v (%s), want %v", got.Status, got.Reason, c.want)
		}
	}
}
