package mine

import (
	"slices"

	"assay/engines/check/infer/flat"
	"assay/engines/check/infer/search"
	"assay/engines/logic"
)

// A queues is the atoms for a system that keeps entries between two pointers, as a queue, a log or a reorder buffer does.
//
// Such entries have many fields, too many to compare each with each, and what holds of them is nested too deep to enumerate.
// But it is mostly what held when an action wrote them. So these atoms come from the actions (writes.go), and from three things
// that time adds: pointers leave the window, a write elsewhere may hit the index that an entry read, and each entry gets a neighbour.
type queues struct {
	*miner
	bounds  map[logic.Term][2]logic.Term // of each variable that has a window: the first index in it, and the first past it
	single  []logic.Term                 // atoms with at most one variable, the first of its class
	paired  []logic.Term                 // atoms with two
	written []logic.Term                 // the indices, other than variables, at which entries write
	read    []logic.Term                 // and those at which they read
}

// maxQueueAtoms bounds the atoms of each kind.
const maxQueueAtoms = 256

// queueAtoms returns nothing if the system has no window. Each atom is false outside the windows of
// its variables, so entries that hold anything are all alike, and no clause spends a literal on the range.
func (m *miner) queueAtoms() (atoms []search.Atom) {
	q := &queues{miner: m, bounds: map[logic.Term][2]logic.Term{}}
	q.findWindows()
	if len(q.bounds) == 0 {
		return nil
	}
	for _, a := range slices.Concat(m.Actions, m.Failures) {
		q.addAction(a)
	}
	q.addClaims()
	q.addPointers()
	q.addAliases()
	q.addFlags()
	for _, variable := range m.Variables {
		if _, found := q.bounds[variable]; found {
			atoms = append(atoms, q.guarded(search.Shape{Side: search.Premise, Test: logic.True}, []logic.Term{variable}))
		}
	}
	for _, test := range slices.Concat(q.single, q.paired) {
		atoms = append(atoms, q.guarded(q.shapeOf(test), m.Store.Loose(test)))
	}
	for _, flag := range q.secondFlags() {
		second := m.Store.Loose(flag)[0]
		atoms = append(atoms, q.guarded(search.Shape{Test: flag}, []logic.Term{q.variablesFor(second)[0], second}))
	}
	return atoms
}

// guarded returns the atom that is a test within the windows of some variables.
func (q *queues) guarded(shape search.Shape, variables []logic.Term) search.Atom {
	for _, variable := range variables {
		if guard := q.inside(variable); guard != logic.True {
			shape.Guards = append(shape.Guards, guard)
		}
	}
	atom := q.Store.And(q.inside(variables...), shape.Test)
	q.Classes.Survey(atom)
	return search.Atom{Term: atom, Weight: q.depth(shape.Test), Shape: &shape}
}

// The families of atoms, of each of which a clause has one at most.
const (
	aboutData uint8 = 1 << iota
	aboutPointer
	deepInOneEntry
)

// shapeOf keeps the clauses to two forms. Either some flags of an entry and the place of one
// pointer imply one thing about its data, or an entry that a pointer passes over has no such flags and alias.
func (q *queues) shapeOf(test logic.Term) search.Shape {
	store, loose := q.Store, q.Store.Loose(test)
	isEquation := store.Op(test) == logic.OpEq && q.Members(store.Sort(store.Arg(test, 0))) == nil
	shape := search.Shape{Test: test}
	switch {
	case len(loose) == 0:
	case len(loose) > 1 && isEquation:
		shape.Side, shape.Families = search.Premise, aboutData
	case len(loose) > 1:
		shape.Side, shape.Families = search.Premise, aboutPointer|deepInOneEntry
	case store.Op(test) == logic.OpLess,
		isEquation && slices.Contains(store.Args(test), loose[0]) && q.inside(loose[0]) != logic.True:
		shape.Families = aboutPointer
	case isEquation:
		shape.Side, shape.Families = search.Conclusion, aboutData|deepInOneEntry
	case !q.readsOnlyAt(test, loose[0]):
		shape.Families = aboutData | deepInOneEntry
	}
	return shape
}

