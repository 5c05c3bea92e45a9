package result_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.starlark.net/starlark"

	"assay/engines/base/verdict"
	"assay/engines/check"
	"assay/engines/logic"
	"assay/engines/system"
	"assay/workbench/cell"
	"assay/workbench/result"
)

// counter returns a system that counts 0, 1, 2, 3 and then stays between 2 and 3, and what says that it has a value.
func counter() (*system.System, func(uint64) logic.Term) {
	store := logic.NewStore()
	n := store.NewVar("n", store.BitVecSort(4))
	is := func(value uint64) logic.Term { return store.Eq(n, store.BitVec(value, 4)) }
	next := store.Ite(is(3), store.BitVec(2, 4), store.BV(logic.OpBVAdd, n, store.BitVec(1, 4)))
	return &system.System{Store: store, State: []system.Variable{{Symbol: n, Init: store.BitVec(0, 4), Next: next}}}, is
}

func prove(t *testing.T, s *system.System, properties ...system.Property) *result.Result {
	t.Helper()
	s.Properties = properties
	checked, err := check.Prove(t.Context(), s, check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return &result.Result{Result: checked, Store: s.Store}
}

type property struct {
	Name, Kind, Verdict, Evidence, Own string
	Untriggered                        bool
	Omitted                            bool `json:"trace_omitted"`
	Trace                              *struct {
		Steps   int
		LoopsTo *int `json:"loops_to"`
	}
}

func decode(t *testing.T, r *result.Result) (record struct {
	Verdict, Top string
	Properties   []property
}) {
	t.Helper()
	text, err := r.MarshalJSON()
	err = errors.Join(err, json.Unmarshal(text, &record))
	if err != nil {
		t.Fatal(err)
	}
	return record
}

func TestEveryKindOfPropertyIsShown(t *testing.T) {
	s, is := counter()
	r := prove(t, s,
		system.Property{Name: "reaches", Kind: system.Cover, Condition: is(2)},
		system.Property{Name: "small", Condition: s.Store.Not(is(4))},
		system.Property{Name: "returns", Kind: system.Liveness, Condition: is(0)})
	r.Fields = map[string]string{"top": "a<b"}
	r.PropertyFields = func(o *check.Outcome) any { return map[string]string{"own": strings.ToUpper(o.Name)} }

	record := decode(t, r)
	var got []string
	for _, p := range record.Properties {
		got = append(got, fmt.Sprint(p.Own, " ", p.Kind, " ", p.Verdict, " ", p.Evidence, " ", p.Trace != nil))
	}
	want := []string{"REACHES cover proved replay true", "SMALL safety proved certificate false",
		"RETURNS liveness refuted replay true"}
	if difference := cmp.Diff(want, got); difference != "" || record.Top != "a<b" || record.Verdict != "refuted" {
		t.Fatalf("%+v\n%s", record, difference)
	}

	lasso, window := record.Properties[2].Trace, r.Trace(r.Failure()).Waveform().Window
	if lasso.LoopsTo == nil || *lasso.LoopsTo < 2 || window == nil || window.From != *lasso.LoopsTo || window.To != lasso.Steps-1 {
		t.Errorf("the lasso is %+v, and is drawn with the window %+v", lasso, window)
	}
	text := r.Text()
	failure, hit := strings.Index(text, "Counterexample to returns"), strings.Index(text, "A run that hits reaches")
	if failure < 0 || hit < failure || !strings.Contains(text, "repeats for ever") {
		t.Errorf("want the lasso first and the cover's run after it, in\n%s", text)
	}

	folder := t.TempDir()
	if err := r.Export(t.Context(), result.Folders{VCD: folder}); err != nil {
		t.Fatal(err)
	}
	if files, _ := os.ReadDir(folder); len(files) != 2 || files[0].Name() != "1-1-reaches.vcd" ||
		files[1].Name() != "1-3-returns.vcd" {
		t.Errorf("exported %v", files)
	}
}

func class() *cell.Class[*result.Result] {
	return result.Class[*result.Result]("test_result", "", result.TraceClass(result.TraceWords{}))
}

func TestAnUntriggeredAssertionIsCountedInTheFirstSentence(t *testing.T) {
	s, is := counter()
	r := prove(t, s,
		system.Property{Name: "small", Condition: s.Store.Not(is(4))},
		system.Property{Name: "idle", Condition: s.Store.Not(is(9)), Trigger: is(9)})
	if got, want := result.Sentence(r.Result), "small holds; 1 assertion is never triggered."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	outcome := class().Outcome(r)
	if !outcome.Holds || !outcome.Untriggered || !decode(t, r).Properties[1].Untriggered {
		t.Errorf("the outcome is %+v", outcome)
	}
}

func TestAnInterruptShowsWhatIsKnown(t *testing.T) {
	s, is := counter()
	known := prove(t, s, system.Property{Name: "small", Condition: s.Store.Not(is(4))},
		system.Property{Name: "open", Condition: logic.True})
	known.Properties[1].Withdraw("it was interrupted")
	known.Conclude()
	interrupted := cell.Function{Name: "prove", Run: func(*cell.Call) (starlark.Value, error) {
		return result.Return(class(), known, context.Canceled)
	}}
	var shown string
	thread, host := &starlark.Thread{}, cell.Host{Context: t.Context(), Display: func(value starlark.Value, _ string) error {
		shown = value.(cell.Object).Text()
		return nil
	}}
	host.Attach(thread)
	value, err := starlark.Call(thread, interrupted.Value(""), nil, nil)
	if value != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("the call gave %v, %v; want the interrupt", value, err)
	}
	if !strings.Contains(shown, "proved") || !strings.HasSuffix(shown, "unknown: for open, it was interrupted.") {
		t.Errorf("it showed\n%s", shown)
	}
}

