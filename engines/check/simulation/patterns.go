package simulation

import (
	"context"
	"math/bits"
	"math/rand/v2"

	"assay/engines/aig"
	"assay/engines/base/budget"
	"assay/engines/check/engine"
)

const (
	// gatesPerWork is how many gates are evaluated in one unit of work.
	gatesPerWork = 4
	// redraws is how often the runs that break a constraint get new inputs before they are abandoned.
	redraws = 8
	// maxKeptWords bounds the inputs that are kept of one batch of runs.
	maxKeptWords = 4 << 20
)

// The runs differ in how they draw their inputs. In those that are not named here, half of the inputs are steady.
const (
	steadyRuns uint64 = 0xffff     // all inputs are steady
	evenRuns   uint64 = 0xff << 16 // each is drawn afresh at each step
	lowRuns    uint64 = 0xf << 24  // each is 1 in one step of eight
	highRuns   uint64 = 0xf << 28  // each is 0 in one step of eight
)

// patterns runs a circuit 64 times at once, with one run in each bit of a word.
type patterns struct {
	circuit *engine.Circuit
	turn    *engine.Turn
	values  aig.Patterns
	random  *rand.PCG
	// steady holds, for each input, the runs in which it is not drawn evenly. In those it keeps
	// its value for long stretches, as a reset or an enable must if a run is to get anywhere.
	steady []uint64

	initial []uint64
	inputs  [][]uint64
	alive   uint64 // the runs that have met the constraints so far
}

func newPatterns(circuit *engine.Circuit, turn *engine.Turn) *patterns {
	return &patterns{circuit: circuit, turn: turn, values: make(aig.Patterns, circuit.Graph.Len()),
		steady: make([]uint64, len(circuit.Inputs))}
}

func (p *patterns) run(ctx context.Context, seed uint64, last int) error {
	c := p.circuit
	p.start(seed)
	last = min(last, maxKeptWords/(1+len(c.Inputs)))
	next := make([]uint64, len(c.Latches))
	for step := 0; step <= last && p.alive != 0 && len(p.turn.Open()) > 0; step++ {
		evaluations := p.drawInputs()
		p.reportViolations()
		for index, latch := range c.Latches {
			next[index] = p.values.Of(latch.Next)
		}
		for index, latch := range c.Latches {
			p.values[latch.Lit.Node()] = next[index]
		}
		if err := p.turn.Spend(budget.Work(10 + evaluations*(len(p.values)/gatesPerWork+len(c.Inputs)))); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (p *patterns) start(seed uint64) {
	p.random, p.initial, p.inputs, p.alive = rand.NewPCG(seed, 0), nil, nil, ^uint64(0)
	for _, latch := range p.circuit.Latches {
		value := [...]uint64{aig.Zero: 0, aig.One: ^uint64(0), aig.Free: p.random.Uint64()}[latch.Init]
		p.values[latch.Lit.Node()] = value
		p.initial = append(p.initial, value)
	}
	for index, input := range p.circuit.Inputs {
		p.steady[index] = p.random.Uint64()&^(evenRuns|lowRuns|highRuns) | steadyRuns
		p.values[input.Node()] = p.random.Uint64()
	}
}

// drawInputs chooses the inputs of a step and evaluates the circuit. It returns the number of evaluations.
func (p *patterns) drawInputs() (evaluations int) {
	c := p.circuit
	for index, input := range c.Inputs {
		value := p.values[input.Node()] ^ p.random.Uint64()&^p.steady[index]
		bias := p.random.Uint64()
		bias |= bits.RotateLeft64(bias, 32)
		p.values[input.Node()] = value&^(bias&lowRuns) | bias&highRuns
	}
	if len(c.Inputs) > 0 {
		// Every so often, one steady input changes in one run.
		draw := p.random.Uint64()
		p.values[c.Inputs[int(draw>>32)%len(c.Inputs)].Node()] ^= 1 << (draw % 64)
	}
	for {
		c.Graph.EvaluateParallel(p.values)
		evaluations++
		allowed := p.alive
		for _, constraint := range c.Constraints {
			allowed &= p.values.Of(constraint)
		}
		if allowed == p.alive || evaluations > redraws {
			p.alive = allowed
			break
		}
		for _, input := range c.Inputs {
			p.values[input.Node()] ^= p.random.Uint64() &^ allowed
		}
	}
	row := make([]uint64, len(c.Inputs))
	for index, input := range c.Inputs {
		row[index] = p.values[input.Node()]
	}
	p.inputs = append(p.inputs, row)
	return evaluations
}

// reportViolations reports the open goals that the present step violates, with as few runs as it readily can.
func (p *patterns) reportViolations() {
	violating := func(goal int) uint64 { return p.values.Of(p.circuit.Bad[goal]) & p.alive }
	for open := p.turn.Open(); len(open) > 0; {
		runs := violating(open[0])
		if runs == 0 {
			open = open[1:]
			continue
		}
		run := uint64(1) << bits.TrailingZeros64(runs)
		var goals []int
		for _, goal := range open {
			if violating(goal)&run != 0 {
				goals = append(goals, goal)
			}
		}
		p.turn.Report(engine.Finding{Goals: goals, Method: engine.Simulation, Run: p.circuit.Stimulus(p.extract(run))})
		open = p.turn.StillOpen(open)
	}
}

// extract returns the run in one bit of the words.
func (p *patterns) extract(bit uint64) aig.Run {
	column := func(words []uint64) []bool {
		values := make([]bool, len(words))
		for index, word := range words {
			values[index] = word&bit != 0
		}
		return values
	}
	run := aig.Run{Initial: column(p.initial)}
	for _, row := range p.inputs {
		run.Inputs = append(run.Inputs, column(row))
	}
	return run
}
