package polynomial

import (
	"math"
	"math/big"
	"math/cmplx"
	"slices"
)

// Refine improves what Roots returned, where float64 cannot separate a cluster: the
// poles of a narrow filter of high order can come out on the wrong side of the unit
// circle. It is Aberth's iteration, with p evaluated in high precision. Roots that
// are accurate already, or too many, or that do not converge, are returned as they are.
func (p Polynomial) Refine(roots []complex128) []complex128 {
	const maxDegree, maxRounds = 64, 200
	p = p.Trim()
	if len(roots) > maxDegree || !p.isIllConditioned(roots) {
		return roots
	}
	coefficients := make([]*big.Float, len(p))
	for index, coefficient := range p {
		coefficients[index] = precise().SetRat(coefficient)
	}
	refined := slices.Clone(roots)
	for index, root := range roots {
		if !isExact(root) { // break the symmetry, so that a real pair can become a complex one
			refined[index] += cmplx.Rect(1e-7*cmplx.Abs(root), float64(index+1))
		}
	}
	for range maxRounds {
		converged := true
		for index, root := range refined {
			if isExact(roots[index]) {
				continue
			}
			var repulsion complex128
			for other, neighbour := range refined {
				if other != index {
					repulsion += 1 / (root - neighbour)
				}
			}
			newton := newtonStep(coefficients, root)
			step := newton / (1 - newton*repulsion)
			if cmplx.IsNaN(step) || cmplx.IsInf(step) {
				return roots
			}
			refined[index], converged = root-step, converged && cmplx.Abs(step) <= 1e-14*cmplx.Abs(root)
		}
		if converged {
			return symmetrized(refined)
		}
	}
	return roots
}

func isExact(root complex128) bool { return root == 0 || root == 1 || root == -1 }

// isIllConditioned estimates whether rounding the coefficients moves some root visibly.
func (p Polynomial) isIllConditioned(roots []complex128) bool {
	coefficients := p.Floats()
	return slices.ContainsFunc(roots, func(root complex128) bool {
		var value, slope complex128
		size := 0.0
		for _, coefficient := range coefficients {
			slope, value = slope*root+value, value*root+complex(coefficient, 0)
			size = size*cmplx.Abs(root) + math.Abs(coefficient)
		}
		return !isExact(root) && 0x1p-52*size > 1e-7*cmplx.Abs(slope)
	})
}

func precise() *big.Float { return new(big.Float).SetPrec(384) }

// newtonStep returns p(z)/p'(z).
func newtonStep(coefficients []*big.Float, z complex128) complex128 {
	type number struct{ re, im *big.Float }
	x, y, cross, product := big.NewFloat(real(z)), big.NewFloat(imag(z)), precise(), precise()
	timesZ := func(n number) {
		cross.Mul(n.re, y)
		n.re.Sub(n.re.Mul(n.re, x), product.Mul(n.im, y))
		n.im.Add(n.im.Mul(n.im, x), cross)
	}
	rounded := func(n number) complex128 {
		re, _ := n.re.Float64()
		im, _ := n.im.Float64()
		return complex(re, im)
	}
	value, slope := number{precise(), precise()}, number{precise(), precise()}
	for _, coefficient := range coefficients {
		timesZ(slope)
		slope.re.Add(slope.re, value.re)
		slope.im.Add(slope.im, value.im)
		timesZ(value)
		value.re.Add(value.re, coefficient)
	}
	return rounded(value) / rounded(slope)
}

// symmetrized makes nearly real roots real and nearly conjugate ones conjugate.
func symmetrized(roots []complex128) []complex128 {
	var result []complex128
	for _, root := range roots {
		if math.Abs(imag(root)) <= 1e-11*cmplx.Abs(root) {
			result = append(result, complex(real(root), 0))
		} else if imag(root) > 0 {
			result = append(result, root, cmplx.Conj(root))
		}
	}
	if len(result) != len(roots) {
		result = roots
	}
	SortRoots(result)
	return result
}
