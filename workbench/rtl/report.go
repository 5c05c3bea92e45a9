package rtl

import (
	"cmp"
	"context"
	"slices"

	"go.starlark.net/starlark"

	"assay/engines/formal"
	"assay/engines/system"
	"assay/workbench/cell"
	"assay/workbench/result"
	"assay/workbench/rtl/rtlview"
)

type report = *rtlview.Report

func checkMethods() []cell.Method[*design] {
	parameters := func(first ...cell.Parameter) []cell.Parameter {
		properties := cell.Parameter{
			Name: "properties", Default: "None",
			Doc:  "SVA text, or the label or `file:line` of an assertion, or a list of them; None takes every assertion and cover in the source",
			Flag: cell.Flag{Kind: cell.Repeated, Aliases: []string{"property"}, Placeholder: "P"},
		}
		return withChecking(resetWords{
			reset:  "None holds none, so runs start from the declared initial values, or any",
			cycles: "None is one cycle",
		}, append(first, properties, topParameter())...)
	}
	steps := cell.Parameter{
		Name: "steps", Doc: "cycles 0 to `steps` are checked, after those of the reset if one is named",
		Flag: cell.Flag{Kind: cell.Integer, Name: "bmc", Help: "Check cycles 0 to N, after those of the reset if one is named."},
	}
	unused := cell.Parameter{
		Name: "unused", Default: "False",
		Doc: "whether to list the statements that the proofs never needed, which takes many more proofs",
	}
	return []cell.Method[*design]{{
		Name: "bmc", Summary: "Looks for a violation, and for a hit of each cover, in the first cycles.",
		Details:    "The verdict is at best `bounded`.",
		Parameters: append(parameters(steps), synthesisParameter(), simulatorParameter(), result.CertificateParameter()),
		Returns:    "a design_result", Example: "bug = counter.bmc(5, \"n < 2\")\nexpect(bug.trace.eval(\"n\"), [0, 1, 2])",
		Run: func(d *design, call *cell.Call) (starlark.Value, error) {
			steps := call.IntIn("steps", 0, formal.MaxDepth)
			return d.check(call, func(ctx context.Context, question formal.Question) (*formal.Result, error) {
				return formal.Bound(ctx, question, steps)
			})
		},
	}, {
		Name: "prove", Summary: "Proves the assertions for all time or finds a violation, and hits each cover or proves that it cannot be.",
		Parameters: append(parameters(), effortParameter("None means 60, or no end if there is a timeout"),
			synthesisParameter(), simulatorParameter(), result.CertificateParameter(), unused),
		Returns: "a design_result", Example: `expect(counter.prove("n <= 5"), "proved")`,
		Run: func(d *design, call *cell.Call) (starlark.Value, error) { return d.check(call, formal.Prove) },
	}, correspondMethod(), termLevelMethod(shaping(parameters())), exportMethod(shaping(parameters()))}
}

// shaping takes from the parameters of a check those that shape its system.
func shaping(checking []cell.Parameter) []cell.Parameter {
	kept := slices.DeleteFunc(checking, func(p cell.Parameter) bool {
		return !slices.Contains([]string{"properties", "top", "assume", "clock", "reset", "reset_cycles"}, p.Name)
	})
	return append(kept, synthesisParameter())
}

func exportMethod(parameters []cell.Parameter) cell.Method[*design] {
	return result.ExportMethod(`counter.export(properties="n <= 5")`, func(d *design, call *cell.Call) (*system.System, error) {
		subject, err := d.question(call, readingOf(call)).Load(call.Context)
		if err != nil {
			return nil, err
		}
		return subject.System(call.Context)
	}, parameters...)
}

func (d *design) question(call *cell.Call, options formal.Options) formal.Question {
	question := formal.Question{
		Sources: forEngine(call, d.sources), Options: options,
		Properties: optionalStrings(call, "properties"), Assume: optionalStrings(call, "assume"),
	}
	if call.Given("properties") && len(question.Properties) == 0 {
		call.Reject("properties", "at least one, or None")
	}
	question.Sources.Top = cmp.Or(optionalString(call, "top"), d.sources.Top)
	if question.Sources.Top == "" && d.graph != nil {
		question.Sources.Top = d.graph.Top
	}
	return question
}

func (d *design) check(call *cell.Call, engine func(context.Context, formal.Question) (*formal.Result, error)) (starlark.Value, error) {
	question, show := d.question(call, optionsOf(call)), optionalStrings(call, "show")
	found, err := engine(call.Context, question)
	if found == nil {
		return nil, err
	}
	shown, fault := rtlview.NewReport(found, show)
	err = cmp.Or(fault, err)
	if err == nil && call.Takes("unused") && call.Bool("unused") {
		coverage, err := found.Coverage(call.Context, question.Check)
		if err != nil {
			return result.Return(reportClass(), shown, err)
		}
		shown.AddCoverage(coverage)
	}
	return result.Return(reportClass(), shown, err)
}

func reportClass() *cell.Class[report] {
	class := result.Class[report]("design_result", "The result of `bmc` or `prove`.", traceClass())
	at := slices.IndexFunc(class.Attributes, func(a cell.Attribute[report]) bool { return a.Name == "properties" })
	shared := class.Attributes[at].Get
	class.Attributes[at].Doc = "a dict for each property, with its name, kind, verdict, evidence, summary, position and " +
		"trace, ready for `table`"
	class.Attributes[at].Get = func(r report) starlark.Value {
		rows := shared(r).(*starlark.List)
		for index, outcome := range r.Properties {
			_ = rows.Index(index).(*starlark.Dict).SetKey(starlark.String("trace"), traceValue(r.Trace(outcome.Witness))) // the dict is new
		}
		return rows
	}
	class.Attributes = append(class.Attributes, cell.Attribute[report]{
		Name: "invariant", Doc: "the clauses, in Verilog, that the proofs inferred",
		Get: func(r report) starlark.Value { return cell.Strings(r.Invariant()) },
	}, cell.Attribute[report]{
		Name: "unused", Doc: "with `unused=True`, a dict for each statement that the proofs never needed, with its file, " +
			"line and text; else None",
		Get: unusedValue,
	}, cell.Attribute[report]{
		Name: "simulated", Doc: "whether a simulator was compared with the model, as it is before any verdict that no trace " +
			"shows; `notes` says why not",
		Get: func(r report) starlark.Value {
			skipped := slices.ContainsFunc(r.Found.Simulations, func(s formal.Simulation) bool { return !s.Ran })
			return starlark.Bool(len(r.Found.Simulations) > 0 && !skipped)
		},
	})
	return class
}

func unusedValue(r report) starlark.Value {
	if r.Unused == nil {
		return starlark.None
	}
	return cell.List(r.Unused, func(s rtlview.UnusedStatement) starlark.Value {
		return cell.Dict(entry("file", cell.String(s.File)), entry("line", cell.Int(s.Line)), entry("text", cell.String(s.Text)))
	})
}
