package lower

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"assay/engines/base/source"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/slang"
	"assay/engines/rtl/token"
)

// The census makes sure that no check is lost. It shares no logic with lowering, of which it knows only what was lowered.
//
// It first walks slang's whole tree, and reports each check that may run and has no property. It then scans the text
// of the sources, and reports each assertion, bind and defparam that is not in the tree at all.

// A ledger is what lowering records for the census.
type ledger struct {
	// lowered holds the statements that were executed, the calls that were inlined, and the checks that have a property.
	lowered   map[*slang.Node]bool
	abandoned map[*slang.Node]bool // the syntax of the items that were refused
	origins   map[*graph.Property]origin
	remote    []remoteCode
	watchers  map[string]graph.Cause // by name, the units outside the design that check its signals
}

func newLedger() ledger {
	return ledger{
		lowered: map[*slang.Node]bool{}, abandoned: map[*slang.Node]bool{},
		origins: map[*graph.Property]origin{}, watchers: map[string]graph.Cause{},
	}
}

// A fate says what became of a piece of the tree.
type fate struct {
	reason string // why it is not modelled; "" if it should be
	runs   bool   // it may run all the same
	// moot is set where an assumption could only constrain what is not modelled either.
	moot bool
	// reporting is set in the action for a failed assertion.
	reporting bool
}

// unless returns the fate of what lies within: f if that is modelled, or already lost for another reason, and otherwise next.
func (f fate) unless(modelled bool, next fate) fate {
	if modelled || !f.runs || f.reason != "" && next.runs {
		return f
	}
	next.reporting = f.reporting
	return next
}

type call struct {
	subroutine *slang.Node
	fate       fate
}

type census struct {
	*lowering
	calls     map[call]bool
	called    map[*slang.Node]bool
	uncalled  []*slang.Node
	units     map[string]bool // the modules, interfaces and checkers that have instances
	reported  map[string]bool // the watchers of which an assertion is listed
	present   map[string][]graph.Span
	omissions map[source.Position]graph.Omission
}

// takeCensus fills Graph.Omissions.
func (l *lowering) takeCensus() {
	c := &census{
		lowering: l, calls: map[call]bool{}, called: map[*slang.Node]bool{}, units: map[string]bool{},
		present: map[string][]graph.Span{}, omissions: map[source.Position]graph.Omission{}, reported: map[string]bool{},
	}
	c.visit(l.tree.Root, fate{runs: true})
	for _, code := range l.remote {
		c.enter(code.subroutine, fate{reason: "it may be called " + code.how + ", which is not modelled", runs: true})
	}
	for i := 0; i < len(c.uncalled); i++ {
		if subroutine := c.uncalled[i]; !c.called[subroutine] {
			c.enter(subroutine, fate{reason: "nothing in the design calls " + subroutine.Name()})
		}
	}
	c.scanSources()
	for name, watcher := range l.watchers {
		if !c.reported[name] { // it has only checks that need no assert
			c.omit(watcher.Position, "$error", watcher.Message, false)
		}
	}
	for _, property := range l.graph.Properties {
		if c.omissions[property.Span.Start].Harmless { // in another instance, or on another call
			delete(c.omissions, property.Span.Start)
		}
	}
	for _, omission := range c.omissions {
		l.graph.Omissions = append(l.graph.Omissions, omission)
	}
	slices.SortFunc(l.graph.Omissions, func(a, b graph.Omission) int { return comparePositions(a.Position, b.Position) })
}

func comparePositions(a, b source.Position) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}

func (c *census) omit(at source.Position, keyword, reason string, harmless bool) {
	if earlier, found := c.omissions[at]; !found || earlier.Harmless && !harmless {
		c.omissions[at] = graph.Omission{Cause: graph.Cause{Position: at, Message: reason}, Keyword: keyword, Harmless: harmless}
	}
}

func (c *census) notePresent(n *slang.Node) {
	var span graph.Span
	span.Start, span.End = c.tree.Span(n)
	c.present[span.Start.File] = append(c.present[span.Start.File], span)
}

