package filter_test

import (
	"context"
	"fmt"
	"log"

	"assay/engines/filter"
	"assay/engines/filter/design"
	"assay/engines/filter/overflow"
	"assay/engines/fixed"
)

// A resonant filter is stable in 16 bits, but overflows unless its input is kept small.
func Example() {
	ctx := context.Background()
	h, err := design.New([]float64{1}, []float64{1, -1.5, 0.75}, 0.001)
	if err != nil {
		log.Fatal(err)
	}
	f, err := filter.Implement(h, filter.Options{Format: fixed.Format{Integer: 3, Fraction: 13}})
	if err != nil {
		log.Fatal(err)
	}
	stability, err := f.Stability(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("stable: %v, with poles at modulus %.3f\n", stability.Verdict, stability.Radius)
	for _, amplitude := range []float64{1, 0.25} {
		result, err := overflow.Check(ctx, f, overflow.Options{Inputs: &filter.Interval{Low: -amplitude, High: amplitude}})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("no overflow within ±%v: %v\n", amplitude, result.Verdict)
	}
	// Output:
	// stable: proved, with poles at modulus 0.866
	// no overflow within ±1: refuted
	// no overflow within ±0.25: proved
}
