// Package workbench says what a cell means. It puts the subjects' modules
// together into the session that the kernel and `assay run` both use.
package workbench

import "assay/workbench/cell"

// Modules returns what cells can use besides the language's own functions.
func Modules() []cell.Module {
	return []cell.Module{
		// one line for each module
	}
}
