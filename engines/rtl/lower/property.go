package lower

import (
	"slices"
	"strings"

	"assay/engines/rtl/graph"
	"assay/engines/rtl/slang"
	"assay/engines/temporal"
)

// This file lowers the bodies of concurrent assertions. Their sequences are in sequence.go, and their local variables in local.go.

// text returns the source of a node on one line.
func (l *lowering) text(n *slang.Node) string {
	return strings.Join(strings.Fields(l.tree.Source(n)), " ")
}

// instanceIn returns the use of a named property or sequence that a node is, or nil. Slang has given its body the arguments.
func instanceIn(n *slang.Node) *slang.Node {
	if n.Kind() == "Simple" && n.Child("repetition") == nil && n.Child("expr").Kind() == "AssertionInstance" {
		return n.Child("expr")
	}
	return nil
}

// propertyHead takes the clock and the disable condition from the top of a property, or else from the scope's defaults.
func (p *process) propertyHead(n *slang.Node) {
	var clock *slang.Node
	disable := p.scope.disable
	for ; n != nil; n = underHead(n) {
		switch n.Kind() {
		case "Clocking":
			if event := n.Child("clocking"); !isInferred(event) || p.scope.host != nil {
				clock = event
			}
		case "DisableIff":
			disable = n.Child("condition")
		}
	}
	if clock == nil && p.clock.Node == graph.None {
		clock = p.scope.clocking
	}
	if clock != nil {
		p.property.Clock, p.property.Tick = p.propertyClock(clock)
	} else {
		p.property.Tick = p.clockGate
	}
	if isInferred(disable) {
		disable = p.scope.inferred(disable, func(s *scope) *slang.Node { return s.disable })
	}
	if disable != nil {
		p.property.Disable = p.truth(p.betweenTicks(p.expression, disable))
	}
}

// underHead returns what a clock, a disable iff or a name stands over, and for any other node nil.
func underHead(n *slang.Node) *slang.Node {
	if n.Kind() == "Clocking" || n.Kind() == "DisableIff" {
		return n.Child("expr")
	}
	return instanceIn(n).Child("body")
}

// propertyClock returns the clock of a clocking event, and the condition after its iff or None.
func (p *process) propertyClock(event *slang.Node) (clock graph.Clock, gate node) {
	if isInferred(event) {
		inferred := p.scope.inferred(event, func(s *scope) *slang.Node { return s.clocking })
		if inferred == nil {
			panic(refusal{event, "no default clocking gives $inferred_clock a value"})
		}
		event = inferred
	}
	named := event
	if block := p.tree.Resolve(event.Child("expr"), "symbol"); block.Kind() == "ClockingBlock" {
		event = block.Child("event")
	}
	if event.Child("expr").Text("subroutine") == "$global_clock" {
		event = p.scope.globalClocking
	}
	if named != event && isGated(named) {
		panic(refusal{named, "an iff after the name of a clocking block is not supported; put it into that block's event"})
	}
	property := p.property
	p.property = nil // the clock is not among the signals that it names
	clock = p.ungatedEdge(event)
	gate = p.testedGate(event, clock)
	p.property = property
	return clock, gate
}

// innerClock takes note of a clock within a property, which must be the only one.
func (p *process) innerClock(n *slang.Node) {
	event := n.Child("clocking")
	if isInferred(event) && p.scope.host == nil {
		return
	}
	clock, gate := p.propertyClock(event)
	if p.property.Clock.Node != graph.None && (clock != p.property.Clock || gate != p.property.Tick) {
		panic(refusal{n, "a property with two clocks is not supported"})
	}
	p.property.Clock, p.property.Tick = clock, gate
}

// propertyBody gives the property its consequent, and adds to its antecedent that of each implication at the top.
func (p *process) propertyBody(n *slang.Node) {
	for ; underHead(n) != nil; n = underHead(n) {
		p.addPremise(0, p.enter(instanceIn(n)))
	}
	p.conclude(n, 0)
}

// addPremise makes the antecedent go on with a sequence, if there is one, so many cycles after its end.
func (p *process) addPremise(delay int, sequence *graph.Formula) {
	property := p.property
	if sequence == nil {
		return
	}
	if delay > 0 && sequence.MatchesEmpty() {
		property.Antecedent, delay = p.join(property.Antecedent, delay, delay, p.anyCycle()), 0
	}
	property.Antecedent = p.join(property.Antecedent, delay, delay, sequence)
}

