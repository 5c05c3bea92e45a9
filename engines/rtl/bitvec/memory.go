package bitvec

import (
	"iter"
	"maps"
	"slices"
)

const pageSize = 32

// A Memory maps addresses to words. A word that was never set is Unknown.
type Memory struct {
	width int
	pages map[uint64]*page
	known map[uint64]bool // the pages that may hold a known bit
}

type page struct {
	words  [pageSize]Value
	shared bool // with a clone, so it is copied before it is changed
}

// NewMemory returns a memory of unknown words.
func NewMemory(width int) *Memory { return &Memory{width, map[uint64]*page{}, map[uint64]bool{}} }

// Clone returns an independent copy, cheaply. For other goroutines it counts as a change to m.
func (m *Memory) Clone() *Memory {
	for _, p := range m.pages {
		p.shared = true
	}
	return &Memory{m.width, maps.Clone(m.pages), maps.Clone(m.known)}
}

// At returns a word.
func (m *Memory) At(address uint64) Value {
	if p := m.pages[address/pageSize]; p != nil && p.words[address%pageSize].width != 0 {
		return p.words[address%pageSize]
	}
	return Unknown(m.width)
}

// Set replaces a word.
func (m *Memory) Set(address uint64, word Value) {
	p := m.pages[address/pageSize]
	if p == nil || p.shared {
		fresh := &page{}
		if p != nil {
			fresh.words = p.words
		}
		p, m.pages[address/pageSize] = fresh, fresh
	}
	p.words[address%pageSize], m.known[address/pageSize] = word, true
}

// Doubt marks every bit as unknown.
func (m *Memory) Doubt() {
	for number := range m.known {
		words := m.pages[number].words
		for i, word := range words {
			words[i] = word.doubted(true)
		}
		m.pages[number] = &page{words: words}
	}
	m.known = map[uint64]bool{}
}

// Words yields the words that were set, by rising address.
func (m *Memory) Words() iter.Seq2[uint64, Value] {
	return func(yield func(uint64, Value) bool) {
		for _, number := range slices.Sorted(maps.Keys(m.pages)) {
			for i, word := range m.pages[number].words {
				if word.width != 0 && !yield(number*pageSize+uint64(i), word) {
					return
				}
			}
		}
	}
}
