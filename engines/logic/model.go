package logic

import (
	"iter"
	"maps"
	"slices"
)

// A Model interprets variables and functions. Whatever it leaves out has the
// zero value of its sort.
type Model struct {
	Vars  map[Term]Value
	Funcs map[Func]*Table
	// Universe lists all the values of a sort, for quantifiers to range over.
	// Solvers give it for the uninterpreted sorts of a quantified query.
	Universe map[Sort][]Value
}

// NewModel returns a model that interprets nothing yet.
func NewModel() *Model {
	return &Model{Vars: map[Term]Value{}, Funcs: map[Func]*Table{}, Universe: map[Sort][]Value{}}
}

// mentioned returns the values of a sort that occur in the model.
func (m *Model) mentioned(sort Sort) []Value {
	found := map[string]Value{}
	var visit func(values ...Value)
	visitTable := func(table *Table) {
		visit(table.Default)
		for _, entry := range table.entries {
			visit(entry.Index...)
			visit(entry.Value)
		}
	}
	visit = func(values ...Value) {
		for _, v := range values {
			if v.sort == sort {
				found[v.Key()] = v
			} else if visit(v.Fields()...); v.large != nil && v.large.array != nil {
				visitTable(v.Table())
			}
		}
	}
	for _, v := range m.Vars {
		visit(v)
	}
	for _, table := range m.Funcs {
		visitTable(table)
	}
	var values []Value
	for _, key := range slices.Sorted(maps.Keys(found)) {
		values = append(values, found[key])
	}
	return values
}

// maxEnumerated bounds the sorts whose values are listed one by one.
const maxEnumerated = 1 << 16

// AllValues lists the values of a sort, or returns nil if it has more than 65,536.
func (s *Store) AllValues(sort Sort) []Value {
	info := s.Info(sort)
	if info.Size == 0 || info.Size > maxEnumerated {
		return nil
	}
	var values []Value
	switch info.Kind {
	case KindRecord, KindDatatype:
		for i, constructor := range info.Constructors {
			for fields := range s.allTuples(fieldSorts(constructor)) {
				values = append(values, ConstructedValue(sort, i, fields...))
			}
		}
	case KindArray:
		values = []Value{s.ZeroValue(sort)}
		elements := s.AllValues(info.Element)
		for index := range s.allTuples(info.Indices) {
			for _, array := range values {
				for _, element := range elements[1:] {
					values = append(values, array.With(index, element))
				}
			}
		}
	default:
		for word := range info.Size {
			values = append(values, Value{sort: sort, word: word})
		}
	}
	return values
}

func (s *Store) allTuples(sorts []Sort) iter.Seq[[]Value] {
	domains := make([][]Value, len(sorts))
	for i, sort := range sorts {
		domains[i] = s.AllValues(sort)
	}
	return Tuples(domains)
}

// Tuples yields each way to choose one item from every domain. It reuses the slice.
func Tuples[T any](domains [][]T) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		tuple := make([]T, len(domains))
		var extend func(place int) bool
		extend = func(place int) bool {
			if place == len(domains) {
				return yield(tuple)
			}
			for _, tuple[place] = range domains[place] {
				if !extend(place + 1) {
					return false
				}
			}
			return true
		}
		extend(0)
	}
}

// Equal reports whether two values of one sort are known to be equal.
func (s *Store) Equal(a, b Value) bool { return s.NewEvaluator(NewModel()).equal(a, b).Bool() }
