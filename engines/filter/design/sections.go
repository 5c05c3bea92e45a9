package design

import (
	"cmp"
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"strings"

	"assay/engines/filter/polynomial"
)

// FromRoots returns gain * (z - z1)(z - z2).../((z - p1)(z - p2)...) as second-order
// sections. Fewer zeros than poles mean a delay; missing poles are put at the origin.
// Complex roots must come with their conjugates.
func FromRoots(zeros, poles []complex128, gain, sampleTime float64) (TransferFunction, error) {
	if order := max(len(zeros), len(poles)); order > MaxOrder {
		return TransferFunction{}, fmt.Errorf("the filter has order %d; the most for sections is %d", order, MaxOrder)
	}
	poles = append(slices.Clone(poles), make([]complex128, max(0, len(zeros)-len(poles)))...)
	zeroFactors, err := realFactors("zero", zeros)
	if err != nil {
		return TransferFunction{}, err
	}
	poleFactors, err := realFactors("pole", poles)
	if err != nil {
		return TransferFunction{}, err
	}
	sections := pair(zeroFactors, poleFactors)
	sections[0].B = scaled(sections[0].B, gain)
	return Product(sections, sampleTime)
}

// A factor is one real root, a conjugate pair, or two real roots.
type factor []complex128

func distanceFromCircle(f factor) float64 { return math.Abs(1 - cmplx.Abs(f[0])) }

// realFactors groups roots in twos, those nearest the unit circle first. An odd real root comes last.
func realFactors(name string, roots []complex128) ([]factor, error) {
	const conjugateTolerance = 1e-6
	var factors, reals []factor
	for rest := slices.Clone(roots); len(rest) > 0; {
		root := rest[0]
		rest = rest[1:]
		if cmplx.IsNaN(root) || cmplx.IsInf(root) {
			return nil, fmt.Errorf("a %s is %v; want a finite number", name, root)
		}
		if math.Abs(imag(root)) <= 1e-14*cmplx.Abs(root) {
			reals = append(reals, factor{complex(real(root), 0)})
			continue
		}
		partner := slices.IndexFunc(rest, func(other complex128) bool { return other == cmplx.Conj(root) })
		if partner < 0 {
			partner = slices.IndexFunc(rest, func(other complex128) bool {
				return cmplx.Abs(other-cmplx.Conj(root)) <= conjugateTolerance*cmplx.Abs(root)
			})
		}
		if partner < 0 {
			return nil, fmt.Errorf("the %s %v has no conjugate, so the coefficients would not be real", name, root)
		}
		rest = slices.Delete(rest, partner, partner+1)
		factors = append(factors, factor{complex(real(root), math.Abs(imag(root))), complex(real(root), -math.Abs(imag(root)))})
	}
	byDistance := func(a, b factor) int { return cmp.Compare(distanceFromCircle(a), distanceFromCircle(b)) }
	slices.SortStableFunc(reals, byDistance)
	for ; len(reals) >= 2; reals = reals[2:] {
		factors = append(factors, slices.Concat(reals[0], reals[1]))
	}
	slices.SortStableFunc(factors, byDistance)
	return append(factors, reals...), nil
}

// pair gives each group of poles, starting nearest the unit circle, the nearest
// group of zeros, which damps its resonance best (Jackson, 1970). The sections
// are returned in the opposite order, the most resonant last.
func pair(zeros, poles []factor) []Section {
	if len(poles) == 0 {
		return []Section{{[]float64{1}, []float64{1}}}
	}
	sections := make([]Section, len(poles))
	build := func(index int, zero factor) {
		delay := make([]float64, len(poles[index])-len(zero))
		sections[len(poles)-1-index] = Section{
			withoutTrailingZeros(append(delay, polynomial.FromRoots(zero)...)),
			withoutTrailingZeros(polynomial.FromRoots(poles[index])),
		}
	}
	remaining := len(poles)
	if len(poles[remaining-1]) == 1 {
		remaining--
		var single factor
		if last := len(zeros) - 1; last >= 0 && len(zeros[last]) == 1 {
			single, zeros = zeros[last], zeros[:last]
		}
		build(remaining, single)
	}
	for index := range remaining {
		nearest := -1
		for candidate, zero := range zeros {
			if nearest < 0 || cmplx.Abs(zero[0]-poles[index][0]) < cmplx.Abs(zeros[nearest][0]-poles[index][0]) {
				nearest = candidate
			}
		}
		if nearest < 0 {
			build(index, nil)
			continue
		}
		build(index, zeros[nearest])
		zeros = slices.Delete(zeros, nearest, nearest+1)
	}
	return sections
}

func scaled(coefficients []float64, gain float64) []float64 {
	result := make([]float64, len(coefficients))
	for index, coefficient := range coefficients {
		result[index] = coefficient * gain
	}
	return result
}

// Factored returns h as sections of order 2 at most. If it is already, it is returned as it is.
func (h TransferFunction) Factored() (TransferFunction, error) {
	if h.isFactored() {
		return h, nil
	}
	if h.Order() > MaxOrder {
		return h, fmt.Errorf("the filter has order %d; the most for sections is %d", h.Order(), MaxOrder)
	}
	zeros, err := h.Zeros()
	if err != nil {
		return h, err
	}
	poles, err := h.Poles()
	if err != nil {
		return h, err
	}
	return FromRoots(zeros, poles, h.Gain(), h.SampleTime)
}

func (h TransferFunction) isFactored() bool {
	return !slices.ContainsFunc(h.Sections, func(s Section) bool { return s.order() > 2 })
}

// Gain returns the factor that goes with Zeros and Poles.
func (h TransferFunction) Gain() float64 {
	gain := 1.0
	for _, section := range h.Sections {
		leading := max(0, slices.IndexFunc(section.B, func(b float64) bool { return b != 0 }))
		gain *= section.B[leading] / section.A[0]
	}
	return gain
}

