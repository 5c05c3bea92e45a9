// Package bitvec computes with bit-vectors in which some bits are unknown.
//
// Every bit of a [Value] is 0 or 1, so values always make up a run of the
// two-state design. A bit is also marked unknown if it might have come out
// otherwise, had other values been chosen for the unknown bits it was computed
// from. The marks err on the side of unknown at least as far as Verilog's X does,
// since a simulator that branches on an X takes the else. Operators mean what they mean in SMT-LIB.
package bitvec

import (
	"encoding/binary"
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// A Value is an immutable bit-vector. The zero Value has no bits.
type Value struct {
	width         int
	bits, unknown uint64 // up to 64 bits
	wide          *wide  // above
}

type wide struct{ bits, unknown *big.Int }

func mask(width int) uint64 { return ^uint64(0) >> (64 - width) }

func bigMask(width int) *big.Int {
	n := new(big.Int).Lsh(big.NewInt(1), uint(width))
	return n.Sub(n, big.NewInt(1))
}

// New returns n modulo 2^width.
func New(n uint64, width int) Value {
	if width > 64 {
		return Value{width: width, wide: &wide{new(big.Int).SetUint64(n), new(big.Int)}}
	}
	return Value{width: width, bits: n & mask(width)}
}

// Bool returns one bit.
func Bool(b bool) Value {
	if b {
		return Value{width: 1, bits: 1}
	}
	return Value{width: 1}
}

// FromBig returns n, which may be negative, modulo 2^width.
func FromBig(n *big.Int, width int) Value { return fromBigs(n, new(big.Int), width) }

func fromBigs(bits, unknown *big.Int, width int) Value {
	all := bigMask(width)
	bits, unknown = new(big.Int).And(bits, all), all.And(unknown, all)
	if width <= 64 {
		return Value{width: width, bits: bits.Uint64(), unknown: unknown.Uint64()}
	}
	return Value{width: width, wide: &wide{bits, unknown}}
}

// Ones returns a value with every bit set.
func Ones(width int) Value { return New(0, width).Not() }

// Unknown returns zeros, all marked unknown.
func Unknown(width int) Value { return New(0, width).doubted(true) }

// Parse reads binary digits, high bit first. Any digit but 0 and 1 is an unknown
// zero. Too few digits are extended as a value change dump extends them.
func Parse(digits []byte, width int) Value {
	digits = digits[max(0, len(digits)-width):]
	if width > 64 {
		split := max(0, len(digits)-64)
		high := digits[:split]
		if split == 0 && len(digits) > 0 && digits[0] != '1' {
			high = digits[:1]
		}
		return Parse(high, width-64).Concat(Parse(digits[split:], 64))
	}
	v := Value{width: width}
	if len(digits) > 0 && digits[0]|1 != '1' {
		v.unknown = ^uint64(0)
	}
	for ; len(digits) >= 8; digits = digits[8:] { // eight at a time, while all are 0 or 1
		const ones = 0x0101010101010101
		eight := binary.LittleEndian.Uint64(digits)
		if eight&^ones != '0'*ones {
			break
		}
		v.bits, v.unknown = v.bits<<8|(eight&ones)*0x8040201008040201>>56, v.unknown<<8
	}
	for _, digit := range digits {
		v.bits, v.unknown = v.bits<<1, v.unknown<<1
		if digit == '1' {
			v.bits |= 1
		} else if digit != '0' {
			v.unknown |= 1
		}
	}
	v.unknown &= mask(width)
	return v
}

// ParseDigits reads a number whose digits have 1, 3 or 4 bits each, or are x or z. It drops the bits above width.
func ParseDigits(text string, digitBits, width int) (v Value, ok bool) {
	var digits []byte
	for _, digit := range strings.ToLower(strings.ReplaceAll(text, "_", "")) {
		value, err := strconv.ParseUint(string(digit), 1<<digitBits, 8)
		switch {
		case digit == 'x' || digit == 'z':
			digits = append(digits, strings.Repeat("x", digitBits)...)
		case err != nil:
			return Value{}, false
		default:
			digits = append(digits, New(value, digitBits).Binary()...)
		}
	}
	if len(digits) == 0 {
		return Value{}, false
	}
	return Parse(digits, width), true
}

// Width returns the number of bits.
func (v Value) Width() int { return v.width }

// Big returns the bits as an unsigned number, which must not be modified.
func (v Value) Big() *big.Int {
	if v.wide != nil {
		return v.wide.bits
	}
	return new(big.Int).SetUint64(v.bits)
}

// Signed returns the bits as a two's complement number, which must not be modified.
func (v Value) Signed() *big.Int {
	if !v.Bit(v.width - 1) {
		return v.Big()
	}
	return new(big.Int).Neg(v.Not().ZeroExtend(v.width + 1).Add(New(1, v.width+1)).Big())
}

// Uint64 returns the bits as an unsigned number, or the largest one if they do not fit.
func (v Value) Uint64() uint64 {
	switch {
	case v.wide == nil:
		return v.bits
	case v.wide.bits.IsUint64():
		return v.wide.bits.Uint64()
	}
	return ^uint64(0)
}

// Bit returns one bit.
func (v Value) Bit(index int) bool {
	if v.wide != nil {
		return v.wide.bits.Bit(index) == 1
	}
	return v.bits>>index&1 == 1
}

// True reports whether any bit is set, known or not.
func (v Value) True() bool { return v.bits != 0 || v.wide != nil && v.wide.bits.Sign() != 0 }

// Known reports whether no bit is unknown.
func (v Value) Known() bool { return v.unknown == 0 && (v.wide == nil || v.wide.unknown.Sign() == 0) }

// Mask returns a value whose set bits are those unknown in v.
func (v Value) Mask() Value {
	if v.wide != nil {
		return Value{width: v.width, wide: &wide{v.wide.unknown, new(big.Int)}}
	}
	return Value{width: v.width, bits: v.unknown}
}

// WithMask returns the bits of v, unknown exactly where unknown has a bit set.
func (v Value) WithMask(unknown Value) Value {
	if v.wide != nil {
		return Value{width: v.width, wide: &wide{v.wide.bits, unknown.wide.bits}}
	}
	return Value{width: v.width, bits: v.bits, unknown: unknown.bits}
}

// Doubted returns the bits of v, all unknown.
func (v Value) Doubted() Value { return v.doubted(true) }

// Chosen returns the bits of v, all known.
func (v Value) Chosen() Value { return v.WithMask(New(0, v.width)) }

func (v Value) doubted(doubt bool) Value {
	if !doubt {
		return v
	}
	return v.WithMask(Ones(v.width))
}

// Same reports whether two values have the same bits and the same marks.
func (v Value) Same(w Value) bool {
	if v.wide == nil || w.wide == nil {
		return v == w
	}
	return v.width == w.width && v.wide.bits.Cmp(w.wide.bits) == 0 && v.wide.unknown.Cmp(w.wide.unknown) == 0
}

// Conflicts reports whether some bit is known in both values and differs.
func (v Value) Conflicts(w Value) bool {
	if v.wide == nil {
		return (v.bits^w.bits)&^(v.unknown|w.unknown) != 0
	}
	difference := v.Xor(w)
	return new(big.Int).AndNot(difference.wide.bits, difference.wide.unknown).Sign() != 0
}

// Refine returns v with the bits that w knows taken from w.
func (v Value) Refine(w Value) Value {
	keep := w.Mask()
	return v.And(keep).Or(w.And(keep.Not()))
}

// Binary returns the digits, high bit first, with x for an unknown bit.
func (v Value) Binary() string {
	var text strings.Builder
	unknown := v.Mask()
	for i := v.width - 1; i >= 0; i-- {
		switch {
		case unknown.Bit(i):
			text.WriteByte('x')
		case v.Bit(i):
			text.WriteByte('1')
		default:
			text.WriteByte('0')
		}
	}
	return text.String()
}

// String returns a Verilog literal.
func (v Value) String() string {
	switch {
	case v.width > 1 && v.Known():
		return fmt.Sprintf("%d'h%x", v.width, v.Big())
	case v.width > 0 && !v.Mask().Not().True():
		return fmt.Sprintf("%d'bx", v.width)
	}
	return fmt.Sprintf("%d'b%s", v.width, v.Binary())
}
