// Package logfile keeps logs in files of limited size.
package logfile

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"

	"gopkg.in/natefinch/lumberjack.v2"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/host"
)

const (
	megabytesPerFile = 10
	olderFiles       = 2
)

// Open returns a log that is rotated when it is full. Writing to it never fails, because a full disk must not stop the program
// that logs. The lines are then lost.
func Open(path string) io.WriteCloser {
	return lossy{&lumberjack.Logger{Filename: path, MaxSize: megabytesPerFile, MaxBackups: olderFiles}}
}

type lossy struct{ io.WriteCloser }

func (l lossy) Write(data []byte) (int, error) {
	_, _ = l.WriteCloser.Write(data)
	return len(data), nil
}

// Capture runs a command with its output in the log at path, and returns its exit code.
// Windows discards a service's stderr, and from v1.26 the cloud-node-manager can log nowhere else.
func Capture(path string, command []string) int {
	log := Open(path)
	defer log.Close()
	note := func(format string, args ...any) {
		_, _ = fmt.Fprintf(log, "%s cloud-node-agent: %s\n", time.Now().UTC().Format(time.RFC3339), fmt.Sprintf(format, args...))
	}

	if err := host.TieChildren(); err != nil {
		note("the program may outlive this process: %v", err)
	}
	note("starting %q", command)
	child := exec.Command(command[0], command[1:]...)
	child.Stdout, child.Stderr = log, log
	err := child.Run()
	if err == nil {
		note("the program ended")
		return 0
	}
	note("the program failed: %v", err)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() > 0 {
		return exit.ExitCode()
	}
	return 1
}
