package lower

import (
	"strconv"

	"assay/engines/uclid/check"
)

// branchNames names the first arm of an if (*), and its else if it has one.
func branchNames(arms []check.Arm) (names [2]string) {
	names[0] = branchName(arms[0].Body)
	if len(arms) == 2 && arms[1].Guard != nil && arms[1].Guard.Operator == check.Literal {
		names[1] = branchName(arms[1].Body)
	}
	if names[0] == "" {
		names[0] = "line " + strconv.Itoa(arms[0].Body.Position().Line)
	}
	return names
}

// branchName is the procedure that a block calls, or else its line. It is empty for a further if (*).
func branchName(block *check.Block) string {
	for _, statement := range block.Statements {
		switch statement := statement.(type) {
		case *check.Call:
			return statement.Procedure.Name
		case *check.Choice:
			if len(statement.Arms) > 0 && statement.Arms[0].Guard == nil && len(block.Statements) == 1 {
				return ""
			}
		}
	}
	return "line " + strconv.Itoa(block.Position().Line)
}
