package lower

import (
	"fmt"
	"slices"
	"strings"

	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/slang"
)

// Slang has already made the operands of each operator as wide as the standard says. Their signs come from sign.go.

// refuse returns a node, in place of an expression, that is an error if a cone contains it.
func (p *process) refuse(n *slang.Node, message string) node {
	width := p.typeAt(n, "type").width
	if width == 0 || width > maxWidth {
		width = 1
	}
	return p.refuseBits(n, width, message)
}

// refuseBits is like refuse for a result of some other width. An expression with side effects refuses its whole process.
func (p *process) refuseBits(n *slang.Node, width int, message string) node {
	if len(p.targets(n)) > 0 {
		panic(refusal{n, message})
	}
	if !n.HasPosition() {
		n = p.current
	}
	return p.refused(width, p.tree.Position(n), message)
}

// requireKnown refuses the process if some syntax has a field that lowering does not know.
func requireKnown(syntax ...*slang.Node) {
	for _, n := range syntax {
		if field := n.Unknown(); field != nil {
			panic(refusal{field.Node, field.Message()})
		}
	}
}

func isPlace(n *slang.Node) bool {
	return slices.Contains([]string{"NamedValue", "HierarchicalValue", "ElementSelect", "RangeSelect", "MemberAccess"}, n.Kind())
}

// expression returns the value of an expression, at the width of its type.
func (p *process) expression(n *slang.Node) node {
	if field := n.Unknown(); field != nil {
		return p.refuse(n, field.Message())
	}
	if p.signOf(n) == isUndecided {
		return p.refuse(n, "slang may have the wrong sign for this value or its operands; put $signed or $unsigned around them")
	}
	if isPlace(n) && (n.Text("constant") == "" || p.isDoubtful(n)) {
		if width := p.typeOf(n).width; width > 0 && width <= maxWidth {
			return p.load(p.place(n))
		}
	}
	return p.compute(n)
}

// sized returns the value of an expression as it is assigned to a variable of some width.
// Operators then work at that width, if it is the greater (11.8.2).
func (p *process) sized(n *slang.Node, width int) node {
	typ := p.typeOf(n)
	switch {
	case width <= typ.width || p.signOf(n) == isUndecided:
	case n.Kind() == "UnbasedUnsizedIntegerLiteral" || p.fillsWithUnknown(n):
		constant, _ := p.literalOf(n)
		return p.fromLiteral(constant.extended(width, true), n)
	case contextOperands(n) != nil:
		if value := p.operator(n, width); value != graph.None {
			return value
		}
		return p.refuseBits(n, width, "this operator is not supported")
	}
	return p.resize(p.expression(n), width, typ.signed)
}

// compute lowers an expression that is not a place in a variable.
func (p *process) compute(n *slang.Node) node {
	if constant, ok := p.literalOf(n); ok {
		p.checkFolded(n)
		return p.fromLiteral(constant, n)
	}
	if _, wrong := p.correction(p.tree.Resolve(n, "symbol")); wrong {
		return p.refuse(n, "slang may compute this parameter wrongly, and it is not made of bits alone; "+constantAdvice)
	}
	typ := p.typeOf(n)
	if typ.width == 0 || typ.width > maxWidth {
		return p.refuse(n, fmt.Sprintf("only values made of at most %d bits are modelled, and no reals, strings or objects", maxWidth))
	}
	value := p.operate(n, typ)
	if value == graph.None || p.width(value) != typ.width {
		return p.refuse(n, "this expression ("+describe(n.Kind())+") is not supported")
	}
	return value
}

// checkFolded lowers an expression that slang has folded, if it calls code marked unique or priority. Slang does not check that.
func (p *process) checkFolded(n *slang.Node) {
	isMarked := func(c check) bool { return c.node.Text("check") != "" }
	if n.Kind() != "IntegerLiteral" && !isPlace(n) && p.property == nil && slices.ContainsFunc(p.checks(n), isMarked) {
		p.attempt(func() { p.operate(n, p.typeOf(n)) })
	}
}

func (p *process) operate(n *slang.Node, typ *dataType) node {
	switch n.Kind() {
	case "EmptyArgument", "LValueReference":
		return p.argument
	case "NamedValue", "HierarchicalValue":
		if symbol := p.tree.Resolve(n, "symbol"); symbol.Kind() == "ClockVar" {
			return p.clockingInput(n, symbol)
		}
	case "StringLiteral":
		value := bitvec.New(0, 8)
		for _, letter := range []byte(n.Text("literal")) {
			value = value.Concat(bitvec.New(uint64(letter), 8))
		}
		return p.resize(p.constant(value), typ.width, false)
	case "Conversion":
		if typ.twoState && !p.typeAt(n.Child("operand"), "type").twoState {
			return p.firm(p.convert(n, typ))
		}
		return p.convert(n, typ)
	case "UnaryOp", "BinaryOp", "ConditionalOp", "MinTypMax":
		return p.operator(n, typ.width)
	case "Concatenation":
		if typ.unpacked {
			p.noteArrayConcatenation()
		}
		return p.joined(n.List("operands"), 1)
	case "SimpleAssignmentPattern":
		return p.joined(n.List("elements"), 1)
	case "Replication":
		return p.joined([]*slang.Node{n.Child("concat")}, p.repetitions(n))
	case "ReplicatedAssignmentPattern":
		return p.joined(n.List("elements"), p.integer(n.Child("count")))
	case "StructuredAssignmentPattern":
		return p.pattern(n, typ)
	case "Inside":
		value, inside := p.expression(n.Child("left")), p.bit(false)
		for _, label := range n.List("rangeList") {
			inside = p.or(inside, p.matches(value, label, "Inside"))
		}
		return p.firm(inside)
	case "Call":
		requireKnown(p.tree.Resolve(n, "subroutine").Child("body"))
		return p.call(n)
	case "Assignment":
		return p.assignment(n, graph.Blocking)
	}
	return graph.None
}

