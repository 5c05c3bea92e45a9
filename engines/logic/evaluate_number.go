package logic

import "math/big"

// computeNumber evaluates an operator on integers or reals.
func computeNumber(op Op, args []Value) Value {
	a, b := args[0], args[len(args)-1]
	if isShort(a) && isShort(b) {
		switch op {
		case OpAdd:
			return Value{sort: a.sort, word: a.word + b.word}
		case OpSub:
			return Value{sort: a.sort, word: a.word - b.word}
		case OpMul:
			return Value{sort: a.sort, word: a.word * b.word}
		case OpLess:
			return BoolValue(a.word < b.word)
		default:
		}
	}
	if (op == OpMul || op == OpDiv) && (isHuge(a) || isHuge(b)) {
		return Value{}
	}
	x, y := a.Rat(), b.Rat()
	switch op {
	case OpAdd:
		x.Add(x, y)
	case OpSub:
		x.Sub(x, y)
	case OpNeg:
		x.Neg(x)
	case OpMul:
		x.Mul(x, y)
	case OpLess:
		return BoolValue(x.Cmp(y) < 0)
	case OpIntToReal:
		return RealValue(x)
	case OpRealToInt:
		return BigIntValue(floor(x))
	default:
		x = divideNumbers(op, a.sort, x, y)
	}
	if a.sort == Int {
		return BigIntValue(x.Num())
	}
	return RealValue(x)
}

// isShort reports whether sums and products of such numbers fit in a word.
func isShort(v Value) bool { return v.large == nil && v.word == int64(int32(v.word)) }

// isHuge reports whether a number is too long to multiply: repeated squaring
// would otherwise fill the memory.
func isHuge(v Value) bool {
	const maxBits = 1 << 17
	return v.large != nil && v.large.number.Num().BitLen()+v.large.number.Denom().BitLen() > maxBits
}

func floor(r *big.Rat) *big.Int {
	quotient, remainder := new(big.Int).QuoRem(r.Num(), r.Denom(), new(big.Int))
	if remainder.Sign() < 0 {
		quotient.Sub(quotient, big.NewInt(1))
	}
	return quotient
}

func divideNumbers(op Op, sort Sort, x, y *big.Rat) *big.Rat {
	if y.Sign() == 0 {
		return y
	}
	if sort == Real {
		return x.Quo(x, y)
	}
	size := new(big.Rat).Abs(y)
	multiple := new(big.Rat).SetInt(floor(new(big.Rat).Quo(x, size)))
	multiple.Mul(multiple, size)
	if op == OpMod {
		return x.Sub(x, multiple)
	}
	return multiple.Quo(multiple, y)
}

// computeBitVec evaluates a bit-vector operator. Signed operators are reduced
// to unsigned ones, as SMT-LIB's logic QF_BV defines them.
func (s *Store) computeBitVec(t Term, args []Value) Value {
	op, width := s.Op(t), s.Info(args[0].sort).Width
	x, y := args[0].Big(), args[len(args)-1].Big()
	negative := op != OpIntToBV && x.Bit(width-1) == 1
	switch op {
	case OpBVNot:
		x.Not(x)
	case OpBVNeg:
		x.Neg(x)
	case OpBVAnd:
		x.And(x, y)
	case OpBVOr:
		x.Or(x, y)
	case OpBVXor:
		x.Xor(x, y)
	case OpBVAdd:
		x.Add(x, y)
	case OpBVSub:
		x.Sub(x, y)
	case OpBVMul:
		x.Mul(x, y)
	case OpBVUDiv, OpBVURem:
		x = divideUnsigned(op == OpBVUDiv, x, y)
	case OpBVSDiv, OpBVSRem, OpBVSMod:
		x = divideSigned(op, x, y, width)
	case OpBVShl, OpBVLShr, OpBVAShr:
		x = shift(op, x, y, width)
	case OpBVULess:
		return BoolValue(x.Cmp(y) < 0)
	case OpBVSLess:
		if x.Bit(width-1) != y.Bit(width-1) {
			return BoolValue(negative)
		}
		return BoolValue(x.Cmp(y) < 0)
	case OpConcat:
		x.Lsh(x, uint(s.Info(args[1].sort).Width)).Add(x, y)
	case OpExtract:
		_, low := s.Range(t)
		x.Rsh(x, uint(low))
	case OpSignExtend:
		if negative {
			x.Sub(x, powerOfTwo(width))
		}
	case OpBVToInt:
		return BigIntValue(x)
	default: // OpIntToBV only wraps
	}
	return s.BitVecValue(s.Sort(t), x)
}

func divideUnsigned(quotient bool, x, y *big.Int) *big.Int {
	switch {
	case y.Sign() == 0 && quotient:
		return big.NewInt(-1)
	case y.Sign() == 0:
		return x
	case quotient:
		return x.Div(x, y)
	}
	return x.Mod(x, y)
}

func divideSigned(op Op, x, y *big.Int, width int) *big.Int {
	xNegative, yNegative := x.Bit(width-1) == 1, y.Bit(width-1) == 1
	magnitude := func(n *big.Int, negative bool) *big.Int {
		if negative {
			return new(big.Int).Sub(powerOfTwo(width), n)
		}
		return n
	}
	result := divideUnsigned(op == OpBVSDiv, magnitude(x, xNegative), magnitude(y, yNegative))
	if op == OpBVSDiv && xNegative != yNegative || op != OpBVSDiv && xNegative {
		result.Neg(result)
	}
	if op == OpBVSMod && result.Sign() != 0 && xNegative != yNegative {
		result.Add(result, y)
	}
	return result
}

func shift(op Op, x, amount *big.Int, width int) *big.Int {
	places := uint(width)
	if amount.Cmp(big.NewInt(int64(width))) < 0 {
		places = uint(amount.Uint64())
	}
	if op == OpBVShl {
		return x.Lsh(x, places)
	}
	if op == OpBVAShr && x.Bit(width-1) == 1 {
		x.Sub(x, powerOfTwo(width))
	}
	return x.Rsh(x, places)
}
