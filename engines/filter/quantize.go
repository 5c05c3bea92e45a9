package filter

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"assay/engines/filter/design"
	"assay/engines/filter/graph"
	"assay/engines/filter/polynomial"
	"assay/engines/fixed"
)

// An ideal is the coefficients of one section before quantization.
type ideal struct {
	b, a polynomial.Polynomial // a[0] is 0 where a leading 1 is implied
	step graph.Gain
}

// A CoefficientError says that the coefficient format cannot hold the design.
type CoefficientError struct {
	Problem string
	Needed  fixed.Format // holds every coefficient; it may be wider than fixed.MaxWidth
}

func (e *CoefficientError) Error() string {
	if e.Needed.Width() > fixed.MaxWidth {
		return fmt.Sprintf("%s; that would take %d bits, so try fewer fraction bits, or a cascade if this is none", e.Problem, e.Needed.Width())
	}
	return fmt.Sprintf("%s; coefficients in %v would do", e.Problem, e.Needed)
}

func (f *Implementation) quantize(factors []design.TransferFunction) error {
	ideals := make([]ideal, len(factors))
	for index, factor := range factors {
		var err error
		ideals[index], err = f.idealSection(factor, f.sectionSuffix(index, len(factors)))
		if err != nil {
			return err
		}
	}
	if err := f.checkCoefficients(ideals); err != nil {
		return err
	}
	for _, section := range ideals {
		b, a := f.rawCoefficients(section.b), f.rawCoefficients(section.a)
		if f.Options.Like == DSVerifier && a[0] == 0 {
			leading, _ := section.a[0].Float64()
			problem := fmt.Sprintf("a0, %.3g, quantizes to zero in %v, and the filter divides by it", leading, f.Options.Coefficients)
			return &CoefficientError{problem, f.neededFormat(ideals, f.fractionFor(leading))}
		}
		f.addSection(b, a, section.step)
	}
	return nil
}

func (f *Implementation) sectionSuffix(index, count int) string {
	if count == 1 {
		return ""
	}
	return fmt.Sprintf(" of section %d", index+1)
}

func (f *Implementation) idealSection(factor design.TransferFunction, suffix string) (ideal, error) {
	b, a := factor.Polynomials()
	form := f.Options.Structure.Form
	order := max(len(a), len(b)) - 1
	switch {
	case form == FIR && !a[1:].IsZero():
		return ideal{}, errors.New("the form FIR has no feedback, but the denominator is not constant; use DFI")
	case order > design.MaxOrder && (form.isDelta() || form.isDSVerifierDelta()):
		return ideal{}, fmt.Errorf("the filter has order %d; the most for a delta form is %d", order, design.MaxOrder)
	case order > design.MaxRoots && (form == TDFI || form == TDFII):
		return ideal{}, fmt.Errorf("the filter has order %d; the most for a transposed form is %d", order, design.MaxRoots)
	case form.isDSVerifierDelta():
		step := new(big.Rat).SetFloat64(f.Options.Delta)
		return ideal{b: b.Delta(step), a: a.Delta(step)}, nil
	case f.Options.Like == DSVerifier:
		return ideal{b: b, a: a}, nil
	case form.isDelta():
		return f.deltaSection(b.Pad(order+1), a.Pad(order+1), suffix)
	}
	return normalized(b, a), nil
}

func normalized(b, a polynomial.Polynomial) ideal {
	if a[0].Cmp(big.NewRat(1, 1)) != 0 {
		inverse := new(big.Rat).Inv(a[0])
		b, a = b.Scale(inverse), a.Scale(inverse)
	}
	return ideal{b: b, a: slices.Concat(polynomial.Polynomial{new(big.Rat)}, a[1:])}
}

// deltaSection takes the given step, or else the smallest power of two that keeps the
// feedback coefficients within 1 and lets no coefficient outgrow the format. A smaller
// step makes the coefficients larger, and so more precise.
func (f *Implementation) deltaSection(b, a polynomial.Polynomial, suffix string) (ideal, error) {
	const smallestExponent = 32
	with := func(step graph.Gain) ideal {
		section := normalized(b.Delta(step.Exact()), a.Delta(step.Exact()))
		section.step = step
		return section
	}
	format := f.Options.Coefficients
	if mantissa, exponent := math.Frexp(f.Options.Delta); mantissa == 0.5 && exponent <= 1 && 1-exponent < fixed.MaxWidth {
		return with(graph.Gain{Raw: 1, Fraction: 1 - exponent}), nil
	}
	if f.Options.Delta != 0 {
		raw := fixed.Nearest.Quantize(new(big.Rat).SetFloat64(f.Options.Delta), format.Fraction)
		if raw.Sign() == 0 || !format.ContainsBig(raw) {
			return ideal{}, fmt.Errorf("the delta step %v is neither a power of two up to 1 nor a number that %s holds", f.Options.Delta,
				format.Describe())
		}
		step := graph.Gain{Raw: raw.Int64(), Fraction: format.Fraction}
		f.Choices = append(f.Choices, fmt.Sprintf("Rounded the delta step%s to %.10g.", suffix, step.Value()))
		return with(step), nil
	}
	best := with(graph.Unit())
	for exponent := 1; exponent <= smallestExponent && !best.a.IsZero(); exponent++ {
		next := with(graph.Gain{Raw: 1, Fraction: exponent})
		large := slices.ContainsFunc(next.a.Floats(), func(c float64) bool { return math.Abs(c) > 1 })
		if large || f.neededFormat([]ideal{next}, format.Fraction).Integer > format.Integer {
			break
		}
		best = next
	}
	f.Choices = append(f.Choices, fmt.Sprintf("Chose the delta step 2^%d%s.", -best.step.Fraction, suffix))
	return best, nil
}

