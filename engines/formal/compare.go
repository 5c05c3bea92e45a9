package formal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/dustin/go-humanize/english"

	"assay/engines/base/verdict"
	"assay/engines/check"
	"assay/engines/rtl/model"
	"assay/engines/rtl/reset"
	"assay/engines/rtl/testbench"
)

// A Simulation says whether a simulator and the model were compared on a random run of a cone, and with what outcome.
type Simulation struct {
	Ran    bool   `json:"ran"`
	Reason string `json:"reason,omitempty"` // why not
	*testbench.Comparison
}

// Disagreement returns as a phrase how the simulator contradicts the model, or "".
func (s Simulation) Disagreement() string {
	if !s.Ran || s.Mismatch == nil {
		return ""
	}
	return "on random inputs " + s.Mismatch.Text(s.Simulator)
}

// Text returns the outcome as a phrase.
func (s Simulation) Text() string {
	switch {
	case !s.Ran:
		return "the model was not compared with a simulator: " + s.Reason
	case s.Mismatch != nil:
		return s.Disagreement()
	}
	text := fmt.Sprintf("%s agrees with the model on %s in %s of random inputs",
		s.Simulator, english.Plural(s.Signals, "signal", ""), english.Plural(s.Cycles, "cycle", ""))
	if s.Excused > 0 {
		text += fmt.Sprintf("; on %d more it differs after a listed assumption, $past or an X", s.Excused)
	}
	return text
}

// A PendingSimulation is a comparison that runs in the background.
type PendingSimulation struct {
	start      func() // only its first call has an effect
	cancel     context.CancelFunc
	running    sync.WaitGroup
	simulation Simulation
	err        error
}

// StartComparison starts to compare the model of an environment's cone with a simulator. The caller must call Stop.
func (s *Subject) StartComparison(ctx context.Context, environment *model.Environment) *PendingSimulation {
	pending := s.newComparison(ctx, environment)
	pending.start()
	return pending
}

// newComparison returns a comparison that starts when it is told to, or waited for.
func (s *Subject) newComparison(ctx context.Context, environment *model.Environment) *PendingSimulation {
	ctx, cancel := context.WithCancel(ctx)
	pending := &PendingSimulation{cancel: cancel}
	cone, r := environment.Cone, environment.Reset
	if r.Cycles == 0 { // for the sake of a run that gets somewhere; any inputs are fair here
		r = reset.Likely(cone.Graph)
	}
	compare := func() {
		defer verdict.Recover(&pending.err)
		if s.NoSimulator {
			pending.simulation.Reason = "that was switched off"
			return
		}
		run, err := testbench.Random(ctx, cone, r)
		if err == nil {
			trial := testbench.Trial{Run: run, Cone: cone, Synthesis: s.Synthesis}
			pending.simulation.Comparison, err = s.Design.Compare(ctx, cmp.Or(s.Simulator, testbench.Icarus), trial)
		}
		switch {
		case err == nil:
			pending.simulation.Ran = true
		case ctx.Err() != nil:
			pending.simulation.Reason = whyEnded(ctx)
		default:
			pending.simulation.Reason = firstLine(err)
		}
	}
	pending.start = sync.OnceFunc(func() { pending.running.Go(compare) })
	return pending
}

// Wait returns the outcome. Its error is a *verdict.Bug.
func (p *PendingSimulation) Wait(ctx context.Context) (Simulation, error) {
	verdict.Report(ctx, verdict.Progress{Task: "comparing the model with a simulator"})
	p.start()
	p.running.Wait()
	return p.simulation, p.err
}

// Stop ends the simulator, if it still runs.
func (p *PendingSimulation) Stop() {
	p.cancel()
	p.running.Wait()
}

// awaitComparison withdraws the verdicts that rest on the model alone, if the simulator contradicts that.
func (in *inquiry) awaitComparison(ctx context.Context, pending *PendingSimulation, outcomes []check.Outcome, witnesses []*Witness) error {
	var resting []*check.Outcome
	for i := range outcomes {
		if outcomes[i].Verdict != verdict.Unknown && witnesses[i] == nil {
			resting = append(resting, &outcomes[i])
		}
	}
	if len(resting) == 0 {
		return nil
	}
	simulation, err := pending.Wait(ctx)
	if err != nil {
		return err
	}
	in.result.Simulations = append(in.result.Simulations, simulation)
	disagreement := simulation.Disagreement()
	if disagreement == "" {
		in.note("%s", simulation.Text())
		return nil
	}
	if simulation.Simulator == testbench.Icarus {
		in.note("the design may simulate otherwise than it synthesizes, or Icarus or Assay is wrong; --simulator verilator " +
			"asks for a third opinion")
	}
	for _, outcome := range resting {
		withdraw(outcome, fmt.Sprintf("it is %s in Assay's model, but %s", outcome.Verdict, disagreement))
	}
	return nil
}

// whyEnded says in a phrase why a context has ended.
func whyEnded(ctx context.Context) string {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return "the time limit was reached"
	}
	return "it was interrupted"
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(strings.TrimSpace(err.Error()), "\n")
	return line
}
