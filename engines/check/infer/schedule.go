package infer

import (
	"context"
	"slices"

	"assay/engines/base/budget"
	"assay/engines/base/verdict"
	"assay/engines/check/engine"
	"assay/engines/check/infer/search"
	"assay/engines/check/infer/step"
	"assay/engines/logic"
)

const (
	// attemptTurn is how long one attempt runs before the schedule chooses again.
	attemptTurn = 20 * budget.Millisecond
	// headStart is what an attempt may spend before the next one gets a turn.
	headStart = 250 * budget.Millisecond
)

// An attempt is a search within some bounds.
type attempt struct {
	language func() *search.Language
	bounds   search.Bounds
	method   engine.Method
	// guides says that its language is made for this kind of system. It steers the simulation, and has four times its share.
	guides bool

	search *search.Search
	work   budget.Work
}

// An outcome is how a schedule ended.
type outcome struct {
	method     engine.Method // that found the clauses, or empty
	predicates int           // how many it could choose from
	clauses    []search.Clause
	reason     string     // why none did
	obstacle   logic.Term // of the last search that ran out
}

// A schedule shares work between attempts, each getting half as much as the one before it, and the simulation.
type schedule struct {
	*job
	attempts                      []*attempt
	searched, sampling, exploring budget.Work
	instances                     *instanceSearch // if set, it takes turns with the attempts
}

func (j *job) newSchedule(attempts ...attempt) *schedule {
	s := &schedule{job: j}
	for index := range attempts {
		s.attempts = append(s.attempts, &attempts[index])
	}
	return s
}

func (s *schedule) run(ctx context.Context) (result outcome, err error) {
	defer func() {
		for _, a := range s.attempts {
			s.retire(a)
		}
		s.retireInstances()
	}()
	result.reason = "no invariant was found among the mined predicates"
	for len(s.attempts) > 0 || s.instances != nil {
		if s.instances != nil && (len(s.attempts) == 0 || s.instances.isDue(s.searched+s.sampling+s.exploring)) {
			found, err := s.advanceInstances(ctx)
			if err != nil || found.method != "" {
				return found, err
			}
			continue
		}
		a := s.next()
		work, err := s.advance(ctx, a)
		switch {
		case step.IsUndecided(err):
			result.reason = err.Error()
		case err != nil:
			return result, err
		case a.search.Status == search.Found:
			result.method, result.predicates = a.method, a.language().Len(len(a.bounds.Lengths)-1)
			result.clauses, err = a.search.Invariant(ctx)
			return result, err
		}
		if err != nil || a.search.Status != search.Running {
			result.obstacle = a.search.Obstacle
			s.retire(a)
			s.attempts = slices.DeleteFunc(s.attempts, func(other *attempt) bool { return other == a })
		} else if err := s.growSamples(ctx, a); err != nil {
			return result, err
		}
		if err := s.spend(work); err != nil {
			return result, err
		}
	}
	return result, nil
}

func (s *schedule) retire(a *attempt) {
	if a.search != nil {
		s.report.Queries += a.search.Queries
		a.search.Close()
		a.search = nil
	}
}

// next returns the attempt that is furthest behind its share.
func (s *schedule) next() *attempt {
	best := 0
	for rank, a := range s.attempts {
		if (a.work+headStart)<<rank < (s.attempts[best].work+headStart)<<best {
			best = rank
		}
	}
	return s.attempts[best]
}

// advance gives an attempt one turn, and returns the work of that.
func (s *schedule) advance(ctx context.Context, a *attempt) (budget.Work, error) {
	if a.search == nil {
		a.search = search.New(a.language(), a.bounds, s.solver)
	}
	a.search.Sample(ctx)
	sampled := a.search.TakeWork()
	searched, err := a.search.Run(ctx, attemptTurn)
	a.work, s.searched, s.sampling = a.work+searched, s.searched+searched, s.sampling+sampled
	if a.guides {
		a.work -= searched - searched/4
	}
	return sampled + searched, err
}

// growSamples keeps the samples growing with the search, since a clause
// that they refute costs far less than one that the solver must.
func (s *schedule) growSamples(ctx context.Context, a *attempt) error {
	if a.guides {
		return s.guideSamples(ctx, a)
	}
	e := s.explorer
	if 2*s.sampling < s.searched {
		e.Tabled = min(e.Tabled+e.Tabled/8, len(e.States))
	}
	states := len(e.States)
	if 4*s.exploring >= s.searched+s.sampling || states >= e.Capacity(verdict.LimitsOf(ctx).Memory) {
		return nil
	}
	work, err := s.explore(ctx, states+max(states/8, 100))
	s.exploring += work
	return err
}
