//go:build !unix

package tool

import "os/exec"

// tieToParent leaves the default, which kills the child alone.
func tieToParent(*exec.Cmd) {}