// neededFormat returns the narrowest format with these fraction bits that holds every coefficient.
func (f *Implementation) neededFormat(ideals []ideal, fraction int) fixed.Format {
	needed := fixed.Format{Integer: 1, Fraction: fraction}
	for _, section := range ideals {
		for _, coefficient := range slices.Concat(section.b, section.a) {
			raw := f.Options.CoefficientRounding.Quantize(coefficient, fraction)
			needed.Integer = max(needed.Integer, fixed.Holding(raw, fraction).Integer)
		}
	}
	return needed
}

// checkCoefficients finds a coefficient that does not fit or a numerator that vanishes.
func (f *Implementation) checkCoefficients(ideals []ideal) error {
	format := f.Options.Coefficients
	for _, fault := range []*CoefficientError{f.findMisfit(ideals), f.findVanishing(ideals)} {
		switch {
		case fault == nil:
		case f.Options.Like == DSVerifier && f.neededFormat(ideals, format.Fraction).Width() <= fixed.MaxWidth:
			f.Faults = append(f.Faults, fault)
		default:
			return fault
		}
	}
	return nil
}

func (f *Implementation) findMisfit(ideals []ideal) *CoefficientError {
	format := f.Options.Coefficients
	for index, section := range ideals {
		for side, coefficients := range []polynomial.Polynomial{section.b, section.a} {
			for position, coefficient := range coefficients {
				if format.ContainsBig(f.Options.CoefficientRounding.Quantize(coefficient, format.Fraction)) {
					continue
				}
				value, _ := coefficient.Float64()
				return &CoefficientError{
					fmt.Sprintf("the coefficient %c%d%s, %.7g, does not fit %s", "ba"[side], position, f.sectionSuffix(index, len(ideals)),
						value, format.Describe()),
					f.neededFormat(ideals, format.Fraction),
				}
			}
		}
	}
	return nil
}

func (f *Implementation) findVanishing(ideals []ideal) *CoefficientError {
	format := f.Options.Coefficients
	var fault *CoefficientError
	for index, section := range ideals {
		if section.b.IsZero() || slices.ContainsFunc(f.rawCoefficients(section.b), func(raw int64) bool { return raw != 0 }) {
			continue
		}
		largest := 0.0
		for _, coefficient := range section.b.Floats() {
			largest = max(largest, math.Abs(coefficient))
		}
		if fraction := f.fractionFor(largest); fault == nil || fraction > fault.Needed.Fraction {
			fault = &CoefficientError{
				fmt.Sprintf("the numerator%s, at most %.3g, quantizes to zero in %v", f.sectionSuffix(index, len(ideals)), largest, format),
				f.neededFormat(ideals, fraction),
			}
		}
	}
	return fault
}

// fractionFor returns fraction bits that leave a few significant ones to a coefficient that now has none.
func (f *Implementation) fractionFor(coefficient float64) int {
	const usefulBits = 4
	_, exponent := math.Frexp(coefficient)
	return max(usefulBits-exponent, f.Options.Coefficients.Fraction+1)
}

// rawCoefficients saturates at 64 bits, which checkCoefficients does not let pass.
func (f *Implementation) rawCoefficients(coefficients polynomial.Polynomial) []int64 {
	raws := make([]int64, len(coefficients))
	for index, coefficient := range coefficients {
		raw := f.Options.CoefficientRounding.Quantize(coefficient, f.Options.Coefficients.Fraction)
		raws[index] = fixed.Format{Integer: fixed.MaxWidth}.FitBig(raw, fixed.Saturate)
	}
	return raws
}

func (f *Implementation) addSection(b, a []int64, step graph.Gain) {
	fraction := f.Options.Coefficients.Fraction
	numerator, denominator := polynomial.FromRaw(b, fraction), polynomial.FromRaw(a, fraction)
	if a[0] == 0 {
		denominator[0].SetInt64(1)
	}
	if step.Raw != 0 {
		numerator, denominator = numerator.FromDelta(step.Exact()), denominator.FromDelta(step.Exact())
		leading := new(big.Rat).Inv(denominator[0])
		numerator, denominator = numerator.Scale(leading), denominator.Scale(leading)
	}
	f.Sections = append(f.Sections, Section{b, a, step, numerator, denominator})
}
