package claim

import (
	"maps"

	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/replay"
)

// Resized returns a copy of a stimulus that is cut short, or that goes on with its last inputs.
func Resized(stimulus replay.Stimulus, cycles int) replay.Stimulus {
	resized := replay.Stimulus{Start: maps.Clone(stimulus.Start), Memories: map[graph.Node]*bitvec.Memory{}}
	for n, memory := range stimulus.Memories {
		resized.Memories[n] = memory.Clone()
	}
	for cycle := range cycles {
		resized.Cycles = append(resized.Cycles, maps.Clone(stimulus.Cycles[min(cycle, len(stimulus.Cycles)-1)]))
	}
	return resized
}

// Driven returns a copy of a stimulus in which the registers and the inputs are known, as a test bench would set them.
func Driven(g *graph.Graph, stimulus replay.Stimulus) replay.Stimulus {
	driven := Resized(stimulus, len(stimulus.Cycles))
	for n, value := range driven.Start {
		driven.Start[n] = value.Chosen()
	}
	for n, memory := range stimulus.Memories {
		for address, word := range memory.Words() {
			driven.Memories[n].Set(address, word.Chosen())
		}
	}
	for _, values := range driven.Cycles {
		for n, value := range values {
			if g.At(n).Op == graph.Input {
				values[n] = value.Chosen()
			}
		}
	}
	return driven
}
