package replay

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
)

// WriteVCD writes the ports, the registers and the outputs of black boxes as a
// value change dump, with the bits chosen for unknown ones. Edge n of the clock comes at 10n+5 ns.
func (r *Run) WriteVCD(w io.Writer) error {
	out := bufio.NewWriter(w)
	signals := r.shownSignals()
	fmt.Fprintf(out, "$timescale 1ns $end\n$scope module %s $end\n", dumpName(r.Graph.Top))
	var open []string
	clock := -1
	for i, signal := range signals {
		path := strings.Split(signal.Name, ".")
		open = changeScope(out, open, path[:len(path)-1])
		fmt.Fprintf(out, "$var wire %d s%d %s $end\n", signal.Width, i, dumpName(path[len(path)-1]))
		if signal.Node == r.Clock.Node && signal.Direction == graph.In {
			clock = i
		}
	}
	changeScope(out, open, nil)
	fmt.Fprint(out, "$upscope $end\n$enddefinitions $end\n")
	last := make([]bitvec.Value, len(signals))
	show := func(i int, value bitvec.Value) {
		if !value.Same(last[i]) {
			last[i] = value
			fmt.Fprintf(out, "b%s s%d\n", value.Binary(), i)
		}
	}
	for cycle := range r.Len() {
		r.seek(cycle)
		fmt.Fprintf(out, "#%d\n", 10*cycle)
		for i, signal := range signals {
			if i != clock {
				show(i, r.cursor.values[signal.Node].Chosen())
			}
		}
		if clock >= 0 {
			show(clock, bitvec.Bool(r.Clock.Falling))
			fmt.Fprintf(out, "#%d\n", 10*cycle+5)
			show(clock, bitvec.Bool(!r.Clock.Falling))
		}
	}
	fmt.Fprintf(out, "#%d\n", 10*r.Len())
	return out.Flush()
}

// dumpName keeps a name from being read as a keyword.
func dumpName(name string) string {
	if strings.HasPrefix(name, "$") {
		return `\` + name
	}
	return name
}

func (r *Run) shownSignals() []graph.Signal {
	clocked := map[int]bool{}
	for i, register := range r.Graph.Registers {
		clocked[register.Signal] = register.Words == 0 && r.circuit.follows(&r.Graph.Registers[i])
	}
	var signals []graph.Signal
	for i, signal := range r.Graph.Signals {
		if clocked[i] || signal.Direction != graph.Internal || signal.BlackBox != "" {
			signals = append(signals, signal)
		}
	}
	slices.SortStableFunc(signals, func(a, b graph.Signal) int { return strings.Compare(scopeOf(a.Name), scopeOf(b.Name)) })
	return signals
}

func scopeOf(name string) string { return name[:strings.LastIndexByte(name, '.')+1] }

func changeScope(out io.Writer, from, to []string) []string {
	shared := 0
	for shared < min(len(from), len(to)) && from[shared] == to[shared] {
		shared++
	}
	fmt.Fprint(out, strings.Repeat("$upscope $end\n", len(from)-shared))
	for _, name := range to[shared:] {
		fmt.Fprintf(out, "$scope module %s $end\n", dumpName(name))
	}
	return to
}
