package lower

import (
	"cmp"
	"fmt"

	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
)

// This file turns the lowered design into one of graph.Steps, before it is linked.
//
// Processes have read each register as its State node. That node now becomes a wire for
//
//	the clock has just made its edge ? the next value, as it was a step ago : the register's own value a step ago
//
// A wire may be used before it has a value, so a clock can depend on other registers in any order.

// A stepper holds what the registers share.
type stepper struct {
	*lowering
	ticks   map[graph.Clock]node
	delays  map[node]node
	domains map[node]domains
	// domainOf numbers the clocks.
	domainOf map[graph.Clock]domains
}

// domains is a set of clocks. All beyond the 63rd count as one.
type domains uint64

// plainClock follows a raw clock back through wires, copies and inverters.
func (l *lowering) plainClock(clock graph.Clock) graph.Clock {
	for range maxLinkDepth { // which ends a loop of copies
		switch d := l.nodes[clock.Node]; {
		case d.Op == opWire && l.wires[d.Index].variable != nil && l.wires[d.Index].variable.wire == clock.Node:
			clock.Node = l.wires[d.Index].value
		case d.Op == graph.Assign, d.Op == graph.Test, d.Op == graph.And && l.allOnes(d.Arguments[1]):
			clock.Node = d.Arguments[0]
		case d.Op == graph.Not:
			clock = graph.Clock{Node: d.Arguments[0], Falling: !clock.Falling}
		default:
			return clock
		}
	}
	return clock
}

// makeSteps rewrites the registers and the properties.
func (l *lowering) makeSteps() {
	s := &stepper{
		lowering: l, ticks: map[graph.Clock]node{}, delays: map[node]node{},
		domains: map[node]domains{}, domainOf: map[graph.Clock]domains{},
	}
	var clocked []int
	for index, clocks := range l.clocks {
		for i := range clocks {
			clocks[i] = l.plainClock(clocks[i])
			s.domains[l.graph.Registers[index].Node] |= s.domain(clocks[i])
		}
		if len(clocks) > 0 {
			clocked = append(clocked, index)
		}
	}
	s.noteClocksAsData()
	bySignal := l.declaredBySignal()
	for _, index := range clocked {
		s.noteSkew(index, bySignal[l.graph.Registers[index].Signal])
	}
	for _, index := range clocked {
		v := bySignal[l.graph.Registers[index].Signal]
		if l.graph.Registers[index].Words > 0 {
			s.memory(index, v)
		} else {
			s.register(index, v)
		}
	}
	for _, property := range l.graph.Properties {
		s.property(property)
	}
}

func (s *stepper) domain(clock graph.Clock) domains {
	if s.domainOf[clock] == 0 {
		s.domainOf[clock] = 1 << min(len(s.domainOf), 63)
	}
	return s.domainOf[clock]
}

// domainsIn returns the clocks of the registers from which a value is computed.
func (s *stepper) domainsIn(n node) domains {
	found, done := s.domains[n]
	if done || n == graph.None {
		return found
	}
	s.domains[n] = 0
	for _, argument := range s.rawArguments(s.builder, n) {
		found |= s.domainsIn(argument)
	}
	s.domains[n] = found
	return found
}

// noteSkew gives a hazard to a register whose clock and data both change at the edge of another clock.
func (s *stepper) noteSkew(index int, v *variable) {
	register := s.graph.Registers[index]
	for _, clock := range s.clocks[index] {
		sources := s.domainsIn(clock.Node)
		if v != nil && sources != 0 && sources&s.domainsIn(register.Next) != 0 {
			s.noteSignal(v, hazard(register.Position, "the clock of "+v.name+" is made from a register, "+
				"and its data changes at the same edge as that register; "+
				"a simulator samples the new data, and hardware with balanced clocks the old"))
		}
	}
}

// delayed returns the value that a node had a step ago.
func (s *stepper) delayed(n node, name string) node {
	if s.isConst(n) {
		return n
	}
	if s.delays[n] == graph.None {
		s.delays[n] = s.newDelay(n, name, bitvec.New(0, s.width(n)))
	}
	return s.delays[n]
}

func (s *stepper) newDelay(n node, name string, initial bitvec.Value) node {
	register := graph.Register{Name: "$before(" + name + ")", Next: n, Signal: -1, Past: true, Internal: true, Initial: initial}
	index := s.addRegister(register, s.width(n), graph.Clock{})
	return s.graph.Registers[index].Node
}

// tick returns whether a plain clock has just made its edge.
func (s *stepper) tick(clock graph.Clock) node {
	if s.ticks[clock] != graph.None {
		return s.ticks[clock]
	}
	d := s.nodes[clock.Node]
	tick := graph.Tick{Name: fmt.Sprint("clock ", len(s.ticks)+1)}
	if d.Op == graph.Input && s.graph.Signals[d.Index].BlackBox == "" {
		tick.Name, tick.Input = s.graph.Signals[d.Index].Name, clock.Node
	}
	active, edge := clock.Node, "posedge "
	if clock.Falling {
		active, edge = s.not(active), "negedge "
	}
	tick.Name = edge + tick.Name
	tick.Node = s.and(active, s.not(s.newDelay(active, tick.Name, bitvec.Bool(true))))
	s.graph.Ticks = append(s.graph.Ticks, tick)
	s.ticks[clock] = tick.Node
	return tick.Node
}

