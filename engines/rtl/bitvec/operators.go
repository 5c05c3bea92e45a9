package bitvec

import (
	"math/big"
	"math/bits"
)

// The operands of an operator have one width, except where it says otherwise.

func and(a, b *big.Int) *big.Int    { return new(big.Int).And(a, b) }
func or(a, b *big.Int) *big.Int     { return new(big.Int).Or(a, b) }
func andNot(a, b *big.Int) *big.Int { return new(big.Int).AndNot(a, b) }

// Not complements each bit.
func (v Value) Not() Value {
	if v.wide != nil {
		return Value{width: v.width, wide: &wide{andNot(bigMask(v.width), v.wide.bits), v.wide.unknown}}
	}
	v.bits ^= mask(v.width)
	return v
}

// And is bitwise. A known zero decides its bit.
func (v Value) And(w Value) Value {
	if a, b := v.wide, w.wide; a != nil {
		unknown := and(or(a.unknown, b.unknown), and(or(a.bits, a.unknown), or(b.bits, b.unknown)))
		return Value{width: v.width, wide: &wide{and(a.bits, b.bits), unknown}}
	}
	return Value{width: v.width, bits: v.bits & w.bits, unknown: (v.unknown | w.unknown) & (v.bits | v.unknown) & (w.bits | w.unknown)}
}

// Or is bitwise. A known one decides its bit.
func (v Value) Or(w Value) Value {
	if a, b := v.wide, w.wide; a != nil {
		unknown := andNot(or(a.unknown, b.unknown), or(andNot(a.bits, a.unknown), andNot(b.bits, b.unknown)))
		return Value{width: v.width, wide: &wide{or(a.bits, b.bits), unknown}}
	}
	return Value{width: v.width, bits: v.bits | w.bits, unknown: (v.unknown | w.unknown) &^ (v.bits&^v.unknown | w.bits&^w.unknown)}
}

// Xor is bitwise.
func (v Value) Xor(w Value) Value {
	if a, b := v.wide, w.wide; a != nil {
		return Value{width: v.width, wide: &wide{new(big.Int).Xor(a.bits, b.bits), or(a.unknown, b.unknown)}}
	}
	return Value{width: v.width, bits: v.bits ^ w.bits, unknown: v.unknown | w.unknown}
}

// arithmetic returns a result that is wholly unknown if any bit of v or w is.
func (v Value) arithmetic(w Value, narrow uint64, operate func(z, a, b *big.Int) *big.Int) Value {
	result := New(narrow, v.width)
	if v.wide != nil {
		result = FromBig(operate(new(big.Int), v.wide.bits, w.wide.bits), v.width)
	}
	return result.doubted(!v.Known() || !w.Known())
}

// Add wraps around.
func (v Value) Add(w Value) Value { return v.arithmetic(w, v.bits+w.bits, (*big.Int).Add) }

// Sub wraps around.
func (v Value) Sub(w Value) Value { return v.arithmetic(w, v.bits-w.bits, (*big.Int).Sub) }

// Mul wraps around.
func (v Value) Mul(w Value) Value { return v.arithmetic(w, v.bits*w.bits, (*big.Int).Mul) }

// Divide returns the quotient, rounded towards zero, and the remainder.
func (v Value) Divide(w Value, signed bool) (quotient, remainder Value) {
	a, b := v.Big(), w.Big()
	if signed {
		a, b = v.Signed(), w.Signed()
	}
	q, r := big.NewInt(-1), a
	if b.Sign() != 0 {
		q, r = q.QuoRem(a, b, new(big.Int))
	} else if a.Sign() < 0 {
		q.Neg(q)
	}
	doubt := !v.Known() || !w.Known()
	return FromBig(q, v.width).doubted(doubt), FromBig(r, v.width).doubted(doubt)
}

func (v Value) distance(amount Value) int { return int(min(amount.Uint64(), uint64(v.width))) }

// ShiftLeft fills with zeros.
func (v Value) ShiftLeft(amount Value) Value {
	n := v.distance(amount)
	return v.Concat(New(0, n)).Extract(0, v.width).doubted(!amount.Known())
}

