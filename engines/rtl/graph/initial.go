package graph

import (
	"slices"

	"assay/engines/logic"
	"assay/engines/rtl/bitvec"
	"assay/engines/system"
)

// InitialTerm returns the register's value at the start, with the unknown bits taken from rest.
func (r *Register) InitialTerm(store *logic.Store, rest logic.Term) logic.Term {
	if r.Words == 0 {
		return Overlay(store, r.Initial, rest)
	}
	var words []storedWord
	counts, known := map[logic.Term]int{}, 0
	var commonest logic.Term
	for address, word := range r.Contents.Words() {
		words = append(words, storedWord{address, word})
		if word.Known() {
			term := ConstTerm(store, word)
			known++
			counts[term]++
			if counts[term] > counts[commonest] {
				commonest = term
			}
		}
	}
	memory := rest
	if known == r.Words { // no other address is ever read
		memory = store.ConstArray(store.Sort(rest), commonest)
		words = slices.DeleteFunc(words, func(w storedWord) bool { return ConstTerm(store, w.value) == commonest })
	}
	for _, word := range words {
		index := r.AddressTerm(store, word.address)
		memory = store.Update(memory, []logic.Term{index}, Overlay(store, word.value, store.Select(rest, index)))
	}
	return system.Tabulated(store, memory)
}

// AddressTerm returns the index of one of a memory's words.
func (r *Register) AddressTerm(store *logic.Store, address uint64) logic.Term {
	return ConstTerm(store, bitvec.New(address, r.AddressWidth))
}

type storedWord struct {
	address uint64
	value   bitvec.Value
}
