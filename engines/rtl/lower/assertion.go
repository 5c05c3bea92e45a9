package lower

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"assay/engines/rtl/graph"
	"assay/engines/rtl/slang"
	"assay/engines/temporal"
)

// This file turns the statements that check something into properties. The bodies of concurrent ones are in property.go.

// checkKeyword returns the word by which a piece of syntax checks something, or "" if it does not.
func checkKeyword(n *slang.Node) string {
	switch n.Kind() {
	case "ImmediateAssertion", "ConcurrentAssertion":
		return propertyKind(n).String()
	case "Call":
		if name := n.Text("subroutine"); name == "$error" || name == "$fatal" || isCastTask(n) {
			return name
		}
	case "Case", "Conditional":
		if check := n.Text("check"); check != "" && check != "None" {
			return strings.ToLower(check)
		}
	}
	return ""
}

// isCastTask reports whether a call is one of $cast as a task, which reports an error if it fails (6.24.2).
func isCastTask(call *slang.Node) bool {
	return call.Text("subroutine") == "$cast" && call.Parent().Kind() == "ExpressionStatement"
}

func isAssertion(n *slang.Node) bool {
	return n.Kind() == "ImmediateAssertion" || n.Kind() == "ConcurrentAssertion"
}

func propertyKind(assertion *slang.Node) graph.PropertyKind {
	switch assertion.Text("assertionKind") {
	case "Assume", "Restrict":
		return graph.Assume
	case "CoverProperty", "CoverSequence":
		return graph.Cover
	}
	return graph.Assert
}

// A check is an assertion, an $error or a $fatal, or a statement that is marked unique or priority.
type check struct {
	node  *slang.Node
	label string
}

// checks lists those under some syntax. An $error in the action for a failed assertion only reports that assertion.
func (l *lowering) checks(nodes ...*slang.Node) (found []check) {
	called := map[bool]map[*slang.Node]bool{false: {}, true: {}}
	labels := map[*slang.Node]string{}
	var search func(root *slang.Node, reporting bool)
	search = func(root *slang.Node, reporting bool) {
		l.walk(root, called[reporting], func(n *slang.Node) bool {
			if n.Kind() == "Block" && isAssertion(n.Child("body")) {
				labels[n.Child("body")] = n.Referent("block")
			}
			if checkKeyword(n) != "" && (!reporting || n.Kind() != "Call") {
				found = append(found, check{n, labels[n]})
			}
			if !isAssertion(n) {
				return true
			}
			for child := range n.Children() {
				search(child, reporting || child == n.Child("ifFalse"))
			}
			return false
		})
	}
	for _, n := range nodes {
		search(n, false)
	}
	return found
}

// newProperty adds the property of a check, as yet without its sequences.
func (l *lowering) newProperty(c check, in *scope) *graph.Property {
	n := c.node
	property := &graph.Property{Name: in.path + c.label, Text: checkKeyword(n), Kind: propertyKind(n), Implicit: !isAssertion(n)}
	property.Span.Start, property.Span.End = l.tree.Span(n)
	property.Instance, property.Labelled = in.instance, c.label != ""
	// Yosys's immediate restrict reaches slang as an assume, so only the user's text still has the word.
	property.Restrict = n.Text("assertionKind") == "Restrict" || property.Kind == graph.Assume && strings.HasPrefix(l.text(n), "restrict")
	if isAssertion(n) {
		property.Text = l.text(n)
	}
	for _, key := range [...]string{"propertySpec", "cond"} {
		if body := n.Child(key); body.HasPosition() && !body.FromMacro() {
			property.Text = l.text(body)
		}
	}
	if c.label == "" {
		at := property.Span.Start
		property.Name = strings.TrimSpace(fmt.Sprintf("%s %s:%d", strings.TrimSuffix(in.path, "."), at.File, at.Line))
	}
	l.origins[property] = origin{statement: n, instance: in.instance}
	l.lowered[n] = true
	l.graph.Properties = append(l.graph.Properties, property)
	return property
}

