package finite

import (
	"fmt"
	"math/bits"
	"slices"

	"assay/engines/aig"
	"assay/engines/check/infer/flat"
	"assay/engines/logic"
)

// A choice is one number that a term may be, and when it is.
type choice struct {
	number int64
	when   aig.Lit
}

// A value lists a term's choices, of which exactly one holds. False is 0 and true is 1, and members count from 0.
type value []choice

func constant(number int64) value { return value{{number, aig.True}} }

func truth(holds aig.Lit) value { return value{{0, holds.Not()}, {1, holds}} }

func (v value) is(number int64) aig.Lit {
	for _, c := range v {
		if c.number == number {
			return c.when
		}
	}
	return aig.False
}

// with returns the value with a further case in which it is some number.
func (in *Instance) with(v value, number int64, when aig.Lit) value {
	if when == aig.False {
		return v
	}
	for place, c := range v {
		if c.number == number {
			v[place].when = in.Graph.Or(c.when, when)
			return v
		}
	}
	return append(v, choice{number, when})
}

// A cell is a field at some arguments. Its bits spell a place in its domain, modulo the size of that.
type cell struct {
	field     *flat.Field
	arguments []int64
	bits      []aig.Lit
	value     value
}

func (in *Instance) cell(field *flat.Field, arguments []int64) *cell {
	key := place{field: field}
	for _, argument := range arguments {
		key.arguments = key.arguments*1_000_003 + argument
	}
	if known := in.cellAt[key]; known != nil {
		return known
	}
	domain := in.Domain(field.Term)
	c := &cell{field: field, arguments: slices.Clone(arguments), bits: in.Graph.Inputs(bits.Len(uint(len(domain) - 1)))}
	for code := range 1 << len(c.bits) {
		when := aig.True
		for place, bit := range c.bits {
			when = in.Graph.And(when, bit.NotIf(code>>place&1 == 0))
		}
		c.value = in.with(c.value, domain[code%len(domain)], when)
	}
	in.cellAt[key], in.cells = c, append(in.cells, c)
	return c
}

// A place identifies a cell, by a hash of its arguments.
type place struct {
	field     *flat.Field
	arguments int64
}

// A binding identifies a term with values for its loose variables, by a hash of those.
type binding struct {
	term   logic.Term
	values int64
}

// Holds returns the gate of a Boolean term, with elements for some of its loose variables, which must be all of them.
// It may be called only within [Instance.Build].
func (in *Instance) Holds(term logic.Term, variables []logic.Term, elements []int64) aig.Lit {
	for index, variable := range variables {
		in.bound[variable] = elements[index]
	}
	return in.holds(term)
}

func (in *Instance) holds(term logic.Term) aig.Lit { return in.ground(term).is(1) }

func (in *Instance) ground(term logic.Term) value {
	key := binding{term: term}
	for _, variable := range in.store.Loose(term) {
		key.values = key.values*1_000_003 + in.bound[variable]
	}
	in.steps++
	if in.grounded[key] == nil {
		if len(in.grounded) > maxGrounded || in.Graph.Len() > maxGates {
			panic(unfit{ErrTooLarge})
		}
		in.grounded[key] = in.compute(term)
	}
	return in.grounded[key]
}

func (in *Instance) compute(term logic.Term) value {
	store, graph, arguments := in.store, in.Graph, in.store.Args(term)
	switch op := store.Op(term); op {
	case logic.OpConst:
		return constant(numberOf(store, term))
	case logic.OpBound:
		return constant(in.bound[term])
	case logic.OpVar, logic.OpApply:
		return in.read(in.system.FieldOf(term), arguments)
	case logic.OpNot:
		return truth(in.holds(arguments[0]).Not())
	case logic.OpAnd, logic.OpOr:
		all := aig.True
		for index := 0; index < len(arguments) && all != aig.False; index++ {
			all = graph.And(all, in.holds(arguments[index]).NotIf(op == logic.OpOr))
		}
		return truth(all.NotIf(op == logic.OpOr))
	case logic.OpIte:
		return in.choose(in.holds(arguments[0]), arguments[1], arguments[2])
	case logic.OpForall:
		variables, body := store.Binder(term)
		return truth(in.forall(variables, body))
	case logic.OpEq:
		return in.compare(arguments, func(a, b int64) bool { return a == b })
	case logic.OpLess:
		return in.compare(arguments, func(a, b int64) bool { return a < b })
	case logic.OpAdd:
		return in.combine(arguments, func(a, b int64) int64 { return a + b })
	case logic.OpSub:
		return in.combine(arguments, func(a, b int64) int64 { return a - b })
	default:
		panic(unfit{fmt.Errorf("%w: %s", ErrUnsupported, store.Brief(term))})
	}
}

