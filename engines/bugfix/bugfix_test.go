package bugfix_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"assay/engines/base/budget"
	"assay/engines/base/source"
	"assay/engines/base/verdict"
	"assay/engines/bugfix"
	"assay/engines/bugfix/slice"
	"assay/engines/check"
	"assay/engines/formal"
	"assay/engines/logic"
	"assay/engines/rtl"
	"assay/engines/solver"
)

func text(verilog string) rtl.Sources {
	return rtl.Sources{Texts: []source.File{{Name: "design.v", Text: verilog}}}
}

// table takes the columns and then the rows, separated by semicolons.
func table(rows string) bugfix.Test {
	return bugfix.Test{Table: &source.File{Name: "test.csv", Text: strings.ReplaceAll(rows, ";", "\n")}}
}

func classify(t *testing.T, request bugfix.Request) *bugfix.Result {
	t.Helper()
	result, err := bugfix.Classify(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func unsimulated() bugfix.Options { return bugfix.Options{Options: formal.Options{NoSimulator: true}} }

func brief(r *bugfix.Result) string { return fmt.Sprintf("%s %d %s", r.Verdict, r.Type, r.Method) }

func buffer(fix string) bugfix.Request {
	return bugfix.Request{
		Sources:  rtl.Sources{Files: []string{"testdata/buffer.v"}, Parameters: map[string]string{"FIX": fix}},
		Property: "cam_hit |-> ##2 !read",
		Test:     table("rst,request,cam_hit,enable,pick_enable,flush;0,0,0,1,1,0;0,1,1,1,1,0;0,0,0,1,1,0;0,0,0,1,1,0"),
	}
}

func TestOneFixOfEachType(t *testing.T) {
	for fix, want := range []struct{ result, precondition string }{
		{"refuted 0 test", "!request@1"},
		{"proved 1 slice", "1"},
		{"proved 2 window", "enable@1 && pick_enable@2"},
		{"refuted 3 observed", "!(flush@1 && request@1)"},
	} {
		r := classify(t, buffer(fmt.Sprint(fix)))
		conjuncts := r.Paths[0].Precondition.Conditions
		slices.Sort(conjuncts)
		got := strings.TrimSuffix(strings.Join(append(conjuncts, r.Paths[0].Precondition.Consequent), " && "), " && 1")
		got = strings.Replace(got, "request@1 && flush@1", "flush@1 && request@1", 1)
		if brief(r) != want.result || got != want.precondition {
			t.Errorf("fix %d: %s with %s, want %v", fix, brief(r), got, want)
		}
		if r.Verdict == verdict.Refuted && r.Counterexample.Simulator != "Icarus Verilog" {
			t.Errorf("fix %d: not confirmed: %s", fix, r.Counterexample.Unconfirmed)
		}
	}
}

func TestFiveSteps(t *testing.T) {
	r := classify(t, buffer("2"))
	path := r.Paths[0]
	if path.Window != (bugfix.Window{From: 1, To: 3}) || len(r.Matches) != 1 || r.Matches[0].Path != 0 {
		t.Errorf("window %v, matches %v", path.Window, r.Matches)
	}
	var lines []string
	for _, line := range path.Slice.Lines {
		lines = append(lines, fmt.Sprint(line.Line, line.Data, line.Control))
	}
	if diff := cmp.Diff([]string{"13 [1] []", "16 [] [2]", "17 [2] []", "19 [3] []"}, lines); diff != "" {
		t.Error("lines of the slice:", diff)
	}
	executed, err := path.Executed(t.Context())
	dropped := slices.IndexFunc(executed, func(e slice.Execution) bool { return e.Span.Start.Line == 9 })
	if err != nil || dropped < 0 || len(executed[dropped].Cycles) != 3 || executed[dropped].Kept != nil {
		t.Errorf("line 9 runs in each cycle and is dropped, but: %v, %v", executed, err)
	}
	var rules []string
	for _, step := range path.Steps() {
		rules = append(rules, step.Rule)
	}
	want := []string{"!read@3", "read@3 := pick@3", "pick@3 := missed@2", "pick_enable@2", "missed@2 := !cam_hit@1 && request@1",
		"enable@1", "cam_hit@1"}
	if diff := cmp.Diff(want, rules); diff != "" {
		t.Error("derivation:", diff)
	}
	for _, edge := range path.Slice.Edges {
		if isCondition := path.Slice.Nodes[edge.From].Kind == slice.Condition; edge.From <= edge.To || edge.Control != isCondition {
			t.Errorf("edge %v", edge)
		}
	}
	encoded, err := json.Marshal(r)
	if err != nil || !strings.HasPrefix(string(encoded), `{"verdict":"proved","type":2,`) {
		t.Errorf("JSON: %.80s, %v", encoded, err)
	}
}

// The module is m(clk, rst, a, b, c, d) with the body of each case, and the table gives rst, a, b, c and d.
var cases = []struct {
	name, body, property, rows, want string
	assume                           []string
}{
	{
		name:     "a branch that is not taken is a guard",
		body:     "reg q; always @(posedge clk) begin q <= a; if (b) q <= 0; end",
		property: "a |=> q", rows: "0,1,0,0,0;0,0,0,0,0", want: "refuted 2 observed",
	}, {
		name:     "an assumption removes it",
		body:     "reg q; always @(posedge clk) begin q <= a; if (b) q <= 0; end",
		property: "a |=> q", rows: "0,1,0,0,0;0,0,0,0,0", want: "proved 1 slice", assume: []string{"!b"},
	}, {
		name:     "a write to another word is a guard",
		body:     "reg m [0:1]; always @(posedge clk) begin m[b] <= a; m[c] <= 0; end",
		property: "a |=> m[$past(b)]", rows: "0,1,0,1,0;0,0,0,0,0", want: "refuted 2 observed",
	}, {
		name:     "addresses are compared, not held",
		body:     "reg m [0:1]; always @(posedge clk) begin m[b] <= a; m[c] <= 0; end",
		property: "a && b != c |=> m[$past(b)]", rows: "0,1,0,1,0;0,0,0,0,0", want: "proved 1 slice",
	}, {
		name:     "the antecedent may match along another path",
		body:     "reg q; wire t = b ? a : c; always @(posedge clk) q <= a;",
		property: "t |=> q", rows: "0,1,1,0,0;0,0,0,0,0", want: "refuted 3 observed",
	}, {
		name:     "no value is held at that of the test",
		body:     "reg [1:0] q; always @(posedge clk) q <= {b, c} + 1;",
		property: "{b, c} > 1 |=> q != 0", rows: "0,0,1,0,0;0,0,0,0,0", want: "refuted 3 observed",
	}, {
		name:     "a range of delays is followed to its end",
		body:     "reg early, mid, late; always @(posedge clk) begin early <= a & b; mid <= a; late <= mid; end",
		property: "a |-> ##[1:2] early || late", rows: "0,1,1,0,0;0,0,0,0,0", want: "proved 1 slice",
	}, {
		name:     "only the bits that are read count",
		body:     "reg [1:0] q; always @(posedge clk) begin q[0] <= a; if (b) q[1] <= c; end",
		property: "a |=> q[0]", rows: "0,1,0,0,0;0,0,0,0,0", want: "proved 1 slice",
	}, {
		name:     "each length of the antecedent is settled",
		body:     "reg q; always @(posedge clk) q <= a;",
		property: "a ##[1:2] b |-> q", rows: "0,1,0,0,0;0,0,1,0,0", want: "refuted 2 observed",
	}, {
		name:     "a reset after the failure does not hide it",
		body:     "reg q, stop; always @(posedge clk) begin q <= a & b; stop <= !q; end initial {q, stop} = 2'b10;",
		property: "disable iff (stop) a |=> q[*2]", rows: "0,1,1,0,0;0,1,1,0,0;0,1,1,0,0", want: "refuted 3 observed",
	}, {
		name:     "an X in the design is any value",
		body:     "reg q; always @(posedge clk) q <= b ? 1'bx : 1'b0;",
		property: "a |=> !q", rows: "0,1,0,0,0;0,0,0,0,0", want: "refuted 2 observed",
	}, {
		name:     "a register that reset forgets fails the test",
		body:     "reg q; always @(posedge clk) if (!rst && b) q <= 1;",
		property: "rst |=> !q", rows: "1,0,0,0,0;0,0,0,0,0", want: "refuted 0 test",
	}, {
		name:     "an invariant excludes the state",
		body:     "reg [2:0] hot; always @(posedge clk) if (rst) hot <= 1; else if (a) hot <= {hot[1:0], hot[2]};",
		property: "hot[0] |-> !hot[1]", rows: "1,0,0,0,0;0,1,0,0,0;0,1,0,0,0", want: "proved 3 invariant",
	}, {
		name:     "a test with no reset is not proved by one, though some data has no initial value",
		body:     "reg armed = 1, q; reg [5:0] n = 0; always @(posedge clk) begin n <= n + 1; q <= b; if (rst) armed <= 0; end",
		property: "a |-> !armed || n != 50 || q", rows: "0,1,0,0,0;0,1,0,0,0", want: "refuted 3 bmc",
	}, {
		name:     "the state is reached, but not by the test",
		body:     "reg [5:0] n; always @(posedge clk) if (rst) n <= 0; else if (a) n <= n + 1;",
		property: "b |-> n != 50", rows: "1,0,0,0,0;0,1,1,0,0", want: "refuted 3 bmc",
	}, {
		name:     "a test that starts without reset is not proved from one",
		body:     "reg [5:0] n = 1; always @(posedge clk) if (rst) n <= 0; else n <= n + 2;",
		property: "b |-> n != 51", rows: "0,0,1,0,0", want: "refuted 3 bmc",
	}, {
		name:     "an unbounded antecedent needs an invariant",
		body:     "reg seen; always @(posedge clk) if (a) seen <= 1;",
		property: "a ##[1:$] b |-> seen", rows: "0,1,0,0,0;0,0,0,0,0;0,0,1,0,0", want: "proved 2 invariant",
	}, {
		name:     "an unbounded wait is proved within that of the test",
		body:     "reg q; always @(posedge clk) q <= a;",
		property: "a |-> ##[1:$] q", rows: "0,1,0,0,0;0,0,0,0,0", want: "proved 1 slice",
	}, {
		name:     "a longer wait is no failure",
		body:     "reg q; always @(posedge clk) q <= b;",
		property: "a |-> ##[1:$] q", rows: "0,1,1,0,0;0,0,0,0,0", want: "unknown 3 ",
	}, {
		name:     "a temporal assumption binds a search from the test",
		body:     "reg q, r; always @(posedge clk) begin q <= a; r <= q; end initial {q, r} = 0;",
		property: "r |-> b", rows: "0,1,0,0,0;0,0,0,0,0;0,0,1,0,0", want: "proved 3 invariant", assume: []string{"a |-> ##2 b"},
	}, {
		name:     "a reset that the test does not show is not taken",
		body:     "reg q, seen = 0; always @(posedge clk) begin seen <= 1; if (rst) q <= 0; end",
		property: "a && seen |-> !q || b", rows: "0,0,0,0,0;0,1,1,0,0", want: "refuted 3 bmc",
	}, {
		name:     "a match that starts in the reset counts, if it needs no power-up value",
		body:     "reg fresh = 1; always @(posedge clk) if (rst) fresh <= 0;",
		property: "a |-> !fresh", rows: "1,0,0,0,0;0,1,0,0,0", want: "refuted 3 bmc",
	}, {
		name:     "a failure that breaks an assumption does not count",
		body:     "reg q; always @(posedge clk) q <= a & !b;",
		property: "a |=> q", rows: "0,1,1,0,0;0,0,0,0,0", want: "vacuous 0 test", assume: []string{"!b"},
	}, {
		name:     "never triggered",
		body:     "reg q; always @(posedge clk) q <= a;",
		property: "a |=> q", rows: "0,0,0,0,0;0,0,0,0,0", want: "vacuous 0 test",
	}, {
		name:     "a fault in an unrelated assumption does not matter",
		body:     "reg q, z; always @(posedge clk) q <= a; always @(posedge d) z <= c; assume property (@(posedge d) z);",
		property: "@(posedge clk) a |=> q", rows: "0,1,0,0,0;0,0,0,0,0", want: "proved 1 slice",
	},
}

func module(body string) rtl.Sources {
	return text("module m(input clk, rst, a, b, c, d);\n" + body + "\nendmodule")
}

func TestCases(t *testing.T) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			r := classify(t, bugfix.Request{
				Sources: module(c.body), Property: c.property, Assume: c.assume, Test: table("rst,a,b,c,d;" + c.rows),
				Options: unsimulated(),
			})
			if brief(r) != c.want {
				t.Errorf("got %s, want %s: %s", brief(r), c.want, r.Summary)
			}
		})
	}
}

