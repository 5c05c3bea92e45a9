package abstraction

import (
	"context"
	"errors"
	"time"

	"assay/engines/logic"
	"assay/engines/solver"
	"assay/engines/solver/eager"
	"assay/engines/system"
	"assay/engines/verdict"
)

const (
	// lastDepth and patience bound the last look for a bug, once nothing else is left to try.
	lastDepth = 30
	patience  = 10 * time.Second
)

// simulate explores up to so many states, and reports whether it met a violation that replays.
func (j *job) simulate(ctx context.Context, states int) (bool, error) {
	j.explorer.Explore(ctx, states)
	run := j.explorer.Violation
	if run == j.doubted {
		return false, ctx.Err()
	}
	j.doubted = run
	verdict.Report(ctx, verdict.Progress{Task: "replaying a simulated violation"})
	found, err := j.bounded(ctx, run.Pin(j.original), run.Steps, j.Solver)
	if found {
		j.result.Method = BySimulation
	}
	return found, err
}

// bounded reports whether BMC finds a violation, which then is the result.
func (j *job) bounded(ctx context.Context, s *system.System, steps int, factory solver.Factory) (bool, error) {
	checked, err := system.BMC(ctx, s, steps, system.Options{Solver: factory, FirstFailure: true})
	if err != nil || !checked.Verdict.Fails() {
		return false, err
	}
	j.result.Result, j.result.Method = *checked, ByBMC
	return true, nil
}

// patiently runs a check that need not end, for a while. Running out of patience is no error.
func patiently(ctx context.Context, check func(context.Context) (bool, error)) (bool, error) {
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	decided, err := check(limited)
	if errors.Is(err, context.DeadlineExceeded) || !decided && err == nil {
		return false, ctx.Err()
	}
	return decided, err
}

func (j *job) lastLook(ctx context.Context) (bool, error) {
	return patiently(ctx, func(ctx context.Context) (bool, error) { return j.bounded(ctx, j.original, lastDepth, j.Solver) })
}

// rationed returns embedded solvers that answer unknown for good after one query passes a
// budget. Unlike a time limit, that ends a search at the same point on every run.
func rationed(budget eager.Allowance) solver.Factory {
	spent := new(bool)
	return func(store *logic.Store) solver.Solver {
		embedded := eager.NewSolver(store)
		embedded.Budget = eager.Budget{Bits: budget, Equality: budget, Counters: budget}
		return ration{embedded, spent}
	}
}

type ration struct {
	*eager.Solver
	spent *bool
}

func (r ration) Check(ctx context.Context, query solver.Query) (solver.Result, error) {
	if *r.spent {
		return solver.Result{Reason: "its budget is spent"}, nil
	}
	result, err := r.Solver.Check(ctx, query)
	*r.spent = result.Status == solver.Unknown
	return result, err
}
