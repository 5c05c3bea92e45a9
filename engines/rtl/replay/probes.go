package replay

import (
	"fmt"

	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
	"assay/engines/trace/vcd"
)

// A probe holds the dump's latest value of a signal, or of a word of a memory.
type probe struct {
	name        string
	node        graph.Node
	value       bitvec.Value
	input, word bool
	address     uint64
	due         bool // a word has changed since it was compared
}

// A part is the bits of a probe that one variable of the dump gives.
type part struct {
	probe      *probe
	low, width int
}

func (p part) into(whole bitvec.Value, digits []byte) bitvec.Value {
	value, high := bitvec.Parse(digits, p.width), p.low+p.width
	if p.width == whole.Width() {
		return value
	}
	return whole.Extract(high, whole.Width()-high).Concat(value).Concat(whole.Extract(0, p.low))
}

type probedRegister struct {
	*graph.Register
	probe *probe
}

func (r probedRegister) recorded(width int) bitvec.Value {
	if width == r.probe.value.Width() {
		return r.probe.value
	}
	return r.probe.value.Extract(r.Low, width)
}

type wordKey struct {
	register int
	address  uint64
}

// probes tie a dump to a graph.
type probes struct {
	parts           [][]part // by code
	clock           *probe
	clockCode       vcd.Code
	inputs, outputs []*probe
	registers       []probedRegister
	words           map[wordKey]*probe
	dueWords        []*probe
	resets          map[int]bool // the memories that are read through an asynchronous reset
}

// attach finds the design in the dump, and watches its ports and state.
func (f *follower) attach() error {
	g, names := f.Graph, newNames(f.Graph)
	scope, err := names.findScope(f.reader.Variables, g.Name(f.Clock.Node), f.dump.Scope)
	if err != nil {
		return err
	}
	f.parts, f.words, f.resets = make([][]part, f.reader.Codes()), map[wordKey]*probe{}, map[int]bool{}
	clocked := map[int]bool{}
	for i, register := range g.Registers {
		clocked[register.Signal], f.resets[i] = true, len(register.Resetting) > 0
	}
	bySignal, seen := map[int]*probe{}, map[location]bool{}
	for _, variable := range f.reader.Variables {
		name, inside := below(scope, variable)
		at, found := names.locate(name)
		if !inside || !found || seen[at] || !clocked[at.index] && at.signal.Direction == graph.Internal &&
			g.At(at.signal.Node).Op != graph.Input {
			continue
		}
		seen[at] = true
		if variable.Width != at.Width {
			return fmt.Errorf("%s has %d bits in the dump and %d in the design; load the design with the parameters and defines of that run",
				name, variable.Width, at.Width)
		}
		if p := f.probeFor(at, bySignal); p != nil {
			f.parts[variable.Code] = append(f.parts[variable.Code], part{p, at.Low, at.Width})
			f.reader.Watch(variable.Code)
			if at.index == int(g.At(f.Clock.Node).Index) {
				f.clock, f.clockCode = p, variable.Code
			}
		}
	}
	f.sortProbes(bySignal)
	return nil
}

func (f *follower) probeFor(at location, bySignal map[int]*probe) *probe {
	node := at.signal.Node
	if memory := f.Graph.Memory(node); memory != nil {
		if !f.circuit.follows(memory) {
			return nil
		}
		key := wordKey{int(f.Graph.At(node).Index), at.Address}
		if f.words[key] == nil {
			f.words[key] = &probe{name: at.signal.Word(at.Address), node: node, value: bitvec.Unknown(at.signal.Width), word: true,
				address: at.Address}
		}
		return f.words[key]
	}
	if bySignal[at.index] == nil {
		bySignal[at.index] = &probe{name: at.signal.Name, node: node, value: bitvec.Unknown(at.signal.Width)}
	}
	return bySignal[at.index]
}

// sortProbes lists the probes by their use, and notes what the dump lacks.
func (f *follower) sortProbes(bySignal map[int]*probe) {
	g := f.Graph
	var missing []graph.Node
	for i, signal := range g.Signals {
		switch p := bySignal[i]; {
		case p == nil && signal.Direction == graph.In:
			missing = append(missing, signal.Node)
		case p == nil || p == f.clock:
		case g.At(p.node).Op == graph.Input && int(g.At(p.node).Index) == i:
			p.input, f.inputs = true, append(f.inputs, p)
		case signal.Direction == graph.Out:
			f.outputs = append(f.outputs, p)
		}
	}
	for i := range g.Registers {
		if p := bySignal[g.Registers[i].Signal]; p != nil {
			f.registers = append(f.registers, probedRegister{&g.Registers[i], p})
		}
	}
	if len(missing) > 0 {
		f.Notes = append(f.Notes, "The dump lacks these inputs, which are taken as unknown: "+f.listNodes(missing)+".")
	}
	if len(f.registers) == 0 && len(f.words) == 0 && len(g.Clocks()) > 0 {
		f.Notes = append(f.Notes, "The dump has none of the design's registers, so only outputs were compared with it.")
	}
}