// isFleeting reports whether an atom gives the exact value of a pointer, other than the entry itself. That
// holds until the next move of either side, and what lasts of it is said by the pointer's order.
func (q *queues) isFleeting(atom logic.Term) bool {
	store := q.Store
	if store.Op(atom) != logic.OpEq || slices.Contains(store.Args(atom), store.Loose(atom)[0]) {
		return false
	}
	isPointer := func(side logic.Term) bool { return slices.Contains(q.pointers(), side) || q.isEnd(side) }
	return slices.ContainsFunc(store.Args(atom), isPointer)
}

func (q *queues) isEnd(term logic.Term) bool {
	variables := q.variablesFor(term)
	return variables != nil && (q.bounds[variables[0]][0] == term || q.bounds[variables[0]][1] == term)
}

// findWindows looks for two scalars that never cross, and that both serve as indices of the state.
func (q *queues) findWindows() {
	store := q.Store
	var ends []logic.Term
	for _, a := range q.Actions {
		writes := q.writesOf(a)
		for part := range store.Walk(q.termsOf(a, writes)...) {
			if store.Op(part) == logic.OpApply && q.isState(part) && store.Sort(store.Arg(part, 0)) == logic.Int {
				index := store.Arg(part, 0)
				if store.Op(index) == logic.OpVar && q.isState(index) && !slices.Contains(ends, index) {
					ends = append(ends, index)
				}
			}
		}
	}
	for pair := range logic.Tuples([][]logic.Term{ends, ends}) {
		low, high := pair[0], pair[1]
		variables := q.variablesFor(low)
		if variables == nil || !q.Classes.Fits(low, high) || !q.always(store.LessEq(low, high)) || q.always(store.Eq(low, high)) {
			continue
		}
		// Of nested windows, the widest counts.
		known, found := q.bounds[variables[0]]
		if !found || q.always(store.And(store.LessEq(low, known[0]), store.LessEq(known[1], high))) {
			q.bounds[variables[0]] = [2]logic.Term{low, high}
		}
		q.propose(store.Less(high, low))
	}
}

// inside says that each of some terms is in the window of its class, if that has one.
func (q *queues) inside(terms ...logic.Term) logic.Term {
	inside := logic.True
	for _, term := range terms {
		if bounds, found := q.bounds[q.variablesFor(term)[0]]; found {
			inside = q.Store.And(inside, q.Store.LessEq(bounds[0], term), q.Store.Less(term, bounds[1]))
		}
	}
	return inside
}

func (q *queues) propose(atom logic.Term) {
	store, list := q.Store, &q.single
	if store.Op(atom) == logic.OpNot {
		atom = store.Arg(atom, 0)
	}
	if len(store.Loose(atom)) > 1 {
		list = &q.paired
	}
	if !store.IsConst(atom) && !slices.Contains(*list, atom) && len(*list) < maxQueueAtoms {
		*list = append(*list, atom)
	}
}

func (q *queues) addAction(a *flat.Action) {
	store, writes := q.Store, q.writesOf(a)
	for _, e := range q.entriesOf(a, writes) {
		var renamed, equations []logic.Term
		for _, term := range q.termsOf(a, writes) {
			renamed = append(renamed, e.renaming.Apply(term))
		}
		for _, w := range writes {
			equations = append(equations, e.equations(w)...)
			if w.index != logic.None {
				q.noteIndex(&q.written, e, e.renaming.Apply(w.index))
			}
		}
		for part := range store.Walk(slices.Concat(renamed, equations)...) {
			if store.Op(part) == logic.OpApply && q.isState(part) {
				q.noteIndex(&q.read, e, store.Arg(part, 0))
			}
		}
		for _, atom := range atomsOf(store, slices.Concat(equations, renamed)...) {
			if e.describes(atom) && q.depth(atom) > 0 && !q.isFleeting(atom) {
				q.propose(atom)
			}
		}
		for _, equation := range equations {
			q.addNeighbour(e, equation)
		}
	}
}

