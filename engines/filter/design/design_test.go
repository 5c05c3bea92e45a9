package design

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"
)

func near(a, b []float64, tolerance float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Abs(x-y) <= tolerance })
}

func TestButterworthHasTheDefiningMagnitude(t *testing.T) {
	warp := func(fraction float64) float64 { return math.Tan(math.Pi / 2 * fraction) }
	low, high := warp(0.2), warp(0.5)
	prototypes := map[Band]func(w float64) float64{
		Lowpass:  func(w float64) float64 { return w / low },
		Highpass: func(w float64) float64 { return low / w },
		Bandpass: func(w float64) float64 { return (w*w - low*high) / (w * (high - low)) },
		Bandstop: func(w float64) float64 { return w * (high - low) / (w*w - low*high) },
	}
	for band, prototype := range prototypes {
		cutoffs := []float64{100, 250}
		if band == Lowpass || band == Highpass {
			cutoffs = cutoffs[:1]
		}
		for order := 1; order <= 12; order++ {
			h, err := Butterworth(order, band, cutoffs, 1000)
			if stable, _ := h.Stable(t.Context()); err != nil || !stable {
				t.Fatalf("%s of order %d: stable %v, %v", band, order, stable, err)
			}
			for fraction := 0.03; fraction < 1; fraction += 0.06 {
				want := 1 / math.Sqrt(1+math.Pow(prototype(warp(fraction)), float64(2*order)))
				if got := cmplx.Abs(h.At(math.Pi * fraction)); math.Abs(got-want) > 1e-9 {
					t.Fatalf("%s of order %d at %v: got %v, want %v", band, order, fraction, got, want)
				}
			}
		}
	}
}

func TestCascadesKeepTheResponse(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	impulse := append([]float64{1}, make([]float64, 20)...)
	for trial := range 300 {
		b, a := make([]float64, random.IntN(3)), []float64{2}
		for range 1 + random.IntN(6) {
			b = append(b, random.NormFloat64())
		}
		for range random.IntN(7) {
			a = append(a, random.Float64()-0.5)
		}
		h, _ := New(b, a, 0)
		cascade, _, err := h.Cascade(Scaling(trial % 3))
		if err != nil || !cascade.isFactored() || !near(cascade.Filter(impulse), h.Filter(impulse), 1e-7) {
			t.Fatalf("%v / %v became %v, %v", b, a, cascade, err)
		}
	}
}

func TestZeroOrderHoldMatchesTheStepResponse(t *testing.T) {
	const sampleTime = 0.1
	for _, test := range []struct {
		b, a []float64
		step func(t float64) float64
	}{
		{[]float64{1}, []float64{1, 0, 0}, func(t float64) float64 { return t * t / 2 }},
		{[]float64{1, 3}, []float64{1, 1}, func(t float64) float64 { return 3 - 2*math.Exp(-t) }},
		{[]float64{0, 4}, []float64{2, 0, 8}, func(t float64) float64 { return (1 - math.Cos(2*t)) / 2 }},
		{[]float64{1}, []float64{1, 2, 1, 0}, func(t float64) float64 { return t - 2 + (t+2)*math.Exp(-t) }},
		{[]float64{3}, []float64{2}, func(float64) float64 { return 1.5 }},
	} {
		h, err := ZeroOrderHold(test.b, test.a, sampleTime)
		if err != nil {
			t.Fatal(err)
		}
		want := make([]float64, 40)
		for step := range want {
			want[step] = test.step(float64(step) * sampleTime)
		}
		if got := h.Filter(slices.Repeat([]float64{1}, len(want))); !near(got, want, 1e-9) {
			t.Errorf("%v / %v: got %v, want %v", test.b, test.a, got, want)
		}
	}
}

func TestTustin(t *testing.T) {
	pid, err := Tustin([]float64{1, 2, 4}, []float64{1, 0}, 0.5, 0)
	if b, a := pid.Coefficients(); err != nil || !near(b, []float64{7, -6, 3}, 0) || !near(a, []float64{1, 0, -1}, 0) {
		t.Errorf("got %v / %v, %v", b, a, err)
	}
	lag, err := Tustin([]float64{1}, []float64{1, 1}, 1, 0.3)
	if want := 1 / complex(1, 2*math.Pi*0.3); err != nil || cmplx.Abs(lag.At(2*math.Pi*0.3)-want) > 1e-12 {
		t.Errorf("the prewarped response is %v, want %v; %v", lag.At(2*math.Pi*0.3), want, err)
	}
}

func TestBadDesignsAreRefused(t *testing.T) {
	failure := func(_ TransferFunction, err error) error { return err }
	for index, err := range []error{
		failure(New(nil, []float64{1}, 0)),
		failure(New([]float64{1}, []float64{0, 1}, 0)),
		failure(New([]float64{math.Inf(1)}, []float64{1}, 0)),
		failure(FromRows([][]float64{{1, 2, 1, 1, 0}}, 0)),
		failure(FromRoots(nil, []complex128{0.5i}, 1, 0)),
		failure(Butterworth(2, Lowpass, []float64{100}, 0)),
		failure(Butterworth(2, Bandpass, []float64{0.4, 0.2}, 0)),
		failure(ZeroOrderHold([]float64{1, 0}, []float64{1}, 1)),
		failure(Tustin([]float64{1}, []float64{1, -2}, 1, 0)),
	} {
		if err == nil {
			t.Errorf("case %d was accepted", index)
		}
	}
}
