package infer

import (
	"context"

	"assay/engines/base/budget"
	"assay/engines/base/verdict"
	"assay/engines/check/engine"
	"assay/engines/check/infer/sample"
	"assay/engines/check/unroll"
	"assay/engines/logic"
	"assay/engines/solver"
	"assay/engines/system"
)

// completionWork bounds the search for the values that a sampled run leaves open.
const completionWork = 10 * budget.Second

// firstSimulation samples the states from which the languages' tables start.
func (j *job) firstSimulation(ctx context.Context) error {
	err := j.simulate(ctx, firstSamples)
	j.explorer.Tabled = len(j.explorer.States)
	return err
}

// simulate explores up to so many states. If it meets a real violation, it reports that and returns errGoalFailed.
func (j *job) simulate(ctx context.Context, states int) error {
	_, err := j.explore(ctx, states)
	return err
}

// explore is simulate, and also returns the work of the exploration.
func (j *job) explore(ctx context.Context, states int) (budget.Work, error) {
	j.explorer.Explore(ctx, min(states, j.explorer.Capacity(verdict.LimitsOf(ctx).Memory)))
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	j.simulated = true
	work := j.explorer.TakeWork()
	if run := j.explorer.Violation; run != j.tried {
		j.tried = run
		if err := j.complete(ctx, run); err != nil {
			return work, err
		}
	}
	return work, j.spend(work)
}

// complete has a solver find a real run with the inputs of a sampled one, which knew only a small instance.
func (j *job) complete(ctx context.Context, run *sample.Run) error {
	pinned := *j.problem
	pinned.System, pinned.Circuit = run.Pin(j.problem.System), nil
	unpinned := func(stimulus *system.Stimulus) *system.Stimulus {
		original, replay := &system.Stimulus{Start: stimulus.Start}, pinned.System.Replay(stimulus)
		for range stimulus.Inputs {
			replay.Advance()
			inputs := make([]logic.Value, len(j.original.Inputs))
			for index, input := range j.original.Inputs {
				inputs[index] = replay.Value(input.Symbol)
			}
			original.Inputs = append(original.Inputs, inputs)
		}
		return original
	}
	pinned.Violates = func(goal int, stimulus *system.Stimulus) bool { return j.problem.Violates(goal, unpinned(stimulus)) }
	runs := unroll.New(&pinned, system.Initial)
	defer runs.Close()
	answer, err := runs.Ask(ctx, unroll.Query{Step: run.Last(), Goals: j.goals}, completionWork)
	j.undecided = nil
	if answer.Status == solver.Unknown {
		j.undecided = run
	}
	if err != nil {
		return err
	}
	if answer.Status == solver.Sat {
		j.turn.Report(engine.Finding{Goals: answer.Violated, Method: engine.Simulation, Run: unpinned(answer.Run())})
	}
	return j.spend(answer.Work)
}
