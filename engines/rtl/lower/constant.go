package lower

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"assay/engines/base/source"
	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/slang"
)

// Slang folds constant expressions, those with reals and strings too. Its values are used unless the expression holds
// something that slang 11 is known to get wrong. Then the value is computed here, like that of any other expression.

// A literal is a four-state constant: value marks both x and z as unknown.
type literal struct{ value, z bitvec.Value }

func (c literal) concat(low literal) literal {
	return literal{c.value.Concat(low.value), c.z.Concat(low.z)}
}

func (c literal) is(value bitvec.Value) bool {
	return c.value.Width() == value.Width() && c.value.Same(value)
}

// extended repeats the top bit if signed is set, even an x or a z, and otherwise adds zeros.
func (c literal) extended(width int, signed bool) literal {
	if signed {
		return literal{c.value.SignExtend(width), c.z.SignExtend(width)}
	}
	return literal{c.value.ZeroExtend(width), c.z.ZeroExtend(width)}
}

// literalOf returns the value of a literal, a parameter, or an expression that slang has folded and can be trusted with.
func (l *lowering) literalOf(n *slang.Node) (literal, bool) {
	text := n.Text("constant")
	switch n.Kind() {
	case "IntegerLiteral", "UnbasedUnsizedIntegerLiteral":
		text = n.Text("value")
	case "NamedValue", "HierarchicalValue":
		symbol := l.tree.Resolve(n, "symbol")
		if value, wrong := l.correction(symbol); wrong {
			return literal{value, bitvec.New(0, value.Width())}, value.Known()
		}
		if text == "" {
			text = symbol.Text("value")
		}
	default:
		if text != "" && l.isDoubtful(n) {
			return literal{}, false
		}
	}
	if text == "" {
		return literal{}, false
	}
	value, cached := l.literals[text]
	if !cached {
		value, _ = parseLiteral(text)
		l.literals[text] = value
	}
	if width := value.value.Width(); width == 0 || width != l.typeAt(n, "type").width {
		return literal{}, false
	}
	return value, true
}

// isDoubtful reports whether slang may evaluate an expression or a statement wrongly.
func (l *lowering) isDoubtful(n *slang.Node) bool {
	doubtful, known := l.doubtful[n]
	if known {
		return doubtful
	}
	called := map[*slang.Node]bool{}
	l.walk(n, called, func(part *slang.Node) bool {
		doubtful = doubtful || l.misleadsSlang(part)
		return !doubtful
	})
	l.doubtful[n] = doubtful
	return doubtful
}

// misleadsSlang reports whether a node is one that slang 11 may get wrong, whatever its operands.
func (l *lowering) misleadsSlang(n *slang.Node) bool {
	typ := l.typeAt(n, "type")
	if typ.signedToSlang && l.signOf(n) != isSigned {
		return true
	}
	if typ.signed && hasUnsignedPart(n.Text("constant")) {
		return true
	}
	switch n.Kind() {
	case "VariableDeclaration": // it ignores the default values of a struct's members
		return l.typeAt(l.tree.Resolve(n, "symbol"), "type").hasDefaults()
	case "Call":
		return typ.hasDefaults()
	case "MemberAccess": // a member of a union keeps the sign of the whole
		return typ.signed && l.typeAt(n.Child("value"), "type").union
	case "SimpleAssignmentPattern", "ReplicatedAssignmentPattern": // it makes an unsigned value, whatever the type
		return typ.signed
	case "StructuredAssignmentPattern": // it also reverses the indices of a descending range
		return typ.signed || len(n.List("indexSetters")) > 0
	case "Conversion": // it computes an argument of a let at less than the width of its formal
		operand := n.Child("operand")
		from := l.typeAt(operand, "type").width
		return from > 0 && typ.width > from &&
			(contextOperands(operand) != nil || l.fillsWithUnknown(operand) || l.isWidenedAgain(n))
	case "NamedValue", "HierarchicalValue":
		symbol := l.tree.Resolve(n, "symbol")
		_, wrong := l.correction(symbol)
		return wrong || l.hasLostSign(symbol)
	}
	return false
}

// hasLostSign reports whether slang keeps an unsigned value for a parameter, or an element of it, whose type is signed.
// It then extends and compares that value as unsigned.
func (l *lowering) hasLostSign(symbol *slang.Node) bool {
	if symbol.Kind() != "Parameter" {
		return false
	}
	lost, known := l.doubtful[symbol]
	if known {
		return lost
	}
	typ := l.typeAt(symbol, "type")
	_, word := typ.dimensions()
	if word.signed {
		lost = hasUnsignedPart(symbol.Text("value"))
	} else if word.unpacked { // a struct
		lost = l.isDoubtful(symbol.Child("initializer"))
	}
	l.doubtful[symbol] = lost
	return lost
}

