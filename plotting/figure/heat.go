package figure

import (
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"sort"

	"assay/plotting"
	"assay/plotting/canvas"
)

const (
	// maxVectorCells is the size past which a heat map is drawn as an image.
	maxVectorCells = 3000
	barGap         = 10
	barWidth       = 10
)

func (h *HeatMap) columns() int {
	if len(h.Values) == 0 {
		return 0
	}
	return len(h.Values[0])
}

func (h *HeatMap) check() error {
	if h.columns() == 0 {
		return errors.New("the heat map has no cells")
	}
	for r, row := range h.Values {
		if len(row) != h.columns() {
			return fmt.Errorf("row %d of the heat map has %d values, but row 0 has %d", r, len(row), h.columns())
		}
		for _, v := range row {
			if n := len(h.Categories); n > 0 && !math.IsNaN(v) && (v < 0 || v >= float64(n) || v != math.Trunc(v)) {
				return fmt.Errorf("row %d of the heat map holds %v, which is none of its %d categories", r, v, n)
			}
		}
	}
	return errors.Join(checkCentres(h.X, h.columns(), "columns"), checkCentres(h.Y, len(h.Values), "rows"))
}

func checkCentres(centres []float64, count int, what string) error {
	if centres != nil && len(centres) != count {
		return fmt.Errorf("the heat map has %d %s and %d positions for them", count, what, len(centres))
	}
	for i, centre := range centres {
		if !finite(centre) || i > 0 && centre <= centres[i-1] {
			return fmt.Errorf("the positions of the heat map's %s must be finite and rising", what)
		}
	}
	return nil
}

// edges returns the values between and around count cells, halfway from centre to centre along the axis.
func (s *scale) edges(centres []float64, count int) []float64 {
	centre := Series{X: centres}.x
	between := func(a, b, share float64) float64 {
		if s.Log && a > 0 && b > 0 {
			return a * math.Pow(b/a, share)
		}
		return a + (b/2-a/2)*2*share
	}
	if count == 1 {
		return []float64{centre(0) - 0.5, centre(0) + 0.5}
	}
	edges := []float64{between(centre(0), centre(1), -0.5)}
	for i := 1; i < count; i++ {
		edges = append(edges, between(centre(i-1), centre(i), 0.5))
	}
	return append(edges, between(centre(count-2), centre(count-1), 1.5))
}

func (p *panel) includeHeat() {
	include := func(s *scale, centres []float64, count int) {
		edges := s.edges(centres, count)
		s.include(edges...)
		s.includeTightly(edges[0], edges[count])
		s.Integer = s.Integer || !slices.ContainsFunc(centres, func(v float64) bool { return v != math.Trunc(v) })
		if count <= 8 || count <= 24 && s.Integer {
			s.centres = make([]float64, count)
			for i := range s.centres {
				s.centres[i] = Series{X: centres}.x(i)
			}
		}
	}
	include(p.x, p.Heat.X, p.Heat.columns())
	include(p.y, p.Heat.Y, len(p.Heat.Values))
	if len(p.Heat.Categories) == 0 {
		p.colors = newScale(Axis{})
		for _, row := range p.Heat.Values {
			p.colors.include(row...)
		}
		_ = p.colors.settle(0) // only limits can be wrong, and it has none
	}
}

// viridis returns the colour at a share of van der Walt and Smith's map, whose lightness rises evenly.
func viridis(share float64) canvas.Color {
	stops := [...]canvas.Color{0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C, 0x28AE80, 0x5EC962, 0xADDC30, 0xFDE725}
	position := share * float64(len(stops)-1)
	index := min(int(position), len(stops)-2)
	return stops[index].Mix(stops[index+1], position-float64(index))
}

// look returns a category's colour and sign. The colours differ in lightness too.
// A category that repeats a tone is darker and has a sign of its own.
func (h *HeatMap) look(index int) (canvas.Color, string) {
	tone := h.Categories[index].Tone
	repeats := 0
	for _, earlier := range h.Categories[:index] {
		if earlier.Tone == tone {
			repeats++
		}
	}
	color, sign := canvas.GridGrey, "–"
	switch tone {
	case plotting.Good:
		color, sign = canvas.Green.Mix(canvas.White, 0.62), "✓"
	case plotting.Bad:
		color, sign = canvas.Vermillion.Mix(canvas.White, 0.25), "✗"
	case plotting.Caution:
		color, sign = canvas.Color(0x1_F5E98A), "?"
	case plotting.Info:
		color, sign = canvas.Sky.Mix(canvas.White, 0.3), "○"
	}
	if repeats > 0 {
		signs := []rune("■▲◆●▼★□△◇")
		color, sign = color.Mix(colorAt(repeats+2), 0.55).Mix(canvas.White, 0.15), string(signs[index%len(signs)])
	}
	return color, sign
}

