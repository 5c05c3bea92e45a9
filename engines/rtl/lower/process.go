package lower

import (
	"slices"

	"assay/engines/rtl/graph"
	"assay/engines/rtl/slang"
)

type processKind uint8

const (
	combinational processKind = iota // also an assign, a gate or a port connection
	clocked
	initial
)

// A process is the symbolic execution of one always block, or of anything else that drives signals.
type process struct {
	*lowering
	*item
	frame   *frame
	guard   node
	clock   graph.Clock
	current *slang.Node // the statement

	clockGate   node // the condition after the iff of the clock, or None
	testedGates map[gatedClock]node
	offClock    bool // see betweenTicks

	jumps    []*jump
	notLeft  map[node][]*variable // the flags that each test made by proceed found clear
	result   *variable            // of the function that is running
	calls    []*slang.Node        // the subroutines that are running
	nesting  int
	counting bool // in the header of a for loop, whose constants get no tags
	bounding bool // in the condition of a loop
	matching bool // in a case label or a member of a set, which is evaluated only if no earlier one matches
	argument node // what slang's EmptyArgument or LValueReference stands for
	sampling bool // in a concurrent assertion or $past, which do not see the assignments of this cycle
	property *graph.Property

	reporting  bool // in the action for a failed assertion, where $error only reports that
	hasCalled  bool // it has inlined a subroutine
	hasBlocked bool // it has assigned a signal with =
	asBlock    *clockedBlock
	lateness   *slang.Node            // a delay that an initial block has passed
	suspension *slang.Node            // the delay of a blocking assignment
	scheduled  map[*variable][]string // the delays of the nonblocking assignments so far

	mixed    map[*variable]node // for one with both kinds of assignment, a wire for what the blocking ones leave
	versions map[*variable]node // of memories, after this process's blocking writes
	writes   []memoryWrite
	pending  []*variable // the memories to which an initial block has made nonblocking writes
}

type memoryWrite struct {
	*variable
	node node
}

// A refusal is the panic that gives up on one process.
type refusal struct {
	at      *slang.Node // the current statement, if nil
	message string
}

// run lowers an item. If that fails, all that it assigns is refused.
func (l *lowering) run(it *item) {
	p := &process{
		lowering: l, item: it, frame: &frame{}, guard: l.bit(true), current: it.node,
		versions: map[*variable]node{}, notLeft: map[node][]*variable{}, scheduled: map[*variable][]string{},
	}
	properties, nodes, statements := len(l.graph.Properties), len(l.nodes), len(l.graph.Statements)
	failure := p.attempt(func() {
		requireKnown(it.reach...)
		it.lower(p)
		p.noteStaleReads(nodes)
		p.noteSuspension(statements)
		p.commit()
	})
	if failure != nil {
		l.graph.Properties = l.graph.Properties[:properties]
		l.refuseItem(it, failure)
	}
}

// attempt returns the refusal that ends lower, if any, and then puts the process back where it was.
func (p *process) attempt(lower func()) (failure *refusal) {
	saved := *p
	defer func() {
		switch recovered := recover().(type) {
		case nil:
		case refusal:
			if !recovered.at.HasPosition() {
				recovered.at = p.current
			}
			*p, failure = saved, &recovered
		default:
			panic(recovered)
		}
	}()
	lower()
	return nil
}

// refuseItem refuses all that an item assigns and checks.
func (l *lowering) refuseItem(it *item, failure *refusal) {
	for _, target := range l.targets(it.reach...) {
		target.refuse(l.tree.Position(failure.at), target.name+" is not modelled: "+failure.message)
	}
	for _, c := range l.checks(it.reach...) {
		if isAssertion(c.node) || !l.options.Yosys {
			l.newProperty(c, it.scope).Err = l.tree.Error(failure.at, failure.message)
		}
	}
	for _, n := range it.reach {
		l.abandoned[n] = true
	}
}

