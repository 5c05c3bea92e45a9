package firstorder

import (
	"context"
	"slices"

	"assay/engines/check/infer/finite"
	"assay/engines/check/infer/flat"
	"assay/engines/check/infer/search"
	"assay/engines/check/infer/separate"
	"assay/engines/logic"
)

// These bound a language. A system that needs more is left to the search over mined predicates.
const (
	maxSorts      = 7
	maxPredicates = 160
)

// A predicate is a Boolean term over some parameters.
type predicate struct {
	term       logic.Term
	parameters []logic.Term
}

func (p predicate) at(store *logic.Store, arguments ...logic.Term) logic.Term {
	return store.Substitute(p.term, p.parameters, arguments)
}

// A language ties the sorts and predicates of package separate to the terms of a system.
type language struct {
	*flat.System
	signature  separate.Signature
	sorts      []logic.Term // a variable of each
	predicates []predicate
	orders     []predicate // of each uninterpreted sort that has one
	name       func(like logic.Term) string
	variables  [][]logic.Term // of each sort, as far as formulas have needed them
}

// newLanguage returns nil if the system has no state with an index, or too much, or no instances.
//
// The sorts are the classes that index a field or that a property quantifies over. The predicates are the Boolean fields, and the
// comparisons of the other fields, of constants and of variables. One or two arguments of each may be such a term in turn.
// What the system itself tests with a quantifier is a predicate too.
func newLanguage(ctx context.Context, system *flat.System, name func(like logic.Term) string) *language {
	l := &language{System: system, name: name}
	fields := slices.DeleteFunc(slices.Clone(system.Fields), func(field *flat.Field) bool { return field.Idle || field.Role == flat.Input })
	indices := system.Indexed()
	if len(indices) == 0 || !finite.Suits(system) {
		return nil
	}
	for _, field := range fields {
		indices = append(indices, field.Parameters...)
	}
	for _, index := range indices {
		if l.Members(l.Store.Sort(index)) == nil && l.sortOf(index) < 0 {
			l.sorts = append(l.sorts, index)
			l.signature.Ordered = append(l.signature.Ordered, l.Classes.Ordered(l.Classes.Of(index)))
		}
	}
	if len(l.sorts) == 0 || len(l.sorts) > maxSorts {
		return nil
	}
	l.variables, l.orders = make([][]logic.Term, len(l.sorts)), make([]predicate, len(l.sorts))
	l.findOrders(ctx, fields)
	l.addPredicates(fields)
	l.addQuantifiedTests()
	if len(l.predicates) > maxPredicates {
		return nil
	}
	return l
}

// sortOf returns the sort of a term's class, or -1.
func (l *language) sortOf(term logic.Term) separate.Sort {
	return separate.Sort(slices.IndexFunc(l.sorts, func(variable logic.Term) bool { return l.Classes.Of(variable) == l.Classes.Of(term) }))
}

func (l *language) addPredicates(fields []*flat.Field) {
	store := l.Store
	var values []logic.Term // the fields that are not tests, at variables
	for _, field := range fields {
		if l.Members(store.Sort(field.Term)) == nil {
			values = append(values, l.reads(field, nil)...)
		}
	}
	for _, field := range fields {
		for _, read := range l.reads(field, values) {
			members := l.Members(store.Sort(read))
			if len(members) == 2 {
				members = members[1:]
			}
			for _, member := range members {
				l.add(store.Eq(read, member))
			}
		}
	}
	for place, value := range values {
		others := slices.Concat(values[:place+1], l.Classes.Constants(l.Classes.Of(value)))
		if sort := l.sortOf(value); sort >= 0 {
			others = append(others, l.sorts[sort])
		}
		for _, other := range others {
			l.compare(value, other)
		}
	}
	for _, variable := range l.sorts {
		for _, constant := range l.Classes.Constants(l.Classes.Of(variable)) {
			l.compare(variable, constant)
		}
	}
}

// addQuantifiedTests adds the quantified parts of the actions and properties, with parameters for their inputs.
// It takes those that bind several variables and leave few, which formulas could spell only at a high cost.
func (l *language) addQuantifiedTests() {
	const mostParameters = 2
	store, terms := l.Store, slices.Clone(l.Properties)
	for _, a := range slices.Concat(l.Actions, l.Failures) {
		terms = slices.Concat(terms, a.Guard, slices.DeleteFunc(slices.Clone(a.Next), func(t logic.Term) bool { return t == logic.None }))
	}
	known := map[string]bool{}
	for test := range store.Walk(terms...) {
		if store.Op(test) != logic.OpForall || len(store.Args(test)) <= 2 {
			continue
		}
		holes, isState := slices.Clone(store.Loose(test)), true
		for part := range store.Walk(test) {
			if field := l.FieldOf(part); field != nil && (field.Role == flat.Input || field.Idle) {
				holes, isState = append(holes, part), isState && len(field.Parameters) == 0
			}
		}
		unsorted := func(hole logic.Term) bool { return l.sortOf(hole) < 0 }
		if !isState || len(holes) == 0 || len(holes) > mostParameters || slices.ContainsFunc(holes, unsorted) || known[store.String(test)] {
			continue
		}
		known[store.String(test)] = true
		l.add(l.withFresh(test, holes))
	}
}

