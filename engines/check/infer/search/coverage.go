package search

import (
	"assay/engines/check/infer/clause"
	"assay/engines/check/infer/sample"
)

// A coverage is the pairs of literals that the rows of a scope have shown together.
//
// A short clause that is true on the samples, but is no invariant, mostly combines two things that are each rare.
// A state with a new pair is such a combination, so it is a good place for further walks to set out from.
type coverage struct {
	// with holds, for each literal, the atoms that have been seen true with it, and then those seen false.
	with []uint64
}

// note records a row of a state, and has the explorer favour that state if the row has a new pair.
func (c *coverage) note(row clause.Vector, explorer *sample.Explorer, state *sample.State) {
	words, fresh := len(row), false
	if c.with == nil {
		c.with = make([]uint64, 2*64*words*2*words)
	}
	for place := range 64 * words {
		literal := 2*place + int(row[place>>6]>>(place&63)&1)
		seen := c.with[literal*2*words:][:2*words]
		for index, word := range row {
			fresh = fresh || word&^seen[index] != 0 || ^word&^seen[words+index] != 0
			seen[index] |= word
			seen[words+index] |= ^word
		}
	}
	if fresh {
		explorer.Favour(state)
	}
}
