package formal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/dustin/go-humanize/english"

	"assay/engines/base/source"
	"assay/engines/base/verdict"
	"assay/engines/check"
	"assay/engines/rtl"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/model"
	"assay/engines/rtl/monitor"
	"assay/engines/rtl/reset"
	"assay/engines/rtl/testbench"
	"assay/engines/system"
	"assay/engines/trace"
)

// maxExamined is how many counterexamples of a system, and how many runs that hit a cover, are examined:
// replayed on the guarded graph, tidied, and run in a simulator. Package check has replayed the others on the system.
const maxExamined = 6

// A Witness is a counterexample, or a run that hits a cover.
type Witness struct {
	Property    *monitor.Monitor
	Environment *model.Environment
	rtl.Confirmation
	// Replay returns the run, which belongs to one goroutine at a time. Unless Examined, each call makes it
	// anew, so that a thousand failures take no room; if it then does not replay, Replay panics with a *verdict.Bug.
	Replay   func() *model.Witness
	Examined bool

	design *rtl.Design
}

// Bench returns a Verilog bench that drives the run from Replay, and checks the signals of the property.
func (w *Witness) Bench(found *model.Witness) source.File {
	return w.design.WriteBench(found.Run, w.Property, found.Match)
}

// examineRuns takes each trace of a group's outcomes back to Verilog. It returns the witnesses that stand, and withdraws the others.
func (in *inquiry) examineRuns(ctx context.Context, group *model.Group, m *model.Model, outcomes []check.Outcome) ([]*Witness, error) {
	witnesses, examined := make([]*Witness, len(outcomes)), map[graph.PropertyKind]int{}
	var unconfirmed []*Witness
	for i, p := range group.Properties {
		outcome := &outcomes[i]
		if outcome.Trace() == nil || outcome.Verdict == verdict.Unknown {
			continue
		}
		outcome.Summary = event(p, outcome.Trace().Len()-1, outcome.Trace().Loop, m.Environment)
		if doubt := in.doubt(group, p); doubt != "" {
			withdraw(outcome, fmt.Sprintf("it %s, but %s", outcome.Summary, doubt))
			continue
		}
		witness := in.deferredWitness(context.WithoutCancel(ctx), m, p, outcome.Witness)
		witnesses[i] = witness
		examined[p.Kind]++
		if examined[p.Kind] > maxExamined {
			continue
		}
		if err := in.examine(ctx, m, witness, outcome); err != nil {
			return nil, err
		}
		unconfirmed = append(unconfirmed, witness)
	}
	err := in.confirmAll(ctx, m.Cone, unconfirmed)
	withdrawContradicted(outcomes, witnesses)
	return witnesses, err
}

// confirmAll gives each of some examined witnesses its Confirmation. Its error is a *verdict.Bug.
func (in *inquiry) confirmAll(ctx context.Context, cone *graph.Cone, witnesses []*Witness) error {
	simulator, confirmed := cmp.Or(in.Simulator, testbench.Icarus), make([]bool, len(witnesses))
	if len(witnesses) > 1 && simulator == testbench.Icarus && !in.NoSimulator {
		var benches []string
		for _, witness := range witnesses {
			benches = append(benches, witness.Bench(witness.Replay()).Text)
		}
		confirmed = in.Design.ConfirmTogether(ctx, benches)
	}
	var simulations sync.WaitGroup
	faults := make([]error, len(witnesses))
	for i, witness := range witnesses {
		if confirmed[i] {
			witness.Confirmation = rtl.Confirmation{Simulator: simulator}
			continue
		}
		simulations.Go(func() {
			defer verdict.Recover(&faults[i])
			found := witness.Replay()
			witness.Confirmation = in.Confirm(ctx, cone, found, witness.Bench(found), simulator)
		})
	}
	simulations.Wait()
	return errors.Join(faults...)
}

