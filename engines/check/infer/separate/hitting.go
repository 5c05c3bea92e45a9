package separate

import (
	"math/bits"
	"slices"
)

// A table holds the rows, over one vocabulary, of the positive structures that have refuted some cube.
type table struct {
	*vocabulary
	rows    []row
	batches []*Batch // from which each row came
	// hopeless holds, by the hash of a row, the cost up to which no cube separates it.
	hopeless map[uint64]int
}

func (r row) hash() (key uint64) {
	for _, word := range r {
		key = (key ^ key>>29 ^ word) * 0x9e3779b97f4a7c15
	}
	return key
}

func (r row) has(bit int) bool { return r[bit/64]>>(bit%64)&1 == 1 }

// A hitting is the search for literals of one negative row such that each positive row lacks one of them.
type hitting struct {
	*Separator
	*table
	request *request
	apart   []Literal
	chosen  []int     // bits
	open    [][]int32 // for each number of chosen literals, the rows that have all of those
	limit   int64     // of steps
	hopeful bool      // some cube may separate the row
}

// maxSteps bounds the search for one row, to some 30 ms.
const maxSteps = 30_000_000

// hit looks for cubes of the given cost that hold at a row and in no positive structure, and keeps the best.
func (s *Separator) hit(r *request, t *table, apart []Literal, negative row, cost int) {
	key := negative.hash()
	if t.hopeless[key] >= cost {
		return
	}
	h := &hitting{Separator: s, table: t, request: r, apart: apart, limit: s.steps + maxSteps, open: make([][]int32, cost+1)}
	h.open[0] = h.byDistance(negative)
	h.extend(slices.Clone(negative), cost)
	if !h.hopeful {
		t.hopeless[key] = cost
	}
}

// byDistance lists the rows, first those that lack the fewest cheap literals of another, since they leave the fewest choices.
func (h *hitting) byDistance(negative row) []int32 {
	const farthest = 63
	words := min(len(negative), h.ends[1]+2)
	distances := make([]uint8, len(h.rows))
	var starts [farthest + 2]int32
	for number, positive := range h.rows {
		distance := 0
		for index, word := range negative[:words] {
			distance += bits.OnesCount64(word &^ positive[index])
		}
		distances[number] = uint8(min(distance, farthest))
		starts[distances[number]+1]++
	}
	for distance := range farthest {
		starts[distance+1] += starts[distance]
	}
	sorted := make([]int32, len(h.rows))
	for number, distance := range distances {
		sorted[starts[distance]] = int32(number)
		starts[distance]++
	}
	h.steps += int64(200 + len(h.rows)*(4+2*words))
	return sorted
}

// extend chooses further literals, among the allowed ones, whose costs add up to the given one. It may change allowed.
func (h *hitting) extend(allowed row, cost int) {
	depth := len(h.chosen)
	if len(h.open[depth]) == 0 && h.confirm(h.cube()) {
		// This cube is cheaper than those that are sought, so an earlier stage has met it.
		h.hopeful = h.hopeful || h.usesAllVariables()
		return
	}
	h.finish(allowed, cost)
	nearest := h.rows[h.open[depth][0]]
	for price := 1; price < min(cost, len(h.ends)); price++ {
		for index := h.ends[price-1]; index < h.ends[price]; index++ {
			for word := allowed[index] &^ nearest[index]; word != 0 && h.steps < h.limit; word &= word - 1 {
				allowed[index] &^= word & -word // Later branches need not try this literal again.
				h.choose(64*index + bits.TrailingZeros64(word))
				h.extend(slices.Clone(allowed[:h.ends[min(cost-price, len(h.ends)-1)]]), cost-price)
				h.chosen = h.chosen[:depth]
			}
		}
	}
}

func (h *hitting) choose(bit int) {
	depth := len(h.chosen)
	open := h.open[depth+1][:0]
	for _, number := range h.open[depth] {
		if h.rows[number].has(bit) {
			open = append(open, number)
		}
	}
	h.steps += int64(60 + 2*len(h.open[depth]))
	h.chosen, h.open[depth+1] = append(h.chosen, bit), open
}

// finish looks for one last literal of the given cost, which every open row must lack.
func (h *hitting) finish(allowed row, cost int) {
	if cost >= len(h.ends) {
		return
	}
	depth := len(h.chosen)
	for index := h.ends[cost-1]; index < h.ends[cost]; index++ {
		for word, seen := allowed[index], 0; word != 0 && h.steps < h.limit; {
			h.steps += 2
			if seen < len(h.open[depth]) {
				word &^= h.rows[h.open[depth][seen]][index]
				seen++
				continue
			}
			h.chosen = append(h.chosen, 64*index+bits.TrailingZeros64(word))
			if h.usesAllVariables() {
				h.offer()
			}
			h.chosen, word = h.chosen[:depth], word&(word-1)
		}
	}
}

// usesAllVariables reports whether the chosen literals do. If not, they belong to a search with fewer.
func (h *hitting) usesAllVariables() bool {
	var used uint
	for _, bit := range h.chosen {
		used |= h.literals[bit].free()
	}
	h.steps += 30
	return bits.OnesCount(used) == len(h.sorts)
}

func (h *hitting) cube() Cube {
	cube := Cube{Sorts: h.sorts, Literals: slices.Clone(h.apart)}
	for _, bit := range h.chosen {
		cube.Literals = append(cube.Literals, h.literals[bit])
	}
	return cube
}

// offer keeps the chosen literals if they make a better cube than the best so far.
func (h *hitting) offer() {
	cube, score := h.cube(), 0
	m := newMatcher(cube)
	for number, other := range h.request.others {
		if score+len(h.request.others)-number > h.request.score && m.match(other) {
			score++
		}
	}
	h.steps += matcherSteps + m.steps
	switch {
	case score <= h.request.score:
		h.hopeful = true
	case h.confirm(cube):
		h.request.best, h.request.score, h.hopeful = cube, score, true
		if score == len(h.request.others) {
			h.limit = 0
		}
	}
}

// confirm reports whether the chosen literals hold in no positive structure. If they do in one, it adds that row.
func (h *hitting) confirm(cube Cube) bool {
	w, refuted := h.refute(cube)
	if !refuted {
		return true
	}
	positive, steps := h.rowOf(w)
	h.steps, h.bytes = h.steps+int64(steps), h.bytes+int64(8*len(positive))
	for depth := range len(h.chosen) + 1 {
		h.open[depth] = append(h.open[depth], int32(len(h.rows)))
	}
	h.rows, h.batches = append(h.rows, positive), append(h.batches, w.batch)
	return false
}
