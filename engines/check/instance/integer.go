package instance

import (
	"math/big"
	"math/bits"

	"assay/engines/logic"
)

// largest bounds the magnitude of any integer term, so that the product of two bounds fits a machine word.
const largest = 1 << 30

// A span is the integers from low to high, both included. An integer in it is coded as its distance from low.
type span struct{ low, high int64 }

func (s span) width() int { return max(1, bits.Len64(uint64(s.high-s.low))) }

func (s span) with(other span) span { return span{min(s.low, other.low), max(s.high, other.high)} }

// filled returns the span of all the codes of this one's width.
func (s span) filled() span { return span{s.low, s.low + 1<<s.width() - 1} }

// A number is an integer term as a bit-vector that is wide enough never to wrap.
type number struct {
	span
	code logic.Term
}

func (f *finite) constant(n int64) number { return f.number(span{n, n}, f.store.BitVec(0, 1)) }

func (f *finite) number(values span, code logic.Term) number {
	if values.low < -largest || values.high > largest {
		f.unfit = true
		return number{code: f.store.BitVec(0, 1)}
	}
	return number{values, code}
}

// distance returns n - from, modulo 2 to the width.
func (f *finite) distance(n number, from int64, width int) logic.Term {
	store, code := f.store, n.code
	if extra := width - store.Width(code); extra > 0 {
		code = store.ZeroExtend(code, extra)
	} else if extra < 0 {
		code = store.Extract(code, width-1, 0)
	}
	return store.BV(logic.OpBVAdd, code, store.BigBitVec(big.NewInt(n.low-from), width))
}

// codeIn returns the code of a number in a span. It means nothing unless the number is within that.
func (f *finite) codeIn(n number, values span) logic.Term {
	return f.distance(n, values.low, values.width())
}

func (f *finite) within(n number, values span) logic.Term {
	return f.store.And(f.store.Not(f.less(n, f.constant(values.low))), f.store.Not(f.less(f.constant(values.high), n)))
}

func (f *finite) less(a, b number) logic.Term {
	switch {
	case a.high < b.low:
		return logic.True
	case a.low >= b.high:
		return logic.False
	}
	both := a.with(b.span)
	return f.store.BV(logic.OpBVULess, f.codeIn(a, both), f.codeIn(b, both))
}

func (f *finite) equal(a, b number) logic.Term {
	both := a.with(b.span)
	return f.store.Eq(f.codeIn(a, both), f.codeIn(b, both))
}

func (f *finite) choose(test logic.Term, a, b number) number {
	both := a.with(b.span)
	return number{both, f.store.Ite(test, f.codeIn(a, both), f.codeIn(b, both))}
}

func (f *finite) add(a, b number) number {
	sum := span{a.low + b.low, a.high + b.high}
	return f.number(sum, f.store.BV(logic.OpBVAdd, f.distance(a, a.low, sum.width()), f.distance(b, b.low, sum.width())))
}

func (f *finite) negate(a number) number {
	return number{span{-a.high, -a.low}, f.store.BVNeg(f.distance(a, a.high, a.width()))}
}

func (f *finite) multiply(a, b number) number {
	corners := [...]int64{a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high}
	values := span{corners[0], corners[0]}
	for _, corner := range corners {
		values = values.with(span{corner, corner})
	}
	width := values.width()
	product := number{code: f.store.BV(logic.OpBVMul, f.distance(a, 0, width), f.distance(b, 0, width))}
	return f.number(values, f.codeIn(product, values))
}

// divide returns the quotient, rounded down, and the remainder. The divisor must be a positive constant.
func (f *finite) divide(a, b number) (quotient, remainder number) {
	divisor := b.low
	if divisor != b.high || divisor <= 0 {
		f.unfit = true
		return a, a
	}
	floor := func(n int64) int64 { return new(big.Int).Div(big.NewInt(n), big.NewInt(divisor)).Int64() }
	values := span{floor(a.low), floor(a.high)}
	aligned := span{values.low * divisor, (values.high + 1) * divisor}
	dividend, by := f.codeIn(a, aligned), f.store.BitVec(uint64(divisor), aligned.width())
	return number{values, f.store.BV(logic.OpBVUDiv, dividend, by)}, number{span{0, divisor - 1}, f.store.BV(logic.OpBVURem, dividend, by)}
}
