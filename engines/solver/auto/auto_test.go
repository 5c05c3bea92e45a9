package auto_test

import (
	"strings"
	"testing"

	"assay/engines/logic"
	"assay/engines/solver"
	"assay/engines/solver/auto"
)

func TestChoice(t *testing.T) {
	s := logic.NewStore()
	x, r := s.NewVar("x", logic.Int), s.NewVar("r", logic.Real)
	a, b := s.NewVar("a", s.BitVecSort(7)), s.NewVar("b", s.BitVecSort(7))
	product := func(a, b logic.Term) logic.Term { return s.BV(logic.OpBVMul, a, b) }
	small, reals := s.Less(x, s.Int(3)), s.Less(s.Add(r, r), r)
	long := s.Distinct(product(a, s.BV(logic.OpBVAdd, b, a)), s.BV(logic.OpBVAdd, product(a, b), product(a, a)))
	long = s.And(long, small)
	for _, c := range []struct {
		z3      bool
		formula logic.Term
		want    string
	}{
		{true, small, "embedded sat"},
		{true, reals, "z3 sat"},
		{true, long, "z3 unsat"},
		{false, long, "embedded unsat"},
		{false, reals, "embedded unknown r + r, of type real, is outside the embedded solver's logic; z3 was not found"},
	} {
		t.Run(c.want, func(t *testing.T) {
			if !c.z3 {
				t.Setenv("ASSAY_ENV", t.TempDir())
				t.Setenv("PATH", t.TempDir())
				t.Setenv("ASSAY_Z3", "")
			}
			chooser := auto.New(s)
			defer chooser.Close()
			chooser.Assert(c.formula)
			result, err := chooser.Check(t.Context(), solver.Query{})
			if got := result.Backend + " " + result.Status.String() + " " + result.Reason; err != nil || !strings.HasPrefix(got, c.want) {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
}

func TestUnknownName(t *testing.T) {
	if _, err := auto.Named("embeded"); err == nil || !strings.Contains(err.Error(), "did you mean embedded") {
		t.Errorf("got %v", err)
	}
}

func TestVeryDeepFormulaGoesToZ3(t *testing.T) {
	s := logic.NewStore()
	word := s.UninterpretedSort("word")
	f, x := s.NewFunc("f", []logic.Sort{word}, word), s.NewVar("x", word)
	deep := x
	for range 120_000 {
		deep = s.Apply(f, deep)
	}
	result, err := solver.Solve(t.Context(), auto.New, s, solver.Query{Assume: []logic.Term{s.Eq(s.Apply(f, x), x), s.Distinct(deep, x)}})
	if err != nil || result.Status != solver.Unsat || result.Backend != "z3" {
		t.Errorf("got %+v, %v", result, err)
	}
}
