package encode

import (
	"assay/engines/logic"
	"assay/engines/solver/eager/circuit"
)

// Bits returns the bits of a term in which all is Boolean or a bit-vector. Such a term need not be admitted.
func (e *Encoder) Bits(t logic.Term) circuit.Word { return e.word(t) }
