package checks

import (
	"context"

	"go.starlark.net/starlark"

	"assay/engines/dsverifier/outfile"
	"assay/engines/filter"
	"assay/plotting"
	"assay/plotting/figure"
	"assay/workbench/cell"
	"assay/workbench/dsp/internal/bind"
	"assay/workbench/dsp/internal/draw"
)

type rootResult struct {
	*filter.RootResult
	filter   implementation
	property outfile.Property // empty for a closed loop
}

func stabilityMethod() cell.Method[implementation] {
	return cell.Method[implementation]{
		Name: "stability", Summary: "Decides, exactly, whether every quantized pole is strictly inside the unit circle.",
		Parameters: []cell.Parameter{cell.Timeout()}, Returns: "a root_check", Run: asked(askStability),
	}
}

func askStability(*cell.Call) question {
	return func(ctx context.Context, f implementation) (starlark.Value, error) {
		result, err := f.Stability(ctx)
		return bind.Wrapped(rootClass(), rootResult{result, f, outfile.Stability}, err)
	}
}

func minimumPhaseMethod() cell.Method[implementation] {
	return cell.Method[implementation]{
		Name: "minimum_phase", Summary: "Decides, exactly, whether every quantized zero is strictly inside the unit circle.",
		Parameters: []cell.Parameter{cell.Timeout()}, Returns: "a root_check", Run: asked(askMinimumPhase),
	}
}

func askMinimumPhase(*cell.Call) question {
	return func(ctx context.Context, f implementation) (starlark.Value, error) {
		result, err := f.MinimumPhase(ctx)
		return bind.Wrapped(rootClass(), rootResult{result, f, outfile.MinimumPhase}, err)
	}
}

func feedbackParameter() cell.Parameter {
	return cell.Parameter{Name: "feedback", Default: `"negative"`, Doc: `the sign of the loop's feedback, or "positive"`}
}

func closedLoopMethod(readDesign DesignReader) cell.Method[implementation] {
	return cell.Method[implementation]{
		Name: "closed_loop", Summary: "Decides, exactly, whether the quantized controller stabilizes a plant under unity feedback.",
		Parameters: []cell.Parameter{{Name: "plant", Doc: "a transfer function in z, such as `dsp.zoh` returns"}, feedbackParameter(), cell.Timeout()},
		Returns:    "a root_check, with the poles and zeros of the closed loop",
		Example:    `dsp.tf([1.5, -0.5]).fixed("<2,14>").closed_loop(dsp.zoh([1], [1, 1, 0], dt=0.02))`,
		Run:        asked(func(call *cell.Call) question { return askClosedLoop(call, readDesign) }),
	}
}

func askClosedLoop(call *cell.Call, readDesign DesignReader) question {
	plant, positive := readDesign(call, "plant"), call.Choice("feedback", "negative", "positive") == "positive"
	return func(ctx context.Context, f implementation) (starlark.Value, error) {
		result, err := f.ClosedLoop(ctx, plant, positive)
		return bind.Wrapped(rootClass(), rootResult{RootResult: result, filter: f}, err)
	}
}

func pointsOf(found []filter.Root) []complex128 {
	points := make([]complex128, len(found))
	for i, root := range found {
		points[i] = complex(root.Real, root.Imag)
	}
	return points
}

func rootClass() *cell.Class[rootResult] {
	points := func(found []filter.Root) starlark.Value { return cell.List(pointsOf(found), cell.NewComplex) }
	return bind.Result(func(r rootResult) *filter.Outcome { return &r.Outcome }, cell.Class[rootResult]{
		Name: "root_check", Summary: "Whether some roots lie inside the unit circle. The verdict is exact; the roots shown are approximate.",
		Attributes: []cell.Attribute[rootResult]{
			{Name: "radius", Doc: "the largest modulus among the roots in question", Get: func(r rootResult) starlark.Value { return cell.Float(r.Radius) }},
			{Name: "poles", Doc: "after quantization", Get: func(r rootResult) starlark.Value { return points(r.Quantized.Poles) }},
			{Name: "zeros", Doc: "after quantization", Get: func(r rootResult) starlark.Value { return points(r.Quantized.Zeros) }},
			{Name: "design_poles", Doc: "before quantization", Get: func(r rootResult) starlark.Value { return points(r.Ideal.Poles) }},
			{Name: "design_zeros", Doc: "before quantization", Get: func(r rootResult) starlark.Value { return points(r.Ideal.Zeros) }},
		},
		Methods: []cell.Method[rootResult]{bind.PlotMethod(rootsFigure), saveMethod[rootResult]()},
		View: func(r rootResult) plotting.View {
			return page(r.Outcome, rootsFigure(r), plotting.Fold("Poles and zeros", rootsTable(r)))
		},
	})
}

func rootsFigure(r rootResult) figure.Figure {
	roots := func(found filter.PoleZeroMap) draw.Roots {
		return draw.Roots{Zeros: pointsOf(found.Zeros), Poles: pointsOf(found.Poles)}
	}
	drawn := draw.PoleZero(roots(r.Ideal), roots(r.Quantized))
	if r.property == "" {
		drawn.Title += " of the closed loop"
	}
	return drawn
}

func rootsTable(r rootResult) plotting.Table {
	table := plotting.Table{Columns: []string{"root", "real part", "imaginary part", "modulus"}}
	add := func(name string, found []filter.Root) {
		for _, root := range found {
			table.Add(plotting.Text(name), plotting.Number(root.Real), plotting.Number(root.Imag), plotting.Number(root.Modulus))
		}
	}
	add("quantized pole", r.Quantized.Poles)
	add("design pole", r.Ideal.Poles)
	add("quantized zero", r.Quantized.Zeros)
	add("design zero", r.Ideal.Zeros)
	return table
}
