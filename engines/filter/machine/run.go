package machine

import (
	"context"

	"assay/engines/filter/graph"
)

// blockLength samples stay in the first-level cache while they pass through a cascade.
const blockLength = 2048

// Run filters raw inputs from state (nil for rest). It returns the raw outputs
// and the index of the first step in which anything overflowed, or -1.
// The only error is the context's.
func (m *Machine) Run(ctx context.Context, state, inputs []int64) (outputs []int64, firstOverflow int, err error) {
	slots := m.Slots(state)
	sections := m.biquads(slots)
	outputs, firstOverflow = make([]int64, len(inputs)), -1
	for start := 0; start < len(inputs); start += blockLength {
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		end := min(start+blockLength, len(inputs))
		in, out := inputs[start:end], outputs[start:end]
		first := len(in)
		if sections == nil {
			first = m.runSteps(slots, in, out)
		}
		for index := range sections {
			first, in = min(first, sections[index].run(in, out)), out
		}
		if firstOverflow < 0 && first < len(in) {
			firstOverflow = start + first
		}
	}
	return outputs, firstOverflow, nil
}

// runSteps returns the index of the first overflow, or len(in).
func (m *Machine) runSteps(slots, in, out []int64) int {
	first := len(in)
	for index, input := range in {
		if m.Step(slots, input) != 0 {
			first = min(first, index)
		}
		out[index] = m.Value(slots, m.graph.Output)
	}
	return first
}

// A biquad is a direct form I section with one rounding, and its memory.
type biquad struct {
	b, a  [3]int64 // by delay, with signs as added
	x, y  [3]int64 // by delay
	sum   rounder
	store limiter
}

// biquads returns the graph as a chain of biquads, or nil if it is anything else.
func (m *Machine) biquads(slots []int64) []biquad {
	if m.graph.Output != len(m.operations) {
		return nil
	}
	sections := make([]biquad, len(m.operations))
	for index, op := range m.operations {
		section := &sections[index]
		section.sum, section.store = op.sum, op.store
		for position, term := range op.node.Terms {
			switch {
			case op.method != dot || term.Delay > 2:
				return nil
			case term.Source == index:
				section.b[term.Delay] += op.taps[position].gain
			case term.Source == index+1:
				section.a[term.Delay] += op.taps[position].gain
			default:
				return nil
			}
		}
	}
	for position, register := range m.graph.Registers() {
		value := slots[m.state[position]]
		if register.Node != graph.Input {
			sections[register.Node-1].y[register.Delay] = value
		}
		if register.Node < len(sections) {
			sections[register.Node].x[register.Delay] = value
		}
	}
	return sections
}

// run returns the index of the first overflow, or len(in). The slices may be the same.
func (s *biquad) run(in, out []int64) int {
	first := len(in)
	out = out[:len(in)]
	x1, x2, y1, y2 := s.x[1], s.x[2], s.y[1], s.y[2]
	if s.sum.ifNegative == 0 && s.sum.ifOdd == 0 {
		for index, x := range in {
			y := (s.sum.bias + s.b[0]*x + s.b[1]*x1 + s.b[2]*x2 + s.a[2]*y2 + s.a[1]*y1) >> (s.sum.shift & 63)
			if s.store.excludes(y) {
				y, first = s.store.fit(y), min(first, index)
			}
			out[index], x1, x2, y1, y2 = y, x, x1, y, y1
		}
	} else {
		for index, x := range in {
			y := s.sum.round(s.b[0]*x + s.b[1]*x1 + s.b[2]*x2 + s.a[2]*y2 + s.a[1]*y1)
			if s.store.excludes(y) {
				y, first = s.store.fit(y), min(first, index)
			}
			out[index], x1, x2, y1, y2 = y, x, x1, y, y1
		}
	}
	s.x[1], s.x[2], s.y[1], s.y[2] = x1, x2, y1, y2
	return first
}
