// Package figure draws plots of numbers on gonum/plot.
//
// A Figure is a grid of panels. A Panel has two axes, any number of series or
// one heat map, and marks that point things out. Zero values give good
// defaults throughout: ranges, ticks, colours, dashes and the legend, which
// stands above the data, follow from what is plotted.
//
// Points that are NaN or infinite, or not positive on a log axis, leave a gap.
package figure

import (
	"assay/plotting"
	"assay/plotting/canvas"
)

// A Figure is one or more panels, filled in row by row.
type Figure struct {
	Title   string
	Panels  []Panel
	Columns int // of panels; zero means one
	// Width and Height are in points, 72 to the inch. Zero suits the panels.
	Width, Height float64
	// ShareX gives all panels one x range, and labels it only under the last row.
	ShareX bool
}

// Of returns a figure of panels one above the other.
func Of(panels ...Panel) Figure { return Figure{Panels: panels} }

// A Panel is one pair of axes and what is drawn between them.
type Panel struct {
	Title  string
	X, Y   Axis
	Series []Series
	Heat   *HeatMap // drawn under the series
	// EqualAspect makes a unit as long on both axes, so that circles are round.
	EqualAspect bool

	HLines, VLines []Rule // at a value of y, and of x
	XSpans, YSpans []Span // over a range of x, and of y
	Regions        []Region
	Circles        []Circle
	Points         []Point
	Brackets       []Bracket
}

// An Axis describes one direction of a panel.
type Axis struct {
	Label    string
	Log      bool
	Integer  bool     // ticks at whole numbers only, as for samples
	Min, Max *float64 // nil fits the data; write new(0.0)
	Names    []string // ticks at 0, 1, 2, … with these labels, in place of numbers
}

// A Kind is a way to draw a series.
type Kind uint8

// The kinds of series.
const (
	Line    Kind = iota
	Stairs       // each value holds until the next x
	Stem         // a stalk from zero to each value
	Scatter      // markers alone
)

// A Marker is the sign drawn at each point of a series.
type Marker uint8

// The markers. Auto is none for lines and stairs, and otherwise differs from series to series.
const (
	Auto Marker = iota
	Dot
	Ring  // a zero
	Cross // a pole
	Square
	Triangle
	Diamond
	Plus
)

// A Dash is the pattern of a line.
type Dash uint8

// The dashes. AutoDash differs from series to series.
const (
	AutoDash Dash = iota
	Solid
	Dashed
	Dotted
	DashDot
)

// A Series is a sequence of points.
type Series struct {
	Name   string    // in the legend, unless empty
	X, Y   []float64 // nil X means 0, 1, 2, …
	Kind   Kind
	Marker Marker
	Dash   Dash
	Color  canvas.Color // such as canvas.Blue; zero takes the next in turn
}

// A HeatMap is a grid of coloured cells: Values[row][column], with row 0 at the bottom.
// A NaN leaves its cell empty.
type HeatMap struct {
	Values [][]float64
	// X and Y are the rising centres of the columns and rows. Nil means 0, 1, 2, …,
	// which Axis.Names can label.
	X, Y  []float64
	Label string // of the colour bar
	// Categories, if set, makes each value an index into it, and puts a legend in place of the colour bar.
	Categories []Category
}

// A Category is one outcome in a pass/fail map. Its cells carry a sign as well as a colour.
type Category struct {
	Name string
	Tone plotting.Tone
}

// A Rule is a dashed reference line across the panel. Its label goes in the legend.
type Rule struct {
	At    float64
	Label string
	Color canvas.Color // zero takes one for each label, grey first
}

// A Span is a shaded band across the panel. Its label goes in the legend.
type Span struct {
	From, To float64
	Label    string
	Color    canvas.Color // drawn pale; zero takes one for each label, orange first
}

// A Region is a shaded polygon. Its label goes in the legend.
type Region struct {
	X, Y  []float64
	Label string
	Color canvas.Color // drawn pale; zero takes the next in turn
}

// A Circle is a thin reference circle, such as the unit circle: Circle{Radius: 1}.
type Circle struct{ X, Y, Radius float64 }

// A Point rings one place and labels it, on the side where the label hides least.
type Point struct {
	X, Y  float64
	Label string
}

// A Bracket measures a range of x, such as one period. It is drawn above the data.
type Bracket struct {
	From, To float64
	Label    string
}

// Bundle implements plotting.View.
func (f Figure) Bundle() (plotting.Bundle, error) { return plotting.PictureBundle(f) }

// Save writes the figure as SVG, PNG or PDF, according to the ending of path.
func (f Figure) Save(path string) error { return plotting.Save(f, path) }
