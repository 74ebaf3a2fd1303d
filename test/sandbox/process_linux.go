package sandbox

import (
	"os"
	"syscall"
)

// In a group of its own, a child is spared by Ctrl-C, so the sandbox can end its children in order.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

func killTree(process *os.Process) error {
	return syscall.Kill(-process.Pid, syscall.SIGKILL)
}
