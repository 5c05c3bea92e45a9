package infer

import (
	"context"

	"assay/engines/base/verdict"
	"assay/engines/check/engine"
	"assay/engines/check/infer/mine"
	"assay/engines/check/infer/search"
)

// queueAttempts returns the attempt for a system with queues, if it has any.
func (j *job) queueAttempts(atoms mine.Atoms) []attempt {
	if len(atoms.Queues) == 0 {
		return nil
	}
	// Two rounds of instantiation get from an entry to an index that it holds, and from there to another entry.
	bounds := search.Bounds{Lengths: []int{2, 4, 3}, Rounds: 2}
	language := j.language(atoms.Variables, atoms.Queues, false)
	return []attempt{{language: language, bounds: bounds, method: engine.MinedPredicates, guides: true}}
}

// guidedSamples is how many states are explored before the next walks learn which of them were new.
const guidedSamples = 300

// guideSamples gives the samples as much work as the search has had, and tables them at once, so that they steer the explorer.
func (s *schedule) guideSamples(ctx context.Context, a *attempt) error {
	e := s.explorer
	for s.sampling+s.exploring < s.searched && len(e.States) < e.Capacity(verdict.LimitsOf(ctx).Memory) {
		states := len(e.States)
		work, err := s.explore(ctx, states+guidedSamples)
		s.exploring += work
		if err != nil || len(e.States) == states {
			return err
		}
		e.Tabled = len(e.States)
		a.search.Sample(ctx)
		work = a.search.TakeWork()
		s.sampling += work
		if err := s.spend(work); err != nil {
			return err
		}
	}
	return nil
}
