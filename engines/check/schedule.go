package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"assay/engines/base/budget"
	"assay/engines/base/verdict"
	"assay/engines/check/engine"
	"assay/engines/check/infer"
)

// The engines work in rounds. In each, every engine gets its share of the round's work, on whichever core
// is free. Its findings are taken in the order of the rounds and of the engines, never in the order of
// their arrival, and the others learn of them two rounds later. So the answer does not depend on the
// cores or their load, and an engine that is early starts its next round without waiting for the rest.
const (
	roundsAhead = 2
	firstRound  = budget.Millisecond
	// growth makes a round this part of all before it, so that an answer waits little for the round's end.
	growth       = 8
	longestRound = 500 * budget.Millisecond
	// fullShare is the share of an engine that gets all the work of each round.
	fullShare = 16
	baseShare = 3 * fullShare
	// lastHope is how long a search without a timeout goes on once the engines that infer invariants have given up.
	lastHope = 20 * budget.Second
)

// An entry is an engine's place in the schedule.
type entry struct {
	run   engine.Engine
	share budget.Work
	start budget.Work // the clock at which it joins
	// headStart is how long other engines wait for this one. If it ends sooner, they wait no longer.
	headStart budget.Work
	// leads says that it finds invariants, so that its reason for giving up is the one to show.
	leads bool
	// isBase says that it shows the base cases of inductions. While one is awaited it gets more work, since either answer settles a goal.
	isBase bool
	// follows says that it stops when only such engines are left.
	follows bool
	// inference, if set, has details once the engine has returned.
	inference *infer.Report
}

// A seat is an engine at work on a task.
type seat struct {
	entry
	task    *task
	grants  chan engine.Grant
	reports chan report
	pending []bool // for each round in progress, whether it has a turn in it
}

// A report is what an engine hands over at the end of a turn.
type report struct {
	findings []engine.Finding
	ended    bool
	err      error
}

// A schedule is a search in progress.
type schedule struct {
	*search
	limit   budget.Work
	seats   []*seat
	rounds  []budget.Work // the work of each round in progress
	granted budget.Work   // the clock at the end of those
	cores   *semaphore.Weighted
	running sync.WaitGroup
}

// run works until every goal is closed, or a limit is reached. It returns an error for an interrupt, a missing program or a bug.
func (s *search) run(ctx context.Context, entries func(*search, *task) []entry) error {
	if err := s.runWithin(ctx, entriesBeforeBlasting, min(s.limit/2, beforeBlasting)); err != nil {
		return err
	}
	for _, t := range s.tasks {
		if len(t.grant().Open) > 0 {
			if err := t.blast(ctx); err != nil {
				return err
			}
		}
	}
	return s.runWithin(ctx, entries, s.limit)
}

// runWithin is run without the blasting, for so much work.
func (s *search) runWithin(ctx context.Context, entries func(*search, *task) []entry, limit budget.Work) error {
	s.stopped = ""
	if s.settled() {
		return nil
	}
	w := &schedule{search: s, limit: limit, cores: semaphore.NewWeighted(int64(verdict.LimitsOf(ctx).Jobs))}
	for _, t := range s.tasks {
		if len(t.grant().Open) == 0 {
			continue
		}
		for _, e := range entries(s, t) {
			w.seats = append(w.seats, &seat{entry: e, task: t})
		}
	}
	engines, stop := context.WithCancel(ctx)
	err := w.play(ctx, engines)
	stop()
	w.running.Wait()
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		s.stopped = "the time limit was reached"
	case errors.Is(err, errLimitReached):
		s.stopped = err.Error()
	default:
		return err
	}
	for _, e := range w.seats {
		s.keepInference(e)
	}
	return nil
}

var errLimitReached = errors.New("the search reached its limit, which a timeout replaces")

// play grants rounds and takes their reports, until the search is over.
func (w *schedule) play(ctx, engines context.Context) error {
	for slices.ContainsFunc(w.seats, func(e *seat) bool { return !e.follows }) {
		for len(w.rounds) < roundsAhead && w.granted < w.limit {
			w.grantRound(engines)
		}
		if len(w.rounds) == 0 {
			return errLimitReached
		}
		w.clock += w.rounds[0]
		w.rounds = w.rounds[1:]
		for _, e := range slices.Clone(w.seats) {
			if !slices.Contains(w.seats, e) {
				continue
			}
			if err := w.takeReport(ctx, e); err != nil || w.settled() {
				return err
			}
		}
		w.showProgress(ctx)
	}
	return nil
}

