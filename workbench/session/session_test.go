package session_test

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.starlark.net/starlark"

	"assay/engines/base/verdict"
	"assay/kernel"
	"assay/workbench/builtins"
	"assay/workbench/cell"
	"assay/workbench/celltest"
	"assay/workbench/session"
)

func testModule() cell.Module {
	return cell.Module{
		Name: "test", Global: true,
		Functions: []cell.Function{{
			Name: "crash",
			Run:  func(call *cell.Call) (starlark.Value, error) { return cell.Int(int(call.Body.Text[0])), nil },
		}, {
			Name: "search", Parameters: []cell.Parameter{cell.Timeout()},
			Run: func(call *cell.Call) (starlark.Value, error) {
				verdict.Report(call.Context, verdict.Progress{Task: "states", Done: 1, Total: 4})
				<-call.Context.Done()
				return nil, nil
			},
		}},
		Magics: []cell.Function{{
			Name: "echo", Parameters: []cell.Parameter{{Name: "times", Default: "1"}},
			Run: func(call *cell.Call) (starlark.Value, error) {
				if at := strings.Index(call.Body.Text, "!"); at >= 0 {
					return nil, call.Body.ErrorAtOffset(at, "no shouting")
				}
				return cell.String(strings.Join(strings.Fields(strings.Repeat(call.Body.Text, call.Int("times"))), " ")), nil
			},
		}},
	}
}

func TestScripts(t *testing.T) { celltest.Run(t, "testdata/*.star", testModule(), session.Module()) }

func execute(ctx context.Context, s *session.Session, count int, code string) (string, *kernel.Failure) {
	output := &celltest.Output{}
	failure := s.Execute(ctx, kernel.Cell{Code: code, Count: count}, output)
	return output.Text(), failure
}

func TestTracebackShowsEarlierCells(t *testing.T) {
	s := celltest.NewSession()
	execute(t.Context(), s, 1, "def f(x):\n    return 1 // x")
	_, failure := execute(t.Context(), s, 2, "y = f(0)")
	want := []string{
		"In[2]:1:6", "   1 | y = f(0)", "     |      ^",
		"In[1]:2:14, in f", "   2 |     return 1 // x", "     |              ^",
		"Error: floored division by zero",
	}
	if difference := cmp.Diff(want, failure.Traceback); difference != "" {
		t.Error(difference)
	}
}

func TestInterruptKeepsVariables(t *testing.T) {
	s := celltest.NewSession()
	ctx, interrupt := context.WithCancel(t.Context())
	failure := s.Execute(ctx, kernel.Cell{Code: "n = 1\nprint()\nwhile True: pass"}, interrupting{interrupt: interrupt})
	if failure == nil || failure.Name != "KeyboardInterrupt" {
		t.Fatalf("got %v", failure)
	}
	if text, failure := execute(t.Context(), s, 2, "n"); text != "1\n" {
		t.Errorf("afterwards: %q, %v", text, failure)
	}
}

// Each of these would take hours as one step of the interpreter.
func TestAnInterruptStopsAnyOperation(t *testing.T) {
	s := celltest.NewSession()
	execute(t.Context(), s, 1, `
a, b = [1], [1]
for i in range(60): a, b = [a, a], [b, b]
xs = list(range(200000))
ys, near = [xs] * 1000000, xs[:-1] + [0]
colliding = range(0, 1 << 56, 1 << 32)
words = ["x " * 1000000] * 1000000`)
	for _, code := range []string{
		"a == b", "a < b", "{1: a} != {1: b}", "near in ys", "ys.index(near)", "ys.remove(near)", "sorted([a, b])", "max(a, b)",
		"expect(a, b)", "set(colliding)", "set().update(colliding)", "words",
	} {
		ctx, interrupt := context.WithCancel(t.Context())
		soon := func() { time.AfterFunc(20*time.Millisecond, interrupt) }
		failure := s.Execute(ctx, kernel.Cell{Code: "print()\n" + code}, interrupting{interrupt: soon})
		if failure == nil || failure.Name != "KeyboardInterrupt" {
			t.Errorf("%s: got %v", code, failure)
		}
		interrupt()
	}
	if _, failure := execute(t.Context(), s, 2, "ys.append(a)"); failure != nil {
		t.Errorf("an interrupt left a list locked: %v", failure)
	}
}

