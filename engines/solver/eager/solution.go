package eager

import (
	"context"
	"slices"

	"assay/engines/solver/eager/circuit"
	"assay/engines/solver/eager/sat"
	"assay/engines/verdict"
)

// The search for small counters: their bits, and how hard it tries.
const (
	smallBits     = 3
	smallAttempts = 12
	smallTicks    = 5
)

func (p *problem) assignment() circuit.Assignment {
	return p.circuit.Simulate(func(input circuit.Bit) bool {
		literal := p.clauses.Known(input)
		return literal != 0 && p.search.Holds(literal)
	})
}

// solution returns the assignment of a successful search. If people will read
// it, it searches briefly for one whose counters are small: first from 0 to 7,
// then, for those that cannot be, from 0 to 63, then from -8 to -1.
func (p *problem) solution(ctx context.Context, assumptions []circuit.Literal, readable bool) circuit.Assignment {
	first, counters := p.assignment(), p.encoder.CounterInputs()
	if !readable || len(counters) == 0 {
		return first
	}
	setbacks := make([]int, len(counters))
	for range smallAttempts {
		wishes := make([][]circuit.Literal, len(counters))
		for i, word := range counters {
			wishes[i] = p.wish(word, setbacks[i])
		}
		satisfiable, err := p.search.Solve(ctx, slices.Concat(assumptions, slices.Concat(wishes...)),
			sat.Limits{Ticks: smallTicks, Memory: verdict.LimitsOf(ctx).Memory})
		if err != nil {
			break
		}
		if satisfiable {
			return p.assignment()
		}
		for i, wish := range wishes {
			if slices.ContainsFunc(wish, p.search.Failed) {
				setbacks[i]++
			}
		}
	}
	return first
}

// wish returns literals that keep a counter small, after so many setbacks.
func (p *problem) wish(word circuit.Word, setbacks int) (literals []circuit.Literal) {
	high := func(from int) circuit.Word { return word[min(from, len(word)-1):] }
	for _, bit := range [][]circuit.Bit{high(smallBits).Not(), high(2 * smallBits).Not(), high(smallBits), nil}[min(setbacks, 3)] {
		if literal := p.clauses.Known(bit); literal != 0 {
			literals = append(literals, literal)
		}
	}
	return literals
}
