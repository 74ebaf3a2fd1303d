//go:build !linux

package platform

import (
	"os"
	"syscall"
)

// ChildAttributes leaves a child in the terminal's group: without a parent-death signal, Ctrl-C must reach it.
func ChildAttributes() *syscall.SysProcAttr { return nil }

// KillTree can kill only the child itself here.
func KillTree(process *os.Process) error { return process.Kill() }
