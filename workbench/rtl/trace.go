package rtl

import (
	"errors"
	"fmt"
	"strings"

	"go.starlark.net/starlark"

	"assay/engines/bugfix"
	"assay/engines/rtl/bitvec"
	"assay/workbench/cell"
	"assay/workbench/display"
	"assay/workbench/rtl/fixview"
)

type trace = *fixview.Trace

// maxListed is the longest run whose values are an attribute, which must be quick to get.
const maxListed = 2000

func traceValue(t trace) starlark.Value {
	if t == nil {
		return starlark.None
	}
	return traceClass().New(t)
}

func bitsValue(value bitvec.Value) starlark.Value {
	if !value.Known() {
		return starlark.None
	}
	return starlark.MakeBigInt(value.Big())
}

// evidence makes an attribute that is None unless the trace is a counterexample.
func evidence(name, doc string, get func(*bugfix.Counterexample) starlark.Value) cell.Attribute[trace] {
	return cell.Attribute[trace]{Name: name, Doc: doc, Get: func(t trace) starlark.Value {
		if t.Counterexample == nil {
			return starlark.None
		}
		return get(t.Counterexample)
	}}
}

func traceClass() *cell.Class[trace] {
	type failure = *bugfix.Counterexample
	return &cell.Class[trace]{
		Name: "trace", Summary: "A run of a design. `trace[n]` is a dict of the values shown in cycle n, and `len(trace)` counts cycle 0.",
		Details: "Cycle n holds the values just before edge n of the clock, as SVA samples them. A value is an unsigned int, or None if a simulator would show an X in it. " +
			"Views show a word of eight bits or more in hexadecimal, as `'h5a`.",
		Attributes: []cell.Attribute[trace]{
			{Name: "values", Doc: fmt.Sprintf("a dict from each signal shown to its value in every cycle; None past %d cycles, where `eval` still works", maxListed), Get: valuesOf},
			evidence("origin", `where a counterexample starts: "test" if it is the test's own run, "observed" if it follows the test and then departs from it, "reset", or "arbitrary"`,
				func(c failure) starlark.Value { return cell.String(c.Origin) }),
			evidence("fails_at", "the cycle in which a counterexample fails", func(c failure) starlark.Value { return cell.Int(c.Match.End) }),
			evidence("on_path", "whether it takes the test's own control path, as that of a Type 3 can", func(c failure) starlark.Value { return starlark.Bool(c.OnPath) }),
			evidence("simulator", `the simulator that ran its bench and saw the failure, or "none"`, func(c failure) starlark.Value { return stringOrNone(c.Simulator) }),
			evidence("differences", "if it starts anywhere, a dict for each register that must differ from the test's state, with the value `observed` and the one `needed`", func(c failure) starlark.Value {
				return cell.List(c.Differences, func(d bugfix.Difference) starlark.Value {
					return cell.Dict(entry("register", cell.String(d.Register)), entry("observed", cell.String(d.Observed)), entry("needed", cell.String(d.Needed)))
				})
			}),
		},
		Methods: []cell.Method[trace]{{
			Name: "eval", Summary: "Returns the values of any signal.",
			Parameters: []cell.Parameter{
				{Name: "expression", Doc: "a signal's name below the top module, perhaps with constant selects, such as `\"fifo.mem[2][7:4]\"`"},
				{Name: "step", Default: "None", Doc: "the cycle; negative counts from the end, and None gives a list with every cycle"},
			},
			Example: `expect(r.trace.eval("dramRdReq", -1), 1)`, Run: eval,
		}, {
			Name: "show", Summary: "Returns the same run, showing these signals. With none, it shows every port and register.",
			Parameters: []cell.Parameter{
				{Name: "*expressions", Doc: "as `eval` takes them, or lists of them"},
				{Name: "cycles", Default: "None", Doc: "a pair (first, last) to draw and tabulate; None keeps those around the window"},
			},
			Returns: "a trace", Example: `r.trace.show("enbl", "wbHit", "buffer.addr[0]")`, Run: show,
		}, {
			Name: "table", Summary: "Returns the step table, with changes marked.", Returns: "a table",
			Run: func(t trace, _ *cell.Call) (starlark.Value, error) { return display.Table(t.Table()), nil },
		}, {
			Name: "waveform", Summary: "Returns the waveform, which can be saved.", Returns: "a picture",
			Run: func(t trace, _ *cell.Call) (starlark.Value, error) { return display.Picture(t.Waveform()), nil },
		}, {
			Name: "vcd", Summary: "Exports the whole run as a value change dump, with the ports, the registers and a clock.",
			Parameters: []cell.Parameter{pathParameter()}, Example: `r.trace.vcd("again.vcd")`,
			Run: func(t trace, call *cell.Call) (starlark.Value, error) {
				var text strings.Builder
				if err := t.Run.WriteVCD(&text); err != nil {
					return nil, err
				}
				return call.TextOrFile("path", text.String())
			},
		}, {
			Name: "testbench", Summary: "Exports a counterexample as a Verilog test bench that drives it and checks for the failure.",
			Parameters: []cell.Parameter{pathParameter()}, Example: `r.trace.testbench("again_tb.v")`,
			Run: func(t trace, call *cell.Call) (starlark.Value, error) {
				switch {
				case t.Counterexample == nil:
					return nil, errors.New("this run is no counterexample; a refuted result has one as .trace")
				case t.Counterexample.Bench.Text == "":
					return nil, errors.New("this counterexample starts from a state that may be unreachable, so it has no test bench; vcd exports it")
				}
				return call.TextOrFile("path", t.Counterexample.Bench.Text)
			},
		}},
		String: func(t trace) string { return "<trace of " + fixview.Cycles(0, t.Run.Len()-1) + ">" },
		View:   trace.View,
		Length: func(t trace) int { return t.Run.Len() },
		Item: func(t trace, cycle int) starlark.Value {
			var entries []cell.Entry
			for _, row := range t.Rows {
				entries = append(entries, entry(row.Name, bitsValue(row.At(t.Run, cycle))))
			}
			return cell.Dict(entries...)
		},
	}
}

