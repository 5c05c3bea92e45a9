package figure

import (
	"fmt"
	"slices"

	"assay/plotting/canvas"
)

const (
	legendRowHeight = 13
	legendGap       = 12
	maxLegendItems  = 40
)

// A legendItem is a label and the sample beside it.
type legendItem struct {
	label       string
	sampleWidth float64
	sample      func(c *canvas.Canvas, box canvas.Box)
}

func (item legendItem) width() float64 { return item.sampleWidth + 4 + legendStyle.Width(item.label) }

func lineItem(label string, pen canvas.Pen) legendItem {
	return legendItem{label, 20, func(c *canvas.Canvas, box canvas.Box) {
		c.Line(pen, canvas.At(box.Left, box.Centre().Y), canvas.At(box.Right, box.Centre().Y))
	}}
}

func patchItem(label string, fill, edge canvas.Color) legendItem {
	return legendItem{label, 12, func(c *canvas.Canvas, box canvas.Box) { c.Rect(box, fill, canvas.Solid(edge, 0.6)) }}
}

func seriesItem(s Series) legendItem {
	line := lineItem(s.Name, s.pen())
	item := line
	joined := s.Kind == Line || s.Kind == Stairs
	if !joined {
		item.sampleWidth = 8
	}
	item.sample = func(c *canvas.Canvas, box canvas.Box) {
		if joined {
			line.sample(c, box)
		}
		if s.Marker != Auto {
			paintMarker(c, box.Centre(), s.Marker, s.Color, 1)
		}
	}
	return item
}

func (p *panel) legendItems() []legendItem {
	var items []legendItem
	for _, s := range p.Series {
		items = append(items, seriesItem(s))
	}
	// Marks that share a label, such as an upper and a lower limit, share an entry.
	add := func(item legendItem) {
		if !slices.ContainsFunc(items, func(other legendItem) bool { return other.label == item.label }) {
			items = append(items, item)
		}
	}
	if p.Heat != nil {
		for i, category := range p.Heat.Categories {
			add(legendItem{category.Name, 12, func(c *canvas.Canvas, box canvas.Box) { p.Heat.paintCategory(c, box.Grow(1), i) }})
		}
	}
	for _, region := range p.Regions {
		add(patchItem(region.Label, region.Color.Pale(), region.Color))
	}
	for _, rule := range p.HLines {
		add(lineItem(rule.Label, rule.pen(false)))
	}
	for _, rule := range p.VLines {
		add(lineItem(rule.Label, rule.pen(true)))
	}
	for _, span := range slices.Concat(p.XSpans, p.YSpans) {
		add(patchItem(span.Label, span.fill(), span.fill().Mix(canvas.Grey, 0.3)))
	}
	items = slices.DeleteFunc(items, func(item legendItem) bool { return item.label == "" })
	if extra := len(items) - maxLegendItems; extra > 0 {
		items = append(items[:maxLegendItems], lineItem(fmt.Sprintf("and %d more", extra), canvas.Pen{}))
	}
	return items
}

// legendRows breaks the legend into as few rows as the panel's width allows, of about equal length.
func (p *panel) legendRows() [][]legendItem {
	items := p.legendItems()
	for i, item := range items {
		items[i].label = legendStyle.Fit(item.label, p.slot.Width()-item.sampleWidth-4)
	}
	rows := breakRows(items, p.slot.Width())
	for tenths := 9.0; len(rows) > 1 && tenths >= 5; tenths-- {
		if narrower := breakRows(items, p.slot.Width()*tenths/10); len(narrower) == len(rows) {
			rows = narrower
		}
	}
	return rows
}

func breakRows(items []legendItem, width float64) [][]legendItem {
	var rows [][]legendItem
	room := 0.0
	for _, item := range items {
		if item.width() > room {
			rows, room = append(rows, nil), width
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], item)
		room -= item.width() + legendGap
	}
	return rows
}

// paintLegend draws the legend above a height, and returns where its top is.
func (p *panel) paintLegend(c *canvas.Canvas, bottom float64) float64 {
	rows := p.legendRows()
	top := bottom - legendRowHeight*float64(len(rows))
	for r, row := range rows {
		width := -float64(legendGap)
		for _, item := range row {
			width += item.width() + legendGap
		}
		at := canvas.At(p.area.Centre().X-width/2, top+legendRowHeight*(float64(r)+0.5)-1)
		for _, item := range row {
			item.sample(c, canvas.Around(at.Plus(item.sampleWidth/2, 0), item.sampleWidth, 8))
			c.Text(at.Plus(item.sampleWidth+4, 0), legendStyle, item.label)
			at.X += item.width() + legendGap
		}
	}
	return top
}
