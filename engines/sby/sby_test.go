package sby_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"assay/engines/base/source"
	"assay/engines/formal"
	"assay/engines/sby"
)

// counter reaches 3 in cycle 3 at the earliest.
const counter = `[file counter.sv]
module leaf(input clk, a);
  calm: assume property (@(posedge clk) !a);
endmodule
module top #(parameter LIMIT = 3) (input clk, up, other);
  reg [3:0] n = 0;
  wire [3:0] step = up;
  always @(posedge clk) if (n < LIMIT) n <= n + step;
  leaf l(clk, other);
` + "`ifdef FORMAL" + `
  always @* tiny: assert (n != 3);
  always @* quiet: assert (!other);
  always @* three: cover (n == 3);
` + "`endif\n`ifdef STILL" + `
  always @* restrict (!up);
` + "`endif" + `
endmodule
`

func run(t *testing.T, text, task string) (status, said string) {
	t.Helper()
	file, err := sby.Read(source.File{Name: "x.sby", Text: text}, nil)
	if err != nil {
		return "error", err.Error()
	}
	chosen, err := file.Task(task)
	if err != nil {
		return "error", err.Error()
	}
	result, err := chosen.Run(t.Context(), formal.Options{NoSimulator: true})
	if err != nil {
		return "error", err.Error()
	}
	for _, outcome := range result.Properties {
		said += fmt.Sprintf("%s %s: %s\n", outcome.Name, outcome.Verdict, outcome.Summary)
	}
	return string(result.Status), said + fmt.Sprint(result.Assumptions, result.Notes)
}

