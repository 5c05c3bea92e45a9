// Package claim puts one property together with its assumptions, its cone and the
// reset, and turns that into queries: a [Window] from any state, a bounded
// [Search] from a given one, and a transition system. [Claim.Replay] checks the
// answers on the concrete simulator, which shares no code with the queries.
package claim

import (
	"context"
	"fmt"
	"slices"

	"assay/engines/bugfix/reset"
	"assay/engines/bugfix/temporal"
	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/replay"
	"assay/engines/solver"
)

// An Assumption is a property that every run is taken to meet.
type Assumption struct {
	*temporal.Machine
	// Waived says that it contradicts the reset, as !rst does, and so binds only the cycles after it.
	Waived bool
}

// A Claim says that a property holds of a design.
type Claim struct {
	Graph       *graph.Graph
	Cone        *graph.Cone
	Property    *temporal.Machine
	Assumptions []Assumption
	Reset       reset.Reset
	// DuringReset makes the attempts that start in the reset count too.
	DuringReset bool
}

// New returns a claim without a reset. A zero clock stands for the property's, or else that of its cone.
func New(g *graph.Graph, clock graph.Clock, property *graph.Property, assumptions []*graph.Property) (*Claim, error) {
	c := &Claim{Graph: g}
	var roots []graph.Node
	for i, p := range slices.Concat([]*graph.Property{property}, assumptions) {
		if clock.Node == graph.None {
			clock = p.Clock
		} else if p.Clock.Node != graph.None && p.Clock != clock {
			return nil, fmt.Errorf("%s is clocked by %s, but the check runs on %s; a second clock is not modelled",
				p.Name, g.ClockName(p.Clock), g.ClockName(clock))
		}
		machine, err := temporal.Compile(g, p)
		switch {
		case err != nil:
			return nil, err
		case i == 0:
			c.Property = machine
		case machine.Wait == graph.Unbounded:
			return nil, fmt.Errorf("the assumption %s waits without a bound; give one, as in ##[1:8]", p.Name)
		default:
			c.Assumptions = append(c.Assumptions, Assumption{Machine: machine})
		}
		roots = append(roots, p.Nodes()...)
	}
	var err error
	c.Cone, err = g.Cone(clock, roots...)
	return c, err
}

// SetReset makes runs start with a reset, unless that cannot affect the claim.
func (c *Claim) SetReset(ctx context.Context, r reset.Reset, factory solver.Factory) error {
	if !slices.ContainsFunc(r.Levels, func(level reset.Level) bool { return c.Cone.Contains(level.Node) }) {
		return nil
	}
	c.Reset = r
	for i := range c.Assumptions {
		alone := *c
		alone.Assumptions = c.Assumptions[i : i+1]
		finding, err := alone.Search(ctx, Search{Goal: Lasts, Last: r.Cycles - 1, Solver: factory})
		if err != nil {
			return err
		}
		c.Assumptions[i].Waived = finding.Status == solver.Unsat
	}
	return nil
}

// Trusted lists in words the assumptions and the black boxes.
func (c *Claim) Trusted() []string {
	trusted := []string{}
	for _, assumption := range c.Assumptions {
		trusted = append(trusted, "assume "+assumption.Text)
	}
	return append(trusted, c.Cone.Assumptions...)
}

// Rules say in which cycle of a run the first attempts start.
type Rules struct {
	Checked int // of the property
	Assumed int // of an assumption
	Waived  int // of one that is waived
}

func (r Rules) from(assumption Assumption) int {
	if assumption.Waived {
		return r.Waived
	}
	return r.Assumed
}

// Later returns the rules for a run that starts so many cycles later.
func (r Rules) Later(cycles int) Rules {
	return Rules{r.Checked - cycles, r.Assumed - cycles, r.Waived - cycles}
}

