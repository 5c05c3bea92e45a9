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

// A gatedClock is a clock with the condition after its iff, as sampled.
type gatedClock struct {
	clock graph.Clock
	gate  node
}

// testedGate is gateOf for the clock of a property or of a sampled function. An iff reads the values at its edge, not sampled ones,
// so it stands as a clocked block of one statement, which gets the hazards of any block where the two can differ.
func (p *process) testedGate(event *slang.Node, clock graph.Clock) node {
	key := gatedClock{clock, p.gateOf(event)}
	if key.gate == graph.None || key == (gatedClock{p.clock, p.clockGate}) {
		return key.gate
	}
	if p.testedGates[key] == graph.None {
		if p.testedGates == nil {
			p.testedGates = map[gatedClock]node{}
		}
		first := len(p.graph.Statements)
		p.testedGates[key] = p.test(key.gate, event.Child("iff")).value
		p.clockedBlocks = append(p.clockedBlocks, &clockedBlock{item: p.item, clock: clock, first: first, last: len(p.graph.Statements)})
	}
	return p.testedGates[key]
}

// betweenTicks lowers what is also read when the property's clock does not tick. An input of a clocking block keeps an old value then.
func (p *process) betweenTicks(lower func(*slang.Node) node, n *slang.Node) node {
	was := p.offClock
	p.offClock = true
	defer func() { p.offClock = was }()
	return lower(n)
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

const queuedMessage = "this is reached under a condition at one clock's edge, and would wait for another's; " +
	"move it out of the block, and put the condition into the property"

// requireBlocksClock refuses a concurrent assertion whose clock may not tick when its block reaches it, since the attempt
// then waits in a queue (16.14.6). The clocks themselves can be compared only once they are linked, by requireNoQueue.
func (p *process) requireBlocksClock(property *graph.Property, at *slang.Node) {
	if property.Tick != graph.None && property.Tick != p.clockGate {
		panic(refusal{at, queuedMessage})
	}
	from := p.origins[property]
	from.reachedAt = p.clock
	p.origins[property] = from
}

func (k *linker) requireNoQueue(property *graph.Property, reachedAt graph.Clock) {
	if reachedAt.Node != graph.None && property.Err == nil && k.source(reachedAt) != k.source(property.Clock) {
		refuseProperty(property, k.graph.Error(property.Span.Start, queuedMessage))
	}
}

// clockingInput lowers an input of a clocking block. In an assertion on the block's own clock, it is the signal itself (16.18).
func (p *process) clockingInput(n, input *slang.Node) node {
	block := input.Parent()
	isSkewed := input.Child("inputSkew") != nil || block.Child("defaultInputSkew") != nil
	if p.property == nil || p.current.Kind() != "ConcurrentAssertion" || isSkewed || input.Child("initializer") == nil {
		return p.refuse(n, "an input of a clocking block is supported only in a concurrent assertion, and without a skew")
	}
	if clock, gate := p.propertyClock(block.Child("event")); p.offClock || clock != p.property.Clock || gate != p.property.Tick {
		return p.refuse(n, "an input of a clocking block is supported only in an assertion on that block's clock, outside disable iff")
	}
	return p.expression(input.Child("initializer"))
}