// withdrawContradicted drops the witnesses that a simulator contradicts and, if there is one, those that no simulator has seen.
func withdrawContradicted(outcomes []check.Outcome, witnesses []*Witness) {
	if !slices.ContainsFunc(witnesses, func(w *Witness) bool { return w != nil && w.Contradiction != "" }) {
		return
	}
	for i, witness := range witnesses {
		switch {
		case witness == nil || witness.Examined && witness.Contradiction == "":
			continue
		case witness.Examined:
			withdraw(&outcomes[i], fmt.Sprintf("in Assay's model it %s, but on those inputs %s", outcomes[i].Summary,
				witness.Contradiction))
		default:
			withdraw(&outcomes[i], fmt.Sprintf("in Assay's model it %s, but a simulator contradicts other runs of that model",
				outcomes[i].Summary))
		}
		witnesses[i] = nil
	}
}

// withdraw makes a verdict unknown, and drops its trace.
func withdraw(outcome *check.Outcome, reason string) {
	if one := outcome.Witness; one != nil {
		one.Verdict, one.Reason, one.Trace = verdict.Unknown, reason, nil
	}
	outcome.Withdraw(reason)
}

// doubt says in a phrase why a run of a group's system may be one that the user has excluded, or returns "".
func (in *inquiry) doubt(group *model.Group, p *monitor.Monitor) string {
	if lacking := group.Doubt(p.Property); lacking != nil {
		return fmt.Sprintf("the run may break the assumption %s, which is not modelled: %s", lacking.Property.Name, firstLine(lacking.Err))
	}
	if at := openAnswer(group, p); at != nil {
		return fmt.Sprintf("that rests on an X reaching the $isunknown at %s, which only a four-state simulator can confirm", at)
	}
	if omission := in.omittedAssumption(); omission != nil {
		return fmt.Sprintf("the run may break the assumption at %s: %s", omission.Position, omission.Message)
	}
	return ""
}

// openAnswer returns the place of a $isunknown that may be true, and on which a property or the assumptions depend, or nil.
func openAnswer(group *model.Group, p *monitor.Monitor) *source.Position {
	g := group.Graph
	if len(g.OpenAnswers) == 0 {
		return nil
	}
	roots := p.Nodes()
	for _, assumption := range group.Assumptions {
		roots = append(roots, assumption.Nodes()...)
	}
	cone, _ := g.Cone(group.Cone.Clock, roots...) // it is part of the group's
	for _, n := range g.OpenAnswers {
		if cone.Contains(n) {
			return &g.Causes[g.At(n).Index].Position
		}
	}
	return nil
}

// event says in a phrase what a witness shows.
func event(p *monitor.Monitor, cycle, loop int, environment *model.Environment) string {
	timing, r := environment.Graph.Timing, environment.Reset
	if loop > 0 {
		return "fails in a run that repeats " + (&system.System{Clocked: timing != graph.Steps}).Stretch(cycle+1-loop, cycle) + " for ever"
	}
	text := fmt.Sprintf("fails in %s %d", timing.Unit(), cycle)
	if p.Kind == graph.Cover {
		text = fmt.Sprintf("is hit in %s %d", timing.Unit(), cycle)
	}
	if r.Cycles > 0 && cycle >= r.Cycles && timing != graph.Steps {
		text += ", counting the " + english.Plural(r.Cycles, "cycle", "") + " of reset"
	}
	return text
}

func (in *inquiry) deferredWitness(ctx context.Context, m *model.Model, p *monitor.Monitor, one *check.Check) *Witness {
	stimulus, last, loop := one.Stimulus, one.Trace.Len()-1, one.Trace.Loop
	witness := &Witness{Property: p, design: in.Design, Environment: m.Environment}
	witness.Unconfirmed = fmt.Sprintf("a simulator runs only the first %d; check this property alone", maxExamined)
	witness.Replay = func() *model.Witness {
		run := m.System.Trace(stimulus, last, nil)
		run.Loop = loop
		found, err := replayTrace(ctx, m, p, run)
		if err != nil {
			panic(err)
		}
		return found
	}
	return witness
}

