package formal

import (
	"slices"

	"assay/engines/logic"
	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
)

// An array is a signal as one design's model keeps it. Whether that is as a memory or as one vector
// depends on how the design uses it, so a pipeline and its specification may differ in that.
type array struct {
	*graph.Signal
	memory *graph.Register // nil for a vector
}

// arrayOf returns the array of a name. Its Signal is nil if that is no unpacked array.
func arrayOf(g *graph.Graph, name string) array {
	signal := g.Signal(name)
	if signal == nil || len(signal.Dimensions) == 0 {
		return array{}
	}
	return array{signal, g.Memory(signal.Node)}
}

// indexedLike reports whether two arrays have the same words at the same places.
// A memory counts its words from the lowest index, and a vector from the left.
func (a array) indexedLike(other array) bool {
	return slices.EqualFunc(a.Dimensions, other.Dimensions, func(own, others graph.Range) bool {
		return own == others || (a.memory != nil || other.memory != nil) && own == graph.Range{Left: others.Right, Right: others.Left}
	})
}

// place returns how many words of a vector lie below the one that a memory would have at an address.
func (a array) place(address int) (place int) {
	stride := 1
	for _, dimension := range slices.Backward(a.Dimensions) {
		index := address / stride % dimension.Len()
		if dimension.Left < dimension.Right {
			index = dimension.Len() - 1 - index
		}
		place += index * stride
		stride *= dimension.Len()
	}
	return place
}

// keptAs returns a value of the array in the form of another, if one is a memory and the other a vector of the same words.
// Otherwise it returns the value as it is.
func (a array) keptAs(other array, store *logic.Store, value logic.Term) logic.Term {
	if a.Signal == nil || other.Signal == nil || !a.indexedLike(other) {
		return value
	}
	switch {
	case a.memory != nil && other.memory == nil:
		words := make([]logic.Term, a.memory.Words)
		for address := range words {
			words[other.place(address)] = graph.Vector(store, store.Select(value, a.memory.AddressTerm(store, uint64(address))))
		}
		vector := words[0]
		for _, word := range words[1:] {
			vector = store.Concat(word, vector)
		}
		return graph.Scalar(store, vector)
	case a.memory == nil && other.memory != nil && a.Width == other.Width*other.memory.Words:
		zero := graph.ConstTerm(store, bitvec.New(0, other.Width))
		memory := store.ConstArray(store.ArraySort([]logic.Sort{store.Sort(other.memory.AddressTerm(store, 0))}, store.Sort(zero)), zero)
		for address := range other.memory.Words {
			low := a.place(address) * other.Width
			word := graph.Scalar(store, store.Extract(graph.Vector(store, value), low+other.Width-1, low))
			memory = store.Update(memory, []logic.Term{other.memory.AddressTerm(store, uint64(address))}, word)
		}
		return memory
	}
	return value
}
