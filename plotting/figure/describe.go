package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"assay/plotting"
)

// Plain says in one line what the figure shows. A pass/fail map follows as a table.
func (f Figure) Plain() string {
	var descriptions, tables []string
	for _, p := range f.Panels {
		descriptions = append(descriptions, p.describe())
		if p.Heat != nil && len(p.Heat.Categories) > 0 && p.Heat.check() == nil {
			tables = append(tables, p.outcomes().Plain())
		}
	}
	line := "[Figure: " + joinFilled(". ", f.Title, strings.Join(descriptions, "; ")) + "]"
	return strings.Join(append([]string{strings.ReplaceAll(plotting.Printable(line), "\n", " ")}, tables...), "\n")
}

func joinFilled(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func (p Panel) describe() string {
	var parts []string
	points := 0
	for _, s := range p.Series {
		parts = append(parts, s.Name)
		points += len(s.Y)
	}
	content := ""
	switch {
	case p.Heat != nil:
		content = fmt.Sprintf("map of %d by %d cells", p.Heat.columns(), len(p.Heat.Values))
	case points == 1:
		content = "1 point"
	case len(p.Series) > 0:
		content = fmt.Sprintf("%d points", points)
	}
	for _, point := range p.Points {
		parts = append(parts, point.Label)
	}
	for _, bracket := range p.Brackets {
		parts = append(parts, bracket.Label)
	}
	if details := joinFilled(", ", append(parts[:min(len(parts), 12)], content)...); details != "" {
		content = "(" + details + ")"
	}
	return joinFilled(" ", joinFilled(", ", p.Title, cmp.Or(p.Y.Label, "y")+" against "+cmp.Or(p.X.Label, "x")), content)
}

// outcomes returns a categorical heat map as a table, with its top row first.
func (p Panel) outcomes() plotting.Table {
	name := func(axis Axis, centres []float64, i int) string {
		centre := Series{X: centres}.x(i)
		if centre >= 0 && centre < float64(len(axis.Names)) {
			return axis.Names[int(centre)]
		}
		return plotting.FormatNumber(centre)
	}
	table := plotting.Table{Columns: []string{p.Y.Label}}
	for i := range p.Heat.columns() {
		table.Columns = append(table.Columns, name(p.X, p.Heat.X, i))
	}
	for r, values := range slices.Backward(p.Heat.Values) {
		row := make([]plotting.Cell, 1+len(values))
		row[0].Text = name(p.Y, p.Heat.Y, r)
		for i, v := range values {
			if !math.IsNaN(v) {
				row[1+i].Text = p.Heat.Categories[int(v)].Name
			}
		}
		table.Add(row...)
	}
	return table
}
