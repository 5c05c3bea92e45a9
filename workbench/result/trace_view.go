package result

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"assay/engines/trace"
	"assay/plotting"
	"assay/plotting/waveform"
)

const (
	stepsPerTable = 12
	maxTabulated  = 10 * stepsPerTable // steps in the tables of a view; the last ones are kept
	maxDrawn      = 24                 // rows in the waveform of a view

	// A result shows several traces, and must stay within what a browser can take.
	maxTabulatedBytes = 150 << 10 // of the tables as text; the last table is kept whatever it takes
	maxMarkedUp       = 1500      // values; more are shown as text, since markup takes twenty times the room
)

// View returns the trace's title, if it has one, and its body.
func (t *Trace) View() plotting.View {
	if t.Title == "" {
		return t.Body()
	}
	return plotting.Page{plotting.Heading(t.Title), t.Body()}
}

// Body returns the waveform, the step table, and the values that do not depend on the step.
func (t *Trace) Body() plotting.View {
	page := plotting.Page{t.Before}
	switch rows := t.varying(); {
	case len(rows) == 0:
	case t.Run.Len() == 1:
		page = append(page, t.stepTables())
	default:
		wave := t.Waveform()
		drawn := t.foremost(rows)
		for index := range wave.Signals {
			wave.Signals[index].ViewerOnly = !drawn[index]
		}
		if len(drawn) < len(rows) {
			wave.Title = fmt.Sprintf("%d of %d signals; the step table has them all", len(drawn), len(rows))
		}
		page = append(page, plotting.Unprinted(wave), plotting.Fold("Step table, with changes marked", t.stepTables()))
	}
	if t.Loop > 0 {
		page = append(page, plotting.Paragraph(fmt.Sprintf("After %s %d the run goes back to %[1]s %[3]d, and repeats for ever.",
			t.stepName(), t.Run.Len()-1, t.loopStart())))
	}
	functions, atFailure := t.facts()
	slices.SortStableFunc(functions, func(a, b Fact) int { return strings.Compare(a.Name, b.Name) })
	page = append(page, factsView("Values", t.Constants()), factsView("At the assertion", atFailure),
		factsView("Function values that matter", functions))
	if t.Partial {
		page = append(page, plotting.Note("The replay could try a quantifier at only some of its values."))
	}
	return append(page, t.After)
}

func (t *Trace) inFocus(row Row) bool {
	return slices.ContainsFunc(t.Focus, func(name string) bool {
		rest, found := strings.CutPrefix(row.Name, name)
		return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
	})
}

func (t *Trace) changes(row Row) bool { return len(slices.Compact(row.texts(t.From, t.end()))) > 1 }

// foremost returns the indices of the rows to draw: those in focus, then inputs, then those that change.
func (t *Trace) foremost(rows []Row) map[int]bool {
	isInput := func(row Row) bool { return row.Role == trace.Input }
	chosen := map[int]bool{}
	for _, wanted := range []func(Row) bool{t.inFocus, isInput, t.changes, func(Row) bool { return true }} {
		for index, row := range rows {
			if len(chosen) < maxDrawn && wanted(row) {
				chosen[index] = true
			}
		}
	}
	return chosen
}

// Waveform draws every row that depends on the step.
func (t *Trace) Waveform() waveform.Waveform {
	wave := waveform.Waveform{StepName: t.StepName, FirstStep: t.From, Whole: t.Chosen}
	for _, row := range t.varying() {
		signal := waveform.Signal{
			Name: row.Name, Values: row.texts(t.From, t.end()), Bit: row.Bit, Width: row.Width, Strong: t.inFocus(row),
		}
		if row.Origin != nil {
			signal.Origin = func(index int) waveform.Origin { return row.Origin(t.From + index) }
		}
		wave.Signals = append(wave.Signals, signal)
	}
	window, last := t.Window, t.end()-1
	if t.Loop > 0 {
		window = &waveform.Window{From: t.loopStart(), To: t.Run.Len() - 1, Label: "repeats for ever"}
	}
	if window != nil && window.To >= t.From && window.From <= last {
		wave.Window = &waveform.Window{From: max(window.From, t.From), To: min(window.To, last), Label: window.Label}
	}
	if t.Mark != nil && t.Mark.Step >= t.From && t.Mark.Step <= last {
		wave.Mark = t.Mark
	}
	return wave
}

// Table returns every row that depends on the step, with a column for each step and the changes marked.
func (t *Trace) Table() plotting.Table { return t.table(t.From, t.end()) }

func (t *Trace) table(from, to int) plotting.Table {
	table := plotting.Table{Columns: []string{t.stepName()}, MaxRows: -1}
	for step := from; step < to; step++ {
		heading := strconv.Itoa(step)
		if t.Loop > 0 && step == t.loopStart() {
			heading = "↻" + heading
		}
		table.Columns = append(table.Columns, heading)
	}
	for _, row := range t.varying() {
		name := plotting.Code(row.Name)
		name.Strong = t.inFocus(row)
		cells, before := []plotting.Cell{name}, row.Text(max(from-1, 0))
		for _, text := range row.texts(from, to) {
			entry := plotting.Code(text)
			entry.Marked = text != before
			cells, before = append(cells, entry), text
		}
		table.Add(cells...)
	}
	return table
}

func (t *Trace) stepTables() plotting.Page {
	first := max(t.From, t.end()-maxTabulated)
	if t.Chosen {
		first = t.From
	}
	var page plotting.Page
	for from := first; from < t.end(); from += stepsPerTable {
		page = append(page, t.table(from, min(from+stepsPerTable, t.end())))
	}
	if (t.end()-first)*len(t.varying()) > maxMarkedUp {
		var texts []string
		room := maxTabulatedBytes
		for _, table := range slices.Backward(page) {
			text := plotting.PlainText(table)
			room -= len(text)
			if room < 0 && texts != nil && !t.Chosen {
				break
			}
			texts = append(texts, text)
		}
		first += stepsPerTable * (len(page) - len(texts))
		slices.Reverse(texts)
		page = plotting.Page{plotting.Aligned{CodeBlock: plotting.CodeBlock(strings.Join(texts, "\n\n"))}}
	}
	if first > t.From {
		note := fmt.Sprintf("This leaves out %ss %d to %d; table() and the VCD have them.", t.stepName(), t.From, first-1)
		return append(plotting.Page{plotting.Note(note)}, page...)
	}
	return page
}

// factsView shows values several to a line, folded if there are many.
func factsView(title string, facts []Fact) plotting.View {
	const width, mostUnfolded, most = 100, 10, 400
	if len(facts) == 0 {
		return nil
	}
	var lines []string
	for _, fact := range facts[:min(len(facts), most)] {
		text := fact.Name + " = " + fact.Text
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(text) < width {
			lines[last] += ",   " + text
		} else {
			lines = append(lines, text)
		}
	}
	if len(facts) > most {
		lines = append(lines, fmt.Sprintf("and %d more", len(facts)-most))
	}
	body := plotting.Page{plotting.CodeBlock(strings.Join(lines, "\n"))}
	return plotting.Details{Summary: title, Body: body, Open: len(facts) <= mostUnfolded}
}
