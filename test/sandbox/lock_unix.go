//go:build unix

package sandbox

import (
	"os"
	"syscall"
)

// tryLock locks the file until it is closed, or fails if another holder has it.
func tryLock(file *os.File) error {
	return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
}