// An origin says where a property comes from.
type origin struct {
	statement *slang.Node
	instance  string
	delay     *slang.Node // which an initial block has passed before it
	// reachedAt is the clock of the block in which it is a concurrent assertion under a condition, or zero.
	reachedAt graph.Clock
}

// numberNamesakes tells apart the properties that have one name: by the named blocks around them, or else, as in a loop, by a count.
func (l *lowering) numberNamesakes() {
	first, shared := map[string]*slang.Node{}, map[string]bool{}
	for _, property := range l.graph.Properties {
		statement := l.origins[property].statement
		first[property.Name] = cmp.Or(first[property.Name], statement)
		shared[property.Name] = shared[property.Name] || first[property.Name] != statement
	}
	for _, property := range l.graph.Properties {
		if shared[property.Name] {
			property.Name = withBlocks(property.Name, l.origins[property].statement)
		}
	}
	counts := map[string]int{}
	for _, property := range l.graph.Properties {
		counts[property.Name]++
		if count := counts[property.Name]; count > 1 {
			property.Name += "#" + strconv.Itoa(count)
		}
	}
}

// withBlocks puts the named blocks around a statement before its label, if a name ends in that.
func withBlocks(name string, statement *slang.Node) string {
	if statement == nil || statement.Parent().Kind() != "Block" {
		return name
	}
	label := statement.Parent().Referent("block")
	path, labelled := strings.CutSuffix(name, label)
	if !labelled || label == "" {
		return name
	}
	for around := statement.Parent().Parent(); around != nil; around = around.Parent() {
		if block := around.Referent("block"); around.Kind() == "Block" && block != "" {
			label = block + "." + label
		}
	}
	return path + label
}

// refuseProperty leaves of a property only what identifies it.
func refuseProperty(p *graph.Property, err error) {
	*p = graph.Property{
		Name: p.Name, Text: p.Text, Span: p.Span, Kind: p.Kind, Implicit: p.Implicit, Err: err,
		Instance: p.Instance, Labelled: p.Labelled, Restrict: p.Restrict,
	}
}

// addProperty adds the property of a check that the process has reached. If fill is refused, so is only that property.
func (p *process) addProperty(c check, fill func(*graph.Property)) {
	property := p.newProperty(c, p.scope)
	saved := *p
	failure := p.attempt(func() {
		p.property, p.current = property, c.node
		property.Clock = p.clock
		property.Initial = p.kind == initial || p.isCheckingInitialBlock() && p.lateness == nil
		p.origins[property] = origin{statement: c.node, instance: p.scope.instance, delay: p.lateness}
		fill(property)
	})
	p.property, p.current, p.sampling = saved.property, saved.current, saved.sampling
	if failure != nil {
		refuseProperty(property, p.tree.Error(failure.at, failure.message))
	}
}

// reached returns the bit that is set in the cycles in which the current statement executes.
func (p *process) reached() node {
	if p.property.Initial {
		return p.and(p.firstCycle(p.property.Clock), p.atStartOnly(p.guard))
	}
	return p.atClockEdges(p.guard)
}

// atStartOnly returns a value that is checked, unless an initial block needs a memory for it as that is while the block runs.
func (p *process) atStartOnly(value node) node {
	if p.kind == initial && p.find(value, func(d *graph.Definition) bool { return d.Op == graph.Read }) != graph.None {
		panic(refusal{message: "an initial block that assigns variables can check a memory only at constant addresses"})
	}
	return p.atClockEdges(value)
}

// implicit adds the property that a condition holds whenever the current statement executes.
func (p *process) implicit(n *slang.Node, text string, holds func() node) {
	p.lowered[n] = true
	if p.allZero(p.guard) || p.options.Yosys {
		return
	}
	p.addProperty(check{node: n}, func(property *graph.Property) {
		property.Text = text
		property.Consequent = temporal.Test(p.or(p.not(p.reached()), p.atStartOnly(holds())), text)
	})
}

