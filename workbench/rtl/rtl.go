// Package rtl is the cell module for Verilog designs and their bug fixes. It turns
// arguments into calls of the engines, and their results into objects. Package
// fixview has the views, which `assay bugfix` shows too.
package rtl

import (
	"fmt"
	"slices"
	"time"

	"go.starlark.net/starlark"

	"assay/engines/bugfix"
	"assay/engines/solver/auto"
	"assay/workbench/cell"
	"assay/workbench/listing"
)

// Module describes what cells reach as rtl.
func Module() cell.Module {
	return cell.Module{
		Name:      "rtl",
		Summary:   "Verilog and SystemVerilog designs: whether a fixed bug can come back, and whether assertions hold.",
		Functions: append(loadFunctions(), classifyFunction()),
		Magics:    []cell.Function{designMagic()},
		Classes: []cell.Described{
			designClass(), listing.Class(), fixClass(), pathClass(), windowClass(), executedClass(), sliceClass(),
			preconditionClass(), beforeClass(), reportClass(), traceClass(),
		},
	}
}

// withChecking adds the parameters of every function that checks a property.
func withChecking(parameters ...cell.Parameter) []cell.Parameter {
	return append(slices.Clip(parameters),
		cell.Parameter{Name: "show", Default: "None", Doc: "a signal or a list of them, to show in waveforms in place of the usual ones"},
		cell.Parameter{Name: "assume", Default: "None", Doc: "SVA text or a label, or a list of them, that every run is taken to meet. The source's own `assume property` always apply"},
		cell.Parameter{Name: "clock", Default: "None", Doc: "such as `\"clk\"` or `\"negedge clk\"`; None takes that of the property"},
		cell.Parameter{Name: "reset", Default: "None", Doc: "the inputs to hold at the start of a search from reset, such as `\"rst\"` or `\"!rst_n\"`, or `\"none\"`; None finds them"},
		cell.Parameter{Name: "reset_cycles", Default: "None", Doc: "how long to hold them; None takes as long as it needs"},
		cell.Parameter{Name: "confirm", Default: "True", Doc: "whether to run a counterexample's test bench in a simulator"},
		cell.Parameter{Name: "solver", Default: `"auto"`, Doc: `"auto", "embedded", "z3" or "cvc5"`}, cell.Timeout())
}

func optionsOf(call *cell.Call) (bugfix.Options, error) {
	factory, err := auto.Named(call.Choice("solver", "auto", "embedded", "z3", "cvc5"))
	return bugfix.Options{
		Solver: factory, Clock: optionalString(call, "clock"), Reset: optionalString(call, "reset"),
		ResetCycles: optionalCount(call, "reset_cycles", bugfix.MaxDepth), NoSimulator: !call.Bool("confirm"),
	}, err
}

func effortParameter() cell.Parameter {
	return cell.Parameter{Name: "effort", Default: "None", Doc: fmt.Sprintf("about how many seconds to search for an invariant; None means %.0f. "+
		"The work is counted and not timed, so that results repeat", bugfix.DefaultEffort.Seconds())}
}

func effortOf(call *cell.Call) time.Duration {
	if !call.Given("effort") {
		return 0
	}
	seconds := call.Float("effort")
	if seconds <= 0 {
		call.Reject("effort", "a positive number of seconds")
	}
	return max(1, time.Duration(min(seconds, 1e9)*float64(time.Second)))
}

func optionalString(call *cell.Call, name string) string {
	if !call.Given(name) {
		return ""
	}
	return call.String(name)
}

func optionalStrings(call *cell.Call, name string) []string {
	if !call.Given(name) {
		return nil
	}
	return call.Strings(name)
}

func optionalPaths(call *cell.Call, name string) []string {
	if !call.Given(name) {
		return nil
	}
	return call.Paths(name)
}

// optionalCount returns 0 for None, which the engines take as their default.
func optionalCount(call *cell.Call, name string, most int) int {
	if !call.Given(name) {
		return 0
	}
	return call.IntIn(name, 1, most)
}

// wrapped ends a function with what an engine returned.
func wrapped[T any](class *cell.Class[T], value T, err error) (starlark.Value, error) {
	if err != nil {
		return nil, err
	}
	return class.New(value), nil
}

func entry(key string, value starlark.Value) cell.Entry { return cell.Entry{Key: key, Value: value} }

func stringList(items []string) starlark.Value { return cell.List(items, cell.String) }
func intList(items []int) starlark.Value       { return cell.List(items, cell.Int) }

func stringOrNone[T ~string](text T) starlark.Value {
	if text == "" {
		return starlark.None
	}
	return cell.String(text)
}

func pathParameter() cell.Parameter {
	return cell.Parameter{Name: "path", Default: "None", Doc: "the file to write; None returns the text"}
}
