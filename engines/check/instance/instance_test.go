package instance

import (
	"errors"
	"testing"

	"pgregory.net/rapid"

	"assay/engines/base/budget"
	"assay/engines/check/engine"
	"assay/engines/logic"
	"assay/engines/system"
)

// A drawer makes random terms over two integers, an array, a record and a function into an uninterpreted sort.
type drawer struct {
	*rapid.T
	store         *logic.Store
	integers      []logic.Term
	array, record logic.Term
	function      logic.Func
}

func newDrawer(t *rapid.T) *drawer {
	store := logic.NewStore()
	return &drawer{
		T: t, store: store, integers: []logic.Term{store.NewVar("x", logic.Int), store.NewVar("y", logic.Int)},
		array:    store.NewVar("a", store.ArraySort([]logic.Sort{logic.Int}, logic.Int)),
		record:   store.NewVar("r", store.TupleSort(logic.Bool, logic.Int)),
		function: store.NewFunc("f", []logic.Sort{logic.Int}, store.UninterpretedSort("thing")),
	}
}

func (d *drawer) choose(count int) int { return rapid.IntRange(0, count-1).Draw(d.T, "choice") }

func (d *drawer) integer(depth int) logic.Term {
	store := d.store
	switch d.choose(3 + 9*min(depth, 1)) {
	case 0:
		return d.integers[d.choose(len(d.integers))]
	case 1:
		return store.Int(int64(d.choose(12) - 3))
	case 2:
		return store.Field(d.record, 1)
	case 3:
		return store.Add(d.integer(depth-1), d.integer(depth-1))
	case 4:
		return store.Sub(d.integer(depth-1), d.integer(depth-1))
	case 5:
		return store.Mul(d.integer(depth-1), d.integer(0))
	case 6:
		return store.Div(d.integer(depth-1), store.Int(int64(1+d.choose(4))))
	case 7:
		return store.Mod(d.integer(depth-1), store.Int(int64(1+d.choose(4))))
	case 8:
		return store.BVToInt(store.IntToBV(d.integer(depth-1), 1+d.choose(5)))
	case 9:
		return store.Ite(d.flag(depth-1), d.integer(depth-1), d.integer(depth-1))
	default:
		return store.Select(d.table(depth-1), d.integer(depth-1))
	}
}

func (d *drawer) table(depth int) logic.Term {
	switch d.choose(3) {
	case 0:
		return d.array
	case 1:
		return d.store.Update(d.array, []logic.Term{d.integer(depth)}, d.integer(depth))
	default:
		index := d.store.NewBound("i", logic.Int)
		entry := d.store.Ite(d.store.Less(index, d.integer(depth)), index, d.store.Select(d.array, index))
		return d.store.Lambda([]logic.Term{index}, entry)
	}
}

func (d *drawer) flag(depth int) logic.Term {
	store := d.store
	switch d.choose(3 + 2*min(depth, 1)) {
	case 0:
		return store.Less(d.integer(depth), d.integer(depth))
	case 1:
		return store.Eq(d.integer(depth), d.integer(depth))
	case 2:
		return store.Eq(store.Apply(d.function, d.integer(depth)), store.Apply(d.function, d.integer(0)))
	case 3:
		return store.And(d.flag(depth-1), store.Not(d.flag(depth-1)))
	default:
		return store.Or(d.flag(depth-1), d.flag(depth-1))
	}
}

func (d *drawer) value(sort logic.Sort) logic.Value {
	if info := d.store.Info(sort); info.Kind == logic.KindArray {
		return logic.ArrayValue(sort, d.contents(info.Indices[0], info.Element))
	}
	return rapid.SampledFrom(d.store.AllValues(sort)).Draw(d.T, "value")
}

func (d *drawer) contents(index, element logic.Sort) *logic.Table {
	table := &logic.Table{Default: d.store.ZeroValue(element)}
	for _, at := range d.store.AllValues(index) {
		table.Set([]logic.Value{at}, d.value(element))
	}
	return table
}

