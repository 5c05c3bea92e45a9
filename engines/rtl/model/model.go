// Package model turns the properties of a guarded graph into one transition system.
//
// [Partition] sorts the properties into a [Group] for each clock, and says why any that
// fits none is left out. A group's [Environment] is what all its properties share: the union of their
// cones, the assumptions and the reset. [Environment.Encode] writes that as a system.System, to which
// [Model.Add] adds the monitor of each property. Step n of the system is cycle n.
//
// The way back is [Model.Stimulus], and then [Environment.Replay] on the concrete
// simulator of package replay, which shares no code with the encoding.
package model

import (
	"fmt"
	"slices"

	"assay/engines/logic"
	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/monitor"
	"assay/engines/rtl/notation"
	"assay/engines/rtl/replay"
	"assay/engines/system"
	"assay/engines/temporal"
)

// A Model is an environment as a transition system.
//
// Besides the registers, its state has $afterN, which is set from cycle N on, and the bits of the monitors, such as $waiting2.
type Model struct {
	*Environment
	*graph.Encoding
	Notation *notation.Notation // writes terms over the state as Verilog
	Added    []*monitor.Monitor // by Add

	after     []logic.Term
	resetOver logic.Term
	before    map[logic.Term]logic.Term
	goals     map[*monitor.Monitor]logic.Term
}

// Encode returns the runs that start from the initial values with the reset, and keep to the assumptions in every cycle.
func (e *Environment) Encode(store *logic.Store) *Model {
	m := e.encode(store, make([]temporal.Monitor, len(e.Assumptions)))
	for _, level := range e.Reset.Within(e.Cone).Levels {
		active := store.Eq(m.Term(level.Node), logic.BoolConst(level.Active))
		held := system.Assumption{Name: "the reset", Condition: store.Or(m.ResetOver(), active), Justified: true}
		m.System.Constraints = append(m.System.Constraints, held)
	}
	return m
}

// EncodeFrom returns the runs that go on from the state that a run has in a cycle, which becomes step 0.
// They meet what the assumptions demand for the cycles before it.
func (e *Environment) EncodeFrom(store *logic.Store, run *replay.Run, cycle int) *Model {
	pending := make([]temporal.Monitor, len(e.Assumptions))
	for i, assumption := range e.Assumptions {
		first := 0
		if span := assumption.Duration(); span != temporal.Unbounded {
			first = max(cycle-span, 0)
		}
		for earlier := first; earlier < cycle; earlier++ {
			value := func(n graph.Node) logic.Term { return logic.BoolConst(run.Value(n, earlier).True()) }
			pending[i], _ = assumption.Step(store, pending[i], logic.True, value)
		}
	}
	m, state := e.encode(store, pending), run.Stimulus(cycle, cycle)
	for i, n := range e.Cone.States {
		if e.Graph.Memory(n) != nil {
			m.System.State[i].Init = Contents(store, e.Graph, n, state.Memories[n])
		} else {
			m.System.State[i].Init = graph.ConstTerm(store, state.Start[n])
		}
	}
	return m
}

// EncodeAnywhere returns the runs from any state at all. Only a memory that is never written keeps its contents.
func (e *Environment) EncodeAnywhere(store *logic.Store) *Model {
	m := e.encode(store, make([]temporal.Monitor, len(e.Assumptions)))
	for i := range e.Cone.States {
		m.System.State[i].Init = m.System.State[i].Symbol
	}
	return m
}

// encode gives the monitor of each assumption its state at step 0.
func (e *Environment) encode(store *logic.Store, pending []temporal.Monitor) *Model {
	m := &Model{
		Environment: e, Encoding: e.Cone.Encode(store, e.Freed), Notation: notation.New(store),
		after: []logic.Term{logic.True}, before: map[logic.Term]logic.Term{}, goals: map[*monitor.Monitor]logic.Term{},
	}
	for i, n := range e.Cone.States {
		m.Notation.Symbols[m.System.State[i].Symbol] = notation.OfLeaf(e.Graph, n, notation.Timeless)
	}
	for i, assumption := range e.Assumptions {
		events := assumption.Watch(m.System, fmt.Sprintf("$assumption%d_", i+1), pending[i], logic.True, m.Term)
		m.System.Constraints = append(m.System.Constraints, system.Assumption{
			Name: "assume " + assumption.Text, Position: assumption.Span.Start, Condition: store.Not(events.Failed),
			Justified: !assumption.CanFail() && assumption.CanStarve(), // only its fairness says anything
		})
		m.requireProgress(assumption, events)
	}
	return m
}