func (q *queues) noteIndex(list *[]logic.Term, e entry, index logic.Term) {
	if q.Store.Op(index) == logic.OpApply && e.describes(index) && !slices.Contains(*list, index) {
		*list = append(*list, index)
	}
}

// addNeighbour looks at an equation for a scalar that each new entry takes a copy of.
// It holds of the scalar while the entry is the last, and of the next entry's copy from then on.
func (q *queues) addNeighbour(e entry, equation logic.Term) {
	store := q.Store
	bounds, hasWindow := q.bounds[e.variable]
	if !hasWindow || !e.describes(equation) || store.Op(equation) != logic.OpEq {
		return
	}
	next := store.Add(e.variable, store.Int(1))
	for side, scalar := range store.Args(equation) {
		other := store.Arg(equation, 1-side)
		if holder := e.holders[scalar]; holder != logic.None && holder != other && store.Op(scalar) == logic.OpVar && q.depth(other) > 0 {
			q.propose(store.Eq(q.Read(q.FieldOf(holder), next), other))
			q.propose(store.Less(next, bounds[1]))
		}
	}
}

// addClaims adds the properties' atoms. Where one equates two fields that may differ, what is said of one is tried of the other too.
func (q *queues) addClaims() {
	store := q.Store
	for _, claim := range atomsOf(store, q.Properties...) {
		loose := store.Loose(claim)
		if len(loose) != 1 || q.variablesFor(loose[0]) == nil {
			continue
		}
		variable := q.variablesFor(loose[0])[0]
		claim = store.Substitute(claim, loose, []logic.Term{variable})
		if q.always(claim) {
			continue
		}
		isField := func(side logic.Term) bool {
			return store.Op(side) == logic.OpApply && slices.Equal(store.Args(side), []logic.Term{variable})
		}
		if store.Op(claim) == logic.OpEq && isField(store.Arg(claim, 0)) && isField(store.Arg(claim, 1)) {
			q.addTwins(q.FieldOf(store.Arg(claim, 0)), q.FieldOf(store.Arg(claim, 1)))
		}
		q.propose(claim)
	}
}

func (q *queues) addTwins(one, other *flat.Field) {
	store, twins := q.Store, map[*flat.Field]*flat.Field{one: other, other: one}
	for _, atom := range slices.Clone(q.single) {
		for part := range store.Walk(atom) {
			if twin := twins[q.FieldOf(part)]; twin != nil {
				q.propose(store.Substitute(atom, []logic.Term{part}, []logic.Term{q.Read(twin, store.Args(part)...)}))
			}
		}
	}
}

// pointers returns the state that holds indices of some window: scalars, and fields at a variable.
func (q *queues) pointers() (pointers []logic.Term) {
	for _, t := range q.terms {
		loose := q.Store.Loose(t.Term)
		if !q.isState(t.Term) || t.depth > 1 || len(loose) > 1 || len(loose) == 1 && !q.isFirst(loose[0]) {
			continue
		}
		if variables := q.variablesFor(t.Term); variables != nil {
			if bounds, found := q.bounds[variables[0]]; found && !slices.Contains(bounds[:], t.Term) {
				pointers = append(pointers, t.Term)
			}
		}
	}
	return pointers
}

// other returns a variable of a term's class that is not the owner.
func (q *queues) other(like, owner logic.Term) logic.Term {
	variables := q.variablesFor(like)
	if variables[0] == owner {
		return variables[1]
	}
	return variables[0]
}

