package proofview

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"assay/engines/logic"
	"assay/engines/trace"
	"assay/plotting"
	"assay/plotting/waveform"
)

const (
	stepsPerTable = 12
	maxSteps      = 10 * stepsPerTable // in the step tables of a view; the last ones are kept
	maxDrawn      = 24                 // rows in the waveform of a view
)

// A Trace is a run with the rows to show of it.
type Trace struct {
	Run  *trace.Trace
	Rows []trace.Row // usually Run.Rows()
	// Failure names what fails at the last step, if anything does.
	Failure string
	// Focus names the signals that the failure is about. They are bold, and drawn first if there is no room for all.
	Focus []string
}

// View returns the waveform, the step table, and the values that do not depend on the step.
func (t Trace) View() plotting.View {
	var page plotting.Page
	switch rows := t.changing(); {
	case len(rows) == 0:
	case t.Run.Len() == 1:
		page = t.stepTables()
	default:
		drawn := t
		drawn.Rows = t.foremost(rows)
		wave := drawn.Waveform()
		if len(drawn.Rows) < len(rows) {
			wave.Title = fmt.Sprintf("%d of %d signals; the step table has them all", len(drawn.Rows), len(rows))
		}
		page = plotting.Page{Unprinted(wave), plotting.Fold("Step table, with changes marked", t.stepTables())}
	}
	page = append(page, t.facts("Values", t.Constants()), t.facts("At the assertion", t.Run.AtFailure), t.facts("Function values that matter", t.Functions()))
	if t.Run.Partial {
		page = append(page, plotting.Note("The replay could try a quantifier at only some of its values."))
	}
	return page
}

func fixed(row trace.Row) bool { return row.Role == trace.Constant || row.Role == trace.Witness }

func (t Trace) changing() []trace.Row { return slices.DeleteFunc(slices.Clone(t.Rows), fixed) }

// Constants returns the rows that have one value for the whole run.
func (t Trace) Constants() []trace.Fact {
	var facts []trace.Fact
	for _, row := range t.Rows {
		if fixed(row) {
			facts = append(facts, trace.Fact{Name: row.Name, Value: row.Values[0]})
		}
	}
	return facts
}

// Functions returns the function values that matter, in order of name.
func (t Trace) Functions() []trace.Fact {
	facts := t.Run.Functions()
	slices.SortStableFunc(facts, func(a, b trace.Fact) int { return strings.Compare(a.Name, b.Name) })
	return facts
}

func (t Trace) inFocus(row trace.Row) bool {
	return slices.ContainsFunc(t.Focus, func(name string) bool {
		rest, found := strings.CutPrefix(row.Name, name)
		return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
	})
}

// foremost chooses the rows to draw, and keeps their order: those in focus, then inputs, then those that change.
func (t Trace) foremost(rows []trace.Row) []trace.Row {
	chosen := map[int]bool{}
	for _, wanted := range []func(trace.Row) bool{t.inFocus, func(row trace.Row) bool { return row.Role == trace.Input }, t.changes, func(trace.Row) bool { return true }} {
		for index, row := range rows {
			if len(chosen) < maxDrawn && wanted(row) {
				chosen[index] = true
			}
		}
	}
	var kept []trace.Row
	for index, row := range rows {
		if chosen[index] {
			kept = append(kept, row)
		}
	}
	return kept
}

func (t Trace) changes(row trace.Row) bool {
	for step := range row.Values {
		if t.Run.Changed(row, step) {
			return true
		}
	}
	return false
}

// Waveform draws every row that depends on the step.
func (t Trace) Waveform() waveform.Waveform {
	var wave waveform.Waveform
	for _, row := range t.changing() {
		signal := waveform.Signal{Name: row.Name, Bit: row.Sort == logic.Bool || t.Run.Store.Info(row.Sort).Width == 1, Strong: t.inFocus(row)}
		for _, value := range row.Values {
			signal.Values = append(signal.Values, t.Run.Format(value))
		}
		wave.Signals = append(wave.Signals, signal)
	}
	if t.Failure != "" {
		wave.Mark = &waveform.Mark{Step: t.Run.Len() - 1, Label: t.Failure + " fails"}
	}
	return wave
}

// Table returns every row that depends on the step, with a column for each step and the changes marked.
func (t Trace) Table() plotting.Table { return t.table(0, t.Run.Len()) }

func (t Trace) table(from, to int) plotting.Table {
	table := plotting.Table{Columns: []string{"step"}, MaxRows: -1}
	for step := from; step < to; step++ {
		table.Columns = append(table.Columns, strconv.Itoa(step))
	}
	for _, row := range t.changing() {
		name := plotting.Code(row.Name)
		name.Strong = t.inFocus(row)
		cells := []plotting.Cell{name}
		for step := from; step < to; step++ {
			entry := plotting.Code(t.Run.Format(row.Values[step]))
			entry.Marked = t.Run.Changed(row, step)
			cells = append(cells, entry)
		}
		table.Add(cells...)
	}
	return table
}

func (t Trace) stepTables() plotting.Page {
	var page plotting.Page
	first := max(0, t.Run.Len()-maxSteps)
	if first > 0 {
		page = append(page, plotting.Note(fmt.Sprintf("Steps 0 to %d are left out; the JSON and the VCD have them.", first-1)))
	}
	for from := first; from < t.Run.Len(); from += stepsPerTable {
		page = append(page, t.table(from, min(from+stepsPerTable, t.Run.Len())))
	}
	return page
}

// facts shows values several to a line, folded if there are many.
func (t Trace) facts(title string, facts []trace.Fact) plotting.View {
	const width, mostUnfolded, most = 100, 10, 400
	if len(facts) == 0 {
		return nil
	}
	var lines []string
	for _, fact := range facts[:min(len(facts), most)] {
		text := fact.Name + " = " + t.Run.Format(fact.Value)
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(text) < width {
			lines[last] += ",   " + text
		} else {
			lines = append(lines, text)
		}
	}
	if len(facts) > most {
		lines = append(lines, fmt.Sprintf("and %d more", len(facts)-most))
	}
	return plotting.Details{Summary: title, Body: plotting.Page{plotting.CodeBlock(strings.Join(lines, "\n"))}, Open: len(facts) <= mostUnfolded}
}