// ShiftRight fills with the sign if signed, and otherwise with zeros.
func (v Value) ShiftRight(amount Value, signed bool) Value {
	n := v.distance(amount)
	extended := v.ZeroExtend(v.width + n)
	if signed {
		extended = v.SignExtend(v.width + n)
	}
	return extended.Extract(n, v.width).doubted(!amount.Known())
}

// Equal gives one bit. A known difference decides it.
func (v Value) Equal(w Value) Value {
	equal := v.bits == w.bits && (v.wide == nil || v.wide.bits.Cmp(w.wide.bits) == 0)
	return Bool(equal).doubted((!v.Known() || !w.Known()) && !v.Conflicts(w))
}

// Less gives one bit.
func (v Value) Less(w Value, signed bool) Value {
	less := v.bits < w.bits || v.wide != nil && v.wide.bits.Cmp(w.wide.bits) < 0
	if sign := v.Bit(v.width - 1); signed && sign != w.Bit(w.width-1) {
		less = sign
	}
	return Bool(less).doubted(!v.Known() || !w.Known())
}

// Bounds returns the least and the greatest value that agree with the known bits.
func (v Value) Bounds(signed bool) (least, greatest Value) {
	sign := Bool(signed).Concat(New(0, v.width-1))
	v = v.Xor(sign)
	return v.And(v.Mask().Not()).Xor(sign), v.Or(v.Mask()).Xor(sign)
}

// Parity gives the exclusive or of all bits.
func (v Value) Parity() Value {
	count := bits.OnesCount64(v.bits)
	if v.wide != nil {
		for _, word := range v.wide.bits.Bits() {
			count += bits.OnesCount(uint(word))
		}
	}
	return Bool(count%2 == 1).doubted(!v.Known())
}

// Concat puts v above low, which has any width.
func (v Value) Concat(low Value) Value {
	width := v.width + low.width
	if width <= 64 {
		return Value{width: width, bits: v.bits<<low.width | low.bits, unknown: v.unknown<<low.width | low.unknown}
	}
	join := func(high, low Value) *big.Int {
		n := new(big.Int).Lsh(high.Big(), uint(low.width))
		return n.Or(n, low.Big())
	}
	return Value{width: width, wide: &wide{join(v, low), join(v.Mask(), low.Mask())}}
}

// Extract returns width bits, from bit low upwards.
func (v Value) Extract(low, width int) Value {
	switch {
	case v.wide == nil:
		return Value{width: width, bits: v.bits >> low & mask(width), unknown: v.unknown >> low & mask(width)}
	case width <= 64:
		return Value{width: width, bits: window(v.wide.bits, low) & mask(width), unknown: window(v.wide.unknown, low) & mask(width)}
	}
	return fromBigs(new(big.Int).Rsh(v.wide.bits, uint(low)), new(big.Int).Rsh(v.wide.unknown, uint(low)), width)
}

// window returns the 64 bits of n from bit low upwards.
func window(n *big.Int, low int) (result uint64) {
	words := n.Bits()
	for i := low / bits.UintSize; i < len(words) && i*bits.UintSize < low+64; i++ {
		if shift := i*bits.UintSize - low; shift < 0 {
			result |= uint64(words[i]) >> -shift
		} else {
			result |= uint64(words[i]) << shift
		}
	}
	return result
}

// ZeroExtend widens v to width bits.
func (v Value) ZeroExtend(width int) Value { return New(0, width-v.width).Concat(v) }

// SignExtend widens v to width bits.
func (v Value) SignExtend(width int) Value {
	sign, fill := v.Extract(v.width-1, 1), New(0, width-v.width)
	if sign.True() {
		fill = fill.Not()
	}
	return fill.doubted(!sign.Known()).Concat(v)
}

// Choose returns yes if the one bit v is set, and otherwise no. If v is
// unknown, so is every bit in which the two might differ.
func (v Value) Choose(yes, no Value) Value {
	result := no
	if v.bits != 0 {
		result = yes
	}
	if v.unknown == 0 {
		return result
	}
	difference := yes.Xor(no)
	return result.WithMask(difference.Chosen().Or(difference.Mask()))
}
