package smtlib

import "golang.org/x/sys/unix"

// startupMemory is room for the solver's libraries and stacks, which count as its data.
const startupMemory = 256 << 20

// limitMemory has the kernel refuse a process more memory. It can fail only
// if the process has already gone, which the first read then reports.
func limitMemory(pid int, bytes int64) {
	limit := uint64(bytes) + startupMemory
	_ = unix.Prlimit(pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: limit, Max: limit}, nil)
}
