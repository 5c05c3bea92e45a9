// Package filtertest gives tests seeded random implementations, and a reference
// for them that shares no code with the engines.
package filtertest

import (
	"math"
	"math/rand/v2"
	"testing"

	"assay/engines/filter"
	"assay/engines/filter/design"
	"assay/engines/fixed"
)

// Implement builds b/a, or fails the test.
func Implement(t testing.TB, b, a []float64, options filter.Options) *filter.Implementation {
	t.Helper()
	h, err := design.New(b, a, 0)
	if err != nil {
		t.Fatal(err)
	}
	f, err := filter.Implement(h, options)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// Butterworth designs a filter with one cutoff, or fails the test.
func Butterworth(t testing.TB, order int, band design.Band, cutoff, sampleRate float64) design.TransferFunction {
	t.Helper()
	h, err := design.Butterworth(order, band, []float64{cutoff}, sampleRate)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

// Format returns <integer,fraction>.
func Format(integer, fraction int) fixed.Format {
	return fixed.Format{Integer: integer, Fraction: fraction}
}

// Random returns an implementation of any structure and mode, whose words have
// minBits to maxBits and whose state has at most stateBits in all.
func Random(random *rand.Rand, minBits, maxBits, stateBits int) *filter.Implementation {
	options := randomOptions(random, minBits, maxBits)
	for attempt := 1; ; attempt++ {
		if attempt%12 == 0 { // keep the structure, or small states would favour the simple ones
			structure, like := options.Structure, options.Like
			for options = randomOptions(random, minBits, maxBits); options.Like != like; {
				options = randomOptions(random, minBits, maxBits)
			}
			options.Structure = structure
		}
		sections := []design.Section{randomSection(random, options)}
		if options.Structure.Cascade {
			sections = append(sections, randomSection(random, options))
		}
		h, err := design.Product(sections, 0)
		if err != nil {
			continue
		}
		f, err := filter.Implement(h, options)
		if err != nil {
			continue
		}
		bits := 0
		for _, format := range NewReference(f).Formats {
			bits += format.Width()
		}
		if bits <= stateBits {
			return f
		}
	}
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomOptions(random *rand.Rand, minBits, maxBits int) filter.Options {
	format := func() fixed.Format {
		integer := 1 + random.IntN(3)
		return Format(integer, minBits+random.IntN(maxBits-minBits+1)-integer)
	}
	overflow := pick(random, fixed.Wrap, fixed.Saturate)
	if shared := format(); random.IntN(8) == 0 && shared.Width() < 32 {
		options := filter.LikeDSVerifier(shared)
		options.Overflow, options.Structure.Form = overflow, pick(random, filter.DFI, filter.DFII, filter.TDFII)
		return options
	}
	options := filter.Options{
		Format: format(), Overflow: overflow, RoundEach: pick(random, filter.EachSum, filter.EachProduct),
		Rounding: pick(random, fixed.Roundings()...), CoefficientRounding: pick(random, fixed.Roundings()...),
		Scaling: pick(random, design.PeakScaling, design.NoScaling),
		Structure: filter.Structure{
			Form:    pick(random, filter.DFI, filter.DFII, filter.TDFI, filter.TDFII, filter.FIR, filter.DeltaDFII, filter.DeltaTDFII),
			Cascade: random.IntN(4) == 0,
		},
	}
	if random.IntN(2) == 0 {
		options.Input, options.Coefficients, options.Output = format(), format(), format()
	}
	if random.IntN(3) == 0 {
		options.RoundEach = ""
		integer := options.Format.Integer + random.IntN(2)
		options.Accumulator = Format(integer, min(options.Format.Fraction+random.IntN(maxBits+2), fixed.MaxWidth-integer))
	}
	return options
}

func randomSection(random *rand.Rand, options filter.Options) design.Section {
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	radius := pick(random, between(0.1, 0.6), between(0.3, 0.97), between(0.5, 1.05))
	section := design.Section{A: []float64{1}}
	switch order := random.IntN(7); {
	case options.Structure.Form == filter.FIR:
	case order < 2:
		section.A = []float64{1, pick(random, -radius, radius)}
	case order < 6 || options.Structure.Cascade:
		section.A = []float64{1, -2 * radius * math.Cos(between(0, math.Pi)), radius * radius}
	default:
		section.A = []float64{1, between(-0.7, 0.7), between(-0.5, 0.5), between(-0.4, 0.4)}
	}
	if options.Like == filter.DSVerifier {
		section.A[0] = pick(random, 1, 1, between(0.6, 1.5), -1)
	}
	gain := between(0.2, 1.3)
	for range 1 + random.IntN(3) {
		section.B = append(section.B, between(-gain, gain))
	}
	return section
}
