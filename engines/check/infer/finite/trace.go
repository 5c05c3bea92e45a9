package finite

import (
	"math/bits"
	"slices"

	"assay/engines/aig"
	"assay/engines/check/infer/flat"
)

// A moment is the inputs that the walks were given once, with the walks that then took each step.
type moment struct {
	inputs []uint64
	taking []uint64
}

// A move is one step of one walk. That of the last state has no step.
type move struct {
	step   *Step
	inputs []bool
}

// Violation returns a short run in which a property or an assertion fails, from a walk in [Walker.Failed].
// It must be called before the next walks begin, and ends the present ones.
func (w *Walker) Violation() (run []flat.Move) {
	lane := bits.TrailingZeros64(w.Failed)
	var moves []move
	for number, m := range w.history[:w.now+1] {
		next := move{inputs: make([]bool, len(m.inputs))}
		for index, word := range m.inputs {
			next.inputs[index] = word>>lane&1 == 1
		}
		step := slices.IndexFunc(m.taking, func(walks uint64) bool { return walks>>lane&1 == 1 })
		switch {
		case number == w.now:
			moves = append(moves, next)
		case step >= 0:
			next.step = &w.Steps[step]
			moves = append(moves, next)
		}
	}
	moves = w.shorten(moves, lane)
	for _, m := range moves {
		run = append(run, w.describe(m))
	}
	w.replay(moves, lane)
	for _, failure := range w.Steps[1+len(w.order):] {
		if w.Values.Of(failure.Guard)>>lane&1 == 1 {
			run[len(run)-1].Action = failure.Action
		}
	}
	return run
}

// shorten leaves out moves for as long as the rest still fail, and with each move those that it alone had enabled.
func (w *Walker) shorten(moves []move, lane int) []move {
	for before := len(moves) + 1; len(moves) < before; {
		before = len(moves)
		for place := len(moves) - 2; place >= 0; place = min(place-1, len(moves)-2) {
			if taken, fails := w.replay(slices.Delete(slices.Clone(moves), place, place+1), lane); fails {
				moves = taken
			}
		}
	}
	return moves
}

// replay takes those of some moves that are enabled, and reports whether something fails at the last.
func (w *Walker) replay(moves []move, lane int) (taken []move, fails bool) {
	copy(w.Values, w.first)
	for _, m := range moves {
		for index, input := range w.Inputs {
			w.set(input, m.inputs[index])
		}
		w.evaluate()
		if m.step == nil {
			return append(taken, m), w.failing()>>lane&1 == 1
		}
		if w.Values.Of(m.step.Guard)>>lane&1 == 1 {
			w.enter(*m.step)
			taken = append(taken, m)
		}
	}
	return taken, false
}

func (w *Walker) describe(m move) flat.Move {
	described := flat.Move{Inputs: map[*flat.Field]int64{}}
	if m.step != nil {
		described.Action = m.step.Action
	}
	for _, c := range w.cells {
		if c.field.Role != flat.Input || len(c.arguments) > 0 {
			continue
		}
		code := 0
		for place, bit := range c.bits {
			if m.inputs[slices.Index(w.Inputs, bit)] {
				code |= 1 << place
			}
		}
		domain := w.Domain(c.field.Term)
		described.Inputs[c.field] = domain[code%len(domain)]
	}
	return described
}

// set gives an input of the graph one value in all walks.
func (w *Walker) set(input aig.Lit, holds bool) {
	w.Values[input.Node()] = 0
	if holds {
		w.Values[input.Node()] = ^uint64(0)
	}
}
