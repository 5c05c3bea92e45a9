package claim

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"assay/engines/bugfix/notation"
	"assay/engines/bugfix/temporal"
	"assay/engines/logic"
	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/replay"
	"assay/engines/system"
)

// System returns the runs from reset as a transition system, whose one property is that the goal
// is never met, with a notation for its state. Besides the registers, that state has $afterN,
// which is set from cycle N on, and the bits of the monitors, such as $waiting2.
func (c *Claim) System(store *logic.Store, goal Goal, rules Rules) (*system.System, *notation.Notation) {
	encoding, names := c.Cone.Encode(store), notation.New(store)
	sys := encoding.System
	for i, n := range c.Cone.States {
		names.Symbols[sys.State[i].Symbol] = notation.OfLeaf(c.Graph, n, notation.Timeless)
	}
	addBit := func(variable, next logic.Term) {
		sys.State = append(sys.State, system.Variable{Symbol: variable, Init: logic.False, Next: next})
	}
	require := func(name string, condition logic.Term) {
		sys.Constraints = append(sys.Constraints, system.Assumption{Name: name, Condition: condition})
	}
	after := []logic.Term{logic.True}
	for cycle := range max(c.Reset.Cycles, rules.Checked, rules.Assumed, rules.Waived) {
		after = append(after, store.NewVar(fmt.Sprintf("$after%d", cycle+1), logic.Bool))
		addBit(after[cycle+1], after[cycle])
	}
	for _, level := range c.Reset.Levels {
		if c.Cone.Contains(level.Node) {
			require("reset", store.Or(after[c.Reset.Cycles], store.Eq(encoding.Term(level.Node), logic.BoolConst(level.Active))))
		}
	}
	monitor := func(m *temporal.Machine, prefix string, from int) temporal.Events {
		now := m.Symbolic(store, prefix)
		next, events := m.Step(store, now, after[from], encoding.Term)
		now.Updates(next, addBit)
		return events
	}
	for i, assumption := range c.Assumptions {
		require(assumption.Name, store.Not(monitor(assumption.Machine, fmt.Sprintf("$assumption%d_", i+1), rules.from(assumption)).Failed))
	}
	sys.Properties = []system.Property{{Name: c.Property.Name, Condition: store.Not(goal.of(monitor(c.Property, "$", rules.Checked)))}}
	return sys, names
}

// Stimulus returns a run of the claim's system. start has values for its state variables, or for
// Select of their words, and inputs for its inputs in each cycle.
func (c *Claim) Stimulus(ctx context.Context, sys *system.System, start map[logic.Term]*big.Int, inputs [][]*big.Int) (replay.Stimulus, error) {
	g, store := c.Graph, sys.Store
	stimulus, err := c.Idle(ctx, len(inputs))
	if err != nil {
		return stimulus, err
	}
	for i, n := range c.Cone.States {
		symbol, memory := sys.State[i].Symbol, g.Memory(n)
		if memory == nil {
			stimulus.Start[n] = bitvec.FromBig(start[symbol], g.Width(n))
			continue
		}
		for address := range uint64(memory.Words) {
			word := start[store.Select(symbol, graph.ConstTerm(store, bitvec.New(address, memory.AddressWidth)))]
			if word == nil {
				break
			}
			stimulus.Memories[n].Set(address, bitvec.FromBig(word, g.Width(n)).Refine(memory.Contents.At(address)))
		}
	}
	for i, n := range slices.Concat(c.Cone.Inputs, c.Cone.Unknowns) {
		for cycle, values := range stimulus.Cycles {
			if values[n] = bitvec.FromBig(inputs[cycle][i], g.Width(n)); i >= len(c.Cone.Inputs) {
				values[n] = values[n].WithMask(bitvec.Ones(g.Width(n)))
			}
		}
	}
	return stimulus, nil
}
