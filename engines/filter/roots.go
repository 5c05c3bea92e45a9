package filter

import (
	"context"
	"fmt"
	"math"
	"math/big"

	"assay/engines/filter/design"
	"assay/engines/filter/polynomial"
	"assay/engines/verdict"
)

// A Root is a point of the z-plane. Roots are approximate and serve for display.
type Root struct {
	Real    float64 `json:"real"`
	Imag    float64 `json:"imag"`
	Modulus float64 `json:"modulus"`
}

// A PoleZeroMap lists poles and zeros, each largest first. Zeros are left out
// beyond the order design.MaxRoots.
type PoleZeroMap struct {
	Poles []Root `json:"poles"`
	Zeros []Root `json:"zeros"`
}

// A RootResult says whether some roots lie strictly inside the unit circle.
// The verdict comes from exact arithmetic, not from the roots shown.
type RootResult struct {
	Outcome
	Radius    float64     `json:"radius"` // the largest modulus among the roots in question
	Ideal     PoleZeroMap `json:"ideal"`
	Quantized PoleZeroMap `json:"quantized"`
}

// A ratio is a numerator and a denominator in powers of z^-1.
type ratio struct {
	b, a polynomial.Polynomial
}

func (f *Implementation) ratios() []ratio {
	ratios := make([]ratio, len(f.Sections))
	for index, section := range f.Sections {
		ratios[index] = ratio{section.Numerator, section.Denominator}
	}
	return ratios
}

func idealRatios(h design.TransferFunction) []ratio {
	ratios := make([]ratio, len(h.Sections))
	for index := range h.Sections {
		ratios[index].b, ratios[index].a = design.TransferFunction{Sections: h.Sections[index : index+1]}.Decimals()
	}
	return ratios
}

// mapRoots refines zeros only if told to, since designs often have clusters of them, which is slow.
func mapRoots(ratios []ratio, refineZeros bool) (PoleZeroMap, error) {
	var found [2][]complex128
	for _, r := range ratios {
		length := max(len(r.a), len(r.b))
		for side, p := range []polynomial.Polynomial{r.a, r.b} {
			if len(p) > design.MaxRoots+1 {
				continue
			}
			roots, err := p.Roots()
			if err != nil {
				return PoleZeroMap{}, err
			}
			if side == 0 || refineZeros {
				roots = p.Refine(roots)
			}
			found[side] = append(append(found[side], roots...), make([]complex128, length-len(p))...)
		}
	}
	return PoleZeroMap{displayRoots(found[0]), displayRoots(found[1])}, nil
}

func displayRoots(roots []complex128) []Root {
	polynomial.SortRoots(roots)
	shown := make([]Root, len(roots))
	for index, root := range roots {
		shown[index] = Root{real(root), imag(root), math.Hypot(real(root), imag(root))}
	}
	return shown
}

func (f *Implementation) rootResult(ideal, quantized []ratio, assumptions ...string) (result *RootResult, err error) {
	result = &RootResult{Outcome: Outcome{Assumptions: f.Assumptions(assumptions...)}}
	if result.Ideal, err = mapRoots(ideal, false); err != nil {
		return nil, err
	}
	result.Quantized, err = mapRoots(quantized, true)
	return result, err
}

// conclude sets the verdict from an exact test of the roots, which are called noun.
func (r *RootResult) conclude(inside bool, roots []Root, noun, holds, fails string) {
	if len(roots) > 0 {
		r.Radius = roots[0].Modulus
	}
	modulus := fmt.Sprintf("%.6g", r.Radius)
	if modulus == "1" {
		modulus = fmt.Sprintf("%.12g", r.Radius)
	}
	r.Verdict = verdict.Proved
	switch {
	case inside && len(roots) == 0:
		r.Summary = fmt.Sprintf("%s: there is no %s.", holds, noun)
	case inside && r.Radius == 0:
		r.Summary = fmt.Sprintf("%s: every %s is at the origin.", holds, noun)
	case inside:
		r.Summary = fmt.Sprintf("%s: every %s is inside the unit circle, the largest at modulus %s.", holds, noun, modulus)
	case r.Radius < 1+1e-12:
		r.Verdict, r.Summary = verdict.Refuted, fmt.Sprintf("%s: a %s lies on or just outside the unit circle.", fails, noun)
	default:
		r.Verdict, r.Summary = verdict.Refuted, fmt.Sprintf("%s: a %s has modulus %s.", fails, noun, modulus)
	}
}

