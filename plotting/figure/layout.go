package figure

import (
	"errors"
	"fmt"
	"slices"

	"assay/plotting/canvas"
)

// Limits on what one figure holds.
const (
	maxPanels = 64
	maxSeries = 200  // in a panel
	maxMarks  = 2000 // in a panel
)

// Measures, in points.
const (
	defaultWidth = 468 // the text width of a page
	border       = 6
	titleHeight  = 17
	tickLength   = 3
	leastArea    = 24
)

var (
	tickStyle   = canvas.Style{Size: 9}
	labelStyle  = canvas.Style{Size: 10, Anchor: canvas.Middle}
	legendStyle = canvas.Style{Size: 9}
	titleStyle  = canvas.Style{Size: 10.5, Bold: true, Anchor: canvas.Middle}
	framePen    = canvas.Solid(canvas.Grey, 0.7)
)

// Layout implements plotting.Picture.
func (f Figure) Layout() (canvas.Drawing, error) {
	panels, err := f.prepare()
	if err != nil {
		return canvas.Drawing{}, err
	}
	columns := max(1, min(f.Columns, len(panels)))
	rows := slices.Collect(slices.Chunk(panels, columns))
	width, areaHeight := defaultSize(panels, len(rows), columns)
	if f.Width != 0 {
		areaHeight *= min(1.5, f.Width/width)
		width = f.Width
	}
	if !(width >= 72 && width <= 7200) || f.Height != 0 && !(f.Height >= 72 && f.Height <= 7200) {
		return canvas.Drawing{}, errors.New("a figure must measure between 1 and 100 inches each way")
	}
	top := 0.0
	if f.Title != "" {
		top = titleHeight + 2
	}
	// Ticks depend on the room for the data, and that on the ticks' labels. A few rounds settle both.
	var height float64
	for round := range 3 {
		if round > 0 && f.Height != 0 {
			areaHeight = max(leastArea, areaHeight+(f.Height-height)/float64(len(rows)))
		}
		height = arrange(rows, top, width/float64(columns), areaHeight)
	}
	if f.Height != 0 && height < f.Height+1 {
		height = f.Height
	}
	for _, p := range panels {
		if p.slot.Width() < leastArea {
			return canvas.Drawing{}, errors.New("the labels leave no room for the data: make the figure wider")
		}
		p.fitAspect()
	}
	return canvas.Drawing{Width: width, Height: height, Paint: func(c *canvas.Canvas) {
		style := titleStyle
		style.Size++
		c.Text(canvas.At(width/2, border+titleHeight/2-1), style, style.Fit(f.Title, width-2*border))
		for _, p := range panels {
			p.paint(c)
		}
	}}, nil
}

// prepare checks the panels and settles their ranges.
func (f Figure) prepare() ([]*panel, error) {
	if len(f.Panels) > maxPanels {
		return nil, fmt.Errorf("a figure has %d panels, and the limit is %d", len(f.Panels), maxPanels)
	}
	described := f.Panels
	if len(described) == 0 {
		described = []Panel{{}}
	}
	var panels []*panel
	for i, description := range described {
		if err := description.check(); err != nil {
			return nil, err
		}
		p := newPanel(description)
		if f.ShareX && i > 0 {
			p.x = panels[0].x
		}
		p.EqualAspect = p.EqualAspect && p.x.Log == p.y.Log // a decade and a unit have no common length
		p.bareX = f.ShareX && i+max(1, f.Columns) < len(described)
		p.includeData()
		panels = append(panels, p)
	}
	for i, p := range panels {
		if i == 0 || !f.ShareX {
			margin := 0.025
			if p.EqualAspect {
				margin = 0.07
			}
			if err := p.x.settle(margin); err != nil {
				return nil, err
			}
		}
		if err := p.y.settle(0.07); err != nil {
			return nil, err
		}
		if p.EqualAspect {
			const longestRatio = 2
			p.y.widen(p.x.length() / longestRatio)
			p.x.widen(p.y.length() / longestRatio)
		}
	}
	return panels, nil
}

// defaultSize returns the figure's width and the height of each panel's data.
func defaultSize(panels []*panel, rows, columns int) (width, areaHeight float64) {
	width, areaHeight = max(defaultWidth, 200*float64(columns)), 190
	if rows > 1 {
		areaHeight = 115
	}
	if !slices.ContainsFunc(panels, func(p *panel) bool { return !p.EqualAspect }) {
		if columns == 1 {
			return 320, 230
		}
		return width, width/float64(columns) - 55
	}
	for _, p := range panels {
		names := float64(len(p.Y.Names))
		if len(panels) == 1 && p.Heat != nil && names > 0 {
			areaHeight = min(areaHeight, 26*names)
		}
		areaHeight = max(areaHeight, min(600, 13*names))
	}
	return width, areaHeight
}

// arrange gives each panel its place, with the data aligned along rows and columns, and returns the total height.
func arrange(rows [][]*panel, top, cellWidth, areaHeight float64) float64 {
	left, right := make([]float64, len(rows[0])), make([]float64, len(rows[0]))
	for _, row := range rows {
		for column, p := range row {
			if p.slot == (canvas.Box{}) {
				p.slot = canvas.Box{Right: cellWidth, Bottom: areaHeight}
			}
			p.slot.Bottom = p.slot.Top + areaHeight
			p.fitAspect()
			p.xTicks, p.yTicks = p.x.ticks(p.area.Width(), true), p.y.ticks(p.area.Height(), false)
			left[column], right[column] = max(left[column], p.leftMargin()), max(right[column], p.rightMargin())
		}
	}
	for _, row := range rows {
		above, below := 0.0, 0.0
		for column, p := range row {
			p.labelShift = left[column] - p.leftMargin()
			p.slot.Left = float64(column)*cellWidth + border + left[column]
			p.slot.Right = max(p.slot.Left+1, float64(column+1)*cellWidth-border-right[column])
			p.fitAspect()
			above, below = max(above, p.topMargin()), max(below, p.bottomMargin())
		}
		top += border + above
		for _, p := range row {
			p.slot.Top, p.slot.Bottom = top, top+areaHeight
		}
		top += areaHeight + below
	}
	return top + border
}
