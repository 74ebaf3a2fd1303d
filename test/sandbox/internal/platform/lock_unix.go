//go:build unix

package platform

import (
	"os"
	"syscall"
)

// TryLock locks the file until it is closed, or fails if another holder has it.
func TryLock(file *os.File) error {
	return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
}