// reads returns a field at variables and members, and with some values in place of up to two variables.
func (l *language) reads(field *flat.Field, values []logic.Term) (reads []logic.Term) {
	const mostValues = 2
	domains := make([][]logic.Term, len(field.Parameters))
	for index, parameter := range field.Parameters {
		domains[index] = l.Members(l.Store.Sort(parameter))
		if domains[index] != nil {
			continue
		}
		domains[index] = []logic.Term{parameter}
		for _, value := range values {
			if l.Classes.Fits(parameter, value) {
				domains[index] = append(domains[index], l.renamed(value))
			}
		}
	}
	for arguments := range logic.Tuples(domains) {
		nested := slices.DeleteFunc(slices.Clone(arguments), func(argument logic.Term) bool { return l.FieldOf(argument) == nil })
		if len(nested) <= 1 || len(nested) <= mostValues && field.Role == flat.Rigid {
			reads = append(reads, l.Read(field, arguments...))
		}
		if len(reads) > maxPredicates {
			break
		}
	}
	l.Classes.Survey(reads...)
	return reads
}

// renamed returns a term over new variables.
func (l *language) renamed(term logic.Term) logic.Term { return l.withFresh(term, l.Store.Loose(term)) }

// withFresh returns a term with new variables in place of some of its own, or of some inputs.
func (l *language) withFresh(term logic.Term, old []logic.Term) logic.Term {
	fresh := make([]logic.Term, len(old))
	for index, variable := range old {
		fresh[index] = l.Like("parameter", variable)
	}
	renamed := l.Store.Substitute(term, old, fresh)
	l.Classes.Survey(renamed)
	return renamed
}

func (l *language) compare(a, b logic.Term) {
	if !l.Classes.Fits(a, b) {
		return
	}
	other := l.renamed(b)
	l.add(l.Store.Eq(a, other))
	if l.Classes.Ordered(l.Classes.Of(a)) {
		l.add(l.Store.Less(other, a))
		if a != b {
			l.add(l.Store.Less(a, other))
		}
	}
}

func (l *language) add(term logic.Term) {
	const mostParameters = 6
	parameters := l.Store.Loose(term)
	if l.Store.IsConst(term) || l.isOrder(term) || len(parameters) > mostParameters || len(l.predicates) > maxPredicates {
		return
	}
	sorts := make([]separate.Sort, len(parameters))
	for index, parameter := range parameters {
		sorts[index] = l.sortOf(parameter)
	}
	l.predicates, l.signature.Predicates = append(l.predicates, predicate{term, parameters}), append(l.signature.Predicates, sorts)
	readsState := slices.ContainsFunc(slices.Collect(l.Store.Walk(term)), func(part logic.Term) bool {
		return l.FieldOf(part) != nil && l.FieldOf(part).Role == flat.State
	})
	l.signature.Background = append(l.signature.Background, !readsState)
}

// clause returns the claim that a cube never holds.
func (l *language) clause(cube separate.Cube) search.Clause {
	var variables []logic.Term
	for _, sort := range cube.Sorts {
		variables = append(variables, l.unused(sort, variables))
	}
	return search.Clause{Variables: variables, Never: l.terms(cube.Literals, variables)}
}

// unused returns the first variable of a sort that is not among some.
func (l *language) unused(sort separate.Sort, used []logic.Term) logic.Term {
	for _, variable := range l.variables[sort] {
		if !slices.Contains(used, variable) {
			return variable
		}
	}
	variable := l.Like(l.name(l.sorts[sort]), l.sorts[sort])
	l.variables[sort] = append(l.variables[sort], variable)
	return variable
}

func (l *language) terms(literals []separate.Literal, variables []logic.Term) []logic.Term {
	terms := make([]logic.Term, len(literals))
	for index, literal := range literals {
		terms[index] = l.term(literal.Atom, variables)
		if literal.Negated {
			terms[index] = l.Store.Not(terms[index])
		}
	}
	return terms
}

func (l *language) term(atom *separate.Atom, variables []logic.Term) logic.Term {
	store := l.Store
	if atom.Kind == separate.Exists {
		inner := l.unused(atom.Sort, variables)
		body := store.And(l.terms(atom.Body, append(slices.Clip(variables), inner))...)
		return store.Not(store.Forall([]logic.Term{inner}, store.Not(body)))
	}
	arguments := make([]logic.Term, len(atom.Arguments))
	for index, variable := range atom.Arguments {
		arguments[index] = variables[variable]
	}
	switch atom.Kind {
	case separate.Equal:
		return store.Eq(arguments[0], arguments[1])
	case separate.Less:
		return l.less(arguments[0], arguments[1])
	default:
		return l.predicates[atom.Predicate].at(store, arguments...)
	}
}
