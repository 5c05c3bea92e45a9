package lower

import (
	"context"

	"assay/engines/logic"
	"assay/engines/uclid/check"
)

// Symbols returns a new symbol for each variable.
func (l *Lowering) Symbols(variables []*check.Variable) []logic.Term {
	symbols := make([]logic.Term, len(variables))
	for index, variable := range variables {
		symbols[index] = l.store.NewVar(variable.Name, l.sort(variable.Type))
	}
	return symbols
}

// OpenTerm is [Lowering.Term] for an expression with free variables, which take the given values.
func (l *Lowering) OpenTerm(ctx context.Context, e *check.Expression, variables []*check.Variable, values []logic.Term) (term logic.Term, err error) {
	defer recoverInto(&err)
	r := l.newRun(ctx)
	r.substitute(variables, values)
	return r.term(l.main, e), nil
}

// Sort returns the sort of a type.
func (l *Lowering) Sort(t *check.Type) logic.Sort { return l.sort(t) }
