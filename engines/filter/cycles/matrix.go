package cycles

import (
	"math/big"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// A matrix is exact, and stored by rows.
type matrix [][]*big.Rat

func newMatrix(rows, columns int) matrix {
	m := make(matrix, rows)
	for row := range m {
		m[row] = make([]*big.Rat, columns)
		for column := range columns {
			m[row][column] = new(big.Rat)
		}
	}
	return m
}

// addMultiple adds factor * other to row.
func addMultiple(row, other []*big.Rat, factor *big.Rat) {
	if factor.Sign() == 0 {
		return
	}
	var product big.Rat
	for column, value := range other {
		if value.Sign() != 0 {
			row[column].Add(row[column], product.Mul(factor, value))
		}
	}
}

// eliminate clears the column of a pivot in the given rows.
func (m matrix) eliminate(pivot int, rows matrix) {
	for _, row := range rows {
		factor := new(big.Rat).Quo(row[pivot], m[pivot][pivot])
		addMultiple(row, m[pivot], factor.Neg(factor))
	}
}

// solve takes a regular system with the right-hand side as its last column, and destroys it.
func (m matrix) solve() []*big.Rat {
	for pivot := range m {
		found := pivot + slices.IndexFunc(m[pivot:], func(row []*big.Rat) bool { return row[pivot].Sign() != 0 })
		m[pivot], m[found] = m[found], m[pivot]
		m.eliminate(pivot, m[pivot+1:])
	}
	solution := make([]*big.Rat, len(m))
	for pivot, row := range slices.Backward(m) {
		m.eliminate(pivot, m[:pivot])
		solution[pivot] = new(big.Rat).Quo(row[len(m)], row[pivot])
	}
	return solution
}

// isPositiveDefinite tests a symmetric matrix by its pivots.
func (m matrix) isPositiveDefinite() bool {
	work := newMatrix(len(m), len(m))
	for row := range m {
		addMultiple(work[row], m[row], big.NewRat(1, 1))
	}
	for pivot := range work {
		if work[pivot][pivot].Sign() <= 0 {
			return false
		}
		work.eliminate(pivot, work[pivot+1:])
	}
	return true
}

// decrease returns P - AᵀPA, for P = m.
func (m matrix) decrease(a matrix) matrix {
	size := len(m)
	product, result := newMatrix(size, size), newMatrix(size, size)
	for row := range size {
		for inner := range size {
			addMultiple(product[row], a[inner], m[row][inner])
		}
	}
	for row := range size {
		addMultiple(result[row], m[row], big.NewRat(1, 1))
		for inner := range size {
			addMultiple(result[row], product[inner], new(big.Rat).Neg(a[inner][row]))
		}
	}
	return result
}

func (m matrix) dense() *mat.Dense {
	dense := mat.NewDense(len(m), len(m), nil)
	for row := range m {
		for column, value := range m[row] {
			entry, _ := value.Float64()
			dense.Set(row, column, entry)
		}
	}
	return dense
}

// symmetric returns the matrix with the upper triangle of dense, or nil if that is not finite.
func symmetric(dense *mat.Dense) matrix {
	size, _ := dense.Dims()
	m := newMatrix(size, size)
	for row := range m {
		for column := range m {
			if m[row][column].SetFloat64(dense.At(min(row, column), max(row, column))) == nil {
				return nil
			}
		}
	}
	return m
}
