package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	loopback     = "127.0.0.1"
	longestWait  = 5 * time.Minute
	pollInterval = 100 * time.Millisecond
)

// Sandbox owns a temporary folder and everything that was started through it. It is safe for concurrent use.
type Sandbox struct {
	// Dir holds data, kubeconfigs and logs until Close.
	Dir string

	mu        sync.Mutex
	out       io.Writer
	closed    bool
	processes []*Process
	cleanups  []func()

	offered atomic.Pointer[[]string]
}

// New makes an empty sandbox. It reports installations, builds and substitutions to out.
func New(out io.Writer) (*Sandbox, error) {
	dir, err := os.MkdirTemp("", "azure-cloud-provider-sandbox-")
	if err != nil {
		return nil, err
	}
	return &Sandbox{Dir: dir, out: out}, nil
}

// Close ends every process and removes Dir.
func (s *Sandbox) Close() error {
	s.mu.Lock()
	processes, cleanups := s.processes, s.cleanups
	s.closed, s.processes, s.cleanups = true, nil, nil
	s.mu.Unlock()

	for _, process := range slices.Backward(processes) {
		process.Kill()
	}
	for _, cleanup := range slices.Backward(cleanups) {
		cleanup()
	}
	return os.RemoveAll(s.Dir)
}

// Logs returns text for the report of a failed test. It has the end of the log of every process that crashed, and of
// every running process except the sandbox's own servers.
func (s *Sandbox) Logs() string {
	s.mu.Lock()
	defer s.mu.Unlock()

	var logs strings.Builder
	for _, process := range s.processes {
		if !process.stopped.Load() && (!process.background || !process.running()) {
			logs.WriteString(process.Tail() + "\n")
		}
	}
	return logs.String()
}

func (s *Sandbox) say(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, _ = fmt.Fprintf(s.out, format+"\n", args...)
}

func (s *Sandbox) onClose(cleanup func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cleanups = append(s.cleanups, cleanup)
}

// WriteFile writes content to a new file in Dir whose name ends in name, and returns its path.
func (s *Sandbox) WriteFile(name string, content []byte) (string, error) {
	file, err := os.CreateTemp(s.Dir, "*-"+filepath.Base(name))
	if err != nil {
		return "", err
	}
	_, err = file.Write(content)
	return file.Name(), errors.Join(err, file.Close())
}

// portClaims holds a UDP socket for each port that was handed out, until the process ends. The TCP port is unbound until
// its server starts, and the socket keeps this process and the suites beside it from drawing that port again.
var portClaims sync.Map

// FreeAddress returns an unused loopback address with a port. The port lies below those that the system gives to
// outgoing connections, so it stays free while a server starts or restarts.
func FreeAddress() (string, error) {
	var err error
	for range 100 {
		address := net.JoinHostPort(loopback, strconv.Itoa(10000+rand.IntN(22000)))
		var claim net.PacketConn
		if claim, err = net.ListenPacket("udp", address); err != nil {
			continue
		}
		portClaims.Store(address, claim)
		var listener net.Listener
		if listener, err = net.Listen("tcp", address); err == nil {
			return address, listener.Close()
		}
	}
	return "", fmt.Errorf("finding a free port on %s: %w", loopback, err)
}

// FreeAddresses fills each of the targets with a free address.
func FreeAddresses(targets ...*string) (err error) {
	for _, target := range targets {
		if *target, err = FreeAddress(); err != nil {
			return err
		}
	}
	return nil
}

func portOf(address string) int {
	port, _ := strconv.Atoi(strings.TrimPrefix(address, loopback+":"))
	return port
}

// eventually calls check until it returns nil. When time is up, it returns the last reason that check gave.
func eventually(ctx context.Context, check func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, longestWait)
	defer cancel()

	var reason error
	for {
		err := check(ctx)
		if err == nil {
			return nil
		}
		if reason == nil || ctx.Err() == nil {
			reason = err
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("%w: %w", context.Cause(ctx), reason)
		case <-time.After(pollInterval):
		}
	}
}

// withFlags returns the defaults, less those that the overrides name, followed by the overrides.
func withFlags(defaults, overrides []string) []string {
	name := func(flag string) string { return strings.SplitN(flag, "=", 2)[0] }
	kept := slices.DeleteFunc(slices.Clone(defaults), func(flag string) bool {
		return slices.ContainsFunc(overrides, func(override string) bool { return name(override) == name(flag) })
	})
	return append(kept, overrides...)
}
