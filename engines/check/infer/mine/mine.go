// Package mine proposes the atoms of which an invariant may be made.
//
// It enumerates the small terms over the state and a few index variables, and
// compares those of one class. It adds the model's own tests, at index variables
// in place of inputs. Atoms that would be too many to enumerate, such as an
// equation with a function or a sum, or a window between two pointers, are
// chosen by how well they fit the sampled states.
//
// A system with queues also gets a small language of its own, from what its actions write (queue.go).
package mine

import (
	"context"
	"slices"

	"assay/engines/check/infer/flat"
	"assay/engines/check/infer/sample"
	"assay/engines/check/infer/search"
	"assay/engines/logic"
)

const (
	variablesPerClass = 3 // and one more if a relation has two of the class
	maxClasses        = 6
	// maxAtoms bounds the atoms over any one set of variables, and maxTerms the terms that are compared.
	maxAtoms     = 768
	maxTerms     = 400
	maxConstants = 6
)

// A Tier says how likely an atom is to be needed. A search is the faster, the fewer tiers it has.
type Tier int

// The tiers.
const (
	// Shallow atoms read fields at index variables and at nothing else, or are the model's own.
	Shallow Tier = iota
	// Linked atoms follow a pointer once, to a flag, back to the index, or to a value that is often the same.
	Linked
	// Plain atoms are all other comparisons with at most one pointer followed.
	Plain
	// Costly atoms are the rest: offsets, bits of wide words, tests one step earlier.
	Costly
)

// Atoms are candidates by tier.
type Atoms struct {
	Variables []logic.Term
	// Queues are a language of their own, which does not treat the variables of a class alike.
	Queues []search.Atom
	Tiers  [Costly + 1][]search.Atom
}

// A term is a candidate side of an atom.
type term struct {
	logic.Term
	depth int // 0 for a variable or a scalar, 1 for a field at those, and so on
	// pointed says that it reads a field at a scalar.
	pointed bool
}

type miner struct {
	*flat.System
	Atoms
	explorer       *sample.Explorer
	name           func(like logic.Term) string
	terms          []term
	known          map[logic.Term]bool
	counts         map[string]int
	ordered        map[flat.Class]bool
	probes, survey *panel
}

// Mine returns atoms that treat the variables of a class alike. They include the given
// ones, and use the given variables first; name makes the name of each further variable.
// It returns fewer if the context ends.
func Mine(ctx context.Context, system *flat.System, explorer *sample.Explorer, variables, given []logic.Term,
	name func(like logic.Term) string) Atoms {
	m := &miner{System: system, explorer: explorer, known: map[logic.Term]bool{}, ordered: map[flat.Class]bool{}, counts: map[string]int{}}
	m.name = name
	m.probes = m.newPanel(explorer.States, probeCount)
	m.joinCounters()
	m.declare(variables)
	for _, atom := range given {
		m.addInstances(atom, -1, Shallow)
	}
	m.enumerateTerms()
	m.probes, m.survey = m.newPanel(explorer.States, probeCount), m.newPanel(explorer.Survey(), surveyCount)
	for _, rule := range []func(){
		m.addWindows, m.addTests, m.addModelAtoms, m.addClaimVariants, m.addCompounds, m.addFunctionEquations,
		m.addComparisons, m.addSums, m.addCongruences, m.addOffsetReads, m.addEquivalences, m.addBits,
		m.addPreimages,
	} {
		if ctx.Err() == nil {
			rule()
		}
	}
	if ctx.Err() == nil {
		m.Queues = m.queueAtoms()
	}
	return m.Atoms
}

func (m *miner) declare(given []logic.Term) {
	classes := 0
	for _, model := range slices.Concat(given, m.Indexed()) {
		if len(m.variablesFor(model)) > 0 || classes == maxClasses ||
			!slices.Contains(given, model) && m.Members(m.Store.Sort(model)) != nil {
			continue
		}
		classes++
		count := variablesPerClass
		if slices.ContainsFunc(m.Fields, func(field *flat.Field) bool { return m.relates(field, model) }) {
			count++
		}
		for _, variable := range given {
			if m.Classes.Fits(variable, model) && len(m.variablesFor(model)) < count {
				m.Variables = append(m.Variables, variable)
			}
		}
		for len(m.variablesFor(model)) < count {
			m.Variables = append(m.Variables, m.Like(m.name(model), model))
		}
	}
}

// relates reports whether a part of the state has two indices of a term's class.
func (m *miner) relates(field *flat.Field, model logic.Term) bool {
	others := slices.DeleteFunc(slices.Clone(field.Parameters), func(parameter logic.Term) bool {
		return !m.Classes.Fits(model, parameter)
	})
	return field.Role == flat.State && len(others) > 1
}

// variablesFor returns the index variables of a term's class.
func (m *miner) variablesFor(model logic.Term) (variables []logic.Term) {
	for _, variable := range m.Variables {
		if m.Classes.Fits(model, variable) {
			variables = append(variables, variable)
		}
	}
	return variables
}

