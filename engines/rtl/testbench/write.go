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
	ending      = "    $finish(0);\n  end\nendmodule\n"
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
	// sampling says that the bench is Compare's. It sets only state that the run knows, and reports what it could not set.
	sampling bool
}

func (w *writer) line(format string, arguments ...any) { fmt.Fprintf(w, format+"\n", arguments...) }

// Write returns a Verilog bench that drives the inputs of a run, and prints
// REPRODUCED if every expectation is met. Bits that the run chose for unknown ones are driven as chosen.
func Write(run *replay.Run, parameters map[string]string, expectations []Expectation, comment string) string {
	w := &writer{run: run, g: run.Graph}
	byCycle := map[int][]Expectation{}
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
	w.declarations(parameters)
	w.line("  initial begin\n    assay_errors = 0;")
	w.drive(func(cycle int) { w.expect(cycle, byCycle[cycle]) })
	w.line(`    $display("");`)
	w.line(`    if (assay_errors == 0) $display("%s: the design did as predicted in all %d checks");`, reproduced, len(expectations))
	w.line(`    else $display("NOT %s: %%0d of %d checks differ", assay_errors);`, reproduced, len(expectations))
	return w.String() + ending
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
func (w *writer) inside(name string) string {
	if w.inInterface(name) {
		return w.g.Reference(name)
	}
	return "assay_design." + w.g.Reference(name)
}

// inInterface reports whether a signal lies in an interface on a port of the top module, which the bench itself declares.
func (w *writer) inInterface(name string) bool {
	return slices.ContainsFunc(w.g.Interfaces, func(port graph.Interface) bool {
		return strings.HasPrefix(name, port.Port+".") || strings.HasPrefix(name, port.Port+"[")
	})
}

// input returns the left side of an assignment to an input. One in an interface is forced, since it may be a net.
func (w *writer) input(name string) string {
	if w.inInterface(name) {
		return "force " + w.g.Reference(name)
	}
	return identifier(name)
}

// nameable reports whether a hierarchical name reaches the signal.
func nameable(signal *graph.Signal) bool {
	return signal.Node != graph.None && !signal.Pulse && !strings.Contains(signal.Name, "$block") &&
		!strings.Contains(signal.Name, "::")
}

func (w *writer) declarations(parameters map[string]string) {
	w.line("module %s;", benchModule) // with no time scale of its own, its delays are long beside the design's
	var connections, settings []string
	for _, port := range w.g.Interfaces {
		name := identifier(port.Port)
		w.line("  %s %s%s ();", identifier(port.Type), name, dimensionsOf(port.Dimensions))
		connections = append(connections, fmt.Sprintf(".%s(%s)", name, name))
	}
	for i := range w.g.Signals {
		signal := &w.g.Signals[i]
		name := identifier(signal.Name)
		switch {
		case signal.Direction == graph.In:
			if !w.inInterface(signal.Name) {
				w.line("  reg %s%s%s;", widthOf(signal), name, dimensionsOf(signal.Dimensions))
				connections = append(connections, fmt.Sprintf(".%s(%s)", name, name))
			}
			if signal.Node != w.run.Clock.Node {
				w.driven = append(w.driven, signal)
			}
		case nameable(signal) && isFree(w.g, i) && w.matters(signal.Node):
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
	w.line("  integer assay_errors;\n  reg assay_x; // never assigned, so it is 0 only in a simulator without X\n\n  %s assay_design (\n    %s);\n", module, strings.Join(connections, ",\n    "))
	if w.g.Timing == graph.Steps {
		w.line("  reg assay_as_modelled;")
	}
	w.line("  task assay_edge;\n    begin")
	if clock, active := w.input(w.g.Name(w.run.Clock.Node)), bitvec.Bool(!w.run.Clock.Falling); w.run.Clock.Node != graph.None {
		w.line("      #10 %s = %s;\n      #50 %s = %s;", clock, active, clock, active.Not())
	}
	w.line("    end\n  endtask\n")
}

// isFree reports whether a signal has no driver but a black box, or is marked anyconst.
func isFree(g *graph.Graph, index int) bool {
	signal := &g.Signals[index]
	d := g.At(signal.Node)
	constant := d.Op == graph.State && g.Registers[d.Index].Signal == index && g.Registers[d.Index].Next == signal.Node
	constant = constant && !g.Registers[d.Index].Initial.Mask().Not().True()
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

func dimensionsOf(dimensions []graph.Range) (text string) {
	for _, dimension := range dimensions {
		text += fmt.Sprintf(" [%d:%d]", dimension.Left, dimension.Right)
	}
	return text
}

// vector names all the bits of a signal that is not a memory. The braces also make an enum take a plain number.
func vector(path string, signal *graph.Signal) string {
	return "{" + path + strings.Join(elements(signal), ", "+path) + "}"
}

// drive writes the statements that set the start state and then go through the run. observe writes those of one cycle.
func (w *writer) drive(observe func(cycle int)) {
	if w.g.Timing == graph.Steps {
		w.driveSteps(observe)
		return
	}
	w.line("    #1;")
	if clock := w.run.Clock; clock.Node != graph.None {
		w.line("    %s = %s;", w.input(w.g.Name(clock.Node)), bitvec.Bool(clock.Falling))
	}
	w.startState()
	w.line("    #1;")
	previous := make([]bitvec.Value, len(w.driven))
	for cycle := range w.run.Len() {
		w.line("    // cycle %d", cycle)
		for i, signal := range w.driven {
			value := w.run.Value(signal.Node, cycle).Chosen()
			if !value.Same(previous[i]) {
				w.apply(signal, value)
			}
			previous[i] = value
		}
		observe(cycle)
	}
}

func (w *writer) apply(signal *graph.Signal, value bitvec.Value) {
	if signal.Direction != graph.In {
		w.line("    force %s = %s;", w.inside(signal.Name), value)
		return
	}
	indices := elements(signal)
	width := signal.Width / len(indices)
	for k, index := range indices {
		w.line("    %s%s = %s;", w.input(signal.Name), index, value.Extract((len(indices)-1-k)*width, width))
	}
}

// reference returns how the bench reads a signal, or a word of a memory.
func (w *writer) reference(name string) string {
	if signal := w.g.Signal(name); signal != nil && len(signal.Dimensions) > 0 {
		return vector(w.inside(name), signal)
	}
	return w.inside(name)
}

func (w *writer) expect(cycle int, expectations []Expectation) {
	if len(expectations) == 0 {
		w.line("    #40 assay_edge;")
		return
	}
	w.line("    #40;")
	for _, e := range expectations {
		seen := w.reference(e.Signal)
		w.line("    if (%s !== %s) assay_errors = assay_errors + 1;", seen, e.Value)
		w.line(`    $display("cycle %d: %%s = 'h%%h, predicted %%s", %q, %s, "%s");`, cycle, e.Signal, seen, e.Value)
	}
	w.line("    assay_edge;")
}
