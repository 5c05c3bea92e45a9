// Package waveform draws signals step by step, as a timing diagram.
//
// A trace too long for one band wraps into several. Past what those hold, the
// picture shows the stretch that matters most and says which that is.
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
}

// A Signal is one row. A word is a bus of labelled segments, each tinted at the step where it changed.
type Signal struct {
	Name string
	// Values has one entry for each step. An empty or missing one is left blank.
	Values []string
	// Bit draws "0" and "1" (or "false" and "true") as levels, and any other value, such as "x", as a grey segment.
	Bit    bool
	Strong bool // its name is bold
}

// A Window is the steps From to To, both included.
type Window struct {
	From, To int
	Label    string
}

// A Mark singles out a step, such as that of a violation.
type Mark struct {
	Step  int
	Label string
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

// maxSignals is how many rows are shown.
const maxSignals = 80

// An excerpt is the part of a waveform that is shown: some signals, at the indices from up to, but not including, to.
type excerpt struct {
	signals  []Signal
	from, to int
}

// excerpt chooses at most count steps. They end just after the mark, or else the window, or else the trace.
func (w Waveform) excerpt(count int) excerpt {
	const stepsAfter = 3
	length := w.length()
	end := length
	if w.Mark != nil {
		end = w.Mark.Step - w.FirstStep + stepsAfter
	} else if w.Window != nil {
		end = w.Window.To - w.FirstStep + stepsAfter
	}
	end = min(length, max(count, end))
	return excerpt{signals: w.Signals[:min(len(w.Signals), maxSignals)], from: max(0, end-count), to: end}
}

// omission says what an excerpt leaves out, or returns "".
func (w Waveform) omission(e excerpt) string {
	var parts []string
	if e.to-e.from < w.length() {
		parts = append(parts, fmt.Sprintf("%ss %d to %d of %d to %d", w.stepName(), w.FirstStep+e.from, w.FirstStep+e.to-1, w.FirstStep, w.FirstStep+w.length()-1))
	}
	if len(e.signals) < len(w.Signals) {
		parts = append(parts, fmt.Sprintf("the first %d of %d signals", len(e.signals), len(w.Signals)))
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
	const textSteps = 24
	shown := w.excerpt(textSteps)
	table := plotting.Table{Columns: []string{w.stepName()}, MaxRows: -1}
	for i := shown.from; i < shown.to; i++ {
		table.Columns = append(table.Columns, strconv.Itoa(w.FirstStep+i))
	}
	for _, signal := range shown.signals {
		row := []plotting.Cell{plotting.Text(signal.Name)}
		for i := shown.from; i < shown.to; i++ {
			row = append(row, plotting.Cell{Text: signal.at(i), Numeric: true, Marked: signal.changesAt(i)})
		}
		table.Add(row...)
	}
	return strings.TrimSpace(heading + "\n" + table.Plain() + "\n" + plotting.Printable(w.omission(shown)))
}
