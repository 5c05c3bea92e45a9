package firstorder

import (
	"context"
	"slices"

	"assay/engines/check/infer/separate"
)

// byPreference puts the candidates in use first, the superseded ones last, and else the simple ones first.
func byPreference(a, b *lemma) int {
	switch {
	case a.inUse == b.inUse && a.superseded == b.superseded:
		return a.never.Cost() - b.never.Cost()
	case a.inUse && !b.inUse, a.inUse == b.inUse && b.superseded:
		return -1
	}
	return 1
}

// exclude returns a candidate that is false in the state that a prover has just found, and a new one only if it must.
// It returns nil if the bounds hold none.
func (s *Search) exclude(ctx context.Context, p *prover) (*lemma, error) {
	state := p.structure(p.Values())
	slices.SortStableFunc(s.candidates, byPreference)
	for _, l := range s.candidates {
		if s.separator.Holds(l.never, state) {
			return l, nil
		}
	}
	for {
		before := s.spent
		cube, found, err := s.separator.Separate(state, s.recentReasons(), s.bounds, func() error { return s.count(0) })
		if !found {
			return nil, err
		}
		refuted, err := s.challenge(ctx, p, cube, (s.spent-before)/2)
		if err != nil {
			return nil, err
		}
		if !refuted {
			l := s.newLemma(cube)
			l.reason = state
			s.supersede(l)
			s.candidates, s.made = append(s.candidates, l), append(s.made, l)
			return l, nil
		}
	}
}

// recentReasons returns the states for which the last few costly candidates were made. When one hard lemma is missing, many weak
// consequences of it are simpler than it is, and each excludes one such state. The lemma itself excludes them all.
func (s *Search) recentReasons() (states []*separate.Batch) {
	const most = 8
	for _, l := range slices.Backward(s.made) {
		if len(states) < most && l.never.Cost() >= costly {
			states = append(states, l.reason)
		}
	}
	return states
}

// costly is the cost of a cube from which it is worth looking for a better one.
const costly = 8

// supersede takes out of use, once, each costly candidate whose reason a new one removes as well.
func (s *Search) supersede(newer *lemma) {
	var older []*lemma
	for _, l := range s.candidates {
		if !l.superseded && l.never.Cost() >= costly && s.separator.Holds(newer.never, l.reason) {
			l.superseded, older = true, append(older, l)
		}
	}
	s.reopen(func(needed *lemma) bool { return slices.Contains(older, needed) })
	s.used()
}

// suppose counts as sampled the state that a prover has just reached, in which a lemma fails, and some states after it.
func (s *Search) suppose(p *prover, broken *lemma) error {
	const stride = 16
	if broken.isGoal {
		return errTooNarrow
	}
	p.walker.Place(p.step, p.Holds)
	batch := p.walk(stride)
	if p.walker.Failed != 0 {
		return errTooNarrow
	}
	s.supposed = append(s.supposed, batch)
	s.admit(batch)
	return s.count(p.walker.TakeWork())
}

// admit adds states that every candidate must hold in, and reopens the proofs that rested on one that does not.
func (s *Search) admit(batch *separate.Batch) {
	s.separator.Add(batch)
	s.candidates = slices.DeleteFunc(s.candidates, func(l *lemma) bool {
		l.ended = s.separator.Holds(l.never, batch)
		return l.ended
	})
	s.reopen(func(needed *lemma) bool { return needed.ended })
}

// reopen takes back the proofs that rest on some candidates.
func (s *Search) reopen(withdrawn func(*lemma) bool) {
	for _, l := range append([]*lemma{s.goal}, s.candidates...) {
		for step, p := range l.proofs {
			needs := slices.DeleteFunc(p.needs, withdrawn)
			if len(needs) < len(p.needs) {
				l.proofs[step] = proof{needs: needs}
			}
		}
	}
}