func (c *census) visit(n *slang.Node, f fate) {
	if n == nil {
		return
	}
	f = f.unless(!c.abandoned[n], fate{reason: "its block is not modelled"}) // each of its checks has a property that says so
	if keyword := checkKeyword(n); keyword != "" {
		c.count(n, keyword, f)
	}
	switch n.Kind() {
	case "Subroutine":
		c.uncalled = append(c.uncalled, n)
		return
	case "Call":
		c.visitCall(n, f)
	case "Variable":
		if n.Text("lifetime") == "Automatic" { // it gets its value where it is declared
			return
		}
	case "VariableDeclaration":
		c.visit(c.tree.Resolve(n, "symbol").Child("initializer"), f)
	case "Parameter":
		f = fate{reason: "it runs only while the design is elaborated"}
	case "DefParam", "UninstantiatedDef":
		c.notePresent(n)
	case "Instance", "CheckerInstance":
		c.visitInstance(n, f)
		return
	case "ProceduralBlock":
		f = f.unless(n.Text("procedureKind") != "Final", fate{reason: "final blocks are not modelled", runs: true, moot: true})
	}
	for child := range n.Children() {
		switch {
		case isAssertion(n) && child == n.Child("ifFalse"):
			c.visit(child, fate{f.reason, f.runs, f.moot, true})
		case n.Kind() == "Case" && child.Child("stmt") != nil:
			for _, label := range child.List("expressions") {
				c.visit(label, f)
			}
			c.visitOptional(child.Child("stmt"), n, f)
		case runsOnCondition(n, child):
			c.visitOptional(child, n, f)
		default:
			c.visit(child, f)
		}
	}
}

// visitOptional visits a statement that its parent need not run. If only the parent was lowered, constants skip it.
func (c *census) visitOptional(n, parent *slang.Node, f fate) {
	if f.reason == "" && c.lowered[parent] && !c.lowered[n] {
		f = fate{reason: "constants decide that it is never reached"}
	}
	c.visit(n, f)
}

// runsOnCondition reports whether child is a statement that its parent need not run.
func runsOnCondition(parent, child *slang.Node) bool {
	switch parent.Kind() {
	case "List":
		return true
	case "Conditional":
		return child == parent.Child("ifTrue") || child == parent.Child("ifFalse")
	case "Case":
		return child == parent.Child("defaultCase")
	case "ForLoop", "WhileLoop", "RepeatLoop", "ForeachLoop":
		return child == parent.Child("body")
	}
	return false
}

func (c *census) count(n *slang.Node, keyword string, f fate) {
	if isAssertion(n) {
		c.notePresent(n)
	}
	switch {
	case f.reporting && n.Kind() == "Call", c.options.Yosys && !isAssertion(n), f.reason == "" && c.lowered[n]:
	case f.runs && (!f.moot || keyword != "assume"):
		c.omit(c.tree.Position(n), keyword, cmp.Or(f.reason, "the code that holds it is not modelled"), false)
	case isAssertion(n):
		c.omit(c.tree.Position(n), keyword, f.reason, true)
	}
}

func (c *census) visitCall(n *slang.Node, f fate) {
	subroutine := c.tree.Resolve(n, "subroutine")
	if subroutine == nil {
		return
	}
	if !c.lowered[n] {
		next := fate{reason: fmt.Sprintf("the call of %s at %s is not modelled", subroutine.Name(), c.tree.Position(n)), runs: true}
		if n.Text("constant") != "" {
			next = fate{reason: "it runs only while the design is elaborated"}
		}
		f = f.unless(false, next)
	}
	c.enter(subroutine, f)
}

// enter visits a subroutine, once for each sort of fate.
func (c *census) enter(subroutine *slang.Node, f fate) {
	key := call{subroutine, f}
	if f.reason != "" {
		key.fate.reason = "any"
	}
	if c.calls[key] {
		return
	}
	c.calls[key], c.called[subroutine] = true, true
	c.visit(subroutine.Child("body"), f)
}

func (c *census) visitInstance(n *slang.Node, f fate) {
	body := c.tree.Resolve(n, "body")
	c.notePresent(n)
	c.units[body.Name()] = true
	for _, connection := range n.List("connections") {
		c.visit(connection, f)
	}
	c.visit(body, f.unless(!c.boxes[body], fate{reason: body.Name() + " is a black box", runs: !c.options.Yosys, moot: true}))
}

