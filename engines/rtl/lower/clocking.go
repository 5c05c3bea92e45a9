package lower

import (
	"assay/engines/rtl/graph"
	"assay/engines/rtl/slang"
)

// This file lowers the iff of a clocking event, and the inputs of clocking blocks.

// gateOf returns the condition after an event's iff, or None.
func (p *process) gateOf(event *slang.Node) node {
	condition := event.Child("iff")
	if condition == nil {
		return graph.None
	}
	if len(p.targets(condition)) > 0 {
		panic(refusal{condition, "the condition of an event may not assign variables"})
	}
	return p.truth(p.sample(condition))
}

// executeGated runs the body of a clocked block at the edges that the iff of its clock lets through, and during any reset.
func (p *process) executeGated(clock, body *slang.Node) {
	p.clockGate = p.gateOf(clock)
	if p.clockGate == graph.None {
		p.execute(body)
		return
	}
	runs := p.clockGate
	for _, reset := range p.asBlock.resets {
		active := reset.Node
		if reset.Falling {
			active = p.not(active)
		}
		runs = p.or(runs, active)
	}
	p.either(p.test(runs, clock.Child("iff")), func() { p.execute(body) }, func() {})
}

// requireWeak refuses a property whose clock has an iff, if it could depend on whether that clock stops.
func requireWeak(property *graph.Property, at *slang.Node) {
	if property.Tick != graph.None && (property.Initial || !property.Consequent.IsSequence()) {
		panic(refusal{at, "a clock with iff is supported only for a sequence, or an implication between sequences, outside initial"})
	}
}

// clockingInput lowers an input of a clocking block. In an assertion on the block's own clock, it is the signal itself (16.18).
func (p *process) clockingInput(n, input *slang.Node) node {
	block := input.Parent()
	isSkewed := input.Child("inputSkew") != nil || block.Child("defaultInputSkew") != nil
	if p.property == nil || p.current.Kind() != "ConcurrentAssertion" || isSkewed || input.Child("initializer") == nil {
		return p.refuse(n, "an input of a clocking block is supported only in a concurrent assertion, and without a skew")
	}
	if clock, gate := p.propertyClock(block.Child("event")); clock != p.property.Clock || gate != p.property.Tick {
		return p.refuse(n, "an input of a clocking block is supported only in an assertion on that block's clock")
	}
	return p.expression(input.Child("initializer"))
}
