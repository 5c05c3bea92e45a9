package replay

import (
	"math/bits"
	"slices"

	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
)

// A circuit is what all machines for one graph and clock share.
type circuit struct {
	*graph.Graph
	clock     graph.Clock
	users     []graph.Node // those of node n are users[firstUser[n]:firstUser[n+1]]
	firstUser []int32
	leaves    []graph.Node   // the inputs and the unknowns
	writes    [][]graph.Node // by register: a memory's, oldest first
}

func newCircuit(g *graph.Graph, clock graph.Clock) *circuit {
	c := &circuit{Graph: g, clock: clock, firstUser: make([]int32, len(g.Nodes)+1), writes: make([][]graph.Node, len(g.Registers))}
	for n := range g.Nodes {
		for _, argument := range g.Nodes[n].Args() {
			c.firstUser[argument]++
		}
		if op := g.Nodes[n].Op; (op == graph.Input || op == graph.Unknown) && graph.Node(n) != clock.Node {
			c.leaves = append(c.leaves, graph.Node(n))
		}
	}
	for n := range g.Nodes {
		c.firstUser[n+1] += c.firstUser[n]
	}
	c.users = make([]graph.Node, c.firstUser[len(g.Nodes)])
	for n := range g.Nodes {
		for _, argument := range g.Nodes[n].Args() {
			c.firstUser[argument]--
			c.users[c.firstUser[argument]] = graph.Node(n)
		}
	}
	for i, register := range g.Registers {
		for n := register.Next; g.At(n).Op == graph.Write; n = g.At(n).Arguments[0] {
			c.writes[i] = append(c.writes[i], n)
		}
		slices.Reverse(c.writes[i])
	}
	return c
}

// follows reports whether the register is modelled on the circuit's clock. Others are always unknown.
func (c *circuit) follows(register *graph.Register) bool {
	return (register.Clock == c.clock || register.Clock == graph.Clock{}) && c.At(register.Next).Op != graph.Refused
}

// A machine holds one cycle. It computes again only the nodes whose arguments changed.
type machine struct {
	*circuit
	values   []bitvec.Value
	memories []*bitvec.Memory // by register
	stale    []uint64         // a bit for each node
	next     []bitvec.Value   // by register, during an edge
	written  []write          // by the last edge
}

type write struct {
	register              int
	enable, address, word bitvec.Value
}

// newMachine returns a machine in the initial state, with unknown inputs.
func newMachine(c *circuit) *machine {
	m := &machine{
		circuit: c, values: make([]bitvec.Value, len(c.Nodes)), memories: make([]*bitvec.Memory, len(c.Registers)),
		stale: make([]uint64, (len(c.Nodes)+63)/64), next: make([]bitvec.Value, len(c.Registers)),
	}
	for n := 1; n < len(c.Nodes); n++ {
		switch d := &c.Nodes[n]; {
		case d.Op == graph.Const:
			m.values[n] = c.Constants[d.Index]
		case d.Op <= graph.Refused:
			m.values[n] = bitvec.Unknown(int(d.Width))
		default:
			m.stale[n/64] |= 1 << (n % 64)
		}
	}
	for i := range c.Registers {
		switch register := &c.Registers[i]; {
		case register.Words == 0 && c.follows(register):
			m.values[register.Node] = register.Initial
		case register.Words > 0:
			m.memories[i] = bitvec.NewMemory(c.Width(register.Node))
			for address, word := range register.Contents.Words() { // Clone would write to the shared graph
				if c.follows(register) {
					m.memories[i].Set(address, word)
				}
			}
		}
	}
	return m
}

func (m *machine) touch(n graph.Node) {
	for _, user := range m.users[m.firstUser[n]:m.firstUser[n+1]] {
		m.stale[user/64] |= 1 << (user % 64)
	}
}

// set gives a node a value, and reports whether that changed it.
func (m *machine) set(n graph.Node, value bitvec.Value) bool {
	if m.values[n].Same(value) {
		return false
	}
	m.values[n] = value
	m.touch(n)
	return true
}

func (m *machine) setWord(register int, address uint64, word bitvec.Value) {
	m.memories[register].Set(address, word)
	m.touch(m.Registers[register].Node)
}

// settle brings every node up to date. Users come after their arguments, so one pass does it.
func (m *machine) settle() {
	for i := range m.stale {
		for m.stale[i] != 0 {
			n := graph.Node(i*64 + bits.TrailingZeros64(m.stale[i]))
			m.stale[i] &= m.stale[i] - 1
			switch d := &m.Nodes[n]; d.Op {
			case graph.Write:
				m.touch(n)
			case graph.Read:
				m.set(n, m.read(d.Arguments[0], m.values[d.Arguments[1]]))
			default:
				m.set(n, d.Compute(m.values))
			}
		}
	}
}

func (m *machine) read(memory graph.Node, address bitvec.Value) bitvec.Value {
	d := m.At(memory)
	if d.Op == graph.State {
		word := m.memories[d.Index].At(address.Uint64())
		if !address.Known() {
			return word.Doubted()
		}
		return word
	}
	hit := m.values[d.Arguments[1]].And(m.values[d.Arguments[2]].Equal(address))
	return hit.Choose(m.values[d.Arguments[3]], m.read(d.Arguments[0], address))
}

// edge takes a settled machine to the start of the next cycle.
func (m *machine) edge() {
	m.written = m.written[:0]
	for i := range m.Registers {
		switch register := &m.Registers[i]; {
		case !m.follows(register):
			m.next[i] = bitvec.Unknown(m.Width(register.Node))
		case register.Words == 0:
			m.next[i] = m.values[register.Next]
		default:
			for _, n := range m.writes[i] {
				arguments := &m.At(n).Arguments
				if enable := m.values[arguments[1]]; enable.True() || !enable.Known() {
					m.written = append(m.written, write{i, enable, m.values[arguments[2]], m.values[arguments[3]]})
				}
			}
		}
	}
	for i := range m.Registers {
		if m.memories[i] == nil {
			m.set(m.Registers[i].Node, m.next[i])
		}
	}
	for _, w := range m.written {
		memory := m.memories[w.register]
		m.setWord(w.register, w.address.Uint64(), w.enable.Choose(w.word, memory.At(w.address.Uint64())))
		if !w.address.Known() {
			memory.Doubt()
		}
	}
}

// A snapshot is the leaves of a machine.
type snapshot struct {
	values   []bitvec.Value // of circuit.leaves, and then of the registers
	memories []*bitvec.Memory
}

func cloneMemories(memories []*bitvec.Memory) []*bitvec.Memory {
	clones := make([]*bitvec.Memory, len(memories))
	for i, memory := range memories {
		if memory != nil {
			clones[i] = memory.Clone()
		}
	}
	return clones
}

func (m *machine) snapshot() snapshot {
	values := make([]bitvec.Value, 0, len(m.leaves)+len(m.Registers))
	for _, n := range m.leaves {
		values = append(values, m.values[n])
	}
	for i := range m.Registers {
		values = append(values, m.values[m.Registers[i].Node])
	}
	return snapshot{values, cloneMemories(m.memories)}
}

func (m *machine) restore(s snapshot) {
	for i, n := range m.leaves {
		m.set(n, s.values[i])
	}
	m.memories = cloneMemories(s.memories)
	for i := range m.Registers {
		m.values[m.Registers[i].Node] = s.values[len(m.leaves)+i]
		m.touch(m.Registers[i].Node)
	}
}
