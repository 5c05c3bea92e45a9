package lower

import (
	"cmp"
	"fmt"
	"slices"

	"assay/engines/base/source"
	"assay/engines/rtl/graph"
)

// This file finds, in the linked graph, where the order of events within a cycle matters to a simulator.

// A clockedBlock is what the search for races needs to know of one.
type clockedBlock struct {
	item        *item
	clock       graph.Clock // before linking
	first, last int         // its statements are those from first up to last
	blocking    []int       // the registers that it assigns with =
	lateReads   []lateRead
	resets      []graph.Clock
}

// A lateRead is a read of a signal that follows blocking assignments to others, from which that signal may be computed.
type lateRead struct {
	value     node // before linking
	statement graph.StatementID
	assigned  []int // the signals
}

// noteLateRead records a read by a clocked block of a signal that it does not assign.
func (p *process) noteLateRead(v *variable, value node) {
	if p.asBlock == nil || !p.hasBlocked || p.sampling || v.local || len(p.frame.get(slot{variable: v})) > 0 {
		return
	}
	read := lateRead{value: value, statement: graph.StatementID(len(p.graph.Statements))}
	for f := p.frame; f != nil; f = f.parent {
		for _, s := range f.order {
			if !s.deferred && !s.local {
				read.assigned = append(read.assigned, s.signal)
			}
		}
	}
	for memory := range p.versions {
		read.assigned = append(read.assigned, memory.signal)
	}
	p.asBlock.lateReads = append(p.asBlock.lateReads, read)
}

// A racer is a register that a block assigns with =, so that others may see its new value at the same edge.
type racer struct {
	block    *clockedBlock
	register int
}

// racers are some of those that go into a value. Two, from different blocks, show that one is not the reader's own.
type racers [2]*racer

func (list *racers) add(r *racer) {
	switch {
	case r == nil:
	case list[0] == nil:
		list[0] = r
	case list[1] == nil && list[0].block != r.block:
		list[1] = r
	}
}

// statementOwners returns, by statement, the clocked block that runs it, or nil.
func (l *lowering) statementOwners() []*clockedBlock {
	owners := make([]*clockedBlock, len(l.graph.Statements))
	for _, block := range l.clockedBlocks {
		for statement := block.first; statement < block.last; statement++ {
			owners[statement] = cmp.Or(owners[statement], block) // a testedGate within a block is listed first
		}
	}
	return owners
}

// noteRaces gives a hazard to each statement of a clocked block that reads, even through logic, what another assigns with =.
func (k *linker) noteRaces() {
	ofRegister := map[int32]racers{}
	for _, block := range k.clockedBlocks {
		for _, register := range block.blocking {
			list := ofRegister[int32(register)]
			list.add(&racer{block, register})
			ofRegister[int32(register)] = list
		}
	}
	if len(ofRegister) == 0 {
		return
	}
	owners := k.statementOwners()
	reaching := make([]racers, len(k.nodes))
	for n := range reaching {
		d := k.nodes[n]
		if d.Op == graph.State {
			reaching[n] = ofRegister[d.Index]
		}
		for _, argument := range d.Args() {
			reaching[n].add(reaching[argument][0])
			reaching[n].add(reaching[argument][1])
		}
		if reader := owners[d.Statement]; reader != nil {
			k.noteRace(d.Statement, reader, reaching[n])
			if d.Op != graph.Write { // in steps, other blocks read the memory through its writes
				reaching[n] = racers{}
			}
		}
	}
	k.noteDelayedWriteRaces(owners, reaching)
	for _, block := range k.clockedBlocks {
		for _, read := range block.lateReads {
			if value := k.copies[read.value]; reaching[value][0] != nil && int(read.statement) < block.last {
				k.noteOwnRace(value, read)
			}
		}
	}
}

// noteDelayedWriteRaces looks at what goes into the writes to memories where those get their operands a step later.
func (k *linker) noteDelayedWriteRaces(owners []*clockedBlock, reaching []racers) {
	for _, d := range k.nodes {
		if d.Op != graph.Write || owners[d.Statement] == nil {
			continue
		}
		for _, operand := range d.Args()[2:] { // the address and the word
			if delay := k.nodes[operand]; delay.Op == graph.State && k.graph.Registers[delay.Index].Internal {
				k.noteRace(d.Statement, owners[d.Statement], reaching[k.graph.Registers[delay.Index].Next])
			}
		}
	}
}

