package lower

import (
	"slices"
	"strings"

	"assay/engines/rtl/slang"
)

// eachOnce visits each node under n once, for as long as visit returns true.
func (l *lowering) eachOnce(n *slang.Node, visit func(*slang.Node) bool) {
	seen := map[*slang.Node]bool{}
	l.walk(n, map[*slang.Node]bool{}, func(n *slang.Node) bool {
		first := !seen[n]
		seen[n] = true
		return first && visit(n)
	})
}

// refuseVirtualInterfaces refuses the signals of each interface that is used as a value, since its holder may write them.
func (l *lowering) refuseVirtualInterfaces(body *slang.Node) {
	if !l.tree.Mentions("virtual") {
		return
	}
	visit := func(n *slang.Node) bool {
		name := n.Text("subroutine")
		if n.Kind() == "ArbitrarySymbol" {
			l.refuseAll(n, n, "it may be written through a virtual interface, which is not modelled")
		}
		return n.Kind() != "UninstantiatedDef" && n.Child("port").Kind() != "InterfacePort" && (!strings.HasPrefix(name, "$") || name == "$cast")
	}
	l.eachOnce(body, visit)
	for _, unit := range l.tree.Root.List("members") {
		if unit.Kind() == "CompilationUnit" {
			l.eachOnce(unit, visit)
		}
	}
}

// refuseSwitchedAssumptions refuses each assumption that $assertoff or its kin may switch off.
func (l *lowering) refuseSwitchedAssumptions(body *slang.Node) {
	if len(l.assumed) == 0 {
		return
	}
	l.eachOnce(body, func(call *slang.Node) bool {
		name := call.Text("subroutine")
		if name != "$assertoff" && name != "$assertkill" && name != "$assertcontrol" {
			return true
		}
		for _, scope := range l.switchedScopes(call, body) {
			l.eachOnce(scope, func(n *slang.Node) bool {
				for _, property := range l.assumed[n] {
					property.Err = l.tree.Error(call, name+" may switch off the assumption "+property.Name+", which is not modelled")
				}
				return true
			})
		}
		return false
	})
}

// switchedScopes returns the syntax whose assertions a call of $assertoff or its kin may reach.
func (l *lowering) switchedScopes(call, body *slang.Node) (scopes []*slang.Node) {
	for _, argument := range call.List("arguments") {
		switch symbol := l.tree.Resolve(argument, "symbol"); {
		case argument.Kind() != "ArbitrarySymbol":
		case symbol.Kind() == "Instance":
			scopes = append(scopes, l.tree.Resolve(symbol, "body"))
		case symbol.Kind() == "StatementBlock":
			l.eachOnce(body, func(n *slang.Node) bool {
				if n.Kind() == "Block" && l.tree.Resolve(n, "block") == symbol {
					scopes = append(scopes, n)
				}
				return true
			})
		default:
			scopes = append(scopes, body)
		}
	}
	if len(scopes) == 0 || slices.Contains(scopes, nil) {
		return []*slang.Node{body}
	}
	return scopes
}
