package lower

import (
	"slices"

	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
)

// Initial blocks run in any order, after the declarations' values. What depends on that order starts unknown.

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
	return p.contested(from.variable) && (!p.isKnown(from.address) ||
		!slices.ContainsFunc(from.variable.started[p.values[from.address].Uint64()], func(w writer) bool {
			return w.item == p.item && w.low <= from.low && from.low+from.width <= w.low+w.width
		}))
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
			value = bitvec.Unknown(1).Choose(value, old)
		}
	}
	if w := (writer{p.item, graph.None, graph.None, low, width}); !slices.Contains(v.started[address], w) {
		v.started[address] = append(v.started[address], w)
	}
	return value
}
