package script

import (
	"context"
	"slices"

	"assay/engines/solver"
	"assay/engines/verdict"
)

// An Answer is the outcome of a check. If it is Sat, it has a model, and a
// value for each of Check.Values.
type Answer struct {
	solver.Result
	CoreLabels []string // if the check asked for a core, and is Unsat
}

// Run answers each check in turn. An error is as for solver.Solver's Check.
func (s *Script) Run(ctx context.Context, factory solver.Factory) ([]Answer, error) {
	answers := make([]Answer, len(s.Checks))
	for i, check := range s.Checks {
		verdict.Report(ctx, verdict.Progress{Task: "solving", Done: int64(i), Total: int64(len(s.Checks))})
		var err error
		if answers[i], err = check.answer(ctx, factory(s.Store)); err != nil {
			return nil, err
		}
	}
	return answers, nil
}

func (c Check) answer(ctx context.Context, s solver.Solver) (Answer, error) {
	defer s.Close()
	query := solver.Query{Model: true, Values: Terms(c.Values), Core: c.Core}
	for _, formula := range c.Formulas {
		if formula.Label == "" {
			s.Assert(formula.Term)
		} else {
			query.Assume = append(query.Assume, formula.Term)
		}
	}
	result, err := s.Check(ctx, query)
	answer := Answer{Result: result}
	for _, formula := range c.Formulas {
		if formula.Label != "" && slices.Contains(result.Core, formula.Term) {
			answer.CoreLabels = append(answer.CoreLabels, formula.Label)
		}
	}
	return answer, err
}