// add proposes an atom. Its weight is the number of functions in it, plus its tier and the extra.
func (m *miner) add(atom logic.Term, extra int, tier Tier) {
	store := m.Store
	if store.Op(atom) == logic.OpNot {
		atom = store.Arg(atom, 0)
	}
	sameVariables := store.Op(atom) == logic.OpEq && store.Op(store.Arg(atom, 0)) == logic.OpBound &&
		store.Op(store.Arg(atom, 1)) == logic.OpBound
	if m.known[atom] || store.IsConst(atom) || sameVariables {
		return
	}
	key := make([]byte, len(m.Variables))
	for _, variable := range store.Loose(atom) {
		key[slices.Index(m.Variables, variable)] = 1
	}
	m.counts[string(key)]++
	if m.counts[string(key)] > maxAtoms {
		return
	}
	m.known[atom], m.Tiers[tier] = true, append(m.Tiers[tier], search.Atom{Term: atom, Weight: extra + m.depth(atom) + int(tier)})
}

// addInstances proposes an atom with index variables in place of its loose variables and its inputs.
func (m *miner) addInstances(atom logic.Term, extra int, tier Tier) {
	for _, instance := range m.instances(atom) {
		m.add(instance, extra, tier)
	}
}

func (m *miner) instances(open logic.Term) (instances []logic.Term) {
	holes := slices.Clone(m.Store.Loose(open))
	for part := range m.Store.Walk(open) {
		field := m.FieldOf(part)
		switch {
		case field == nil || field.Role != flat.Input && !field.Idle:
		case len(field.Parameters) > 0:
			return nil
		default:
			holes = append(holes, part)
		}
	}
	if len(holes) > variablesPerClass+1 {
		return nil
	}
	domains := make([][]logic.Term, len(holes))
	for index, hole := range holes {
		domains[index] = m.variablesFor(hole)
		if domains[index] == nil {
			domains[index] = m.Members(m.Store.Sort(hole))
		}
	}
	for tuple := range logic.Tuples(domains) {
		instances = append(instances, m.Store.Substitute(open, holes, tuple))
	}
	return instances
}

func (m *miner) addTerm(t term) {
	if len(m.terms) < maxTerms*min(1+len(m.Variables), 4) &&
		!slices.ContainsFunc(m.terms, func(other term) bool { return other.Term == t.Term }) {
		m.Classes.Survey(t.Term)
		m.terms = append(m.terms, t)
	}
}

func (m *miner) enumerateTerms() {
	for _, variable := range m.Variables {
		m.addTerm(term{Term: variable})
	}
	fields := m.relevantFields()
	for _, field := range fields {
		if len(field.Parameters) == 0 {
			m.addTerm(term{Term: field.Term})
		}
	}
	for _, field := range fields {
		for _, read := range m.instances(field.Term) {
			m.addTerm(term{Term: read, depth: min(len(m.Store.Loose(read)), 1)})
		}
	}
	shallow := slices.Clone(m.terms)
	for _, field := range fields {
		for position, parameter := range field.Parameters {
			for _, inner := range shallow {
				if m.Store.Op(inner.Term) != logic.OpBound && m.Classes.Fits(parameter, inner.Term) && len(m.Store.Loose(inner.Term)) <= 1 {
					m.addReadsAt(field, position, inner)
				}
			}
		}
	}
	m.addModelTerms()
}

// addReadsAt adds a field with a term as one argument, and index variables as the others.
func (m *miner) addReadsAt(field *flat.Field, position int, inner term) {
	domains := make([][]logic.Term, len(field.Parameters))
	for index, parameter := range field.Parameters {
		domains[index] = append(m.variablesFor(parameter), m.Members(m.Store.Sort(parameter))...)
	}
	if m.variablesFor(inner.Term) == nil && m.Members(m.Store.Sort(inner.Term)) == nil {
		return
	}
	domains[position] = []logic.Term{inner.Term}
	for arguments := range logic.Tuples(domains) {
		if read := m.Read(field, arguments...); len(m.Store.Loose(read)) <= 2 {
			m.addTerm(term{Term: read, depth: 2, pointed: inner.depth == 0})
		}
	}
}

// relevantFields returns the fields to make terms of. Without index variables those
// outside the properties' cone of influence are left out; with them, ghost state may be what a proof needs.
func (m *miner) relevantFields() []*flat.Field {
	fields := slices.DeleteFunc(slices.Clone(m.Fields), func(field *flat.Field) bool { return field.Idle || field.Role == flat.Input })
	const few = 30
	if len(m.Variables) > 0 || len(fields) <= few {
		return fields
	}
	queue := slices.Clone(m.Properties)
	for _, a := range slices.Concat(m.Failures, m.Actions) {
		queue = append(queue, a.Guard...)
	}
	var cone []*flat.Field
	for walker := m.Store.NewWalker(); len(queue) > 0; queue = queue[1:] {
		for part := range walker.Walk(queue[0]) {
			field := m.FieldOf(part)
			if field == nil || field.Idle || field.Role == flat.Input || slices.Contains(cone, field) {
				continue
			}
			cone = append(cone, field)
			for _, a := range m.Actions {
				if next := a.Writes(field); next != logic.None {
					queue = append(queue, next)
				}
			}
		}
	}
	return cone
}
