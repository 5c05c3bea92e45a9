package firstorder

import (
	"cmp"
	"context"

	"assay/engines/base/budget"
	"assay/engines/base/verdict"
	"assay/engines/check/infer/flat"
	"assay/engines/check/infer/separate"
)

const (
	// Lemmas are checked with two elements of each class, and then with more, up to firstLargest.
	// If that is not enough to make them inductive at any size, it goes on to lastLargest.
	firstLargest, lastLargest = 4, 6
	// mixedInstances have sizes that differ from class to class. They are only sampled.
	mixedInstances = 6
	// firstWalks is how often each instance is sampled at first.
	firstWalks = 3
)

// A Violation is the error that says that a goal fails in a run of an instance. The system itself may have no such run.
type Violation struct{ Run []flat.Move }

func (*Violation) Error() string { return "a goal fails in a small instance" }

// makeInstances makes and samples the first instances. Some are larger than those that are checked, or
// smaller, which refutes the formulas that only count elements.
func (s *Search) makeInstances(ctx context.Context) error {
	for size := 1; size <= firstLargest; size++ {
		in, err := s.addInstance(ctx, func(flat.Class) int { return size })
		if err != nil {
			return err
		}
		if in != nil && size > 1 {
			s.checked = append(s.checked, in)
		}
	}
	if len(s.checked) == 0 {
		return ErrNotFound
	}
	for range mixedInstances {
		sizes := map[flat.Class]int{}
		for _, variable := range s.sorts {
			sizes[s.Classes.Of(variable)] = 1 + s.random.IntN(firstLargest+1)
		}
		if _, err := s.addInstance(ctx, func(class flat.Class) int { return cmp.Or(sizes[class], firstLargest-1) }); err != nil {
			return err
		}
	}
	s.largest = firstLargest
	return nil
}

// addInstance returns nil if the system has no such instance, or that has no initial state.
func (s *Search) addInstance(ctx context.Context, size func(flat.Class) int) (*instance, error) {
	in, unfit := s.newInstance(size, s.random)
	if unfit != nil {
		return nil, s.count(0)
	}
	for range firstWalks {
		found, err := s.sample(ctx, in)
		if err != nil || !found {
			return nil, err
		}
	}
	s.sampled = append(s.sampled, in)
	return in, nil
}

// checkLarger adds a larger instance to those that are checked.
func (s *Search) checkLarger(ctx context.Context) error {
	for s.largest < lastLargest {
		s.largest++
		in, err := s.addInstance(ctx, func(flat.Class) int { return s.largest })
		if in != nil {
			s.checked = append(s.checked, in)
		}
		if in != nil || err != nil {
			return err
		}
	}
	return ErrNotFound
}

// sample adds the states of some walks, and reports whether there were any.
func (s *Search) sample(ctx context.Context, in *instance) (found bool, err error) {
	if !in.walker.Start(ctx) {
		return false, s.count(in.walker.TakeWork())
	}
	batch, err := s.finishWalks(in)
	if err == nil {
		s.keep(batch)
	}
	return true, err
}

// finishWalks returns the states of the walks that have been started, or a *Violation.
func (s *Search) finishWalks(in *instance) (*separate.Batch, error) {
	batch := in.sample()
	if in.walker.Failed != 0 {
		return nil, &Violation{in.walker.Violation()}
	}
	work := in.TakeWork() + in.walker.TakeWork()
	s.sampling += work
	return batch, s.count(work)
}

func (s *Search) keep(batch *separate.Batch) {
	s.batches++
	s.bytes += int64(8 * separate.BatchWords * len(batch.Holds))
	s.admit(batch)
}

// challenge looks for a reachable state in which a cube holds. Half its walks have the rigid symbols of the state that
// a prover has just found. Those may be rare, as quorums without a common member are, and then the samples say little about them.
// It keeps only the walks that refute the cube, so it can afford many.
func (s *Search) challenge(ctx context.Context, p *prover, cube separate.Cube, work budget.Work) (refuted bool, err error) {
	for try, end := 0, s.spent+work; s.spent < end; try++ {
		in := s.checked[try/2%len(s.checked)]
		var started bool
		if try%2 == 0 {
			in, started = p.instance, p.walker.StartWith(ctx, p.Holds)
		} else {
			started = in.walker.Start(ctx)
		}
		if !started {
			break
		}
		batch, err := s.finishWalks(in)
		if err != nil {
			return false, err
		}
		if s.separator.Holds(cube, batch) {
			s.keep(batch)
			return true, nil
		}
	}
	return false, nil
}

// keepSampling gives the walks a share of the work, since a candidate that they refute costs far less than one that is followed up.
func (s *Search) keepSampling(ctx context.Context) error {
	const mostBatches, share = 600, 8
	for share*s.sampling < s.spent && s.batches < mostBatches && s.bytes < verdict.LimitsOf(ctx).Memory/16 {
		found, err := s.sample(ctx, s.sampled[s.batches%len(s.sampled)])
		if err != nil || !found {
			return err
		}
	}
	return nil
}
