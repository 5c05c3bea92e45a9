package lower

import (
	"fmt"
	"slices"
	"strconv"

	"assay/engines/rtl/graph"
	"assay/engines/rtl/slang"
)

// A dataType lays a type out as one vector, with the first field or the leftmost element at the top.
type dataType struct {
	width            int // 0 if the type is not made of bits, as real and string are not
	signed, twoState bool
	unpacked, array  bool
	bounds           graph.Range // of its elements, which are bits unless it is an array
	element          *dataType
	fields           []member
	union            bool          // the fields overlap
	described        *graph.Layout // once layout has been asked

	// Slang 11 takes for signed some types that are not, and the selects of some others.
	signedToSlang, partsSignedToSlang bool
}

type member struct {
	name string
	low  int
	typ  *dataType
	// initializer is the default value of a member of an unpacked struct, or nil.
	initializer *slang.Node
}

// hasTwoStateMember reports whether some part of the type is a member of an unpacked struct that has no X.
func (t *dataType) hasTwoStateMember() bool {
	_, word := t.dimensions()
	return word.unpacked && slices.ContainsFunc(word.fields, func(m member) bool { return m.typ.twoState || m.typ.hasTwoStateMember() })
}

// hasDefaults reports whether some part of the type is a member with a default value.
func (t *dataType) hasDefaults() bool {
	_, word := t.dimensions()
	return slices.ContainsFunc(word.fields, func(m member) bool { return m.initializer != nil || m.typ.hasDefaults() })
}

func vectorType(width int, signed, twoState bool) *dataType {
	bit := &dataType{width: 1, twoState: twoState}
	bit.element = bit
	bounds := graph.Range{Left: width - 1}
	return &dataType{width: width, signed: signed, signedToSlang: signed, twoState: twoState, bounds: bounds, element: bit}
}

// withSign returns the type with another sign.
func (t *dataType) withSign(signed bool) *dataType {
	if t.signed == signed {
		return t
	}
	other := *t
	other.signed = signed
	return &other
}

// isMistaken reports whether slang has the wrong sign for the type.
func (t *dataType) isMistaken() bool { return t.signed != t.signedToSlang }

// misleadsSlang reports whether slang has the wrong sign for the type or for some part of it.
func (t *dataType) misleadsSlang() bool {
	return t.isMistaken() || t.partsSignedToSlang || t.array && t.element.misleadsSlang() ||
		slices.ContainsFunc(t.fields, func(m member) bool { return m.typ.misleadsSlang() || t.union && m.typ.signed })
}

// members returns the fields of a struct, or else the elements from left to right, named by their indices.
func (t *dataType) members() []member {
	if t.fields != nil {
		return t.fields
	}
	step := 1
	if t.bounds.Left > t.bounds.Right {
		step = -1
	}
	elements := make([]member, t.bounds.Len())
	for i := range elements {
		elements[i] = member{name: strconv.Itoa(t.bounds.Left + i*step), typ: t.element}
	}
	return elements
}

// dimensions returns the unpacked dimensions, and the type of what they hold.
func (t *dataType) dimensions() (dimensions []graph.Range, word *dataType) {
	for ; t.unpacked && t.array; t = t.element {
		dimensions = append(dimensions, t.bounds)
	}
	return dimensions, t
}

// isAggregate reports whether a type is an array or a struct, and not a plain vector.
func (t *dataType) isAggregate() bool {
	return t.fields != nil || t.unpacked || t.array && (t.element.array || t.element.fields != nil)
}

// matches reports whether two types are one, or are arrays of one shape.
func (t *dataType) matches(other *dataType) bool {
	if t.array && other.array {
		return t.unpacked == other.unpacked && t.bounds == other.bounds && t.element.matches(other.element)
	}
	return t == other || !t.array && !other.array && t.fields == nil && other.fields == nil && t.width == other.width
}

var integerWidths = map[string]int{"byte": 8, "shortint": 16, "int": 32, "integer": 32, "longint": 64, "time": 64}

