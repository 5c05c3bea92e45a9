package lower

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"assay/engines/base/source"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/slang"
)

// Caveats are first attached to statements, signals and registers. Linking hands them to the nodes that stand for those.

// A caveat is a graph.Caveat that lapses if a value turns out to be constant.
type caveat struct {
	graph.Caveat
	unlessConstant node
}

// caveats is what lowering records for them.
type caveats struct {
	ofStatement   map[graph.StatementID][]caveat
	ofSignal      map[int][]caveat     // they apply to its registers, and wherever it is assigned
	free          map[graph.Cause]bool // those of the Unknown nodes that are no X
	hidden        map[string][]region  // what translate_off hides, by file
	clockedBlocks []*clockedBlock
	resetEvents   []resetEvent
}

func newCaveats() caveats {
	return caveats{
		ofStatement: map[graph.StatementID][]caveat{}, ofSignal: map[int][]caveat{},
		free: map[graph.Cause]bool{}, hidden: map[string][]region{},
	}
}

func hazard(at source.Position, message string) caveat {
	return caveat{Caveat: graph.Caveat{Cause: graph.Cause{Position: at, Message: message}, Hazard: true}}
}

func disclosure(at source.Position, message string) caveat {
	return caveat{Caveat: graph.Caveat{Cause: graph.Cause{Position: at, Message: message}}}
}

func (l *lowering) noteStatement(statement graph.StatementID, c caveat) {
	if statement != 0 {
		l.ofStatement[statement] = append(l.ofStatement[statement], c)
	}
}

func (l *lowering) noteSignal(v *variable, c caveat) {
	if !slices.Contains(l.ofSignal[v.signal], c) {
		l.ofSignal[v.signal] = append(l.ofSignal[v.signal], c)
	}
}

// noting gives a caveat to each statement that lower records.
func (p *process) noting(c caveat, lower func()) {
	first := len(p.graph.Statements)
	lower()
	for statement := first; statement < len(p.graph.Statements); statement++ {
		p.noteStatement(graph.StatementID(statement), c)
	}
}

const delayMessage = "delays, such as this one, are taken to end before the next clock edge"

func (l *lowering) delayDisclosure(delay *slang.Node) caveat {
	return disclosure(l.tree.Position(delay), delayMessage)
}

// isDelayed reports whether an assignment, or the net that it drives, has a delay.
func (l *lowering) isDelayed(assign graph.Definition) bool {
	noted := slices.Concat(l.ofStatement[assign.Statement], l.ofSignal[int(assign.Index)])
	return slices.ContainsFunc(noted, func(c caveat) bool { return c.Message == delayMessage || c.Message == pathDelayMessage })
}

// delayed lowers an assignment or a gate that may have a delay.
func (p *process) delayed(delay *slang.Node, lower func()) {
	if delay == nil {
		lower()
		return
	}
	p.noting(p.delayDisclosure(delay), lower)
}

// expressionStatement lowers an assignment or a call that stands as a statement.
func (p *process) expressionStatement(n *slang.Node) {
	lower := func() { p.effect(n) }
	delay := n.Child("timingControl")
	if n.Is("isNonBlocking") && p.mayBeOvertaken(n) {
		const message = "an earlier assignment to this has another delay, so in simulation it may act last; synthesis ignores delays"
		lower = func() { p.noting(hazard(p.tree.Position(n), message), func() { p.effect(n) }) }
	}
	if delay == nil || n.Is("isNonBlocking") {
		p.delayed(delay, lower)
		return
	}
	// The block is suspended, so the delay bears on all else that it does too.
	p.suspension = delay
	lower()
}

// mayBeOvertaken reports whether the process has scheduled, with another delay, a write to what a nonblocking assignment writes.
func (p *process) mayBeOvertaken(assignment *slang.Node) (overtaken bool) {
	delay := assignment.Child("timingControl")
	if delay == nil && len(p.scheduled) == 0 {
		return false
	}
	amount := func(delay *slang.Node) string {
		return cmp.Or(delay.Child("expr").Text("constant"), delay.Child("expr").Text("value"), delay.Child("expr").Text("symbol"))
	}
	p.eachRoot(assignment.Child("left"), func(v *variable) {
		pending := v.isMemory() || len(p.frame.get(slot{v, true})) > 0
		for _, earlier := range p.scheduled[v] {
			overtaken = overtaken || pending && earlier != amount(delay)
		}
		if delay != nil && !slices.Contains(p.scheduled[v], amount(delay)) {
			p.scheduled[v] = append(p.scheduled[v], amount(delay))
		}
	})
	return overtaken
}

