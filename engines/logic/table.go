package logic

import (
	"maps"
	"slices"
)

// A Table is the contents of a function or an array: some entries, and a
// default or a rule for the rest. The zero Table is empty and ready to use.
type Table struct {
	Default Value
	// Rule, if set, computes the entries that are not listed. It must give
	// the same value for the same index, or an invalid one if it cannot tell.
	Rule func(index []Value) Value

	entries []Entry
	places  map[string]int
}

// An Entry is one point of a function or an array.
type Entry struct {
	Index []Value
	Value Value
}

// Set lists an entry, replacing one with the same index.
func (t *Table) Set(index []Value, value Value) {
	key := string(appendKey(nil, index...))
	if place, found := t.places[key]; found {
		t.entries[place].Value = value
		return
	}
	if t.places == nil {
		t.places = map[string]int{}
	}
	t.places[key] = len(t.entries)
	t.entries = append(t.entries, Entry{slices.Clone(index), value})
}

// Listed returns the entry at an index, if the table lists one.
func (t *Table) Listed(index ...Value) (Value, bool) {
	var buffer [32]byte
	if place, found := t.places[string(appendKey(buffer[:0], index...))]; found {
		return t.entries[place].Value, true
	}
	return Value{}, false
}

// At returns the value at an index.
func (t *Table) At(index ...Value) Value {
	if value, found := t.Listed(index...); found {
		return value
	}
	if t.Rule != nil {
		return t.Rule(index)
	}
	return t.Default
}

// Entries returns the listed entries, oldest first. The slice must not be modified.
func (t *Table) Entries() []Entry { return t.entries }

// Finite reports whether the entries and the default say everything.
func (t *Table) Finite() bool { return t.Rule == nil }

func (t *Table) appendKey(key []byte) []byte {
	rest := t.Default.Key()
	for _, index := range slices.Sorted(maps.Keys(t.places)) {
		if value := t.entries[t.places[index]].Value.Key(); value != rest {
			key = append(append(append(key, ','), index...), value...)
		}
	}
	return append(append(key, ']'), rest...)
}

// An array is a table under a list of writes, newest first.
type array struct {
	table  *Table
	writes *write
	// observe, if set, is told of each read of the table by an Evaluator, and
	// returns the value to use.
	observe func(Entry) Value
}

type write struct {
	Entry
	key   string
	older *write
	count int
}

// ArrayValue returns an array with the contents of a table, which must not
// change afterwards.
func ArrayValue(sort Sort, table *Table) Value { return arrayValue(sort, array{table: table}) }

func arrayValue(sort Sort, contents array) Value {
	return Value{sort: sort, large: &large{array: &contents}}
}

// At returns an entry of an array value.
func (v Value) At(index ...Value) Value {
	if value, found := v.large.array.written(index); found {
		return value
	}
	return v.large.array.table.At(index...)
}

func (a *array) written(index []Value) (Value, bool) {
	var buffer [32]byte
	key := appendKey(buffer[:0], index...)
	for w := a.writes; w != nil; w = w.older {
		if w.key == string(key) {
			return w.Value, true
		}
	}
	return Value{}, false
}

// With returns a copy of an array value with one entry replaced.
func (v Value) With(index []Value, value Value) Value {
	contents := *v.large.array
	newest := &write{Entry{slices.Clone(index), value}, string(appendKey(nil, index...)), contents.writes, 1}
	if contents.writes != nil {
		newest.count += contents.writes.count
	}
	contents.writes = newest
	// Merging after about sqrt(n) writes balances its cost against that of reads.
	if contents.observe == nil && newest.count*newest.count > 256+16*len(contents.table.entries) {
		contents = array{table: contents.merged()}
	}
	return arrayValue(v.sort, contents)
}

// Table returns the contents of an array value. It must not be modified.
func (v Value) Table() *Table { return v.large.array.merged() }

func (a *array) merged() *Table {
	if a.writes == nil {
		return a.table
	}
	table := &Table{a.table.Default, a.table.Rule, slices.Clone(a.table.entries), maps.Clone(a.table.places)}
	var writes []*write
	for w := a.writes; w != nil; w = w.older {
		writes = append(writes, w)
	}
	for _, w := range slices.Backward(writes) {
		table.Set(w.Index, w.Value)
	}
	return table
}
