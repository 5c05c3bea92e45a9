package dsp

import (
	"fmt"

	"assay/engines/filter"
	"assay/plotting"
	"assay/plotting/canvas"
	"assay/plotting/figure"
)

func numberAt(values []float64, index int) plotting.Cell {
	if index >= len(values) {
		return plotting.Cell{}
	}
	return plotting.Number(values[index])
}

// listFold returns nil for no items, which a page skips.
func listFold(summary string, items []string) plotting.View {
	if len(items) == 0 {
		return nil
	}
	return plotting.Fold(summary, plotting.List(items))
}

func filterView(f implementation) plotting.View {
	designB, designA := f.Design.Coefficients()
	b, a := f.Quantized().Coefficients()
	table := plotting.Table{Columns: []string{"delay", "b, design", "b, quantized", "a, design", "a, quantized"}}
	for i := range max(len(b), len(a), len(designB), len(designA)) {
		table.Add(plotting.Int(i), numberAt(designB, i), numberAt(b, i), numberAt(designA, i), numberAt(a, i))
	}
	return plotting.Page{plotting.Paragraph(sentenceCase(f.String()) + "."), table, listFold("Choices", f.Choices), listFold("Assumptions", f.Assumptions())}
}

func sampleAxis() figure.Axis { return figure.Axis{Label: "sample n", Integer: true} }

// sampleKind draws few samples one by one, and many as a curve.
func sampleKind(count int) figure.Kind {
	if count <= 64 {
		return figure.Stem
	}
	return figure.Line
}

func runFigure(r run) figure.Figure {
	outputs := r.Outputs.Values()
	kind := sampleKind(len(outputs))
	input := figure.Panel{X: sampleAxis(), Y: figure.Axis{Label: "input x[n]"}, Series: []figure.Series{{Y: r.Inputs.Values(), Kind: kind, Color: canvas.Grey}}}
	output := figure.Panel{X: sampleAxis(), Y: figure.Axis{Label: "output y[n]"}, Series: []figure.Series{{Y: outputs, Kind: kind, Color: canvas.Blue}}}
	if n := r.FirstOverflow; n >= 0 {
		low, high := r.Outputs.Format.Range()
		output.HLines = []figure.Rule{{At: low, Label: "range of " + r.Outputs.Format.String(), Color: canvas.Grey}, {At: high, Color: canvas.Grey}}
		output.Points = []figure.Point{{X: float64(n), Y: outputs[n], Label: "first overflow"}}
	}
	return figure.Figure{Panels: []figure.Panel{input, output}, ShareX: true}
}

func runView(r run) plotting.View {
	const most = 1000
	table := plotting.Table{Columns: []string{"n", "input", "output", "raw output"}}
	for n, raw := range r.Outputs.Raw[:min(most, len(r.Outputs.Raw))] {
		table.Add(plotting.Int(n), plotting.Number(r.Inputs.Format.Value(r.Inputs.Raw[n])), plotting.Number(r.Outputs.Format.Value(raw)), plotting.Int(raw))
	}
	if len(r.Outputs.Raw) > most {
		table.Caption = fmt.Sprintf("The first %d samples", most)
	}
	return plotting.Page{plotting.Paragraph(describeRun(r) + "."), runFigure(r), plotting.Fold("Samples", table)}
}

func rootsFigure(r rootResult) figure.Figure {
	return poleZeroFigure(roots{pointsOf(r.Ideal.Zeros), pointsOf(r.Ideal.Poles)}, roots{pointsOf(r.Quantized.Zeros), pointsOf(r.Quantized.Poles)})
}

func rootResultView(r rootResult) plotting.View {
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
	return plotting.Page{plotting.Verdict(r.Verdict, r.Summary), rootsFigure(r), plotting.Fold("Poles and zeros", table), listFold("Assumptions", r.Assumptions)}
}
