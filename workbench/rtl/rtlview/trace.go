package rtlview

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"assay/engines/bugfix"
	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/cause"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/replay"
	"assay/engines/trace"
	"assay/plotting"
	"assay/plotting/waveform"
	"assay/workbench/result"
)

// maxShown is how many cycles a trace shows unasked.
const maxShown = 240

// A Run is a run of a design as package result shows it.
type Run struct {
	*replay.Run
	usual []Row
	lines *Lines
	// Counterexample is set if the run is one, or if it hits a cover. Cause then slices it.
	Counterexample *bugfix.Counterexample
	Cause          func() *cause.Slice
}

// RunOf returns the run of a trace that this package has made.
func RunOf(t *result.Trace) *Run {
	if deferred, isDeferred := t.Run.(deferredRun); isDeferred {
		return deferred.load()
	}
	return t.Run.(*Run)
}

// Usual implements result.Run.
func (r *Run) Usual() []result.Row { return r.shown(r.usual) }

// Rows implements result.Run. With no names it has every port and register.
func (r *Run) Rows(_ context.Context, names []string) ([]result.Row, error) {
	if len(names) == 0 {
		return r.shown(plainRows(r.Graph, portsAndRegisters(r.Run))), nil
	}
	rows, err := rowsOf(r.Graph, names)
	return r.shown(rows), err
}

// Whole implements result.Run.
func (r *Run) Whole(_ context.Context, name string) (result.Row, error) {
	row, err := parseRow(r.Graph, name)
	if err != nil {
		return result.Row{}, err
	}
	return r.shown([]Row{row})[0], nil
}

// WriteVCD implements result.Run. It writes the ports and the registers, whatever is shown.
func (r *Run) WriteVCD(w io.Writer, _ []result.Row) error { return r.Run.WriteVCD(w) }

func (r *Run) shown(rows []Row) []result.Row {
	shown := make([]result.Row, len(rows))
	for index, row := range rows {
		role := trace.Expression
		switch r.Graph.At(row.node).Op {
		case graph.Input:
			role = trace.Input
		case graph.State:
			role = trace.State
		default:
		}
		shown[index] = result.Row{
			Name: row.Name, Role: role, Bit: row.width == 1, Width: row.width,
			Origin: func(cycle int) waveform.Origin { return r.origin(row, cycle) },
			Text:   func(cycle int) string { return digits(row.At(r.Run, cycle)) },
			Value:  func(cycle int) (starlark.Value, error) { return bitsValue(row.At(r.Run, cycle)), nil },
		}
	}
	return shown
}

// origin returns the statement that gave a row its value in a cycle, or else the signal's declaration.
func (r *Run) origin(row Row, cycle int) waveform.Origin {
	at, bit := row.declared, 0
	if cycle > 0 {
		changed := row.At(r.Run, cycle).Xor(row.At(r.Run, cycle-1))
		bit = int(changed.Big().TrailingZeroBits())
	}
	if statement := cause.Origin(r.Run, row.node, row.low+bit, cycle); statement != 0 {
		at = r.Graph.Statements[statement].Span.Start
	}
	return waveform.Origin{Place: place(at.File, at.Line), Text: r.lines.LineText(at.File, at.Line)}
}

// bitsValue returns an unsigned int, or None if a bit is unknown.
func bitsValue(value bitvec.Value) starlark.Value {
	if !value.Known() {
		return starlark.None
	}
	return starlark.MakeBigInt(value.Big())
}

// signals are those worth a waveform, with the text of the property, whose own are bold.
type signals struct {
	names    []string
	property string
	chosen   []Row // by the user, in place of names
}

// newTrace shows a window with a few cycles on each side, or all of a short run.
func newTrace(run *replay.Run, shown signals, window *waveform.Window) *result.Trace {
	const margin, short = 3, 30
	rows := shown.chosen
	if rows == nil {
		rows = withoutCopies(run.Graph, plainRows(run.Graph, shown.names), shown.property)
	}
	if len(rows) == 0 {
		rows = plainRows(run.Graph, portsAndRegisters(run))
	}
	t := &result.Trace{
		Run: &Run{Run: run, usual: rows, lines: NewLines(run.Graph)}, StepName: run.Graph.Timing.Unit(),
		To: min(run.Len(), maxShown), Window: window,
	}
	t.Focus = strings.FieldsFunc(shown.property, func(r rune) bool { return strings.ContainsRune(" \t\n!~&|^=<>+-*?:,(){}[]\\", r) })
	if window == nil {
		return t
	}
	window.To = min(window.To, run.Len()-1)
	if run.Len() > short {
		t.To = min(window.To+margin+1, run.Len())
		t.From = max(0, window.From-margin, t.To-1-maxShown)
	}
	return t
}