// noteArrayConcatenation marks what the current item assigns, since Icarus takes {a, b} for a vector even if it is given to an array.
func (p *process) noteArrayConcatenation() {
	for _, v := range append(p.targets(p.reach...), p.variables[p.node]) {
		if v != nil && v.typ.unpacked {
			p.graph.Signals[v.signal].MisreadByIcarus = true
		}
	}
}

// integer returns the value of an expression that must be a small constant.
func (p *process) integer(n *slang.Node) int {
	value := p.expression(n)
	if !p.isKnown(value) {
		panic(refusal{n, "this must be a constant"})
	}
	return int(int32(p.values[p.resize(value, 32, p.typeOf(n).signed)].Uint64()))
}

// effect lowers an expression whose value is not used.
func (p *process) effect(n *slang.Node) {
	switch n.Kind() {
	case "Call":
		requireKnown(p.tree.Resolve(n, "subroutine").Child("body"))
		p.call(n)
	case "Assignment":
		p.assignment(n, graph.Blocking)
	case "Conversion":
		p.effect(n.Child("operand"))
	default:
		p.expression(n)
	}
}

func (p *process) assignment(n *slang.Node, kind graph.StatementKind) node {
	if n.Is("isNonBlocking") {
		kind = graph.Nonblocking
	}
	if timing := n.Child("timingControl"); timing != nil && (p.kind == initial || !strings.HasPrefix(timing.Kind(), "Delay")) {
		panic(refusal{n, "an assignment that waits has no meaning in clock cycles"})
	}
	left := n.Child("left")
	if n.Text("op") == "" {
		value := p.expression(n.Child("right"))
		p.assign(left, value, kind, n)
		return value
	}
	if len(p.targets(left)) > 0 {
		panic(refusal{left, "an index with a side effect is not supported here"})
	}
	value := p.withArgument(p.expression(left), n.Child("right"))
	p.assign(left, value, kind, n)
	return value
}

func (p *process) withArgument(argument node, n *slang.Node) node {
	outer := p.argument
	p.argument = argument
	value := p.expression(n)
	p.argument = outer
	return value
}

// output connects a value to a port or an argument, which slang writes as an assignment from nothing.
func (p *process) output(connection *slang.Node, value node, kind graph.StatementKind, at *slang.Node) {
	p.assign(connection.Child("left"), p.withArgument(value, connection.Child("right")), kind, at)
}

// convert lowers a cast, or the change of width that an operator or an assignment implies.
func (p *process) convert(n *slang.Node, to *dataType) node {
	operand := n.Child("operand")
	from := p.typeOf(operand)
	switch {
	case operand.Kind() == "Streaming":
		return p.stream(operand, to.width)
	case from.width == 0:
		return p.refuse(n, "a conversion from a real or a string is not modelled")
	case to.width <= from.width || !from.signed || contextOperands(operand) != nil || p.fillsWithUnknown(operand):
		return p.sized(operand, to.width)
	}
	value := p.expression(operand)
	if signBit := p.values[value].Extract(from.width-1, 1); signBit.Known() && !signBit.True() {
		return p.resize(value, to.width, false)
	}
	extension := p.extension(n)
	if extension == isUndecided {
		return p.refuse(n, "slang does not say whether this signed argument is cast or only widened; write the extension out")
	}
	return p.resize(value, to.width, extension == isSigned)
}

// extension says whether a conversion repeats its operand's top bit. A cast and an assignment do so if the operand is
// signed. An operator does so only if all its operands are (11.8.2).
func (p *process) extension(n *slang.Node) sign {
	operand := n.Child("operand")
	if p.fillsWithUnknown(operand) {
		return isSigned
	}
	if p.signOf(operand) == isSigned && p.isWidenedAgain(n) {
		return isUnsigned
	}
	if own := p.signOf(operand); own != isSigned || p.signOf(n) == isSigned || !takesContext(n) {
		return own
	}
	switch p.tree.Origin(n) {
	case slang.Implicit:
		return isUnsigned
	case slang.TypeCast, slang.SizeCast:
		return isSigned
	}
	return isUndecided
}
