package uclid

import (
	"context"

	"assay/engines/logic"
	"assay/engines/source"
	"assay/engines/system"
	"assay/engines/uclid/check"
	"assay/engines/uclid/lower"
	"assay/engines/uclid/syntax"
)

// A Formula is a Boolean expression with its declarations.
type Formula struct {
	Store *logic.Store
	// Term is the expression, implied by the axioms if there are any.
	Term      logic.Term
	Axioms    []system.Assumption
	Variables []logic.Term // as declared
	Warnings  []syntax.Warning
}

// ParseFormula reads declarations as in a module (type, var, const, function,
// define, axiom), and then one Boolean expression. With a store from
// logic.NewPlainStore, the term keeps the shape in which it was written.
func ParseFormula(ctx context.Context, store *logic.Store, text source.File) (*Formula, error) {
	parsed, warnings, err := syntax.ParseFormula(text)
	if err != nil {
		return nil, err
	}
	module, condition, err := check.Formula(parsed)
	if err != nil {
		return nil, err
	}
	lowering, err := lower.New(store, []*check.Module{module})
	if err != nil {
		return nil, err
	}
	formula := &Formula{Store: store, Warnings: warnings}
	if formula.Term, err = lowering.Term(ctx, condition, nil); err != nil {
		return nil, err
	}
	declared, err := lowering.System(ctx)
	if err != nil {
		return nil, err
	}
	for _, variable := range declared.State {
		formula.Variables = append(formula.Variables, variable.Symbol)
	}
	formula.Variables, formula.Axioms = append(formula.Variables, declared.Constants...), append(declared.Axioms, declared.Constraints...)
	var axioms []logic.Term
	for _, axiom := range formula.Axioms {
		axioms = append(axioms, axiom.Condition)
	}
	if len(axioms) > 0 {
		formula.Term = store.Implies(store.And(axioms...), formula.Term)
	}
	return formula, nil
}