// reroute gives a register a new State, and makes the old one a wire for what value makes of that.
func (s *stepper) reroute(index int, v *variable, value func(state node) node) {
	old := s.graph.Registers[index].Node
	state := s.leaf(graph.State, s.width(old), index)
	s.graph.Registers[index].Node = state
	if v == nil {
		v = &variable{name: s.graph.Registers[index].Name, position: s.graph.Registers[index].Position}
	}
	s.wires = append(s.wires, wire{variable: v, value: value(state)})
	s.nodes[old].Op, s.nodes[old].Index = opWire, int32(len(s.wires)-1)
}

func (s *stepper) register(index int, v *variable) {
	register, clock := s.graph.Registers[index], s.clocks[index][0]
	if clock.Node == s.globalClock {
		return
	}
	s.reroute(index, v, func(state node) node {
		return s.apply(graph.Choose, s.tick(clock), s.delayed(register.Next, "next "+register.Name), state)
	})
	shown := register.Node
	if v != nil {
		shown = s.extract(v.wire, register.Low, s.width(shown)) // after any asynchronous reset
	}
	s.graph.Registers[index].Next = shown
}

func (s *stepper) memory(index int, v *variable) {
	register := s.graph.Registers[index]
	global, several := false, false
	for _, clock := range s.clocks[index] {
		global = global || clock.Node == s.globalClock
		several = several || clock != s.clocks[index][0]
	}
	if v.refusal != nil || global && !several {
		return
	}
	var writes []node
	for n := register.Next; s.nodes[n].Op == graph.Write; n = s.nodes[n].Arguments[0] {
		writes = append(writes, n)
	}
	if several && (global || v.partlyWritten) {
		message := "parts of the words of " + v.name + " are written on several clocks, which is not modelled"
		s.graph.Registers[index].Next = s.refused(s.width(register.Node), register.Position, message)
		return
	}
	s.reroute(index, v, func(memory node) node {
		for i := len(writes) - 1; i >= 0; i-- {
			d := s.nodes[writes[i]]
			name := fmt.Sprintf(" of write %d to %s", len(writes)-i, v.name)
			enable := s.and(s.tick(s.plainClock(s.writeClocks[writes[i]])), s.delayed(d.Arguments[1], "enable"+name))
			d.Arguments = [4]node{memory, enable, s.delayed(d.Arguments[2], "address"+name), s.delayed(d.Arguments[3], "data"+name)}
			memory = s.make(d)
		}
		return memory
	})
	s.graph.Signals[v.signal].Node = s.graph.Registers[index].Node
	s.graph.Registers[index].Next = v.wire
}

// property makes a clocked property advance at its clock's edges, on the values that were there a step before.
func (s *stepper) property(property *graph.Property) {
	clock := property.Clock
	if clock.Node == graph.None {
		if property.Err == nil && property.IsTemporal() {
			message := "where time passes in steps, as with several clocks or a latch, a property that spans cycles must name its clock"
			refuseProperty(property, s.graph.Error(property.Span.Start, message))
		}
		return
	}
	clock = s.plainClock(clock)
	if clock.Node != s.globalClock {
		property.Replace(s.sampler(property))
		property.Tick = s.and(s.tick(clock), cmp.Or(property.Tick, s.bit(true)))
	}
}

// keepingOwn returns a value that combinational code stores.
// Where that chooses the target's own bits, as in q = en ? d : q, they are those of a latch.
func (p *process) keepingOwn(to place, value node) node {
	v := to.variable
	if p.kind != combinational || p.options.Timing == graph.Cycles || v.local || len(to.selections) > 0 {
		return value
	}
	own, results := p.extract(v.wire, to.low, to.width), map[node]node{}
	var replace func(node) node
	replace = func(n node) node {
		d := p.nodes[n]
		switch {
		case n == own:
			return p.latch(v, to.low, to.width)
		case d.Op != graph.Branch:
			return n
		case results[n] == graph.None:
			d.Arguments[1], d.Arguments[2] = replace(d.Arguments[1]), replace(d.Arguments[2])
			results[n] = p.make(d)
		}
		return results[n]
	}
	return replace(value)
}

// latch returns what some bits of a variable keep while a combinational block does not assign them.
func (p *process) latch(v *variable, low, width int) node {
	kept := p.extract(v.wire, low, width)
	if p.latches[kept] == graph.None {
		register := graph.Register{
			Name: p.partName(v, low, width), Position: p.tree.Position(p.node), Next: kept, Signal: v.signal, Low: low,
		}
		index := p.addRegister(register, width, graph.Clock{})
		p.latches[kept] = p.graph.Registers[index].Node
	}
	return p.latches[kept]
}
