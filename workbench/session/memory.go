package session

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// A memoryGuard stops a cell whose heap and stacks outgrow the limit.
type memoryGuard struct {
	limit int64
	// exceeded says that variables left by a stopped cell may still fill the heap.
	exceeded bool
}

type memoryError struct{ limit int64 }

func (e memoryError) Error() string {
	return fmt.Sprintf("the cell needs more than %d MiB of memory; set large variables to None, or raise ASSAY_MEMORY", e.limit>>20)
}

// watch cancels the cell when it passes the limit, until stop is called.
func (g *memoryGuard) watch(cancel context.CancelCauseFunc) (stop func()) {
	ceiling := g.limit
	if g.exceeded { // leave room for the cells that clear up
		debug.FreeOSMemory()
		ceiling = max(g.limit, usedBytes()+g.limit/16)
		g.exceeded = ceiling > g.limit
	}
	return every(20*time.Millisecond, 20*time.Millisecond, func() {
		if usedBytes() <= ceiling {
			return
		}
		runtime.GC() // some of it may be garbage
		if usedBytes() > ceiling {
			g.exceeded = true
			cancel(memoryError{g.limit})
		}
	})
}

func usedBytes() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() + samples[1].Value.Uint64())
}

// every calls tick after delay and then at each interval. Once stop has
// returned, tick is not running. Nothing but a timer is spent before the delay.
func every(delay, interval time.Duration, tick func()) (stop func()) {
	stopping, stopped := make(chan struct{}), make(chan struct{})
	timer := time.AfterFunc(delay, func() {
		defer close(stopped)
		for {
			tick()
			select {
			case <-stopping:
				return
			case <-time.After(interval):
			}
		}
	})
	return func() {
		if !timer.Stop() {
			close(stopping)
			<-stopped
		}
	}
}
