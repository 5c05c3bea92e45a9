package smtlib

import "assay/engines/logic"

// theories records what some formulas use, to name their logic.
type theories struct {
	store                      *logic.Store
	walker                     *logic.Walker
	bitVectors, other, binders bool
}

func newTheories(store *logic.Store) *theories {
	return &theories{store: store, walker: store.NewWalker()}
}

func (h *theories) add(terms ...logic.Term) *theories {
	for t := range h.walker.Walk(terms...) {
		op, kind := h.store.Op(t), h.store.Kind(h.store.Sort(t))
		h.binders = h.binders || op.Binds()
		h.bitVectors = h.bitVectors || kind == logic.KindBitVec
		h.other = h.other || op == logic.OpApply || kind != logic.KindBitVec && kind != logic.KindBool
	}
	return h
}

// logic names the logic to declare. Only QF_BV is worth telling apart: it has
// Z3 use its SAT solver for incremental checks too.
func (h *theories) logic() string {
	if h.bitVectors && !h.other && !h.binders {
		return "QF_BV"
	}
	return "ALL"
}
