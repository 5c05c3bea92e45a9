// Package eager is the embedded solver. Like UCLID's decision procedure
// (Bryant, Lahiri and Seshia, CAV 2002) it reduces a formula to one Boolean
// formula, in two stages, and hands that to the SAT solver:
//
//	expand   lambdas, arrays, records and small quantifiers; find the p-terms
//	encode   functions and values, as an and-inverter graph
//
// It decides equality, uninterpreted functions, arrays, enums, records,
// bit-vectors, and counters: integers with constant offsets and order. Other
// integer arithmetic is tried as uninterpreted functions, which can still give a
// proof. For anything else it answers unknown and says what is outside. A model
// is checked by logic's evaluator before it is reported.
package eager

import (
	"context"
	"errors"
	"slices"

	"assay/engines/base/budget"
	"assay/engines/logic"
	"assay/engines/solver"
	"assay/engines/solver/eager/effort"
)

// Name is what users call this back end.
const Name = "embedded"

// A Solver is the embedded solver. If a check runs out of work, the same check goes on where it stopped.
type Solver struct {
	store      *logic.Store
	assertions []logic.Term
	answered   bool     // some check has been
	abstract   bool     // arithmetic is taken as uninterpreted
	problem    *problem // the assertions and earlier assumptions, if still usable
	// workPerTerm is the most that building a new problem has cost for each of its terms.
	workPerTerm budget.Work
}

// New is the solver.Factory for the embedded solver.
func New(store *logic.Store) solver.Solver { return NewSolver(store) }

// NewSolver returns an embedded solver, for the sake of Decide.
func NewSolver(store *logic.Store) *Solver { return &Solver{store: store} }

// Assert implements solver.Solver.
func (s *Solver) Assert(formula logic.Term) { s.assertions = append(s.assertions, formula) }

// Close implements solver.Solver.
func (s *Solver) Close() { s.problem = nil }

// Check implements solver.Solver.
func (s *Solver) Check(ctx context.Context, query solver.Query) (solver.Result, error) {
	result, err := s.Decide(ctx, query)
	switch _, outside := errors.AsType[*effort.OutsideError](err); {
	case ctx.Err() != nil:
		return solver.Stopped(ctx, Name)
	case outside:
		result.Reason += "; use Z3"
	case errors.Is(err, effort.ErrTooLarge):
		result.Reason += "; use Z3, or raise ASSAY_MEMORY"
	}
	return result, nil
}

// Decide is Check with an error beside each Unknown, which tells the causes apart.
func (s *Solver) Decide(ctx context.Context, query solver.Query) (solver.Result, error) {
	work := allowance{limit: query.Limit()}
	result, err := s.attempt(ctx, query, &work)
	if outside, ok := errors.AsType[*effort.OutsideError](err); ok && outside.Arithmetic {
		s.abstract = true
		result, err = s.attempt(ctx, query, &work)
	}
	if errors.Is(err, errSpurious) {
		// This attempt fails with the name of the arithmetic, unless that belonged to an earlier check.
		s.problem, s.abstract = nil, false
		result, err = s.attempt(ctx, query, &work)
	}
	if err != nil {
		result = solver.Result{Reason: err.Error(), Exhausted: errors.Is(err, effort.ErrExhausted)}
	}
	s.answered = s.answered || err == nil
	result.Backend, result.Work = Name, work.spent
	return result, err
}

// An allowance is the work of one check.
type allowance struct{ limit, spent budget.Work }

func (a *allowance) left() budget.Work { return a.limit - a.spent }

func (s *Solver) attempt(ctx context.Context, query solver.Query, work *allowance) (solver.Result, error) {
	if err := ctx.Err(); err != nil {
		return solver.Result{}, err
	}
	p := s.problemFor(query)
	s.problem = nil
	asserted, assumed := s.assertions, query.Assume
	if len(p.fixed) > 0 {
		asserted, assumed = slices.Concat(asserted, p.fixed), nil
	}
	isNew := p.encoder == nil
	if err := p.build(ctx, work, func() { p.extend(asserted, assumed) }); err != nil {
		return solver.Result{}, err
	}
	if isNew {
		s.workPerTerm = max(s.workPerTerm, 1+p.meter.Work()/budget.Work(1+p.expander.Inputs()))
	}
	assignment, err := p.solve(ctx, p.assumed, work)
	if assignment != nil && query.Model {
		assignment, err = p.withSmallCounters(ctx, assignment, work)
	}
	if !p.spoiled && (err == nil && len(p.fixed) == 0 || errors.Is(err, effort.ErrExhausted)) {
		s.problem = p
	}
	switch {
	case err != nil:
		return solver.Result{}, err
	case assignment != nil:
		return p.satisfied(assignment, assumed, query)
	}
	return p.unsatisfied(assumed, query), nil
}

// problemFor returns the problem of the last check if it serves this one too, and otherwise a new one.
func (s *Solver) problemFor(query solver.Query) *problem {
	switch p := s.problem; {
	case p == nil:
	case len(p.fixed) == 0:
		// The constraints between the terms of different checks can outgrow the terms themselves.
		held := max(p.expander.Inputs(), int(p.meter.Work()/s.workPerTerm))
		if !p.staleness.Mostly(s.store, held, s.assertions, query.Assume) {
			return p
		}
	case slices.Equal(p.fixed, query.Assume) && !query.Core && p.taken == len(s.assertions)+len(p.fixed):
		return p
	}
	p := newProblem(s.store)
	p.expander.Abstract = s.abstract
	// Formulas that always hold simplify further, so the assumptions of a first
	// check, which is often the only one, are taken as assertions.
	if !s.answered && !query.Core {
		p.fixed = slices.Clone(query.Assume)
	}
	return p
}
