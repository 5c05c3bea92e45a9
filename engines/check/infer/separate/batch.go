package separate

import (
	"math/bits"
	"slices"
)

// BatchWords is the number of words, of 64 structures each, in a batch.
const BatchWords = 16

// Lanes has a bit for each structure of a batch.
type Lanes [BatchWords]uint64

// A Batch is many structures of one shape.
type Batch struct {
	*Shape
	Present Lanes   // the lanes that hold a structure
	Holds   []Lanes // for each fact, the structures in which it holds
}

// NewBatch returns a batch with no structure in it.
func NewBatch(shape *Shape) *Batch { return &Batch{Shape: shape, Holds: make([]Lanes, shape.Facts)} }

// A witness is a structure, with values at which some literals hold in it.
type witness struct {
	batch *Batch
	lane  int
	at    Assignment
}

// A matcher looks for witnesses of one cube. It binds one variable after another, and tests each literal as early as it can.
type matcher struct {
	sorts []Sort
	order []int       // of the variables
	tests [][]Literal // once none of them is bound, once the first is, and so on
	steps int64

	witness
}

func newMatcher(cube Cube) *matcher {
	m := &matcher{sorts: cube.Sorts}
	// Facts are mostly false, so the variables of those that must hold come first.
	urgency := func(l Literal) int {
		switch {
		case l.Kind == Exists:
			return 3
		case l.Kind != Fact:
			return 2
		case l.Negated:
			return 1
		}
		return 0
	}
	waiting := slices.SortedStableFunc(slices.Values(cube.Literals), func(a, b Literal) int { return urgency(a) - urgency(b) })
	for bound := uint(0); ; {
		var ready, later []Literal
		for _, l := range waiting {
			if l.free()&^bound == 0 {
				ready = append(ready, l)
			} else {
				later = append(later, l)
			}
		}
		m.tests, waiting = append(m.tests, ready), later
		if len(waiting) == 0 {
			return m
		}
		variable := bits.TrailingZeros(waiting[0].free() &^ bound)
		m.order, bound = append(m.order, variable), bound|1<<variable
	}
}

// match reports whether the cube holds in some structure of a batch, and leaves a witness if so.
func (m *matcher) match(batch *Batch) bool {
	m.batch = batch
	return m.bind(0, batch.Present)
}

func (m *matcher) bind(depth int, live Lanes) bool {
	if !m.restrict(&live, m.tests[depth]) {
		return false
	}
	if depth == len(m.order) {
		word := slices.IndexFunc(live[:], func(word uint64) bool { return word != 0 })
		m.lane = 64*word + bits.TrailingZeros64(live[word])
		return true
	}
	variable := m.order[depth]
	for element := range m.batch.Sizes[m.sorts[variable]] {
		m.at[variable] = element
		if m.bind(depth+1, live) {
			return true
		}
	}
	return false
}

// restrict keeps the structures in which some literals hold. If none is left it returns false, and live is not to be used.
func (m *matcher) restrict(live *Lanes, literals []Literal) bool {
	for _, l := range literals {
		m.steps += BatchWords
		var left bool
		switch l.Kind {
		case Fact:
			left = live.keep(&m.batch.Holds[m.batch.Fact(l.Atom, &m.at)], l.Negated)
		case Exists:
			holds := m.exists(l.Atom, live)
			left = live.keep(&holds, l.Negated)
		default:
			left = l.Compares(&m.at) != l.Negated
		}
		if !left {
			return false
		}
	}
	return true
}

// exists returns those of some structures in which an atom of the kind Exists holds.
func (m *matcher) exists(a *Atom, live *Lanes) (holds Lanes) {
	for element := range m.batch.Sizes[a.Sort] {
		m.at[a.Arguments[0]] = element
		here := *live
		if m.restrict(&here, a.Body) {
			for index := range holds {
				holds[index] |= here[index]
			}
		}
	}
	return holds
}

// keep clears the lanes that are not among some others, or those that are, and reports whether any is left.
func (l *Lanes) keep(others *Lanes, negated bool) bool {
	var flip, left uint64
	if negated {
		flip = ^flip
	}
	for index := range l {
		l[index] &= others[index] ^ flip
		left |= l[index]
	}
	return left != 0
}
