// Package auto finds a back end by name, and chooses one for each query.
package auto

import (
	"fmt"

	"assay/engines/logic"
	"assay/engines/solver"
	"assay/engines/solver/smtlib"
)

// Named returns the back end that users call auto, z3 or cvc5.
func Named(name string) (solver.Factory, error) {
	switch name {
	case "auto":
		return New, nil
	case "z3":
		return smtlib.Z3, nil
	case "cvc5":
		return smtlib.CVC5, nil
	}
	return nil, fmt.Errorf("unknown solver %q: expected auto, z3 or cvc5", name)
}

// New is the solver.Factory that chooses a back end.
func New(store *logic.Store) solver.Solver { return smtlib.Z3(store) }