// FromReset returns the rules for runs that start with the reset.
// An assertion in an initial block is checked during the reset, since it has no later attempt.
func (c *Claim) FromReset() Rules {
	if c.Property.Initial || c.DuringReset {
		return Rules{Waived: c.Reset.Cycles}
	}
	return Rules{Checked: c.Reset.Cycles, Waived: c.Reset.Cycles}
}

// A Failure is a run that keeps to the assumptions and ends as the property fails.
type Failure struct {
	Run   *replay.Run
	Match temporal.Match
}

// Replay simulates a stimulus and returns its first failure, or nil if it has none before it breaks an assumption.
func (c *Claim) Replay(ctx context.Context, stimulus replay.Stimulus, rules Rules, reading temporal.Reading) (*Failure, error) {
	run, err := replay.Simulate(ctx, c.Graph, c.Cone.Clock, stimulus)
	if err != nil {
		return nil, err
	}
	failure, found, err := firstFailure(ctx, c.Property, run, rules.Checked, reading)
	if err != nil || !found {
		return nil, err
	}
	for _, assumption := range c.Assumptions {
		breach, found, err := firstFailure(ctx, assumption.Machine, run, rules.from(assumption), temporal.AsChosen)
		if err != nil || found && breach.End <= failure.End {
			return nil, err
		}
	}
	if stimulus.Cycles = stimulus.Cycles[:failure.End+1]; len(stimulus.Cycles) < run.Len() {
		run, err = replay.Simulate(ctx, c.Graph, c.Cone.Clock, stimulus)
	}
	return &Failure{run, failure}, err
}

func firstFailure(ctx context.Context, m *temporal.Machine, run *replay.Run, from int, reading temporal.Reading) (first temporal.Match, found bool, err error) {
	matches, err := m.Matches(ctx, run, reading)
	for _, match := range matches {
		if match.Outcome == temporal.Failed && match.Start >= from && (!found || match.End < first.End) {
			first, found = match, true
		}
	}
	return first, found, err
}

// Idle returns a stimulus that starts from the initial values with the reset, and otherwise holds zeros.
func (c *Claim) Idle(ctx context.Context, cycles int) (replay.Stimulus, error) {
	run, err := replay.Simulate(ctx, c.Graph, c.Cone.Clock, replay.Stimulus{Cycles: []map[graph.Node]bitvec.Value{{}}})
	if err != nil {
		return replay.Stimulus{}, err
	}
	stimulus := Resized(run.Stimulus(0, 0), cycles)
	for cycle, values := range stimulus.Cycles {
		for _, level := range c.Reset.Levels {
			values[level.Node] = bitvec.Bool(level.Active == (cycle < c.Reset.Cycles))
		}
	}
	return stimulus, nil
}

// Related returns the assumptions that share a register or an input with the
// property, directly or through each other. The rest cannot change whether it holds.
func Related(g *graph.Graph, property *graph.Property, assumptions []*graph.Property) []*graph.Property {
	related, read := map[*graph.Property]bool{}, leavesOf(g, property)
	for grown := true; grown; {
		grown = false
		for _, assumption := range assumptions {
			if leaves := leavesOf(g, assumption); !related[assumption] && slices.ContainsFunc(leaves, func(n graph.Node) bool { return slices.Contains(read, n) }) {
				related[assumption], read, grown = true, append(read, leaves...), true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(assumptions), func(assumption *graph.Property) bool { return !related[assumption] })
}

// leavesOf is like the leaves of a cone, but it does not stop at what is not modelled.
func leavesOf(g *graph.Graph, property *graph.Property) (leaves []graph.Node) {
	seen := map[graph.Node]bool{}
	for stack := property.Nodes(); len(stack) > 0; {
		n := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[n] {
			continue
		}
		d := g.At(n)
		if seen[n], stack = true, append(stack, d.Args()...); d.Op > graph.Const && d.Op <= graph.Refused {
			leaves = append(leaves, n)
		}
		if d.Op == graph.State {
			stack = append(stack, g.Registers[d.Index].Next)
		}
	}
	return leaves
}
