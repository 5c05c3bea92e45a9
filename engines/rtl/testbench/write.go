package testbench

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/replay"
)

const (
	benchModule = "assay_bench"
	reproduced  = "REPRODUCED"
	// maxFilledWords bounds a memory of which the bench sets every word. Of a larger one it sets those that the run names.
	maxFilledWords = 1 << 12
)

// An Expectation is the value that a signal must have just before a clock edge.
type Expectation struct {
	Cycle  int
	Signal string // hierarchical, below the top module
	Value  bitvec.Value
}

type writer struct {
	strings.Builder
	run    *replay.Run
	g      *graph.Graph
	cone   *graph.Cone     // of the expectations; nil for the whole design
	driven []*graph.Signal // the inputs, and what is forced
}

func (w *writer) line(format string, arguments ...any) { fmt.Fprintf(w, format+"\n", arguments...) }

// Write returns a Verilog bench that drives the inputs of a run, and prints
// REPRODUCED if every expectation is met. Bits that the run chose for unknown ones are driven as chosen.
func Write(run *replay.Run, parameters map[string]string, expectations []Expectation, comment string) string {
	w := &writer{run: run, g: run.Graph}
	byCycle, last := map[int][]Expectation{}, run.Len()-1
	var roots []graph.Node
	for _, expectation := range expectations {
		byCycle[expectation.Cycle] = append(byCycle[expectation.Cycle], expectation)
		if signal := w.g.Signal(expectation.Signal); signal != nil {
			roots = append(roots, signal.Node)
		}
	}
	if len(roots) == len(expectations) {
		w.cone, _ = w.g.Cone(run.Clock, roots...) // without one, the whole state is set
	}
	for line := range strings.Lines(comment) {
		w.line("// %s", strings.TrimRight(line, "\r\n"))
	}
	w.line("module %s;", benchModule) // with no time scale of its own, its delays are long beside the design's
	w.declarations(parameters)
	w.line("  initial begin\n    assay_errors = 0;\n    #1;")
	w.startState()
	w.line("    #1;")
	previous := make([]bitvec.Value, len(w.driven))
	for cycle := 0; cycle <= last; cycle++ {
		w.cycle(cycle, previous, byCycle[cycle])
	}
	w.line(`    $display("");`)
	w.line(`    if (assay_errors == 0) $display("%s: the design did as predicted in all %d checks");`, reproduced, len(expectations))
	w.line(`    else $display("NOT %s: %%0d of %d checks differ", assay_errors);`, reproduced, len(expectations))
	w.line("    $finish(0);\n  end\nendmodule")
	return w.String()
}

func (w *writer) matters(n graph.Node) bool { return w.cone == nil || w.cone.Contains(n) }

