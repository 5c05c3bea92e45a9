package notebooks_test

import (
	"testing"

	"assay/workbench/celltest"
	"assay/workbench/uclid"
)

// The underscore keeps the scripts out of the course.
func TestModels(t *testing.T) { celltest.Run(t, "_tests/*.star", uclid.Module()) }
