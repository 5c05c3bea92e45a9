// Package rtl is the cell module for Verilog designs and their bug fixes. It turns arguments into calls
// of the engines, and their results into objects. Packages result and rtlview have the views.
// `assay check` and `assay bugfix` call the same functions.
package rtl

import (
	"slices"

	"go.starlark.net/starlark"

	"assay/engines/base/budget"
	"assay/engines/formal"
	"assay/engines/rtl/reset"
	"assay/engines/rtl/testbench"
	"assay/workbench/cell"
	"assay/workbench/listing"
	"assay/workbench/result"
)

// Module describes what cells reach as rtl.
func Module() cell.Module { return module(elaborated) }

// CommandModule is Module for a command that checks a design as soon as it is loaded.
// Its load only reads the files, since the check elaborates them anyway.
func CommandModule() cell.Module { return module(onlyRead) }

func module(load loader) cell.Module {
	return cell.Module{
		Name:      "rtl",
		Summary:   "Verilog and SystemVerilog designs: whether assertions hold, and whether a fixed bug can come back.",
		Functions: append(loadFunctions(load), sbyFunction(), classifyFunction()),
		Magics:    []cell.Function{designMagic()},
		Classes: []cell.Described{
			designClass(), listing.Class(), reportClass(), result.CheckClass(), traceClass(), causeClass(), sbyClass(), sbyResultClass(),
			correspondenceClass(), pipelineTraceClass(), termLevelClass(),
			fixClass(), pathClass(), windowClass(), executedClass(), sliceClass(), preconditionClass(), beforeClass(),
		},
	}
}

// resetWords say what a function does when it is given no reset, and no length of it.
type resetWords struct{ reset, cycles string }

// withChecking adds the parameters of every function that checks a property.
func withChecking(words resetWords, parameters ...cell.Parameter) []cell.Parameter {
	return result.WithSolver(append(slices.Clip(parameters), []cell.Parameter{{
		Name: "show", Default: "None", Doc: "a signal or a list of them, to show in waveforms in place of the usual ones",
		Flag: cell.Flag{Kind: cell.Separated, Placeholder: "SIGNAL,..."},
	}, {
		Name: "assume", Default: "None", Flag: cell.Flag{Kind: cell.Repeated, Placeholder: "P"},
		Doc: "SVA text or a label, or a list of them, that every run is taken to meet in every cycle. The source's own `assume` always apply",
	}, {
		Name: "clock", Default: "None", Doc: "such as `\"clk\"` or `\"negedge clk\"`; None takes that of the property",
		Flag: cell.Flag{Placeholder: "SIGNAL"},
	}, {
		Name: "reset", Default: "None", Flag: cell.Flag{Placeholder: "EXPRESSION"},
		Doc: "the inputs to hold as runs start, such as `\"rst\"` or `\"!rst_n\"`, or `\"none\"`; " + words.reset,
	}, {
		Name: "reset_cycles", Default: "None", Doc: "how long to hold them; " + words.cycles, Flag: cell.Flag{Kind: cell.Integer},
	}, {
		Name: "confirm", Default: "True",
		Doc: "whether a simulator runs each counterexample, and is compared with the model before a proof stands",
	}}...)...)
}

func synthesisParameter() cell.Parameter {
	return cell.Parameter{
		Name: "synthesis", Default: "False",
		Doc: "whether to accept synthesis's reading where a simulator's differs, as in a race; each such place is listed as an assumption",
	}
}

func simulatorParameter() cell.Parameter {
	return cell.Parameter{
		Name: "simulator", Default: "None", Choices: []string{"icarus", "verilator"},
		Doc: `"icarus", or "verilator", which reads more of SystemVerilog but takes seconds to build; None takes Icarus`,
	}
}

func effortParameter(unasked string) cell.Parameter {
	return cell.Parameter{
		Name: "effort", Default: "None", Flag: cell.Flag{Kind: cell.Seconds},
		Doc: "about how many seconds to search for an invariant; " + unasked +
			". The work is counted and not timed, so that results repeat",
	}
}

// readingOf returns the options that say how a design's runs are read.
func readingOf(call *cell.Call) formal.Options {
	return formal.Options{
		Clock: optionalString(call, "clock"), Synthesis: call.Bool("synthesis"),
		Reset: optionalString(call, "reset"), ResetCycles: optionalCount(call, "reset_cycles", reset.MaxCycles),
	}
}

func optionsOf(call *cell.Call) formal.Options { return withMethods(call, readingOf(call)) }

// withMethods adds the options that say by what means a design is checked.
func withMethods(call *cell.Call, options formal.Options) formal.Options {
	options.Check, options.NoSimulator = result.Options(call), !call.Bool("confirm")
	if call.Given("simulator") {
		options.Simulator = testbench.Icarus
		if call.Choice("simulator", "icarus", "verilator") == "verilator" {
			options.Simulator = testbench.Verilator
		}
		if options.NoSimulator {
			call.Reject("simulator", "none, since confirm is off")
		}
	}
	if call.Takes("effort") && call.Given("effort") {
		seconds := call.Float("effort")
		if seconds <= 0 {
			call.Reject("effort", "a positive number of seconds")
		}
		options.Check.Work = max(1, budget.Work(min(seconds, 1e9)*float64(budget.Second)))
	}
	return options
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
