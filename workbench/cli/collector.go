package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// limitHeap keeps garbage from taking the process past a limit, or from doubling a large heap.
func limitHeap(limit int64) {
	debug.SetMemoryLimit(limit - limit/8) // An eighth is left for the binary and the stacks.
	startPacing()
}

var startPacing = sync.OnceFunc(func() { paceAfterCollection(garbagePercent(0)) })

// paceAfterCollection sets the room for garbage anew after each collection. Setting it stops the world, so that is done only for a change.
func paceAfterCollection(percent int) {
	runtime.AddCleanup(new(*byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		next := garbagePercent(live[0].Value.Uint64())
		if next != percent {
			debug.SetGCPercent(next)
		}
		paceAfterCollection(next)
	}, struct{}{})
}

// garbagePercent returns how much garbage a live heap may have beside it: as much again up to 256 MiB, and at least a quarter.
// A large heap is mostly the clauses of solvers, which hold no pointers and so cost a collection little.
func garbagePercent(live uint64) int {
	const room = 256 << 20
	return int(max(25, 100*room/max(live, room)))
}
