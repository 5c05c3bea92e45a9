// Package unroll holds the runs of a system in an incremental solver, one step after another.
//
// BMC and k-induction ask the same question of it: can one of these goals be violated at this step?
// A finite system is unrolled as gates for the SAT solver, and any other as terms for an SMT solver.
package unroll

import (
	"context"

	"assay/engines/base/budget"
	"assay/engines/check/engine"
	"assay/engines/solver"
	"assay/engines/system"
)

// A Solver holds runs that meet the system's assumptions. The steps of its queries must never decrease.
type Solver interface {
	// Ask works on a query for about so long. If the answer is Exhausted, asking again goes on with the search.
	// Its error is that of ctx, a missing program, or an *engine.Limit.
	Ask(ctx context.Context, query Query, work budget.Work) (Answer, error)
	// Close frees the solver.
	Close()
}

// A Query asks for a run whose last step violates some goal.
type Query struct {
	Step  int
	Goals []int
	// Assumed lists goals that hold at every step before the last. Without any, the solver remembers an answer of Unsat.
	Assumed []int
	// Proved lists goals that hold at every step. From one query to the next, it may only grow at its end.
	Proved []int
	// Siblings counts the other solvers of the same engine, which share its memory with this one.
	Siblings int
}

// An Answer is what a query came to.
type Answer struct {
	Status solver.Status
	// If Sat, Violated lists the goals of the query that the run violates, and Run makes that run.
	// Run must be called before the next query.
	Violated []int
	Run      func() *system.Stimulus
	// If Unknown, Exhausted says that more work may help, and otherwise Reason says why it will not.
	Exhausted bool
	Reason    string
	Work      budget.Work
}

// New returns a solver for the problem's runs from its initial states, or from any.
func New(problem *engine.Problem, from system.Start) Solver {
	if problem.Circuit != nil {
		return newGates(problem, from)
	}
	return newWords(problem, from)
}

// Patiently asks a query over as many turns as it takes, until it is answered, its goals are no longer
// open, or it has had the work of patience. The answer's Work is the sum, and has been spent on the turn.
func Patiently(ctx context.Context, s Solver, query Query, turn *engine.Turn, patience budget.Work) (Answer, error) {
	var spent budget.Work
	for {
		query.Proved = turn.Proved()
		answer, err := s.Ask(ctx, query, min(turn.Left(), patience-spent))
		if err != nil {
			return answer, err
		}
		spent += answer.Work
		if err := turn.Spend(answer.Work); err != nil {
			return answer, err
		}
		if !answer.Exhausted || spent >= patience || len(turn.StillOpen(query.Goals)) < len(query.Goals) {
			answer.Work = spent
			return answer, nil
		}
	}
}
