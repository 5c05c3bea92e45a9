// Package correspond is correspondence checking by flushing as cells meet it: the parameters
// and the result, which are the same for Verilog and UCLID5. Package flushing has the method.
package correspond

import (
	"slices"

	"go.starlark.net/starlark"

	"assay/engines/check"
	"assay/engines/flushing"
	"assay/engines/logic"
	"assay/engines/trace"
	"assay/plotting"
	"assay/plotting/waveform"
	"assay/workbench/cell"
	"assay/workbench/result"
)

// Summary and Details describe the method.
const (
	Summary = "Proves by flushing that this pipeline does what a specification does, which takes one step at a time."
	Details = "It checks four claims: `drains`, `starts`, `commutes` and `progresses`. [Pipelines](../pipelines.md) says what " +
		"each means. Inputs of the same name are connected."
)

// Parameters returns those that both languages have. An expression is what the language takes for a value of the pipeline.
func Parameters(machine, expression, invariant string) []cell.Parameter {
	return []cell.Parameter{
		{Name: "specification", Doc: "a " + machine + " whose every step is one instruction"},
		{Name: "flush", Doc: "the input that keeps the pipeline from starting an instruction, such as `\"flush\"` or `\"!valid\"`"},
		{Name: "shared", Default: "None", Doc: "the specification's state to compare: a list of names that both have, or a dict " +
			"from each to " + expression + " of the pipeline; None takes all of it, by name"},
		{Name: "ready", Default: "None", Doc: "the inputs that let the pipeline move, such as `\"grant && !wait\"`; " +
			"they are held while it drains and while progress is awaited, and are otherwise free"},
		{Name: "issue", Default: "None", Doc: expression + " that holds in just the cycles that stand for a step. With None any " +
			"cycle may or, if the specification has inputs, each that is ready and does not flush must"},
		{Name: "invariants", Default: "None", Doc: invariant + ", or a list of them, to prove first and then rely on; " +
			"None takes all that the pipeline has"},
		{Name: "depth", Default: "None", Doc: "the cycles of flushing; None finds the least, up to 12"},
		{Name: "patience", Default: "None", Doc: "the cycles within which a step must come; None finds the least, up to 2 × depth + 2"},
		{Name: "search", Default: "None", Doc: "how many cycles after the start are searched for a real failure; " +
			"None is 2 × depth + 2, or at least 10"},
		{Name: "width", Default: "1", Doc: "the most steps that one cycle may stand for"},
	}
}

// Options returns how a call drives the pipeline.
func Options(call *cell.Call) flushing.Options {
	options := flushing.Options{Flush: call.String("flush"), Width: call.IntIn("width", 1, flushing.MaxWidth)}
	if call.Given("ready") {
		options.Ready = call.String("ready")
	}
	cycles := func(name string) int {
		if !call.Given(name) {
			return 0
		}
		return call.IntIn(name, 1, flushing.MaxCycles)
	}
	options.Depth, options.Patience, options.Search = cycles("depth"), cycles("patience"), cycles("search")
	return options
}

// Shared returns the call's pairs of a name in the specification and a text about the pipeline. It is nil only for None.
func Shared(call *cell.Call) [][2]string {
	if !call.Given("shared") {
		return nil
	}
	pairs := [][2]string{}
	dict, isDict := call.Value("shared").(*starlark.Dict)
	if !isDict {
		for _, name := range call.Strings("shared") {
			pairs = append(pairs, [2]string{name, name})
		}
		return pairs
	}
	for key, value := range dict.Entries() {
		name, isName := starlark.AsString(key)
		text, isText := starlark.AsString(value)
		if !isName || !isText {
			call.Reject("shared", "a list of names, or a dict from names to strings")
		}
		pairs = append(pairs, [2]string{name, text})
	}
	return pairs
}

// A Report is the result of a correspondence check.
type Report struct {
	*result.Result
	found *flushing.Result
}

