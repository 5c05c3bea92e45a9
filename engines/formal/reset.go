package formal

import (
	"context"
	"fmt"
	"slices"

	"assay/engines/base/budget"
	"assay/engines/base/verdict"
	"assay/engines/check"
	"assay/engines/logic"
	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/model"
	"assay/engines/rtl/monitor"
	"assay/engines/rtl/replay"
	"assay/engines/rtl/reset"
	"assay/engines/system"
)

// CheckReset returns an error if the assumptions let no run get through the reset, though they allow runs without it.
func CheckReset(ctx context.Context, environment *model.Environment, options check.Options) error {
	g, cycles := environment.Graph, environment.Reset.Within(environment.Cone).Cycles
	if cycles == 0 || len(environment.Assumptions) == 0 {
		return nil
	}
	if len(g.Ticks) > 0 {
		return checkResetEnds(ctx, environment, options)
	}
	contradicts := func(assumptions []*monitor.Monitor) (bool, error) {
		trial := *environment
		trial.Assumptions = assumptions
		ends, err := endsWithin(ctx, &trial, cycles, options)
		if err != nil || !ends {
			return false, err
		}
		trial.Reset = reset.Reset{}
		ends, err = endsWithin(ctx, &trial, cycles, options)
		return !ends, err
	}
	found, err := contradicts(environment.Assumptions)
	if err != nil || !found {
		return err
	}
	const advice = "; assumptions hold in every cycle, so leave the reset out, or excuse it with disable iff"
	for i, assumption := range environment.Assumptions {
		alone, err := contradicts(environment.Assumptions[i : i+1])
		if err != nil {
			return err
		}
		if alone {
			return g.Error(assumption.Span.Start,
				fmt.Sprintf("the reset %s contradicts this assumption%s", environment.Reset.Text(g), advice))
		}
	}
	return fmt.Errorf("the reset %s contradicts the assumptions%s", environment.Reset.Text(g), advice)
}

// checkResetEnds is CheckReset for a graph of Steps, where the reset also lasts for ever if the assumptions stop a clock.
func checkResetEnds(ctx context.Context, environment *model.Environment, options check.Options) error {
	m := environment.Encode(logic.NewStore())
	m.System.Properties = []system.Property{{Name: "the reset ends", Kind: system.Cover, Condition: m.ResetOver()}}
	result, err := check.Prove(ctx, m.System, check.Options{Solver: options.Solver, Work: options.Work})
	if err != nil || result.Verdict == verdict.Proved || result.Verdict == verdict.Unknown {
		return err
	}
	return fmt.Errorf("the reset %s must last for an edge of each clock, but the assumptions rule that out",
		environment.Reset.Text(m.Graph))
}

// endsWithin reports whether no run lasts so many cycles.
func endsWithin(ctx context.Context, environment *model.Environment, cycles int, options check.Options) (bool, error) {
	m := environment.Encode(logic.NewStore())
	lasts := m.After(cycles - 1)
	m.System.Properties = []system.Property{{Name: "the reset ends", Condition: m.System.Store.Not(lasts)}}
	result, err := check.Bound(ctx, m.System, cycles-1, check.Options{Solver: options.Solver, Work: options.Work})
	if err != nil {
		return false, err
	}
	return result.Verdict.Holds() || result.Verdict == verdict.Vacuous, nil
}

// maxPowerUpTrials bounds the replays that look for the registers whose power-up values a counterexample needs.
const maxPowerUpTrials = 64

// A Start says how a counterexample depends on the way in which runs start. Each field is a phrase, or "".
type Start struct {
	Need   string // to follow "fails in cycle 3"
	Advice string
}

// ExplainStart looks at a counterexample from power-up. It names a reset only if that would rule the run out.
func ExplainStart(ctx context.Context, environment *model.Environment, p *monitor.Monitor, found *model.Witness) (start Start, err error) {
	g, stimulus := environment.Graph, found.Run.Stimulus(0, found.Run.Len()-1)
	names, err := PowerUpNeeds(ctx, environment, p, stimulus)
	if err != nil {
		return start, err
	}
	if len(names) > 0 {
		start.Need = ", from a power-up value of " + listed(names)
	} else if found.Match.Start < p.Lookback && !p.Initial {
		start.Need = ", where $past looks back before cycle 0"
	}
	given, likely := environment.Reset.Within(environment.Cone), reset.Likely(g).Within(environment.Cone)
	duringReset := found.Match.Start < given.Cycles || given.Cycles > 0 && p.Tick != graph.None && isHeld(found, given)
	if duringReset && !p.Initial {
		start.Need += ", during the reset"
		start.Advice = fmt.Sprintf("assertions are checked during the reset too; disable iff (%s) excuses one", given.Text(g))
	}
	if environment.Reset.Cycles > 0 || likely.Cycles == 0 {
		return start, nil
	}
	survives, err := survivesReset(ctx, environment, p, stimulus, likely)
	if err != nil || survives && (g.Timing != graph.Steps || len(names) == 0) { // in steps, that trial has no clock edge
		return start, err
	}
	start.Need += ", with no reset"
	start.Advice = missingReset(likely, g)
	if p.Disable == graph.None && found.Match.Start == 0 {
		start.Advice += fmt.Sprintf(", and an assertion that need not hold during it needs disable iff (%s)", likely.Text(g))
	}
	return start, nil
}