// scanSources reports what the text has and the tree has not.
func (c *census) scanSources() {
	files := c.tree.Sources()
	texts := make([]string, len(files))
	for i, file := range files {
		texts[i] = file.Text
	}
	macros := token.FindMacros(texts)
	for _, file := range files {
		spans := c.present[file.Name]
		slices.SortFunc(spans, func(a, b graph.Span) int { return comparePositions(a.End, b.End) })
		cursor := newCursor(file)
		for _, site := range token.Sites(file.Text, macros) {
			start := cursor.moveTo(site.Start)
			ahead := cursor
			end := ahead.moveTo(site.End)
			next := sort.Search(len(spans), func(i int) bool { return comparePositions(spans[i].End, start) > 0 })
			if next == len(spans) || comparePositions(spans[next].Start, end) >= 0 {
				c.omitSite(site, file, start)
			}
		}
	}
}

// A cursor finds the positions of rising offsets.
type cursor struct {
	text   string
	offset int
	at     source.Position
}

func newCursor(file source.File) cursor {
	return cursor{text: file.Text, at: source.Position{File: file.Name, Line: 1, Column: 1}}
}

func (c *cursor) moveTo(offset int) source.Position {
	for _, letter := range c.text[c.offset:offset] {
		c.at.Column++
		if letter == '\n' {
			c.at.Line, c.at.Column = c.at.Line+1, 1
		}
	}
	c.offset = offset
	return c.at
}

func (c *census) omitSite(site token.Site, file source.File, at source.Position) {
	unit := site.Unit
	outside := unit != nil && unit.Kind != "package" && !c.units[unit.Name]
	reachesIn := site.Keyword == "bind" && (c.units[site.Target] || site.Macro != "") ||
		site.Keyword == "defparam" && site.Target == c.graph.Top
	var reason string
	switch {
	case outside && reachesIn && site.Keyword == "defparam":
		const format = "this defparam changes the design, but %s %s is no part of it; leave that out of the sources, or make it the top"
		panic(abort{file.ErrorAt(at.Line, at.Column, fmt.Sprintf(format, unit.Kind, unit.Name))})
	case outside && reachesIn:
		reason = fmt.Sprintf("it binds into the design from %s %s, which is no part of it; move it out of there", unit.Kind, unit.Name)
		c.omit(at, site.Keyword, reason, false)
		return
	case outside && c.watchers[unit.Name].Message != "" && site.Keyword != "assume":
		c.reported[unit.Name] = true
		c.omit(at, site.Keyword, c.watchers[unit.Name].Message, false)
		return
	case site.Keyword == "config":
		reason = "a configuration is not applied; each instance is of the module that it names"
	case site.Keyword == "bind" && c.boxed[site.Target] && !c.units[site.Target] && !outside:
		c.omit(at, site.Keyword, "it binds into the black box "+site.Target+", which has no source", false)
		return
	case outside:
		reason = fmt.Sprintf("%s %s is not used under %s", unit.Kind, unit.Name, c.graph.Top)
	case site.Keyword == "illegal_bins" && c.tree.Mentions(site.Keyword):
		c.omit(at, site.Keyword, "covergroups are not modelled, so illegal_bins is not checked", false)
		return
	case c.options.Yosys && slices.ContainsFunc(simulationOnly(file.Text), func(r region) bool { return r.holds(at.Line) }):
		reason = "translate_off hides it from Yosys"
	case site.Condition != "":
		reason = "it is left out by " + site.Condition + ", or by a generate branch that is not taken"
	case site.Macro != "":
		reason = site.Macro + " expands to none here, or stands in a generate branch that is not taken"
	case site.Keyword == "bind" && unit == nil && c.units[site.Target]:
		c.omit(at, site.Keyword, "slang did not apply it", false)
		return
	case site.Keyword == "bind":
		reason = "its target is no part of the design, or it stands in a generate branch that is not taken"
	default:
		reason = "it stands in a generate branch that is not taken"
	}
	c.omit(at, site.Keyword, reason, true)
}
