package lower

import (
	"fmt"
	"math/bits"
	"slices"

	"assay/engines/base/source"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/slang"
)

// This file lowers always blocks, and makes registers of what the clocked ones assign.

// edges returns the events that an always block waits for, and the statement that it then runs.
func edges(block *slang.Node) (events []*slang.Node, body *slang.Node) {
	body = block.Child("body")
	for body.Kind() == "Block" && body.Child("body").Kind() == "Timed" {
		body = body.Child("body")
	}
	timing := body.Child("timing")
	switch timing.Kind() {
	case "EventList":
		return timing.List("events"), body.Child("stmt")
	case "SignalEvent":
		return []*slang.Node{timing}, body.Child("stmt")
	case "ImplicitEvent":
		return nil, body.Child("stmt")
	}
	return nil, body
}

func isEdge(event *slang.Node) bool {
	return event.Text("edge") != "None" || isGlobalClock(event.Child("expr"))
}

func isGated(event *slang.Node) bool {
	return event.Child("iff") != nil
}

func (p *process) always() {
	events, body := edges(p.node)
	for _, event := range events {
		if p.tree.Resolve(event.Child("expr"), "symbol").Kind() == "ClockingBlock" {
			panic(refusal{message: "a block that waits for a clocking block is not modelled; name the clock's edge"})
		}
	}
	p.findMixedAssignments(body)
	if p.kind == clocked {
		p.clockedBlock(events, body)
		return
	}
	isRead := func(event *slang.Node) bool { return p.mentions(body, event.Child("expr")) }
	execute, at := func() { p.execute(body) }, p.tree.Position(p.node)
	switch {
	case slices.ContainsFunc(events, isGated):
		panic(refusal{events[0], "an event with iff makes a latch; write that with if"})
	case len(events) > 0 && !slices.ContainsFunc(events, isRead):
		const message = "the block reads nothing that it waits for, so synthesis ignores its events; a clock needs posedge or negedge"
		if len(p.checks(body)) > 0 {
			panic(refusal{events[0], message})
		}
		p.noting(hazard(at, message), execute)
	case p.node.Child("body").Child("timing").Kind() == "ImplicitEvent" && !p.readsAnySignal(body):
		const message = "an always @* that reads no signal is taken to run, as in synthesis; a simulator never runs it, and leaves X"
		p.noting(disclosure(at, message), execute)
	default:
		execute()
	}
	if p.node.Text("procedureKind") == "Always" {
		p.noteOverriddenStarts(body)
	}
}

// noteOverriddenStarts discloses that a combinational block replaces an initial value at once.
func (p *process) noteOverriddenStarts(body *slang.Node) {
	for _, v := range p.targets(body) {
		if v.declared != graph.None || len(v.starters) > 0 {
			p.noteSignal(v, disclosure(p.tree.Position(p.node), "a combinational block, such as this one, is taken to run at the start; "+
				"a simulator may keep the initial values until something that the block waits for changes"))
		}
	}
}

// findMixedAssignments finds the variables that a block assigns both with = and with <=.
func (p *process) findMixedAssignments(body *slang.Node) {
	p.mixed = map[*variable]node{}
	assigned := map[slot]bool{}
	p.eachTarget(body, func(s slot) {
		assigned[s] = true
		if !assigned[slot{s.variable, !s.deferred}] || p.mixed[s.variable] != graph.None {
			return
		}
		if s.isMemory() {
			panic(refusal{message: "a memory has both blocking and nonblocking writes"})
		}
		p.mixed[s.variable] = p.newWire(s.variable, s.typ.width)
	})
}

func (p *process) clockedBlock(events []*slang.Node, body *slang.Node) {
	clock, resets := p.clockAndResets(events, body)
	p.clock = p.ungatedEdge(clock)
	p.asBlock = &clockedBlock{item: p.item, clock: p.clock, first: len(p.graph.Statements)}
	for _, event := range resets {
		p.asBlock.resets = append(p.asBlock.resets, p.edge(event))
	}
	p.executeGated(clock, body)
	p.asBlock.last = len(p.graph.Statements)
	p.commitRegisters(p.newResets(resets))
	p.clockedBlocks = append(p.clockedBlocks, p.asBlock)
}

