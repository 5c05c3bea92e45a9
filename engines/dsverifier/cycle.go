package dsverifier

import (
	"context"
	"fmt"

	"assay/engines/filter/polynomial"
)

// A Cycle is an oscillation of the output. DSVerifier sees only that the
// outputs within its bound repeat; the rest is found by running on.
type Cycle struct {
	Period int `json:"period"` // of the output
	// Kind is "overflow" if fitting changes a stored value on the cycle, and otherwise "granular".
	Kind string `json:"kind"`
	// StatePeriod is the period of the state. It is 0 unless the state was seen to recur, which proves that the cycle persists.
	StatePeriod int `json:"state_period,omitempty"`
	// BreaksAt is the first sample that departs from the pattern, or 0.
	BreaksAt int `json:"breaks_at,omitempty"`
	// Followed is the number of samples that were run.
	Followed int `json:"followed"`
	// Undamped reports that a quantized pole lies on or outside the unit circle.
	Undamped bool `json:"undamped"`
}

// maxFollowingWork bounds the products spent on following one cycle, to about a second.
const maxFollowingWork = 1 << 26

// periodOf returns the least period of outputs that vary and repeat at least
// once in full, or 0. It is the length less the longest border (Knuth, Morris and Pratt).
func periodOf(outputs []int64) int {
	border := make([]int, len(outputs)+1)
	for n := 1; n < len(outputs); n++ {
		length := border[n]
		for length > 0 && outputs[n] != outputs[length] {
			length = border[length]
		}
		if outputs[n] == outputs[length] {
			length++
		}
		border[n+1] = length
	}
	if period := len(outputs) - border[len(outputs)]; period >= 2 && period <= len(outputs)/2 {
		return period
	}
	return 0
}

// follow runs on with the first input until the pattern breaks or the state
// recurs. Brent's method compares states only at whole periods of the output,
// so a recurrence repeats the pattern for ever.
func (s *Simulation) follow(ctx context.Context) error {
	cycle, m, x := s.Cycle, s.start(), s.input(0)
	limit := max(len(s.Outputs), maxFollowingWork/(len(m.a)+len(m.b)))
	mark, recurs := m.clone(), false
	for n, nextMark := 0, cycle.Period; n < limit && !recurs; {
		if n%pollEvery == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		y := m.step(x)
		if m.exhausted {
			break
		}
		if y != s.Outputs[n%cycle.Period] {
			cycle.BreaksAt, cycle.Followed = n, n+1
			break
		}
		n++
		cycle.Followed = n
		recurs = n%cycle.Period == 0 && m.sameState(mark)
		if n == nextMark && !recurs {
			mark.copyState(m)
			nextMark *= 2
		}
	}
	cycle.Kind = "granular"
	if recurs {
		s.classify(m, func(n int) bool { cycle.StatePeriod = n; return m.sameState(mark) })
	} else {
		s.classify(s.start(), func(n int) bool { return n == len(s.Outputs) })
	}
	damped, err := polynomial.FromRaw(s.Denominator, 0).InsideUnitCircle(ctx)
	cycle.Undamped = !damped
	return err
}

// classify steps m until done, beside a twin that fits nothing. Overflows that cancel within a sum do not count.
func (s *Simulation) classify(m *machine, done func(steps int) bool) {
	x, twin := s.input(0), m.clone()
	twin.interior, twin.exterior = keep, keep
	for n := 1; ; n++ {
		twin.copyState(m)
		if m.step(x) != twin.step(x) || !m.sameState(twin) {
			s.Cycle.Kind = "overflow"
		}
		if done(n) {
			return
		}
	}
}

func (c *Cycle) describe() string {
	article := "a"
	if c.Kind == "overflow" {
		article = "an"
	}
	text := fmt.Sprintf("%s %s cycle of period %d", article, c.Kind, c.Period)
	switch {
	case c.StatePeriod > 0:
		return text + fmt.Sprintf(" that persists for ever (the state recurs every %d samples)", c.StatePeriod)
	case c.BreaksAt > 0:
		return text + fmt.Sprintf(" that does not persist (the pattern breaks at n = %d)", c.BreaksAt)
	}
	return text + fmt.Sprintf(" that may or may not persist (it lasts %d samples, but the state does not recur in them)", c.Followed)
}
