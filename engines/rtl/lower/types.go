package lower

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"assay/engines/rtl/bitvec"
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
}

type member struct {
	name string
	low  int
	typ  *dataType
}

func vectorType(width int, signed, twoState bool) *dataType {
	bit := &dataType{width: 1, twoState: twoState}
	bit.element = bit
	return &dataType{width: width, signed: signed, twoState: twoState, bounds: graph.Range{Left: width - 1}, element: bit}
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

func (l *lowering) typeOf(n *slang.Node) *dataType { return l.typeAt(n, "type") }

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
		return l.typeAt(n, "target")
	case "TypeParameter":
		return l.typeOf(n)
	case "EnumType":
		return l.typeAt(n, "baseType")
	case "PackedArrayType", "FixedSizeUnpackedArrayType":
		element, unpacked := l.typeAt(n, "elementType"), n.Kind() != "PackedArrayType"
		bounds := parseRange(n.Text("range"))
		return &dataType{
			width: min(element.width*bounds.Len(), 1<<31-1), signed: element.signed && !unpacked, twoState: element.twoState,
			unpacked: unpacked, array: true, bounds: bounds, element: element,
		}
	case "PackedStructType", "UnpackedStructType", "PackedUnionType":
		return l.layOutFields(n)
	}
	return &dataType{}
}

func (l *lowering) layOutFields(n *slang.Node) *dataType {
	var fields []member
	width, twoState := 0, true
	for _, field := range slices.Backward(n.List("members")) {
		if field.Kind() != "Field" {
			continue
		}
		typ := l.typeOf(field)
		if typ.width == 0 || n.Is("isTagged") {
			return &dataType{}
		}
		low := width
		if n.Kind() == "PackedUnionType" {
			low = 0
		}
		fields = append(fields, member{field.Name(), low, typ})
		width, twoState = max(width, low+typ.width), twoState && typ.twoState && field.Child("initializer") == nil // or it would start at zero
	}
	slices.Reverse(fields)
	t, known := vectorType(width, false, twoState), true
	if t.fields, t.unpacked = fields, n.Kind() == "UnpackedStructType"; !t.unpacked {
		t.signed, known = l.tree.Signed(n)
	}
	if !known {
		return &dataType{}
	}
	return t
}

func parseRange(text string) (bounds graph.Range) {
	_, _ = fmt.Sscanf(text, "[%d:%d]", &bounds.Left, &bounds.Right) // slang writes no other form
	return bounds
}

// A literal is a four-state constant: value marks both x and z as unknown.
type literal struct{ value, z bitvec.Value }

// parseLiteral reads a constant as slang prints it. An aggregate becomes one vector.
func parseLiteral(text string) (result literal, ok bool) {
	parts := strings.FieldsFunc(strings.ReplaceAll(text, "'{", ""), func(r rune) bool { return r == ',' || r == '}' })
	if len(parts) == 0 {
		return literal{}, false
	}
	return joinLiterals(parts)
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
	return literal{high.value.Concat(low.value), high.z.Concat(low.z)}, true
}

func parseInteger(text string) (literal, bool) {
	text, negative := strings.CutPrefix(text, "-")
	width, base, digits := 32, 10, text
	if size, rest, sized := strings.Cut(text, "'"); sized {
		rest = strings.TrimPrefix(rest, "s")
		if width, _ = strconv.Atoi(size); width < 1 || width > maxWidth || len(rest) < 2 {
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