// clockAndResets tells them apart by the resets being read.
func (p *process) clockAndResets(events []*slang.Node, body *slang.Node) (clock *slang.Node, resets []*slang.Node) {
	if len(events) == 1 {
		return events[0], nil
	}
	for _, event := range events {
		if isEdge(event) && p.mentions(body, event.Child("expr")) {
			resets = append(resets, event)
		} else {
			clock = event
		}
	}
	if len(resets) != len(events)-1 || len(resets) > maxResets {
		panic(refusal{events[0], "a block may wait for one clock edge, and for an asynchronous reset and set that it tests"})
	}
	return clock, resets
}

// edge returns the clock that an event waits for.
func (p *process) edge(event *slang.Node) graph.Clock {
	if isGated(event) {
		panic(refusal{event, "only the clock of a block or a property may have an iff"})
	}
	return p.ungatedEdge(event)
}

// ungatedEdge is edge for a caller that sees to the event's iff.
func (p *process) ungatedEdge(event *slang.Node) graph.Clock {
	edge := event.Text("edge")
	if edge != "PosEdge" && edge != "NegEdge" && !isGlobalClock(event.Child("expr")) {
		panic(refusal{event, "a clock must be a plain posedge or negedge"})
	}
	return graph.Clock{Node: p.extract(p.expression(event.Child("expr")), 0, 1), Falling: edge == "NegEdge"}
}

// An asynchronous reset is lowered by asking what the block computes while it is active.
type asynchronousReset struct {
	*process
	value     node // set while it is active
	statement graph.StatementID
	position  source.Position
	results   map[node]node // what during has found; at first, the levels of the events
}

// newResets returns one for each way in which some of the events are active, and the others are not.
func (p *process) newResets(events []*slang.Node) (resets []*asynchronousReset) {
	edges := p.asBlock.resets
	for active := uint(1); active < 1<<len(events); active++ { // a bit for each event
		holds, levels := p.bit(true), map[node]node{}
		for i, edge := range edges {
			isActive := active>>i&1 == 1
			high := isActive != edge.Falling
			levels[edge.Node] = p.bit(high)
			if high {
				holds = p.and(holds, edge.Node)
			} else {
				holds = p.and(holds, p.not(edge.Node))
			}
		}
		event := events[bits.TrailingZeros(active)]
		t := p.test(holds, event)
		resets = append(resets, &asynchronousReset{p, t.value, t.statement, p.tree.Position(event), levels})
		if bits.OnesCount(active) == 1 {
			p.resetEvents = append(p.resetEvents, resetEvent{edges[bits.TrailingZeros(active)], t.statement})
		}
	}
	return resets
}

// during returns what n is while the reset is active.
func (r *asynchronousReset) during(n node) node {
	if r.results[n] != graph.None {
		return r.results[n]
	}
	d, result := r.nodes[n], n
	switch {
	case d.Op == opWire && r.wires[d.Index].value != graph.None && r.mixed[r.wires[d.Index].variable] == n:
		result = r.during(r.wires[d.Index].value)
	case d.Op == graph.Branch && r.isConst(r.during(d.Arguments[0])) && r.allOnes(r.during(d.Arguments[0])):
		result = r.during(d.Arguments[1])
	case d.Op == graph.Branch && r.isConst(r.during(d.Arguments[0])):
		result = r.during(d.Arguments[2])
	case len(d.Args()) > 0:
		for i, argument := range d.Args() {
			d.Arguments[i] = r.during(argument)
		}
		result = r.make(d)
	}
	r.results[n] = result
	return result
}

// atClockEdges returns a value that a check depends on. It has a hazard if an asynchronous reset runs that check too.
func (p *process) atClockEdges(value node) node {
	if p.asBlock == nil || p.sampling || p.property.Kind == graph.Assume {
		return value
	}
	for _, edge := range p.asBlock.resets {
		reset := asynchronousReset{process: p, results: map[node]node{edge.Node: p.bit(!edge.Falling)}}
		if p.allZero(reset.during(p.guard)) {
			continue
		}
		t := p.test(value, p.current)
		p.noteStatement(t.statement, hazard(p.tree.Position(p.current),
			"a simulator runs this check as the asynchronous reset starts, on the values from before it; "+
				"the model runs it only at clock edges, once the reset has acted"))
		return t.value
	}
	return value
}

// fixed returns n, the value that the reset forces. Unless that turns out to be constant,
// it is refused in cycles of one clock, which lack the time within a cycle, and is otherwise a hazard.
func (r *asynchronousReset) fixed(v *variable, n node) node {
	if r.options.Timing != graph.Cycles {
		load := hazard(r.position, v.name+" loads data asynchronously; hardware follows that data meanwhile, and a simulator does not")
		load.unlessConstant = n
		r.noteSignal(v, load)
		return n
	}
	wire := r.newWire(v, r.width(n))
	r.wires[len(r.wires)-1].value = n
	r.wires[len(r.wires)-1].unlessConstant = &graph.Cause{
		Position: r.position,
		Message:  v.name + " is not given a constant while this asynchronous reset is active, which is not modelled",
	}
	return wire
}

