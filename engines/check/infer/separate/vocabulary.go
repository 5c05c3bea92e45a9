package separate

import (
	"slices"

	"assay/engines/logic"
)

// maxAtoms bounds the quantified atoms over so many variables. The costliest are left out to meet it.
// Fewer variables make fewer rows, which can then be longer.
func maxAtoms(variables int) int { return 12000 << max(3-variables, 0) }

// A scope holds the atoms that become available with the last of some variables, or with all of them if it is the outermost.
type scope struct {
	signature *Signature
	sorts     []Sort
	plain     []*Atom
	inner     []*scope // one more variable of each sort
	atoms     []*Atom  // the plain ones, and then the quantified ones of each inner scope
	closed    []*Atom  // the atoms that bind this scope's variable
	bodies    [][]int  // of each of those: twice a place in atoms, plus one if negated
	current   []uint8  // the values of atoms, as 0 or 1, after evaluate
	where     []uint64 // the elements at which each literal holds, after close
}

// newScope lists atoms up to some cost, with quantifiers nested to some depth. The variables from outer on are bound by such atoms.
func newScope(signature *Signature, sorts []Sort, outer, cost, depth int) *scope {
	s := &scope{signature: signature, sorts: sorts}
	s.listPlain(outer)
	s.atoms = slices.Clone(s.plain)
	for sort := range signature.Ordered {
		if depth == 0 || cost < 2 {
			break
		}
		inner := newScope(signature, append(slices.Clip(sorts), Sort(sort)), outer, cost-1, depth-1)
		inner.listBodies(nil, 0, cost-1, outer)
		s.inner, s.atoms = append(s.inner, inner), append(s.atoms, inner.closed...)
	}
	s.current, s.where = make([]uint8, len(s.atoms)), make([]uint64, 2*len(s.atoms))
	return s
}

// listPlain lists facts, and comparisons with an inner variable. Those between outer variables are fixed: see [apart].
func (s *scope) listPlain(outer int) {
	last, isInner := len(s.sorts)-1, len(s.sorts) > outer
	for predicate, parameters := range s.signature.Predicates {
		domains := make([][]int, len(parameters))
		for place, parameter := range parameters {
			for variable, sort := range s.sorts {
				if sort == parameter {
					domains[place] = append(domains[place], variable)
				}
			}
		}
		for arguments := range logic.Tuples(domains) {
			if !isInner || slices.Contains(arguments, last) {
				s.plain = append(s.plain, &Atom{Kind: Fact, Predicate: predicate, Arguments: slices.Clone(arguments)})
			}
		}
	}
	for other := 0; isInner && other < last; other++ {
		if s.sorts[other] != s.sorts[last] {
			continue
		}
		s.plain = append(s.plain, &Atom{Kind: Equal, Arguments: []int{other, last}})
		if s.signature.Ordered[s.sorts[last]] {
			s.plain = append(s.plain, &Atom{Kind: Less, Arguments: []int{other, last}}, &Atom{Kind: Less, Arguments: []int{last, other}})
		}
	}
}

// listBodies extends a body with atoms from some place on, for at most some cost, in all ways.
func (s *scope) listBodies(body []int, from, cost, outer int) {
	for place := from; place < len(s.atoms) && len(s.closed) <= maxAtoms(outer); place++ {
		atom := s.atoms[place]
		if cost < 2 && place >= len(s.plain) {
			return
		}
		if atom.Cost() > cost {
			continue
		}
		for _, code := range [...]int{2 * place, 2*place + 1} {
			if atom.Kind == Equal && code == 2*place {
				continue // The variable could be replaced by the other.
			}
			longer := append(slices.Clip(body), code)
			s.addBody(longer, outer)
			if cost > atom.Cost() {
				s.listBodies(longer, place+1, cost-atom.Cost(), outer)
			}
		}
	}
}

// addBody adds the atom that binds the scope's variable in some literals, unless it says nothing new.
func (s *scope) addBody(body []int, outer int) {
	last := len(s.sorts) - 1
	atom := &Atom{Kind: Exists, Arguments: []int{last}, Sort: s.sorts[last]}
	for _, code := range body {
		atom.Body = append(atom.Body, Literal{s.atoms[code/2], code%2 == 1})
	}
	telling := slices.ContainsFunc(atom.Body, func(l Literal) bool {
		return l.Kind == Exists || l.Kind == Fact && !s.signature.Background[l.Predicate]
	})
	// A nested quantifier that ignores the one around it could stand outside.
	detached := last > outer && atom.free()>>(last-1)&1 == 0
	if telling && !detached {
		s.closed, s.bodies = append(s.closed, atom), append(s.bodies, body)
	}
}

