package cli

import (
	"runtime"
	"runtime/metrics"
	"testing"
)

func TestALargeHeapLeavesLessRoomForGarbage(t *testing.T) {
	startPacing()
	settlesAt := func(fits func(percent uint64) bool) {
		t.Helper()
		percent := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		for range 1000 { // The pace is set on another goroutine.
			runtime.GC()
			if metrics.Read(percent); fits(percent[0].Value.Uint64()) {
				return
			}
		}
		t.Fatalf("garbage may be %d%% of the heap", percent[0].Value.Uint64())
	}
	large := make([]byte, 1<<30)
	settlesAt(func(percent uint64) bool { return percent == 25 })
	runtime.KeepAlive(large)
	settlesAt(func(percent uint64) bool { return percent > 25 })
}
