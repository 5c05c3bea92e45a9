package rtl

import (
	"go.starlark.net/starlark"

	"assay/engines/base/source"
	"assay/engines/formal"
	"assay/workbench/cell"
	"assay/workbench/result"
	"assay/workbench/rtl/rtlview"
)

type termLevel = *rtlview.TermLevel

func termLevelMethod(shaping []cell.Parameter) cell.Method[*design] {
	const widest = 1 << 16
	return cell.Method[*design]{
		Name:    "term_level",
		Summary: "Returns the term-level model of the assertions, in which wide words and their operators are uninterpreted.",
		Details: "It shows what was abstracted in the source, and has the model as UCLID5 text. " +
			"What is proved of that text holds of the design. See [Pipelines](../pipelines.md#term-level-models).",
		Parameters: result.WithSolver(append(shaping, cell.Parameter{
			Name: "least_width", Default: "None",
			Doc: "the narrowest words to abstract; None chooses as `prove` does, " +
				"which also takes the addresses of memories and small codes",
		}, cell.Parameter{
			Name: "steps", Default: "6",
			Doc: "the model is given the laws, such as `x + 0 == x`, that rule out false counterexamples " +
				"up to this cycle, and further if a brief search finds one there",
		})...),
		Returns: "a term_level_model",
		Example: `twice = rtl.parse("module twice (input clk, input [63:0] x, y); reg [63:0] a = 0, b = 0, p = 0; " +
    "always @(posedge clk) begin a <= x; b <= y; p <= x * y; assert (p == a * b); end endmodule")
abstracted = twice.term_level()
expect(uclid.parse(abstracted.text).prove(), "proved")`,
		Run: func(d *design, call *cell.Call) (starlark.Value, error) {
			leastWidth, steps := optionalCount(call, "least_width", widest), call.IntIn("steps", 0, formal.MaxDepth)
			subject, err := d.question(call, readingOf(call)).Load(call.Context)
			if err != nil {
				return nil, err
			}
			found, err := subject.TermLevel(call.Context, leastWidth, steps, result.Solver(call))
			if err != nil {
				return nil, err
			}
			shown, err := rtlview.NewTermLevel(found)
			return wrapped(termLevelClass(), shown, err)
		},
	}
}

func termLevelClass() *cell.Class[termLevel] {
	return &cell.Class[termLevel]{
		Name: "term_level_model", Summary: "A design with uninterpreted words. It shows itself as the source, with what was abstracted.",
		Attributes: []cell.Attribute[termLevel]{
			{Name: "text", Doc: "the model in UCLID5's language, for `uclid.parse` or a `%%uclid` cell",
				Get: func(t termLevel) starlark.Value { return cell.String(t.Text) }},
			{Name: "variables", Doc: "a dict from each input and register that has lost its bits to its type in the model",
				Get: abstractVariables},
			{Name: "functions", Doc: "a dict for each function, with its name, what it `means`, and the `places` of its operator",
				Get: abstractFunctions},
			{Name: "laws", Doc: "how many laws of the operators the model was given",
				Get: func(t termLevel) starlark.Value { return cell.Int(t.Laws) }},
		},
		Methods: []cell.Method[termLevel]{{
			Name: "export", Summary: "Exports the UCLID5 text.", Parameters: []cell.Parameter{cell.ExportPath()},
			Example: `abstracted.export("twice.ucl")`,
			Run:     func(t termLevel, call *cell.Call) (starlark.Value, error) { return call.TextOrFile("path", t.Text) },
		}},
		String: termLevel.Summary,
		View:   termLevel.View,
	}
}

func abstractVariables(t termLevel) starlark.Value {
	var entries []cell.Entry
	for _, variable := range t.Variables {
		entries = append(entries, entry(t.System.Store.Name(variable.Symbol), cell.String(t.TypeOf(variable))))
	}
	return cell.Dict(entries...)
}

func abstractFunctions(t termLevel) starlark.Value {
	return cell.List(t.Functions, func(function formal.Function) starlark.Value {
		places := cell.List(function.Places, func(place source.Position) starlark.Value { return cell.String(place.String()) })
		return cell.Dict(entry("name", cell.String(t.NameOf(function))), entry("means", cell.String(t.Meaning(function))),
			entry("places", places))
	})
}
