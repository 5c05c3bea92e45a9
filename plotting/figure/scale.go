package figure

import (
	"fmt"
	"math"

	"assay/plotting"
)

// largest bounds the range of an axis, so that differences and margins cannot overflow.
const largest = math.MaxFloat64 / 8

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// A scale maps the values along an axis to the unit interval.
type scale struct {
	Axis
	// low and high are the ends of the axis, as logarithms on a log axis.
	// Until settle, they are those of the data.
	low, high float64
	// Whether an end needs no margin, as at the edge of a heat map.
	tightLow, tightHigh bool
	// centres are those of a small heat map's cells. Ticks between them would suggest values that were never tried.
	centres []float64
}

func newScale(axis Axis) *scale { return &scale{Axis: axis, low: math.Inf(1), high: math.Inf(-1)} }

// transform returns NaN for a value that has no place on the axis.
func (s *scale) transform(v float64) float64 {
	switch {
	case !finite(v) || s.Log && v <= 0:
		return math.NaN()
	case s.Log:
		return math.Log10(v)
	}
	return v
}

func (s *scale) bounded(v float64) float64 { return max(-largest, min(largest, s.transform(v))) }

func (s *scale) include(values ...float64) {
	for _, v := range values {
		t := s.bounded(v)
		if t < s.low {
			s.low, s.tightLow = t, false
		}
		if t > s.high {
			s.high, s.tightHigh = t, false
		}
	}
}

// includeTightly includes a range that needs no margin.
func (s *scale) includeTightly(from, to float64) {
	s.include(from, to)
	s.tightLow, s.tightHigh = s.low == s.transform(from), s.high == s.transform(to)
}

// settle adds a margin around the data, as a share of its range, and applies the axis's own limits.
func (s *scale) settle(margin float64) error {
	if n := len(s.Names); n > 0 {
		s.includeTightly(-0.5, float64(n)-0.5)
	}
	if s.low > s.high {
		s.low, s.high = 0, 1
	}
	for _, limit := range []*float64{s.Min, s.Max} {
		if limit != nil && math.IsNaN(s.transform(*limit)) {
			return fmt.Errorf("an axis cannot end at %s: limits must be finite, and positive on a log axis", plotting.FormatNumber(*limit))
		}
	}
	if s.Min != nil {
		s.low, s.tightLow = s.bounded(*s.Min), true
		s.high = max(s.high, s.low)
	}
	if s.Max != nil {
		s.high, s.tightHigh = s.bounded(*s.Max), true
		s.low = min(s.low, s.high)
	}
	if s.Min != nil && s.Max != nil && *s.Min >= *s.Max {
		return fmt.Errorf("an axis runs from %v to %v: the lower limit must come first", *s.Min, *s.Max)
	}
	room := (s.high - s.low) * margin
	if size := max(math.Abs(s.low), math.Abs(s.high)); s.high-s.low <= max(size*1e-13, 1e-300) {
		room = size / 10
		if size < 1e-290 || s.Log || s.Integer && room < 1 {
			room = 1
		}
		s.tightLow, s.tightHigh = s.Min != nil && s.Max == nil, s.Max != nil && s.Min == nil
	}
	if !s.tightLow {
		s.low -= room
	}
	if !s.tightHigh {
		s.high += room
	}
	return nil
}

func (s *scale) length() float64 { return s.high - s.low }

// widen stretches the ends that the axis leaves free, to reach a length.
func (s *scale) widen(length float64) {
	extra := max(0, length-s.length())
	if s.Min == nil && s.Max == nil {
		s.low, s.high = s.low-extra/2, s.high+extra/2
	} else if s.Max == nil {
		s.high += extra
	} else if s.Min == nil {
		s.low -= extra
	}
}

// share returns how far along the axis v lies, or NaN. Values far outside are
// brought near enough for clipping to stay accurate.
func (s *scale) share(v float64) float64 {
	return max(-1e9, min(1e9, (s.transform(v)/2-s.low/2)/(s.length()/2)))
}

// clamped is share for the end of a band, which may be infinite or off the axis.
func (s *scale) clamped(v float64) float64 {
	switch {
	case math.IsInf(v, 1):
		return 1
	case math.IsInf(v, -1) || s.Log && v <= 0:
		return 0
	}
	return max(0, min(1, s.share(v)))
}
