package dsp

import (
	"testing"

	"assay/workbench/celltest"
)

func TestCells(t *testing.T) { celltest.Run(t, "testdata/*.star", Module()) }

func TestSolutions(t *testing.T) {
	t.Chdir("../../notebooks")
	celltest.Run(t, "solutions/0[234]-*.star", Module())
}
