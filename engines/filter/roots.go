package filter

import (
	"context"
	"errors"
	"fmt"
	"math"

	"assay/engines/base/verdict"
	"assay/engines/filter/design"
	"assay/engines/filter/polynomial"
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

func (f *Implementation) rootResult(ctx context.Context, ideal, quantized []ratio, assumptions ...string) (*RootResult, error) {
	return newRootResult(ctx, ideal, quantized, f.Assumptions(assumptions...))
}

func newRootResult(ctx context.Context, ideal, quantized []ratio, assumptions []string) (result *RootResult, err error) {
	result = &RootResult{Outcome: Outcome{Assumptions: assumptions}}
	result.Ideal, err = mapRoots(ideal, false)
	if err != nil {
		return nil, err
	}
	if errors.Is(ctx.Err(), context.Canceled) { // nothing stops the eigenvalues once they have begun
		return nil, ctx.Err()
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
	result, err := f.rootResult(ctx, idealRatios(f.Design), f.ratios(), linearOnly)
	if err != nil {
		return nil, err
	}
	inside, err := f.Stable(ctx)
	if err != nil {
		return result, result.Stopped(err)
	}
	result.conclude(inside, result.Quantized.Poles, "pole", "Stable", "Not stable")
	idealIsStable := len(result.Ideal.Poles) > 0 && result.Ideal.Poles[0].Modulus < 1
	if !inside && idealIsStable && len(f.Design.Sections) > 1 && !f.Options.Structure.Cascade {
		result.Summary += " This form multiplies the design's sections out; a cascade needs fewer bits."
	}
	return result, nil
}

// MinimumPhase decides whether every quantized zero is strictly inside the unit
// circle. A leading coefficient of zero is a delay, and fails.
func (f *Implementation) MinimumPhase(ctx context.Context) (*RootResult, error) {
	if order := f.Design.Order(); order > design.MaxRoots {
		return nil, fmt.Errorf("the filter has order %d; zeros are tested up to order %d", order, design.MaxRoots)
	}
	result, err := f.rootResult(ctx, idealRatios(f.Design), f.ratios(), linearOnly)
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
	result.conclude(inside, result.Quantized.Zeros, "zero", "Minimum phase", "Not minimum phase")
	if delayed {
		result.Summary = "Not minimum phase: the quantized b0 is 0, which is a delay, or a zero at infinity."
	}
	return result, nil
}
