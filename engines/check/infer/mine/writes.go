package mine

import (
	"slices"

	"assay/engines/check/infer/flat"
	"assay/engines/logic"
)

// A write is what an action stores in a scalar, or at one index of a field.
type write struct {
	target logic.Term
	index  logic.Term   // None for a scalar
	values []logic.Term // between which it chooses, less the old one
}

// isState reports whether a term reads the state at its top.
func (m *miner) isState(term logic.Term) bool {
	field := m.FieldOf(term)
	return field != nil && field.Role == flat.State
}

// writesOf returns an action's writes to scalars and to fields with one index.
func (m *miner) writesOf(a *flat.Action) (writes []write) {
	store := m.Store
	add := func(target, index, next logic.Term) {
		values := slices.DeleteFunc(m.branches(next), func(value logic.Term) bool { return value == target })
		writes = append(writes, write{target, index, values})
	}
	for number, next := range a.Next {
		switch field := m.Fields[number]; {
		case next == logic.None:
		case len(field.Parameters) == 0:
			add(field.Term, logic.None, next)
		case len(field.Parameters) == 1:
			for _, index := range m.equatedWith(field.Parameters[0], next) {
				add(m.Read(field, index), index, store.Substitute(next, field.Parameters, []logic.Term{index}))
			}
		}
	}
	return writes
}

// equatedWith returns the closed terms with which a formula compares a variable.
func (m *miner) equatedWith(variable, formula logic.Term) (terms []logic.Term) {
	store := m.Store
	for part := range store.Walk(formula) {
		if store.Op(part) != logic.OpEq {
			continue
		}
		for side, argument := range store.Args(part) {
			if other := store.Arg(part, 1-side); argument == variable && len(store.Loose(other)) == 0 {
				terms = append(terms, other)
			}
		}
	}
	return terms
}

// An entry is an action as seen from one index at which it works, such as the tail of a queue. A variable takes the place
// of the index, and each value that the action stores there goes by the name of the field that then holds it.
// So "op[tail] = decode(pc); address[tail] = pc" comes to say that op[t] == decode(address[t]).
type entry struct {
	*miner
	variable logic.Term
	renaming *logic.Substitution
	holders  map[logic.Term]logic.Term // the field at the variable, for each stored value
}

// entriesOf returns an entry for each scalar and input at which an action reads or writes the state.
func (m *miner) entriesOf(a *flat.Action, writes []write) (entries []entry) {
	store := m.Store
	var indices []logic.Term
	for part := range store.Walk(m.termsOf(a, writes)...) {
		if m.isState(part) && len(store.Args(part)) == 1 {
			index := store.Arg(part, 0)
			if store.Op(index) == logic.OpVar && m.variablesFor(index) != nil && !slices.Contains(indices, index) {
				indices = append(indices, index)
			}
		}
	}
	for _, index := range indices {
		e := entry{miner: m, variable: m.variablesFor(index)[0], renaming: store.NewSubstitution(), holders: map[logic.Term]logic.Term{}}
		e.renaming.Bind(index, e.variable)
		for _, w := range writes {
			if w.index != index || len(w.values) != 1 || store.Sort(w.target) == logic.Bool {
				continue
			}
			if base, _ := store.Offset(w.values[0]); base != index && !store.IsConst(w.values[0]) && e.holders[w.values[0]] == logic.None {
				e.holders[w.values[0]] = m.Read(m.FieldOf(w.target), e.variable)
				e.renaming.Bind(w.values[0], e.holders[w.values[0]])
			}
		}
		entries = append(entries, e)
	}
	return entries
}

// termsOf returns all that an action tests, computes and writes to.
func (m *miner) termsOf(a *flat.Action, writes []write) []logic.Term {
	terms := slices.DeleteFunc(slices.Concat(a.Guard, a.Next), func(term logic.Term) bool { return term == logic.None })
	for _, w := range writes {
		terms = append(terms, w.target)
	}
	return terms
}

// below renames the arguments of a term, but not the term itself.
func (e entry) below(term logic.Term) logic.Term {
	arguments := slices.Clone(e.Store.Args(term))
	for index, argument := range arguments {
		arguments[index] = e.renaming.Apply(argument)
	}
	return e.Store.Rebuild(term, arguments)
}

// equations returns, for each value of a write, that the target holds it.
func (e entry) equations(w write) (equations []logic.Term) {
	target := e.below(w.target)
	for _, value := range w.values {
		renamed := e.renaming.Apply(value)
		if renamed == target {
			renamed = e.below(value)
		}
		if e.Store.Sort(target) != logic.Bool {
			equations = append(equations, e.Store.Eq(target, renamed))
		}
	}
	return equations
}

// describes reports whether a term speaks of this entry alone: it has the variable, no input,
// no function of scalars, and no field of a neighbour.
func (e entry) describes(term logic.Term) bool {
	store := e.Store
	for part := range store.Walk(term) {
		field := e.FieldOf(part)
		if field != nil && (field.Role == flat.Input || field.Idle || len(field.Parameters) > 0 && len(store.Loose(part)) == 0) {
			return false
		}
		if e.isState(part) && slices.ContainsFunc(store.Args(part), func(index logic.Term) bool { return store.Op(index) == logic.OpAdd }) {
			return false
		}
	}
	return slices.Equal(store.Loose(term), []logic.Term{e.variable})
}