func TestOptionsAndCommands(t *testing.T) {
	const read, prep = "read -formal counter.sv; ", "prep -top top; "
	for _, c := range []struct{ options, script, want, says string }{
		{"mode bmc;depth 3", read + prep, "pass", "not asked for, and so not checked: three"},
		{"mode bmc;depth 4", read + prep, "fail", "tiny refuted: fails in cycle 3"},
		{"mode bmc;depth 9;skip 7", read + prep, "fail", "tiny refuted: fails in cycle 6"},
		{"mode prove", read + prep, "fail", "quiet proved"},
		{"mode cover;depth 4", read + prep, "pass", "three proved"},
		{"mode cover;depth 3", read + prep, "fail", "three refuted"},
		{"mode cover;depth 4;cover_assert on", read + prep, "fail", "tiny refuted"},
		{"mode prove", "read -sv counter.sv; " + prep, "unknown", "no assertion"},
		{"mode prove", read + "hierarchy -top top -chparam LIMIT 2; " + prep, "pass", ""},
		{"mode prove", read + "chparam -set LIMIT 2 top; " + prep, "pass", ""},
		{"mode prove", "read -define STILL; " + read + prep, "pass", ""},
		{"mode prove", "read -define STILL; read -undef STILL; " + read + prep, "fail", ""},
		{"mode prove", "read_verilog -formal -DSTILL counter.sv; " + prep, "pass", ""},
		{"mode prove", "verilog_defaults -add -D STILL; " + read + prep, "pass", ""},
		{"mode prove", "read_verilog -formal -DSTILL -norestrict counter.sv; " + prep, "fail", "the script removes this"},
		{"mode prove", "read_verilog -formal -DSTILL -noassume counter.sv; " + prep, "fail", "quiet refuted"},
		{"mode prove", read + prep + "chformal -assert -remove top/ti*", "pass", "quiet proved"},
		{"mode prove", read + prep + "chformal -remove leaf", "fail", "quiet refuted"},
		{"mode prove", read + prep + "chformal -assume -remove top", "fail", "quiet proved"},
		{"mode prove", read + prep + "chformal -assume2assert leaf", "fail", "l.calm refuted"},
		{"mode prove", read + prep + "chformal -assert2assume c:tiny", "pass", "assume n != 3"},
		{"mode bmc;depth 5", read + prep + "chformal -assert -skip 4", "fail", "fails in cycle 4"},
		{"mode bmc;depth 2", read + prep + "cutpoint top/step", "fail", "step is cut"},
		{"mode bmc;depth 1", read + prep + "cutpoint top/n", "fail", "fails in cycle 0"},
		{"mode prove", read + prep + "chformal -remove top/tiny; cutpoint top/l", "fail", "quiet refuted"},
		{"mode prove", read + prep + "chformal -remove top/tiny; cutpoint top/w:st*", "pass", "quiet proved"},
		{"mode prove", "read -formal *.sv; " + prep, "fail", "quiet proved"},
		{"mode prove", "verific -vlog-define STILL; verific -formal counter.sv; verific -import top", "pass", "tiny proved"},
		{"mode prove # a comment;wait on", read + prep + "flatten; opt -fast;; check # another", "fail", ""},

		{"mode proof", read + prep, "error", "x.sby:2: the mode must be"},
		{"mode bmc;dept 3", read + prep, "error", "did you mean depth"},
		{"mode bmc;smtc more.smtc", read + prep, "error", "smtc is not supported"},
		{"depth 3", read + prep, "error", "gives no mode"},
		{"mode bmc", prep, "error", "reads no file"},
		{"mode bmc", "read -formal countr.sv", "error", "did you mean counter.sv"},
		{"mode bmc", read + "shell rm -r x", "error", "x.sby:4: shell: this command is not supported"},
		{"mode bmc", read + "setundef -zero", "error", "-zero is not supported"},
		{"mode bmc", read + prep + "select top/n", "error", "lasting selection"},
		{"mode bmc", read + prep + "chformal -remove t:$assert", "error", "is not supported"},
		{"mode bmc", read + prep + "cutpoint top/m", "error", "no signal or instance has this name"},
		{"mode bmc", read + prep + "chparam -set X 1 leaf", "error", "only parameters of the top module"},
		{"mode prove", "read -formal \\\n  counter.sv\nhierarchy -top top \\\r\n  -chparam LIMIT 2 \\", "pass", "tiny proved"},
		{"mode bmc", "read -formal \\\n  -nonsense counter.sv", "error", "x.sby:4: read:"},
		{"mode bmc", read + "hierarchy -chparam LIMIT", "error", "needs a value"},
		{"mode bmc;--pycode-begin--;output('depth 1');--pycode-end--", read, "error", "Python is not run"},
	} {
		text := "[options]\n" + strings.ReplaceAll(c.options, ";", "\n") + "\n[script]\n" + c.script + "\n[engines]\nsmtbmc z3\n" + counter
		if status, said := run(t, text, ""); status != c.want || !strings.Contains(said, c.says) {
			t.Errorf("%s | %s: got %s, want %s and %q:\n%s", c.options, c.script, status, c.want, c.says, said)
		}
	}
}

const tagged = `[tasks]
short bmc
long bmc deep
# a comment
first second : prove
sec.* : deep
long first : default

[options]
bmc:
mode bmc
--
prove: mode prove
deep: depth 9
~deep: depth 2
long: expect FAIL,unknown

[script]
read -formal counter.sv
` + counter

func TestTasksAndTags(t *testing.T) {
	for _, text := range []string{tagged, strings.ReplaceAll(tagged, "\n", "\r\n")} {
		file, err := sby.Read(source.File{Name: "x.sby", Text: text}, nil)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, name := range file.Tasks {
			task, err := file.Task(name)
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, fmt.Sprint(name, " ", task.Mode, " ", task.Depth, task.Expect))
		}
		if want := []string{"short bmc 2 [pass]", "long bmc 9 [fail unknown]", "first prove 2 [pass]",
			"second prove 9 [pass]"}; !slices.Equal(got, want) {
			t.Errorf("got %q", got)
		}
	}
	for task, want := range map[string]string{"lang": "it has short, long, first, second", "": "has no task"} {
		if status, said := run(t, tagged, task); status != "error" || !strings.Contains(said, want) {
			t.Errorf("%q: %s", task, said)
		}
	}
	if _, said := run(t, strings.Replace(tagged, "deep: depth", "deeep: depth", 1), "long"); !strings.Contains(said,
		"x.sby:14: deeep is no task and no tag") {
		t.Error(said)
	}
}