// counterexampleTrace shows a run that ends in an event, "fails" or "is hit". inputs are the phrases of departures, if there are any.
func counterexampleTrace(c *bugfix.Counterexample, shown signals, event string, inputs []string) *result.Trace {
	const lead = 40
	t := newTrace(c.Run, shown, &waveform.Window{From: c.Match.Start, To: c.Match.End, Label: "window"})
	t.Mark = &waveform.Mark{Step: c.Match.End, Label: event}
	// What sets a failure up matters too, from where the run is no longer the test's.
	if c.Origin != bugfix.FromTest {
		t.From = min(t.From, max(c.Departs-1, c.Match.Start-lead, 0))
	}
	run := RunOf(t)
	run.Counterexample, run.Cause = c, c.Cause
	t.Before = plotting.Page{plotting.Paragraph(provenance(c, inputs)), differencesView(c)}
	if c.Origin != bugfix.FromArbitrary {
		lines := plotting.Fold("The lines that lead to it", CauseView(run))
		t.After = plotting.Page{plotting.Unprinted(lines, benchView(c))}
	}
	return t
}

func differencesView(c *bugfix.Counterexample) plotting.View {
	if len(c.Differences) == 0 {
		return nil
	}
	table := plotting.Table{Columns: []string{"register", "in the test", "needed to fail"}}
	for _, d := range c.Differences {
		table.Add(plotting.Code(d.Register), plotting.Code(d.Observed), plotting.Code(d.Needed))
	}
	return table
}

// CauseView returns the source with the lines that decide a counterexample marked by cycle.
func CauseView(run *Run) plotting.View {
	lines := run.Cause().Lines
	if len(lines) == 0 {
		return plotting.Note("No statement has a part in it: the property reads only inputs and what the run starts with.")
	}
	return listings(run.Graph, lineMarks(lines),
		"Data flows into the property, and control decides which statements run. @ gives the cycles.")
}

// departures names the inputs in which a counterexample differs from the test that it follows, with the cycles.
func departures(c *bugfix.Counterexample, test *replay.Run) (found []string) {
	const most = 6
	var inputs []graph.Signal
	for _, signal := range test.Graph.Signals {
		if signal.Direction == graph.In && signal.Node != test.Clock.Node {
			inputs = append(inputs, signal)
		}
	}
	cycles := make([][]int, len(inputs))
	for cycle := c.Departs; cycle < min(c.Run.Len(), test.Len()-c.Offset); cycle++ {
		for index, input := range inputs {
			if c.Run.Value(input.Node, cycle).Conflicts(test.Value(input.Node, cycle+c.Offset)) {
				cycles[index] = append(cycles[index], cycle)
			}
		}
	}
	for index, input := range inputs {
		if cycles[index] != nil {
			found = append(found, input.Name+" in "+cycleList(cycles[index]))
		}
	}
	if len(found) > most {
		return append(slices.Clip(found[:most]), fmt.Sprint(len(found)-most, " more"))
	}
	return found
}

// provenance says where a counterexample comes from, and what confirmed it.
func provenance(c *bugfix.Counterexample, departures []string) string {
	var text string
	switch {
	case c.Origin == bugfix.FromTest:
		text = "This is the test's own run."
	case c.Origin == bugfix.FromObserved && len(departures) > 0:
		text = "This run follows the test, except for " + strings.Join(departures, "; ") + "."
	case c.Origin == bugfix.FromObserved:
		text = fmt.Sprintf("This run follows the test, and has inputs of its own from cycle %d.", c.Departs)
	case c.Origin == bugfix.FromReset:
		text = "This run starts at power-up."
	default:
		return "Cycle 0 is an arbitrary state, which may be unreachable, so this run is no evidence of a bug."
	}
	if c.OnPath {
		text += " Its window takes the test's control path."
	}
	if c.Offset > 0 {
		text += fmt.Sprintf(" Its cycle 0 is cycle %d of the test.", c.Offset)
	}
	switch {
	case c.Simulator != "" && c.Simulator != "none":
		return text + " " + c.Simulator + " ran its test bench and saw the same."
	case c.Unconfirmed != "":
		return text + " Assay replayed it, but no simulator confirmed it: " + strings.TrimSuffix(OneLine(c.Unconfirmed, 300), ".") + "."
	}
	return text + " Assay replayed it; no simulator was run."
}

func benchView(c *bugfix.Counterexample) plotting.View {
	const title, mostShown = "Its test bench", 8000
	if len(c.Bench.Text) > mostShown {
		return plotting.Fold(title, plotting.Note("It is too long to show. trace.testbench(path) or --out writes it."))
	}
	return plotting.Fold(title, plotting.CodeBlock(c.Bench.Text))
}
