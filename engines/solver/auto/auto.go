// Package auto finds a back end by name, and chooses one for each query.
//
// A query goes first to the embedded solver, which needs no process and is the
// faster on equality, uninterpreted functions and bit-vectors. Z3 takes over
// when the query is outside that logic or outgrows a budget. The budget counts
// steps and not time, so the same query always gets the same answer from the
// same back end. Without Z3 the embedded solver has no budget.
package auto

import (
	"context"
	"errors"
	"fmt"

	"assay/engines/logic"
	"assay/engines/solver"
	"assay/engines/solver/eager"
	"assay/engines/solver/eager/effort"
	"assay/engines/solver/smtlib"
	"assay/engines/source"
	"assay/engines/tool"
)

// Named returns the back end that users call auto, embedded, z3 or cvc5.
func Named(name string) (solver.Factory, error) {
	switch name {
	case "auto":
		return New, nil
	case eager.Name:
		return eager.New, nil
	case tool.Z3.Name:
		return smtlib.Z3, nil
	case tool.CVC5.Name:
		return smtlib.CVC5, nil
	}
	return nil, fmt.Errorf("unknown solver %q: expected auto, embedded, z3 or cvc5%s", name,
		source.Suggestion(name, []string{"auto", eager.Name, tool.Z3.Name, tool.CVC5.Name}))
}

// New is the solver.Factory that chooses a back end.
func New(store *logic.Store) solver.Solver {
	return &chooser{embedded: eager.NewSolver(store), z3: smtlib.Z3(store)}
}

// budget comes from timing both back ends. A million steps, or 200 ticks, take
// about half a second. Unrolled finite designs run many times faster in the
// embedded solver; large formulas over words, and hard ones over counters, in Z3.
func budget() eager.Budget {
	return eager.Budget{
		Bits:     eager.Allowance{Steps: 2_000_000, Ticks: 400},
		Equality: eager.Allowance{Steps: 100_000, Ticks: 40},
		Counters: eager.Allowance{Steps: 40_000, Ticks: 10},
	}
}

type chooser struct {
	embedded *eager.Solver
	z3       solver.Solver
	searched bool  // for Z3
	missing  error // why Z3 cannot be used
	// handedOver says that the embedded solver has given up once. Later checks
	// tend to be alike, and Z3 keeps what it has learnt.
	handedOver bool
}

func (c *chooser) Assert(formula logic.Term) {
	c.embedded.Assert(formula)
	c.z3.Assert(formula)
}

func (c *chooser) Close() {
	c.embedded.Close()
	c.z3.Close()
}

func (c *chooser) Check(ctx context.Context, query solver.Query) (solver.Result, error) {
	if !c.searched {
		c.searched = true
		if _, c.missing = tool.Z3.Find(); c.missing == nil {
			c.embedded.Budget = budget()
		}
	}
	if c.handedOver {
		return c.z3.Check(ctx, query)
	}
	result, err := c.embedded.Decide(ctx, query)
	result.Backend = eager.Name
	var outside *effort.OutsideError
	switch {
	case ctx.Err() != nil:
		return solver.Stopped(ctx, eager.Name)
	case err == nil:
	case c.missing == nil:
		c.handedOver = true
		return c.z3.Check(ctx, query)
	case errors.As(err, &outside) || errors.Is(err, effort.ErrTooLarge):
		result.Reason = fmt.Sprintf("%v, so it needs Z3; %v", err, c.missing)
	default:
		result.Reason = err.Error()
	}
	return result, nil
}
