package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/internal/platform"
)

const (
	tailLines   = 25
	gracePeriod = 30 * time.Second
)

// Command describes a long-running program.
type Command struct {
	// Name labels the log. The default is the program's file name.
	Name string
	Path string
	Args []string
	// Env holds NAME=value pairs that are added to this process's environment.
	Env []string

	// background marks the sandbox's own servers, whose logs matter only if they crash.
	background bool
}

// Process is a child process whose output goes to a file.
type Process struct {
	Name    string
	LogFile string

	cmd        *exec.Cmd
	exited     chan struct{}
	stopped    atomic.Bool
	background bool
}

// Start runs a program until it is stopped or the sandbox is closed. On Linux it also dies with this process.
func (s *Sandbox) Start(command Command) (*Process, error) {
	if command.Name == "" {
		command.Name = filepath.Base(command.Path)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, errors.New("the sandbox is closed")
	}

	log, err := os.CreateTemp(s.Dir, command.Name+"-*.log")
	if err != nil {
		return nil, err
	}
	defer log.Close()

	cmd := exec.Command(command.Path, command.Args...)
	// A developer's own kubeconfig would take precedence over the sandbox's in some programs.
	cmd.Env = append(append(os.Environ(), "KUBECONFIG=", "TARGET_KUBECONFIG="), command.Env...)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = platform.ChildAttributes()
	process := &Process{Name: command.Name, LogFile: log.Name(), cmd: cmd, background: command.background, exited: make(chan struct{})}

	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the starting thread ends, so that thread has to stay.
		runtime.LockOSThread()
		defer close(process.exited)
		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait()
		}
	}()
	if err := <-started; err != nil {
		return nil, fmt.Errorf("starting %s: %w", command.Name, err)
	}
	s.processes = append(s.processes, process)
	return process, nil
}

// PID returns the process's id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Exited is closed when the process has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// State waits for the process to end, and returns its exit code and resource usage.
func (p *Process) State() *os.ProcessState {
	<-p.exited
	return p.cmd.ProcessState
}

// Stop asks the process to end and waits for it. After 30 seconds it is killed.
func (p *Process) Stop() {
	p.stopped.Store(true)
	if err := p.cmd.Process.Signal(syscall.SIGTERM); err == nil {
		select {
		case <-p.exited:
		case <-time.After(gracePeriod):
		}
	}
	p.Kill()
}

// Kill ends the process without warning and waits for it.
func (p *Process) Kill() {
	p.stopped.Store(true)
	if p.running() {
		_ = platform.KillTree(p.cmd.Process)
		<-p.exited
	}
}

func (p *Process) running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// Log returns all that the process has printed.
func (p *Process) Log() string {
	content, err := os.ReadFile(p.LogFile)
	if err != nil {
		return err.Error()
	}
	return string(content)
}

// Tail returns the last lines of the log under a heading.
func (p *Process) Tail() string {
	lines := strings.Split(strings.TrimSpace(p.Log()), "\n")
	return fmt.Sprintf("--- end of the log of %s\n%s", p.Name, strings.Join(lines[max(0, len(lines)-tailLines):], "\n"))
}

// WaitFor calls check until it returns nil. It fails, with the end of the log, as soon as the process ends.
func (p *Process) WaitFor(ctx context.Context, check func(context.Context) error) error {
	running, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		select {
		case <-p.exited:
			cancel(fmt.Errorf("it ended with %s", p.State()))
		case <-running.Done():
		}
	}()
	if err := eventually(running, check); err != nil {
		return fmt.Errorf("waiting for %s: %w\n%s", p.Name, err, p.Tail())
	}
	return nil
}

// WaitForURL waits until a GET of the URL succeeds.
func (p *Process) WaitForURL(ctx context.Context, url string) error {
	return p.WaitFor(ctx, answers(http.DefaultClient, url))
}

func answers(client *http.Client, url string) func(context.Context) error {
	return func(ctx context.Context) error {
		_, err := Get(ctx, client, url)
		return err
	}
}

// Get returns the body of a successful answer.
func Get(ctx context.Context, client *http.Client, url string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answers %s", url, response.Status)
	}
	return io.ReadAll(response.Body)
}

// output runs a program to its end and returns what it printed to stdout. Its stderr also goes to progress.
func (s *Sandbox) output(ctx context.Context, env []string, progress io.Writer, program string, args ...string) (string, error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	// An interrupted compiler or installer leaves its scratch files behind; inside Dir they go with the rest.
	cmd.Env = append(append(os.Environ(), "TMPDIR="+s.Dir), env...)
	cmd.Stdout, cmd.Stderr = &stdout, io.MultiWriter(&stderr, progress)
	cmd.SysProcAttr = platform.ChildAttributes()
	cmd.Cancel = func() error { return platform.KillTree(cmd.Process) }
	cmd.WaitDelay = time.Second
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("%s: %w\n%s%s", cmd, errors.Join(err, ctx.Err()), &stdout, &stderr)
	}
	return strings.TrimSpace(stdout.String()), nil
}