// isHeld reports whether the reset has been active in every step before the one in which a witness's attempt starts.
func isHeld(found *model.Witness, r reset.Reset) bool {
	for step := range found.Match.Start {
		if found.Run.Value(r.Levels[0].Node, step).True() != r.Levels[0].Active {
			return false
		}
	}
	return true
}

// survivesReset reports whether the stimulus still fails when a cycle of reset comes before it, or if it starts with one.
// It also does if the assumptions forbid that reset, which is then no advice.
func survivesReset(
	ctx context.Context, environment *model.Environment, p *monitor.Monitor, stimulus replay.Stimulus, r reset.Reset,
) (bool, error) {
	opening := stimulus.Resized(1).Cycles[0]
	held := true
	for _, level := range r.Levels {
		held = held && opening[level.Node].True() == level.Active
		opening[level.Node] = bitvec.Bool(level.Active)
	}
	if !held {
		stimulus.Cycles = slices.Insert(slices.Clone(stimulus.Cycles), 0, opening)
	}
	found, err := environment.Replay(ctx, p, stimulus, 1, monitor.AsChosen)
	if err != nil || found != nil {
		return true, err
	}
	trial := *environment
	trial.Reset = r
	return CheckReset(ctx, &trial, check.Options{Work: budget.Second / 4}) != nil, ctx.Err()
}

// PowerUpNeeds returns registers without an initial value that must start as in the stimulus for it to fail for certain.
func PowerUpNeeds(ctx context.Context, environment *model.Environment, p *monitor.Monitor, stimulus replay.Stimulus) ([]string, error) {
	g := environment.Graph
	var open []*graph.Register
	for _, n := range environment.Cone.States {
		register := &g.Registers[g.At(n).Index]
		if !register.Past && register.Next != n && !initialised(register) {
			open = append(open, register)
		}
	}
	stimulus = stimulus.Resized(len(stimulus.Cycles))
	for _, values := range stimulus.Cycles {
		for n, value := range values {
			values[n] = value.Chosen()
		}
	}
	var names []string
	groups := [][]*graph.Register{open}
	for trials := 0; len(groups) > 0 && len(open) > 0 && trials < maxPowerUpTrials; trials++ {
		group := groups[0]
		groups = groups[1:]
		trial := forgetting(stimulus, group)
		found, err := environment.Replay(ctx, p, trial, 0, monitor.AsSimulated)
		switch half := len(group) / 2; {
		case err != nil:
			return nil, err
		case found != nil:
			stimulus = trial
		case half > 0:
			groups = append([][]*graph.Register{group[:half], group[half:]}, groups...)
		default:
			names = append(names, group[0].Name)
		}
	}
	return names, nil
}

func initialised(register *graph.Register) bool {
	if register.Words == 0 {
		return register.Initial.Known()
	}
	known := 0
	for _, word := range register.Contents.Words() {
		if word.Known() {
			known++
		}
	}
	return known >= register.Words
}

// forgetting returns a stimulus in which some registers are X wherever they have no initial value.
func forgetting(stimulus replay.Stimulus, registers []*graph.Register) replay.Stimulus {
	trial := stimulus.Resized(len(stimulus.Cycles))
	for _, register := range registers {
		if register.Words == 0 {
			trial.Start[register.Node] = trial.Start[register.Node].WithMask(register.Initial.Mask())
			continue
		}
		for address, word := range stimulus.Memories[register.Node].Words() {
			trial.Memories[register.Node].Set(address, word.WithMask(register.Contents.At(address).Mask()))
		}
	}
	return trial
}

// missingReset is the advice for a counterexample that a likely reset might have prevented.
func missingReset(likely reset.Reset, g *graph.Graph) string {
	return fmt.Sprintf("no reset was applied; if runs start with one, it is likely --reset '%s' (reset=%[1]q)", likely.Text(g))
}
