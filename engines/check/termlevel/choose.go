package termlevel

import (
	"context"
	"slices"

	"assay/engines/logic"
	"assay/engines/system"
	"assay/engines/system/transform"
)

const (
	// LeastWord is the narrowest width that is taken for data.
	LeastWord = 8
	// widestEnum is the widest that becomes an enum.
	widestEnum = 4
	// leastMultiplier is the width from which a multiplier or a divider is beyond the bit-level engines.
	leastMultiplier = 12
	// orientingSteps is the length of the run that shows which operands correspond.
	orientingSteps = 64
)

// HardArithmetic returns about how many adders the system's wide multipliers and dividers of variables
// would take as gates. It is zero if the system has no term-level model.
func HardArithmetic(s *system.System) (adders int) {
	store := s.Store
	for term := range store.Walk(s.Terms()...) {
		if isHard(store, term) {
			adders += store.Width(term) * store.Width(term) / 2
		}
	}
	if adders > 0 && !transform.HasWordForm(s) {
		return 0
	}
	return adders
}

// isHard reports whether a term is a wide multiplication or division of variables.
func isHard(store *logic.Store, term logic.Term) bool {
	hard := []logic.Op{logic.OpBVMul, logic.OpBVUDiv, logic.OpBVURem, logic.OpBVSDiv, logic.OpBVSRem, logic.OpBVSMod}
	return slices.Contains(hard, store.Op(term)) && store.Width(term) >= leastMultiplier &&
		!slices.ContainsFunc(store.Args(term), store.IsConst)
}

// IsMostlyData reports whether a system has a term-level model, and nine tenths of its state bits are in wide words.
func IsMostlyData(s *system.System) bool {
	var wide, all int64
	for _, variable := range s.State {
		info, words := s.Store.Info(s.Store.Sort(variable.Symbol)), int64(1)
		if info.Kind == logic.KindArray {
			info, words = s.Store.Info(info.Element), min(max(s.Store.Info(info.Indices[0]).Size, 1), 1<<20)
		}
		all += words * int64(max(info.Width, 1))
		if info.Width >= 2*LeastWord {
			wide += words * int64(info.Width)
		}
	}
	return wide > 0 && 10*wide >= 9*all && transform.HasWordForm(s)
}

// Choose splits a system that has a word form into control and data. Wide words are data. A narrow
// width on which no arithmetic is done is data too if it indexes memories, and otherwise a set of codes.
func Choose(ctx context.Context, s *system.System) transform.Choice {
	store := s.Store
	widthOf := func(term logic.Term) int { return store.Info(store.Sort(term)).Width } // 0 if it is no bit-vector
	isData := func(term logic.Term) bool { return widthOf(term) >= LeastWord && !store.IsConst(term) }
	present, computed, indexing := map[int]bool{}, map[int]bool{}, map[int]bool{}
	var commutative []logic.Term
	for term := range store.Walk(s.Terms()...) {
		op, arguments := store.Op(term), store.Args(term)
		present[widthOf(term)] = true
		switch {
		case op == logic.OpSelect || op == logic.OpUpdate:
			indexing[widthOf(arguments[1])] = true
		case transform.Structural(op) || len(arguments) == 0:
		case !isData(term) && !slices.ContainsFunc(arguments, isData):
			for _, part := range append([]logic.Term{term}, arguments...) {
				computed[widthOf(part)] = true
			}
		case transform.Commutative(op) && !slices.ContainsFunc(arguments, store.IsConst):
			commutative = append(commutative, term)
		}
	}
	choice := transform.Choice{Uninterpreted: map[int]bool{}, Enumerated: map[int]bool{}, Swapped: orient(ctx, s, commutative)}
	for width := range present {
		switch {
		case width == 0 || width < LeastWord && computed[width]:
		case width >= LeastWord || indexing[width] || width > widestEnum:
			choice.Uninterpreted[width] = true
		default:
			choice.Enumerated[width] = true
		}
	}
	return choice
}

// OnlyWide returns the choice that keeps every value below some width as bits, such as the fields of an instruction.
// The solver has more to do than after Choose, but a design's control then needs no lemma.
func OnlyWide(store *logic.Store, terms []logic.Term, least int) transform.Choice {
	choice := transform.Choice{Uninterpreted: map[int]bool{}, Cuts: map[[2]int]bool{}}
	for term := range store.Walk(terms...) {
		switch width := store.Info(store.Sort(term)).Width; {
		case width >= least:
			choice.Uninterpreted[width] = true
		case store.Op(term) == logic.OpExtract:
			whole := store.Width(store.Arg(term, 0))
			high, low := store.Range(term)
			choice.Cuts[[2]int{whole, low}], choice.Cuts[[2]int{whole, high + 1}] = true, true
		}
	}
	return choice
}

// orient says which commutative operations to swap. A function does not know that a * b is b * a, so two
// multipliers that do the same job must take their operands in the same order. A random run shows which order that is.
func orient(ctx context.Context, s *system.System, operations []logic.Term) map[logic.Term]bool {
	type call struct {
		op          logic.Op
		first, last string
	}
	store, calls := s.Store, make([][]call, len(operations))
	walk := s.Walk(0)
	for alive := len(operations) > 1 && walk.Start(ctx); alive; alive = walk.Step() < orientingSteps && walk.Advance() {
		for index, term := range operations {
			if first, last := walk.Value(store.Arg(term, 0)).Key(), walk.Value(store.Arg(term, 1)).Key(); first != last {
				calls[index] = append(calls[index], call{store.Op(term), first, last})
			}
		}
	}
	swapped, seen := map[logic.Term]bool{}, map[call]bool{}
	for index, term := range operations {
		votes := 0
		for _, c := range calls[index] {
			if seen[c] {
				votes--
			}
			if seen[call{c.op, c.last, c.first}] {
				votes++
			}
		}
		swapped[term] = votes > 0
		for _, c := range calls[index] {
			if swapped[term] {
				c.first, c.last = c.last, c.first
			}
			seen[c] = true
		}
	}
	return swapped
}
