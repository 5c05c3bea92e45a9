package infer

import (
	"context"
	"errors"
	"iter"
	"slices"

	"assay/engines/base/budget"
	"assay/engines/check/engine"
	"assay/engines/check/infer/firstorder"
	"assay/engines/check/infer/flat"
	"assay/engines/check/infer/search"
	"assay/engines/logic"
)

// An instanceSearch is the search of package firstorder as a coroutine, which pauses whenever it has done some work.
type instanceSearch struct {
	*firstorder.Search
	resume func() (work budget.Work, paused bool)
	stop   func()
	work   budget.Work
	share  budget.Work

	// These are set once it has ended.
	clauses []search.Clause
	err     error
}

// errStopped ends a search that is no longer wanted.
var errStopped = errors.New("the search was stopped")

// minedSchedule returns the schedule that needs no given predicates.
func (j *job) minedSchedule(ctx context.Context) *schedule {
	s := j.newSchedule(j.minedAttempts(ctx)...)
	inner := firstorder.New(ctx, j.System, j.solver, j.variableName)
	if inner == nil {
		return s
	}
	in := &instanceSearch{Search: inner, share: j.instanceShare()}
	in.resume, in.stop = iter.Pull(func(pause func(budget.Work) bool) {
		in.clauses, in.err = inner.Run(ctx, func(work budget.Work) error {
			if !pause(work) {
				return errStopped
			}
			return ctx.Err()
		})
	})
	s.instances = in
	return s
}

// instanceShare returns the quarters of the attempts' work that the search on small instances gets.
// It is strong on relations, and weak on sums, of which only mined predicates speak.
func (j *job) instanceShare() budget.Work {
	adds := false
	for term := range j.store.Walk(j.Terms()...) {
		adds = adds || j.store.Op(term) == logic.OpAdd || j.store.Op(term) == logic.OpSub
	}
	isRelation := func(field *flat.Field) bool {
		return field.Role == flat.State && len(field.Parameters) > 1 && j.store.Sort(field.Term) == logic.Bool
	}
	switch {
	case !adds:
		return 32
	case slices.ContainsFunc(j.Fields, isRelation):
		return 8
	}
	return 1
}

// isDue reports whether the search is behind its share, given the work on the attempts.
// They have a head start, since where they succeed they mostly do so at once.
func (in *instanceSearch) isDue(attempts budget.Work) bool {
	return 4*in.work < in.share*(attempts-headStart)
}

// advanceInstances lets the search on small instances go on to its next pause.
func (s *schedule) advanceInstances(ctx context.Context) (outcome, error) {
	in := s.instances
	if work, paused := in.resume(); paused {
		in.work += work
		return outcome{}, s.spend(work)
	}
	s.retireInstances()
	if violation, isViolation := errors.AsType[*firstorder.Violation](in.err); isViolation {
		return outcome{}, s.complete(ctx, s.explorer.RunOf(violation.Run))
	}
	switch {
	case errors.Is(in.err, firstorder.ErrNotFound):
		return outcome{}, nil
	case in.err != nil:
		return outcome{}, in.err
	}
	return outcome{method: engine.MinedPredicates, predicates: in.Predicates(), clauses: in.clauses}, nil
}

func (s *schedule) retireInstances() {
	if s.instances != nil {
		s.instances.stop()
		s.report.Queries += s.instances.Queries
		s.instances = nil
	}
}
