package separate

import (
	"fmt"
	"slices"

	"assay/engines/base/budget"
)

// Bounds say which cubes a search considers.
type Bounds struct {
	Cost      int // of the literals together, less those that keep the variables apart
	AtomCost  int // of one atom; 1 admits no quantified atom
	Variables int // the cube's own and those of one atom, at most MaxVariables
}

// A Separator holds the positive structures, and what it has learnt of them.
type Separator struct {
	signature *Signature
	positive  []*Batch // those that have refuted a cube lately come first
	tables    map[string]*table
	steps     int64 // of about a nanosecond
	taken     int64
}

// New returns a separator with no positive structure yet.
func New(signature *Signature) *Separator {
	return &Separator{signature: signature, tables: map[string]*table{}}
}

// TakeWork returns the work since it was last called.
func (s *Separator) TakeWork() budget.Work {
	const stepsPerMicrosecond = 1000
	microseconds := (s.steps - s.taken) / stepsPerMicrosecond
	s.taken += microseconds * stepsPerMicrosecond
	return budget.Work(microseconds) * budget.Microsecond
}

// Add adds positive structures.
func (s *Separator) Add(batch *Batch) { s.positive = append(s.positive, batch) }

// Remove takes back some positive structures.
func (s *Separator) Remove(batches []*Batch) {
	removed := map[*Batch]bool{}
	for _, batch := range batches {
		removed[batch] = true
	}
	s.positive = slices.DeleteFunc(s.positive, func(batch *Batch) bool { return removed[batch] })
	for _, t := range s.tables {
		rows, sources := t.rows, t.batches
		t.rows, t.batches = nil, nil
		for number, batch := range sources {
			if !removed[batch] {
				t.rows, t.batches = append(t.rows, rows[number]), append(t.batches, batch)
			}
		}
		clear(t.hopeless)
	}
}

// Holds reports whether a cube holds in some structure of a batch.
func (s *Separator) Holds(cube Cube, batch *Batch) bool {
	m := newMatcher(cube)
	holds := m.match(batch)
	s.steps += matcherSteps + m.steps
	return holds
}

// matcherSteps is the cost of making a matcher.
const matcherSteps = 1000

// refute looks for a positive structure in which a cube holds.
func (s *Separator) refute(cube Cube) (witness, bool) {
	m := newMatcher(cube)
	place := slices.IndexFunc(s.positive, m.match)
	s.steps += matcherSteps + m.steps
	if place > 0 {
		s.positive[place], s.positive[place/2] = s.positive[place/2], s.positive[place]
	}
	return m.witness, place >= 0
}

// Separate returns a cube that holds in the first structure of a batch and in no positive one, with as few variables and
// atoms together as it can. It calls pause now and then, and stops with the error of that.
func (s *Separator) Separate(negative *Batch, bounds Bounds, pause func() error) (cube Cube, found bool, err error) {
	rows := map[*table][]row{}
	for total := 1; total <= bounds.Cost+bounds.Variables; total++ {
		for _, quantified := range [...]bool{false, true} {
			for variables := max(total-bounds.Cost, 0); variables < total && variables <= bounds.Variables; variables++ {
				cost, atomCost, depth := total-variables, 1, 0
				if quantified {
					atomCost = min(cost, bounds.AtomCost)
					depth = min(bounds.Variables-variables, atomCost-1, 2)
					if variables > mostBeforeNested {
						depth = min(depth, 1)
					}
				}
				if quantified && depth == 0 {
					continue
				}
				for _, sorts := range s.sortLists(nil, variables, negative.Sizes) {
					cube, found = s.search(s.table(sorts, atomCost, depth), negative, rows, cost)
					if found {
						return s.generalise(cube), true, nil
					}
					if err := pause(); err != nil {
						return Cube{}, false, err
					}
				}
			}
		}
	}
	return Cube{}, false, nil
}

// mostBeforeNested is the most variables that a cube with nested quantifiers in an atom may have of its own.
const mostBeforeNested = 3

// sortLists returns the ascending lists of sorts that extend one by some more, and name no sort more often than it has elements.
func (s *Separator) sortLists(prefix []Sort, more int, sizes []int) (lists [][]Sort) {
	if more == 0 {
		return [][]Sort{prefix}
	}
	for sort := range Sort(len(sizes)) {
		first := slices.Index(prefix, sort)
		if len(prefix) > 0 && sort < prefix[len(prefix)-1] || first >= 0 && len(prefix)-first == sizes[sort] {
			continue
		}
		lists = append(lists, s.sortLists(append(slices.Clip(prefix), sort), more-1, sizes)...)
	}
	return lists
}

func (s *Separator) table(sorts []Sort, atomCost, depth int) *table {
	const stepsPerAtom = 500
	key := fmt.Sprint(sorts, atomCost, depth)
	if s.tables[key] == nil {
		s.tables[key] = &table{vocabulary: newVocabulary(s.signature, sorts, atomCost, depth), hopeless: map[uint64]int{}}
		s.steps += int64(stepsPerAtom * len(s.tables[key].atoms))
	}
	s.steps += stepsPerAtom
	return s.tables[key]
}

// search tries each row of the negative structure, which it keeps in rows for the next time.
func (s *Separator) search(t *table, negative *Batch, rows map[*table][]row, cost int) (Cube, bool) {
	distinct := apart(s.signature, t.sorts)
	if rows[t] == nil {
		for _, at := range negative.Assignments(t.sorts, distinct) {
			if s.isSorted(t.sorts, at) {
				r, steps := t.rowOf(witness{batch: negative, at: at})
				rows[t], s.steps = append(rows[t], r), s.steps+int64(steps)
			}
		}
	}
	for _, r := range rows[t] {
		if cube, found := s.hit(t, distinct, r, cost); found {
			return cube, true
		}
	}
	return Cube{}, false
}

// isSorted reports whether the variables of each sort ascend. A vocabulary treats them alike, so other orders give nothing new.
func (s *Separator) isSorted(sorts []Sort, at Assignment) bool {
	for variable := 1; variable < len(sorts); variable++ {
		if sorts[variable] == sorts[variable-1] && at[variable] < at[variable-1] {
			return false
		}
	}
	return true
}

// generalise drops or weakens each literal that keeps two variables apart, as far as the positive structures allow.
func (s *Separator) generalise(cube Cube) Cube {
	for place, l := range slices.Backward(cube.Literals) {
		if l.Kind != Equal && l.Kind != Less {
			continue
		}
		replacements := [][]Literal{nil}
		if l.Kind == Less {
			differ := Literal{&Atom{Kind: Equal, Arguments: l.Arguments}, true}
			atMost := Literal{&Atom{Kind: Less, Arguments: []int{l.Arguments[1], l.Arguments[0]}}, true}
			replacements = append(replacements, []Literal{differ}, []Literal{atMost})
		}
		for _, replacement := range replacements {
			weaker := Cube{cube.Sorts, slices.Concat(cube.Literals[:place], replacement, cube.Literals[place+1:])}
			if _, refuted := s.refute(weaker); !refuted {
				cube = weaker
				break
			}
		}
	}
	return cube
}
