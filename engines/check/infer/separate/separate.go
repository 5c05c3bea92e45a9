package separate

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"assay/engines/base/budget"
)

// Bounds say which cubes a search considers.
type Bounds struct {
	Size      int // to which a variable adds one and a literal two, unless that only keeps variables apart
	Cost      int // of the literals together, which may be one more if some have quantifiers
	AtomCost  int // of one atom; 1 admits no quantified atom
	Variables int // the cube's own and those of one atom, at most MaxVariables
}

// A Separator holds the positive structures, and what it has learnt of them.
type Separator struct {
	signature     *Signature
	positive      []*Batch // those that have refuted a cube lately come first
	tables        map[string]*table
	negative      *Batch           // of the last request
	negativeRows  map[*table][]row // of that
	steps         int64            // of about a nanosecond
	bytes, memory int64            // that the tables take, and may
	taken         int64
}

// New returns a separator with no positive structure yet.
// Its tables take about so many bytes at most.
func New(signature *Signature, memory int64) *Separator {
	return &Separator{signature: signature, memory: memory, tables: map[string]*table{}}
}

// TakeWork returns the work since it was last called.
func (s *Separator) TakeWork() budget.Work {
	const stepsPerMicrosecond = 700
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

// A request is one call of Separate.
type request struct {
	others []*Batch
	best   Cube
	score  int   // the number of the others in which best holds, and -1 without one
	limit  int64 // of steps
}

// Separate returns a simple cube that holds in the first structure of a batch and in no positive one.
// It calls pause now and then, and stops with the error of that.
//
// If the simplest one took long to find, it goes on for a few times as long, in search of one that holds in more of some other batches.
func (s *Separator) Separate(negative *Batch, others []*Batch, bounds Bounds, pause func() error) (cube Cube, found bool, err error) {
	const long, patience = 10_000_000, 3
	if negative != s.negative {
		s.negative, s.negativeRows = negative, map[*table][]row{}
	}
	r, start := &request{others: others, score: -1, limit: math.MaxInt64}, s.steps
	for _, stage := range stages(bounds) {
		for _, sorts := range s.sortLists(nil, stage.variables, negative.Sizes) {
			if negative.tuples(sorts) > mostTuples {
				continue
			}
			s.search(r, s.table(sorts, stage.atomCost, stage.depth), stage.cost)
			if r.score >= 0 && r.limit == math.MaxInt64 {
				r.limit = start + patience*(s.steps-start-long)
			}
			if r.score == len(others) || s.steps > r.limit {
				return s.generalise(r.best), true, nil
			}
			if err := pause(); err != nil {
				return Cube{}, false, err
			}
		}
	}
	return s.generalise(r.best), r.score >= 0, nil
}

// A stage is the cubes of one size.
type stage struct {
	variables, cost int
	atomCost, depth int // the most of one atom
}

// stages lists the stages within some bounds, by size.
func stages(bounds Bounds) []stage {
	var all []stage
	for cost := 1; cost <= bounds.Cost+1; cost++ {
		for variables := range bounds.Variables + 1 {
			all = append(all, stage{variables, cost, 1, 0})
			atomCost := min(cost, bounds.AtomCost)
			depth := min(bounds.Variables-variables, atomCost-1, 2)
			if variables > mostBeforeNested {
				depth = min(depth, 1)
			}
			if depth > 0 {
				all = append(all, stage{variables, cost, atomCost, depth})
			}
		}
	}
	size := func(s stage) int { return s.variables + 2*s.cost - min(s.depth, 1) }
	all = slices.DeleteFunc(all, func(s stage) bool { return size(s) > bounds.Size || s.depth == 0 && s.cost > bounds.Cost })
	slices.SortStableFunc(all, func(a, b stage) int { return cmp.Or(size(a)-size(b), a.depth-b.depth) })
	return all
}

// mostTuples bounds the values that a cube's variables can take together in the negative structure.
const mostTuples = 20000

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
	const stepsPerAtom, bytesPerAtom = 500, 250
	if s.bytes > s.memory {
		clear(s.tables)
		clear(s.negativeRows)
		s.bytes = 0
	}
	key := fmt.Sprint(sorts, atomCost, depth)
	if s.tables[key] == nil {
		s.tables[key] = &table{vocabulary: newVocabulary(s.signature, sorts, atomCost, depth), hopeless: map[uint64]int{}}
		s.steps += int64(stepsPerAtom * len(s.tables[key].atoms))
		s.bytes += int64(bytesPerAtom * len(s.tables[key].atoms))
	}
	s.steps += stepsPerAtom
	return s.tables[key]
}

// search looks for a better cube of some cost, at each row of the negative structure.
func (s *Separator) search(r *request, t *table, cost int) {
	distinct := apart(s.signature, t.sorts)
	if s.negativeRows[t] == nil {
		s.steps += int64(20 * s.negative.tuples(t.sorts))
		for _, at := range s.negative.Assignments(t.sorts, distinct) {
			if s.isSorted(t.sorts, at) {
				negative, steps := t.rowOf(witness{batch: s.negative, at: at})
				s.negativeRows[t], s.steps = append(s.negativeRows[t], negative), s.steps+int64(steps)
			}
		}
	}
	for _, negative := range s.negativeRows[t] {
		if r.score < len(r.others) {
			s.hit(r, t, distinct, negative, cost)
		}
	}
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
