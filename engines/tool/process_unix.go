//go:build unix

package tool

import (
	"os/exec"
	"syscall"
)

// tieToParent gives the child a process group, so that its own children die with it.
func tieToParent(command *exec.Cmd) {
	command.SysProcAttr = processAttributes()
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
