// Package waveform draws signals step by step, as a timing diagram.
//
// A trace too long for one band wraps into several. Past what those hold, the
// picture shows the stretch that matters most and says which that is.
// The viewer in JupyterLab gets all of it.
package waveform

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"assay/plotting"
)

// A Waveform is the values of named signals over consecutive steps.
type Waveform struct {
	Title     string
	StepName  string // such as "cycle"; empty means "step"
	FirstStep int    // the number of the step that Values[0] belongs to
	Signals   []Signal
	Window    *Window // shaded
	Mark      *Mark   // outlined
	// Whole draws every step, as when the user chose them, in as many as 40 bands.
	Whole bool
}

// A Signal is one row. A word is a bus of labelled segments, each tinted at the step where it changed.
type Signal struct {
	Name string
	// Values has one entry for each step. An empty or missing one is left blank.
	Values []string
	// Bit draws "0" and "1" (or "false" and "true") as levels, and any other value, such as "x", as a grey segment.
	Bit    bool
	Strong bool // its name is bold

	// The rest is for the viewer.

	// ViewerOnly leaves the signal out of the picture and the text. The Title should then say so; the viewer drops it.
	ViewerOnly bool
	// Width, in bits, lets the viewer change the radix of values written as 12, -3, 0x0C, 0b1100 or 8'h0c.
	Width int
	// Origin, if set, says which line set Values[index]. It is asked only where the value changes.
	Origin func(index int) Origin
}

// An Origin is a line of source. The zero value means that none is known.
type Origin struct {
	Place string `json:"place"` // such as "cpu.v:12"
	Text  string `json:"text"`
}

// A Window is the steps From to To, both included.
type Window struct {
	From  int    `json:"from"`
	To    int    `json:"to"`
	Label string `json:"label"`
}

// A Mark singles out a step, such as that of a violation.
type Mark struct {
	Step  int    `json:"step"`
	Label string `json:"label"`
}

// Bundle implements plotting.View.
func (w Waveform) Bundle() (plotting.Bundle, error) { return plotting.PictureBundle(w) }

// Save writes the waveform as SVG, PNG or PDF, according to the ending of path.
func (w Waveform) Save(path string) error { return plotting.Save(w, path) }

func (w Waveform) stepName() string { return cmp.Or(w.StepName, "step") }

func (w Waveform) length() int {
	length := 0
	for _, signal := range w.Signals {
		length = max(length, len(signal.Values))
	}
	return length
}

func (s Signal) at(index int) string {
	if index < 0 || index >= len(s.Values) {
		return ""
	}
	return s.Values[index]
}

func (s Signal) changesAt(index int) bool {
	return s.at(index) != "" && s.at(index-1) != "" && s.at(index) != s.at(index-1)
}

const (
	maxSignals     = 80 // rows that are shown
	mostWholeBands = 40
)

// An excerpt is the part of a waveform that is shown: some signals, at the indices from up to, but not including, to.
type excerpt struct {
	signals  []Signal
	from, to int
}

// stretch chooses at most count steps. They end just after the mark, or else the window, or else the trace.
func (w Waveform) stretch(count int) (from, to int) {
	const stepsAfter = 3
	length := w.length()
	end := length
	if w.Mark != nil {
		end = w.Mark.Step - w.FirstStep + stepsAfter
	} else if w.Window != nil {
		end = w.Window.To - w.FirstStep + stepsAfter
	}
	end = min(length, max(count, end))
	return max(0, end-count), end
}

func (w Waveform) describeStretch(from, to int) string {
	first := w.FirstStep
	return fmt.Sprintf("%ss %d to %d of %d to %d", w.stepName(), first+from, first+to-1, first, first+w.length()-1)
}

func (w Waveform) excerpt(count int) (e excerpt) {
	e.from, e.to = w.stretch(count)
	for _, signal := range w.Signals {
		if !signal.ViewerOnly && len(e.signals) < maxSignals {
			e.signals = append(e.signals, signal)
		}
	}
	return e
}

// omission says what an excerpt leaves out, or returns "".
func (w Waveform) omission(e excerpt) string {
	var parts []string
	if e.to-e.from < w.length() {
		parts = append(parts, w.describeStretch(e.from, e.to))
	}
	if len(e.signals) < len(w.Signals) {
		parts = append(parts, fmt.Sprintf("%d of %d signals", len(e.signals), len(w.Signals)))
	}
	if parts == nil {
		return ""
	}
	return "Showing " + strings.Join(parts, ", and ") + "."
}

// Plain returns a line that describes the waveform, then its values as a table, with changes starred.
func (w Waveform) Plain() string {
	parts := []string{"no values"}
	if w.length() > 0 {
		parts[0] = fmt.Sprintf("%ss %d to %d", w.stepName(), w.FirstStep, w.FirstStep+w.length()-1)
	}
	if w.Title != "" {
		parts = slices.Insert(parts, 0, w.Title)
	}
	if w.Window != nil {
		parts = append(parts, fmt.Sprintf("%s from %d to %d", cmp.Or(w.Window.Label, "window"), w.Window.From, w.Window.To))
	}
	if w.Mark != nil {
		parts = append(parts, fmt.Sprintf("%s at %d", cmp.Or(w.Mark.Label, "mark"), w.Mark.Step))
	}
	heading := strings.ReplaceAll(plotting.Printable("[Waveform: "+strings.Join(parts, "; ")+"]"), "\n", " ")
	if w.length() == 0 {
		return heading
	}
	const stepsPerTable = 24
	shown := w.excerpt(stepsPerTable)
	if w.Whole {
		shown = w.excerpt(mostWholeBands * stepsPerTable)
	}
	var tables []string
	for from := shown.from; from < shown.to; from += stepsPerTable {
		tables = append(tables, w.table(shown.signals, from, min(shown.to, from+stepsPerTable)).Plain())
	}
	return strings.TrimSpace(heading + "\n" + strings.Join(tables, "\n\n") + "\n" + plotting.Printable(w.omission(shown)))
}

func (w Waveform) table(signals []Signal, from, to int) plotting.Table {
	table := plotting.Table{Columns: []string{w.stepName()}, MaxRows: -1}
	for i := from; i < to; i++ {
		table.Columns = append(table.Columns, strconv.Itoa(w.FirstStep+i))
	}
	for _, signal := range signals {
		row := []plotting.Cell{plotting.Text(signal.Name)}
		for i := from; i < to; i++ {
			row = append(row, plotting.Cell{Text: signal.at(i), Numeric: true, Marked: signal.changesAt(i)})
		}
		table.Add(row...)
	}
	return table
}
