package graph

import (
	"slices"

	"assay/engines/temporal"
)

// A PropertyKind says what is to be done with a property.
type PropertyKind uint8

// The kinds of property. A restrict is an Assume.
const (
	Assert PropertyKind = iota
	Assume
	Cover
)

// String returns the keyword of the kind.
func (k PropertyKind) String() string { return [...]string{"assert", "assume", "cover"}[k] }

// A Property is an assertion, an assumption or a cover:
//
//	@(Clock) disable iff (Disable) Antecedent |-> Consequent
//
// a |=> b is held as a |-> 1 ##1 b, and a |-> b |-> c as a ##0 b |-> c. An
// immediate assertion has the guard under which it executes as its antecedent.
// A cover has no antecedent: it is hit when its Consequent, which starts with that guard, has come to hold.
type Property struct {
	Name string // its label, with the instance's path; or else file:line; or the text, if it was given as text
	Text string
	Span Span
	Kind PropertyKind
	// Instance is the path of the instance in which it stands. Labelled says that it has a label, and Restrict that it is a restrict.
	Instance           string
	Labelled, Restrict bool
	// Implicit is set if the source states it without an assert: by $error, $fatal, unique or priority.
	Implicit bool
	// Initial is set if it stands in an initial block, and so has one attempt, in cycle 0.
	Initial bool
	// Clock is zero if the text names none and there is no default clocking: any clock will do.
	Clock Clock
	// Tick is None, unless the clock has an iff or the graph is one of Steps.
	// The property then advances only in the steps in which this bit is set.
	// In any other step no attempt starts, moves on or ends, but Disable still abandons those that are under way.
	Tick       Node
	Disable    Node     // one bit, or None
	Antecedent *Formula // a sequence, or nil if there is no implication
	Consequent *Formula
	Signals    []int // in Graph.Signals: those that its text names
	// Disclosures say what users must be told of how the property itself is read. Those of its cone are in the Cone.
	Disclosures []Cause
	// Err is set, and the sequences are not, if the property uses what is not supported.
	Err error
}

// An Omission is an assert, assume, cover, bind or defparam of the sources that has no counterpart in the graph.
// One that became a Property is not among them, even if the Property has an Err.
type Omission struct {
	Cause
	Keyword string // one of those, or such a word as $error, unique or illegal_bins
	// Harmless is set if it is no part of the elaborated design, as in a module that is not instantiated.
	// It is then only listed. Any other leaves a check of the whole design unknown.
	Harmless bool
}

// A Formula is a sequence or a property whose atoms are nodes. A local variable is an Unknown that nothing else reads.
type Formula = temporal.Formula[Node]

// Nodes returns the nodes that the property reads.
func (p *Property) Nodes() []Node {
	var nodes []Node
	for _, n := range [...]Node{p.Tick, p.Disable} {
		if n != None {
			nodes = append(nodes, n)
		}
	}
	return slices.Concat(nodes, p.Antecedent.Atoms(), p.Consequent.Atoms())
}

// Replace puts another node in the place of each that the property reads.
func (p *Property) Replace(with func(Node) Node) {
	for _, n := range [...]*Node{&p.Tick, &p.Disable} {
		if *n != None {
			*n = with(*n)
		}
	}
	p.Antecedent, p.Consequent = p.Antecedent.Replace(with), p.Consequent.Replace(with)
}

// IsTemporal reports whether an attempt can last for more than one cycle.
func (p *Property) IsTemporal() bool { return p.Antecedent.Lasts() || p.Consequent.Lasts() }

// Locals returns the nodes that stand for the property's local variables.
func (p *Property) Locals() []Node {
	return (&Formula{First: p.Antecedent, Second: p.Consequent}).Locals()
}

// History returns how many cycles a node looks back through $past, $rose, $fell and $stable.
func (g *Graph) History(n Node) int {
	depths := map[Node]int{}
	var depth func(Node) int
	depth = func(n Node) int {
		deepest, seen := depths[n]
		if seen {
			return deepest
		}
		depths[n] = 0 // a gated $past holds its own value
		d := g.At(n)
		if d.Op == State && g.Registers[d.Index].Past && !g.Registers[d.Index].Internal {
			deepest = 1 + depth(g.Registers[d.Index].Next)
		}
		for _, argument := range d.Args() {
			deepest = max(deepest, depth(argument))
		}
		depths[n] = deepest
		return deepest
	}
	return depth(n)
}

// Walk visits each node once, depth first, from the property's own. A visit returns the nodes to go on to.
func (p *Property) Walk(visit func(Node) []Node) {
	seen := map[Node]bool{}
	for stack := p.Nodes(); len(stack) > 0; {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if !seen[n] {
			seen[n] = true
			stack = append(stack, visit(n)...)
		}
	}
}
