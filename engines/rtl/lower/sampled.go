package lower

import (
	"cmp"
	"fmt"

	"assay/engines/rtl/graph"
	"assay/engines/rtl/slang"
)

// This file lowers $sampled, $past and their kin.

// sample returns the value of an expression before the assignments of this cycle.
func (p *process) sample(n *slang.Node) node {
	wasSampling := p.sampling
	p.sampling = true
	value := p.expression(n)
	p.sampling = wasSampling
	return value
}

// sampled lowers the functions that look at earlier cycles.
func (p *process) sampled(name string, arguments []*slang.Node) node {
	clock, tick := p.inferredClock()
	cycles, gate := 1, p.bit(true)
	own := gatedClock{clock, tick}
	for i, argument := range arguments[1:] {
		switch {
		case argument.Kind() == "ClockingEvent":
			clock, tick = p.propertyClock(argument.Child("timingControl"))
		case argument.Kind() == "EmptyArgument":
		case i == 0:
			cycles = p.integer(argument)
		default:
			gate = p.truth(p.sample(argument))
		}
	}
	if tick != graph.None {
		gate = p.and(gate, tick)
	}
	if cycles > maxDelay {
		panic(refusal{arguments[1], fmt.Sprintf("$past looks back more than %d cycles", maxDelay)})
	}
	if clock.Node == graph.None && p.options.Timing == graph.Steps {
		panic(refusal{arguments[0], name + " has no clock here, and needs one in a design with several clocks or a latch"})
	}
	sample := p.sample
	if own != (gatedClock{clock, tick}) {
		sample = func(n *slang.Node) node { return p.betweenTicks(p.sample, n) }
	}
	now, text := sample(arguments[0]), p.text(arguments[0])
	if name == "$rose" || name == "$fell" {
		now = p.extract(now, 0, 1)
	}
	before := now
	for range cycles {
		before, text = p.past(pastKey{before, gate, clock}, text, arguments[0]), "$past("+text+")"
	}
	switch name {
	case "$rose":
		return p.and(now, p.not(before))
	case "$fell":
		return p.and(p.not(now), before)
	case "$stable":
		return p.equal(now, before)
	case "$changed":
		return p.not(p.equal(now, before))
	}
	return before
}

// inferredClock returns the clock of a sampled function that names none: that of its assertion, its block or its scope.
// It also returns the condition after that clock's iff, or None.
func (p *process) inferredClock() (clock graph.Clock, gate node) {
	switch {
	case p.property != nil && p.property.Clock.Node != graph.None && p.current.Kind() == "ConcurrentAssertion":
		return p.property.Clock, p.property.Tick
	case p.property != nil && p.property.Clock.Node != graph.None:
		return p.property.Clock, cmp.Or(p.property.Tick, p.clockGate)
	case p.clock.Node == graph.None && p.scope.clocking != nil:
		return p.propertyClock(p.scope.clocking)
	}
	return p.clock, p.clockGate
}

type pastKey struct {
	value, gate node
	clock       graph.Clock
}

func (p *process) past(key pastKey, text string, at *slang.Node) node {
	if p.pasts[key] == graph.None {
		width := p.width(key.value)
		register := graph.Register{
			Name: "$past(" + text + ")", Position: p.tree.Position(at), Signal: -1, Past: true,
			Initial: p.defaultSampledValue(key.value),
		}
		index := p.addRegister(register, width, key.clock)
		added := &p.graph.Registers[index]
		added.Next, p.pasts[key] = p.apply(graph.Choose, key.gate, key.value, added.Node), added.Node
	}
	return p.pasts[key]
}
