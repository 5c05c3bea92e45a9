package logic

import (
	"encoding/binary"
	"math/big"
	"slices"
)

// A Value is a concrete, immutable member of a sort. The zero Value is not
// valid, and stands for one that could not be computed. Compare values with
// Store.Equal; == is right only for Booleans, enums and uninterpreted values.
type Value struct {
	sort  Sort
	word  int64 // a number that fits, a Boolean, or an index
	large *large
}

// large holds what does not fit in a word; a number, fields or an array.
type large struct {
	number *big.Rat
	fields []Value
	parts  int // the size of the tree of fields
	array  *array
}

// maxParts bounds the datatype values that are evaluated. Sharing lets a short
// term describe a tree too large to compare or print.
const maxParts = 1 << 17

// BoolValue returns a Boolean value.
func BoolValue(b bool) Value {
	if b {
		return Value{sort: Bool, word: 1}
	}
	return Value{sort: Bool}
}

// IntValue returns an integer value.
func IntValue(n int64) Value { return Value{sort: Int, word: n} }

// BigIntValue returns an integer value.
func BigIntValue(n *big.Int) Value {
	if n.IsInt64() {
		return IntValue(n.Int64())
	}
	return Value{sort: Int, large: &large{number: new(big.Rat).SetInt(n)}}
}

// RealValue returns a real value.
func RealValue(r *big.Rat) Value {
	if r.IsInt() && r.Num().IsInt64() {
		return Value{sort: Real, word: r.Num().Int64()}
	}
	return Value{sort: Real, large: &large{number: new(big.Rat).Set(r)}}
}

// BitVecValue returns n, which may be negative, modulo the size of a bit-vector sort.
func (s *Store) BitVecValue(sort Sort, n *big.Int) Value {
	if width := s.Info(sort).Width; n.Sign() < 0 || n.BitLen() > width {
		mask := powerOfTwo(width)
		n = mask.Sub(mask, big.NewInt(1)).And(mask, n)
	}
	v := BigIntValue(n)
	v.sort = sort
	return v
}

// ConstructedValue returns a member of an enum, a record (constructor 0) or a datatype.
func ConstructedValue(sort Sort, constructor int, fields ...Value) Value {
	v := Value{sort: sort, word: int64(constructor)}
	if len(fields) > 0 {
		v.large = &large{fields: slices.Clone(fields), parts: len(fields)}
		for _, field := range fields {
			if field.large != nil {
				v.large.parts = min(v.large.parts+field.large.parts, maxParts)
			}
		}
	}
	return v
}

// UninterpretedValue returns a member of an uninterpreted sort. Members with
// different indices are different.
func UninterpretedValue(sort Sort, index int) Value { return Value{sort: sort, word: int64(index)} }

// Valid reports whether v is a value at all.
func (v Value) Valid() bool { return v.sort != 0 }

// Sort returns the sort of v.
func (v Value) Sort() Sort { return v.sort }

// Bool reports whether v is the Boolean true.
func (v Value) Bool() bool { return v.sort == Bool && v.word == 1 }

// Int64 returns an integer, or a bit-vector read as unsigned, and whether it fits.
func (v Value) Int64() (n int64, fits bool) { return v.word, v.large == nil }

// Big returns a copy of an integer, or of a bit-vector read as unsigned.
func (v Value) Big() *big.Int {
	if v.large == nil {
		return big.NewInt(v.word)
	}
	return new(big.Int).Set(v.large.number.Num())
}

// Rat returns a copy of a real or an integer.
func (v Value) Rat() *big.Rat {
	if v.large == nil {
		return new(big.Rat).SetInt64(v.word)
	}
	return new(big.Rat).Set(v.large.number)
}

// Index returns the constructor of an enum, record or datatype value, or the
// index of an uninterpreted value.
func (v Value) Index() int { return int(v.word) }

// Fields returns the fields of a record or datatype value. The slice must not be modified.
func (v Value) Fields() []Value {
	if v.large == nil {
		return nil
	}
	return v.large.fields
}

// Key returns a string for use in maps. Values of one sort that have the same
// key are equal, unless they hold an array that is not Finite; equal values
// have the same key, unless they hold an array over a finite index sort.
func (v Value) Key() string { return string(appendKey(nil, v)) }

func appendKey(key []byte, values ...Value) []byte {
	for _, v := range values {
		key = binary.AppendVarint(key, v.word)
		switch {
		case v.large == nil:
			key = append(key, '.')
		case v.large.number != nil:
			key = append(append(key, v.large.number.String()...), ';')
		case v.large.array != nil:
			key = v.Table().appendKey(append(key, '['))
		default:
			key = append(appendKey(append(key, '('), v.large.fields...), ')')
		}
	}
	return key
}

// ZeroValue returns the plainest value of a sort: false, 0, the first member.
func (s *Store) ZeroValue(sort Sort) Value { return s.zeroValue(sort, nil) }

// zeroValue builds a value without using the datatypes being built.
func (s *Store) zeroValue(sort Sort, building []Sort) Value {
	switch info := s.Info(sort); info.Kind {
	case KindArray:
		if element := s.zeroValue(info.Element, building); element.Valid() {
			return ArrayValue(sort, &Table{Default: element})
		}
	case KindRecord, KindDatatype:
		if slices.Contains(building, sort) {
			break
		}
		for i, constructor := range info.Constructors {
			fields := make([]Value, len(constructor.Fields))
			for j, field := range constructor.Fields {
				fields[j] = s.zeroValue(field.Sort, append(building, sort))
			}
			if !slices.Contains(fields, Value{}) {
				return ConstructedValue(sort, i, fields...)
			}
		}
	default:
		return Value{sort: sort}
	}
	return Value{}
}
