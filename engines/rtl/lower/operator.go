package lower

import (
	"slices"
	"strings"

	"assay/engines/rtl/graph"
	"assay/engines/rtl/slang"
)

// operator lowers an operator, or returns None. The operands that take their width from its result are given this width.
func (p *process) operator(n *slang.Node, width int) node {
	switch n.Kind() {
	case "UnaryOp":
		return p.firm(p.unary(n, width))
	case "BinaryOp":
		if outcome := p.compareStrings(n); outcome != graph.None {
			return p.resize(outcome, width, false)
		}
		if strings.Contains(n.Text("op"), "Shift") { // it moves a z like any other bit
			return p.binary(n, width)
		}
		return p.firm(p.binary(n, width))
	case "ConditionalOp":
		return p.conditional(n, width)
	}
	return p.sized(n.Child("selected"), width) // of min:typ:max
}

// operand lowers an operand of an operator whose result has some width.
func (p *process) operand(operator *slang.Node, key string, width int) node {
	n := operator.Child(key)
	if width > p.typeAt(operator, "type").width && slices.Contains(contextOperands(operator), n) {
		return p.sized(n, width)
	}
	return p.expression(n)
}

func (p *process) conditional(n *slang.Node, width int) node {
	t := p.condition(n)
	var yes, no node
	p.either(t, func() { yes = p.operand(n, "left", width) }, func() { no = p.operand(n, "right", width) })
	if yes == graph.None || no == graph.None { // the condition is constant
		return max(yes, no)
	}
	return p.branch(t.statement, t.value, yes, no)
}

func (p *process) unary(n *slang.Node, width int) node {
	op := n.Text("op")
	if strings.HasSuffix(op, "crement") {
		return p.increment(n)
	}
	if value := p.dialectValue(n, width); value != graph.None {
		return value
	}
	a := p.operand(n, "operand", width)
	ones := p.number(-1, p.width(a))
	switch op {
	case "Plus":
		return a
	case "Minus":
		return p.apply(graph.Sub, p.not(ones), a)
	case "BitwiseNot":
		return p.not(a)
	case "BitwiseAnd":
		return p.equal(a, ones)
	case "BitwiseNand":
		return p.not(p.equal(a, ones))
	case "BitwiseOr":
		return p.truth(a)
	case "BitwiseNor", "LogicalNot":
		return p.not(p.truth(a))
	case "BitwiseXor":
		return p.apply(graph.Parity, a)
	case "BitwiseXnor":
		return p.not(p.apply(graph.Parity, a))
	}
	return graph.None
}

func (p *process) increment(n *slang.Node) node {
	op, target := graph.Add, p.place(n.Child("operand"))
	if strings.HasSuffix(n.Text("op"), "decrement") {
		op = graph.Sub
	}
	before := p.load(target)
	after := p.apply(op, before, p.number(1, p.width(before)))
	p.store(target, after, graph.Blocking, n)
	if strings.HasPrefix(n.Text("op"), "Post") {
		return before
	}
	return after
}

var plainOperators = map[string]graph.Op{
	"Add": graph.Add, "Subtract": graph.Sub, "Multiply": graph.Mul, "Equality": graph.Equal,
	"BinaryAnd": graph.And, "BinaryOr": graph.Or, "BinaryXor": graph.Xor,
}

func (p *process) binary(n *slang.Node, width int) node {
	op, left, right := n.Text("op"), n.Child("left"), n.Child("right")
	if op == "CaseEquality" || op == "CaseInequality" { // between constants, it compares x and z too
		x, xIsConstant := p.literalOf(left)
		y, yIsConstant := p.literalOf(right)
		if xIsConstant && yIsConstant {
			return p.bit((x.is(y.value) && x.z.Same(y.z)) == (op == "CaseEquality"))
		}
	}
	a, signed := p.operand(n, "left", width), p.typeOf(left).signed
	switch op {
	case "LogicalAnd":
		return p.and(p.truth(a), p.truthIf(p.truth(a), right, left))
	case "LogicalOr":
		return p.or(p.truth(a), p.truthIf(p.not(p.truth(a)), right, left))
	case "LogicalImplication":
		return p.or(p.not(p.truth(a)), p.truthIf(p.truth(a), right, left))
	case "CaseEquality":
		return p.matches(a, right, "Normal")
	case "CaseInequality":
		return p.not(p.matches(a, right, "Normal"))
	case "WildcardEquality":
		return p.matches(a, right, "Inside")
	case "WildcardInequality":
		return p.not(p.matches(a, right, "Inside"))
	}
	b := p.operand(n, "right", width)
	switch op {
	case "Inequality":
		return p.not(p.equal(a, b))
	case "BinaryXnor":
		return p.not(p.apply(graph.Xor, a, b))
	case "LogicalEquivalence":
		return p.equal(p.truth(a), p.truth(b))
	case "LessThan":
		return p.less(a, b, signed)
	case "GreaterThan":
		return p.less(b, a, signed)
	case "LessThanEqual":
		return p.not(p.less(b, a, signed))
	case "GreaterThanEqual":
		return p.not(p.less(a, b, signed))
	case "LogicalShiftLeft", "ArithmeticShiftLeft":
		return p.shift(graph.ShiftLeft, a, b)
	case "LogicalShiftRight":
		return p.shift(graph.ShiftRight, a, b)
	case "ArithmeticShiftRight":
		return p.shift(bySign(signed, graph.ShiftRightSigned, graph.ShiftRight), a, b)
	case "Divide":
		return p.divide(bySign(signed, graph.DivSigned, graph.Div), a, b, n)
	case "Mod":
		return p.divide(bySign(signed, graph.RemSigned, graph.Rem), a, b, n)
	case "Power":
		return p.power(a, b, n)
	}
	if plain, found := plainOperators[op]; found {
		return p.apply(plain, a, b)
	}
	return graph.None
}

