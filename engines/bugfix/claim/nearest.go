package claim

import (
	"context"

	"assay/engines/logic"
	"assay/engines/solver"
)

// Nearest improves a model of some formulas until it meets so many wishes that it can meet
// no other, or until it has asked so many queries. Earlier wishes tend to win. It closes the solver.
func Nearest(ctx context.Context, s solver.Solver, store *logic.Store, formulas []logic.Term, model *logic.Model, wishes []logic.Term, queries int) (*logic.Model, error) {
	defer s.Close()
	for _, formula := range formulas {
		s.Assert(formula)
	}
	for groups := [][]logic.Term{wishes}; len(groups) > 0 && queries > 0; groups = groups[1:] {
		group := groups[0]
		if solver.Falsifies(store, model, group) {
			queries--
			answer, err := s.Check(ctx, solver.Query{Assume: group, Model: true})
			if err != nil {
				return nil, err
			}
			if answer.Status == solver.Unknown {
				queries /= 2
			}
			if answer.Status != solver.Sat {
				if half := len(group) / 2; half > 0 {
					groups = append(groups, group[:half], group[half:])
				}
				continue
			}
			model = answer.Model
		}
		for _, wish := range group {
			s.Assert(wish)
		}
	}
	return model, nil
}
