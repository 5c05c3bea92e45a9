package polynomial

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/big"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// InsideUnitCircle reports, exactly, whether every root has modulus less than 1.
// A non-zero constant passes. A leading coefficient of zero, which is a root at
// infinity, fails. The only error is the context's.
//
// It is the Schur-Cohn recursion on integers. Dividing each row by its common
// factor keeps the growth of the coefficients linear in the degree.
func (p Polynomial) InsideUnitCircle(ctx context.Context) (bool, error) {
	if len(p) == 0 || p[0].Sign() == 0 {
		return false, nil
	}
	row, _ := p.Integers()
	var product, common big.Int
	for degree := len(row) - 1; degree > 0; degree-- {
		first, last := row[0], row[degree]
		if last.CmpAbs(first) >= 0 {
			return false, nil
		}
		if last.Sign() == 0 {
			continue
		}
		next := make([]*big.Int, degree)
		common.SetInt64(0)
		for index := range next {
			if err := ctx.Err(); err != nil {
				return false, err
			}
			next[index] = new(big.Int).Mul(first, row[index])
			next[index].Sub(next[index], product.Mul(last, row[degree-index]))
			common.GCD(nil, nil, &common, next[index])
		}
		for _, coefficient := range next {
			coefficient.Quo(coefficient, &common)
		}
		row = next
	}
	return true, nil
}

// Roots returns the finite roots, approximately, largest modulus first.
// Roots at exactly 0, 1 and -1, which filters often repeat, are returned exactly.
func (p Polynomial) Roots() ([]complex128, error) {
	p = p.Trim()
	var roots []complex128
	for _, candidate := range []int64{0, 1, -1} {
		for len(p) > 1 {
			quotient, divides := p.deflate(big.NewRat(candidate, 1))
			if !divides {
				break
			}
			p, roots = quotient, append(roots, complex(float64(candidate), 0))
		}
	}
	if len(p) > 1 {
		rest, err := companionRoots(p.Scale(new(big.Rat).Inv(p[0])).Floats())
		if err != nil {
			return nil, err
		}
		roots = append(roots, rest...)
	}
	SortRoots(roots)
	return roots, nil
}

// SortRoots puts the largest modulus first.
func SortRoots(roots []complex128) {
	slices.SortFunc(roots, func(a, b complex128) int {
		return cmp.Or(cmp.Compare(cmplx.Abs(b), cmplx.Abs(a)), cmp.Compare(real(b), real(a)), cmp.Compare(imag(b), imag(a)))
	})
}

// deflate divides by z - root and reports whether nothing remains.
func (p Polynomial) deflate(root *big.Rat) (Polynomial, bool) {
	partial := zeros(len(p))
	partial[0].Set(p[0])
	for index := 1; index < len(p); index++ {
		partial[index].Add(p[index], partial[index].Mul(partial[index-1], root))
	}
	return partial[:len(p)-1], partial[len(p)-1].Sign() == 0
}

func companionRoots(monic []float64) ([]complex128, error) {
	degree := len(monic) - 1
	companion := mat.NewDense(degree, degree, nil)
	for column, coefficient := range monic[1:] {
		if math.Abs(coefficient) > 1e150 {
			return nil, errors.New("the coefficients differ too much in size to compute roots")
		}
		companion.Set(0, column, -coefficient)
		if column+1 < degree {
			companion.Set(column+1, column, 1)
		}
	}
	var eigen mat.Eigen
	if !eigen.Factorize(companion, mat.EigenNone) {
		return nil, errors.New("the computation of roots did not converge")
	}
	return eigen.Values(nil), nil
}

// FromRoots returns the real parts of the coefficients of the monic polynomial with these roots.
func FromRoots(roots []complex128) []float64 {
	product := []complex128{1}
	for _, root := range roots {
		product = append(product, 0)
		for index := len(product) - 1; index > 0; index-- {
			product[index] -= root * product[index-1]
		}
	}
	coefficients := make([]float64, len(product))
	for index, coefficient := range product {
		coefficients[index] = real(coefficient)
	}
	return coefficients
}