// severityTask lowers $error and $fatal, which must not be reached.
func (p *process) severityTask(n *slang.Node) {
	if !p.reporting {
		p.implicit(n, n.Text("subroutine")+" is not reached", func() node { return p.bit(false) })
	}
}

// castTask lists a $cast that may report an error as a check that is not made.
func (p *process) castTask(n *slang.Node) {
	if isCastTask(n) {
		p.implicit(n, "$cast succeeds", func() node {
			panic(refusal{n, "$cast is not modelled, and as a task it is an error if it fails"})
		})
	}
}

func (p *process) assertion(n *slang.Node, label string) {
	immediate := n.Kind() == "ImmediateAssertion"
	switch {
	case n.Text("assertionKind") == "Expect":
		panic(refusal{n, "expect waits, which has no meaning in clock cycles"})
	case len(p.targets(n.Child("cond"), n.Child("propertySpec"))) > 0:
		panic(refusal{n, "an assertion whose condition assigns variables is not supported"})
	case (!immediate || n.Is("isDeferred")) && len(p.targets(n)) > 0:
		panic(refusal{n, "the action of a concurrent or deferred assertion may not assign variables"})
	}
	var outcome test
	p.addProperty(check{n, label}, func(property *graph.Property) {
		if (p.sampling || p.matching) && property.Kind == graph.Assume {
			panic(refusal{n, "this is in a function that a property or a case label calls, and when that runs is not modelled"})
		}
		if !immediate {
			p.sampling = true
			p.propertyHead(n.Child("propertySpec"))
		}
		if guard := p.reached(); !p.isConst(guard) || p.allZero(guard) {
			property.Antecedent = temporal.Test(guard, "the assertion is reached")
			if property.Kind == graph.Assume { // it is listed with each result, and does not hold always
				property.Text += fmt.Sprintf(", whenever %s:%d is reached", property.Span.Start.File, property.Span.Start.Line)
			}
		}
		if immediate {
			condition := n.Child("cond")
			outcome = p.test(p.truth(p.expression(condition)), condition)
			property.Consequent = temporal.Test(p.atStartOnly(outcome.value), p.text(condition))
		} else {
			p.under(p.bit(true), func() { p.propertyBody(n.Child("propertySpec")) }) // its local variables end with that frame
		}
		if property.Kind == graph.Cover {
			property.Antecedent, property.Consequent = nil, p.nonvacuously(property.Antecedent, property.Consequent)
		}
		requireWeak(property, n)
		if !immediate && !p.isConst(p.guard) && p.clock.Node != graph.None {
			p.requireBlocksClock(property, n)
		}
	})
	if immediate {
		p.actions(n, outcome)
	}
}

// actions runs those of an immediate assertion, if they do more than to report it.
func (p *process) actions(n *slang.Node, outcome test) {
	assigns := len(p.targets(n)) > 0
	nested := slices.ContainsFunc(p.checks(n), func(c check) bool { return c.node != n })
	if !assigns && !nested {
		return
	}
	if outcome.value == graph.None {
		panic(refusal{n, "the action of this assertion depends on a condition that is not supported"})
	}
	p.either(outcome, func() { p.execute(n.Child("ifTrue")) }, func() {
		outer := p.reporting
		p.reporting = true
		p.execute(n.Child("ifFalse"))
		p.reporting = outer
	})
}

// printed lowers an argument of $display or its kin for the sake of the checks in the functions that it calls.
// If that is refused, the rest of the block is not, and the census reports those checks.
func (p *process) printed(task string, argument *slang.Node) {
	later := strings.Contains(task, "strobe") || strings.Contains(task, "monitor")
	if later || len(p.checks(argument)) == 0 {
		return
	}
	p.attempt(func() { p.effect(argument) })
}
