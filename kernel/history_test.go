package kernel

import (
	"strings"
	"testing"
)

func TestHistoryKeepsTheLatestCellsWithinItsLimits(t *testing.T) {
	for size, want := range map[int]int{1: maxHistoryCells, maxHistoryBytes / 4: 4, 2 * maxHistoryBytes: 1} {
		const cells = 2*maxHistoryCells + 7
		var h history
		code := strings.Repeat("x", size)
		for count := 1; count <= cells; count++ {
			h = h.with(historyEntry{cell: Cell{Code: code, Count: count}})
		}
		if len(h) != want || h[0].cell.Count != cells-want+1 || h[len(h)-1].cell.Count != cells {
			t.Errorf("cells of %d bytes: %d are kept, from number %d; want the last %d", size, len(h), h[0].cell.Count, want)
		}
	}
}
