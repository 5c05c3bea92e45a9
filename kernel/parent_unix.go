//go:build unix

package kernel

import (
	"context"
	"errors"
	"os"
	"strconv"
	"syscall"
	"time"
)

// waitForParent returns when ctx ends or the launcher exits. Jupyter gives the
// launcher's process ID in JPY_PARENT_PID; without one, only ctx counts.
func waitForParent(ctx context.Context, launcher string) {
	id, err := strconv.Atoi(launcher)
	if err != nil || id <= 1 {
		<-ctx.Done()
		return
	}
	// A launcher that has not been reaped still takes signals, but its children have a new parent.
	direct := os.Getppid() == id
	for ticks := time.Tick(500 * time.Millisecond); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if direct && os.Getppid() != id || errors.Is(syscall.Kill(id, 0), syscall.ESRCH) {
			return
		}
	}
}