type interrupting struct {
	kernel.Output
	interrupt func()
}

func (i interrupting) Stream(_, _ string) { i.interrupt() }

func TestRunawayMemoryFailsOnlyItsCell(t *testing.T) {
	s := session.New(session.Options{Modules: []cell.Module{builtins.General("")}, Limits: verdict.Limits{Jobs: 1, Memory: 128 << 20}})
	for code, want := range map[string]string{
		"xs = []\nwhile True: xs.append('x' * 10000)": "MemoryError",
		"s = 'x'\nwhile True: s += s":                 "Error",
		"s = [1]\nwhile True: s.extend(s)":            "Error",
		"s = list(('x' * 16000000).codepoints())":     "MemoryError",
		"def f(n): return sorted([n], key=f)\nf(0)":   "MemoryError",
		"s = zip(*[range(100000)] * 10000)":           "MemoryError",
	} {
		if _, failure := execute(t.Context(), s, 1, code); failure == nil || failure.Name != want {
			t.Errorf("%s: got %v, want %s", code, failure, want)
		}
		if _, failure := execute(t.Context(), s, 2, "for i in range(1000000): pass\nxs, s = None, None"); failure != nil {
			t.Errorf("after %s: %v", code, failure)
		}
	}
}

func TestAFileThatWouldFillTheMemoryIsNotRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "large.csv")
	if err := os.WriteFile(path, make([]byte, 17<<20), 0o600); err != nil {
		t.Fatal(err)
	}
	s := session.New(session.Options{Modules: []cell.Module{builtins.General("")}, Limits: verdict.Limits{Jobs: 1, Memory: 128 << 20}})
	for _, function := range []string{"read_text", "read_csv"} {
		_, failure := execute(t.Context(), s, 1, function+"("+strconv.Quote(path)+")")
		if failure == nil || !strings.Contains(failure.Message, "limit of 16 MiB") {
			t.Errorf("%s: got %v", function, failure)
		}
	}
}

func TestLongChainIsRefused(t *testing.T) {
	_, failure := execute(t.Context(), celltest.NewSession(), 1, strings.Repeat("x+", 200000)+"x")
	if failure == nil || !strings.Contains(failure.Message, "chains more than") {
		t.Errorf("got %v", failure)
	}
}

func TestLongCheckShowsProgressAndClearsIt(t *testing.T) {
	s := session.New(session.Options{Modules: []cell.Module{testModule()}, Limits: verdict.DefaultLimits(), Progress: true})
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	output := &celltest.Output{}
	go func() {
		for ctx.Err() == nil && output.Text() == "" {
			time.Sleep(10 * time.Millisecond)
		}
		stop()
	}()
	s.Execute(ctx, kernel.Cell{Code: "search()"}, output)
	if text := output.Text(); !strings.Contains(text, " s: states, 1 of 4\n") || !strings.HasSuffix(text, "update: \n") {
		t.Errorf("got %q", text)
	}
}

func TestComplete(t *testing.T) {
	s := celltest.NewSession(testModule())
	execute(t.Context(), s, 1, "größe = 'x'\ndef f(gain, *rest): pass")
	for code, want := range map[string]string{
		"1 + grö":                   "1 + größe",
		"größe.upp":                 "größe.upper",
		"math.log1":                 "math.log10",
		"round(max(1, 2), dig":      "round(max(1, 2), digits=",
		"f(ga":                      "f(gain=",
		`read_text("testdata/li`:    `read_text("testdata/lib/`,
		"%%ec":                      "%%echo",
		"x = ')' # it's\nprint(se(": "",
		"# rou":                     "",
		"nothing.rou":               "",
	} {
		completion := s.Complete(code+" tail", len(code))
		var got string
		if len(completion.Matches) == 1 {
			got = code[:completion.Start] + completion.Matches[0].Text + code[completion.End:]
		}
		if got != want {
			t.Errorf("%q completes to %q (%v), want %q", code, got, completion.Matches, want)
		}
	}
}

func TestInspect(t *testing.T) {
	s := celltest.NewSession()
	for code, want := range map[string]string{"ro|und(1)": "nearest integer", "math.hypot(1, |": "distance", "nothing|": ""} {
		display, found := s.Inspect(strings.Replace(code, "|", "", 1), strings.Index(code, "|"))
		if found != (want != "") || !strings.Contains(string(display.Data["text/plain"]), want) {
			t.Errorf("%s: got %s", code, display.Data["text/plain"])
		}
	}
}

