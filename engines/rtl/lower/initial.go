package lower

import (
	"cmp"
	"slices"

	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/slang"
)

// Declarations give their values first. Then the initial blocks run, in any order; what depends on that order starts unknown.

// initializer lists the item that gives a variable the value in its declaration. For nil, that is the default of its type.
func (l *lowering) initializer(symbol, value *slang.Node, in *scope) {
	l.initializers = append(l.initializers, &item{symbol, in, initial, []*slang.Node{value}, func(p *process) {
		v := p.variable(symbol)
		p.driving(v, func() { p.giveDeclaredValue(v, value) })
		p.judgeStart(v, v.declared)
	}})
}

func (p *process) giveDeclaredValue(v *variable, expression *slang.Node) {
	value := p.startValue(v, expression)
	v.declared = value
	p.noteStart(v, value)
	p.noteHiddenStart(v)
	switch bits := p.values[value]; {
	case bits.Width() != v.typ.width:
		v.declared = p.refused(1, p.tree.Position(cmp.Or(expression, v.symbol)), "this initial value is not supported")
	case v.isMemory():
		fillMemory(&p.graph.Registers[v.register], v.typ, bits, 0)
	default:
		v.initial = bits
	}
}

// startValue returns the value of a variable's initializer or, for nil, the one that the defaults of its type's members give (7.2.2).
func (p *process) startValue(v *variable, initializer *slang.Node) node {
	if initializer != nil {
		return p.expression(initializer)
	}
	if v.typ.width == 0 || v.typ.width > maxWidth {
		panic(refusal{v.symbol, v.name + " is too large for the default values of its members"})
	}
	var defaultOf func(*dataType) node
	defaultOf = func(typ *dataType) node {
		switch {
		case typ.hasDefaults():
		case v.local && typ.twoState:
			return p.number(0, typ.width)
		default:
			return p.unknown(typ.width, v.position, "a member of "+v.name+" has no initial value")
		}
		var parts []node
		for _, m := range typ.members() {
			if m.initializer != nil {
				parts = append(parts, p.expression(m.initializer))
			} else {
				parts = append(parts, defaultOf(m.typ))
			}
		}
		return p.concat(parts...)
	}
	return defaultOf(v.typ)
}

// fillMemory stores an array's value at the addresses whose leading indices make up prefix.
func fillMemory(register *graph.Register, typ *dataType, value bitvec.Value, prefix int) {
	if !typ.unpacked || !typ.array {
		register.Contents.Set(uint64(prefix), value)
		return
	}
	for i := range typ.bounds.Len() {
		position := i
		if typ.bounds.Left < typ.bounds.Right {
			position = typ.bounds.Len() - 1 - i
		}
		word := value.Extract(position*typ.element.width, typ.element.width)
		fillMemory(register, typ.element, word, prefix*typ.bounds.Len()+i)
	}
}

// judgeStart takes what a variable's initial value is computed from. The variable is
// approximate if some of that is not known, and refused if some is not modelled.
func (p *process) judgeStart(v *variable, from ...node) {
	for _, n := range from {
		v.approximate = v.approximate || !p.isKnown(n)
		if cause := p.refusalIn(n); cause != nil && v.refusal == nil {
			v.refuse(cause.Position, "the initial value of "+v.name+" is not modelled: "+cause.Message)
		}
	}
}

// refusalIn returns the cause of a Refused node on which a value depends, or nil.
func (p *process) refusalIn(n node) *graph.Cause {
	cause, done := p.refusals[n]
	if done || p.isKnown(n) {
		return cause
	}
	d := p.nodes[n]
	if d.Op == graph.Refused {
		cause = &p.graph.Causes[d.Index]
	}
	for _, argument := range d.Args() {
		if cause == nil {
			cause = p.refusalIn(argument)
		}
	}
	p.refusals[n] = cause
	return cause
}

// initialBlock lowers one. If it assigns nothing, its assertions see the design as it has settled in cycle 0.
func (p *process) initialBlock() {
	body := p.node.Child("body")
	if len(p.targets(body)) == 0 {
		p.kind = combinational
	}
	p.execute(body)
}

// isCheckingInitialBlock reports whether this is an initial block that assigns nothing.
func (p *process) isCheckingInitialBlock() bool {
	return p.node.Text("procedureKind") == "Initial" && p.kind == combinational
}

// requireStateless refuses a linked property that follows a delay, unless the cycle in which it is checked makes no difference.
func (k *linker) requireStateless(property *graph.Property, delay *slang.Node) {
	if delay == nil || property.Err != nil {
		return
	}
	hasState := slices.ContainsFunc(property.Nodes(), func(n node) bool { return k.find(n, isState) != graph.None })
	if hasState || property.Kind != graph.Assert || property.IsTemporal() {
		const message = "the cycle in which this delay ends is not known, so only an assertion that depends on no register can follow it"
		refuseProperty(property, k.tree.Error(delay, message))
	}
}

// firstCycle returns a bit that is set only in cycle 0. In a graph of Steps it is set until a clock, unless that is zero, first ticks.
func (p *process) firstCycle(clock graph.Clock) node {
	if p.options.Timing != graph.Steps {
		clock = graph.Clock{}
	}
	if p.firstCycles[clock] == graph.None {
		register := graph.Register{
			Name: "$initial", Position: p.tree.Position(p.node), Next: p.bit(false), Signal: -1, Past: true, Initial: bitvec.Bool(true),
		}
		index := p.addRegister(register, 1, clock)
		p.firstCycles[clock] = p.graph.Registers[index].Node
	}
	return p.firstCycles[clock]
}

