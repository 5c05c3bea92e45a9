// Package matfile writes level 5 MAT-files, which MATLAB, Octave and
// scipy.io.loadmat read. It knows real arrays, text and struct arrays, laid out
// as in MathWorks' "MAT-File Format", without compression.
package matfile

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"unicode/utf16"
)

// A Value is a Row, a Text, a Struct or a StructArray.
type Value interface {
	// array returns the MATLAB class, the dimensions and the elements that hold the contents.
	array() (class uint32, rows, columns int, contents []byte)
}

// A Row is a row vector of doubles. An empty one is MATLAB's [].
type Row []float64

// A Text is a row of characters.
type Text string

// A Field is one member of a struct. Its name has at most 31 ASCII characters.
type Field struct {
	Name  string
	Value Value
}

// A Struct is a 1x1 struct.
type Struct []Field

// A StructArray is a 1xN struct array. Its members all have the same fields in the same order.
type StructArray []Struct

// The types of data elements, and the classes of arrays.
const (
	typeInt8   = 1
	typeInt32  = 5
	typeUint32 = 6
	typeDouble = 9
	typeMatrix = 14
	typeUTF16  = 17

	classStruct = 2
	classChar   = 4
	classDouble = 6
)

const fieldNameLength = 32

// Encode returns a file that holds one variable. Equal values give equal bytes.
func Encode(name string, value Value) []byte {
	header := fmt.Appendf(nil, "%-116s", "MATLAB 5.0 MAT-file, written by Assay")
	header = append(header, 0, 0, 0, 0, 0, 0, 0, 0, 0x00, 0x01, 'I', 'M') // no subsystem; version 1; little-endian
	return append(header, matrix(name, value)...)
}

func matrix(name string, value Value) []byte {
	class, rows, columns, contents := value.array()
	return element(typeMatrix, slices.Concat(
		element(typeUint32, words(class, 0)),
		element(typeInt32, words(uint32(rows), uint32(columns))),
		element(typeInt8, []byte(name)),
		contents))
}

// element tags data with its type and length, and pads it to 8 bytes.
func element(dataType uint32, data []byte) []byte {
	return slices.Concat(words(dataType, uint32(len(data))), data, make([]byte, -len(data)&7))
}

func words(first, second uint32) []byte {
	return binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, first), second)
}

func (r Row) array() (uint32, int, int, []byte) {
	var data []byte
	for _, value := range r {
		data = binary.LittleEndian.AppendUint64(data, math.Float64bits(value))
	}
	return classDouble, min(1, len(r)), len(r), element(typeDouble, data)
}

func (t Text) array() (uint32, int, int, []byte) {
	var data []byte
	for _, character := range string(t) {
		// MATLAB counts a surrogate pair as two characters and SciPy as one, so no file suits both.
		if utf16.RuneLen(character) != 1 {
			character = '\ufffd'
		}
		data = binary.LittleEndian.AppendUint16(data, uint16(character))
	}
	return classChar, min(1, len(data)), len(data) / 2, element(typeUTF16, data)
}

func (s Struct) array() (uint32, int, int, []byte) { return StructArray{s}.array() }

func (a StructArray) array() (uint32, int, int, []byte) {
	var names []byte
	if len(a) > 0 {
		for _, field := range a[0] {
			names = append(append(names, field.Name...), make([]byte, fieldNameLength-len(field.Name))...)
		}
	}
	// Readers expect the length of the names in the short form of an element.
	contents := append(words(4<<16|typeInt32, fieldNameLength), element(typeInt8, names)...)
	for _, member := range a {
		for _, field := range member {
			contents = append(contents, matrix("", field.Value)...)
		}
	}
	return classStruct, 1, len(a), contents
}