func TestTheJSONOfManyLongTracesIsBounded(t *testing.T) {
	s, is := counter()
	one := prove(t, s, system.Property{Name: "p", Condition: s.Store.Not(is(3))})
	many := &result.Result{Result: &check.Result{Verdict: verdict.Refuted}}
	for range 4 {
		many.Properties = append(many.Properties, one.Properties[0])
	}
	many.TraceOf = func(witness *check.Check) *result.Trace {
		wide := result.NewTrace(witness.Trace, result.Scope{}, nil)
		for row := wide.Rows()[0]; len(wide.Shown)*wide.Run.Len() < 150_000; {
			wide.Shown = append(wide.Shown, row)
		}
		return wide
	}
	var kept []bool
	for _, p := range decode(t, many).Properties {
		kept = append(kept, p.Trace != nil && !p.Omitted)
	}
	if want := []bool{true, true, false, false}; !cmp.Equal(kept, want) {
		t.Errorf("traces kept: %v, want %v", kept, want)
	}
}

func TestAWideTraceKeepsItsWaveformAndSaysWhatItsTableLeavesOut(t *testing.T) {
	wide := &result.Trace{Run: longRun{}}
	for index := range 1000 {
		wide.Shown = append(wide.Shown, result.Row{Name: fmt.Sprint("r", index), Text: strconv.Itoa})
	}
	bundle, err := wide.View().Bundle()
	markup := regexp.MustCompile(`src="data:[^"]*"`).ReplaceAllString(bundle.HTML, "")
	if err != nil || len(markup) > 1<<18 || len(bundle.Waveforms) != 1 {
		t.Fatalf("got %d bytes of markup, %d waveforms, %v", len(markup), len(bundle.Waveforms), err)
	}
	if !regexp.MustCompile(`leaves out steps 0 to 187;.*\s+step +188 [^\n]* 199\n`).MatchString(bundle.Text) {
		t.Errorf("got %.300s", bundle.Text)
	}
}

type longRun struct{ result.Run }

func (longRun) Len() int { return 200 }
