package eager

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"assay/engines/base/budget"
	"assay/engines/logic"
	"assay/engines/solver/eager/effort"
)

// ExportDIMACS writes the clauses that the embedded solver makes of some
// formulas. It fails as Explain does.
func ExportDIMACS(ctx context.Context, out io.Writer, store *logic.Store, formulas ...logic.Term) error {
	p, clauses := newProblem(store), &clauseList{}
	p.options.Complete, p.recorder = true, clauses
	if err := p.build(ctx, &allowance{limit: budget.Unlimited}, func() { p.extend(formulas, nil) }); err != nil {
		return err
	}
	if p.expander.ComparesLambdas() {
		return &effort.OutsideError{What: "an equality of lambdas"}
	}
	return clauses.write(out)
}

// A clauseList keeps the clauses of a reduction.
type clauseList struct {
	literals         []int32 // each clause ends with 0
	variables, count int32
}

// Add keeps a clause. The SAT solver's first variable is never used, so the others move down by one.
func (c *clauseList) Add(clause ...int32) {
	for _, literal := range clause {
		variable := max(literal, -literal) - 1
		c.variables = max(c.variables, variable)
		if literal < 0 {
			variable = -variable
		}
		c.literals = append(c.literals, variable)
	}
	c.literals = append(c.literals, 0)
	c.count++
}

func (c *clauseList) write(out io.Writer) error {
	w := bufio.NewWriter(out)
	fmt.Fprintf(w, "p cnf %d %d\n", c.variables, c.count)
	for _, literal := range c.literals {
		if literal == 0 {
			fmt.Fprintln(w, 0)
		} else {
			fmt.Fprintf(w, "%d ", literal)
		}
	}
	return w.Flush()
}
