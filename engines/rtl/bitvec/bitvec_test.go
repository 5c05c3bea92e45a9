package bitvec_test

import (
	"math/rand/v2"
	"testing"

	"assay/engines/rtl/bitvec"
)

// A bit that is not marked unknown must come out the same whatever is chosen for the unknown bits of the operands.
func TestKnownBitsHoldForEveryChoice(t *testing.T) {
	type value = bitvec.Value
	operators := map[string]func(a, b value) value{
		"and": value.And, "or": value.Or, "xor": value.Xor, "add": value.Add, "sub": value.Sub, "mul": value.Mul,
		"equal": value.Equal, "concat": value.Concat, "left": value.ShiftLeft,
		"right":  func(a, b value) value { return a.ShiftRight(b.Extract(0, min(3, b.Width())), true) },
		"less":   func(a, b value) value { return a.Less(b, true) },
		"divide": func(a, b value) value { quotient, _ := a.Divide(b, true); return quotient },
		"choose": func(a, b value) value { return a.Extract(0, 1).Choose(a.Not(), b) },
		"extend": func(a, _ value) value { return a.SignExtend(a.Width()+40).Extract(a.Width()/2, 40) },
		"parity": func(a, _ value) value { return a.Parity() },
	}
	random := rand.New(rand.NewPCG(1, 1))
	digits := func(from string, width int) value {
		text := make([]byte, width)
		for i := range text {
			text[i] = from[random.IntN(len(from))]
		}
		return bitvec.Parse(text, width)
	}
	for round := range 600 {
		width, alphabet := []int{1, 2, 5, 64, 65, 130}[round%6], []string{"01", "01x", "00000001x"}[round/6%3]
		a, b := digits(alphabet, width), digits(alphabet, width)
		otherA, otherB := digits("01", width).Refine(a), digits("01", width).Refine(b)
		for name, operate := range operators {
			if got, other := operate(a, b), operate(otherA, otherB); got.Conflicts(other) || !other.Known() {
				t.Fatalf("%s of %s and %s is %s, but of %s and %s it is %s", name, a, b, got, otherA, otherB, other)
			}
		}
		if decoded, rest := bitvec.Decode(a.Append(nil), width); !decoded.Same(a) || len(rest) > 0 {
			t.Fatalf("%s was decoded as %s", a, decoded)
		}
	}
}

func TestParseExtendsAsADumpDoes(t *testing.T) {
	for _, c := range []struct {
		digits string
		width  int
		want   string
	}{{"1", 3, "3'h1"}, {"x1", 4, "4'bxxx1"}, {"0z", 4, "4'b000x"}, {"x", 200, "200'bx"}, {"10", 200, "200'h2"}, {"110", 2, "2'h2"}} {
		if got := bitvec.Parse([]byte(c.digits), c.width).String(); got != c.want {
			t.Errorf("%s gave %s, want %s", c.digits, got, c.want)
		}
	}
}

func TestMemoryClonesAreIndependent(t *testing.T) {
	memory := bitvec.NewMemory(8)
	memory.Set(3, bitvec.New(1, 8))
	clone := memory.Clone()
	memory.Set(3, bitvec.New(2, 8))
	other := clone.Clone()
	other.Doubt()
	if got := memory.At(3).String() + clone.At(3).String() + other.At(3).String() + clone.At(4).String(); got != "8'h28'h18'bx8'bx" {
		t.Error(got)
	}
}