// conclude adds to the property what must hold delay cycles after its antecedent so far.
func (p *process) conclude(n *slang.Node, delay int) {
	property := p.property
	switch op := n.Text("op"); {
	case instanceIn(n) != nil && len(instanceIn(n).List("localVars")) == 0 && !instanceIn(n).Is("isRecursiveProperty"):
		p.conclude(underHead(n), delay)
	case op == "OverlappedImplication":
		p.addPremise(delay, p.formula(n.Child("left")))
		p.conclude(n.Child("right"), 0)
	case op == "NonOverlappedImplication":
		left := p.formula(n.Child("left"))
		if left.MatchesEmpty() { // an empty match starts the consequent at once, so the delay belongs to this sequence alone
			p.addPremise(delay, p.join(left, 1, 1, p.anyCycle()))
			p.conclude(n.Child("right"), 0)
			return
		}
		p.addPremise(delay, left)
		p.conclude(n.Child("right"), 1)
	case n.Kind() == "Conditional" && n.Child("else") == nil:
		p.addPremise(delay, p.boolean(n.Child("condition")))
		p.conclude(n.Child("if"), 0)
	default:
		consequent := p.formula(n)
		if never := consequent.First; consequent.Kind == temporal.Not && property.Kind != graph.Cover && endsInCondition(never) {
			p.addPremise(delay, never.First) // not (a ##2 b) is a |-> ##2 !b
			delay, consequent = never.Min, p.negation(never.Second)
		}
		if delay > 0 && (!consequent.IsSequence() || consequent.MatchesEmpty()) {
			property.Antecedent, delay = p.join(property.Antecedent, delay, delay, p.anyCycle()), 0
		}
		property.Consequent = p.join(nil, delay, delay, consequent)
	}
}

// endsInCondition reports whether a formula is a bounded sequence with no empty match, a fixed delay, and a condition.
func endsInCondition(f *graph.Formula) bool {
	return f.Kind == temporal.Delay && f.Min == f.Max && f.Second.Kind == temporal.Boolean && f.IsBounded() && !f.First.MatchesEmpty()
}

// nonvacuously returns the property that an implication holds and is triggered, which is what a cover asks. There may be no antecedent.
func (p *process) nonvacuously(antecedent, consequent *graph.Formula) *graph.Formula {
	if antecedent == nil {
		return consequent
	}
	triggered := &graph.Formula{Kind: temporal.FollowedBy, First: antecedent, Second: consequent}
	linear := []temporal.Kind{temporal.Boolean, temporal.Delay, temporal.Repeat, temporal.Assign}
	for part := range antecedent.Parts {
		if part.Min != part.Max || !slices.Contains(linear, part.Kind) {
			holds := &graph.Formula{Kind: temporal.Implication, First: antecedent, Second: consequent}
			return &graph.Formula{Kind: temporal.And, First: holds, Second: triggered}
		}
	}
	if consequent.IsSequence() { // the antecedent matches at most once
		return p.join(antecedent, 0, 0, consequent)
	}
	return triggered
}

// formula lowers a sequence or a property.
func (p *process) formula(n *slang.Node) *graph.Formula {
	f := &graph.Formula{Text: p.text(n)}
	switch n.Kind() {
	case "Simple", "SequenceWithMatch", "SequenceConcat", "FirstMatch":
		return p.sequence(n)
	case "Clocking":
		p.innerClock(n)
		return p.formula(n.Child("expr"))
	case "Unary":
		return p.unaryFormula(n)
	case "Binary":
		return p.binaryFormula(n)
	case "Case":
		return p.caseFormula(n)
	case "StrongWeak":
		f.Kind, f.First = temporal.Weak, p.formula(n.Child("expr"))
		if n.Text("strength") == "strong" {
			f.Kind = temporal.Strong
		}
	case "Conditional":
		return p.choice(p.boolean(n.Child("condition")), p.formula(n.Child("if")), n.Child("else"))
	case "Abort":
		if !n.Is("isSync") && p.options.Timing == graph.Steps {
			panic(refusal{n, "where time passes in steps, as with several clocks or a latch, an abort must have its sync_ form"})
		}
		f.Kind, f.Atom, f.First = temporal.Reject, p.boolean(n.Child("condition")).Atom, p.formula(n.Child("expr"))
		if n.Text("action") == "accept" {
			f.Kind = temporal.Accept
		}
	default:
		panic(refusal{n, "this part of a property (" + describe(n.Kind()) + ") is not supported here"})
	}
	return f
}