// evaluate computes the values of the scope's atoms at a witness, and returns the steps that this took.
func (s *scope) evaluate(w *witness) (steps int) {
	for place, atom := range s.plain {
		if atom.Kind == Fact {
			s.current[place] = uint8(w.batch.Holds[w.batch.Fact(atom, &w.at)][w.lane/64] >> (w.lane % 64) & 1)
		} else {
			s.current[place] = bitOf(atom.Compares(&w.at))
		}
	}
	place := len(s.plain)
	for _, inner := range s.inner {
		if len(inner.closed) > 0 {
			steps += inner.close(w, s.current[place:])
			place += len(inner.closed)
		}
	}
	return steps + 8*len(s.plain)
}

func bitOf(holds bool) uint8 {
	if holds {
		return 1
	}
	return 0
}

// close computes the values of the atoms that bind the scope's variable.
func (s *scope) close(w *witness, values []uint8) (steps int) {
	last := len(s.sorts) - 1
	clear(s.where)
	for element := range w.batch.Sizes[s.sorts[last]] {
		w.at[last] = element
		steps += s.evaluate(w) + 2*len(s.current)
		for place, holds := range s.current {
			s.where[2*place+1-int(holds)] |= 1 << element
		}
	}
	for place, body := range s.bodies {
		elements := ^uint64(0)
		for _, code := range body {
			elements &= s.where[code]
		}
		values[place] = bitOf(elements != 0)
	}
	return steps + 4*len(s.bodies)
}

// A row has a bit for each literal of a vocabulary.
type row []uint64

// A vocabulary is the literals over some variables, the cheapest first.
type vocabulary struct {
	*scope
	literals []Literal // by their bits, with gaps
	sources  []int     // the place of each one's atom in the scope, and -1 in a gap
	negated  row       // the bits of the negated literals
	ends     []int     // for each cost, the words that hold the literals up to that cost
}

// newVocabulary lists the literals up to some cost. Quantified atoms are only negated: a cube says the rest with a further variable.
func newVocabulary(signature *Signature, sorts []Sort, cost, depth int) *vocabulary {
	v := &vocabulary{scope: newScope(signature, sorts, len(sorts), cost, depth), ends: []int{0}}
	for len(v.atoms) > len(v.plain)+maxAtoms(len(sorts)) {
		cost--
		v.scope = newScope(signature, sorts, len(sorts), cost, depth)
	}
	for len(v.ends) <= cost {
		for place, atom := range v.atoms {
			if atom.Cost() != len(v.ends) {
				continue
			}
			if atom.Kind != Exists {
				v.literals, v.sources = append(v.literals, Literal{atom, false}), append(v.sources, place)
			}
			v.literals, v.sources = append(v.literals, Literal{atom, true}), append(v.sources, place)
		}
		for len(v.literals)%64 != 0 {
			v.literals, v.sources = append(v.literals, Literal{}), append(v.sources, -1)
		}
		v.ends = append(v.ends, len(v.literals)/64)
	}
	v.negated = make(row, len(v.literals)/64)
	for bit, l := range v.literals {
		v.negated[bit/64] |= uint64(bitOf(l.Negated)) << (bit % 64)
	}
	return v
}

// rowOf returns the literals that hold at a witness, and the steps that this took.
func (v *vocabulary) rowOf(w witness) (r row, steps int) {
	steps = v.evaluate(&w) + 2*len(v.literals)
	r = make(row, len(v.literals)/64)
	for index := range r {
		var word uint64
		for bit, place := range v.sources[64*index : 64*index+64] {
			if place >= 0 {
				word |= uint64(v.current[place]) << bit
			}
		}
		r[index] = word ^ v.negated[index]
	}
	return r, steps
}

// apart returns the literals that keep the variables of each sort distinct, and ascending if it is ordered.
// The search takes them for granted, which spares it all spellings of a cube but a few.
func apart(signature *Signature, sorts []Sort) (literals []Literal) {
	for second, sort := range sorts {
		for first := range second {
			switch {
			case sorts[first] != sort:
			case signature.Ordered[sort]:
				literals = append(literals, Literal{&Atom{Kind: Less, Arguments: []int{first, second}}, false})
			default:
				literals = append(literals, Literal{&Atom{Kind: Equal, Arguments: []int{first, second}}, true})
			}
		}
	}
	return literals
}
