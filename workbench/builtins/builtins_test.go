package builtins_test

import (
	"testing"

	"assay/workbench/celltest"
)

func TestScripts(t *testing.T) { celltest.Run(t, "testdata/*.star") }
