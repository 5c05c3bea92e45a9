package lower

import (
	"slices"
	"strings"

	"assay/engines/rtl/graph"
	"assay/engines/rtl/slang"
)

// This file lowers the built-in methods of enums and arrays, and the few uses of strings that are constant.

// method lowers a call of a built-in method, or returns None if that is not modelled.
func (p *process) method(name string, arguments []*slang.Node, width int) node {
	if len(arguments) == 0 || len(p.targets(arguments...)) > 0 {
		return graph.None
	}
	if enum := p.enumOf(arguments[0]); enum != nil {
		return p.enumMethod(name, enum, arguments, width)
	}
	if text, known := p.constantString(arguments[0]); known && name == "len" {
		return p.number(len(text), width)
	}
	reductions := map[string]graph.Op{"sum": graph.Add, "product": graph.Mul, "and": graph.And, "or": graph.Or, "xor": graph.Xor}
	op, reduces := reductions[name]
	typ := p.typeOf(arguments[0])
	if !reduces || !typ.unpacked || !typ.array || typ.element.width != width {
		return graph.None
	}
	elements := p.split(p.expression(arguments[0]), width)
	result := elements[0]
	for _, element := range elements[1:] {
		result = p.apply(op, result, element)
	}
	return p.firm(result)
}

// split returns the parts of a value that are so wide, from the lowest.
func (b *builder) split(value node, width int) (parts []node) {
	for low := 0; low+width <= b.width(value); low += width {
		parts = append(parts, b.extract(value, low, width))
	}
	return parts
}

// enumOf returns the type of an expression if that is an enum, and otherwise nil.
func (l *lowering) enumOf(n *slang.Node) *slang.Node {
	typ := l.tree.Resolve(n, "type")
	for {
		switch typ.Kind() {
		case "TypeAlias":
			typ = l.tree.Resolve(typ, "target")
		case "TypeParameter":
			typ = l.tree.Resolve(typ, "type")
		case "EnumType":
			return typ
		default:
			return nil
		}
	}
}

// enumMethod lowers first, last, num, next and prev (6.19.5).
func (p *process) enumMethod(name string, enum *slang.Node, arguments []*slang.Node, width int) node {
	var values []node
	for _, member := range enum.List("members") {
		constant, ok := parseLiteral(member.Text("value"))
		if _, wrong := p.correction(member); wrong || !ok || !constant.value.Known() {
			return graph.None
		}
		values = append(values, p.constant(constant.value))
	}
	switch name {
	case "num":
		return p.number(len(values), width)
	case "first":
		return values[0]
	case "last":
		return values[len(values)-1]
	case "prev":
		slices.Reverse(values)
	case "next":
	default:
		return graph.None
	}
	distance := 1
	if len(arguments) > 1 {
		distance = int(uint32(p.integer(arguments[1])) % uint32(len(values)))
	}
	value, result := p.expression(arguments[0]), p.number(0, width)
	if !p.typeOf(arguments[0]).twoState { // what is no member gives the type's default
		result = p.unknown(width, p.tree.Position(p.current), "the value is no member of its enum")
	}
	for i, member := range values {
		result = p.apply(graph.Choose, p.equal(value, member), values[(i+distance)%len(values)], result)
	}
	return result
}

// constantString returns the text of an expression of type string, if it is a literal or a parameter.
func (l *lowering) constantString(n *slang.Node) (text string, known bool) {
	if l.tree.Resolve(n, "type").Kind() != "StringType" {
		return "", false
	}
	if operand := n.Child("operand"); n.Kind() == "Conversion" && operand.Kind() == "StringLiteral" {
		text = operand.Text("literal")
	} else if symbol := l.tree.Resolve(n, "symbol"); symbol.Kind() == "Parameter" {
		text = strings.TrimSuffix(strings.TrimPrefix(symbol.Text("value"), `"`), `"`)
	} else {
		return "", false
	}
	// Slang writes some characters in one way in a literal, and in another in a value.
	return text, !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '\\' || r == '"' })
}

// compareStrings lowers == or != on two constant strings, or returns None.
func (p *process) compareStrings(n *slang.Node) node {
	left, leftKnown := p.constantString(n.Child("left"))
	right, rightKnown := p.constantString(n.Child("right"))
	op := n.Text("op")
	if !leftKnown || !rightKnown || op != "Equality" && op != "Inequality" {
		return graph.None
	}
	return p.bit((left == right) == (op == "Equality"))
}
