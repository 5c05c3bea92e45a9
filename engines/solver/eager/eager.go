// Package eager is the embedded solver. Like UCLID's decision procedure
// (Bryant, Lahiri and Seshia, CAV 2002) it reduces a formula to one Boolean
// formula, which gini decides:
//
//	expand   lambdas, arrays, records and small quantifiers; find the p-terms
//	encode   functions and values, as a circuit
//	circuit  gates, as clauses
//	sat      the search
//
// It decides equality, uninterpreted functions, arrays, enums, records,
// bit-vectors, and counters: integers with constant offsets and order. For
// anything else it answers unknown and says what is outside. A model is checked
// by logic's evaluator before it is reported.
package eager

import (
	"context"
	"errors"
	"os"
	"slices"

	"assay/engines/logic"
	"assay/engines/solver"
	"assay/engines/solver/eager/circuit"
	"assay/engines/solver/eager/effort"
	"assay/engines/solver/eager/sat"
	"assay/engines/verdict"
)

// Name is what users call this back end.
const Name = "embedded"

// bytesPerStep is the most memory that a step of the meter keeps, with gini's
// share and the garbage collector's.
const bytesPerStep = 400

// A Budget lets a check give up early, at a point that depends only on the
// formulas. Zero is no limit.
type Budget struct {
	Steps        int64 // terms, gates and clauses built
	Ticks        int   // of the search; see sat.Limits
	CounterTicks int   // takes the place of Ticks when there are counters
}

// A Solver is the embedded solver.
type Solver struct {
	Budget Budget

	store      *logic.Store
	assertions []logic.Term
	checks     int
	problem    *problem // the assertions and earlier assumptions, if still usable
}

// New is the solver.Factory for the embedded solver, with no budget.
func New(store *logic.Store) solver.Solver { return NewSolver(store) }

// NewSolver returns an embedded solver whose budget can be set.
func NewSolver(store *logic.Store) *Solver { return &Solver{store: store} }

// Assert implements solver.Solver.
func (s *Solver) Assert(formula logic.Term) { s.assertions = append(s.assertions, formula) }

// Close implements solver.Solver.
func (s *Solver) Close() { s.problem = nil }

// Check implements solver.Solver.
func (s *Solver) Check(ctx context.Context, query solver.Query) (solver.Result, error) {
	result, err := s.Decide(ctx, query)
	var outside *effort.OutsideError
	switch {
	case ctx.Err() != nil:
		return solver.Stopped(ctx, Name)
	case errors.As(err, &outside):
		result.Reason = err.Error() + "; use Z3"
	case errors.Is(err, effort.ErrTooLarge):
		result.Reason = err.Error() + "; use Z3, or raise ASSAY_MEMORY"
	case err != nil:
		result.Reason = err.Error()
	}
	result.Backend = Name
	return result, nil
}

// Decide is Check with an error in place of Unknown.
func (s *Solver) Decide(ctx context.Context, query solver.Query) (solver.Result, error) {
	if err := ctx.Err(); err != nil {
		return solver.Result{}, err
	}
	// Formulas that always hold simplify further, so the assumptions of a first
	// check, which is often the only one, are taken as assertions.
	asserted, assumed := s.assertions, query.Assume
	oneShot := s.checks == 0 && !query.Core && len(assumed) > 0
	if s.checks++; oneShot {
		asserted, assumed = slices.Concat(asserted, assumed), nil
	}
	p := s.problem
	if s.problem = nil; p == nil || p.mostlyStale(asserted, assumed) {
		p = newProblem(s.store)
	}
	memory := verdict.LimitsOf(ctx).Memory
	steps := memory / bytesPerStep
	if s.Budget.Steps > 0 {
		steps = min(steps, s.Budget.Steps)
	}
	var literals []circuit.Literal
	if err := p.meter.Run(ctx, steps, func() { literals = p.extend(asserted, assumed) }); err != nil {
		return solver.Result{}, err
	}
	limits := sat.Limits{Ticks: s.Budget.Ticks, Memory: memory}
	if p.encoder.Counters() {
		limits.Ticks = s.Budget.CounterTicks
	}
	if os.Getenv("STATS") != "" {
		println("steps", p.meter.Steps(), "inputs", p.expander.Inputs(), "gates", p.circuit.Len(), "vars", p.clauses.Variables, "clauses", p.clauses.Count)
	}
	satisfiable, err := p.search.Solve(ctx, literals, limits)
	if err != nil {
		return solver.Result{}, err
	}
	if !oneShot {
		s.problem = p
	}
	if satisfiable {
		return p.satisfied(assumed, query)
	}
	result := solver.Result{Status: solver.Unsat}
	if query.Core {
		for i, literal := range literals {
			if p.search.Failed(literal) {
				result.Core = append(result.Core, assumed[i])
			}
		}
	}
	return result, nil
}
