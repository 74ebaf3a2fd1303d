package platform

import (
	"os"
	"syscall"
)

// ChildAttributes gives a child a group of its own. Ctrl-C then spares it, so the sandbox can end its children in order.
func ChildAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// KillTree kills a child and all that it has started.
func KillTree(process *os.Process) error {
	return syscall.Kill(-process.Pid, syscall.SIGKILL)
}
