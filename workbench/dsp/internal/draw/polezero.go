package draw

import (
	"assay/engines/filter/polynomial"
	"assay/plotting/canvas"
	"assay/plotting/figure"
)

// Roots are those of a transfer function, for display only.
type Roots struct{ Zeros, Poles []complex128 }

// RootsOf returns none if they cannot be computed, which costs a picture and never a verdict.
func RootsOf(p polynomial.Polynomial) []complex128 {
	found, _ := p.Roots()
	return found
}

// DesignRoots is RootsOf for coefficients as they were typed.
func DesignRoots(coefficients []float64) []complex128 {
	p, err := polynomial.FromDecimals(coefficients)
	if err != nil {
		return nil
	}
	return RootsOf(p)
}

// PoleZero draws a design's roots and those of its quantized form around the unit circle.
func PoleZero(design, quantized Roots) figure.Figure {
	panel := figure.Panel{
		X: figure.Axis{Label: "real part"}, Y: figure.Axis{Label: "imaginary part"},
		EqualAspect: true, Circles: []figure.Circle{{Radius: 1}},
	}
	add := func(name string, points []complex128, marker figure.Marker, color canvas.Color) {
		series := figure.Series{Name: name, Kind: figure.Scatter, Marker: marker, Color: color}
		for _, point := range points {
			series.X, series.Y = append(series.X, real(point)), append(series.Y, imag(point))
		}
		if len(points) > 0 {
			panel.Series = append(panel.Series, series)
		}
	}
	add("design poles", design.Poles, figure.Plus, canvas.Blue)
	add("design zeros", design.Zeros, figure.Dot, canvas.Blue)
	add("quantized poles", quantized.Poles, figure.Cross, canvas.Vermillion)
	add("quantized zeros", quantized.Zeros, figure.Ring, canvas.Vermillion)
	return figure.Figure{Title: "Poles and zeros", Panels: []figure.Panel{panel}}
}