func (h *HeatMap) paintCategory(c *canvas.Canvas, box canvas.Box, index int) {
	color, sign := h.look(index)
	side := min(box.Width(), box.Height())
	c.Rect(box, color, canvas.Solid(canvas.White, min(1, side/12)))
	if side >= 5 {
		c.Text(box.Centre(), canvas.Style{Size: min(10, 0.85*side), Anchor: canvas.Middle}, sign)
	}
}

func (p *panel) cellColor(v float64) canvas.Color {
	switch {
	case math.IsNaN(v):
		return canvas.White
	case p.colors != nil:
		return viridis(p.colors.clamped(v))
	}
	color, _ := p.Heat.look(int(v))
	return color
}

func (p *panel) paintHeat(c *canvas.Canvas) {
	shares := func(s *scale, centres []float64, count int) []float64 {
		edges := s.edges(centres, count)
		for i, edge := range edges {
			edges[i] = s.clamped(edge)
		}
		return edges
	}
	xs, ys := shares(p.x, p.Heat.X, p.Heat.columns()), shares(p.y, p.Heat.Y, len(p.Heat.Values))
	if p.Heat.columns()*len(p.Heat.Values) > maxVectorCells {
		c.Image(p.area, p.heatImage(xs, ys))
	} else {
		p.paintCells(c, xs, ys)
	}
	if p.colors != nil {
		p.paintColorBar(c)
	}
}

func (p *panel) paintCells(c *canvas.Canvas, xs, ys []float64) {
	for r, row := range p.Heat.Values {
		for i, v := range row {
			from, to := p.place(xs[i], ys[r+1]), p.place(xs[i+1], ys[r])
			box := canvas.Box{Left: from.X, Top: from.Y, Right: to.X, Bottom: to.Y}
			switch color := p.cellColor(v); {
			case math.IsNaN(v) || !(box.Width() > 0 && box.Height() > 0):
			case p.colors == nil:
				p.Heat.paintCategory(c, box, int(v))
			default:
				c.Rect(box, color, canvas.Solid(color, 0.4)) // the outline closes the seams between cells
			}
		}
	}
}

// heatImage gives each pixel the colour of the cell under its centre.
func (p *panel) heatImage(xs, ys []float64) image.Image {
	width, height := min(2000, int(p.area.Width()/grain)+1), min(2000, int(p.area.Height()/grain)+1)
	under := func(edges []float64, pixel, pixels int) int {
		return sort.SearchFloat64s(edges, (float64(pixel)+0.5)/float64(pixels)) - 1
	}
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		row := under(ys, height-1-y, height)
		for x := range width {
			color := canvas.White
			if i := under(xs, x, width); row >= 0 && row < len(ys)-1 && i >= 0 && i < len(xs)-1 {
				color = p.cellColor(p.Heat.Values[row][i])
			}
			picture.Set(x, y, color)
		}
	}
	return picture
}

func (p *panel) colorBarWidth() float64 {
	if p.colors == nil {
		return 0
	}
	width := barGap + barWidth + tickLength + 3 + widestLabel(p.colors.ticks(p.area.Height(), false))
	if p.Heat.Label != "" {
		width += axisLabelRoom
	}
	return width
}

func (p *panel) paintColorBar(c *canvas.Canvas) {
	const bands = 96
	bar := p.area
	bar.Left, bar.Right = p.area.Right+barGap, p.area.Right+barGap+barWidth
	for i := range bands {
		band := bar // each reaches the top, so that no seam shows
		band.Bottom -= bar.Height() * float64(i) / bands
		c.Rect(band, viridis((float64(i)+0.5)/bands), canvas.Pen{})
	}
	c.Rect(bar, canvas.None, framePen)
	for _, tick := range p.colors.ticks(bar.Height(), false) {
		at := canvas.At(bar.Right, p.place(0, tick.Value).Y)
		c.Line(framePen, at, at.Plus(tickLength, 0))
		c.Text(at.Plus(tickLength+2, 0), tickStyle, tick.Label)
	}
	style := labelStyle
	style.Upwards = true
	c.Text(canvas.At(p.area.Right+p.colorBarWidth()-6, bar.Centre().Y), style, style.Fit(p.Heat.Label, bar.Height()+30))
}
