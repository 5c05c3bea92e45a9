package logic

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Sort is a type of terms. Equal sorts are ==.
type Sort int32

// The sorts that every store has.
const (
	Bool Sort = iota + 1
	Int
	Real
)

// A Kind is a family of sorts.
type Kind uint8

// The kinds of sort. Enums, records and datatypes all have constructors.
const (
	KindBool Kind = iota + 1
	KindInt
	KindReal
	KindBitVec
	KindEnum
	KindRecord
	KindDatatype
	KindArray
	KindUninterpreted
)

// SortInfo describes a sort. It must not be modified.
type SortInfo struct {
	Kind         Kind
	Name         string
	Size         int64         // the number of values, or 0 if that is infinite or above 2^40
	Width        int           // of a bit-vector
	Indices      []Sort        // of an array
	Element      Sort          // of an array
	Constructors []Constructor // an enum's have no fields; a record has exactly one
}

// A Constructor is one way to make a value of an enum, record or datatype.
type Constructor struct {
	Name   string
	Fields []Field
}

// A Field is a named part of a record or of a constructor.
type Field struct {
	Name string
	Sort Sort
}

const (
	maxSizeBits = 40
	maxSortName = 400 // nested sorts would otherwise have names of exponential length
)

// Info describes a sort.
func (s *Store) Info(sort Sort) *SortInfo { return s.sorts.all()[sort] }

// Kind returns the family of a sort.
func (s *Store) Kind(sort Sort) Kind { return s.Info(sort).Kind }

// SortName returns a sort as users write it.
func (s *Store) SortName(sort Sort) string { return s.Info(sort).Name }

func (s *Store) internSort(key string, info SortInfo) Sort {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	sort, found := s.sortOf[key]
	if !found {
		kept := info
		kept.Name = shorten(info.Name, maxSortName)
		sort = Sort(s.sorts.add(&kept))
		s.sortOf[key] = sort
	}
	return sort
}

// BitVecSort returns the sort of bit-vectors of a positive width.
func (s *Store) BitVecSort(width int) Sort {
	if width < 1 {
		panic("logic: bit-vector of width " + strconv.Itoa(width))
	}
	info := SortInfo{Kind: KindBitVec, Name: "bv" + strconv.Itoa(width), Width: width}
	if width <= maxSizeBits {
		info.Size = 1 << width
	}
	return s.internSort(info.Name, info)
}

// UninterpretedSort returns the uninterpreted sort of this name.
func (s *Store) UninterpretedSort(name string) Sort {
	return s.internSort("type "+name, SortInfo{Kind: KindUninterpreted, Name: name})
}

// EnumSort returns the enum with these distinct members, of which there is at
// least one. Enums with the same members are one sort, called by the first
// name given; an empty name lists the members.
func (s *Store) EnumSort(name string, members ...string) Sort {
	if len(members) == 0 {
		panic("logic: enum without members")
	}
	if name == "" {
		name = "enum {" + strings.Join(members, ", ") + "}"
	}
	info := SortInfo{Kind: KindEnum, Name: name, Size: int64(len(members))}
	for _, member := range members {
		info.Constructors = append(info.Constructors, Constructor{Name: member})
	}
	return s.internSort(fmt.Sprintf("enum %q", members), info)
}

// RecordSort returns the record with these fields. Records compare by structure.
func (s *Store) RecordSort(fields ...Field) Sort {
	key, parts, sorts := "record", make([]string, len(fields)), make([]Sort, len(fields))
	for i, field := range fields {
		key += fmt.Sprintf(" %q %d", field.Name, field.Sort)
		parts[i], sorts[i] = field.Name+" : "+s.SortName(field.Sort), field.Sort
	}
	return s.internSort(key, SortInfo{
		Kind:         KindRecord,
		Name:         "record {" + strings.Join(parts, ", ") + "}",
		Size:         s.productSize(sorts),
		Constructors: []Constructor{{Fields: slices.Clone(fields)}},
	})
}

// TupleSort returns the record whose fields are called _1, _2 and so on.
func (s *Store) TupleSort(sorts ...Sort) Sort {
	fields := make([]Field, len(sorts))
	for i, sort := range sorts {
		fields[i] = Field{"_" + strconv.Itoa(i+1), sort}
	}
	return s.RecordSort(fields...)
}

// ArraySort returns the sort of arrays with one index or more.
func (s *Store) ArraySort(indices []Sort, element Sort) Sort {
	if len(indices) == 0 {
		panic("logic: array without an index")
	}
	parts := make([]string, len(indices))
	for i, index := range indices {
		parts[i] = s.SortName(index)
	}
	info := SortInfo{
		Kind:    KindArray,
		Name:    "[" + strings.Join(parts, ", ") + "]" + s.SortName(element),
		Indices: slices.Clone(indices),
		Element: element,
	}
	if cells := s.productSize(indices); s.Info(element).Size == 1 {
		info.Size = 1
	} else if cells > 0 && cells <= maxSizeBits {
		info.Size = s.productSize(slices.Repeat([]Sort{element}, int(cells)))
	}
	return s.internSort(fmt.Sprint("array", indices, element), info)
}

// productSize counts the tuples of these sorts, as SortInfo.Size does.
func (s *Store) productSize(sorts []Sort) int64 {
	product := int64(1)
	for _, sort := range sorts {
		size := s.Info(sort).Size
		if size == 0 || product > 1<<maxSizeBits/size {
			return 0
		}
		product *= size
	}
	return product
}

// DeclareDatatype returns a new algebraic datatype. Until DefineDatatype has
// been called it may be used only to build sorts, such as its own fields.
func (s *Store) DeclareDatatype(name string) Sort {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return Sort(s.sorts.add(&SortInfo{Kind: KindDatatype, Name: name}))
}

// DefineDatatype gives a declared datatype its constructors. It fails if the
// datatype has no value that can be built from the sorts defined so far.
func (s *Store) DefineDatatype(sort Sort, constructors ...Constructor) error {
	info := s.Info(sort)
	var size int64
	finite := true
	for _, constructor := range constructors {
		part := s.productSize(fieldSorts(constructor))
		size, finite = size+part, finite && part > 0
	}
	info.Constructors = slices.Clone(constructors)
	if !s.zeroValue(sort, nil).Valid() {
		return fmt.Errorf("datatype %s has no finite value: each constructor needs another %[1]s", info.Name)
	}
	if finite && size <= 1<<maxSizeBits {
		info.Size = size
	}
	return nil
}

func fieldSorts(constructor Constructor) []Sort {
	sorts := make([]Sort, len(constructor.Fields))
	for i, field := range constructor.Fields {
		sorts[i] = field.Sort
	}
	return sorts
}