// After returns the condition that holds from a cycle on.
func (m *Model) After(cycle int) logic.Term {
	for len(m.after) <= cycle {
		name := fmt.Sprintf("$after%d", len(m.after))
		m.after = append(m.after, m.delay(name, m.after[len(m.after)-1]))
	}
	return m.after[max(cycle, 0)]
}

// Before returns the value that a term had so many cycles earlier, which is zero before cycle 0.
func (m *Model) Before(term logic.Term, cycles int) logic.Term {
	for range cycles {
		if m.before[term] == logic.None {
			m.before[term] = m.delay(fmt.Sprintf("$before%d", len(m.before)+1), term)
		}
		term = m.before[term]
	}
	return term
}

// Ever returns the condition that another one has held in some earlier cycle.
func (m *Model) Ever(condition logic.Term) logic.Term {
	ever := m.delay(fmt.Sprintf("$ever%d", len(m.System.State)), condition)
	m.System.State[len(m.System.State)-1].Next = m.System.Store.Or(ever, condition)
	return ever
}

func (m *Model) delay(name string, term logic.Term) logic.Term {
	store := m.System.Store
	symbol := store.NewVar(name, store.Sort(term))
	zero := graph.ConstTerm(store, bitvec.New(0, max(1, store.Info(store.Sort(term)).Width)))
	m.System.State = append(m.System.State, system.Variable{Symbol: symbol, Init: zero, Next: term, Role: system.Delay})
	return symbol
}

// Watch adds the monitor of a property, whose attempts start in the cycles from a given one on, and returns its events.
func (m *Model) Watch(p *monitor.Monitor, from int) temporal.Events {
	prefix := "$"
	if count := len(m.System.Properties); count > 0 {
		prefix = fmt.Sprintf("$property%d_", count+1)
	}
	return p.Watch(m.System, prefix, temporal.Monitor{}, m.After(from), m.Term)
}

// Values gives the value of a term over the system's symbols at a step, as trace.Trace.Eval does.
type Values func(step int, term logic.Term) (logic.Value, error)

// Stimulus returns base, changed to agree in the cone with a run of the system of the same length. Values of
// Unknown nodes stay marked as unknown, since no test bench can drive them. base must leave nothing out.
func (m *Model) Stimulus(base replay.Stimulus, values Values) (replay.Stimulus, error) {
	g, store := m.Graph, m.System.Store
	var failure error
	value := func(step int, term logic.Term) bitvec.Value {
		v, err := values(step, term)
		if err != nil {
			failure = err
			return bitvec.Value{}
		}
		return graph.ValueOf(store, v)
	}
	stimulus := base.Resized(len(base.Cycles))
	for _, n := range m.Cone.States {
		if g.Memory(n) == nil {
			stimulus.Start[n] = value(0, m.Term(n))
		}
	}
	reads := slices.DeleteFunc(slices.Clone(m.Cone.Nodes), func(n graph.Node) bool { return g.At(n).Op != graph.Read })
	for cycle, leaves := range stimulus.Cycles {
		for _, n := range m.Cone.Inputs {
			leaves[n] = value(cycle, m.Term(n))
		}
		for _, n := range m.Cone.Unknowns {
			leaves[n] = value(cycle, m.Term(n)).Doubted()
		}
		for _, n := range reads { // no other word of a memory's start state matters
			memory, address := g.Memory(g.At(n).Arguments[0]).Node, value(cycle, m.Term(g.At(n).Arguments[1]))
			if failure == nil {
				word := value(0, store.Select(m.Term(memory), graph.ConstTerm(store, address)))
				stimulus.Memories[memory].Set(address.Uint64(), word)
			}
		}
	}
	return stimulus, failure
}

// Contents returns a term for an array that holds the words of a memory, known or not, and otherwise zeros.
func Contents(store *logic.Store, g *graph.Graph, array graph.Node, memory *bitvec.Memory) logic.Term {
	term := store.ConstArray(g.Sort(store, array), graph.ConstTerm(store, bitvec.New(0, g.Width(array))))
	for address, word := range memory.Words() {
		if word.True() {
			index := g.Memory(array).AddressTerm(store, address)
			term = store.Update(term, []logic.Term{index}, graph.ConstTerm(store, word))
		}
	}
	return term
}
