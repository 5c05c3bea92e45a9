package solver

import (
	"slices"

	"assay/engines/logic"
)

// Falsifies reports whether the evaluator finds one of the formulas false in a
// model. Back ends ask before they answer Sat.
func Falsifies(store *logic.Store, model *logic.Model, formulas []logic.Term) bool {
	evaluator := store.NewEvaluator(model)
	return slices.ContainsFunc(formulas, func(formula logic.Term) bool {
		v, err := evaluator.Eval(formula)
		return err == nil && !v.Bool()
	})
}

// Satisfied returns the answer Sat, with the evidence that the query wants
// from a model. It is Unknown if a wanted value cannot be computed.
func Satisfied(store *logic.Store, model *logic.Model, query Query) Result {
	result := Result{Status: Sat}
	if query.Model {
		result.Model = model
	}
	evaluator := store.NewEvaluator(model)
	for _, t := range query.Values {
		v, err := evaluator.Eval(t)
		if err != nil {
			return Result{Reason: "the query is satisfiable, but for " + store.Brief(t) + " " + err.Error()}
		}
		result.Values = append(result.Values, v)
	}
	return result
}
