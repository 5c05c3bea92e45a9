package graph

import (
	"math"
	"slices"
)

// separation returns the least distance between two vertices that are side by side.
func separation(a, b *vertex) float64 {
	gap := 7.0
	if a.node >= 0 && b.node >= 0 {
		gap = 11
	}
	return a.above + gap + b.below
}

// place sets the positions across the flow, starting at zero, and returns how far they reach.
func (l *layout) place() float64 {
	const rounds = 40
	both := func(v *vertex) []*vertex { return slices.Concat(v.before, v.after) }
	for round := range rounds {
		l.sweep(round%2 == 0, func(layer []*vertex, neighbours func(*vertex) []*vertex) {
			if round >= 4 {
				neighbours = both
			}
			settle(layer, neighbours)
		})
	}
	for range 3 {
		l.straighten()
	}
	low, high := math.Inf(1), math.Inf(-1)
	vertices := slices.Concat(l.layers...)
	for _, v := range vertices {
		low, high = min(low, v.position-v.below), max(high, v.position+v.above)
	}
	for _, v := range vertices {
		v.position -= low
	}
	return max(0, high-low)
}

// settle moves a layer's vertices as near to the median of their neighbours as
// their order and separations allow. That is isotonic regression, solved by
// pooling adjacent violators.
func settle(layer []*vertex, neighbours func(*vertex) []*vertex) {
	type pool struct {
		sum, weight float64
		count       int
	}
	var pools []pool
	offsets := make([]float64, len(layer))
	for i, v := range layer {
		if i > 0 {
			offsets[i] = offsets[i-1] + separation(layer[i-1], v)
		}
		wanted, weight := v.position, 0.01
		if others := neighbours(v); len(others) > 0 {
			wanted, weight = medianPosition(preferForward(others)), float64(len(others))
			if v.turned {
				weight /= 20
			}
		}
		next := pool{(wanted - offsets[i]) * weight, weight, 1}
		for len(pools) > 0 {
			last := pools[len(pools)-1]
			if last.sum/last.weight <= next.sum/next.weight {
				break
			}
			next, pools = pool{last.sum + next.sum, last.weight + next.weight, last.count + next.count}, pools[:len(pools)-1]
		}
		pools = append(pools, next)
	}
	i := 0
	for _, p := range pools {
		for range p.count {
			layer[i].position = p.sum/p.weight + offsets[i]
			i++
		}
	}
}

// preferForward drops the bends of turned arcs if others remain, so that feedback gives way to the main path.
func preferForward(vertices []*vertex) []*vertex {
	if forward := slices.DeleteFunc(slices.Clone(vertices), func(v *vertex) bool { return v.turned }); len(forward) > 0 {
		return forward
	}
	return vertices
}

func medianPosition(vertices []*vertex) float64 {
	positions := make([]float64, len(vertices))
	for i, v := range vertices {
		positions[i] = v.position
	}
	slices.Sort(positions)
	return (positions[len(positions)/2] + positions[(len(positions)-1)/2]) / 2
}

// room returns the positions that a vertex can take without moving another.
func (l *layout) room(v *vertex) (low, high float64) {
	layer := l.layers[v.layer]
	low, high = math.Inf(-1), math.Inf(1)
	if v.order > 0 {
		low = layer[v.order-1].position + separation(layer[v.order-1], v)
	}
	if v.order+1 < len(layer) {
		high = layer[v.order+1].position - separation(v, layer[v.order+1])
	}
	return low - 1e-6, high + 1e-6
}

// straighten lines up each strand, a path through vertices that do not branch,
// in as few straight stretches as there is room for, level with its ends where it can be.
func (l *layout) straighten() {
	passes := func(v *vertex) bool { return len(v.before) <= 1 && len(v.after) <= 1 }
	for _, v := range slices.Concat(l.layers...) {
		if !passes(v) || v.before != nil && passes(v.before[0]) {
			continue
		}
		for v != nil && passes(v) {
			ends := slices.Clone(v.before)
			var stretch []*vertex
			low, high := math.Inf(-1), math.Inf(1)
			for v != nil && passes(v) {
				from, to := l.room(v)
				if stretch != nil && max(low, from) > min(high, to) {
					break
				}
				low, high, stretch = max(low, from), min(high, to), append(stretch, v)
				v = onlyOf(v.after)
			}
			if v != nil {
				ends = append(ends, v)
			}
			position := medianPosition(stretch)
			for _, end := range ends {
				if end.position >= low && end.position <= high {
					position = end.position
					break
				}
			}
			for _, member := range stretch {
				member.position = max(low, min(high, position))
			}
		}
	}
}

func onlyOf(vertices []*vertex) *vertex {
	if len(vertices) == 0 {
		return nil
	}
	return vertices[0]
}