// examine replays and tidies the trace of an outcome, and says how it depends on the start.
func (in *inquiry) examine(ctx context.Context, m *model.Model, witness *Witness, outcome *check.Outcome) error {
	p, lasting := witness.Property, context.WithoutCancel(ctx) // a run that was found in time is shown even if the time is up
	found, err := replayTrace(lasting, m, p, outcome.Trace())
	if err != nil {
		return err
	}
	tidied, err := tidy(ctx, m, p, found)
	if err != nil && ctx.Err() == nil {
		return err
	}
	found = cmp.Or(tidied, found)
	witness.Replay, witness.Examined = func() *model.Witness { return found }, true
	outcome.Summary = event(p, found.Match.End, found.Loop, m.Environment)
	if p.Kind == graph.Cover || found.Loop > 0 {
		return nil
	}
	start, err := ExplainStart(lasting, m.Environment, p, found)
	outcome.Summary += start.Need
	if start.Advice != "" {
		in.note("%s", start.Advice)
	}
	return err
}

// Confirm has the first of some simulators that can run a witness's bench, unless the options forbid it.
func (s *Subject) Confirm(
	ctx context.Context, cone *graph.Cone, found *model.Witness, bench source.File, simulators ...testbench.Simulator,
) rtl.Confirmation {
	if s.NoSimulator {
		return rtl.Confirmation{Unconfirmed: "the bench was not run"}
	}
	verdict.Report(ctx, verdict.Progress{Task: "running the counterexample in a simulator"})
	confirmation, err := s.Design.Confirm(ctx, simulators, bench, testbench.Trial{Run: found.Run, Cone: cone, Synthesis: s.Synthesis})
	if err != nil {
		return rtl.Confirmation{Unconfirmed: whyEnded(ctx)}
	}
	return confirmation
}

func replayTrace(ctx context.Context, m *model.Model, p *monitor.Monitor, run *trace.Trace) (*model.Witness, error) {
	idle, err := m.Idle(ctx, m.Reset, run.Len())
	if err != nil {
		return nil, err
	}
	stimulus, err := m.Stimulus(idle, run.Eval)
	if err != nil {
		return nil, verdict.Bugf("the trace of %s lacks a value: %v", p.Name, err)
	}
	if run.Loop > 0 {
		return m.MustLoop(ctx, p, stimulus, run.Loop)
	}
	return m.MustReplay(ctx, p, stimulus, 0)
}

// tidy returns a witness of the same length whose inputs are idle wherever they can be. It leaves a loop as it is.
func tidy(ctx context.Context, m *model.Model, p *monitor.Monitor, found *model.Witness) (*model.Witness, error) {
	if found.Loop > 0 {
		return found, nil
	}
	r := m.Reset
	if r.Cycles == 0 {
		r = reset.Likely(m.Graph)
	}
	idle, err := m.Idle(ctx, r, found.Run.Len())
	if err != nil {
		return nil, err
	}
	stimulus, err := Nearest(ctx, m, m.Goal(p), found.Run.Stimulus(0, found.Run.Len()-1), idle, quickTidying)
	if err != nil {
		return nil, err
	}
	return m.MustReplay(ctx, p, stimulus, 0)
}

// Signals returns those worth a waveform: the property's, the reset, and then some others, of which the shallowest come first.
func Signals(environment *model.Environment, p *monitor.Monitor, others []string) (names []string) {
	const most = 16
	g := environment.Graph
	add := func(name string) {
		if signal := g.Signal(name); signal != nil && g.Memory(signal.Node) == nil && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, index := range p.Signals {
		add(g.Signals[index].Name)
	}
	for _, level := range environment.Reset.Levels {
		add(g.Name(level.Node))
	}
	for _, tick := range g.Ticks {
		if environment.Cone.Contains(tick.Input) {
			add(g.Name(tick.Input))
		}
	}
	others = slices.Clone(others)
	slices.SortStableFunc(others, func(a, b string) int { return strings.Count(a, ".") - strings.Count(b, ".") })
	for _, name := range others {
		if len(names) < most {
			add(name)
		}
	}
	return names
}
