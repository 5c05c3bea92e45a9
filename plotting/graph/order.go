package graph

import (
	"cmp"
	"slices"
)

// reduceCrossings sweeps to and fro, sorting each layer by the mean place of its
// neighbours and swapping adjacent vertices. It keeps the best order that it meets.
func (l *layout) reduceCrossings() {
	const sweeps = 24
	snapshot := func() [][]*vertex {
		layers := slices.Clone(l.layers)
		for i := range layers {
			layers[i] = slices.Clone(layers[i])
		}
		return layers
	}
	best, fewest := snapshot(), l.crossings()
	for sweep := 0; sweep < sweeps && fewest > 0; sweep++ {
		l.sweep(sweep%2 == 0, sortLayer)
		for range 3 {
			// Swaps that gain nothing by themselves let a crossing travel along two edges until it vanishes.
			l.sweep(sweep%2 == 0, func(layer []*vertex, _ func(*vertex) []*vertex) { swapAdjacent(layer, sweep%4 >= 2) })
		}
		if crossings := l.crossings(); crossings < fewest {
			best, fewest = snapshot(), crossings
		}
	}
	l.layers = best
	for _, layer := range l.layers {
		renumber(layer)
	}
}

// sweep visits the layers in one direction, each with the way to its neighbours in the one just visited.
func (l *layout) sweep(forwards bool, visit func(layer []*vertex, neighbours func(*vertex) []*vertex)) {
	for i, layer := range l.layers {
		if forwards {
			visit(layer, func(v *vertex) []*vertex { return v.before })
		} else {
			visit(l.layers[len(l.layers)-1-i], func(v *vertex) []*vertex { return v.after })
		}
	}
}

func renumber(layer []*vertex) {
	for i, v := range layer {
		v.order = i
	}
}

// sortLayer leaves a vertex with no neighbours where it is.
func sortLayer(layer []*vertex, neighbours func(*vertex) []*vertex) {
	means := make([]float64, len(layer))
	var movable []*vertex
	for i, v := range layer {
		for _, neighbour := range neighbours(v) {
			means[i] += float64(neighbour.order) / float64(len(neighbours(v)))
		}
		if neighbours(v) != nil {
			movable = append(movable, v)
		}
	}
	slices.SortStableFunc(movable, func(a, b *vertex) int { return cmp.Compare(means[a.order], means[b.order]) })
	for i, v := range layer {
		if neighbours(v) != nil {
			layer[i], movable = movable[0], movable[1:]
		}
	}
	renumber(layer)
}

func swapAdjacent(layer []*vertex, onTies bool) {
	crossings := func(first, second *vertex) int {
		return inversions(first.before, second.before) + inversions(first.after, second.after)
	}
	for i := 1; i < len(layer); i++ {
		a, b := layer[i-1], layer[i]
		if now, swapped := crossings(a, b), crossings(b, a); swapped < now || onTies && now > 0 && swapped == now {
			layer[i-1], layer[i] = b, a
			a.order, b.order = i, i-1
		}
	}
}

func inversions(first, second []*vertex) int {
	count := 0
	for _, a := range first {
		for _, b := range second {
			if a.order > b.order {
				count++
			}
		}
	}
	return count
}

func (l *layout) crossings() int {
	count := 0
	for _, layer := range l.layers {
		var ends []int // of the arcs from earlier vertices, sorted
		for _, v := range layer {
			for _, next := range v.after {
				notAbove, _ := slices.BinarySearch(ends, next.order+1)
				count += len(ends) - notAbove
			}
			for _, next := range v.after {
				at, _ := slices.BinarySearch(ends, next.order+1)
				ends = slices.Insert(ends, at, next.order)
			}
		}
	}
	return count
}
