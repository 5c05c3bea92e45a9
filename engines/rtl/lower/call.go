package lower

import (
	"slices"
	"strings"

	"assay/engines/rtl/graph"
	"assay/engines/rtl/slang"
)

// call inlines a function or a task. It returns None if there is no value.
func (p *process) call(n *slang.Node) node {
	if n.Child("thisClass") != nil {
		return p.refuse(n, "a call through an object or a virtual interface is not modelled")
	}
	subroutine := p.tree.Resolve(n, "subroutine")
	if subroutine == nil {
		return p.systemCall(n)
	}
	if strings.Contains(subroutine.Text("flags"), "dpi") || subroutine.Child("body") == nil {
		return p.refuse(n, subroutine.Name()+" is not written in Verilog")
	}
	actuals, formals := n.List("arguments"), subroutine.List("arguments")
	values := make([]node, len(formals))
	for i, formal := range formals {
		switch formal.Text("direction") {
		case "In":
			values[i] = p.expression(actuals[i])
		case "InOut":
			actual := actuals[i].Child("left")
			values[i] = p.resize(p.expression(actual), max(1, p.typeOf(formal).width), p.typeOf(actual).signed)
		case "Ref":
			panic(refusal{n, "ref arguments are not supported"})
		}
	}
	result := p.invoke(subroutine, values, n)
	for i, formal := range formals {
		if formal.Text("direction") != "In" {
			p.output(actuals[i], values[i], graph.Blocking, n)
		}
	}
	p.lowered[n], p.hasCalled = true, true
	return result
}

// invoke runs the body on the values of its arguments, and leaves their final values there.
func (p *process) invoke(subroutine *slang.Node, values []node, at *slang.Node) (result node) {
	jumps, outerResult, counting := p.jumps, p.result, p.counting
	p.jumps, p.result = nil, nil
	for _, member := range subroutine.List("members") {
		if member.Kind() == "Variable" && member.Name() == subroutine.Name() && p.typeAt(subroutine, "returnType").width > 0 {
			p.result = p.variable(member)
		}
	}
	if subroutine.Text("defaultLifetime") != "Automatic" && slices.Contains(p.calls, subroutine) {
		panic(refusal{at, subroutine.Name() + " calls itself, so its calls share their variables; declare it automatic"})
	}
	p.calls = append(p.calls, subroutine)
	inner := p.under(p.bit(true), func() {
		formals := subroutine.List("arguments")
		p.counting = true
		for i, formal := range formals {
			if v := p.variable(formal); values[i] != graph.None && v.typ.width > 0 {
				p.store(p.whole(v), values[i], graph.Blocking, at)
			} else {
				p.frame.set(slot{variable: v}, nil)
			}
		}
		p.counting = false
		if p.result != nil {
			p.frame.set(slot{variable: p.result}, nil)
			if typ := p.result.typ; (typ.twoState || typ.hasDefaults()) && subroutine.Text("defaultLifetime") == "Automatic" {
				p.frame.set(slot{variable: p.result}, segments{{0, typ.width, p.startValue(p.result, nil)}})
			} else if p.hidesStartValue(subroutine.Child("body"), p.result) {
				// An X here would stay in the graph, under tests that never choose it, and be disclosed.
				p.frame.set(slot{variable: p.result}, segments{{0, typ.width, p.number(0, typ.width)}})
			}
		}
		p.within(&jump{by: "Return", block: subroutine}, func() { p.execute(subroutine.Child("body")) })
		for i, formal := range formals {
			if formal.Text("direction") != "In" {
				values[i] = p.load(p.whole(p.variable(formal)))
			}
		}
		if p.result != nil {
			result = p.load(p.whole(p.result))
		}
	})
	p.calls = p.calls[:len(p.calls)-1]
	p.jumps, p.result, p.counting = jumps, outerResult, counting
	for _, s := range inner.order {
		if !s.local {
			p.frame.set(s, inner.changes[s])
		}
	}
	return result
}

// hidesStartValue reports whether the value that a function's result starts with can never be seen:
// every path returns a value, and the body does not name the result.
func (p *process) hidesStartValue(body *slang.Node, result *variable) bool {
	if result.typ.width > maxWidth || !alwaysReturns(body) {
		return false
	}
	hidden := true
	p.walk(body, map[*slang.Node]bool{}, func(n *slang.Node) bool {
		leavesEarly := n.Kind() == "Disable" || n.Kind() == "Return" && n.Child("expr") == nil
		hidden = hidden && !leavesEarly && p.tree.Resolve(n, "symbol") != result.symbol
		return hidden
	})
	return hidden
}

// alwaysReturns reports whether each path through a statement meets a return, unless it is disabled. Loops are taken to meet none.
func alwaysReturns(n *slang.Node) bool {
	switch n.Kind() {
	case "Return":
		return true
	case "Block":
		return alwaysReturns(n.Child("body"))
	case "List":
		return slices.ContainsFunc(n.List("list"), alwaysReturns)
	case "Conditional":
		return alwaysReturns(n.Child("ifTrue")) && alwaysReturns(n.Child("ifFalse"))
	case "Case":
		fallsThrough := func(item *slang.Node) bool { return !alwaysReturns(item.Child("stmt")) }
		return alwaysReturns(n.Child("defaultCase")) && !slices.ContainsFunc(n.List("items"), fallsThrough)
	}
	return false
}