func valuesOf(t trace) starlark.Value {
	if t.Run.Len() > maxListed {
		return starlark.None
	}
	var entries []cell.Entry
	for index, values := range t.Values(0, t.Run.Len()-1) {
		entries = append(entries, entry(t.Rows[index].Name, cell.List(values, bitsValue)))
	}
	return cell.Dict(entries...)
}

func eval(t trace, call *cell.Call) (starlark.Value, error) {
	row, err := fixview.ParseRow(t.Run.Graph, call.String("expression"))
	if err != nil {
		return nil, err
	}
	length := t.Run.Len()
	if call.Given("step") {
		return bitsValue(row.At(t.Run, (call.IntIn("step", -length, length-1)+length)%length)), nil
	}
	values := make([]starlark.Value, length)
	for cycle := range values {
		if err := call.Context.Err(); err != nil {
			return nil, err
		}
		values[cycle] = bitsValue(row.At(t.Run, cycle))
	}
	return starlark.NewList(values), nil
}

func show(t trace, call *cell.Call) (starlark.Value, error) {
	var names []string
	for _, argument := range call.Values("expressions") {
		items := []starlark.Value{argument}
		if list, err := cell.Elements(argument); err == nil {
			items = list
		}
		for _, item := range items {
			name, ok := starlark.AsString(item)
			if !ok {
				return nil, fmt.Errorf("got %s; want the names of signals as strings", cell.Brief(item))
			}
			names = append(names, name)
		}
	}
	shown, err := t.Showing(names)
	if err == nil && call.Given("cycles") {
		ends := call.Ints("cycles")
		if len(ends) != 2 || ends[0] < 0 || ends[0] > ends[1] || ends[1] >= int64(t.Run.Len()) || ends[1]-ends[0] >= maxListed {
			call.Reject("cycles", fmt.Sprintf("a pair (first, last) from 0 to %d, less than %d apart", t.Run.Len()-1, maxListed))
		}
		shown.First, shown.Last = int(ends[0]), int(ends[1])
	}
	return wrapped(traceClass(), shown, err)
}
