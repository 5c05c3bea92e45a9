// Package builtins has the general functions that Starlark lacks: numbers and
// their formats, math, files, display and expect. It also replaces those of
// Starlark's own functions that a huge argument could make fatal.
package builtins

import (
	"slices"

	"assay/workbench/cell"
)

// General returns the functions that are predeclared by their own names.
func General(version string) cell.Module {
	return cell.Module{
		Name:    "general",
		Summary: "Functions for showing values, checking results, numbers and files.",
		Global:  true,
		Functions: slices.Concat(
			outputFunctions(),
			[]cell.Function{expectFunction(), formatFunction(), versionFunction(version), clockFunction()},
			numberFunctions(), rangeFunctions(), fileFunctions()),
	}
}