// commitRegisters makes registers of all that a clocked block has assigned.
func (p *process) commitRegisters(resets []*asynchronousReset) {
	for v, list := range p.outcomes {
		for len(list) > 0 {
			count := 1
			for count < len(list) && list[count].low == list[count-1].end() {
				count++
			}
			p.commitRegister(v, list[:count], resets)
			list = list[count:]
		}
	}
	for _, w := range p.writes {
		p.commitWrite(w, resets)
	}
}

// commitWrite clocks a write to a memory. If it also happens during an asynchronous reset, readers see it at once.
func (p *process) commitWrite(w memoryWrite, resets []*asynchronousReset) {
	p.clocks[w.register] = append(p.clocks[w.register], p.clock)
	p.writeClocks[w.node] = p.clock
	if p.versions[w.variable] != graph.None {
		p.asBlock.blocking = append(p.asBlock.blocking, w.register)
	}
	for _, reset := range resets {
		d := p.nodes[w.node]
		enable, address, word := d.Arguments[1], d.Arguments[2], d.Arguments[3]
		if p.allZero(reset.during(enable)) {
			continue
		}
		forced := func(n node) node { return reset.fixed(w.variable, reset.during(n)) }
		d.Arguments = [4]node{w.visible, p.and(reset.value, forced(enable)), forced(address), forced(word)}
		w.visible = p.make(d)
		p.noteReset(w.register, reset)
	}
}

func (p *process) noteReset(index int, reset *asynchronousReset) {
	register := &p.graph.Registers[index]
	if !slices.Contains(register.Resetting, reset.value) {
		register.Resetting = append(register.Resetting, reset.value)
	}
}

// commitRegister makes one register of adjacent segments.
func (p *process) commitRegister(v *variable, list segments, resets []*asynchronousReset) {
	low, width := list[0].low, list[len(list)-1].end()-list[0].low
	register := graph.Register{
		Name: p.partName(v, low, width), Position: p.tree.Position(p.node),
		Next: p.gather(list, low, width, nil), Signal: v.signal, Low: low,
	}
	index := p.addRegister(register, width, p.clock)
	if p.frame.get(slot{variable: v}).count(low, width) > 0 {
		p.asBlock.blocking = append(p.asBlock.blocking, index)
	}
	for _, s := range list {
		seen := p.extract(p.graph.Registers[index].Node, s.low-low, s.width)
		var forced node
		for _, reset := range resets {
			value := reset.during(s.value)
			if value == p.extract(v.wire, s.low, s.width) {
				continue
			}
			seen = p.branch(reset.statement, reset.value, reset.fixed(v, value), seen)
			p.noteReset(index, reset)
			if forced != graph.None && (!p.isKnown(value) || !p.values[value].Same(p.values[forced])) {
				p.noteSignal(v, hazard(reset.position, v.name+" has an asynchronous set and reset; "+
					"if one ends while the other lasts, hardware obeys the other at once and a simulator only at the next event"))
			}
			forced = value
		}
		v.drivers = append(v.drivers, driver{segment{s.low, s.width, seen}, register.Position})
	}
}

// addRegister gives a register its State, and returns its index.
func (l *lowering) addRegister(register graph.Register, width int, clock graph.Clock) int {
	index := len(l.graph.Registers)
	register.Node = l.leaf(graph.State, width, index)
	l.graph.Registers = append(l.graph.Registers, register)
	l.clocks = append(l.clocks, nil)
	if clock.Node != graph.None {
		l.clocks[index] = []graph.Clock{clock}
	}
	return index
}

// partName returns the name of some bits of a variable.
func (l *lowering) partName(v *variable, low, width int) string {
	if width == v.typ.width {
		return v.name
	}
	return v.name + bitRange(l.graph.Signals[v.signal].Bits, low, width)
}

func bitRange(declared graph.Range, low, width int) string {
	high, lowest := declared.Right+low+width-1, declared.Right+low
	if declared.Left < declared.Right {
		high, lowest = declared.Right-low-width+1, declared.Right-low
	}
	if width == 1 {
		return fmt.Sprintf("[%d]", lowest)
	}
	return fmt.Sprintf("[%d:%d]", high, lowest)
}
