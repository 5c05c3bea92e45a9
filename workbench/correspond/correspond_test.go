package correspond_test

import (
	"testing"

	"assay/workbench/celltest"
	"assay/workbench/rtl"
	"assay/workbench/uclid"
)

func TestCells(t *testing.T) { celltest.Run(t, "testdata/*.star", rtl.Module(), uclid.Module()) }