// noteOwnRace gives a hazard to a read of logic whose input the same block has just assigned.
func (k *linker) noteOwnRace(value node, read lateRead) {
	register := k.find(value, func(d *graph.Definition) bool {
		return d.Op == graph.State && slices.Contains(read.assigned, k.graph.Registers[d.Index].Signal)
	})
	if register != graph.None {
		name := k.graph.Registers[k.nodes[register].Index].Name
		k.noteStatement(read.statement, hazard(k.graph.Statements[read.statement].Span.Start,
			"this reads logic that depends on "+name+
				", which the block has just assigned with =; a simulator may or may not have updated it"))
	}
}

// noteLateClocks gives a hazard to each block whose clock is a copy that a simulator makes only after other registers have changed.
func (k *linker) noteLateClocks() {
	for _, block := range k.clockedBlocks {
		at, isLate := k.lateCopy(block.clock)
		if !isLate {
			continue
		}
		late := hazard(at, "this copies a clock with <= or a delay, so in simulation its registers sample late; synthesis makes it a wire")
		for statement := block.first; statement < block.last; statement++ {
			k.noteStatement(graph.StatementID(statement), late)
		}
	}
}

// lateCopy returns where a raw clock is copied with <= or a delay, if it is.
func (k *linker) lateCopy(clock graph.Clock) (at source.Position, found bool) {
	for d := k.nodes[k.copy(clock.Node)]; d.Op == graph.Assign || d.Op == graph.Not; d = k.nodes[d.Arguments[0]] {
		copied := k.graph.Statements[d.Statement]
		if d.Op == graph.Assign && (copied.Kind == graph.Nonblocking || k.isDelayed(d)) {
			return copied.Span.Start, true
		}
	}
	return at, false
}

func (k *linker) noteRace(statement graph.StatementID, reader *clockedBlock, read racers) {
	for _, r := range read {
		if r == nil || r.block == reader {
			continue
		}
		ours, theirs := k.source(reader.clock), k.source(r.block.clock)
		if ours.Node == theirs.Node && ours.Falling != theirs.Falling {
			continue
		}
		k.noteStatement(statement, hazard(k.graph.Statements[statement].Span.Start, fmt.Sprintf(
			"this depends on %s, which the block at %s assigns with = at the same edge, "+
				"so a simulator may see its old or its new value",
			k.graph.Registers[r.register].Name, k.tree.Position(r.block.item.node))))
	}
}

// A resetEvent is an asynchronous reset in a block's event list.
type resetEvent struct {
	edge      graph.Clock // before linking
	statement graph.StatementID
}

// noteGlitches gives a hazard to each asynchronous reset that may be active between two clock edges, and at neither.
func (k *linker) noteGlitches() {
	for _, event := range k.resetEvents {
		if !k.cannotPulse(k.copy(event.edge.Node), 0, !event.edge.Falling) {
			k.noteStatement(event.statement, hazard(k.graph.Statements[event.statement].Span.Start,
				"this asynchronous reset is made by logic, which can pulse between two clock edges; "+
					"it is taken to act only if it lasts until one"))
		}
	}
}

// cannotPulse reports whether a bit is at its active level exactly when one of some inputs and registers is at its own.
// Each of those keeps its value until it is sampled, so the bit does too.
func (k *linker) cannotPulse(n node, bit int, active bool) bool {
	k.spend()
	d := k.nodes[n]
	x, y, z := d.Arguments[0], d.Arguments[1], d.Arguments[2]
	is := func(n node, level bool) bool {
		value := k.values[n].Extract(bit, 1)
		return value.Known() && value.True() == level
	}
	if is(n, true) || is(n, false) {
		return true
	}
	switch d.Op {
	case graph.Input, graph.State, graph.Unknown, graph.Refused:
		return true
	case graph.Assign, graph.Test:
		return k.cannotPulse(x, bit, active)
	case graph.Not:
		return k.cannotPulse(x, bit, !active)
	case graph.Extract:
		return k.cannotPulse(x, bit+int(d.Low), active)
	case graph.Concat:
		if bit < k.width(y) {
			return k.cannotPulse(y, bit, active)
		}
		return k.cannotPulse(x, bit-k.width(y), active)
	case graph.And, graph.Or:
		eitherActivates := active == (d.Op == graph.Or)
		return (eitherActivates || is(x, active) || is(y, active)) && k.cannotPulse(x, bit, active) && k.cannotPulse(y, bit, active)
	case graph.Branch, graph.Choose:
		switch {
		case y == z:
			return k.cannotPulse(y, bit, active)
		case is(y, active):
			return k.cannotPulse(x, 0, true) && k.cannotPulse(z, bit, active)
		case is(z, active):
			return k.cannotPulse(x, 0, false) && k.cannotPulse(y, bit, active)
		}
	}
	return false
}