// A failure 2^40 cycles away can be neither reached nor excluded.
const distant = "reg [39:0] n; reg on; always @(posedge clk) if (rst) {n, on} <= 1; else n <= n * 5 + 1;"

func TestDeadlineKeepsTheType(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	request := bugfix.Request{Sources: module(distant), Property: "a |-> on && n != 40'h123456789a", Test: table("rst,a;1,0;0,1")}
	expired := &expiring{Context: ctx}
	r, err := bugfix.Classify(verdict.WithProgress(expired, func(p verdict.Progress) {
		if strings.Contains(p.Task, "invariant") {
			cancel()
		}
	}), request)
	if err != nil || brief(r) != "unknown 3 " || !strings.Contains(r.Summary, "time limit") {
		t.Fatalf("%v, %v", r, err)
	}
	if _, err := bugfix.Classify(ctx, request); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupt gave %v", err)
	}
}

// An expiring context reports a deadline when it is cancelled.
type expiring struct{ context.Context }

func (e *expiring) Deadline() (time.Time, bool) { return time.Time{}, false }

func (e *expiring) Err() error {
	if e.Context.Err() != nil {
		return context.DeadlineExceeded
	}
	return nil
}

func TestNotInductiveNamesTheRegisters(t *testing.T) {
	r := classify(t, bugfix.Request{
		Sources: module(distant), Property: "a |-> on && n != 40'h123456789a || !on", Test: table("rst,a;1,0;0,1"),
		Options: bugfix.Options{Depth: 10, Options: formal.Options{Check: check.Options{Work: budget.Second / 20}}},
	})
	if r.Verdict != verdict.NotInductive || r.Counterexample.Origin != bugfix.FromArbitrary || r.Counterexample.Bench.Text != "" {
		t.Fatal(r.Summary)
	}
	diff := cmp.Diff([]bugfix.Difference{{Register: "n", Observed: "40'd0", Needed: "40'h123456789a"}}, r.Counterexample.Differences)
	if diff != "" {
		t.Error(diff)
	}
}