func TestIsComplete(t *testing.T) {
	s := celltest.NewSession()
	for want, codes := range map[kernel.Completeness][]string{
		kernel.Complete:   {"", "1", "x?", "if x:\n  y\n", "%%time\n1\n", "%time 1", "[1,\n 2]"},
		kernel.Incomplete: {"if x:", "def f():\n  x", "f(1,", `"""a`, "%%time\n1", "for x in y:\n  if x:"},
		kernel.Invalid:    {"1 +* 2", "import x", "'a", "if x:\ny"},
	} {
		for _, code := range codes {
			if got, _ := s.IsComplete(code); got != want {
				t.Errorf("%q is %s, want %s", code, got, want)
			}
		}
	}
}

func TestOnlyASemicolonInCodeHidesTheValue(t *testing.T) {
	for code, shown := range map[string]bool{
		"[7][0] # a; b;": true, `"7é;#"`: true, "1; 7": true, "(7,\n 8)\n# done;": true,
		"7;": false, "[7][0]; # quietly": false, `"7é#" ;` + "\n# quietly\n": false, "-7;": false, `"""7\n""";`: false,
	} {
		got, failure := execute(t.Context(), celltest.NewSession(), 1, code)
		if failure != nil || strings.Contains(got, "7") != shown {
			t.Errorf("%q shows %q, %v", code, got, failure)
		}
	}
}

func TestLongListsOfNumbersDoNotTravelWithAResult(t *testing.T) {
	numbers := "[" + strings.Repeat("-1.5e3,", 1<<14) + "0]"
	record := func(witness string) string {
		return `{"text":"\"` + numbers + `","verdict":"refuted","short":[1,2],"witness":[` + witness + `]}`
	}
	class := &cell.Class[string]{Name: "result", JSON: func(text string) ([]byte, error) { return []byte(text), nil }}
	display, err := session.Show(class.New(record(numbers)))
	if got := string(display.Data[session.ResultType]); err != nil || got != record("null") {
		t.Errorf("got %d bytes that end in %s, %v", len(got), got[max(0, len(got)-80):], err)
	}
}

func TestAHugeResultKeepsOnlyItsVerdicts(t *testing.T) {
	record := `{"verdict":"refuted","checks":[{"name":"a"},{"name":"b","verdict":"proved"}],"log":"` + strings.Repeat("x", 2<<20) + `"}`
	class := &cell.Class[string]{Name: "result", JSON: func(text string) ([]byte, error) { return []byte(text), nil }}
	display, err := session.Show(class.New(record))
	if got := string(display.Data[session.ResultType]); err != nil || got != `{"checks":[null,{"verdict":"proved"}],"verdict":"refuted"}` {
		t.Errorf("got %.200s, %v", got, err)
	}
}

func TestAnInterruptStopsTheReadingOfALongArgument(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	read := false
	total := cell.Function{Name: "total", Parameters: []cell.Parameter{{Name: "values"}},
		Run: func(call *cell.Call) (starlark.Value, error) {
			interrupt()
			read = call.Floats("values") != nil
			return starlark.None, nil
		}}
	s := celltest.NewSession(cell.Module{Name: "long", Functions: []cell.Function{total}})
	if _, failure := execute(ctx, s, 1, "long.total(range(100000))"); read || failure == nil || failure.Name != "KeyboardInterrupt" {
		t.Errorf("read to the end: %v; failure: %v", read, failure)
	}
}

func TestOldSourcesAreForgottenOnlyForNewerFunctions(t *testing.T) {
	s, count := celltest.NewSession(), 1
	execute(t.Context(), s, count, "f = lambda x: 1 // x")
	tracebackAfter := func(code string) string {
		for range 300 {
			count++
			execute(t.Context(), s, count, code)
		}
		_, failure := execute(t.Context(), s, 0, "f(0)")
		return strings.Join(failure.Traceback, "\n")
	}
	if got := tracebackAfter("y = 1"); !strings.Contains(got, "1 // x") {
		t.Errorf("the line is missing from\n%s", got)
	}
	if got := tracebackAfter("def g(): pass"); strings.Contains(got, "1 // x") || !strings.Contains(got, "In[1]:1:17") {
		t.Errorf("want only the position in\n%s", got)
	}
}