// statement records an execution of a piece of source under the current guard.
func (p *process) statement(kind graph.StatementKind, at *slang.Node) graph.StatementID {
	if p.kind == initial {
		return 0
	}
	if !at.HasPosition() {
		at = p.current
	}
	statement := graph.Statement{Kind: kind, Instance: p.scope.instance, Guard: p.guard}
	statement.Span.Start, statement.Span.End = p.tree.Span(at)
	p.graph.Statements = append(p.graph.Statements, statement)
	return graph.StatementID(len(p.graph.Statements) - 1)
}

// test tags a condition, unless it is a plain constant.
func (p *process) test(condition node, at *slang.Node) test {
	if p.isConst(condition) || p.kind == initial {
		return test{value: condition}
	}
	statement := p.statement(graph.Condition, at)
	d := graph.Definition{Op: graph.Test, Width: int32(p.width(condition)), Statement: statement, Arguments: [4]node{condition}}
	return test{p.make(d), statement}
}

// read returns bits of a variable as the process sees them now.
func (p *process) read(v *variable, low, width int) node {
	var assigned segments
	if !p.sampling || v.local {
		assigned = p.frame.get(slot{variable: v})
	}
	if p.property != nil && !v.local && !slices.Contains(p.property.Signals, v.signal) {
		p.property.Signals = append(p.property.Signals, v.signal)
	}
	value := p.gather(assigned, low, width, func(low, width int) node { return p.before(v, low, width) })
	p.noteLateRead(v, value)
	if v.local && !v.isAssertionLocal() && len(p.calls) == 0 && p.current.Kind() == "ConcurrentAssertion" && !p.isKnown(value) {
		panic(refusal{message: "an attempt would keep the first value of the automatic variable " + v.name + ", which is not modelled"})
	}
	return value
}

// before returns bits of a variable that the process has not assigned.
func (p *process) before(v *variable, low, width int) node {
	switch {
	case v.isJump:
		return p.bit(false)
	case v.local:
		return p.unknown(width, v.position, v.name+" is read before it is assigned")
	case p.kind == initial:
		return p.atStart(v, low, width)
	}
	return p.extract(v.wire, low, width)
}

// held returns the bits that a slot keeps where a statement does not assign them.
func (p *process) held(s slot, low, width int, statement graph.StatementID) node {
	switch {
	case s.deferred && p.mixed[s.variable] != graph.None:
		return p.extract(p.mixed[s.variable], low, width)
	case p.kind != combinational || s.local:
		return p.before(s.variable, low, width)
	case p.options.Timing != graph.Cycles:
		return p.latch(s.variable, low, width)
	}
	return p.refused(width, p.graph.Statements[statement].Span.Start,
		s.name+" keeps its value on some path through here, which makes a latch; a latch has no meaning in cycles of one clock")
}

// commit makes what a combinational or an initial process assigned drive the variables.
func (p *process) commit() {
	for v, list := range p.outcomes {
		for _, s := range list {
			switch p.kind {
			case combinational:
				v.drivers = append(v.drivers, driver{s, p.tree.Position(p.node)})
			case initial:
				p.commitStart(v, s)
			}
		}
	}
}

// outcomes yields each variable that was assigned, with its bits once the nonblocking assignments have acted.
func (p *process) outcomes(yield func(*variable, segments) bool) {
	seen := map[*variable]bool{}
	for _, s := range p.frame.order {
		if s.local || seen[s.variable] {
			continue
		}
		seen[s.variable] = true
		list := p.frame.get(slot{s.variable, false})
		if wire := p.mixed[s.variable]; wire != graph.None {
			p.wires[p.nodes[wire].Index].value = p.read(s.variable, 0, s.typ.width)
		}
		if deferred := p.frame.get(slot{s.variable, true}); list == nil {
			list = deferred
		} else {
			for _, later := range deferred {
				list = p.overwrite(list, later)
			}
		}
		if !yield(s.variable, list) {
			return
		}
	}
}