func TestCounterexampleKeepsToThePath(t *testing.T) {
	r := classify(t, bugfix.Request{
		Sources:  module("reg q = 0, late = 0; always @(posedge clk) begin late <= d; if (b) q <= !(late && c); else q <= 0; end"),
		Property: "a |=> q", Test: table("a,b,c,d;0,0,0,0;0,0,0,0;1,1,0,0;0,0,0,0"), Options: unsimulated(),
	})
	found := r.Counterexample
	if brief(r) != "refuted 3 observed" || !found.OnPath || !found.Run.Value(r.Graph.Signal("b").Node, found.Match.Start).True() {
		t.Errorf("%s %+v", r.Summary, found)
	}
}

func TestCounterexampleChangesNoMoreThanItMust(t *testing.T) {
	r := classify(t, bugfix.Request{
		Sources:  module("reg [3:0] past = 0; reg q = 0; always @(posedge clk) begin past <= {past, b ^ c}; q <= !(^past && d); end"),
		Property: "a |-> ##4 q", Test: table("a,b,c,d;1,1,0,0;0,1,1,0;0,0,0,0;0,1,1,0;0,1,0,0"), Options: unsimulated(),
	})
	var changed []string
	for cycle := range r.Counterexample.Run.Len() {
		for _, name := range []string{"a", "b", "c", "d"} {
			if n := r.Graph.Signal(name).Node; !r.Counterexample.Run.Value(n, cycle).Same(r.Run.Value(n, cycle)) {
				changed = append(changed, fmt.Sprint(name, "@", cycle))
			}
		}
	}
	if !slices.Equal(changed, []string{"d@3"}) || r.Counterexample.Departs != 3 {
		t.Errorf("it changes %v, from cycle %d on", changed, r.Counterexample.Departs)
	}
}

