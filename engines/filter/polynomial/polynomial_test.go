package polynomial

import (
	"math/big"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"
)

func decimals(t *testing.T, coefficients ...float64) Polynomial {
	t.Helper()
	p, err := FromDecimals(coefficients)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestInsideUnitCircleAtTheEdges(t *testing.T) {
	for _, test := range []struct {
		coefficients []float64
		want         bool
	}{
		{[]float64{3}, true}, {[]float64{-1, 0.5}, true}, {[]float64{1, 0, 0}, true}, {[]float64{1, 0, 0.999999}, true},
		{[]float64{0}, false}, {[]float64{0, 1}, false}, {[]float64{135, -260, 125}, false}, {[]float64{1, -1.1, 0.1}, false},
	} {
		if got, err := decimals(t, test.coefficients...).InsideUnitCircle(t.Context()); err != nil || got != test.want {
			t.Errorf("%v: got %v, %v; want %v", test.coefficients, got, err, test.want)
		}
	}
}

func TestInsideUnitCircleOnProductsOfKnownFactors(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	outcomes := map[bool]int{}
	for range 200 {
		p, want := decimals(t, -3), true
		for range 1 + random.IntN(14) {
			x, y := random.Int64N(149)-74, random.Int64N(81) // the roots are (x +- iy)/100
			p = p.Multiply(Polynomial{big.NewRat(1, 1), big.NewRat(-2*x, 100), big.NewRat(x*x+y*y, 10000)})
			want = want && x*x+y*y < 10000
		}
		outcomes[want]++
		if got, err := p.InsideUnitCircle(t.Context()); err != nil || got != want {
			t.Fatalf("%v: got %v, %v; want %v", p.Floats(), got, err, want)
		}
	}
	if outcomes[true] < 10 || outcomes[false] < 10 {
		t.Errorf("outcomes are lopsided: %v", outcomes)
	}
}

func TestDeltaAndBack(t *testing.T) {
	p, step := decimals(t, 1, -1.5, 0.75), big.NewRat(1, 4)
	if got, want := p.Delta(step).Floats(), []float64{0.0625, 0.125, 0.25}; !slices.Equal(got, want) {
		t.Errorf("Delta = %v, want %v", got, want)
	}
	if got := p.Delta(step).FromDelta(step).Floats(); !slices.Equal(got, p.Floats()) {
		t.Errorf("the round trip gave %v", got)
	}
}

func TestRootsKeepRepeatedRootsAtMinusOne(t *testing.T) {
	want := []complex128{-1, -1, -1, -1, 0.5 + 0.25i, 0.5 - 0.25i, 0}
	got, err := decimals(t, FromRoots(want)...).Roots()
	if err != nil || !slices.EqualFunc(got, want, func(a, b complex128) bool { return cmplx.Abs(a-b) < 1e-12 }) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestRefineSeparatesACluster(t *testing.T) {
	p, want := decimals(t, 1, -0.995), []complex128{0.995}
	for k := 1.0; k <= 5; k++ {
		root := complex(0.999-0.001*k, 0.002*k)
		x, y := decimals(t, real(root))[0], decimals(t, imag(root))[0]
		square := Polynomial{big.NewRat(1, 1), new(big.Rat).Neg(x)}
		p, want = p.Multiply(square.Multiply(square).Add(Polynomial{new(big.Rat).Mul(y, y)})), append(want, root, cmplx.Conj(root))
	}
	SortRoots(want)
	rough, err := p.Roots()
	if err != nil || cmplx.Abs(rough[0]) < 1 {
		t.Fatalf("the example is too easy: %v, %v", rough, err)
	}
	if got := p.Refine(rough); !slices.EqualFunc(got, want, func(a, b complex128) bool { return cmplx.Abs(a-b) < 1e-12 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}
