package cell

import (
	"errors"
	"math"
	"math/cmplx"
	"strconv"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// A Complex is a complex number with + - * /, abs, and the attributes real,
// imag, phase and conjugate().
type Complex complex128

// NewComplex returns z, or None if a part of it is NaN.
func NewComplex(z complex128) starlark.Value {
	if math.IsNaN(real(z)) || math.IsNaN(imag(z)) {
		return starlark.None
	}
	return Complex(z)
}

func (z Complex) String() string {
	return strings.Replace(strconv.FormatComplex(complex128(z), 'g', -1, 128), "i)", "j)", 1)
}
func (z Complex) Type() string          { return "complex" }
func (z Complex) Freeze()               {}
func (z Complex) Truth() starlark.Bool  { return z != 0 }
func (z Complex) Hash() (uint32, error) { return starlark.Float(real(z) + imag(z)).Hash() }
func (z Complex) AttrNames() []string   { return []string{"conjugate", "imag", "phase", "real"} }

// Attr implements starlark.HasAttrs.
func (z Complex) Attr(name string) (starlark.Value, error) {
	switch name {
	case "real":
		return Float(real(z)), nil
	case "imag":
		return Float(imag(z)), nil
	case "phase":
		return Float(cmplx.Phase(complex128(z))), nil
	case "conjugate":
		return Function{Name: name, Summary: "Returns the complex conjugate.", Run: func(*Call) (starlark.Value, error) {
			return Complex(cmplx.Conj(complex128(z))), nil
		}}.Value("complex."), nil
	}
	return nil, nil
}

// CompareSameType implements starlark.Comparable.
func (z Complex) CompareSameType(operator syntax.Token, other starlark.Value, _ int) (bool, error) {
	if operator != syntax.EQL && operator != syntax.NEQ {
		return false, errors.New("complex numbers have no order; compare abs(z) or z.real")
	}
	return (z == other.(Complex)) == (operator == syntax.EQL), nil
}

// Unary implements starlark.HasUnary.
func (z Complex) Unary(operator syntax.Token) (starlark.Value, error) {
	switch operator {
	case syntax.MINUS:
		return -z, nil
	case syntax.PLUS:
		return z, nil
	}
	return nil, nil
}

// Binary implements starlark.HasBinary.
func (z Complex) Binary(operator syntax.Token, other starlark.Value, side starlark.Side) (starlark.Value, error) {
	left := z
	right, ok := other.(Complex)
	if !ok {
		number, ok := starlark.AsFloat(other)
		if !ok {
			return nil, nil
		}
		right = Complex(complex(number, 0))
	}
	if side == starlark.Right {
		left, right = right, left
	}
	switch operator {
	case syntax.PLUS:
		return NewComplex(complex128(left + right)), nil
	case syntax.MINUS:
		return NewComplex(complex128(left - right)), nil
	case syntax.STAR:
		return NewComplex(complex128(left * right)), nil
	case syntax.SLASH:
		if right == 0 {
			return nil, errors.New("complex division by zero")
		}
		return NewComplex(complex128(left / right)), nil
	}
	return nil, nil
}
