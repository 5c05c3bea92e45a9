package fixed

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
)

// A Rounding says which neighbour replaces a value that lies between two raw integers.
type Rounding uint8

// The rounding modes. The zero value is Nearest.
const (
	Nearest     Rounding = iota // ties away from zero, as C's round
	NearestEven                 // ties to the even neighbour; also called convergent
	NearestUp                   // ties toward +infinity: add half, then shift right
	Floor                       // toward -infinity: an arithmetic shift right
	Ceil                        // toward +infinity
	TowardZero                  // magnitude truncation, as C's integer division
)

var roundingNames = [...]string{"nearest", "nearest-even", "nearest-up", "floor", "ceil", "toward-zero"}

// Roundings lists every mode.
func Roundings() []Rounding {
	return []Rounding{Nearest, NearestEven, NearestUp, Floor, Ceil, TowardZero}
}

func (r Rounding) String() string { return roundingNames[r] }

// ParseRounding reads a mode's name or a common synonym, in either case.
func ParseRounding(text string) (Rounding, error) {
	word := strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(strings.TrimSpace(text)))
	if index := slices.Index(roundingNames[:], word); index >= 0 {
		return Rounding(index), nil
	}
	switch word {
	case "round", "rounding":
		return Nearest, nil
	case "even", "convergent":
		return NearestEven, nil
	case "half-up":
		return NearestUp, nil
	case "ceiling":
		return Ceil, nil
	case "zero", "fix":
		return TowardZero, nil
	case "trunc", "truncate", "truncation":
		return 0, fmt.Errorf("rounding %q is ambiguous; write floor (dropping bits) or toward-zero (magnitude truncation)", text)
	}
	return 0, fmt.Errorf("%q is not a rounding mode; want one of %s", text, strings.Join(roundingNames[:], ", "))
}

// MarshalText implements encoding.TextMarshaler.
func (r Rounding) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (r *Rounding) UnmarshalText(text []byte) (err error) {
	*r, err = ParseRounding(string(text))
	return err
}

// goesUp decides an inexact value from its sign, the parity of its floor, and
// how its fractional part compares with one half (-1, 0 or 1).
func (r Rounding) goesUp(negative, oddFloor bool, againstHalf int) bool {
	switch r {
	case Floor:
		return false
	case Ceil:
		return true
	case TowardZero:
		return negative
	}
	if againstHalf != 0 {
		return againstHalf > 0
	}
	return r == NearestUp || r == Nearest && !negative || r == NearestEven && oddFloor
}

// Shift returns value/2^bits, rounded, for bits from 0 to 63.
func (r Rounding) Shift(value int64, bits int) int64 {
	floor, rest := value>>bits, uint64(value)&(1<<bits-1)
	if rest == 0 {
		return floor
	}
	againstHalf := 0
	if half := uint64(1) << (bits - 1); rest < half {
		againstHalf = -1
	} else if rest > half {
		againstHalf = 1
	}
	if r.goesUp(value < 0, floor&1 == 1, againstHalf) {
		return floor + 1
	}
	return floor
}

// ShiftBig returns value/2^bits, rounded. Negative bits shift left, which is exact.
func (r Rounding) ShiftBig(value *big.Int, bits int) *big.Int {
	if bits <= 0 {
		return new(big.Int).Lsh(value, uint(-bits))
	}
	floor := new(big.Int).Rsh(value, uint(bits))
	zeros := int(value.TrailingZeroBits())
	if value.Sign() == 0 || zeros >= bits {
		return floor
	}
	againstHalf := 1
	if zeros == bits-1 {
		againstHalf = 0
	} else if value.Bit(bits-1) == 0 {
		againstHalf = -1
	}
	if r.goesUp(value.Sign() < 0, floor.Bit(0) == 1, againstHalf) {
		floor.Add(floor, big.NewInt(1))
	}
	return floor
}

// Divide returns numerator/denominator, rounded. The denominator must not be zero.
func (r Rounding) Divide(numerator, denominator *big.Int) *big.Int {
	if denominator.Sign() < 0 {
		numerator, denominator = new(big.Int).Neg(numerator), new(big.Int).Neg(denominator)
	}
	floor, rest := new(big.Int).DivMod(numerator, denominator, new(big.Int))
	if rest.Sign() != 0 && r.goesUp(numerator.Sign() < 0, floor.Bit(0) == 1, rest.Lsh(rest, 1).Cmp(denominator)) {
		floor.Add(floor, big.NewInt(1))
	}
	return floor
}

// Quantize returns value*2^fraction, rounded, and limited to no range.
func (r Rounding) Quantize(value *big.Rat, fraction int) *big.Int {
	return r.Divide(new(big.Int).Lsh(value.Num(), uint(fraction)), value.Denom())
}

// QuantizeFloat is Quantize for the exact binary value of a float64, which must be finite.
func (r Rounding) QuantizeFloat(value float64, fraction int) (*big.Int, error) {
	exact := new(big.Rat).SetFloat64(value)
	if exact == nil {
		return nil, fmt.Errorf("cannot quantize %v; want a finite number", value)
	}
	return r.Quantize(exact, fraction), nil
}
