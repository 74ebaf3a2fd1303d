package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const exitInterrupted = 130

// Main runs a program that uses sandboxes, and exits. Ctrl-C and similar signals only cancel the context, so that the
// program can clean up.
func Main(program func(context.Context) error) {
	log.SetLogger(logr.Discard())
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A reader that goes away, as `head` does, must not cut the clean-up short either.
	signal.Ignore(syscall.SIGPIPE)

	switch err := program(ctx); {
	case err == nil:
		os.Exit(0)
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "Interrupted")
		os.Exit(exitInterrupted)
	default:
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

// With calls do with a new sandbox, and closes it.
func With(out io.Writer, do func(*Sandbox) error) (err error) {
	s, err := New(out)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	return do(s)
}
