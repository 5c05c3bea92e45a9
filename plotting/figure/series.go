package figure

import (
	"slices"

	"assay/plotting/canvas"
)

func (s Series) x(i int) float64 {
	if s.X == nil {
		return float64(i)
	}
	return s.X[i]
}

// end returns where the last stair ends: it is as long as the one before.
func (s Series) end() float64 {
	last := len(s.Y) - 1
	if last == 0 {
		return s.x(0) + 1
	}
	return s.x(last) + (s.x(last) - s.x(last-1))
}

func colorAt(i int) canvas.Color {
	colors := [...]canvas.Color{canvas.Blue, canvas.Vermillion, canvas.Green, canvas.Purple, canvas.Orange, canvas.Sky, canvas.Ink}
	return colors[i%len(colors)]
}

// styled fills in what the series leave open, so that they differ in more than colour.
func styled(series []Series) []Series {
	series = slices.Clone(series)
	var lines [2]int // of each kind, since stairs already differ from a plain line
	marked := 0
	for i := range series {
		s := &series[i]
		if s.Color == canvas.None {
			s.Color = colorAt(i)
		}
		if s.Kind == Line || s.Kind == Stairs {
			if s.Dash == AutoDash {
				s.Dash = [...]Dash{Solid, Dashed, DashDot, Dotted}[lines[s.Kind]%4]
			}
			lines[s.Kind]++
		} else if s.Marker == Auto {
			s.Marker = [...]Marker{Dot, Square, Triangle, Diamond, Cross, Plus}[marked%6]
			marked++
		}
	}
	return series
}

func (s Series) pen() canvas.Pen {
	pen := canvas.Solid(s.Color, 1.3)
	switch s.Dash {
	case Dashed:
		pen.Dashes = []float64{5, 2.5}
	case Dotted:
		pen.Dashes = []float64{1.3, 1.8}
	case DashDot:
		pen.Dashes = []float64{6, 2, 1.3, 2}
	}
	if s.Kind == Stem {
		pen.Width = 0.9
	}
	return pen
}

// A shape is a series as it lands on the canvas: clipped, and reduced to what can be seen.
type shape struct {
	lines   [][]canvas.Point
	markers []canvas.Point
	merged  bool // markers near each other were replaced by one
	stride  int  // above 1 if points that could be seen were left out
}

func (p *panel) shapeOf(s Series) shape {
	var result shape
	var pen tracer
	var dots []canvas.Point
	base := p.place(0, p.y.clamped(0)).Y
	for i, y := range s.Y {
		point, ok := p.at(s.x(i), y)
		if !ok {
			pen.lift()
			continue
		}
		if s.Marker != Auto && p.shows(point) {
			result.markers = append(result.markers, point)
		}
		switch s.Kind {
		case Line:
			pen.add(point)
		case Stairs:
			pen.add(point)
			next := s.end()
			if i+1 < len(s.Y) {
				next = s.x(i + 1)
			}
			if corner, ok := p.at(next, y); ok {
				pen.add(corner)
			}
		case Stem:
			result.lines = addStalk(result.lines, point, base)
		}
	}
	pen.lift()
	for _, line := range pen.lines {
		if len(line) == 1 && s.Marker == Auto && p.shows(line[0]) {
			dots = append(dots, line[0]) // a point between two gaps would be invisible
		}
	}
	result.lines, result.stride = thin(clip(append(result.lines, pen.lines...), p.area))
	result.markers, result.merged = distinct(append(result.markers, dots...))
	if s.Kind != Scatter && s.Marker != Auto && float64(len(result.markers)) > p.area.Width() && len(result.lines) > 0 {
		result.markers = nil // they would merge into a band that hides the lines
	}
	return result
}

func (s shape) paint(c *canvas.Canvas, series Series) {
	pen := series.pen()
	points := 0
	for _, line := range s.lines {
		points += len(line)
	}
	if points > 2000 && inkLength(s.lines) > 20000 {
		pen.Width, pen.Dashes = 0.6, nil // dashes cannot be told apart in so dense a line
	}
	c.Lines(pen, s.lines)
	size := 1.0
	switch count := len(s.markers); {
	case s.merged:
		size = 0.85 // large enough to close the gaps that merging left
	case count > 1500:
		size = 0.4
	case count > 70 || series.Marker == Auto:
		size = 0.65
	}
	for _, point := range s.markers {
		paintMarker(c, point, series.Marker, series.Color, size)
	}
}

// paintMarker draws all but the dot hollow, so that markers in one place all show.
func paintMarker(c *canvas.Canvas, at canvas.Point, marker Marker, color canvas.Color, size float64) {
	pen, r := canvas.Solid(color, 1.15*max(size, 0.6)), 3.1*size
	switch marker {
	case Auto, Dot:
		c.Circle(at, 0.75*r, color, canvas.Pen{})
	case Ring:
		c.Circle(at, 1.15*r, canvas.None, pen)
	case Cross:
		c.Lines(pen, [][]canvas.Point{{at.Plus(-r, -r), at.Plus(r, r)}, {at.Plus(-r, r), at.Plus(r, -r)}})
	case Plus:
		r *= 1.3
		c.Lines(pen, [][]canvas.Point{{at.Plus(-r, 0), at.Plus(r, 0)}, {at.Plus(0, r), at.Plus(0, -r)}})
	case Square:
		c.Rect(canvas.Around(at, 1.8*r, 1.8*r), canvas.None, pen)
	case Triangle:
		c.Polygon(canvas.None, pen, at.Plus(0, -1.2*r), at.Plus(1.05*r, 0.7*r), at.Plus(-1.05*r, 0.7*r))
	case Diamond:
		r *= 1.2
		c.Polygon(canvas.None, pen, at.Plus(0, -r), at.Plus(r, 0), at.Plus(0, r), at.Plus(-r, 0))
	}
}