// noteSuspension marks the statements from first on, if a blocking assignment among them has a delay.
func (p *process) noteSuspension(first int) {
	if p.suspension == nil {
		return
	}
	c := hazard(p.tree.Position(p.suspension),
		"in simulation this delay suspends the block, which then misses changes and reads later values; synthesis ignores it")
	for statement := first; statement < len(p.graph.Statements); statement++ {
		p.noteStatement(graph.StatementID(statement), c)
	}
}

// noteStore deals with what is special about an initial value, and about a write that may be out of range.
func (p *process) noteStore(to place, value node, statement graph.StatementID) {
	v := to.variable
	p.hasBlocked = p.hasBlocked || !v.local && p.graph.Statements[statement].Kind == graph.Blocking
	if p.kind == initial {
		p.noteStart(v, value)
		p.noteHiddenStart(v)
	} else if v.isMemory() && (len(to.selections) > 0 || to.width < p.width(v.wire)) {
		v.partlyWritten = true
	}
	switch {
	case !v.isMemory():
	case p.kind == initial:
		p.judgeStart(v, value, p.guard, to.address, to.valid)
		for _, s := range to.selections {
			p.judgeStart(v, s.position)
		}
	case !p.allOnes(to.valid):
		c := disclosure(p.tree.Position(to.at), "a write to "+v.name+" with an index out of range is taken to do nothing, "+
			"as in simulation; hardware may write another word")
		c.unlessConstant = to.valid
		p.noteStatement(statement, c)
	}
}

// A region is a stretch of lines.
type region struct{ first, last int }

func (r region) holds(line int) bool { return r.first <= line && line <= r.last }

// simulationOnly returns the regions of a file between the comments translate_off and translate_on.
func simulationOnly(text string) (regions []region) {
	if !strings.Contains(text, "_off") {
		return nil
	}
	pragma := regexp.MustCompile(`(?://|/\*)\s*\w+\s+(?:translate|synthesis)_(off|on)\b`)
	number, open := 0, false
	for line := range strings.Lines(text) {
		number++
		if open {
			regions[len(regions)-1].last = number
		}
		for _, match := range pragma.FindAllStringSubmatch(line, -1) {
			if match[1] == "off" && !open {
				regions = append(regions, region{number, number})
			}
			open = match[1] == "off"
		}
	}
	return regions
}

// hiddenFromSynthesis returns the disclosure for code at a position, if it follows a translate_off.
func (l *lowering) hiddenFromSynthesis(at source.Position) (caveat, bool) {
	regions, found := l.hidden[at.File]
	if !found {
		regions = simulationOnly(l.tree.Used()[at.File].Text)
		l.hidden[at.File] = regions
	}
	for _, r := range regions {
		if r.holds(at.Line) {
			start := source.Position{File: at.File, Line: r.first, Column: 1}
			return disclosure(start, "the result rests on code that translate_off hides from synthesis"), true
		}
	}
	return caveat{}, false
}

// noteHiddenStatements discloses the statements that synthesis does not see.
func (l *lowering) noteHiddenStatements() {
	for id, statement := range l.graph.Statements {
		c, hidden := l.hiddenFromSynthesis(statement.Span.Start)
		if hidden && statement.Kind != graph.Condition {
			l.noteStatement(graph.StatementID(id), c)
		}
	}
}

// noteHiddenStart discloses that a variable's initial value comes from code that synthesis does not see.
func (p *process) noteHiddenStart(v *variable) {
	if v.local {
		return
	}
	if c, hidden := p.hiddenFromSynthesis(p.tree.Position(p.current)); hidden {
		p.noteSignal(v, c)
	}
}