// addPointers compares each pointer with the ends of its window and with the entry that it belongs to.
// An entry that has a pointer also says something of the entries that the pointer passes over.
func (q *queues) addPointers() {
	store := q.Store
	for _, pointer := range q.pointers() {
		variable, owners := q.variablesFor(pointer)[0], store.Loose(pointer)
		q.propose(store.Less(pointer, q.bounds[variable][0]))
		q.propose(store.Less(pointer, q.bounds[variable][1]))
		if len(owners) == 0 || owners[0] == variable {
			q.propose(store.Less(pointer, variable))
		}
		if len(owners) == 0 {
			continue
		}
		for _, index := range q.written {
			if q.Classes.Fits(owners[0], index) && store.Loose(index)[0] == variable {
				q.propose(store.Less(store.Substitute(pointer, owners, []logic.Term{index}), variable))
			}
		}
		if q.inside(owners[0]) != logic.True {
			q.addPassed(pointer, owners[0])
		}
	}
}

func (q *queues) addPassed(pointer, owner logic.Term) {
	store, passed := q.Store, q.other(pointer, owner)
	before, after := store.Less(passed, pointer), store.Less(pointer, passed)
	if q.Classes.Fits(owner, pointer) {
		before, after = store.And(store.Less(owner, passed), before), store.And(after, store.Less(passed, owner))
	}
	if !q.Classes.Fits(owner, pointer) || !q.always(store.Implies(q.inside(owner), store.Less(pointer, owner))) {
		q.propose(before)
	}
	if !q.Classes.Fits(owner, pointer) || !q.always(store.Implies(q.inside(owner), store.Less(owner, pointer))) {
		q.propose(after)
	}
}

// addAliases says that one entry writes at the index at which another reads, and that a pointer leads to such a writer.
func (q *queues) addAliases() {
	store := q.Store
	for _, written := range q.written {
		if q.variablesFor(written) == nil {
			continue
		}
		writer := store.Loose(written)
		for _, read := range slices.Concat(q.read, q.variablesFor(written)[:1]) {
			if !q.Classes.Fits(written, read) {
				continue
			}
			reader := store.Loose(read)[0]
			alias := func(at logic.Term) logic.Term {
				return store.Eq(store.Substitute(written, writer, []logic.Term{at}), read)
			}
			if other := q.other(writer[0], reader); read != reader && q.areRelated(reader, other) {
				q.propose(alias(other))
			}
			for _, pointer := range q.pointers() {
				if slices.Equal(store.Loose(pointer), []logic.Term{reader}) && q.Classes.Fits(writer[0], pointer) &&
					q.always(store.Implies(q.inside(reader, pointer), alias(pointer))) {
					q.propose(alias(pointer))
				}
			}
		}
	}
}

// areRelated reports whether some atom has both variables.
func (q *queues) areRelated(a, b logic.Term) bool {
	return slices.ContainsFunc(q.paired, func(atom logic.Term) bool {
		return slices.Contains(q.Store.Loose(atom), a) && slices.Contains(q.Store.Loose(atom), b)
	})
}

// addFlags adds the Boolean parts of the state.
func (q *queues) addFlags() {
	for _, flag := range q.unary(logic.True, func(t term) bool { return t.depth <= 1 && q.isState(t.Term) }) {
		q.propose(flag)
	}
}

// secondFlags returns the simplest tests of an entry, for the second entry of a pair.
func (q *queues) secondFlags() (flags []logic.Term) {
	store := q.Store
	for _, test := range q.single {
		if loose := store.Loose(test); len(loose) == 1 && q.shapeOf(test).Families == 0 {
			if second := q.other(loose[0], loose[0]); q.areRelated(loose[0], second) {
				flags = append(flags, store.Substitute(test, loose, []logic.Term{second}))
			}
		}
	}
	return flags
}

// readsOnlyAt reports whether an atom reads one field of the state, at a variable.
func (q *queues) readsOnlyAt(atom, variable logic.Term) bool {
	reads := 0
	for part := range q.Store.Walk(atom) {
		if q.isState(part) {
			reads++
			if !slices.Equal(q.Store.Args(part), []logic.Term{variable}) {
				return false
			}
		}
	}
	return reads == 1
}