type reportFields struct {
	Depth    *int `json:"flush_depth"`
	Patience *int `json:"patience"`
	Laws     int  `json:"laws"`
}

type traceFields struct {
	Differences []differenceFields `json:"differences,omitempty"`
}

type differenceFields struct {
	Name   string            `json:"name"`
	Values map[string]string `json:"values"`
}

// NewReport prepares a result whose traces read expressions in a scope. They show the given signals or, with none, all.
func NewReport(found *flushing.Result, store *logic.Store, scope result.Scope, shown []trace.Signal, stepName string) *Report {
	fields := reportFields{Depth: known(found.Depth), Patience: known(found.Patience), Laws: found.Laws}
	shared := &result.Result{Result: found.Result, Store: store, Fields: fields}
	shared.TraceOf = func(witness *check.Check) *result.Trace {
		run := result.NewTrace(witness.Trace, scope, shown).Ending(witness)
		run.StepName = stepName
		if failure := found.Failures[witness]; failure != nil {
			explain(run, witness, failure)
		}
		return run
	}
	return &Report{shared, found}
}

func known(count int) *int {
	if count < 0 {
		return nil
	}
	return &count
}

// explain marks the cycle that a claim is about and those of flushing, and puts the states that differ before the waveform.
func explain(run *result.Trace, witness *check.Check, failure *flushing.Failure) {
	run.Mark.Step = witness.Step
	if failure.Flushing >= 0 {
		run.Window = &waveform.Window{From: failure.Flushing, To: run.Run.Len() - 1, Label: "flushing"}
	}
	if len(failure.Differences) == 0 {
		return
	}
	table := plotting.Table{Columns: slices.Concat([]string{"shared state"}, failure.Titles)}
	var fields traceFields
	for _, difference := range failure.Differences {
		row, values := []plotting.Cell{plotting.Code(difference.Name)}, map[string]string{}
		for index, value := range difference.Values {
			values[failure.Titles[index]] = witness.Trace.Format(value)
			row = append(row, plotting.Code(witness.Trace.Format(value)))
		}
		table.Add(row...)
		fields.Differences = append(fields.Differences, differenceFields{difference.Name, values})
		run.Focus = append(run.Focus, difference.Name)
	}
	run.Before, run.Fields = append(run.Before, table), fields
}

// Class describes the result to cells. Its traces are of the given class.
func Class(name string, traces *cell.Class[*result.Trace]) *cell.Class[*Report] {
	count := func(name, doc string, get func(*flushing.Result) int) cell.Attribute[*Report] {
		return cell.Attribute[*Report]{Name: name, Doc: doc, Get: func(r *Report) starlark.Value {
			if get(r.found) < 0 {
				return starlark.None
			}
			return cell.Int(get(r.found))
		}}
	}
	class := result.Class[*Report](name, "The result of `corresponds`.", traces)
	class.Attributes = append(class.Attributes,
		count("depth", "the cycles of flushing that drain the pipeline, or None", func(r *flushing.Result) int { return r.Depth }),
		count("patience", "the cycles within which a step comes, or None", func(r *flushing.Result) int { return r.Patience }),
		count("laws", "how many laws of the operators the term-level proofs rely on", func(r *flushing.Result) int { return r.Laws }),
		cell.Attribute[*Report]{
			Name: "differences", Get: (*Report).differences,
			Doc: "after a claim has failed, a dict for each part of the shared state that differs, with its value in each state compared",
		})
	return class
}

func (r *Report) differences() starlark.Value {
	witness := r.Failure()
	failure := r.found.Failures[witness]
	if failure == nil {
		return starlark.NewList(nil)
	}
	return cell.List(failure.Differences, func(difference flushing.Difference) starlark.Value {
		entries := []cell.Entry{{Key: "name", Value: cell.String(difference.Name)}}
		for index, value := range difference.Values {
			entries = append(entries, cell.Entry{Key: failure.Titles[index], Value: result.Value(witness.Trace, value)})
		}
		return cell.Dict(entries...)
	})
}