// atStart returns the bits that an initial block or a declaration finds in a signal.
func (p *process) atStart(v *variable, low, width int) node {
	value := v.initial.Extract(low, width)
	switch {
	case v.refusal != nil && !value.Known():
		return p.refused(width, v.refusal.Position, v.refusal.Message)
	case p.contested(v):
		return p.unknown(width, v.position, "initial blocks race for "+v.name)
	case len(v.starters) == 0 && !value.Mask().Not().True():
		return p.extract(v.wire, low, width) // an assertion sees its value in cycle 0; what is assigned from it is unknown
	}
	return p.fromValue(value, v.position)
}

// commitStart makes what an initial block has assigned the initial value.
func (p *process) commitStart(v *variable, s segment) {
	p.judgeStart(v, s.value)
	v.initialize(s.low, p.start(v, 0, s.low, s.width, p.values[s.value], v.initial.Extract(s.low, s.width)))
}

// defaultSampledValue returns what $past gives for a value before cycle 0: it is computed from the values in declarations.
func (p *process) defaultSampledValue(root node) bitvec.Value {
	if p.options.Yosys {
		return bitvec.Unknown(p.width(root))
	}
	values := map[node]bitvec.Value{}
	var valueOf func(node) bitvec.Value
	valueOf = func(n node) bitvec.Value {
		value, done := values[n]
		if done {
			return value
		}
		switch d := p.nodes[n]; {
		case d.Op == opWire:
			value = p.values[n]
			v := p.wires[d.Index].variable
			if v != nil && v.wire == n && !v.isMemory() && !isFree(v) && p.width(v.declared) == p.width(n) {
				value = p.values[v.declared]
			}
		case d.Op == graph.State && p.graph.Registers[d.Index].Past:
			value = p.graph.Registers[d.Index].Initial
		case d.Op <= graph.Refused || d.Op == graph.Read || d.Op == graph.Write:
			value = p.values[n]
		default:
			arguments := make([]bitvec.Value, 1, len(d.Arguments))
			for i, argument := range d.Args() {
				arguments = append(arguments, valueOf(argument))
				d.Arguments[i] = node(i + 1)
			}
			value = d.Compute(arguments)
		}
		values[n] = value
		return value
	}
	return valueOf(root)
}

func (it *item) isInitialBlock() bool {
	return it.kind == initial && it.node.Kind() == "ProceduralBlock"
}

// noteInitialBlocks tells each variable which initial blocks may assign it.
func (l *lowering) noteInitialBlocks() {
	for _, it := range l.items {
		if !it.isInitialBlock() {
			continue
		}
		for _, v := range l.targets(it.reach...) {
			if last := len(v.starters) - 1; last < 0 || v.starters[last] != it {
				v.starters = append(v.starters, it)
			}
		}
	}
}

// contested reports whether this is an initial block, and another may assign a variable.
func (p *process) contested(v *variable) bool {
	return p.isInitialBlock() && slices.ContainsFunc(v.starters, func(it *item) bool { return it != p.item })
}

// readsRaced reports whether what an initial block reads from a memory may depend on another block.
func (p *process) readsRaced(from place) bool {
	if !p.contested(from.variable) {
		return false
	}
	wroteIt := func(w writer) bool {
		return w.item == p.item && w.low <= from.low && from.low+from.width <= w.low+w.width
	}
	return !p.isKnown(from.address) || !slices.ContainsFunc(from.variable.started[p.values[from.address].Uint64()], wroteIt)
}

// start records a write of some bits of a word, or of a vector at address 0.
// It returns value, or what that has in common with old if another initial block wrote there.
func (p *process) start(v *variable, address uint64, low, width int, value, old bitvec.Value) bitvec.Value {
	if !p.contested(v) {
		return value
	}
	if v.started == nil {
		v.started = map[uint64][]writer{}
	}
	for _, other := range v.started[address] {
		if other.item != p.item && other.low < low+width && low < other.low+other.width {
			v.approximate = v.approximate || !value.Same(old)
			value = bitvec.Unknown(1).Choose(value, old)
		}
	}
	w := writer{p.item, graph.None, graph.None, low, width}
	if !slices.Contains(v.started[address], w) {
		v.started[address] = append(v.started[address], w)
	}
	return value
}

// setInitialValues copies the variables' initial values to their registers.
func (l *lowering) setInitialValues() {
	bySignal := l.declaredBySignal()
	for i := range l.graph.Registers {
		register := &l.graph.Registers[i]
		v := bySignal[register.Signal]
		if v == nil {
			continue
		}
		if register.PowerUp != graph.Arbitrary { // a free constant is that already, whatever its type
			register.PowerUp = v.powerUp()
		}
		if register.Words == 0 {
			register.Initial = v.initial.Extract(register.Low, l.width(register.Node))
		}
	}
}

func (v *variable) powerUp() graph.PowerUp {
	switch {
	case isFree(v):
		return graph.Arbitrary
	case v.approximate, hasAttribute(v.symbol, "init"): // synthesis may obey the attribute
		return graph.Approximate
	case v.typ.twoState:
		return graph.Zeroed
	case v.typ.hasTwoStateMember():
		return graph.Approximate
	}
	return graph.Arbitrary
}
