package canvas

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgpdf"
)

// A Point is a place on the canvas.
type Point struct{ X, Y float64 }

// At returns the point (x, y).
func At(x, y float64) Point { return Point{x, y} }

// Plus returns the point moved right by dx and down by dy.
func (p Point) Plus(dx, dy float64) Point { return Point{p.X + dx, p.Y + dy} }

// A Box is an upright rectangle.
type Box struct{ Left, Top, Right, Bottom float64 }

// Around returns the box of a given size with its centre at p.
func Around(p Point, width, height float64) Box {
	return Box{p.X - width/2, p.Y - height/2, p.X + width/2, p.Y + height/2}
}

// Width returns the distance between the box's sides.
func (b Box) Width() float64 { return b.Right - b.Left }

// Height returns the distance from the box's top to its bottom.
func (b Box) Height() float64 { return b.Bottom - b.Top }

// Centre returns the middle of the box.
func (b Box) Centre() Point { return Point{(b.Left + b.Right) / 2, (b.Top + b.Bottom) / 2} }

// Contains reports whether p is in the box or on its edge.
func (b Box) Contains(p Point) bool {
	return p.X >= b.Left && p.X <= b.Right && p.Y >= b.Top && p.Y <= b.Bottom
}

// Overlaps reports whether the boxes share any area.
func (b Box) Overlaps(other Box) bool {
	return b.Left < other.Right && other.Left < b.Right && b.Top < other.Bottom && other.Top < b.Bottom
}

// Grow returns the box with a margin added on every side.
func (b Box) Grow(margin float64) Box {
	return Box{b.Left - margin, b.Top - margin, b.Right + margin, b.Bottom + margin}
}

// A Color is 0xRRGGBB with bit 24 set. The zero value is no colour: nothing is painted.
type Color uint32

// The hues are those of Okabe and Ito, which stay distinct under every common colour blindness.
const (
	None       Color = 0
	White      Color = 0x1_FFFFFF
	Ink        Color = 0x1_1A1A1A
	Grey       Color = 0x1_6E6E6E
	GridGrey   Color = 0x1_E6E6E6
	Blue       Color = 0x1_0072B2
	Vermillion Color = 0x1_D55E00
	Green      Color = 0x1_009E73
	Purple     Color = 0x1_CC79A7
	Orange     Color = 0x1_E69F00
	Sky        Color = 0x1_56B4E9
)

// RGBA implements color.Color.
func (c Color) RGBA() (r, g, b, a uint32) {
	return color.RGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: 0xFF}.RGBA()
}

// Mix returns the colour that lies a fraction of the way from c to other.
func (c Color) Mix(other Color, fraction float64) Color {
	mixed := Color(1 << 24)
	for shift := 0; shift < 24; shift += 8 {
		from, to := float64(uint8(c>>shift)), float64(uint8(other>>shift))
		mixed |= Color(math.Round(from+(to-from)*fraction)) << shift
	}
	return mixed
}

// Pale returns a tint of the colour on which text can be read.
func (c Color) Pale() Color { return c.Mix(White, 0.82) }

// A Pen draws lines. The zero value draws nothing.
type Pen struct {
	Color  Color
	Width  float64
	Dashes []float64 // lengths drawn and skipped in turn; nil is solid
}

// Solid returns a pen without dashes.
func Solid(color Color, width float64) Pen { return Pen{Color: color, Width: width} }

// A Canvas is the surface that a Drawing paints on.
type Canvas struct {
	area      draw.Canvas
	lettering Lettering
}

// flip converts to gonum's coordinates, rounding away digits that would only lengthen the file.
func (c *Canvas) flip(p Point) vg.Point {
	round := func(v float64) vg.Length { return vg.Length(math.Round(v*100) / 100) }
	return vg.Point{X: round(p.X), Y: round(c.area.Max.Y.Points() - p.Y)}
}

// Region returns a box of the canvas for gonum/plot to draw in, and the text handler for it to use there.
func (c *Canvas) Region(box Box) (draw.Canvas, Lettering) {
	corners := vg.Rectangle{Min: c.flip(At(box.Left, box.Bottom)), Max: c.flip(At(box.Right, box.Top))}
	return draw.Canvas{Canvas: c.area.Canvas, Rectangle: corners}, c.lettering
}

func (c *Canvas) paint(path vg.Path, fill Color, pen Pen) {
	if len(path) == 0 {
		return
	}
	if fill != None {
		c.area.SetColor(fill)
		c.area.Fill(path)
	}
	if pen.Color != None && pen.Width > 0 {
		style := draw.LineStyle{Color: pen.Color, Width: vg.Length(pen.Width)}
		for _, dash := range pen.Dashes {
			style.Dashes = append(style.Dashes, vg.Length(dash))
		}
		c.area.SetLineStyle(style)
		c.area.Stroke(path)
	}
}