// fillsWithUnknown reports whether n is a literal such as 'hx, which fills any width with its x or z (5.7.1). Slang stops at 32 bits.
func (l *lowering) fillsWithUnknown(n *slang.Node) bool {
	if n.Kind() != "IntegerLiteral" {
		return false
	}
	constant, ok := l.literalOf(n)
	width := constant.value.Width()
	return ok && width >= 32 && constant.value.Mask().Bit(width-1) && l.tree.IsUnsized(n)
}

// A correction is the true value of a parameter or an enum's member.
type correction struct {
	value bitvec.Value // unknown if it could not be computed
	wrong bool         // slang has another
}

// correction returns the value of a parameter or an enum's member, if slang's is wrong or could not be confirmed.
func (l *lowering) correction(symbol *slang.Node) (value bitvec.Value, wrong bool) {
	if symbol.Kind() != "Parameter" && symbol.Kind() != "EnumValue" {
		return value, false
	}
	if known, found := l.corrections[symbol]; found {
		return known.value, known.wrong
	}
	l.corrections[symbol] = correction{}
	initializer := symbol.Child("initializer")
	if initializer == nil || !l.isDoubtful(initializer) {
		return value, false
	}
	theirs, ok := parseLiteral(symbol.Text("value"))
	if folded, isFolded := parseLiteral(initializer.Text("constant")); ok && isFolded && !theirs.is(folded.value) {
		return value, false // something has overridden the initializer
	}
	value = bitvec.Unknown(1)
	compute := func(p *process) { value = p.values[p.expression(initializer)] }
	l.run(&item{node: symbol, scope: &scope{}, kind: initial, lower: compute})
	wrong = !ok || !theirs.is(value)
	l.corrections[symbol] = correction{value, wrong}
	return value, wrong
}

// fromLiteral returns the node of a constant that is used as a value.
func (p *process) fromLiteral(constant literal, n *slang.Node) node {
	switch {
	case constant.value.Known():
		return p.constant(constant.value)
	case constant.z.True():
		value := p.newWireTo(p.fromValue(constant.value, p.tree.Position(n)))
		p.floats[value] = p.constant(constant.z)
		return value
	}
	return p.fromValue(constant.value, p.tree.Position(n))
}

// fromValue returns a constant, in which each run of unknown bits is an Unknown.
func (l *lowering) fromValue(value bitvec.Value, at source.Position) node {
	if value.Known() {
		return l.constant(value)
	}
	var parts []node
	unknown := value.Mask()
	for high := value.Width(); high > 0; {
		low := high - 1
		for low > 0 && unknown.Bit(low-1) == unknown.Bit(low) {
			low--
		}
		if unknown.Bit(low) {
			parts = append(parts, l.unknown(high-low, at, "a value is x"))
		} else {
			parts = append(parts, l.constant(value.Extract(low, high-low)))
		}
		high = low
	}
	return l.concat(parts...)
}

// parseLiteral reads a constant as slang prints it. An aggregate becomes one vector.
func parseLiteral(text string) (result literal, ok bool) {
	parts := literalParts(text)
	if len(parts) == 0 {
		return literal{}, false
	}
	return joinLiterals(parts)
}

// literalParts returns the numbers in a constant, which may be an aggregate.
func literalParts(text string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(text, "'{", ""), func(r rune) bool { return r == ',' || r == '}' })
}

// hasUnsignedPart reports whether a constant, as slang prints it, holds an unsigned number.
func hasUnsignedPart(text string) bool {
	return slices.ContainsFunc(literalParts(text), func(part string) bool {
		return strings.Contains(part, "'") && !strings.Contains(part, "'s")
	})
}

func joinLiterals(parts []string) (literal, bool) {
	if len(parts) == 1 {
		return parseInteger(parts[0])
	}
	high, highOK := joinLiterals(parts[:len(parts)/2])
	low, lowOK := joinLiterals(parts[len(parts)/2:])
	if !highOK || !lowOK {
		return literal{}, false
	}
	return high.concat(low), true
}

func parseInteger(text string) (literal, bool) {
	text, negative := strings.CutPrefix(text, "-")
	width, base, digits := 32, 10, text
	if size, rest, sized := strings.Cut(text, "'"); sized {
		rest = strings.TrimPrefix(rest, "s")
		width, _ = strconv.Atoi(size)
		if width < 1 || width > maxWidth || len(rest) < 2 {
			return literal{}, false
		}
		base, digits = map[byte]int{'b': 2, 'o': 8, 'd': 10, 'h': 16}[rest[0]], rest[1:]
	}
	if base == 2 && !negative && strings.Trim(digits, "01xz") == "" {
		z := strings.NewReplacer("1", "0", "x", "0", "z", "1").Replace(digits)
		return literal{bitvec.Parse([]byte("0"+digits), width), bitvec.Parse([]byte(z), width)}, true
	}
	number, ok := new(big.Int).SetString(digits, base)
	if !ok {
		return literal{}, false
	}
	if negative {
		number.Neg(number)
	}
	return literal{bitvec.FromBig(number, width), bitvec.New(0, width)}, true
}