func TestExploringPaths(t *testing.T) {
	request := bugfix.Request{
		Sources: text(`module m(input clk, a, input [11:0] x); reg [3:0] n; integer i;
			always @(posedge clk) begin n = 0; for (i = 0; i < 12; i = i + 1) if (x[i]) n = n + 1; end endmodule`),
		Property: "a |=> n <= 12", Test: table("a,x;1,5;0,0"), Options: bugfix.Options{Settle: "paths"},
	}
	if r := classify(t, request); brief(r) != "proved 2 paths" || r.Explored > 64 {
		t.Errorf("of 4096 paths, branches on data should spare most; %d were explored: %s", r.Explored, r.Summary)
	}
	request.MaxPaths = 1
	if r := classify(t, request); brief(r) != "unknown 2 " || len(r.Untried) == 0 {
		t.Errorf("%s, untried %v", r.Summary, r.Untried)
	}
}

func TestVersionBefore(t *testing.T) {
	const design = "reg q, z;\nalways @(posedge clk) begin\n  q <= %s;\n  z <= %s;\nend"
	before := module(fmt.Sprintf(design, "a & b", "c"))
	before.Texts[0].Name = "old.v"
	r := classify(t, bugfix.Request{Sources: module(fmt.Sprintf(design, "a", "d")), Before: &before, Property: "a |=> q",
		Test: table("a,b;1,0;0,0")})
	want := []bugfix.Change{
		{File: "old.v", Line: 4, Text: "q <= a & b;", Removed: true, InSlice: true, Statement: true},
		{File: "old.v", Line: 5, Text: "z <= c;", Removed: true, Statement: true},
		{File: "design.v", Line: 4, Text: "q <= a;", InSlice: true, Statement: true},
		{File: "design.v", Line: 5, Text: "z <= d;", Statement: true},
	}
	if diff := cmp.Diff(want, r.Before.Changes); diff != "" || !r.Before.Fails || r.Before.Failure.Match.End != 1 {
		t.Error(r.Before.Summary, diff)
	}
	r = classify(t, bugfix.Request{Sources: module(fmt.Sprintf(design, "a", "d")), Before: &before, Property: "a |=> q",
		Test: table("a,b;1,1;0,0")})
	if r.Before.Fails {
		t.Error("this test does not show the bug:", r.Before.Summary)
	}
}