const linearOnly = "The verdict concerns the quantized coefficients, with common factors not cancelled; rounding and overflow of signals are other checks."

// Stable reports, exactly, whether every quantized pole is strictly inside the unit
// circle. The only error is the context's.
func (f *Implementation) Stable(ctx context.Context) (bool, error) {
	for _, section := range f.Sections {
		if inside, err := section.Denominator.InsideUnitCircle(ctx); !inside {
			return false, err
		}
	}
	return true, nil
}

// Stability is Stable with its evidence.
func (f *Implementation) Stability(ctx context.Context) (*RootResult, error) {
	result, err := f.rootResult(idealRatios(f.Design), f.ratios(), linearOnly)
	if err != nil {
		return nil, err
	}
	inside, err := f.Stable(ctx)
	if err != nil {
		return result, result.Stopped(err)
	}
	result.conclude(inside, result.Quantized.Poles, "pole", "Stable", "Not stable")
	return result, nil
}

// MinimumPhase decides whether every quantized zero is strictly inside the unit
// circle. A leading coefficient of zero is a delay, and fails.
func (f *Implementation) MinimumPhase(ctx context.Context) (*RootResult, error) {
	if order := f.Design.Order(); order > design.MaxRoots {
		return nil, fmt.Errorf("the filter has order %d; zeros are tested up to order %d", order, design.MaxRoots)
	}
	result, err := f.rootResult(idealRatios(f.Design), f.ratios(), linearOnly)
	if err != nil {
		return nil, err
	}
	inside, delayed := true, false
	for _, section := range f.Sections {
		passes, err := section.Numerator.InsideUnitCircle(ctx)
		if err != nil {
			return result, result.Stopped(err)
		}
		inside, delayed = inside && passes, delayed || section.Numerator[0].Sign() == 0
	}
	if result.conclude(inside, result.Quantized.Zeros, "zero", "Minimum phase", "Not minimum phase"); delayed {
		result.Summary = "Not minimum phase: the quantized b0 is 0, which is a delay, or a zero at infinity."
	}
	return result, nil
}

// ClosedLoop decides whether f, as the controller, stabilizes a plant under unity
// feedback, which is negative unless positive is set. The result's maps are those
// of the closed loop, from the reference to the plant's output.
func (f *Implementation) ClosedLoop(ctx context.Context, plant design.TransferFunction, positive bool) (*RootResult, error) {
	own, other := f.Design.SampleTime, plant.SampleTime
	if own != 0 && other != 0 && math.Abs(own-other) > 1e-9*own {
		return nil, fmt.Errorf("the controller samples every %v s and the plant every %v s; want the same sample time", own, other)
	}
	if order := f.Design.Order() + plant.Order(); order > 2*design.MaxOrder {
		return nil, fmt.Errorf("the loop has order %d; the most is %d", order, 2*design.MaxOrder)
	}
	sign, word := big.NewRat(1, 1), "negative"
	if positive {
		sign, word = big.NewRat(-1, 1), "positive"
	}
	closed := closeLoop(f.ratios(), plant, sign)
	result, err := f.rootResult([]ratio{closeLoop(idealRatios(f.Design), plant, sign)}, []ratio{closed}, linearOnly,
		"The feedback is unity and "+word+", with no delay beyond the plant's own, and the plant is exact.")
	if err != nil {
		return nil, err
	}
	inside, err := closed.a.InsideUnitCircle(ctx)
	if err != nil {
		return result, result.Stopped(err)
	}
	if result.conclude(inside, result.Quantized.Poles, "pole", "The closed loop is stable", "The closed loop is not stable"); closed.a[0].Sign() == 0 {
		result.Summary = "The closed loop is ill-posed: the direct paths of controller and plant cancel the feedback."
	}
	return result, nil
}

func closeLoop(controller []ratio, plant design.TransferFunction, sign *big.Rat) ratio {
	b, a := plant.Decimals()
	for _, r := range controller {
		b, a = b.Multiply(r.b), a.Multiply(r.a)
	}
	length := max(len(a), len(b))
	return ratio{b, a.Pad(length).Add(b.Pad(length).Scale(sign))}
}