func TestAnExactImageHasTheValueOfItsTerm(t *testing.T) {
	exact, inexact := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		d := newDrawer(t)
		store, term := d.store, d.integer(3)
		original := &system.System{Store: store, Properties: []system.Property{{Condition: store.Eq(term, d.integers[0])}}}
		f := newFinite(original, rapid.SampledFrom(shapes()).Draw(t, "shape").size)
		if !f.translate(term) {
			t.Fatalf("%s has no image", store.String(term))
		}
		for range 10 {
			small := logic.NewModel()
			for _, symbol := range store.Vars(term) {
				small.Vars[f.symbols[symbol]] = d.value(store.Sort(f.symbols[symbol]))
			}
			info := store.FuncInfo(f.function(d.function))
			small.Funcs[f.function(d.function)] = d.contents(info.Params[0], info.Result)
			image, evaluator := f.images[term], store.NewEvaluator(small)
			if isExact, _ := evaluator.Eval(image.exact); !isExact.Bool() {
				inexact++
				continue
			}
			exact++
			code, _ := evaluator.Eval(f.codeIn(image.number, image.span))
			want, _ := store.NewEvaluator(f.lift(original, &system.Stimulus{Start: small}).Start).Eval(term)
			if got := f.value(logic.Int, code, image.span); !store.Equal(got, want) {
				t.Fatalf("%s is %s, and its image %s", store.String(term), store.Format(want), store.Format(got))
			}
		}
	})
	if exact < 500 || inexact == 0 {
		t.Errorf("%d values were exact, and %d were not", exact, inexact)
	}
}

// runsFound returns the runs that the engine reports of a system with one property.
func runsFound(t *testing.T, s *system.System) (runs []*system.Stimulus) {
	t.Helper()
	holds := s.Properties[0].Condition
	problem := &engine.Problem{System: s, Last: engine.NoBound, Goals: []engine.Goal{{Holds: holds, Violation: s.Store.Not(holds)}}}
	problem.Violates = func(_ int, run *system.Stimulus) bool {
		replay := s.Replay(run)
		replay.AdvanceTo(run.Last())
		return replay.Value(holds) == logic.BoolValue(false)
	}
	turn := engine.NewTurn(engine.Grant{Work: 10 * budget.Second, Open: []int{0}}, func([]engine.Finding) (engine.Grant, error) {
		return engine.Grant{}, errors.New("the engine did not end")
	})
	if err := Search(t.Context(), problem, turn); err != nil {
		t.Fatal(err)
	}
	for _, finding := range turn.Findings() {
		if finding.Run == nil {
			t.Fatalf("an instance cannot show %+v", finding)
		}
		runs = append(runs, finding.Run)
	}
	return runs
}

func TestSearch(t *testing.T) {
	store := logic.NewStore()
	x, up, i := store.NewVar("x", logic.Int), store.NewVar("up", logic.Bool), store.NewBound("i", logic.Int)
	ratio := store.NewVar("ratio", logic.Real)
	for _, c := range []struct {
		name  string
		holds logic.Term
		steps int // of the run, or 0 for none
	}{
		{"a run has no needless step", store.Less(x, store.Int(3)), 3},
		{"a variable has room for the constants", store.Less(x, store.Int(20)), 20},
		{"nothing wraps around", store.LessEq(store.Int(0), x), 0},
		{"a quantifier that sees only the window gives no run", store.Exists([]logic.Term{i}, store.Less(x, i)), 0},
		{"reals have no instance", store.Less(store.IntToReal(x), ratio), 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			runs := runsFound(t, &system.System{
				Store: store, Inputs: []system.Input{{Symbol: up}}, Properties: []system.Property{{Condition: c.holds}},
				State: []system.Variable{{Symbol: x, Init: store.Int(0), Next: store.Ite(up, store.Add(x, store.Int(1)), x)}},
			})
			if len(runs) != min(c.steps, 1) || len(runs) == 1 && runs[0].Last() != c.steps {
				t.Errorf("it found the runs %v; want one of %d steps, or none for 0", runs, c.steps)
			}
		})
	}
}