// The script sees the files under the names that [files] gives them, and not what else lies beside the .sby file.
func TestFilesAndMacrosOfOneRead(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"rtl/top.v":    "`include \"limit.vh\"\nmodule top(input a); leaf l(a); always @* p: assert (`LIMIT == 2 && `WIDTH == 8 && `ONLY); endmodule",
		"rtl/leaf.v":   "module leaf(input a);\n`ifdef ONLY\nalways @* leaks: assert (a);\n`endif\nendmodule",
		"rtl/limit.vh": "`define LIMIT 1", "rtl/w8.vh": "`define WIDTH 8",
	} {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const text = "[options]\nmode prove\n[script]\nread -formal -D ONLY=1 top.v\nread -formal sub.v\nprep -top top\n" +
		"[files]\nrtl/top.v\nsub.v rtl/leaf.v\nwidth.vh rtl/w8.vh\n[file limit.vh]\n`include \"width.vh\"\n`define LIMIT 2\n"
	if status, said := run(t, text, ""); status != "pass" || strings.Contains(said, "leaks ") {
		t.Error(status, said)
	}
	if _, said := run(t, text+"[file ../escape.v]\n", ""); !strings.Contains(said, "relative path without ..") {
		t.Error(said)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(tagged, "long")
	f.Add("[options]\nmode bmc\n[script]\nread -formal -D A=1 a.v; chformal -skip 1 a/b; cutpoint w:x\n[file a.v]\n", "")
	f.Fuzz(func(t *testing.T, text, name string) {
		file, err := sby.Read(source.File{Name: "x.sby", Text: text}, nil)
		if err != nil {
			return
		}
		if task, err := file.Task(name); err == nil && (task.Mode == "" || task.Depth < 1 || len(task.Expect) == 0) {
			t.Errorf("an incomplete task was accepted: %+v", task)
		}
	})
}

func TestACutInstanceLosesItsLogicAndItsAssertions(t *testing.T) {
	const design = `[file m.sv]
module zero(input a, output y); assign y = 0; always @* inner: assert (a); endmodule
module m(input a);
  wire first, second;
  zero one(a, first), two(1'b1, second);
  always @* begin of_one: assert (!first); of_two: assert (!second); end
endmodule
`
	_, said := run(t, "[options]\nmode prove\n[script]\nread -formal m.sv\ncutpoint m/one\n"+design, "")
	for _, want := range []string{"of_one refuted", "of_two proved", "two.inner proved", "one (zero) is a black box"} {
		if !strings.Contains(said, want) || strings.Contains(said, "unknown") {
			t.Errorf("want %q, and nothing unknown, in:\n%s", want, said)
		}
	}
}

func TestAFailureSoonEndsTheTask(t *testing.T) {
	const design = `[file m.sv]
module m(input clk);
  reg [31:0] n = 0;
  always @(posedge clk) n <= n + 1;
  always @* begin
    early: assert (n != 2);
    easy: assert (n + n != 1);
    hard: assert (n != 1 << 30);
  end
endmodule
`
	status, said := run(t, "[options]\nmode prove\n[script]\nread -formal m.sv\n"+design, "")
	if status != "fail" || !strings.Contains(said, "easy proved") || !strings.Contains(said, "stopped soon after early failed") {
		t.Error(status, said)
	}
}

func TestAScriptDropsNoAssertionThatYosysKeeps(t *testing.T) {
	const design = `[file m.sv]
module zero(input a, output y); assign y = 0; always @* inner: assert (a); endmodule
module m(input a);
  wire y, z, nine;
  zero one(a, y);
  for (genvar i = 0; i < 1; i++) begin : g zero two(1'b1, z); end
  always @* of_two: assert (!z);
` + "`ifdef VERIFIC\n always @* commercial: assert (a);\n`endif" + `
endmodule
[file n.sv]
module n(input a); wire nine; always @* other: assert (a); endmodule
`
	for script, want := range map[string]string{
		"read -formal m.sv; prep -flatten -top m; cutpoint m/*ne":                "one.inner refuted",
		"read -formal m.sv; flatten; cutpoint m/one":                             "no signal or instance",
		"read -formal m.sv; flatten; cutpoint m/on*":                             "of_two proved",
		"read -formal m.sv; cutpoint m/g[0].two":                                 "of_two refuted",
		"read -formal m.sv n.sv; cutpoint */n*":                                  "n.other refuted",
		"read -formal m.sv; prep -flatten -top m; blackbox zero":                 "after flattening",
		"read -formal m.sv; prep -flatten -top m; chformal -assert -remove zero": "after flattening",
		"read -formal m.sv; prep -flatten -top m; chformal -assert -remove m":    "nothing was checked",
		"verific -formal m.sv":                                                   "commercial refuted",
		"read -verific; read -formal m.sv":                                       "commercial refuted",
		"read -verific; read -noverific; read -formal m.sv":                      "left out by `ifdef VERIFIC",
	} {
		if _, said := run(t, "[options]\nmode prove\n[script]\n"+script+"\n"+design, ""); !strings.Contains(said, want) {
			t.Errorf("%s: want %q in:\n%s", script, want, said)
		}
	}
}

func TestLiveMode(t *testing.T) {
	const design = `[file m.sv]
module m(input clk, pause);
  reg [1:0] n = 0;
  always @(posedge clk) if (!pause) n <= n + 1;
  always @(posedge clk) wraps: assert property (s_eventually n == 3);
` + "`ifdef FAIR\n  always @(posedge clk) assume property (s_eventually !pause);\n`endif\n" +
		"`ifdef FALSE\n  always @* assert (!pause);\n`endif\nendmodule\n"
	for _, c := range []struct{ mode, define, want, says string }{
		{"live", "FAIR", "pass", "wraps proved"},
		{"live", "FALSE", "pass", "mode live assumes 1 safety assertion without proof"},
		{"live", "UNFAIR", "fail", "for ever"},
		{"prove", "UNFAIR", "unknown", "not checked: wraps"},
	} {
		text := fmt.Sprintf("[options]\nmode %s\n[script]\nread -define %s\nread -formal m.sv\nprep -top m\n%s", c.mode, c.define, design)
		if status, said := run(t, text, ""); status != c.want || !strings.Contains(said, c.says) {
			t.Errorf("%+v: got %s:\n%s", c, status, said)
		}
	}
}

func TestACutWireIsFreeThoughItWasAConstantOrAClock(t *testing.T) {
	const design = "[file m.sv]\nmodule copy(input i, output o); assign o = i; endmodule\n" +
		"module m(input clk);\nwire never, tick; copy low(1'b0, never), buffer(clk, tick);\nreg halted = 0, p = 0, q = 0;\n" +
		"always @(posedge clk) begin p <= !p; if (never) halted <= 1; end\nalways @(posedge tick) q <= !q;\n" +
		"always @* begin runs: assert (!halted); agree: assert (p == q); end\nendmodule\n"
	for wire, want := range map[string]string{"never": "runs refuted", "tick": "agree refuted"} {
		_, said := run(t, "[options]\nmode prove\nmulticlock on\n[script]\nread -formal m.sv\nprep -top m\ncutpoint m/"+wire+"\n"+design, "")
		if !strings.Contains(said, want) {
			t.Errorf("with %s cut: got %s, want %q", wire, said, want)
		}
	}
}

func TestABlockThatWaitsForAClockingBlockIsNoLogic(t *testing.T) {
	_, said := run(t, "[options]\nmode prove\n[script]\nread -formal m.sv\n[file m.sv]\nmodule m(input clk, d); reg q;\n"+
		"clocking k @(posedge clk); endclocking\nalways @(k) q <= d;\nalways @* assert (q == d);\nendmodule\n", "")
	if !strings.Contains(said, "waits for a clocking block") {
		t.Errorf("got %s", said)
	}
}