func (w *schedule) grantRound(ctx context.Context) {
	// Nothing is gained by playing rounds in which no engine has joined.
	w.granted = max(w.granted, slices.MinFunc(w.seats, func(a, b *seat) int { return int(a.start - b.start) }).start)
	work := min(max(firstRound, w.granted/growth), longestRound)
	known := map[*task]engine.Grant{}
	for _, e := range w.seats {
		joined := e.start <= w.granted
		e.pending = append(e.pending, joined)
		if !joined {
			continue
		}
		grant, made := known[e.task]
		if !made {
			grant = e.task.grant()
			known[e.task] = grant
		}
		grant.Work = work * e.share / fullShare
		if e.isBase && e.task.awaitsBase() {
			grant.Work = work * baseShare / fullShare
		}
		if e.grants == nil {
			e.grants, e.reports = make(chan engine.Grant, roundsAhead), make(chan report, roundsAhead+1)
			w.running.Go(func() { e.work(ctx, w.cores) })
		}
		e.grants <- grant
	}
	w.granted += work
	w.rounds = append(w.rounds, work)
}

// work runs the engine, holding a core only during its turns.
func (e *seat) work(ctx context.Context, cores *semaphore.Weighted) {
	holding := false
	release := func() {
		if holding {
			cores.Release(1)
		}
		holding = false
	}
	next := func() (grant engine.Grant, err error) {
		select {
		case grant = <-e.grants:
		case <-ctx.Done():
			return grant, ctx.Err()
		}
		err = cores.Acquire(ctx, 1)
		holding = err == nil
		return grant, err
	}
	last := report{ended: true}
	defer func() {
		release()
		e.reports <- last
	}()
	defer verdict.Recover(&last.err)
	first, err := next()
	if err != nil {
		last.err = err
		return
	}
	turn := engine.NewTurn(first, func(findings []engine.Finding) (engine.Grant, error) {
		release()
		if ctx.Err() != nil {
			return engine.Grant{}, ctx.Err()
		}
		e.reports <- report{findings: findings}
		return next()
	})
	last.err = e.run(verdict.WithProgress(ctx, func(verdict.Progress) {}), e.task.problem, turn)
	last.findings = turn.Findings()
}

// takeReport waits for an engine's turn in the oldest round, and checks what it found.
func (w *schedule) takeReport(ctx context.Context, e *seat) error {
	hasTurn := e.pending[0]
	e.pending = e.pending[1:]
	if !hasTurn {
		return nil
	}
	var r report
	select {
	case r = <-e.reports:
	case <-ctx.Done():
		return ctx.Err()
	}
	for _, finding := range r.findings {
		if err := w.accept(ctx, e.task, finding); err != nil {
			return err
		}
	}
	if ctx.Err() != nil || !r.ended {
		return ctx.Err()
	}
	w.keepInference(e)
	w.seats = slices.DeleteFunc(w.seats, func(other *seat) bool { return other == e })
	w.endHeadStart(e)
	if e.leads && !slices.ContainsFunc(w.seats, func(other *seat) bool { return other.leads }) && w.limit == DefaultWork {
		w.limit = min(w.limit, w.granted+lastHope)
	}
	if limit, gaveUp := errors.AsType[*engine.Limit](r.err); gaveUp {
		if e.leads || e.task.gaveUp == "" {
			e.task.gaveUp = limit.Reason
		}
		if limit.Final {
			w.seats = slices.DeleteFunc(w.seats, func(other *seat) bool { return other.task == e.task })
		}
		return nil
	}
	return r.err
}

// endHeadStart brings forward the engines that still wait for one which has ended.
func (w *schedule) endHeadStart(ended *seat) {
	for _, e := range w.seats {
		if e.task == ended.task && e.start >= ended.headStart {
			e.start -= max(0, ended.headStart-w.granted)
		}
	}
}

func (s *search) keepInference(e *seat) {
	if e.inference != nil && e.grants != nil && e.task == s.tasks[0] {
		s.inference = *e.inference
	}
}

func (s *search) showProgress(ctx context.Context) {
	var closed, total, depth int
	for _, t := range s.tasks {
		for _, g := range t.goals {
			total++
			switch {
			case g.closed:
				closed++
			case depth == 0 || g.depth < depth:
				depth = g.depth
			}
		}
	}
	task := fmt.Sprintf("searching, with no violation in the first %d steps of what is open", depth)
	verdict.Report(ctx, verdict.Progress{Task: task, Done: int64(closed), Total: int64(total)})
}
