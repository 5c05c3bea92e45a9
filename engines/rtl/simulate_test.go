package rtl_test

import (
	"slices"
	"strings"
	"testing"

	"assay/engines/base/source"
	"assay/engines/rtl"
	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/monitor"
	"assay/engines/rtl/replay"
	"assay/engines/rtl/reset"
	"assay/engines/rtl/testbench"
	"assay/engines/temporal"
)

const accumulator = `module m(input clk, input [3:0] a, output reg [3:0] q);
  reg [3:0] words [0:1];
  wire [3:0] sum = q + a;
  always @(posedge clk) begin q <= sum; words[a[0]] <= q; end
  wire [3:0] out = words[1] ^ q;
endmodule`

// misread returns a design whose graph is that of accumulator, though simulators are given another text.
func misread(t *testing.T, old, now string) (*rtl.Design, *graph.Cone) {
	t.Helper()
	design, err := rtl.Load(t.Context(), rtl.Sources{Texts: []source.File{{Name: "m.v", Text: accumulator}}}, "out != 5")
	if err != nil {
		t.Fatal(err)
	}
	design.Sources.Texts = []source.File{{Name: "m.v", Text: strings.Replace(accumulator, old, now, 1)}}
	cone, err := design.Cone(graph.Clock{}, design.Asked[0].Nodes()...)
	if err != nil {
		t.Fatal(err)
	}
	return design, cone
}

func TestComparisonNamesTheFirstSignalThatDiffers(t *testing.T) {
	for _, c := range [][3]string{
		{"", "", ""}, {"q + a", "q - a", "sum"}, {"words[a[0]]", "words[a[1]]", "words[1]"}, {"] ^ q", "] | q", "out"},
		{"endmodule", "initial q = 3; endmodule", ""}, // the model has that start among its own
	} {
		design, cone := misread(t, c[0], c[1])
		run, err := testbench.Random(t.Context(), cone, reset.Reset{})
		if err != nil {
			t.Fatal(err)
		}
		comparison, err := design.Compare(t.Context(), testbench.Icarus, testbench.Trial{Run: run, Cone: cone})
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		if comparison.Mismatch != nil {
			got = comparison.Mismatch.Signal
		}
		if got != c[2] {
			t.Errorf("with %q the mismatch is in %q, want %q: %+v", c[1], got, c[2], comparison)
		}
	}
}

func TestBenchesThatRunTogetherAreJudgedApart(t *testing.T) {
	design, cone := misread(t, "q + a", "q | a")
	property, err := monitor.Compile(design.Graph, design.Asked[0])
	if err != nil {
		t.Fatal(err)
	}
	var benches []string
	for _, inputs := range [][]uint64{{1, 2, 0}, {1, 1, 0, 0, 0, 0}, {1, 2, 4, 8, 0}, {3, 1, 0}} {
		words := bitvec.NewMemory(4)
		words.Set(1, bitvec.New(0, 4))
		stimulus := replay.Stimulus{
			Start:    map[graph.Node]bitvec.Value{design.Signal("q").Node: bitvec.New(0, 4)},
			Memories: map[graph.Node]*bitvec.Memory{design.Signal("words").Node: words},
		}
		for _, a := range inputs {
			stimulus.Cycles = append(stimulus.Cycles, map[graph.Node]bitvec.Value{design.Signal("a").Node: bitvec.New(a, 4)})
		}
		run, err := replay.Simulate(t.Context(), design.Graph, cone.Clock, stimulus)
		if err != nil {
			t.Fatal(err)
		}
		last := len(inputs) - 1
		benches = append(benches, design.WriteBench(run, property, temporal.Match{Start: last, Trigger: last, End: last}).Text)
	}
	// The simulator's design differs only in a run whose sum has a carry.
	if got, want := design.ConfirmTogether(t.Context(), benches), []bool{true, false, true, false}; !slices.Equal(got, want) {
		t.Errorf("confirmed %v, want %v", got, want)
	}
}

func TestABenchOverwritesNoInitialValue(t *testing.T) {
	for initial, contradicted := range map[string]bool{"": false, "initial q = 0;": true, "initial words[1] = 0;": true} {
		design, cone := misread(t, "endmodule", initial+" endmodule")
		words := bitvec.NewMemory(4)
		words.Set(1, bitvec.New(6, 4))
		run, err := replay.Simulate(t.Context(), design.Graph, cone.Clock, replay.Stimulus{
			Start:    map[graph.Node]bitvec.Value{design.Signal("q").Node: bitvec.New(3, 4)},
			Memories: map[graph.Node]*bitvec.Memory{design.Signal("words").Node: words},
			Cycles:   []map[graph.Node]bitvec.Value{{design.Signal("a").Node: bitvec.New(0, 4)}},
		})
		property, compileErr := monitor.Compile(design.Graph, design.Asked[0])
		if err != nil || compileErr != nil {
			t.Fatal(err, compileErr)
		}
		bench := design.WriteBench(run, property, temporal.Match{})
		got, err := design.Confirm(t.Context(), []testbench.Simulator{testbench.Icarus}, bench, testbench.Trial{Run: run, Cone: cone})
		if err != nil || (got.Contradiction != "") != contradicted || (got.Simulator == "") != contradicted {
			t.Errorf("with %q: %+v, %v", initial, got, err)
		}
	}
}
