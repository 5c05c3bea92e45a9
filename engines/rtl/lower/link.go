package lower

import (
	"cmp"
	"errors"
	"fmt"

	"assay/engines/rtl/graph"
)

// A linker copies the nodes that matter into a new builder, with each wire replaced by its value.
//
// A vector may feed some of its own bits, as in a carry chain. So what lies
// on or behind a cycle is copied by ranges of bits, and only a range that needs itself is a loop.
type linker struct {
	*lowering
	raw    *builder
	copies []node // by raw node
	states []visitState
	parts  map[partKey]node // None while in progress
	within *variable        // the last one that part passed through
	depth  int
	pulses map[node]node
}

type visitState uint8

const (
	unvisited visitState = iota
	open
	closed
)

type partKey struct {
	node       node
	low, width int
}

func (l *lowering) link() {
	k := &linker{
		lowering: l, raw: l.builder, copies: make([]node, len(l.nodes)), states: make([]visitState, len(l.nodes)),
		parts: map[partKey]node{}, pulses: map[node]node{},
	}
	l.builder = newBuilder()
	g := l.graph
	for i := range g.Signals {
		g.Signals[i].Node = k.copy(g.Signals[i].Node)
	}
	for i := range g.Registers {
		k.register(&g.Registers[i], l.clocks[i])
	}
	for i := range g.Statements {
		statement := &g.Statements[i]
		statement.Guard = k.copy(statement.Guard)
		if statement.Guard == l.bit(true) {
			statement.Guard = graph.None
		}
	}
	for i := range g.Ticks {
		g.Ticks[i].Node, g.Ticks[i].Input = k.copy(g.Ticks[i].Node), k.copy(g.Ticks[i].Input)
	}
	for _, property := range g.Properties {
		k.requireNoQueue(property, l.origins[property].reachedAt)
		k.property(property)
		k.requireStateless(property, l.origins[property].delay)
		k.discloseReading(property, l.origins[property].instance)
		k.discloseEarlyReset(property)
	}
	for _, q := range l.questions {
		g.OpenAnswers = append(g.OpenAnswers, k.copy(q.choice))
	}
	k.noteRaces()
	k.noteLateClocks()
	k.noteGlitches()
	k.noteInitialEdges()
	k.attachCaveats()
	g.Nodes, g.Constants = l.nodes, l.constants
}

// rawArguments returns those of a node before linking, when a wire has its value as its argument.
func (l *lowering) rawArguments(raw *builder, n node) []node {
	if d := &raw.nodes[n]; d.Op != opWire {
		return d.Args()
	}
	return []node{l.wires[raw.nodes[n].Index].value}
}

// copy returns the linked form of a raw node.
func (k *linker) copy(root node) node {
	if root == graph.None || k.copies[root] != graph.None {
		return k.copies[root]
	}
	var cyclic []node
	for stack := []node{root}; len(stack) > 0; {
		n := stack[len(stack)-1]
		if k.states[n] == unvisited {
			k.states[n] = open
			for _, argument := range k.rawArguments(k.raw, n) {
				if k.states[argument] == unvisited {
					stack = append(stack, argument)
				}
			}
			continue
		}
		stack = stack[:len(stack)-1]
		if k.states[n] == closed {
			continue
		}
		k.spend()
		k.states[n] = closed
		k.copies[n] = k.rebuild(n, func(argument node) node { return k.copies[argument] })
		if k.copies[n] == graph.None {
			cyclic = append(cyclic, n)
		}
	}
	for _, n := range cyclic {
		k.whole(n)
	}
	return k.copies[root]
}

// rebuild returns a raw node over the linked forms of its arguments, or None if one has none yet.
func (k *linker) rebuild(n node, linked func(node) node) node {
	d := k.raw.nodes[n]
	switch {
	case d.Op == graph.Const:
		return k.constant(k.raw.values[n])
	case d.Op <= graph.Refused:
		return k.leaf(d.Op, int(d.Width), int(d.Index))
	case d.Op == opWire:
		return k.through(k.wires[d.Index], linked(k.wires[d.Index].value))
	}
	for i, argument := range d.Args() {
		d.Arguments[i] = linked(argument)
		if d.Arguments[i] == graph.None {
			return graph.None
		}
	}
	return k.make(d)
}

func (k *linker) through(w wire, value node) node {
	if value != graph.None && w.unlessConstant != nil && !k.isKnown(value) {
		return k.refused(k.width(value), w.unlessConstant.Position, w.unlessConstant.Message)
	}
	return value
}

func (k *linker) whole(n node) node { return k.part(n, 0, k.raw.width(n)) }

// part returns the linked form of some bits of a raw node.
func (k *linker) part(n node, low, width int) node {
	if k.copies[n] != graph.None {
		return k.extract(k.copies[n], low, width)
	}
	key := partKey{n, low, width}
	if result, met := k.parts[key]; result != graph.None {
		return result
	} else if met {
		message := k.within.name + " depends on itself within one cycle; combinational loops are not modelled"
		return k.refused(width, k.within.position, message)
	}
	k.spend()
	k.depth++
	if k.depth > maxLinkDepth {
		panic(abort{errors.New("the design's vectors feed their own bits too deeply")})
	}
	k.parts[key] = graph.None
	result := k.split(n, low, width)
	k.depth--
	k.parts[key] = result
	if width == k.raw.width(n) {
		k.copies[n] = result
	}
	return result
}

