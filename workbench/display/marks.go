package display

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"go.starlark.net/starlark"

	"assay/plotting/figure"
	"assay/workbench/cell"
)

// maxMarkValues is how many items one argument of marks, or one item, may list.
const maxMarkValues = 100_000

// readMarks returns a panel that holds only the lines, spans, points, regions and circle of a call.
func readMarks(call *cell.Call) (figure.Panel, error) {
	var marks figure.Panel
	if call.Given("circle") {
		marks.Circles = []figure.Circle{{Radius: call.Float("circle")}}
	}
	rules := func(into *[]figure.Rule) func(string, starlark.Value) bool {
		return func(label string, item starlark.Value) bool {
			if _, single := starlark.AsFloat(item); single {
				item = starlark.Tuple{item}
			}
			positions, ok := markValues(item)
			for _, position := range positions {
				*into = append(*into, figure.Rule{At: position, Label: label})
			}
			return ok
		}
	}
	err := errors.Join(
		eachMark(call, "hlines", "a number or a list of numbers", rules(&marks.HLines)),
		eachMark(call, "vlines", "a number or a list of numbers", rules(&marks.VLines)),
		eachMark(call, "spans", "a pair (from, to)", func(label string, item starlark.Value) bool {
			from, to, ok := pair(item)
			marks.XSpans = append(marks.XSpans, figure.Span{From: from, To: to, Label: label})
			return ok
		}),
		eachMark(call, "points", "a pair (x, y)", func(label string, item starlark.Value) bool {
			x, y, ok := pair(item)
			marks.Points = append(marks.Points, figure.Point{X: x, Y: y, Label: label})
			return ok
		}),
		eachMark(call, "regions", "a list of three or more corners (x, y)", func(label string, item starlark.Value) bool {
			region := figure.Region{Label: label}
			corners, ok := markItems(item)
			for _, corner := range corners {
				x, y, isPair := pair(corner)
				region.X, region.Y, ok = append(region.X, x), append(region.Y, y), ok && isPair
			}
			marks.Regions = append(marks.Regions, region)
			return ok && len(corners) >= 3
		}),
	)
	return marks, err
}

// eachMark hands add the entries of a dict, the elements of a list, or a lone number. add reports whether the item is as wanted.
func eachMark(call *cell.Call, name, wanted string, add func(label string, item starlark.Value) bool) error {
	if !call.Given(name) {
		return nil
	}
	argument := call.Value(name)
	items, isList := markItems(argument)
	labels := make([]string, len(items))
	if dict, ok := argument.(*starlark.Dict); ok {
		for key, item := range dict.Entries() {
			labels, items = append(labels, nameOf(key)), append(items, item)
		}
	} else if _, isNumbers := markValues(argument); !isList || isNumbers && len(items) > 0 {
		labels, items = []string{""}, []starlark.Value{argument}
	}
	for i, item := range items {
		if !add(labels[i], item) {
			return fmt.Errorf("%s has %s; want %s", name, cell.Brief(item), wanted)
		}
	}
	return nil
}

func markItems(value starlark.Value) ([]starlark.Value, bool) {
	if value.Type() == "dict" || starlark.Len(value) > maxMarkValues {
		return nil, false
	}
	items, err := cell.Elements(value)
	return items, err == nil
}

func markValues(value starlark.Value) ([]float64, bool) {
	items, ok := markItems(value)
	numbers, err := asNumbers("", items)
	return numbers, ok && err == nil && !slices.ContainsFunc(numbers, math.IsNaN)
}

func pair(value starlark.Value) (first, second float64, ok bool) {
	numbers, ok := markValues(value)
	if !ok || len(numbers) != 2 {
		return 0, 0, false
	}
	return numbers[0], numbers[1], true
}