// tagConstants gives a statement to each variable that has only an initial value, if a caveat may hang on that.
// The value would otherwise be folded away, and the caveat with it.
func (l *lowering) tagConstants() {
	for _, v := range l.declared {
		constant := len(v.drivers) == 0 && v.wire != graph.None && !v.isMemory() && v.initial.Mask().Not().True()
		if !constant || len(l.ofSignal[v.signal]) == 0 && len(v.starters) == 0 {
			continue
		}
		l.graph.Statements = append(l.graph.Statements, graph.Statement{Kind: graph.Continuous, Span: v.span()})
		value := l.make(graph.Definition{
			Op: graph.Assign, Width: int32(v.typ.width), Index: int32(v.signal),
			Statement: graph.StatementID(len(l.graph.Statements) - 1), Arguments: [4]node{l.fromValue(v.initial, v.position)},
		})
		v.drivers = append(v.drivers, driver{segment{0, v.typ.width, value}, v.position})
	}
}

// attachCaveats fills Graph.Caveats, once all else is linked.
func (k *linker) attachCaveats() {
	g := k.graph
	attach := func(n int, list []caveat) {
		for _, c := range list {
			if c.unlessConstant == graph.None || !k.isKnown(k.copy(c.unlessConstant)) {
				g.Caveats[node(n)] = append(g.Caveats[node(n)], c.Caveat)
			}
		}
	}
	for n, d := range k.nodes {
		attach(n, k.ofStatement[d.Statement])
		switch d.Op {
		case graph.Assign:
			attach(n, k.ofSignal[int(d.Index)])
		case graph.State:
			attach(n, k.ofSignal[g.Registers[d.Index].Signal])
		case graph.Unknown:
			if cause := g.Causes[d.Index]; !k.free[cause] {
				const message = "an X, such as may arise here, is taken as any pattern of 0 and 1; " +
					"a four-state simulator keeps it, and may fail an assertion on it"
				attach(n, []caveat{disclosure(cause.Position, message)})
			}
		}
	}
}

// discloseReading says what users must know of how a linked property is read.
func (k *linker) discloseReading(property *graph.Property, instance string) {
	disclose := func(message string) {
		property.Disclosures = append(property.Disclosures, graph.Cause{Position: property.Span.Start, Message: message})
	}
	undelayed := func(n node) node { // with a tick, each condition is that of the step before
		if d := k.nodes[n]; k.options.Timing == graph.Steps && property.Tick != graph.None && d.Op == graph.State {
			return k.graph.Registers[d.Index].Next
		}
		return n
	}
	if register := k.find(undelayed(property.Disable), isState); register != graph.None {
		disclose("disable iff is sampled before the clock edge, like the rest; a simulator reads " +
			k.graph.Registers[k.nodes[register].Index].Name + " after it")
	}
	if property.Kind != graph.Assume || instance == "" {
		return
	}
	for _, n := range (&graph.Property{Consequent: property.Consequent}).Nodes() {
		if port := k.find(undelayed(n), func(d *graph.Definition) bool { return k.isDrivenPort(d, instance) }); port != graph.None {
			disclose("this assumption constrains " + k.graph.Signals[k.nodes[port].Index].Name +
				", which the design drives, so it also rules out runs in which the design gets that wrong")
			return
		}
	}
}

// isDrivenPort reports whether a node connects an input of an instance to anything that depends on registers.
func (k *linker) isDrivenPort(d *graph.Definition, instance string) bool {
	if d.Op != graph.Assign || k.graph.Statements[d.Statement].Kind != graph.Connection {
		return false
	}
	port, inInstance := strings.CutPrefix(k.graph.Signals[d.Index].Name, instance+".")
	return inInstance && !strings.Contains(port, ".") && k.find(d.Arguments[0], isState) != graph.None
}

func isState(d *graph.Definition) bool { return d.Op == graph.State }

// find returns the nearest node with a quality among a node and all that it is computed from within a cycle, or None.
func (b *builder) find(root node, wanted func(*graph.Definition) bool) node {
	if root == graph.None {
		return graph.None
	}
	seen := map[node]bool{root: true}
	for queue := []node{root}; len(queue) > 0; queue = queue[1:] {
		d := &b.nodes[queue[0]]
		if wanted(d) {
			return queue[0]
		}
		for _, argument := range d.Args() {
			if !seen[argument] {
				seen[argument] = true
				queue = append(queue, argument)
			}
		}
	}
	return graph.None
}
