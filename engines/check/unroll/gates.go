package unroll

import (
	"context"
	"errors"
	"slices"

	"assay/engines/aig/mapping"
	"assay/engines/base/budget"
	"assay/engines/check/engine"
	"assay/engines/sat"
	"assay/engines/solver"
	"assay/engines/system"
)

// workPerGoal is the cost of putting one goal into a query.
const workPerGoal = 10

// gates unrolls a circuit for the SAT solver.
type gates struct {
	circuit   *engine.Circuit
	cells     *mapping.Circuit
	unrolling *mapping.Unrolling
	sat       *sat.Solver
	percent   int64       // of an engine's memory, since BMC gains more from depth than induction does, and most if it has a bound to reach
	steps     int         // how many have their constraints
	lemmas    []int       // the proved goals that have been required of each of those
	end       budget.Work // the unrolling's work at which the present call of Ask returns
	room      int64       // the bytes that the unrolling may hold during that call

	violation  selector
	hypotheses map[int]hypothesis // by goal
}

// A hypothesis is a variable that makes a goal hold in some steps from step 0.
type hypothesis struct {
	on    sat.Lit
	steps int
}

// A selector is a variable that switches on some clauses about a list of literals. It is kept for as long as
// the queries have the same list, so that what the solver learns about it stays of use.
type selector struct {
	on   sat.Lit // mapping.False until it is first used
	lits []sat.Lit
}

func newGates(problem *engine.Problem, from system.Start) *gates {
	circuit := problem.Circuit
	unrolling := circuit.Cells().Unroll(from == system.Initial)
	g := &gates{circuit: circuit, cells: circuit.Cells(), unrolling: unrolling, sat: unrolling.Solver, percent: 100,
		hypotheses: map[int]hypothesis{}}
	switch {
	case from != system.Initial:
	case problem.Last == engine.NoBound:
		g.percent = 150
	default:
		g.percent = 300
	}
	return g
}

func (g *gates) Close() {}

// errUnfinished says that the work of a call of Ask ended while the cells that it needs were being copied.
var errUnfinished = errors.New("the unrolling is not finished")

// A span is the steps from first up to, but not including, end.
type span struct{ first, end int }

// copies returns the solver's literals for some of the circuit's, at each of some steps.
func (g *gates) copies(ctx context.Context, steps span, lits []sat.Lit) (copies []sat.Lit, err error) {
	for step := steps.first; step < steps.end && len(lits) > 0; step++ {
		for _, l := range lits {
			copied, done := g.unrolling.Until(g.end, step, l)
			if !done {
				return nil, errUnfinished
			}
			copies = append(copies, copied)
		}
		if g.unrolling.Memory() > g.room {
			return nil, &engine.Limit{Reason: "the unrolling reached the memory limit (ASSAY_MEMORY)"}
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return copies, nil
}

// goals returns the circuit's literals that say that some goals hold, or that they are violated.
func (g *gates) goals(goals []int, hold bool) []sat.Lit {
	lits := make([]sat.Lit, len(goals))
	for place, goal := range goals {
		lits[place] = g.cells.Bad[goal].NotIf(hold)
	}
	return lits
}

func (g *gates) Ask(ctx context.Context, query Query, work budget.Work) (Answer, error) {
	before := g.unrolling.Work()
	g.end, g.room = before+work, engine.MemoryOf(ctx)*g.percent/100/int64(1+query.Siblings)
	answer, err := g.ask(ctx, query)
	if errors.Is(err, errUnfinished) {
		answer.Exhausted, err = true, nil
	}
	answer.Work = g.unrolling.Work() - before + workPerGoal*budget.Work(1+len(query.Goals)+len(query.Assumed))
	return answer, err
}

func (g *gates) ask(ctx context.Context, query Query) (Answer, error) {
	if err := g.prepare(ctx, query); err != nil {
		return Answer{}, err
	}
	hypotheses, err := g.assuming(ctx, query)
	if err != nil {
		return Answer{}, err
	}
	violations, err := g.copies(ctx, span{query.Step, query.Step + 1}, g.goals(query.Goals, false))
	if err != nil {
		return Answer{}, err
	}
	var answer Answer
	switch g.sat.Solve(ctx, g.end-g.unrolling.Work(), append(hypotheses, g.any(violations))...) {
	case sat.Unknown:
		answer.Exhausted = true
	case sat.Unsat:
		answer.Status = solver.Unsat
		if len(query.Assumed) == 0 {
			g.exclude(violations)
		}
	case sat.Sat:
		answer.Status = solver.Sat
		answer.Run = func() *system.Stimulus { return g.circuit.Stimulus(g.unrolling.Run(query.Step + 1)) }
		for place, goal := range query.Goals {
			if g.sat.Value(violations[place]) {
				answer.Violated = append(answer.Violated, goal)
			}
		}
	}
	return answer, ctx.Err()
}

// prepare adds the steps and the lemmas that a query needs.
func (g *gates) prepare(ctx context.Context, query Query) error {
	if err := g.require(ctx, span{0, g.steps}, g.goals(query.Proved[len(g.lemmas):], true)); err != nil {
		return err
	}
	g.lemmas = query.Proved
	for ; g.steps <= query.Step; g.steps++ {
		required := slices.Concat(g.cells.Constraints, g.goals(g.lemmas, true))
		if err := g.require(ctx, span{g.steps, g.steps + 1}, required); err != nil {
			return err
		}
	}
	return nil
}

// require makes some of the circuit's literals hold at some steps.
func (g *gates) require(ctx context.Context, steps span, lits []sat.Lit) error {
	copies, err := g.copies(ctx, steps, lits)
	for _, l := range copies {
		g.sat.AddClause(l)
	}
	return err
}

// assuming returns a selector for each of the query's assumed goals, which makes it hold at every step before the last.
func (g *gates) assuming(ctx context.Context, query Query) (selectors []sat.Lit, err error) {
	for _, goal := range query.Assumed {
		h, known := g.hypotheses[goal]
		if !known {
			h.on = g.sat.NewVar().Lit()
			g.hypotheses[goal] = h
		}
		copies, err := g.copies(ctx, span{h.steps, query.Step}, g.goals([]int{goal}, true))
		if err != nil {
			return nil, err
		}
		for _, holds := range copies {
			g.sat.AddClause(h.on.Not(), holds)
		}
		g.hypotheses[goal], selectors = hypothesis{h.on, query.Step}, append(selectors, h.on)
	}
	return selectors, nil
}

// any returns a literal that implies one of some others.
func (g *gates) any(lits []sat.Lit) sat.Lit {
	if len(lits) == 1 {
		return lits[0]
	}
	if !slices.Equal(g.violation.lits, lits) {
		g.sat.AddClause(g.violation.on.Not())
		g.violation = selector{on: g.sat.NewVar().Lit(), lits: lits}
		g.sat.AddClause(append(slices.Clone(lits), g.violation.on.Not())...)
	}
	return g.violation.on
}

// exclude tells the solver that some violations cannot happen, which helps at later steps.
func (g *gates) exclude(violations []sat.Lit) {
	for _, violation := range violations {
		g.sat.AddClause(violation.Not())
	}
}