func (k *linker) split(n node, low, width int) node {
	d := k.raw.nodes[n]
	switch d.Op {
	case opWire:
		outer := k.within
		k.within = cmp.Or(k.wires[d.Index].variable, outer, &variable{name: "a value"})
		value := k.part(k.wires[d.Index].value, low, width)
		k.within = outer
		return k.through(k.wires[d.Index], value)
	case graph.Extract:
		return k.part(d.Arguments[0], low+int(d.Low), width)
	case graph.Concat:
		return k.splitConcat(d, k.raw.width(d.Arguments[1]), low, width, k.part)
	case graph.Assign, graph.Test, graph.Branch, graph.Choose, graph.Not, graph.And, graph.Or, graph.Xor:
		for i, argument := range d.Args() {
			if i == 0 && (d.Op == graph.Branch || d.Op == graph.Choose) {
				d.Arguments[i] = k.whole(argument)
			} else {
				d.Arguments[i] = k.part(argument, low, width)
			}
		}
		d.Width = int32(width)
		if d.Op == graph.Assign {
			d.Low += int32(low)
		}
		return k.make(d)
	}
	if width < int(d.Width) {
		return k.extract(k.whole(n), low, width)
	}
	return k.rebuild(n, k.whole)
}

// source follows a raw clock back through copies and inverters.
func (k *linker) source(clock graph.Clock) graph.Clock {
	for n := k.copy(clock.Node); ; {
		switch d := k.nodes[n]; {
		case d.Op == graph.Assign, d.Op == graph.Test:
			n = d.Arguments[0]
		case d.Op == graph.Not:
			n, clock.Falling = d.Arguments[0], !clock.Falling
		case d.Op == graph.And && k.allOnes(d.Arguments[0]), d.Op == graph.Or && k.allZero(d.Arguments[0]),
			d.Op == graph.Branch && d.Arguments[1] == d.Arguments[2]:
			n = d.Arguments[1]
		case d.Op == graph.And && k.allOnes(d.Arguments[1]), d.Op == graph.Or && k.allZero(d.Arguments[1]):
			n = d.Arguments[0]
		default:
			return graph.Clock{Node: n, Falling: clock.Falling}
		}
	}
}

func (k *linker) register(register *graph.Register, clocks []graph.Clock) {
	register.Node, register.Next = k.copy(register.Node), k.copy(register.Next)
	for i, active := range register.Resetting {
		register.Resetting[i] = k.copy(active)
	}
	if len(clocks) == 0 || k.options.Timing != graph.Cycles {
		return
	}
	refuse := func(format string) {
		register.Next = k.refused(k.width(register.Node), register.Position, fmt.Sprintf(format, register.Name))
	}
	clock := k.source(clocks[0])
	for _, other := range clocks[1:] {
		if k.source(other) != clock {
			refuse("%s is written on two clocks, which is not modelled")
			return
		}
	}
	switch d := k.nodes[clock.Node]; {
	case d.Op == graph.Input && k.graph.Signals[d.Index].BlackBox == "":
		register.Clock = clock
	case d.Op == graph.Input && !clock.Falling:
		register.Next = k.gated(register.Next, register.Node, k.pulse(clock.Node))
	default:
		refuse("the clock of %s is not a one-bit input of the top module; " +
			"a gated or derived clock has no meaning in cycles of one clock, unless the gate is named as a black box")
	}
}

// pulse returns whether a clock that leaves a black box ticks in this cycle.
func (k *linker) pulse(output node) node {
	if k.pulses[output] == graph.None {
		signal := k.graph.Signals[k.nodes[output].Index]
		k.pulses[output] = k.standIn(graph.Signal{
			Name: signal.Name + "$ticks", Position: signal.Position, Width: 1, BlackBox: signal.BlackBox, Pulse: true,
		})
	}
	return k.pulses[output]
}

// gated returns next if pulse is set, and otherwise state.
func (k *linker) gated(next, state, pulse node) node {
	d := k.nodes[next]
	if d.Op == graph.Write {
		d.Arguments[0], d.Arguments[1] = k.gated(d.Arguments[0], state, pulse), k.and(d.Arguments[1], pulse)
		return k.make(d)
	}
	if d.Op == graph.Refused {
		return next
	}
	return k.apply(graph.Choose, pulse, next, state)
}

func (k *linker) property(property *graph.Property) {
	property.Replace(k.copy)
	clock := property.Clock
	property.Clock = graph.Clock{}
	if at, isLate := k.lateCopy(clock); isLate {
		const message = "a property's clock is copied here with <= or a delay; it is taken to sample before the original edge, " +
			"and a simulator samples after it"
		property.Disclosures = append(property.Disclosures, graph.Cause{Position: at, Message: message})
	}
	if clock.Node == graph.None || k.options.Timing != graph.Cycles {
		return
	}
	clock = k.source(clock)
	if d := k.nodes[clock.Node]; d.Op == graph.Input && k.graph.Signals[d.Index].BlackBox == "" {
		property.Clock = clock
		return
	}
	const message = "in cycles of one clock, the clock of a property must be a one-bit input of the top module"
	property.Tick = k.refused(1, property.Span.Start, message)
}