// Rows returns second-order sections as rows b0 b1 b2 a0 a1 a2.
func (h TransferFunction) Rows() ([][]float64, error) {
	factored, err := h.Factored()
	if err != nil {
		return nil, err
	}
	rows := make([][]float64, len(factored.Sections))
	for index, section := range factored.Sections {
		rows[index] = make([]float64, 6)
		copy(rows[index], section.B)
		copy(rows[index][3:], section.A)
	}
	return rows, nil
}

// A Scaling says how a cascade's gain is shared among its sections.
type Scaling uint8

// The scalings. The zero value is PeakScaling.
const (
	PeakScaling      Scaling = iota // no sine grows on its way to a section's output
	WorstCaseScaling                // no input at all does, rounding aside
	NoScaling                       // the sections keep their order and their gains
)

var scalingNames = [...]string{"peak", "worst-case", "none"}

func (s Scaling) String() string { return scalingNames[s] }

// MarshalText implements encoding.TextMarshaler.
func (s Scaling) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// ParseScaling reads "peak" (or "linf"), "worst-case" (or "l1") or "none".
func ParseScaling(text string) (Scaling, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "peak", "linf":
		return PeakScaling, nil
	case "worst-case", "worst_case", "l1":
		return WorstCaseScaling, nil
	case "none":
		return NoScaling, nil
	}
	return 0, fmt.Errorf("%q is not a scaling; want one of %s", text, strings.Join(scalingNames[:], ", "))
}

// Cascade returns h as second-order sections that suit fixed point, and a
// sentence for each choice that it made.
func (h TransferFunction) Cascade(scaling Scaling) (TransferFunction, []string, error) {
	cascade, err := h.Factored()
	if err != nil {
		return h, nil, err
	}
	var choices []string
	if !h.isFactored() {
		choices = append(choices, fmt.Sprintf("Factored into %d sections, pairing each pole with the nearest zeros, from the unit circle inward.", len(cascade.Sections)))
	}
	if scaling == NoScaling || len(cascade.Sections) == 1 {
		return cascade, choices, nil
	}
	cascade.Sections = slices.Clone(cascade.Sections)
	slices.SortStableFunc(cascade.Sections, func(a, b Section) int { return cmp.Compare(a.poleRadius(), b.poleRadius()) })
	radii := make([]float64, len(cascade.Sections))
	for index, section := range cascade.Sections {
		radii[index] = section.poleRadius()
	}
	choices = append(choices, fmt.Sprintf("Ordered the sections by pole radius, the most resonant last: %s.", list(radii)))
	choice := cascade.scale(scaling, radii[len(radii)-1] < 1)
	cascade, err = Product(cascade.Sections, h.SampleTime)
	return cascade, append(choices, choice), err
}

func (s Section) poleRadius() float64 {
	a := append(scaled(s.A, 1/s.A[0]), 0, 0)
	root := cmplx.Sqrt(complex(a[1]*a[1]-4*a[2], 0))
	return max(cmplx.Abs(complex(-a[1], 0)+root), cmplx.Abs(complex(-a[1], 0)-root)) / 2
}

// scale replaces the numerators of h, keeping their product, and says what it did.
func (h TransferFunction) scale(scaling Scaling, stable bool) string {
	measure, aim := TransferFunction.peakGain, "the peak gain from the input to each inner section's output is"
	if scaling == WorstCaseScaling {
		measure, aim = TransferFunction.worstCaseGain, "the worst-case gain from the input to each inner section's output is"
	}
	if !stable {
		return h.shareEqually()
	}
	whole := measure(h)
	if whole == 0 || math.IsInf(whole, 0) || math.IsNaN(whole) {
		return leftAlone
	}
	// Following a gain below 1 means that lowering the design's gain relieves every section.
	target, last := min(1, whole), len(h.Sections)-1
	factors, rest := make([]float64, last+1), 1.0
	for index := range h.Sections {
		factors[index] = rest
		if index < last {
			factors[index] = target / measure(TransferFunction{Sections: h.Sections[:index+1]})
			rest /= factors[index]
		}
		h.Sections[index].B = scaled(h.Sections[index].B, factors[index])
	}
	return fmt.Sprintf("Multiplied the numerators by %s, so that %s %.4g.", list(factors), aim, target)
}

// shareEqually is the scaling for a filter that has no finite peak gain.
func (h TransferFunction) shareEqually() string {
	gain := math.Abs(h.Gain())
	if gain == 0 || math.IsInf(gain, 0) {
		return leftAlone
	}
	share := math.Pow(gain, 1/float64(len(h.Sections)))
	for index, section := range h.Sections {
		h.Sections[index].B = scaled(section.B, share/math.Abs(TransferFunction{Sections: []Section{section}}.Gain()))
	}
	return fmt.Sprintf("Gave each section the same leading gain, %.6g, since the filter is not stable.", share)
}

const leftAlone = "Left the gains as they were, since the filter's gain is not a finite positive number."

func (h TransferFunction) peakGain() (peak float64) {
	for _, omega := range h.Frequencies(512) {
		peak = max(peak, cmplx.Abs(h.At(omega)))
	}
	return peak
}

func (h TransferFunction) worstCaseGain() (sum float64) {
	impulse := make([]float64, int(min(h.SettlingSteps(1e-9), 1<<20)))
	impulse[0] = 1
	for _, value := range h.Filter(impulse) {
		sum += math.Abs(value)
	}
	return sum
}

func list(values []float64) string {
	words := make([]string, len(values))
	for index, value := range values {
		words[index] = fmt.Sprintf("%.6g", value)
	}
	return strings.Join(words, ", ")
}
