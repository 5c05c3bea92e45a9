package lower

import (
	"slices"
	"strings"

	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/slang"
)

// wildcards returns the bits of a label that a kind of case ignores.
func wildcards(label literal, kind string) bitvec.Value {
	switch kind {
	case "Normal":
		return bitvec.New(0, label.z.Width())
	case "WildcardJustZ":
		return label.z
	}
	return label.value.Mask()
}

// matches compares a value with a label of a case, or with a member of a set. The kind is slang's name for that of the case.
func (p *process) matches(value node, label *slang.Node, kind string) node {
	outer := p.matching
	p.matching = true
	defer func() { p.matching = outer }()
	if label.Kind() == "ValueRange" && label.Text("rangeKind") == "Simple" {
		return p.inRange(value, label.Child("left"), label.Child("right"))
	}
	if kind == "Inside" && p.typeOf(label).unpacked {
		return p.matchesElement(value, label)
	}
	wanted, literals := p.label(label)
	if literals.value.Known() {
		return p.equal(value, wanted)
	}
	if p.property != nil && len(p.calls) == 0 && kind == "Normal" {
		return p.refuseBits(label, 1, "a comparison with x or z has no meaning in a model with two states")
	}
	care := wildcards(literals, kind).Not()
	if unknown := literals.value.Mask().And(care); unknown.True() {
		wanted = p.or(wanted, p.fromValue(bitvec.Unknown(unknown.Width()).And(unknown), p.tree.Position(label)))
	}
	return p.equal(p.and(value, p.constant(care)), wanted)
}

// matchesElement compares a value with each element of an array in a set. An x in a constant would be a wildcard, so those are left out.
func (p *process) matchesElement(value node, array *slang.Node) node {
	_, word := p.typeOf(array).dimensions()
	constant, isConstant := p.literalOf(array)
	if word.unpacked || word.width != p.width(value) || !isPlace(array) || isConstant && !constant.value.Known() {
		return p.refuseBits(array, 1, "an array in a set must be as wide as the value, and have no x or z")
	}
	found := p.bit(false)
	for _, element := range p.split(p.expression(array), word.width) {
		found = p.or(found, p.equal(value, element))
	}
	return found
}

// label lowers a label, which may join literals and signals. It returns the value, with 0 for each x and z
// of a literal; and the literals, with 0 for each bit that comes from elsewhere.
func (p *process) label(n *slang.Node) (value node, literals literal) {
	if constant, ok := p.literalOf(n); ok {
		return p.constant(constant.value.And(constant.value.Mask().Not())), constant
	}
	typ, operand := p.typeOf(n), n.Child("operand")
	switch {
	case typ.twoState || typ.width == 0 || typ.width > maxWidth || !p.holdsUnknownLiteral(n):
	case n.Kind() == "Concatenation":
		return p.joinedLabel(n.List("operands"), 1)
	case n.Kind() == "Replication":
		return p.joinedLabel([]*slang.Node{n.Child("concat")}, p.repetitions(n))
	case n.Kind() == "Conversion" && typ.width >= p.typeOf(operand).width && contextOperands(operand) == nil:
		value, literals = p.label(operand)
		extension := p.extension(n)
		if extension != isUndecided {
			signed := extension == isSigned
			return p.resize(value, typ.width, signed), literals.extended(typ.width, signed)
		}
	}
	value = p.expression(n)
	zeros := bitvec.New(0, p.width(value))
	return value, literal{zeros, zeros}
}

// constantLabel returns the value of a label that is made of constants, whether or not slang has folded it.
func (p *process) constantLabel(n *slang.Node) (literal, bool) {
	if constant, ok := p.literalOf(n); ok || p.typeOf(n).width == 0 || len(p.targets(n)) > 0 || len(p.checks(n)) > 0 {
		return constant, ok
	}
	value, literals := p.label(n)
	return literal{p.values[value].WithMask(literals.value.Mask()), literals.z}, p.isConst(value)
}

func (p *process) joinedLabel(operands []*slang.Node, times int) (value node, literals literal) {
	var parts []node
	for _, operand := range slices.Repeat(operands, times) {
		if !p.isEmpty(operand) {
			part, partLiterals := p.label(operand)
			parts, literals = append(parts, part), literals.concat(partLiterals)
		}
	}
	return p.concat(parts...), literals
}

// holdsUnknownLiteral reports whether a concatenation or a conversion has a constant with an x or a z among its parts.
func (p *process) holdsUnknownLiteral(n *slang.Node) bool {
	if constant, ok := p.literalOf(n); ok {
		return !constant.value.Known()
	}
	if !slices.Contains([]string{"Concatenation", "Replication", "Conversion"}, n.Kind()) {
		return false
	}
	return slices.ContainsFunc(slices.Collect(n.Children()), p.holdsUnknownLiteral)
}

// inRange compares a value with [low:high].
func (p *process) inRange(value node, low, high *slang.Node) node {
	within := p.bit(true)
	if !isUnbounded(low) {
		within = p.not(p.less(value, p.expression(low), p.typeOf(low).signed))
	}
	if !isUnbounded(high) {
		within = p.and(within, p.not(p.less(p.expression(high), value, p.typeOf(high).signed)))
	}
	return within
}

// isUnbounded reports whether n is $.
func isUnbounded(n *slang.Node) bool {
	for n.Kind() == "Conversion" {
		n = n.Child("operand")
	}
	return strings.HasPrefix(n.Kind(), "Unbounded")
}
