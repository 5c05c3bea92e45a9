package builtins

import (
	"time"

	"go.starlark.net/starlark"

	"assay/workbench/cell"
)

func clockFunction() cell.Function {
	start := time.Now()
	return cell.Function{
		Name: "clock", Summary: "Returns the seconds since the session began, for timing a check inside a loop.",
		Example: "start = clock()\nexpect(clock() - start >= 0)",
		Run: func(*cell.Call) (starlark.Value, error) {
			return starlark.Float(time.Since(start).Seconds()), nil
		},
	}
}
