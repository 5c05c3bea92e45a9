package lower

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay/engines/rtl/graph"
	"assay/engines/rtl/slang"
)

// A scope is an instance, or a block within one.
type scope struct {
	instance          string
	path              string // ends in a dot, unless it is empty
	clocking, disable *slang.Node
	globalClocking    *slang.Node
	host              *scope // in a checker, where that is instantiated
}

// An item is something that drives signals or holds assertions. It is lowered once all signals are declared.
type item struct {
	node  *slang.Node
	scope *scope
	kind  processKind
	reach []*slang.Node // the syntax that it runs
	lower func(*process)
}

func (l *lowering) addItem(n *slang.Node, in *scope, kind processKind, reach *slang.Node, lower func(*process)) {
	l.items = append(l.items, &item{n, in, kind, []*slang.Node{reach}, lower})
}

func (s scope) below(name string) *scope {
	s.path += name + "."
	return &s
}

// declareAll declares the signals of the packages and of the hierarchy, and lists the items.
func (l *lowering) declareAll(top *slang.Node) {
	for _, unit := range l.tree.Root.List("members") {
		for _, member := range unit.List("members") {
			switch member.Kind() {
			case "Package":
				l.members(member.List("members"), &scope{path: member.Name() + "::"})
			case "Variable", "Net":
				l.signal(member, &scope{path: "$unit::"})
			}
		}
	}
	body := top.Child("body")
	l.topInterfaces(top)
	l.members(body.List("members"), &scope{})
	for _, name := range l.options.BlackBoxes {
		if !l.boxed[name] {
			panic(abort{fmt.Errorf("%s has no instance of the black box %s", l.graph.Top, name)})
		}
	}
	for _, member := range body.List("members") {
		if port := l.variables[l.tree.Resolve(member, "internalSymbol")]; port != nil {
			port.wordwise = false
		} else if member.Kind() == "Parameter" && !member.Is("isLocal") {
			value, _ := parseLiteral(member.Text("value"))
			l.graph.Parameters[member.Name()] = value.value
		}
	}
	for _, finish := range l.later {
		finish()
	}
	l.chooseMemories()
	l.noteInitialBlocks()
	for _, v := range l.declared {
		l.allocate(v)
	}
	l.topPorts(body)
}

// findDefaults gives a scope the default clocking, the default disable and the global clocking among its members.
func (l *lowering) findDefaults(members []*slang.Node, in *scope) {
	var declared, named []*slang.Node
	for _, member := range members {
		switch {
		case member.Kind() == "defaultDisable":
			in.disable = member.Child("expr")
		case member.Kind() != "ClockingBlock":
		case member.Is("isGlobal"):
			in.globalClocking = member.Child("event")
		case member.Is("isDefault"):
			declared = append(declared, member)
		case l.isDefaultClocking(member):
			named = append(named, member)
		}
	}
	if len(declared) == 0 && len(named) > 1 {
		const format = "slang does not say whether %s or %s is the default clocking here; write default where it is declared"
		panic(abort{l.tree.Error(named[1], fmt.Sprintf(format, named[0].Name(), named[1].Name()))})
	}
	if candidates := append(declared, named...); len(candidates) > 0 {
		in.clocking = candidates[0].Child("event")
	}
}

func (l *lowering) isDefaultClocking(block *slang.Node) bool {
	isDefault, err := l.tree.IsDefaultClocking(block)
	if err != nil {
		panic(abort{err})
	}
	return isDefault
}

// members declares what a scope holds, and lists its items.
func (l *lowering) members(members []*slang.Node, in *scope) {
	l.findDefaults(members, in)
	for i, member := range members {
		l.spend()
		name := member.Name()
		if graph.NeedsEscape(name) {
			l.graph.Escaped[name] = true
		}
		if member.Kind() == "StatementBlock" && name == "" {
			name = fmt.Sprintf("$block%d", i)
		}
		l.member(member, name, in)
	}
}

func (l *lowering) member(n *slang.Node, name string, in *scope) {
	switch n.Kind() {
	case "Net", "Variable":
		if n.Text("lifetime") != "Automatic" {
			l.signal(n, in)
		}
	case "Port":
		if initializer := n.Child("initializer"); initializer != nil && n.Text("direction") == "Out" {
			l.initializer(l.tree.Resolve(n, "internalSymbol"), initializer, in)
		}
	case "GenerateBlock", "StatementBlock":
		if !n.Is("isUninstantiated") {
			l.members(n.List("members"), in.below(name))
		}
	case "GenerateBlockArray":
		for _, block := range n.List("members") {
			if block.Kind() == "GenerateBlock" && len(block.List("members")) > 0 {
				index, _ := parseLiteral(block.List("members")[0].Text("value"))
				l.member(block, fmt.Sprintf("%s[%d]", name, index.value.Signed()), in)
			}
		}
	case "InstanceArray":
		bounds := parseRange(n.Text("range"))
		for i, element := range n.List("members") {
			l.member(element, fmt.Sprintf("%s[%d]", name, min(bounds.Left, bounds.Right)+i), in)
		}
	case "Instance":
		l.instance(n, in.path+name, in)
	case "UninstantiatedDef":
		l.missingModule(n, in.path+name)
	case "PrimitiveInstance":
		l.addItem(n, in, combinational, n, func(p *process) { p.delayed(n.Child("delay"), p.gate) })
	case "ContinuousAssign":
		l.addItem(n, in, combinational, n, func(p *process) {
			p.noteStrengths(p.targets(n)...)
			p.delayed(n.Child("delay"), func() { p.assignment(n.Child("assignment"), graph.Continuous) })
		})
	case "ProceduralBlock":
		l.proceduralBlock(n, in)
	case "SpecifyBlock":
		l.later = append(l.later, func() { l.specifyBlock(n) })
	case "NetAlias":
		l.later = append(l.later, func() { l.refuseAll(n, n, "an alias is not modelled") })
	case "CheckerInstance":
		l.checker(n, in.path+name, in)
	}
}