func TestCounterexampleAsDump(t *testing.T) {
	request := buffer("3")
	var dump strings.Builder
	if err := classify(t, request).Counterexample.Run.WriteVCD(&dump); err != nil {
		t.Fatal(err)
	}
	request.Test = bugfix.Test{Dump: filepath.Join(t.TempDir(), "failure.vcd")}
	if err := os.WriteFile(request.Test.Dump, []byte(dump.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	if r := classify(t, request); brief(r) != "refuted 0 test" {
		t.Error(r.Summary)
	}
}

// In a dump that starts late, an array that it lacks is not free to hold anything.
func TestLateDumpRefutesNothingByUnknownBits(t *testing.T) {
	path := filepath.Join(t.TempDir(), "late.vcd")
	dump := "$scope module m $end $var wire 1 ! clk $end $var wire 1 a a $end $var wire 1 b b $end $var wire 1 c c $end $var wire 1 d d $end " +
		"$var wire 1 r rst $end $upscope $end $enddefinitions $end\n#100\n0! 1a 0b 0c 0d 0r\n#105\n1!\n#110\n0!\n#115\n1!\n"
	if err := os.WriteFile(path, []byte(dump), 0o600); err != nil {
		t.Fatal(err)
	}
	r := classify(t, bugfix.Request{
		Sources:  module("reg m [0:1]; initial begin m[0] = 1; m[1] = 1; end always @(posedge clk) if (c) m[d] <= 1;"),
		Property: "a |-> m[b]", Test: bugfix.Test{Dump: path},
	})
	if r.Verdict != verdict.Proved {
		t.Error(r.Summary)
	}
}

func TestBadRequests(t *testing.T) {
	for want, change := range map[string]func(*bugfix.Request){
		"exactly one of a test bench":     func(r *bugfix.Request) { r.Test = bugfix.Test{} },
		"has 0 assertions":                func(r *bugfix.Request) { r.Property = "" },
		"no one-bit input rts":            func(r *bugfix.Request) { r.Reset = "!rts" },
		"expected auto, window or paths":  func(r *bugfix.Request) { r.Settle = "path" },
		"waits without a bound":           func(r *bugfix.Request) { r.Assume = []string{"request |-> ##[1:$] flush"} },
		"shorten its delays":              func(r *bugfix.Request) { r.Property = "(request[*4000])[*4000] |-> read" },
		"contradicts this assumption":     func(r *bugfix.Request) { r.Reset, r.Assume = "rst", []string{"!rst"} },
		"in the version before the fix: ": func(r *bugfix.Request) { r.Before = &rtl.Sources{Files: []string{"testdata/none.v"}} },
	} {
		request := buffer("1")
		change(&request)
		if _, err := bugfix.Classify(t.Context(), request); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestSliceOfAFlagThatHoldsItself(t *testing.T) {
	r := classify(t, bugfix.Request{
		Sources: module("reg q = 0;\nalways @(posedge clk) q <= q || a;"), Property: "q |=> q", Test: table("a;1;0;0"),
	})
	if lines := r.Paths[0].Slice.Lines; brief(r) != "proved 1 slice" || len(lines) != 1 || lines[0].Line != 3 {
		t.Errorf("%s, with the lines %v", brief(r), lines)
	}
}

func TestParametersComeFromTheBench(t *testing.T) {
	const design = `module m #(parameter N = 8, STEP = 1, MASK = 0, MODE = "SLOW") (input clk, a, output reg [3:0] q = 0);
  reg [3:0] words [0:N-1];
  always @(posedge clk) begin words[0] <= q; q <= %s; end
endmodule`
	before := text(fmt.Sprintf(design, "0"))
	request := bugfix.Request{
		Sources: text(fmt.Sprintf(design, "STEP < 0 ? {MASK, a} : 0")), Before: &before, Property: "a |=> q == 5",
		Test: bugfix.Test{Bench: &rtl.Bench{Texts: []source.File{{Name: "tb.v", Text: `module tb;
  reg clk = 0;
  m #(2, -1, 2'd2, "ON") dut(.clk(clk), .a(1'b1));
  initial repeat (8) #5 clk = !clk;
endmodule`}}}},
	}
	r := classify(t, request)
	if brief(r) != "proved 1 slice" || !r.Before.Fails ||
		!strings.Contains(strings.Join(r.Notes, " "), `MASK=2'd2, MODE="ON", N=2, STEP=-1`) {
		t.Errorf("%s; %s; %v", brief(r), r.Before.Summary, r.Notes)
	}
	request.Sources.Parameters = map[string]string{"N": "4"}
	if _, err := bugfix.Classify(t.Context(), request); err == nil || !strings.HasSuffix(err.Error(), "set N=2") {
		t.Errorf("a parameter that contradicts the bench gave %v", err)
	}
}

func fromFiles(t *testing.T, design, property string) bugfix.Request {
	t.Helper()
	inputs, err := source.Read("testdata/"+design+".csv", 1<<10)
	if err != nil {
		t.Fatal(err)
	}
	return bugfix.Request{
		Sources: rtl.Sources{Files: []string{"testdata/" + design + ".sv"}}, Property: property, Test: bugfix.Test{Table: &inputs},
		Before: &rtl.Sources{Files: []string{"testdata/old/" + design + ".sv"}},
	}
}

func TestSliceHoldsTheLogicOfTheAntecedent(t *testing.T) {
	r := classify(t, fromFiles(t, "guard_in_antecedent", "disable iff (rst) accept |-> level != 3"))
	if lines := r.Paths[0].Slice.Lines; brief(r) != "proved 1 slice" || len(lines) != 1 || lines[0].Line != 2 || !r.Before.InSlice {
		t.Errorf("%s, with the lines %v; %s", brief(r), lines, r.Before.Summary)
	}
}

func TestOldVersionThatCannotBeModelled(t *testing.T) {
	r := classify(t, fromFiles(t, "reset_polarity", "disable iff (!rst_n) hit |=> flag"))
	if r.Verdict != verdict.Proved || r.Before.Unchecked == "" || len(r.Before.Changes) != 2 || !r.Before.InSlice {
		t.Errorf("%s %+v", r.Summary, r.Before)
	}
}

func TestChangesLeaveOutComments(t *testing.T) {
	before := module("reg q; // old\nalways @(posedge clk) q <= 0;")
	after := module("/* Why it\n is so. */ reg q; // new\nalways @(posedge clk) q <= a; // mended")
	r := classify(t, bugfix.Request{Sources: after, Before: &before, Property: "a |=> q", Test: table("a;1;0")})
	if changes := r.Before.Changes; len(changes) != 2 || changes[0].Line != 3 || changes[1].Line != 4 {
		t.Errorf("%+v", changes)
	}
}

func TestChangesLeaveOutAPropertyThatIsNamedByItsPlace(t *testing.T) {
	const assertion = "\nassert property (@(posedge clk) a |=> q);"
	before := module("reg q; always @(posedge clk) q <= 0;" + assertion)
	after := module("reg q; always @(posedge clk) q <= a;" + assertion)
	r := classify(t, bugfix.Request{Sources: after, Before: &before, Property: "design.v:3", Test: table("a;1;0")})
	if changes := r.Before.Changes; len(changes) != 2 || !r.Before.Fails {
		t.Errorf("%+v", changes)
	}
}

func TestDumpsOfVerilator(t *testing.T) {
	for _, c := range [][3]string{
		{"lanes.sv", "verilator_structs.vcd", "disable iff (rst) req.v |=> ok"},
		{"wide.v", "verilator_harness.vcd", "i0 |=> q[0]"},
	} {
		r := classify(t, bugfix.Request{Sources: rtl.Sources{Files: []string{"testdata/" + c[0]}},
			Test: bugfix.Test{Dump: "testdata/" + c[1]}, Property: c[2]})
		if r.Verdict != verdict.Proved || strings.Contains(strings.Join(r.Notes, " "), "lacks") {
			t.Errorf("%s: %s %v", c[1], r.Summary, r.Notes)
		}
	}
}

func TestProofsAreCheckedAgain(t *testing.T) {
	r := classify(t, buffer("2"))
	if r.Evidence != check.ByCertificate || r.Simulation == nil || !r.Simulation.Ran {
		t.Errorf("the evidence is %q, and the simulation %+v", r.Evidence, r.Simulation)
	}
	request := buffer("3")
	request.Check.Solver = func(*logic.Store) solver.Solver { return yesMan{} }
	if r, err := bugfix.Classify(t.Context(), request); !errors.As(err, new(*verdict.Bug)) {
		t.Errorf("a solver that finds everything unsatisfiable gave %+v, %v", r, err)
	}
}

// A yesMan is a solver that finds no counterexample to anything.
type yesMan struct{}

func (yesMan) Assert(logic.Term) {}
func (yesMan) Close()            {}
func (yesMan) Check(context.Context, solver.Query) (solver.Result, error) {
	return solver.Result{Status: solver.Unsat}, nil
}

func TestASimulatorVetoesEitherVerdict(t *testing.T) {
	for _, property := range []string{"a |=> q", "a || b |=> q"} {
		r := classify(t, bugfix.Request{
			Sources: module("reg q = 1; always @(posedge clk) q <= #100 a;"), Property: property, Test: table("a,b;1,0;0,0"),
		})
		if r.Verdict != verdict.Unknown || !strings.Contains(r.Summary, "Icarus Verilog gives q = ") {
			t.Error(r.Summary)
		}
	}
}

func TestUnknownBitsAreChosenToAgreeWithTheDump(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.vcd")
	dump := "$scope module m $end $var wire 1 ! clk $end $var wire 1 a a $end $var wire 1 q q $end $upscope $end $enddefinitions $end\n" +
		"#100\n0! 1a 0q\n#105\n1! 1q\n#110\n0! 0a\n#115\n1!\n"
	if err := os.WriteFile(path, []byte(dump), 0o600); err != nil {
		t.Fatal(err)
	}
	r := classify(t, bugfix.Request{
		Sources:  text("module m(input clk, a); reg q, m [0:1]; always @(posedge clk) begin q <= m[a]; m[0] <= a; end endmodule"),
		Property: "a |=> q", Test: bugfix.Test{Dump: path}, Options: unsimulated(),
	})
	if r.Type != bugfix.Fragile || !slices.Contains(r.Notes, "Unknown bits in the window were given values that agree with the dump.") {
		t.Error(r.Summary, r.Notes)
	}
}
