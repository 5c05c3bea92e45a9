package dsverifier

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"assay/engines/dsverifier/outfile"
	"assay/engines/fixed"
)

// A fitting says what becomes of a value outside the format.
type fitting uint8

const (
	keep fitting = iota
	wrap
	saturate
)

func fittingOf(mode fixed.Overflow) fitting {
	if mode == fixed.Saturate {
		return saturate
	}
	return wrap
}

// A machine runs one direct form on raw integers in DSVerifier's arithmetic:
// each product rounds on its own, to nearest with ties away from zero; the
// division by a0 rounds toward zero; and sums run from left to right.
type machine struct {
	form     outfile.Realization // DFI, DFII or TDFII
	format   fixed.Format
	b, a     []int64
	interior fitting // applied to the result of each operation
	exterior fitting // applied to the output

	// state is y, newest first, for DFI; w, newest first, for DFII; s for TDFII.
	state []int64
	past  []int64 // x, newest first, for DFI
	// node is the value that DSVerifier's saturate mode checked in the last step.
	node int64
	// exhausted is set once a value has needed more than DSVerifier's 64 bits.
	exhausted bool
	observe   func(operation)
}

// An operation is one step of arithmetic within a sample.
type operation struct {
	kind          operationKind
	index         int
	exact, stored int64 // before and after fitting
}

type operationKind uint8

const (
	feedforwardProduct operationKind = iota
	feedforwardSum
	feedbackProduct
	feedbackSum
	inputSum
	quotient
	output
)

func (m *machine) clone() *machine {
	twin := *m
	twin.state, twin.past = slices.Clone(m.state), slices.Clone(m.past)
	return &twin
}

func (m *machine) sameState(other *machine) bool {
	return slices.Equal(m.state, other.state) && slices.Equal(m.past, other.past)
}

func (m *machine) copyState(from *machine) {
	copy(m.state, from.state)
	copy(m.past, from.past)
}

// step consumes one input and returns one output.
func (m *machine) step(x int64) int64 {
	switch m.form {
	case outfile.DFI:
		return m.stepDFI(x)
	case outfile.DFII:
		return m.stepDFII(x)
	}
	return m.stepTDFII(x)
}

func (m *machine) stepDFI(x int64) int64 {
	push(m.past, x)
	var sum int64
	for i := range m.b {
		sum = m.feedforward(sum, i, m.past[i])
	}
	for i := 1; i < len(m.a); i++ {
		sum = m.feedback(sum, i, m.state[i-1])
	}
	m.node = sum
	y := m.emit(m.divide(sum))
	push(m.state, y)
	return y
}

func (m *machine) stepDFII(x int64) int64 {
	var sum int64
	for i := 1; i < len(m.a); i++ {
		sum = m.feedback(sum, i, m.state[i-1])
	}
	m.node = m.divide(m.add(sum, x, inputSum, 0))
	push(m.state, m.node)
	sum = 0
	for i := range m.b {
		sum = m.feedforward(sum, i, m.state[i])
	}
	return m.emit(sum)
}

// stepTDFII reads the last state but never writes it, as DSVerifier does.
func (m *machine) stepTDFII(x int64) int64 {
	y := m.divide(m.feedforward(m.state[0], 0, x))
	for i := 1; i < len(m.state); i++ {
		sum := m.state[i]
		if i < len(m.a) {
			sum = m.feedback(sum, i, y)
		}
		if i < len(m.b) {
			sum = m.feedforward(sum, i, x)
		}
		m.state[i-1] = sum
	}
	m.node = m.state[len(m.state)-1]
	return m.emit(y)
}

func push(line []int64, newest int64) {
	copy(line[1:], line)
	line[0] = newest
}

func (m *machine) feedforward(sum int64, i int, value int64) int64 {
	return m.add(sum, m.multiply(m.b[i], value, feedforwardProduct, i), feedforwardSum, i)
}

func (m *machine) feedback(sum int64, i int, value int64) int64 {
	return m.add(sum, -m.multiply(m.a[i], value, feedbackProduct, i), feedbackSum, i)
}

func (m *machine) add(u, v int64, kind operationKind, index int) int64 {
	sum := u + v
	if (sum > u) != (v > 0) || sum == math.MinInt64 {
		m.exhausted = true
	}
	return m.store(sum, m.interior, kind, index)
}

func (m *machine) multiply(coefficient, value int64, kind operationKind, index int) int64 {
	high, low := bits.Mul64(magnitude(coefficient), magnitude(value))
	if high != 0 || low > math.MaxInt64 {
		m.exhausted = true
	}
	product := int64((low + 1<<m.format.Fraction>>1) >> m.format.Fraction)
	if (coefficient < 0) != (value < 0) {
		product = -product
	}
	return m.store(product, m.interior, kind, index)
}

func (m *machine) divide(value int64) int64 {
	if m.a[0] != 1<<m.format.Fraction {
		if magnitude(value) > math.MaxInt64>>m.format.Fraction {
			m.exhausted = true
		}
		value = value << m.format.Fraction / m.a[0]
	}
	return m.store(value, m.interior, quotient, 0)
}

func (m *machine) emit(y int64) int64 { return m.store(y, m.exterior, output, 0) }

func (m *machine) store(exact int64, fit fitting, kind operationKind, index int) int64 {
	stored := exact
	switch width := m.format.Integer + m.format.Fraction; fit {
	case wrap:
		stored = exact << (64 - width) >> (64 - width)
	case saturate:
		stored = max(-1<<(width-1), min(exact, 1<<(width-1)-1))
	}
	if m.observe != nil {
		m.observe(operation{kind, index, exact, stored})
	}
	return stored
}

func magnitude(value int64) uint64 {
	if value < 0 {
		return uint64(-value)
	}
	return uint64(value)
}

// name returns the operation as it reads in a sentence about sample n.
func (m *machine) name(op operation, n int) string {
	forward, back := fmt.Sprintf("x[%d]", n-op.index), fmt.Sprintf("y[%d]", n-op.index)
	switch m.form {
	case outfile.DFII:
		forward = fmt.Sprintf("w[%d]", n-op.index)
		back = forward
	case outfile.TDFII:
		forward, back = fmt.Sprintf("x[%d]", n), fmt.Sprintf("y[%d]", n)
	}
	switch op.kind {
	case feedforwardProduct:
		return fmt.Sprintf("the product b%d·%s", op.index, forward)
	case feedforwardSum:
		return fmt.Sprintf("the sum that adds b%d·%s", op.index, forward)
	case feedbackProduct:
		return fmt.Sprintf("the product a%d·%s", op.index, back)
	case feedbackSum:
		return fmt.Sprintf("the sum that subtracts a%d·%s", op.index, back)
	case inputSum:
		return fmt.Sprintf("the sum that adds x[%d]", n)
	case quotient:
		return fmt.Sprintf("the division by a0 at n = %d", n)
	}
	return fmt.Sprintf("the output y[%d]", n)
}