func bySign(signed bool, ifSigned, ifUnsigned graph.Op) graph.Op {
	if signed {
		return ifSigned
	}
	return ifUnsigned
}

// truthIf lowers the right operand of && or ||, whose side effects happen only if it is needed.
func (p *process) truthIf(needed node, n, left *slang.Node) (value node) {
	if p.allZero(needed) {
		return p.bit(false)
	}
	effects := p.under(needed, func() { value = p.truth(p.expression(n)) })
	if len(effects.order) > 0 {
		p.frame.absorb(p.merge(p.test(needed, left), effects, &frame{parent: p.frame}))
	}
	return value
}

// less folds a loop's condition if the width of a variable bound decides it, so that the loop ends.
func (p *process) less(x, y node, signed bool) node {
	if p.bounding {
		xLeast, xGreatest := p.values[x].Bounds(signed)
		yLeast, yGreatest := p.values[y].Bounds(signed)
		if always := xGreatest.Less(yLeast, signed).True(); always == xLeast.Less(yGreatest, signed).True() {
			return p.bit(always)
		}
	}
	return p.apply(bySign(signed, graph.LessSigned, graph.Less), x, y)
}

// shift takes an unsigned amount of any width.
func (b *builder) shift(op graph.Op, value, amount node) node {
	width, signed := b.width(value), op == graph.ShiftRightSigned
	if !b.isConst(amount) {
		amount = b.narrow(amount)
		common := max(width, b.width(amount))
		return b.extract(b.apply(op, b.resize(value, common, signed), b.resize(amount, common, false)), 0, width)
	}
	distance := int(min(b.values[amount].Uint64(), uint64(width)))
	if op != graph.ShiftLeft || distance == 0 {
		return b.extract(b.resize(value, width+distance, signed), distance, width)
	}
	return b.extract(b.concat(value, b.number(0, distance)), 0, width)
}

func (p *process) divide(op graph.Op, a, b node, at *slang.Node) node {
	return p.apply(graph.Choose, p.truth(b), p.apply(op, a, b), p.unknown(p.width(a), p.tree.Position(at), "a divisor is zero"))
}

// power lowers base ** exponent (table 11-4).
func (p *process) power(base, exponent node, n *slang.Node) node {
	const widestVariableExponent = 64
	width := p.width(base)
	zero, one := p.number(0, width), p.number(1, width)
	negative := p.bit(false)
	if p.typeOf(n.Child("right")).signed {
		negative = p.extract(exponent, p.width(exponent)-1, 1)
	}
	if p.isKnown(base) && p.values[base].Uint64() == 2 && width > 2 {
		return p.apply(graph.Choose, negative, zero, p.shift(graph.ShiftLeft, one, exponent))
	}
	exponent = p.narrow(exponent)
	length := p.width(exponent)
	if p.isKnown(exponent) {
		length = p.values[exponent].Big().BitLen()
	} else if length > widestVariableExponent {
		return graph.None
	}
	result := one
	for i := length - 1; i >= 0; i-- {
		if i < length-1 {
			result = p.apply(graph.Mul, result, result)
		}
		if bit := p.extract(exponent, i, 1); !p.allZero(bit) {
			product := base
			if result != one {
				product = p.apply(graph.Mul, result, base)
			}
			result = p.apply(graph.Choose, bit, product, result)
		}
	}
	if p.allZero(negative) {
		return result
	}
	// A negative power of 1 or -1 is the same as the positive one. That of 0 is x, and any other is 0.
	isUnit := p.equal(base, one)
	if p.typeOf(n).signed {
		isUnit = p.or(isUnit, p.equal(base, p.number(-1, width)))
	}
	fraction := p.apply(graph.Choose, p.truth(base), zero, p.unknown(width, p.tree.Position(n), "zero has a negative exponent"))
	return p.apply(graph.Choose, p.and(negative, p.not(isUnit)), fraction, result)
}