// identifier escapes a name if it must.
func identifier(name string) string {
	if graph.NeedsEscape(name) {
		return `\` + name + " "
	}
	return name
}

// inside returns the hierarchical name by which the bench reaches a part of the design.
func (w *writer) inside(name string) string { return "assay_design." + w.g.Reference(name) }

// nameable reports whether a hierarchical name reaches the signal.
func nameable(signal *graph.Signal) bool {
	return signal.Node != graph.None && !signal.Pulse && !strings.Contains(signal.Name, "$block") && !strings.Contains(signal.Name, "::")
}

func (w *writer) declarations(parameters map[string]string) {
	var connections, settings []string
	for i := range w.g.Signals {
		signal := &w.g.Signals[i]
		name := identifier(signal.Name)
		switch {
		case signal.Direction == graph.In:
			w.line("  reg %s%s%s;", widthOf(signal), name, dimensionsOf(signal))
			if connections = append(connections, fmt.Sprintf(".%s(%s)", name, name)); signal.Node != w.run.Clock.Node {
				w.driven = append(w.driven, signal)
			}
		case nameable(signal) && w.isFree(i) && w.matters(signal.Node):
			w.driven = append(w.driven, signal)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		settings = append(settings, fmt.Sprintf(".%s(%s)", name, parameters[name]))
	}
	module := identifier(w.g.Top)
	if len(settings) > 0 {
		module += " #(" + strings.Join(settings, ", ") + ")"
	}
	w.line("  integer assay_errors;\n\n  %s assay_design (\n    %s);\n", module, strings.Join(connections, ",\n    "))
	w.line("  task assay_edge;\n    begin")
	if clock, active := identifier(w.g.Name(w.run.Clock.Node)), bitvec.Bool(!w.run.Clock.Falling); w.run.Clock.Node != graph.None {
		w.line("      #10 %s = %s;\n      #50 %s = %s;", clock, active, clock, active.Not())
	}
	w.line("    end\n  endtask\n")
}

// isFree reports whether a signal has no driver but a black box, or is marked anyconst.
func (w *writer) isFree(index int) bool {
	signal := &w.g.Signals[index]
	d := w.g.At(signal.Node)
	constant := d.Op == graph.State && w.g.Registers[d.Index].Signal == index && w.g.Registers[d.Index].Next == signal.Node
	return len(signal.Dimensions) == 0 && (constant || d.Op == graph.Unknown || d.Op == graph.Input && int(d.Index) == index)
}

// elements returns the indices of each element of an array, from the one at the top of its vector; for a vector, only "".
func elements(signal *graph.Signal) []string {
	indices := []string{""}
	for _, dimension := range signal.Dimensions {
		var longer []string
		for _, outer := range indices {
			for i := range dimension.Len() {
				if dimension.Left > dimension.Right {
					i = -i
				}
				longer = append(longer, fmt.Sprintf("%s[%d]", outer, dimension.Left+i))
			}
		}
		indices = longer
	}
	return indices
}

func widthOf(signal *graph.Signal) string {
	if width := signal.Width / len(elements(signal)); width > 1 {
		return fmt.Sprintf("[%d:0] ", width-1)
	}
	return ""
}

func dimensionsOf(signal *graph.Signal) (text string) {
	for _, dimension := range signal.Dimensions {
		text += fmt.Sprintf(" [%d:%d]", dimension.Left, dimension.Right)
	}
	return text
}

// vector names all the bits of a signal that is not a memory. The braces also make an enum take a plain number.
func vector(path string, signal *graph.Signal) string {
	return "{" + path + strings.Join(elements(signal), ", "+path) + "}"
}

// startState sets all of the state if the run starts from a known one that is not the initial one, and otherwise what the expectations need.
func (w *writer) startState() {
	if clock := w.run.Clock; clock.Node != graph.None {
		w.line("    %s = %s;", identifier(w.g.Name(clock.Node)), bitvec.Bool(clock.Falling))
	}
	observed := slices.ContainsFunc(w.g.Registers, func(register graph.Register) bool {
		if register.Past || register.Words > 0 {
			return false
		}
		return !register.Initial.Refine(w.run.Value(register.Node, 0)).Same(register.Initial)
	})
	start, clocked, done := w.run.Stimulus(0, 0), map[int]int{}, map[string]bool{}
	for _, register := range w.g.Registers {
		clocked[register.Signal] += w.g.Width(register.Node)
	}
	for i := range w.g.Registers {
		register := &w.g.Registers[i]
		if register.Past || !observed && !w.matters(register.Node) {
			continue
		}
		signal := &w.g.Signals[register.Signal]
		if !nameable(signal) || w.g.At(signal.Node).Op == graph.Refused || w.isFree(register.Signal) {
			continue
		}
		if register.Words > 0 {
			w.startMemory(register, signal, start.Memories[register.Node])
			continue
		}
		whole := w.run.Value(signal.Node, 0).Chosen()
		target, value := "{"+w.inside(register.Name)+"}", whole.Extract(register.Low, w.g.Width(register.Node))
		if value.Same(register.Initial) {
			continue
		}
		if len(signal.Dimensions) > 0 || clocked[register.Signal] == signal.Width { // only a plain vector is indexed by bits
			target, value = vector(w.inside(signal.Name), signal), whole
		}
		if !done[target] {
			done[target] = true
			w.line("    %s = %s;%s", target, value, startRemark(register.Initial))
		}
	}
}

func startRemark(initial bitvec.Value) string {
	if initial.Known() {
		return " // the run starts later than the initial value"
	}
	return " // no initial value"
}

func (w *writer) startMemory(register *graph.Register, signal *graph.Signal, contents *bitvec.Memory) {
	set := func(address uint64, word bitvec.Value) {
		if !word.Chosen().Same(register.Contents.At(address)) {
			w.line("    {%s} = %s;", w.inside(signal.Word(address)), word.Chosen())
		}
	}
	if register.Words <= maxFilledWords {
		for address := range uint64(register.Words) {
			set(address, contents.At(address))
		}
		return
	}
	for address, word := range contents.Words() {
		if address < uint64(register.Words) {
			set(address, word)
		}
	}
}

func (w *writer) cycle(cycle int, previous []bitvec.Value, expectations []Expectation) {
	w.line("    // cycle %d", cycle)
	for i, signal := range w.driven {
		value := w.run.Value(signal.Node, cycle).Chosen()
		switch {
		case value.Same(previous[i]):
		case signal.Direction != graph.In:
			w.line("    force %s = %s;", w.inside(signal.Name), value)
		case len(signal.Dimensions) > 0:
			indices := elements(signal)
			for k, index := range indices {
				width := signal.Width / len(indices)
				w.line("    %s%s = %s;", identifier(signal.Name), index, value.Extract((len(indices)-1-k)*width, width))
			}
		default:
			w.line("    %s = %s;", identifier(signal.Name), value)
		}
		previous[i] = value
	}
	if len(expectations) == 0 {
		w.line("    #40 assay_edge;")
		return
	}
	w.line("    #40;")
	for _, e := range expectations {
		seen := w.inside(e.Signal)
		if signal := w.g.Signal(e.Signal); signal != nil && len(signal.Dimensions) > 0 {
			seen = vector(seen, signal)
		}
		w.line("    if (%s !== %s) assay_errors = assay_errors + 1;", seen, e.Value)
		w.line(`    $display("cycle %d: %%s = 'h%%h, predicted %%s", %q, %s, "%s");`, cycle, e.Signal, seen, e.Value)
	}
	w.line("    assay_edge;")
}
