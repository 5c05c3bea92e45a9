package lower

import (
	"slices"
	"strings"

	"assay/engines/rtl/graph"
	"assay/engines/rtl/slang"
)

// describe turns slang's name for a construct into words.
func describe(kind string) string {
	var words strings.Builder
	for i, letter := range kind {
		if letter >= 'A' && letter <= 'Z' && i > 0 {
			words.WriteByte(' ')
		}
		words.WriteRune(letter)
	}
	return strings.ToLower(words.String())
}

// execute lowers a statement, which may be nil.
func (p *process) execute(n *slang.Node) {
	if n == nil {
		return
	}
	p.spend()
	p.lowered[n] = true
	outer := p.current
	if n.HasPosition() {
		p.current = n
	}
	switch n.Kind() {
	case "Empty", "EventTrigger":
	case "List":
		list := n.List("list")
		p.proceed(func() bool {
			if len(list) > 0 {
				p.execute(list[0])
				list = list[1:]
			}
			return len(list) > 0
		})
	case "Block":
		p.block(n)
	case "ExpressionStatement":
		p.expressionStatement(n.Child("expr"))
	case "VariableDeclaration":
		p.declareLocal(p.tree.Resolve(n, "symbol"))
	case "Conditional":
		p.ifStatement(n)
	case "Case":
		p.caseStatement(n)
	case "ForLoop", "WhileLoop", "DoWhileLoop", "ForeverLoop", "RepeatLoop", "ForeachLoop":
		p.within(&jump{by: "Break"}, func() { p.loop(n) })
	case "Return", "Break", "Continue", "Disable":
		p.leave(n)
	case "ImmediateAssertion", "ConcurrentAssertion":
		p.assertion(n, "")
	case "Invalid": // it is not known what it would assign or assert
		panic(abort{p.tree.Error(p.current, "a statement in here has an error that slang overlooks, taking it to be unreachable")})
	case "Timed", "Wait":
		if p.isCheckingInitialBlock() && n.Child("timing").Kind() == "Delay" {
			p.lateness = n.Child("timing")
			p.execute(n.Child("stmt"))
			break
		}
		panic(refusal{n, "a delay or a wait inside a block has no meaning in clock cycles"})
	default:
		panic(refusal{n, "this statement (" + describe(n.Kind()) + ") is not supported"})
	}
	p.current = outer
}

func (p *process) block(n *slang.Node) {
	body := n.Child("body")
	switch {
	case n.Text("blockKind") != "Sequential":
		panic(refusal{n, "fork is not supported"})
	case isAssertion(body):
		p.assertion(body, n.Referent("block"))
	default:
		p.within(&jump{block: p.tree.Resolve(n, "block")}, func() { p.execute(body) })
	}
}

// declareLocal starts a variable of a subroutine, or an automatic one of a block.
func (p *process) declareLocal(symbol *slang.Node) {
	v := p.variable(symbol)
	initializer := symbol.Child("initializer")
	if v == nil || !v.local {
		return
	}
	if v.typ.width == 0 || v.typ.width > maxWidth {
		if len(p.targets(initializer)) > 0 {
			panic(refusal{initializer, "the initial value of " + v.name + ", which is not made of bits, has a side effect"})
		}
		return
	}
	switch whole := p.whole(v); {
	case symbol.Text("lifetime") != "Automatic" && !strings.Contains(symbol.Text("flags"), "const"):
		p.declareStatic(v, initializer)
	case initializer != nil:
		p.counting = true
		p.store(whole, p.expression(initializer), graph.Blocking, initializer)
		p.counting = false
	case v.typ.twoState || v.typ.hasDefaults():
		p.frame.set(slot{variable: v}, segments{{0, v.typ.width, p.startValue(v, nil)}})
	default:
		p.frame.set(slot{variable: v}, nil)
	}
}

// declareStatic starts a static variable of a subroutine. What it keeps from an earlier call is X, as in synthesis.
// An initial value shows that it is meant to be kept: that is modelled only if nothing changes it.
func (p *process) declareStatic(v *variable, initializer *slang.Node) {
	last := len(p.calls) - 1
	if last > 0 && slices.Contains(p.calls[:last], p.calls[last]) {
		panic(refusal{v.symbol, "a static variable in a recursion is not supported"})
	}
	if initializer == nil {
		return
	}
	value := p.refused(v.typ.width, v.position, "the static variable "+v.name+" keeps its value between calls, which is not modelled")
	if !p.isAssigned(v.symbol) && !p.readsVariables(initializer) {
		value = p.expression(initializer)
	}
	p.frame.set(slot{variable: v}, segments{{0, v.typ.width, value}})
}
