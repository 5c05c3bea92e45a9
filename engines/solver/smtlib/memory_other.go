//go:build !linux

package smtlib

// limitMemory does nothing here: only Z3's own limit applies.
func limitMemory(int, int64) {}
