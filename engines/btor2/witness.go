package btor2

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"assay/engines/logic"
	"assay/engines/system"
)

// maxListedWords is the size up to which a witness lists every word of an array.
const maxListedWords = 256

// WriteWitness writes a counterexample to one of the system's properties, up to its last step, in BTOR2's
// format for witnesses. For a justice property, the state after that step is an earlier one again.
func (m *Model) WriteWitness(out io.Writer, property int, stimulus *system.Stimulus, last int) error {
	w := &witnessWriter{Writer: bufio.NewWriter(out), store: m.System.Store}
	fmt.Fprintf(w, "sat\n%s\n", m.System.PropertyLabels()[property])
	run := m.System.Replay(stimulus)
	for step := 0; step <= last; step++ {
		run.Advance()
		headed := false
		for number, each := range m.states {
			if step == 0 && each.init != logic.None || step > 0 && each.next != logic.None {
				continue
			}
			if !headed {
				fmt.Fprintf(w, "#%d\n", step)
				headed = true
			}
			w.assignment(number, run.Value(each.symbol), fmt.Sprintf("%s#%d", w.store.Name(each.symbol), step))
		}
		fmt.Fprintf(w, "@%d\n", step)
		for number, input := range m.inputs {
			w.assignment(number, run.Value(input), fmt.Sprintf("%s@%d", w.store.Name(input), step))
		}
	}
	fmt.Fprintln(w, ".")
	return errors.Join(w.err, w.Flush())
}

type witnessWriter struct {
	*bufio.Writer
	store *logic.Store
	err   error
}

func (w *witnessWriter) assignment(number int, value logic.Value, name string) {
	info := w.store.Info(value.Sort())
	if info.Kind != logic.KindArray {
		fmt.Fprintf(w, "%d %s %s\n", number, w.digits(value), name)
		return
	}
	entry := func(index string, element logic.Value) {
		fmt.Fprintf(w, "%d [%s] %s %s\n", number, index, w.digits(element), name)
	}
	if size := w.store.Info(info.Indices[0]).Size; size > 0 && size <= maxListedWords {
		for _, index := range w.store.AllValues(info.Indices[0]) {
			entry(w.digits(index), value.At(index))
		}
		return
	}
	table := value.Table()
	if !table.Finite() {
		w.err = fmt.Errorf("the solver gave %s as a formula, which a witness cannot hold", name)
		return
	}
	if !w.store.Equal(table.Default, w.store.ZeroValue(info.Element)) {
		entry("*", table.Default)
	}
	for _, listed := range table.Entries() {
		entry(w.digits(listed.Index[0]), listed.Value)
	}
}

func (w *witnessWriter) digits(value logic.Value) string {
	if w.store.Kind(value.Sort()) == logic.KindArray {
		w.err = errors.New("a BTOR2 witness cannot hold an array of arrays")
		return ""
	}
	return binaryDigits(w.store, value)
}

// binaryDigits spells a Boolean or a bit-vector.
func binaryDigits(store *logic.Store, value logic.Value) string {
	switch {
	case value.Sort() != logic.Bool:
		return fmt.Sprintf("%0*b", store.Info(value.Sort()).Width, value.Big())
	case value.Bool():
		return "1"
	}
	return "0"
}
