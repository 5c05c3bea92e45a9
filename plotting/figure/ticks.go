package figure

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"

	"assay/plotting"
)

const longestName = 110 // of a named tick, in points

// ticks returns round ticks whose labels do not touch on an axis of the given
// length. A tick's Value is its share of the axis; one with no label is minor.
func (s *scale) ticks(length float64, horizontal bool) []plot.Tick {
	spacing := 26.0
	if horizontal {
		spacing = 42
	}
	most := max(3, min(10, length/spacing))
	if len(s.Names) > 0 || s.centres != nil {
		most = length / 8
	}
	for ; ; most *= 0.8 {
		var ticks []plot.Tick
		switch {
		case len(s.Names) > 0:
			ticks = s.listedTicks(len(s.Names), most, func(i int) (float64, string) {
				return float64(i), tickStyle.Fit(s.Names[i], longestName)
			})
		case s.centres != nil:
			ticks = s.listedTicks(len(s.centres), most, func(i int) (float64, string) {
				return s.centres[i], strings.ReplaceAll(plotting.FormatNumber(s.centres[i]), "-", "−")
			})
		case s.Log:
			ticks = s.logTicks(most)
		default:
			ticks = s.linearTicks(s.low, s.high, most)
		}
		if most < 1.5 || !crowded(ticks, length, horizontal) {
			return ticks
		}
	}
}

func crowded(ticks []plot.Tick, length float64, horizontal bool) bool {
	end := math.Inf(-1)
	for _, tick := range ticks {
		if tick.IsMinor() {
			continue
		}
		size := tickStyle.Size + 1
		if horizontal {
			size = tickStyle.Width(tick.Label) + 6
		}
		if tick.Value*length-size/2 < end {
			return true
		}
		end = tick.Value*length + size/2
	}
	return false
}

// appendTick adds a tick at v if that is on the axis, give or take rounding.
func (s *scale) appendTick(ticks []plot.Tick, v float64, label string) []plot.Tick {
	if share := s.share(v); share > -1e-9 && share < 1+1e-9 {
		return append(ticks, plot.Tick{Value: max(0, min(1, share)), Label: label})
	}
	return ticks
}

// listedTicks returns evenly chosen ticks out of count given ones.
func (s *scale) listedTicks(count int, most float64, tick func(i int) (value float64, label string)) []plot.Tick {
	var ticks []plot.Tick
	for i := 0; i < count; i += int(math.Ceil(float64(count) / max(1, most))) {
		value, label := tick(i)
		ticks = s.appendTick(ticks, value, label)
	}
	return ticks
}

// roundStep returns the least of 1, 2 and 5 times a power of ten that reaches least, and that power.
func roundStep(least float64) (step float64, exponent int) {
	exponent = int(math.Floor(math.Log10(least)))
	for _, digit := range []float64{1, 2, 5} {
		if step := digit * math.Pow10(exponent); step >= least {
			return step, exponent
		}
	}
	return math.Pow10(exponent + 1), exponent + 1
}

func (s *scale) linearTicks(low, high, most float64) []plot.Tick {
	step, exponent := roundStep((high - low) / most)
	if s.Integer && step < 1 && math.Ceil(low) <= high {
		step, exponent = 1, 0
	}
	size := max(math.Abs(low), math.Abs(high))
	scientific := size < 1e-3 || size >= 1e6 && exponent >= 5
	var ticks []plot.Tick
	first := math.Floor(low / step)
	for i := range int(most) + 3 {
		v := (first + float64(i)) * step
		label := strconv.FormatFloat(v, 'f', max(0, -exponent), 64)
		if scientific {
			label = scientificLabel(v, int(math.Floor(math.Log10(size)))-exponent)
		}
		if v == 0 {
			label = "0"
		}
		ticks = s.appendTick(ticks, v, strings.Replace(label, "-", "−", 1))
	}
	return ticks
}

func scientificLabel(v float64, decimals int) string {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', max(1, decimals), 64), "e")
	power, _ := strconv.Atoi(exponent)
	return strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".") + "×" + powerOfTen(power)
}

func powerOfTen(exponent int) string {
	return "10" + strings.Map(func(r rune) rune {
		return []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁻")[strings.IndexRune("0123456789-", r)]
	}, strconv.Itoa(exponent))
}

func (s *scale) logTicks(most float64) []plot.Tick {
	if s.length() < 1 {
		return s.linearTicks(math.Pow(10, s.low), min(largest, math.Pow(10, s.high)), most)
	}
	step, _ := roundStep(max(1, s.length()/most))
	stride := int(step)
	label := func(digit, exponent int) string {
		switch {
		case s.low > -4 && s.high < 5:
			return strconv.FormatFloat(float64(digit)*math.Pow10(exponent), 'f', max(0, -exponent), 64)
		case digit == 1:
			return powerOfTen(exponent)
		}
		return strconv.Itoa(digit) + "×" + powerOfTen(exponent)
	}
	var ticks []plot.Tick
	for exponent := int(math.Floor(s.low)); float64(exponent) <= s.high+1e-9; exponent++ {
		decade := math.Pow10(exponent)
		if exponent%stride == 0 {
			ticks = s.appendTick(ticks, decade, label(1, exponent))
		} else if stride <= 5 {
			ticks = s.appendTick(ticks, decade, "")
		}
		for digit := 2; digit <= 9 && stride == 1; digit++ {
			text := ""
			if (digit == 2 || digit == 5) && s.length() < min(2.5, most/2) {
				text = label(digit, exponent)
			}
			ticks = s.appendTick(ticks, float64(digit)*decade, text)
		}
	}
	return ticks
}

func widestLabel(ticks []plot.Tick) float64 {
	widest := 0.0
	for _, tick := range ticks {
		widest = max(widest, tickStyle.Width(tick.Label))
	}
	return widest
}
