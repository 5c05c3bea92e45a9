package dsp

import (
	"context"
	"encoding/json"
	"fmt"

	"go.starlark.net/starlark"

	"assay/engines/filter"
	"assay/workbench/cell"
)

type (
	implementation = *filter.Implementation
	run            = *filter.Run
	rootResult     = *filter.RootResult
)

func filterClass() *cell.Class[implementation] {
	return &cell.Class[implementation]{
		Name: "filter", Summary: "A design with all its fixed-point arithmetic decided.",
		Attributes: []cell.Attribute[implementation]{
			{Name: "design", Doc: "the transfer function that was asked for", Get: func(f implementation) starlark.Value { return transferClass().New(f.Design) }},
			{Name: "quantized", Doc: "the transfer function with the quantized coefficients", Get: func(f implementation) starlark.Value { return transferClass().New(f.Quantized()) }},
			{Name: "form", Doc: `such as "DFI"`, Get: func(f implementation) starlark.Value { return cell.String(f.Options.Structure.String()) }},
			{Name: "format", Doc: "that of the coefficients", Get: func(f implementation) starlark.Value { return formatValue(f.Options.Coefficients) }},
			{Name: "state_names", Doc: "what each value of a state is", Get: func(f implementation) starlark.Value { return cell.List(f.StateNames(), cell.String) }},
			{Name: "assumptions", Doc: "what every result takes for granted", Get: func(f implementation) starlark.Value { return cell.List(f.Assumptions(), cell.String) }},
			{Name: "choices", Doc: "what was decided on your behalf", Get: func(f implementation) starlark.Value { return cell.List(f.Choices, cell.String) }},
		},
		Methods: append([]cell.Method[implementation]{
			{
				Name: "simulate", Summary: "Runs the filter bit for bit.",
				Parameters: []cell.Parameter{
					{Name: "inputs", Doc: "the samples, which are rounded to the input's format"},
					{Name: "state", Default: "None", Doc: "the initial state, in the order of `state_names`; None is rest"},
					cell.Timeout(),
				},
				Returns: "a simulation",
				Example: `f.simulate([1, 0, 0, 0]).outputs`,
				Run: func(f implementation, call *cell.Call) (starlark.Value, error) {
					var state []float64
					if call.Given("state") {
						state = call.Floats("state")
					}
					simulated, err := f.Simulate(call.Context, call.Floats("inputs"), state)
					return wrapped(runClass(), simulated, err)
				},
			},
			rootMethod("stability", "pole", implementation.Stability),
			rootMethod("minimum_phase", "zero", implementation.MinimumPhase),
		}, responseMethods()...),
		String: implementation.String,
		View:   filterView,
	}
}

func rootMethod(name, root string, check func(implementation, context.Context) (rootResult, error)) cell.Method[implementation] {
	return cell.Method[implementation]{
		Name: name, Summary: fmt.Sprintf("Decides, exactly, whether every quantized %s is strictly inside the unit circle.", root),
		Parameters: []cell.Parameter{cell.Timeout()}, Returns: "a root_check",
		Run: func(f implementation, call *cell.Call) (starlark.Value, error) {
			result, err := check(f, call.Context)
			return wrapped(rootResultClass(), result, err)
		},
	}
}

func runClass() *cell.Class[run] {
	return &cell.Class[run]{
		Name: "simulation", Summary: "A bit-exact run of a filter.",
		Attributes: []cell.Attribute[run]{
			{Name: "inputs", Doc: "as rounded to their format", Get: func(r run) starlark.Value { return floats(r.Inputs.Values()) }},
			{Name: "outputs", Doc: "one for each input", Get: func(r run) starlark.Value { return floats(r.Outputs.Values()) }},
			{Name: "raw_inputs", Doc: "the inputs as stored integers", Get: func(r run) starlark.Value { return cell.List(r.Inputs.Raw, cell.Int) }},
			{Name: "raw_outputs", Doc: "the outputs as stored integers", Get: func(r run) starlark.Value { return cell.List(r.Outputs.Raw, cell.Int) }},
			{Name: "first_overflow", Doc: "the first sample in which anything overflows, or None", Get: func(r run) starlark.Value {
				if r.FirstOverflow < 0 {
					return starlark.None
				}
				return cell.Int(r.FirstOverflow)
			}},
		},
		Methods: []cell.Method[run]{plotMethod(runFigure)},
		String:  describeRun,
		View:    runView,
	}
}

func describeRun(r run) string {
	if r.FirstOverflow < 0 {
		return fmt.Sprintf("%d samples, with no overflow", len(r.Outputs.Raw))
	}
	return fmt.Sprintf("%d samples, with the first overflow at n = %d", len(r.Outputs.Raw), r.FirstOverflow)
}

func pointsOf(found []filter.Root) []complex128 {
	points := make([]complex128, len(found))
	for i, root := range found {
		points[i] = complex(root.Real, root.Imag)
	}
	return points
}

func rootResultClass() *cell.Class[rootResult] {
	points := func(found []filter.Root) starlark.Value { return cell.List(pointsOf(found), cell.NewComplex) }
	return &cell.Class[rootResult]{
		Name: "root_check", Summary: "Whether some roots lie inside the unit circle. The verdict is exact; the roots shown are approximate.",
		Attributes: []cell.Attribute[rootResult]{
			{Name: "verdict", Doc: `"proved", "refuted" or "unknown"`, Get: func(r rootResult) starlark.Value { return cell.String(r.Verdict.String()) }},
			{Name: "summary", Doc: "the verdict in a sentence", Get: func(r rootResult) starlark.Value { return cell.String(r.Summary) }},
			{Name: "assumptions", Doc: "what the verdict takes for granted", Get: func(r rootResult) starlark.Value { return cell.List(r.Assumptions, cell.String) }},
			{Name: "radius", Doc: "the largest modulus among the roots in question", Get: func(r rootResult) starlark.Value { return cell.Float(r.Radius) }},
			{Name: "poles", Doc: "after quantization", Get: func(r rootResult) starlark.Value { return points(r.Quantized.Poles) }},
			{Name: "zeros", Doc: "after quantization", Get: func(r rootResult) starlark.Value { return points(r.Quantized.Zeros) }},
			{Name: "design_poles", Doc: "before quantization", Get: func(r rootResult) starlark.Value { return points(r.Ideal.Poles) }},
			{Name: "design_zeros", Doc: "before quantization", Get: func(r rootResult) starlark.Value { return points(r.Ideal.Zeros) }},
		},
		Methods: []cell.Method[rootResult]{plotMethod(rootsFigure)},
		String:  func(r rootResult) string { return r.Verdict.String() + ": " + r.Summary },
		View:    rootResultView,
		Outcome: func(r rootResult) cell.Outcome { return cell.Verdict(r.Verdict) },
		JSON:    func(r rootResult) ([]byte, error) { return json.Marshal(r) },
	}
}