// refuseAll refuses each signal that some syntax names.
func (l *lowering) refuseAll(named, at *slang.Node, message string) {
	l.eachRoot(named, func(v *variable) {
		v.refuse(l.tree.Position(at), v.name+": "+message)
	})
}

// signal declares a net or a variable.
func (l *lowering) signal(n *slang.Node, in *scope) {
	v := l.declare(n, in.path+n.Name())
	l.declared = append(l.declared, v)
	initializer := n.Child("initializer")
	v.wordwise = n.Kind() == "Variable" && v.typ.unpacked && v.typ.array
	if netType := l.tree.Resolve(n, "netType"); netType.HasPosition() {
		v.refuse(v.position, v.name+" has the nettype "+netType.Name()+", whose resolution function is not modelled")
	}
	if delay := n.Child("delay"); delay != nil {
		l.noteSignal(v, l.delayDisclosure(delay))
	}
	switch {
	case strings.Contains(n.Text("flags"), "checker_free"):
		l.freeVariable(v, in)
	case initializer == nil && n.Kind() == "Variable" && v.typ.hasDefaults():
		l.initializer(n, nil, in)
	case initializer == nil:
	case n.Kind() == "Variable":
		l.initializer(n, initializer, in)
	default:
		l.addItem(n, in, combinational, initializer, func(p *process) {
			p.driving(v, func() {
				p.noteStrengths(v)
				p.store(p.whole(v), p.expression(initializer), graph.Continuous, initializer)
			})
		})
	}
}

// driving runs what drives a variable that the item's syntax does not name as a target, and refuses that too on failure.
func (p *process) driving(v *variable, drive func()) {
	before := v.refusal
	v.refuse(p.tree.Position(p.node), "what drives "+v.name+" here is not supported")
	drive()
	v.refusal = before
}

func (l *lowering) proceduralBlock(n *slang.Node, in *scope) {
	body := n.Child("body")
	events, _ := edges(n)
	switch kind := n.Text("procedureKind"); {
	case kind == "Final": // what it assigns comes too late to matter, and the census reports what it checks
	case kind == "Initial":
		l.addItem(n, in, initial, body, (*process).initialBlock)
	case slices.ContainsFunc(events, isEdge):
		l.addItem(n, in, clocked, body, (*process).always)
	default:
		l.addItem(n, in, combinational, body, (*process).always)
	}
}

func (l *lowering) instance(n *slang.Node, path string, outer *scope) {
	body := l.tree.Resolve(n, "body")
	l.graph.Instances[path] = body.Name()
	isCut := l.options.Cuts != nil && l.options.Cuts(cmp.Or(l.graph.Instances[outer.instance], l.graph.Top),
		strings.TrimPrefix(path, outer.instance+"."))
	if isCut || slices.Contains(l.options.BlackBoxes, body.Name()) {
		l.blackBox(n, path)
	} else {
		l.members(body.List("members"), &scope{instance: path, path: path + ".", globalClocking: outer.globalClocking})
	}
	for _, connection := range n.List("connections") {
		port, expression := connection.Child("port"), connection.Child("expr")
		v := l.variables[l.tree.Resolve(port, "internalSymbol")]
		if v != nil {
			v.wordwise = false
		}
		if port.Kind() == "InterfacePort" {
			l.interfaces[port] = l.tree.Resolve(connection, "ifaceInstance")
		} else if expression != nil && port.Kind() == "Port" {
			l.addItem(n, outer, combinational, expression, func(p *process) { p.connect(port, v, expression) })
		}
	}
}

// blackBox declares the signals of an instance, and nothing that drives them. It may also drive the interfaces on its ports.
func (l *lowering) blackBox(n *slang.Node, path string) {
	body := l.tree.Resolve(n, "body")
	box := fmt.Sprintf("%s (%s)", path, body.Name())
	l.boxed[body.Name()], l.boxes[body] = true, true
	for _, member := range body.List("members") {
		if member.Kind() == "Net" || member.Kind() == "Variable" {
			v := l.declare(member, path+"."+member.Name())
			v.box = box
			l.declared = append(l.declared, v)
		}
	}
	l.later = append(l.later, func() {
		for _, connection := range n.List("connections") {
			l.eachBehind(l.tree.Resolve(connection, "ifaceInstance"), func(v *variable) { v.box, v.wordwise = box, false })
		}
		l.refuseWritesFromBox(body)
	})
}

// missingModule takes whatever a black box with no definition is connected to, and nothing else drives, as its output.
func (l *lowering) missingModule(n *slang.Node, path string) {
	module := n.Text("definitionName")
	if !slices.Contains(l.options.BlackBoxes, module) {
		panic(abort{l.tree.Error(n, fmt.Sprintf("unknown module '%s'; add its source, or name it as a black box", module))})
	}
	l.boxed[module] = true
	connect := func(v *variable) {
		v.box, v.wordwise = fmt.Sprintf("%s (%s)", path, module), false
		if rule := l.resolution(v); rule == "wand" || rule == "wor" {
			v.refuse(l.tree.Position(n), "whether "+path+" is one of the drivers of "+v.name+" is not known; add the source of "+module)
		}
	}
	l.later = append(l.later, func() {
		for _, port := range n.List("ports") {
			l.eachRoot(port, connect)
		}
		if l.connectsByWildcard(module) {
			l.eachVisible(n, func(v *variable) {
				if !v.wordwise || !l.isAssigned(v.symbol) { // a memory of the design stays one
					connect(v)
				}
			})
		}
	})
}