// typeOf returns the type of a symbol, or that of an expression with the sign that the standard gives it where it stands.
func (l *lowering) typeOf(n *slang.Node) *dataType {
	return l.typeAt(n, "type").withSign(l.signOf(n) == isSigned)
}

// typeAt returns the type that slang wrote under a key.
func (l *lowering) typeAt(n *slang.Node, key string) *dataType {
	declared := l.tree.Resolve(n, key)
	if l.types[declared] == nil {
		l.types[declared] = l.layOut(declared)
	}
	return l.types[declared]
}

func (l *lowering) layOut(n *slang.Node) *dataType {
	switch n.Kind() {
	case "ScalarType":
		return vectorType(1, n.Is("isSigned"), n.Name() == "bit")
	case "PredefinedIntegerType":
		signed, _ := l.tree.Signed(n)
		return vectorType(integerWidths[n.Name()], signed, n.Name() != "integer" && n.Name() != "time")
	case "TypeAlias":
		return named(l.typeAt(n, "target"))
	case "TypeParameter":
		return named(l.typeAt(n, "type"))
	case "EnumType":
		return l.typeAt(n, "baseType")
	case "FixedSizeUnpackedArrayType":
		t := arrayType(l.typeAt(n, "elementType"), parseRange(n.Text("range")))
		t.unpacked = true
		return t
	case "PackedArrayType":
		return l.layOutPacked(n)
	case "PackedStructType", "UnpackedStructType", "PackedUnionType":
		return l.layOutFields(n)
	}
	return &dataType{}
}

// named returns a type as it is under a typedef.
func named(t *dataType) *dataType {
	if !t.array || !t.signedToSlang {
		return t
	}
	alias := *t
	alias.partsSignedToSlang = true
	return &alias
}

func arrayType(element *dataType, bounds graph.Range) *dataType {
	width := min(element.width*bounds.Len(), 1<<31-1)
	return &dataType{width: width, twoState: element.twoState, array: true, bounds: bounds, element: element}
}

// layOutPacked follows 7.4.1. The word signed applies to the array as a whole, and slang writes it on the innermost
// element. An element of a named type keeps that type's sign, and does not make the array signed.
func (l *lowering) layOutPacked(n *slang.Node) *dataType {
	element := l.typeAt(n, "elementType")
	t := arrayType(element, parseRange(n.Text("range")))
	t.signedToSlang = element.signedToSlang
	if kind := n.Child("elementType").Kind(); element.signed && (kind == "ScalarType" || kind == "PackedArrayType") {
		t.signed, t.element = true, element.withSign(false)
		t.element.signedToSlang = false
	}
	t.partsSignedToSlang = t.isMistaken()
	return t
}

func (l *lowering) layOutFields(n *slang.Node) *dataType {
	var fields []member
	width, twoState := 0, true
	for _, field := range slices.Backward(n.List("members")) {
		if field.Kind() != "Field" {
			continue
		}
		typ := l.typeAt(field, "type")
		if typ.width == 0 || n.Is("isTagged") {
			return &dataType{}
		}
		low := width
		if n.Kind() == "PackedUnionType" {
			low = 0
		}
		fields = append(fields, member{field.Name(), low, typ, field.Child("initializer")})
		width = max(width, low+typ.width)
		twoState = twoState && typ.twoState && field.Child("initializer") == nil // a two-state local starts at zero
	}
	slices.Reverse(fields)
	t := vectorType(width, false, twoState)
	t.fields, t.unpacked = fields, n.Kind() == "UnpackedStructType"
	t.union = n.Kind() == "PackedUnionType"
	if t.unpacked {
		return t
	}
	signed, known := l.tree.Signed(n)
	if !known {
		return &dataType{}
	}
	t.signed, t.signedToSlang = signed, signed
	return t
}

func parseRange(text string) (bounds graph.Range) {
	_, _ = fmt.Sscanf(text, "[%d:%d]", &bounds.Left, &bounds.Right) // slang writes no other form
	return bounds
}
