package aiger

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"

	"assay/engines/aig"
	"assay/engines/system"
)

// A Form is one of the two ways to write a file.
type Form bool

// The forms.
const (
	ASCII  Form = false // .aag
	Binary Form = true  // .aig
)

// Write writes the file, without the gates that nothing reads. Its inputs and latches keep their order.
func (f *File) Write(out io.Writer, form Form) error {
	number, gates := f.numbering()
	w := bufio.NewWriter(out)
	f.writeHeader(w, form, len(gates))
	lines := func(lits []aig.Lit) {
		for _, l := range lits {
			fmt.Fprintln(w, number.Of(l))
		}
	}
	if form == ASCII {
		lines(f.Inputs)
	}
	for _, latch := range f.Latches {
		if form == ASCII {
			fmt.Fprint(w, number.Of(latch.Lit), " ")
		}
		fmt.Fprint(w, number.Of(latch.Next))
		if reset := [...]aig.Lit{aig.False, aig.True, number.Of(latch.Lit)}[latch.Init]; reset != aig.False {
			fmt.Fprint(w, " ", reset)
		}
		fmt.Fprintln(w)
	}
	lines(slices.Concat(f.Outputs, f.Bad, f.Constraints))
	for _, justice := range f.Justice {
		fmt.Fprintln(w, len(justice))
	}
	lines(slices.Concat(f.Justice...))
	lines(f.Fairness)
	for _, gate := range gates {
		a, b := f.Graph.Fanins(gate)
		high, low := max(number.Of(a), number.Of(b)), min(number.Of(a), number.Of(b))
		if form == ASCII {
			fmt.Fprintln(w, number[gate], high, low)
			continue
		}
		deltas := binary.AppendUvarint(w.AvailableBuffer(), uint64(number[gate]-high))
		_, _ = w.Write(binary.AppendUvarint(deltas, uint64(high-low))) // Flush reports any error.
	}
	f.writeSymbols(w)
	return w.Flush()
}

// numbering returns the file's literal for each node, and the gates to write.
func (f *File) numbering() (number aig.Map, gates []aig.Node) {
	number = make(aig.Map, f.Graph.Len())
	var last aig.Node
	give := func(node aig.Node) {
		last++
		number[node] = last.Lit()
	}
	for _, input := range f.Inputs {
		give(input.Node())
	}
	roots := slices.Concat(f.Outputs, f.Bad, f.Constraints, f.Fairness, slices.Concat(f.Justice...))
	for _, latch := range f.Latches {
		give(latch.Lit.Node())
		roots = append(roots, latch.Next)
	}
	for node, used := range f.Graph.Cone(roots...) {
		if gate := aig.Node(node); used && f.Graph.IsAnd(gate) {
			give(gate)
			gates = append(gates, gate)
		}
	}
	return number, gates
}

func (f *File) writeHeader(w io.Writer, form Form, gates int) {
	const required = 5
	counts := []int{
		len(f.Inputs) + len(f.Latches) + gates, len(f.Inputs), len(f.Latches), len(f.Outputs), gates,
		len(f.Bad), len(f.Constraints), len(f.Justice), len(f.Fairness),
	}
	for len(counts) > required && counts[len(counts)-1] == 0 {
		counts = counts[:len(counts)-1]
	}
	fmt.Fprint(w, map[Form]string{ASCII: "aag", Binary: "aig"}[form])
	for _, count := range counts {
		fmt.Fprint(w, " ", count)
	}
	fmt.Fprintln(w)
}

func (f *File) writeSymbols(w io.Writer) {
	counts := []int{len(f.Inputs), len(f.Latches), len(f.Outputs), len(f.Bad), len(f.Constraints), len(f.Justice), len(f.Fairness)}
	for i, section := range []byte("ilobcjf") {
		for index := range counts[i] {
			item := Item{section, index}
			if name := strings.Join(strings.Fields(f.Names[item]), " "); name != "" {
				fmt.Fprintln(w, item, name)
			}
		}
	}
}

// WriteWitness writes a counterexample to one of the system's properties, up to its last step, in AIGER's
// format for witnesses. For a justice property, the state after that step is an earlier one again.
func (m *Model) WriteWitness(out io.Writer, property int, stimulus *system.Stimulus, last int) error {
	w := bufio.NewWriter(out)
	fmt.Fprintf(w, "1\n%s\n", m.System.PropertyLabels()[property])
	run := m.System.Replay(stimulus)
	run.Advance()
	for _, variable := range m.System.State {
		fmt.Fprint(w, run.Value(variable.Symbol).Big())
	}
	fmt.Fprintln(w)
	for step := 0; step <= last; step++ {
		run.AdvanceTo(step)
		for _, input := range m.System.Inputs {
			fmt.Fprint(w, run.Value(input.Symbol).Big())
		}
		fmt.Fprintln(w)
	}
	fmt.Fprintln(w, ".")
	return w.Flush()
}
