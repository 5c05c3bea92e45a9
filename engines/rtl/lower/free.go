package lower

import (
	"assay/engines/base/source"
	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/slang"
)

// This file lowers Yosys's dialect, which token.Translate has turned into attributes.

// isFree reports whether a signal is marked to take any value.
func isFree(v *variable) bool {
	return hasAttribute(v.symbol, "anyconst") || hasAttribute(v.symbol, "anyseq")
}

// anySequence returns a value that the source leaves open in each cycle. Unlike an X, it needs no disclosure.
func (l *lowering) anySequence(width int, at source.Position, name string) node {
	cause := graph.Cause{Position: at, Message: name + " takes any value"}
	l.free[cause] = true
	return l.caused(graph.Unknown, width, cause)
}

// anyConstant returns the State of a register that keeps whatever value it starts with.
func (l *lowering) anyConstant(register graph.Register, width int) node {
	register.Initial, register.PowerUp = bitvec.Unknown(width), graph.Arbitrary
	index := l.addRegister(register, width, graph.Clock{})
	added := &l.graph.Registers[index]
	added.Next = added.Node
	return added.Node
}

// theGlobalClock returns the node that stands for Yosys's global clock. Only an event control can use it.
func (l *lowering) theGlobalClock(at source.Position) node {
	if l.globalClock == graph.None {
		l.graph.GlobalClock = true
		l.globalClock = l.refused(1, at, "the global clock has no value; use it only in an event control")
	}
	return l.globalClock
}

func isGlobalClock(expression *slang.Node) bool {
	return expression.Kind() == "UnaryOp" && hasAttribute(expression, "gclk")
}

// dialectValue returns the value of what was $anyconst, $anyseq, $initstate or $global_clock, and otherwise None.
func (p *process) dialectValue(n *slang.Node, width int) node {
	if n.Kind() != "UnaryOp" || len(n.List("attributes")) == 0 {
		return graph.None
	}
	switch at := p.tree.Position(n); {
	case hasAttribute(n, "anyconst"):
		name := "$anyconst@" + at.String()
		state := p.anyConstant(graph.Register{Name: name, Position: at, Signal: len(p.graph.Signals)}, width)
		signal := graph.Signal{Name: name, Position: at, Width: width, Bits: graph.Range{Left: width - 1}, Node: state}
		p.graph.Signals = append(p.graph.Signals, signal)
		return state
	case hasAttribute(n, "anyseq"):
		return p.anySequence(width, at, "$anyseq")
	case hasAttribute(n, "initstate"):
		return p.resize(p.firstCycle(graph.Clock{}), width, false)
	case isGlobalClock(n):
		return p.resize(p.theGlobalClock(at), width, false)
	}
	return graph.None
}

// driveFreeSignals drives the signals that are marked anyconst, anyseq or gclk. An initial value does not bind them.
func (l *lowering) driveFreeSignals() {
	for _, v := range l.declared {
		if v.wire == graph.None {
			continue
		}
		drive := func(value node) { v.drivers = []driver{{segment{0, v.typ.width, value}, v.position}} }
		refuse := func(message string) { v.refuse(v.position, v.name+message) }
		switch declared := v.declared; {
		case hasAttribute(v.symbol, "allconst") || hasAttribute(v.symbol, "allseq"):
			refuse(" is marked allconst or allseq, which are not supported")
		case hasAttribute(v.symbol, "gclk") && v.typ.width == 1:
			drive(l.theGlobalClock(v.position))
		case len(v.drivers)+len(v.starters) == 0 && l.isAnyConstant(declared) && !v.isMemory():
			drive(declared)
		case !isFree(v) || l.graph.Signals[v.signal].Direction == graph.In && hasAttribute(v.symbol, "anyseq"):
		case v.isMemory() && hasAttribute(v.symbol, "anyconst") && len(v.writers) == 0:
			l.graph.Registers[v.register].Contents = bitvec.NewMemory(l.width(v.wire))
		case len(v.drivers) > 0 || v.isMemory():
			refuse(" is marked to take any value, but is a memory or has a driver")
		case hasAttribute(v.symbol, "anyseq"):
			drive(l.anySequence(v.typ.width, v.position, v.name))
		default:
			v.initial = bitvec.Unknown(v.typ.width)
			drive(l.anyConstant(graph.Register{Name: v.name, Position: v.position, Signal: v.signal}, v.typ.width))
		}
	}
}

// isAnyConstant reports whether a node is that of a $anyconst.
func (l *lowering) isAnyConstant(n node) bool {
	d := l.nodes[n]
	return d.Op == graph.State && l.graph.Registers[d.Index].Next == n
}