// choice returns if (condition) taken else other, where other may be missing.
func (p *process) choice(condition, taken *graph.Formula, other *slang.Node) *graph.Formula {
	if other == nil {
		return &graph.Formula{Kind: temporal.Implication, First: condition, Second: taken}
	}
	return &graph.Formula{Kind: temporal.If, Atom: condition.Atom, First: taken, Second: p.formula(other)}
}

func (p *process) caseFormula(n *slang.Node) *graph.Formula {
	selector, items := n.Child("expr"), n.List("items")
	width, signed := p.typeOf(selector).width, p.typeOf(selector).signed
	for _, item := range items {
		for _, label := range item.List("expressions") {
			width, signed = max(width, p.typeOf(label).width), signed && p.typeOf(label).signed
		}
	}
	widened := func(expression *slang.Node) node { // slang leaves each operand at its own width
		if typ := p.typeOf(expression); typ.signed && !signed && typ.width < width {
			if contextOperands(expression) != nil {
				panic(refusal{expression, "this signed expression is narrower than others of an unsigned case; cast it"})
			}
			return p.resize(p.expression(expression), width, false)
		}
		return p.sized(expression, width)
	}
	if len(items) == 0 {
		return p.formula(n.Child("defaultCase"))
	}
	value := widened(selector)
	var chain *graph.Formula
	for _, item := range slices.Backward(items) {
		matches := p.bit(false)
		for _, label := range item.List("expressions") {
			matches = p.or(matches, p.equal(value, widened(label)))
		}
		if body := p.formula(item.Child("body")); chain == nil {
			chain = p.choice(temporal.Test(matches, ""), body, n.Child("defaultCase"))
		} else {
			chain = &graph.Formula{Kind: temporal.If, Atom: matches, First: body, Second: chain}
		}
	}
	return chain
}

func (p *process) negation(f *graph.Formula) *graph.Formula {
	if f.Kind == temporal.Boolean {
		return temporal.Test(p.not(f.Atom), "!("+f.Text+")")
	}
	return &graph.Formula{Kind: temporal.Not, First: f, Text: "not (" + f.Text + ")"}
}

func (p *process) unaryFormula(n *slang.Node) *graph.Formula {
	op, f := n.Text("op"), &graph.Formula{First: p.formula(n.Child("expr")), Text: p.text(n), Max: temporal.Unbounded}
	switch op {
	case "Not":
		return p.negation(f.First)
	case "NextTime", "Always", "SAlways":
		f.Kind = temporal.Always
	case "SNextTime", "Eventually", "SEventually":
		f.Kind = temporal.Eventually
	default:
		panic(refusal{n, "the operator " + describe(op) + " is not supported"})
	}
	if n.Text("min") != "" {
		f.Min, f.Max = bounds(n, n)
	} else if strings.HasSuffix(op, "NextTime") {
		f.Min, f.Max = 1, 1
	}
	return f
}

func (p *process) binaryFormula(n *slang.Node) *graph.Formula {
	op, left := n.Text("op"), p.formula(n.Child("left"))
	right := p.formula(n.Child("right"))
	kinds := map[string]temporal.Kind{
		"And": temporal.And, "Or": temporal.Or, "Intersect": temporal.Intersect, "Within": temporal.Within,
		"Throughout": temporal.Throughout, "Iff": temporal.Iff, "Implies": temporal.Or,
		"Until": temporal.Until, "UntilWith": temporal.Until, "SUntil": temporal.StrongUntil, "SUntilWith": temporal.StrongUntil,
		"OverlappedImplication": temporal.Implication, "NonOverlappedImplication": temporal.Implication,
		"OverlappedFollowedBy": temporal.FollowedBy, "NonOverlappedFollowedBy": temporal.FollowedBy,
	}
	f := &graph.Formula{Kind: kinds[op], First: left, Second: right, Text: p.text(n)}
	switch {
	case f.Kind == 0 || op == "Throughout" && left.Kind != temporal.Boolean:
		panic(refusal{n, "the operator " + describe(op) + " is not supported here"})
	case op == "And" && left.Kind == temporal.Boolean && right.Kind == temporal.Boolean:
		return temporal.Test(p.and(left.Atom, right.Atom), f.Text)
	case op == "Or":
		f.Text = "(" + left.Text + " or " + right.Text + ")"
	case op == "Throughout":
		f.Atom, f.First, f.Second = left.Atom, right, nil
	case op == "Implies":
		f.First = p.negation(left)
	case strings.HasSuffix(op, "UntilWith"):
		f.Second = &graph.Formula{Kind: temporal.And, First: left, Second: right}
	case strings.HasPrefix(op, "NonOverlapped"):
		f.First = p.join(left, 1, 1, p.anyCycle())
	}
	return f
}
