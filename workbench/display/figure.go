package display

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"go.starlark.net/starlark"

	"assay/plotting"
	"assay/plotting/canvas"
	"assay/plotting/figure"
	"assay/workbench/cell"
)

func figureClass() *cell.Class[figure.Figure] {
	others := cell.Parameter{Name: "*others", Doc: "more figures"}
	return &cell.Class[figure.Figure]{
		Name: "figure", Summary: "A plot. Its methods return new figures and leave it as it is.",
		Methods: []cell.Method[figure.Figure]{saveMethod[figure.Figure](), {
			Name: "styled", Summary: "Returns the figure with other labels, ranges or size, or with more marks. Every panel is changed.",
			Parameters: styleParameters(),
			Example:    `plot([1, 2, 4]).styled(title="Growth", ylog=True, size=(3.4, 2.4))`,
			Run:        restyle,
		}, {
			Name: "overlay", Summary: "Returns the figure with the contents of others drawn on the same axes.",
			Parameters: []cell.Parameter{others},
			Example:    `plot([0, 0.6, 0.9], label="ideal").overlay(plot([0, 0.5, 1], kind="stem", label="fixed"))`,
			Run:        overlay,
		}, {
			Name: "stack", Summary: "Returns one figure that has the panels of this one and of others, in rows.",
			Parameters: []cell.Parameter{
				others,
				{Name: "columns", Default: "1", Doc: "how many panels stand side by side"},
				{Name: "share_x", Default: "False", Doc: "whether the panels have one x axis, labelled at the bottom"},
			},
			Example: `plot([1, 0, 0], ylabel="input").stack(plot([1, 0.5, 0.25], ylabel="output"), share_x=True)`,
			Run:     stack,
		}},
		View: func(f figure.Figure) plotting.View { return f },
	}
}

func otherFigures(call *cell.Call) ([]figure.Figure, error) {
	var figures []figure.Figure
	for _, value := range call.Values("others") {
		other, ok := figureClass().From(value)
		if !ok && value.Type() == "list" {
			return nil, errors.New("got a list; put * before it to pass the figures in it")
		} else if !ok {
			return nil, fmt.Errorf("got %s; want a figure", cell.Brief(value))
		}
		figures = append(figures, other)
	}
	return figures, nil
}

func overlay(f figure.Figure, call *cell.Call) (starlark.Value, error) {
	others, err := otherFigures(call)
	if err != nil {
		return nil, err
	}
	f.Panels = slices.Clone(f.Panels)
	for _, other := range others {
		if len(other.Panels) != len(f.Panels) {
			return nil, fmt.Errorf("the figures have %d and %d panels; want the same number", len(f.Panels), len(other.Panels))
		}
		for i, addition := range other.Panels {
			panel := &f.Panels[i]
			if panel.Heat != nil && addition.Heat != nil {
				return nil, errors.New("one heat map would hide the other; use stack")
			}
			if err := cmp.Or(mergeAxis(&panel.X, addition.X), mergeAxis(&panel.Y, addition.Y)); err != nil {
				return nil, err
			}
			panel.Title, panel.Heat = cmp.Or(panel.Title, addition.Title), cmp.Or(panel.Heat, addition.Heat)
			addition.Series = slices.Clone(addition.Series)
			for s, series := range addition.Series {
				if slices.ContainsFunc(panel.Series, func(earlier figure.Series) bool { return earlier.Color == series.Color }) {
					addition.Series[s].Color = canvas.None
				}
			}
			addContent(panel, addition)
		}
	}
	return checked(f)
}

// mergeAxis fills in from other what an axis leaves open.
func mergeAxis(axis *figure.Axis, other figure.Axis) error {
	if axis.Names != nil && other.Names != nil && !slices.Equal(axis.Names, other.Names) {
		return errors.New("the figures have different names along an axis")
	}
	if axis.Names == nil {
		axis.Names = other.Names
	}
	if slices.Contains([]string{defaultX, defaultY, defaultIndex}, axis.Label) {
		axis.Label = other.Label
	}
	axis.Min, axis.Max = cmp.Or(axis.Min, other.Min), cmp.Or(axis.Max, other.Max)
	axis.Integer = axis.Integer && other.Integer
	return nil
}

func stack(f figure.Figure, call *cell.Call) (starlark.Value, error) {
	others, err := otherFigures(call)
	if err != nil {
		return nil, err
	}
	stacked := figure.Figure{Columns: call.IntIn("columns", 1, 8), ShareX: call.Bool("share_x")}
	for _, part := range slices.Insert(others, 0, f) {
		first := len(stacked.Panels)
		stacked.Panels = append(stacked.Panels, part.Panels...)
		if len(part.Panels) > 0 {
			stacked.Panels[first].Title = cmp.Or(stacked.Panels[first].Title, part.Title)
		}
	}
	for _, panel := range stacked.Panels {
		if x := stacked.Panels[0].X; stacked.ShareX && (panel.X.Log != x.Log || !slices.Equal(panel.X.Names, x.Names)) {
			return nil, errors.New("share_x needs x axes of one kind: all linear, all logarithmic, or with the same names")
		}
	}
	return checked(stacked)
}
