//go:build !linux

package sandbox

import (
	"os"
	"syscall"
)

// Without a parent-death signal, children stay in the terminal's group, so that Ctrl-C reaches them.
func childAttributes() *syscall.SysProcAttr { return nil }

func killTree(process *os.Process) error { return process.Kill() }
