package rtl

import (
	"cmp"
	"context"

	"go.starlark.net/starlark"

	"assay/engines/bugfix"
	"assay/workbench/cell"
	"assay/workbench/rtl/fixview"
)

type report = *fixview.Report

func checkMethods() []cell.Method[*design] {
	parameters := func(first ...cell.Parameter) []cell.Parameter {
		return withChecking(append(first,
			cell.Parameter{Name: "properties", Default: "None", Doc: "SVA text or the label of an assertion, or a list of them; None takes every assertion in the source"},
			topParameter())...)
	}
	return []cell.Method[*design]{{
		Name: "bmc", Summary: "Looks for a violation in the first cycles after reset.", Details: "The verdict is at best `bounded`.",
		Parameters: parameters(cell.Parameter{Name: "steps", Doc: "cycles 0 to `steps` after reset are checked"}),
		Returns:    "a design_result", Example: "bug = counter.bmc(5, \"n < 2\")\nexpect(bug.trace.eval(\"n\"), [0, 1, 2])",
		Run: func(d *design, call *cell.Call) (starlark.Value, error) {
			steps := call.IntIn("steps", 0, bugfix.MaxDepth)
			return d.check(call, func(ctx context.Context, question bugfix.Question) (*bugfix.Report, error) {
				return bugfix.BMC(ctx, question, steps)
			})
		},
	}, {
		Name: "prove", Summary: "Proves the assertions from reset, for all time, or finds a violation.",
		Parameters: append(parameters(), effortParameter()), Returns: "a design_result", Example: `expect(counter.prove("n <= 5"), "proved")`,
		Run: func(d *design, call *cell.Call) (starlark.Value, error) {
			effort := effortOf(call)
			return d.check(call, func(ctx context.Context, question bugfix.Question) (*bugfix.Report, error) {
				question.Effort = effort
				return bugfix.Prove(ctx, question)
			})
		},
	}}
}

func (d *design) check(call *cell.Call, engine func(context.Context, bugfix.Question) (*bugfix.Report, error)) (starlark.Value, error) {
	options, err := optionsOf(call)
	if err != nil {
		return nil, err
	}
	question := bugfix.Question{Sources: forEngine(call, d.sources), Properties: optionalStrings(call, "properties"), Assume: optionalStrings(call, "assume"), Options: options}
	if call.Given("properties") && len(question.Properties) == 0 {
		call.Reject("properties", "at least one, or None")
	}
	question.Sources.Top = cmp.Or(optionalString(call, "top"), d.sources.Top)
	if question.Sources.Top == "" && d.graph != nil {
		question.Sources.Top = d.graph.Top
	}
	show := optionalStrings(call, "show")
	result, err := engine(call.Context, question)
	if err != nil {
		return nil, err
	}
	shown, err := fixview.NewReport(result, show)
	return wrapped(reportClass(), shown, err)
}

func reportClass() *cell.Class[report] {
	return &cell.Class[report]{
		Name: "design_result", Summary: "The result of `bmc` or `prove`.",
		Attributes: []cell.Attribute[report]{
			{Name: "verdict", Doc: "the weakest of the properties' verdicts", Get: func(r report) starlark.Value { return cell.String(r.Verdict.String()) }},
			{Name: "summary", Doc: "the sentence after the verdict", Get: func(r report) starlark.Value { return cell.String(r.Summary) }},
			{Name: "verdicts", Doc: "a dict from each property's name to its verdict", Get: func(r report) starlark.Value {
				var entries []cell.Entry
				for _, outcome := range r.Properties {
					entries = append(entries, entry(outcome.Name, cell.String(outcome.Verdict.String())))
				}
				return cell.Dict(entries...)
			}},
			{Name: "properties", Doc: "a dict for each property, with its name, verdict, summary, position and trace, ready for `table`", Get: func(r report) starlark.Value {
				return cell.List(r.Properties, func(o *bugfix.Outcome) starlark.Value {
					return cell.Dict(entry("name", cell.String(o.Name)), entry("verdict", cell.String(o.Verdict.String())), entry("summary", cell.String(o.Summary)),
						entry("position", stringOrNone(o.Position.String())), entry("trace", traceValue(r.Trace(o))))
				})
			}},
			{Name: "trace", Doc: "the counterexample behind a verdict of `refuted` or `not-inductive`, else None", Get: func(r report) starlark.Value {
				if failures := r.Failures(); len(failures) > 0 {
					return traceValue(failures[0])
				}
				return starlark.None
			}},
			{Name: "invariant", Doc: "the clauses, in Verilog, that the proofs inferred and proved again by induction", Get: func(r report) starlark.Value { return stringList(r.Invariant()) }},
			{Name: "assumptions", Doc: "what was trusted", Get: func(r report) starlark.Value { return stringList(r.Assumptions) }},
			{Name: "notes", Doc: "what deserves a look", Get: func(r report) starlark.Value { return stringList(r.Notes) }},
		},
		String:  func(r report) string { return r.Headline().Plain() },
		View:    report.View,
		Outcome: func(r report) cell.Outcome { return cell.Verdict(r.Verdict) },
		JSON:    report.MarshalJSON,
	}
}