// Line joins the points.
func (c *Canvas) Line(pen Pen, points ...Point) { c.Lines(pen, [][]Point{points}) }

// Lines draws several lines with one pen. It lifts the pen at sharp turns,
// where a mitred corner would reach beyond the data, and now and then on a long
// line, because rasterising one path takes time quadratic in its crossings.
func (c *Canvas) Lines(pen Pen, lines [][]Point) {
	const longestPath = 400
	var path vg.Path
	for _, line := range lines {
		for i := 1; i < len(line); i++ {
			if len(path) >= longestPath {
				c.paint(path, None, pen)
				path = nil
			}
			if i == 1 || path == nil || turnsBack(line[i-2], line[i-1], line[i]) {
				path.Move(c.flip(line[i-1]))
			}
			path.Line(c.flip(line[i]))
		}
	}
	c.paint(path, None, pen)
}

func turnsBack(a, b, c Point) bool {
	ux, uy, vx, vy := b.X-a.X, b.Y-a.Y, c.X-b.X, c.Y-b.Y
	return ux*vx+uy*vy < -0.6*math.Hypot(ux, uy)*math.Hypot(vx, vy)
}

// Polygon fills and outlines the shape with these corners.
func (c *Canvas) Polygon(fill Color, pen Pen, corners ...Point) {
	var path vg.Path
	path.Move(c.flip(corners[0]))
	for _, corner := range corners[1:] {
		path.Line(c.flip(corner))
	}
	path.Close()
	c.paint(path, fill, pen)
}

// Rect fills and outlines a box.
func (c *Canvas) Rect(b Box, fill Color, pen Pen) {
	c.Polygon(fill, pen, At(b.Left, b.Top), At(b.Right, b.Top), At(b.Right, b.Bottom), At(b.Left, b.Bottom))
}

// Rounded fills and outlines a box whose corners are quarter circles.
func (c *Canvas) Rounded(b Box, radius float64, fill Color, pen Pen) {
	c.rounded(b, radius, radius, fill, pen)
}

// Ellipse fills and outlines the ellipse that fits a box.
func (c *Canvas) Ellipse(b Box, fill Color, pen Pen) {
	c.rounded(b, b.Width()/2, b.Height()/2, fill, pen)
}

func (c *Canvas) rounded(b Box, xRadius, yRadius float64, fill Color, pen Pen) {
	const handle = 0.4477 // puts a cubic's control points where it best fits a quarter circle
	var path vg.Path
	corner := func(at, from, to Point) {
		along := func(direction Point, share float64) vg.Point {
			return c.flip(at.Plus(direction.X*xRadius*share, direction.Y*yRadius*share))
		}
		if path == nil {
			path.Move(along(from, 1))
		} else if start := along(from, 1); start != path[len(path)-1].Pos {
			path.Line(start)
		}
		path.CubeTo(along(from, handle), along(to, handle), along(to, 1))
	}
	up, down, left, right := At(0, -1), At(0, 1), At(-1, 0), At(1, 0)
	corner(At(b.Left, b.Top), down, right)
	corner(At(b.Right, b.Top), left, down)
	corner(At(b.Right, b.Bottom), up, left)
	corner(At(b.Left, b.Bottom), right, up)
	path.Close()
	c.paint(path, fill, pen)
}

// Circle fills and outlines a circle.
func (c *Canvas) Circle(centre Point, radius float64, fill Color, pen Pen) {
	c.Ellipse(Around(centre, 2*radius, 2*radius), fill, pen)
}

// ArrowLength is the distance from an arrowhead's base to its tip.
const ArrowLength = 5.5

// Arrowhead draws the head of an arrow that comes from the direction of from.
func (c *Canvas) Arrowhead(from, tip Point, color Color) {
	sin, cos := math.Sincos(math.Atan2(tip.Y-from.Y, tip.X-from.X))
	const halfWidth = 2.2
	base := tip.Plus(-cos*ArrowLength, -sin*ArrowLength)
	c.Polygon(color, Pen{}, tip, base.Plus(-sin*halfWidth, cos*halfWidth), base.Plus(sin*halfWidth, -cos*halfWidth))
}

// Image stretches an image over a box.
func (c *Canvas) Image(box Box, picture image.Image) {
	region, _ := c.Region(box)
	if _, ok := region.Canvas.(*vgpdf.Canvas); ok { // it draws images upside down
		region.Push()
		defer region.Pop()
		region.Translate(vg.Point{Y: region.Min.Y + region.Max.Y})
		region.Scale(1, -1)
	}
	region.DrawImage(region.Rectangle, picture)
}
