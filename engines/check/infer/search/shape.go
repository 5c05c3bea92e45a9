package search

import (
	"slices"

	"assay/engines/check/infer/clause"
	"assay/engines/logic"
)

// A Shape says where an atom may stand in a clause. Samples cannot rule out every
// coincidence of rare events, so a search is the faster, the fewer of those it can express.
type Shape struct {
	Side Side
	// Families has a bit for each family that the atom belongs to. A clause has at most one atom of a family.
	Families uint8
	// The atom is the conjunction of the Guards and the Test.
	Guards []logic.Term
	Test   logic.Term
}

// A Side is a part of an implication.
type Side uint8

// The sides.
const (
	Either Side = iota
	Premise
	Conclusion
)

// isShaped reports whether the language's atoms have shapes. Its clauses then need an
// atom that has all of their variables, and its samples steer the explorer.
func (l *Language) isShaped() bool { return len(l.atoms) > 0 && l.atoms[0].Shape != nil }

// admitsScope reports whether a scope can have a clause.
func (l *Language) admitsScope(s *scope) bool {
	return !l.isShaped() || slices.ContainsFunc(s.groups, func(g *group) bool { return g.variables == s.set })
}

// admitsCube reports whether a cube uses its atoms as their shapes allow.
func (l *Language) admitsCube(s *scope, cube clause.Cube) bool {
	if !l.isShaped() {
		return true
	}
	var families uint8
	for _, literal := range cube {
		shape := s.places[literal.Place].atom().Shape
		if shape.Side == Premise && !literal.Value || shape.Side == Conclusion && literal.Value || families&shape.Families != 0 {
			return false
		}
		families |= shape.Families
	}
	return slices.ContainsFunc(cube, func(literal clause.Literal) bool { return s.places[literal.Place].variables == s.set })
}

// guardedOnce returns the literals of a cube of shaped atoms, with each guard stated once and first.
func (l *Language) guardedOnce(s *scope, cube clause.Cube) []logic.Term {
	store := l.quantifiers.Store
	var guards, tests []logic.Term
	isNew := func(guard logic.Term) bool { return !slices.Contains(guards, guard) }
	for _, literal := range cube {
		for _, guard := range s.places[literal.Place].atom().Shape.Guards {
			if literal.Value && isNew(guard) {
				guards = append(guards, guard)
			}
		}
	}
	for _, literal := range cube {
		switch atom := s.places[literal.Place].atom(); {
		case literal.Value && atom.Shape.Test == logic.True:
		case literal.Value:
			tests = append(tests, atom.Shape.Test)
		case slices.ContainsFunc(atom.Shape.Guards, isNew):
			tests = append(tests, store.Not(atom.Term))
		default:
			tests = append(tests, store.Not(atom.Shape.Test))
		}
	}
	return append(guards, tests...)
}

// carriedOver is the most formulas that a prover of shaped clauses takes from one lemma to the next.
const carriedOver = 100

// renewFor drops the prover of an action if it has grown on other lemmas. Shaped
// clauses are many and each needs few others, so a new prover is soon the faster.
func (s *Search) renewFor(l *lemma, number int) {
	if p := s.provers[number]; s.isShaped() && p != nil && p.goals[l] == nil && p.Size() > carriedOver {
		p.Close()
		s.provers[number] = nil
	}
}
