// Package auto finds a back end by name, and chooses one for each query.
//
// Neither back end is always the faster: the embedded solver needs no process
// and wins on most unrolled designs, by up to a hundred times, and Z3 wins on
// large formulas over words. So they take turns with growing budgets, starting
// with the one that answered last, and at first with the embedded one. Budgets
// count work and not time, so the same query always gets the same answer from
// the same back end. When one cannot answer at all, the other has no budget.
package auto

import (
	"context"
	"errors"
	"fmt"
	"math"

	"assay/engines/logic"
	"assay/engines/solver"
	"assay/engines/solver/eager"
	"assay/engines/solver/eager/effort"
	"assay/engines/solver/eager/sat"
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
	return &chooser{embedded: eager.NewSolver(store), z3: smtlib.NewZ3(store)}
}

// unlimited is the round from which there are no budgets.
const unlimited = 6

// embeddedBudget gives about 30 ms for words in a first round of a first check,
// since Z3 then tends to be faster. Otherwise it is near Z3's for the round: a
// million steps, or 200 ticks, take about half a second.
func embeddedBudget(round int, proven bool) eager.Budget {
	if round >= unlimited {
		return eager.Budget{}
	}
	full := eager.Allowance{Steps: 2_000_000 << (2 * round), Ticks: 400 << (2 * round)}
	if round == 0 && !proven {
		brief := eager.Allowance{Steps: 100_000, Ticks: 30}
		return eager.Budget{Bits: full, Equality: brief, Counters: brief}
	}
	return eager.Budget{Bits: full, Equality: full, Counters: full}
}

// z3Budget gives a few seconds in the first round.
func z3Budget(round int) uint32 {
	if round >= unlimited {
		return 0
	}
	return uint32(min(int64(20_000_000)<<(2*round), math.MaxInt32))
}

type chooser struct {
	embedded *eager.Solver
	z3       *smtlib.Solver
	searched bool   // for Z3
	missing  error  // why Z3 cannot be used
	outside  bool   // the embedded solver has met what it cannot decide
	last     string // the back end that answered last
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
		_, c.missing = tool.Z3.Find()
	}
	if c.missing != nil {
		return c.withoutZ3(ctx, query)
	}
	z3Next := c.last == tool.Z3.Name
	for turn := 0; ; turn, z3Next = turn+1, !z3Next {
		try := c.tryEmbedded
		if z3Next || c.outside {
			try = c.tryZ3
		}
		if result, settled, err := try(ctx, query, turn/2); settled {
			c.last = result.Backend
			return result, err
		}
	}
}

func (c *chooser) tryEmbedded(ctx context.Context, query solver.Query, round int) (result solver.Result, settled bool, err error) {
	c.embedded.Budget = embeddedBudget(round, c.last == eager.Name)
	result, err = c.embedded.Decide(ctx, query)
	if result.Backend = eager.Name; ctx.Err() != nil {
		result, err = solver.Stopped(ctx, eager.Name)
		return result, true, err
	}
	c.outside = err != nil && !errors.Is(err, effort.ErrSteps) && !errors.Is(err, sat.ErrTicks)
	return result, err == nil, nil
}

func (c *chooser) tryZ3(ctx context.Context, query solver.Query, round int) (result solver.Result, settled bool, err error) {
	if c.outside {
		round = unlimited
	}
	c.z3.Resources = z3Budget(round)
	result, err = c.z3.Check(ctx, query)
	if result.Reason == smtlib.OutOfResources {
		return result, false, nil
	}
	if err == nil && result.Status == solver.Unknown && !c.outside && ctx.Err() == nil {
		if second, settled, err := c.tryEmbedded(ctx, query, unlimited); settled {
			return second, true, err
		}
	}
	return result, true, err
}

func (c *chooser) withoutZ3(ctx context.Context, query solver.Query) (solver.Result, error) {
	result, err := c.embedded.Decide(ctx, query)
	result.Backend = eager.Name
	switch _, outside := errors.AsType[*effort.OutsideError](err); {
	case ctx.Err() != nil:
		return solver.Stopped(ctx, eager.Name)
	case outside || errors.Is(err, effort.ErrTooLarge):
		result.Reason = fmt.Sprintf("%v; %v", err, c.missing)
	case err != nil:
		result.Reason = err.Error()
	}
	return result, nil
}
