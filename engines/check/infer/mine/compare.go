package mine

import (
	"assay/engines/logic"
)

// addTests adds the Boolean terms, and the others against their constants.
func (m *miner) addTests() {
	store := m.Store
	for _, t := range m.terms {
		sort, tier := store.Sort(t.Term), Shallow
		if t.depth > 1 {
			tier = Linked
		}
		switch info, members := store.Info(sort), m.Members(sort); {
		case sort == logic.Bool:
			m.add(t.Term, 0, tier)
		case info.Kind == logic.KindDatatype:
			for constructor := range info.Constructors {
				m.add(store.Is(t.Term, constructor), 0, tier)
			}
		case len(members) == 2:
			m.add(store.Eq(t.Term, members[1]), 0, tier)
		case members != nil:
			for _, member := range members {
				m.add(store.Eq(t.Term, member), 0, tier)
			}
		default:
			m.addConstants(t)
		}
	}
}

// addConstants compares a term with the constants of its class. Where an index starts seldom matters to a proof.
func (m *miner) addConstants(t term) {
	class := m.Classes.Of(t.Term)
	for place, constant := range m.Classes.Constants(class) {
		switch {
		case place >= 4*maxConstants:
		case t.depth > 1 || place >= maxConstants:
			m.compare(t.Term, constant, Costly)
		case m.variablesFor(t.Term) != nil && !m.Classes.InUse(class, constant):
			m.compare(t.Term, constant, Plain)
		default:
			m.compare(t.Term, constant, Shallow)
		}
	}
}

func (m *miner) compare(a, b logic.Term, tier Tier) {
	store := m.Store
	m.add(store.Eq(a, b), 0, tier)
	switch kind := store.Kind(store.Sort(a)); {
	case !m.isOrdered(a):
	case kind == logic.KindBitVec:
		m.add(store.BV(logic.OpBVULess, a, b), 1, tier)
		m.add(store.BV(logic.OpBVULess, b, a), 1, tier)
	default:
		m.add(store.Less(a, b), 0, tier)
		m.add(store.Less(b, a), 0, tier)
	}
}

func (m *miner) isOrdered(t logic.Term) bool {
	class := m.Classes.Of(t)
	if _, known := m.ordered[class]; !known {
		m.ordered[class] = m.Classes.Ordered(class)
	}
	return m.ordered[class]
}

// addComparisons compares terms of one class, the shallow ones first.
func (m *miner) addComparisons() {
	store := m.Store
	for depths := 0; depths <= 3; depths++ {
		for index, a := range m.terms {
			for _, b := range m.terms[:index] {
				if a.depth+b.depth != depths || store.Sort(a.Term) != store.Sort(b.Term) || store.Sort(a.Term) == logic.Bool {
					continue
				}
				if tier, worthwhile := m.tierOf(a, b); worthwhile {
					m.compare(a.Term, b.Term, tier)
				}
			}
		}
	}
}

// tierOf judges the comparison of a term with an earlier one, which is no deeper.
func (m *miner) tierOf(a, b term) (tier Tier, worthwhile bool) {
	store := m.Store
	variables, deep := len(store.Loose(store.Eq(a.Term, b.Term))), max(a.depth, b.depth) > 1
	isEnum, isData := store.Kind(store.Sort(a.Term)) == logic.KindEnum, m.variablesFor(a.Term) == nil && !m.isOrdered(a.Term)
	switch {
	case variables > 2, deep && (variables > 1 || isEnum):
		return tier, false
	case !m.Classes.Fits(a.Term, b.Term) && len(m.Variables) > 0:
		return Plain, variables == 0 && !deep
	case !m.Classes.Fits(a.Term, b.Term):
		return Shallow, !deep
	case isEnum && variables > 1:
		return Plain, true
	case !deep && (!isData || variables == 0 || m.excess(a.Term, b.Term) >= often):
		return Shallow, true
	case deep && isData && m.excess(a.Term, b.Term) >= often:
		// A field agrees with itself, and with anything at a scalar, whenever the indices happen to.
		if m.FieldOf(a.Term) == m.FieldOf(b.Term) || a.pointed && b.depth > 0 {
			return Plain, true
		}
		return Linked, true
	case a.pointed || b.pointed:
		return Costly, true
	case deep && store.Op(b.Term) == logic.OpBound && !m.Classes.Fits(b.Term, store.Arg(a.Term, 0)):
		return Linked, true
	}
	return Plain, true
}

// addBits adds the bits of bit-vectors.
func (m *miner) addBits() {
	const narrow, widest = 8, 64
	store := m.Store
	for _, t := range m.terms {
		info := store.Info(store.Sort(t.Term))
		if info.Kind == logic.KindBitVec && info.Width <= widest && t.depth <= 1 && m.FieldOf(t.Term) != nil {
			tier := Shallow
			if info.Width > narrow {
				tier = Costly
			}
			for bit := range info.Width {
				m.add(store.Eq(store.Extract(t.Term, bit, bit), store.BitVec(1, 1)), 1, tier)
			}
		}
	}
}