func numberOf(store *logic.Store, constant logic.Term) int64 {
	const largest = 1 << 18
	switch store.Kind(store.Sort(constant)) {
	case logic.KindBool:
		if constant == logic.True {
			return 1
		}
		return 0
	case logic.KindEnum:
		return int64(store.Value(constant).Index())
	case logic.KindInt:
		if number, fits := store.Value(constant).Int64(); fits && -largest < number && number < largest {
			return number
		}
	default:
	}
	panic(unfit{fmt.Errorf("%w: %s", ErrUnsupported, store.Brief(constant))})
}

func (in *Instance) choose(test aig.Lit, yes, no logic.Term) (v value) {
	switch {
	case test == aig.True:
		return in.ground(yes)
	case test == aig.False:
		return in.ground(no)
	case in.store.Sort(yes) == logic.Bool:
		return truth(in.Graph.Mux(test, in.holds(yes), in.holds(no)))
	}
	for _, c := range in.ground(yes) {
		v = in.with(v, c.number, in.Graph.And(test, c.when))
	}
	for _, c := range in.ground(no) {
		v = in.with(v, c.number, in.Graph.And(test.Not(), c.when))
	}
	return v
}

func (in *Instance) forall(variables []logic.Term, body logic.Term) aig.Lit {
	if len(variables) == 0 {
		return in.holds(body)
	}
	all, outer := aig.True, in.bound[variables[0]]
	for _, element := range in.Domain(variables[0]) {
		in.bound[variables[0]] = element
		all = in.Graph.And(all, in.forall(variables[1:], body))
	}
	in.bound[variables[0]] = outer
	return all
}

func (in *Instance) compare(sides []logic.Term, related func(a, b int64) bool) value {
	holds, right := aig.False, in.ground(sides[1])
	for _, a := range in.ground(sides[0]) {
		partners := aig.False
		for _, b := range right {
			if related(a.number, b.number) {
				partners = in.Graph.Or(partners, b.when)
			}
		}
		holds = in.Graph.Or(holds, in.Graph.And(a.when, partners))
	}
	return truth(holds)
}

func (in *Instance) combine(operands []logic.Term, operator func(a, b int64) int64) (v value) {
	right := in.ground(operands[1])
	for _, a := range in.ground(operands[0]) {
		for _, b := range right {
			v = in.with(v, operator(a.number, b.number), in.Graph.And(a.when, b.when))
		}
	}
	return v
}

// read returns a field's value at some terms. An integer beyond the instance reads the entry of the next one within.
func (in *Instance) read(field *flat.Field, arguments []logic.Term) (v value) {
	choices := make([][]choice, len(arguments))
	for index, argument := range arguments {
		domain := in.Domain(field.Parameters[index])
		for _, c := range in.ground(argument) {
			place, _ := slices.BinarySearch(domain, c.number)
			choices[index] = in.with(choices[index], domain[min(place, len(domain)-1)], c.when)
		}
	}
	numbers, isBool := make([]int64, len(arguments)), in.store.Sort(field.Term) == logic.Bool
	for tuple := range logic.Tuples(choices) {
		when := aig.True
		for index, c := range tuple {
			numbers[index], when = c.number, in.Graph.And(when, c.when)
		}
		for _, c := range in.cell(field, numbers).value {
			if !isBool || c.number == 1 {
				v = in.with(v, c.number, in.Graph.And(when, c.when))
			}
		}
	}
	if isBool {
		return truth(v.is(1))
	}
	return v
}
