package lower

import (
	"math/bits"
	"slices"
	"strings"

	"assay/engines/rtl/graph"
	"assay/engines/rtl/slang"
)

// systemCall lowers a call of a system task or function, or of a built-in method. It returns None if there is no value.
func (p *process) systemCall(n *slang.Node) node {
	name, arguments, width := n.Text("subroutine"), n.List("arguments"), p.typeOf(n).width
	switch name {
	case "$signed", "$unsigned":
		return p.expression(arguments[0])
	case "$sampled":
		return p.sample(arguments[0])
	case "$past", "$rose", "$fell", "$stable", "$changed":
		return p.sampled(name, arguments)
	case "triggered":
		return p.triggered(n)
	case "$countones":
		return p.firm(p.countOnes(p.expression(arguments[0]), width))
	case "$onehot", "$onehot0":
		value := p.expression(arguments[0])
		atMostOne := p.not(p.truth(p.and(value, p.apply(graph.Sub, value, p.number(1, p.width(value))))))
		if name == "$onehot0" {
			return atMostOne
		}
		return p.firm(p.and(atMostOne, p.truth(value)))
	case "$clog2":
		return p.logarithm(p.expression(arguments[0]), width)
	case "$bits", "$size", "$left", "$right", "$low", "$high", "$increment":
		return p.query(name, arguments, width)
	case "$readmemh", "$readmemb":
		p.readMemoryFile(n)
		return graph.None
	case "$error", "$fatal":
		p.severityTask(n)
	case "$cast":
		p.castTask(n)
	case "$countbits":
		return p.firm(p.countBits(arguments, width))
	case "$isunknown":
		return p.isUnknown(n)
	case "$isunbounded":
		return p.bit(isUnbounded(arguments[0]) || p.tree.Resolve(arguments[0], "symbol").Text("value") == "$")
	case "$dimensions", "$unpacked_dimensions":
		return p.countDimensions(p.typeOf(arguments[0]), name == "$dimensions", width)
	}
	if value := p.method(name, arguments, width); value != graph.None {
		return value
	}
	for i, argument := range arguments {
		var written *slang.Node
		if argument.Kind() == "Assignment" {
			written = argument.Child("left")
		} else if i == 0 {
			written = updated(n)
		}
		if written != nil { // an output, as of $value$plusargs
			value := p.refused(max(1, p.typeOf(written).width), p.tree.Position(n), name+" is not modelled")
			p.assign(written, value, graph.Blocking, n)
		} else if len(p.targets(argument)) > 0 {
			p.effect(argument)
		} else {
			p.printed(name, argument)
		}
	}
	if width == 0 { // such as $display
		return graph.None
	}
	return p.refused(width, p.tree.Position(n), name+" is not modelled")
}

// updated returns the seed of $random or its kin, or the array that a method reorders, or nil.
func updated(call *slang.Node) *slang.Node {
	name, arguments := call.Text("subroutine"), call.List("arguments")
	seeded := name == "$random" || name == "$urandom" || strings.HasPrefix(name, "$dist_")
	reorders := slices.Contains([]string{"reverse", "sort", "rsort", "shuffle"}, name)
	if len(arguments) == 0 || !seeded && !reorders {
		return nil
	}
	argument := arguments[0]
	for argument.Kind() == "Conversion" {
		argument = argument.Child("operand")
	}
	if !isPlace(argument) {
		return nil
	}
	return argument
}

// countBits lowers $countbits, unless it counts x or z.
func (p *process) countBits(arguments []*slang.Node, width int) node {
	value := p.expression(arguments[0])
	counted := p.number(0, p.width(value))
	for _, argument := range arguments[1:] {
		control := p.extract(p.expression(argument), 0, 1)
		if !p.isKnown(control) {
			return graph.None
		}
		counted = p.or(counted, p.apply(graph.Choose, control, value, p.not(value)))
	}
	return p.countOnes(counted, width)
}

func (b *builder) countOnes(value node, width int) node {
	count := b.width(value)
	if count == 1 {
		return b.resize(value, width, false)
	}
	narrow := bits.Len(uint(count))
	low, high := b.extract(value, 0, count/2), b.extract(value, count/2, count-count/2)
	sum := b.apply(graph.Add, b.countOnes(low, narrow), b.countOnes(high, narrow))
	return b.resize(sum, width, false)
}

func (b *builder) logarithm(value node, width int) node {
	result := b.number(0, width)
	for i := range b.width(value) {
		power := b.shift(graph.ShiftLeft, b.number(1, b.width(value)), b.number(i, 32))
		result = b.apply(graph.Choose, b.apply(graph.Less, power, value), b.number(i+1, width), result)
	}
	return result
}

// countDimensions returns the number of a type's unpacked dimensions, and perhaps of its packed ones too (20.7).
func (p *process) countDimensions(typ *dataType, packedToo bool, width int) node {
	if typ.width == 0 {
		return graph.None
	}
	unpacked, word := typ.dimensions()
	count := len(unpacked)
	if !packedToo {
		return p.number(count, width)
	}
	for ; word.array; word = word.element {
		count++
	}
	if word.width > 1 && !word.unpacked { // such as an int, which is a vector
		count++
	}
	return p.number(count, width)
}

// query answers a question about a type.
func (p *process) query(name string, arguments []*slang.Node, width int) node {
	typ := p.typeOf(arguments[0])
	if typ.width == 0 {
		return graph.None
	}
	if len(arguments) > 1 {
		for range min(p.integer(arguments[1])-1, 64) {
			typ = typ.element
		}
	}
	left, right := typ.bounds.Left, typ.bounds.Right
	increment := 1
	if left < right {
		increment = -1
	}
	return p.number(map[string]int{
		"$bits": typ.width, "$size": typ.bounds.Len(), "$increment": increment,
		"$left": left, "$right": right, "$low": min(left, right), "$high": max(left, right),
	}[name], width)
}
