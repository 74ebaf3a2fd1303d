package windowsnode

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/host"
)

// A Host runs nothing. How its cloud-node-manager behaves depends on how the text in the "executable" begins.
const (
	// Unstartable fails in the service manager's call to start it.
	Unstartable = "unstartable"
	// Crashing ends shortly after its start.
	Crashing = "crashing"
	// Flapping seems to run, but each time with a new process.
	Flapping = "flapping"
)

const managerService = "cloud-node-manager"

var errKilled = errors.New("the agent was killed")

// Host has real files, and a service manager in memory.
type Host struct {
	root string

	mu       sync.Mutex
	services map[string]*service
	started  []string
	lastPID  uint32
	skew     time.Duration
	// changesLeft counts down to the kill, if mortal is set.
	changesLeft    int
	mortal, killed bool
}

type service struct {
	command []string
	pid     uint32
	// program is the text in the running executable.
	program string
	queries int
}

var _ host.Host = (*Host)(nil)

// NewHost returns a host that keeps its files under root.
func NewHost(root string) (*Host, error) {
	h := &Host{root: root, services: map[string]*service{}}
	return h, h.DownloadAgent("first agent")
}

// DownloadAgent replaces the program that the administrator runs.
func (h *Host) DownloadAgent(content string) error {
	return os.WriteFile(filepath.Join(h.root, "cloud-node-agent.exe"), []byte(content), 0o600)
}

// Running returns the text in the executable that the cloud-node-manager service runs, if it does.
func (h *Host) Running() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	if s := h.services[managerService]; s != nil && s.pid != 0 {
		return s.program
	}
	return ""
}

// Started returns the text in the executable of each start of the cloud-node-manager service so far.
func (h *Host) Started() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return append([]string{}, h.started...)
}

// Advance moves the host's clock.
func (h *Host) Advance(by time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.skew += by
}

// KillAfter lets the agent make that many more changes. Later ones fail and have no effect, as if it were dead.
func (h *Host) KillAfter(changes int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.mortal, h.changesLeft = true, changes
}

// Revive ends KillAfter, and reports whether the agent got as far as being killed.
func (h *Host) Revive() (killed bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	killed, h.mortal, h.killed = h.killed, false, false
	return killed
}

func (h *Host) change(do func() error) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.mortal && h.changesLeft == 0 {
		h.killed = true
		return errKilled
	}
	h.changesLeft--
	return do()
}

func (h *Host) changeService(name string, do func(*service) error) error {
	return h.change(func() error {
		if h.services[name] == nil {
			return errors.New("the specified service does not exist")
		}
		return do(h.services[name])
	})
}

// Dir implements host.Host.
func (h *Host) Dir() string { return filepath.Join(h.root, "Program Files", "cloud-node-agent") }

// Build implements host.Host.
func (h *Host) Build() string { return Build }

// Executable implements host.Host.
func (h *Host) Executable() (string, error) {
	return filepath.Join(h.root, "cloud-node-agent.exe"), nil
}

// Now implements host.Host.
func (h *Host) Now() time.Time {
	h.mu.Lock()
	defer h.mu.Unlock()
	return time.Now().Add(h.skew)
}

// Serve implements host.Host.
func (h *Host) Serve(ctx context.Context, _ string, work func(context.Context) error) error {
	return work(ctx)
}

// Protect implements host.Host.
func (h *Host) Protect(dir string) error {
	return h.change(func() error { return os.Chmod(dir, 0o700) })
}

// Rename implements host.Host.
func (h *Host) Rename(from, to string) error {
	return h.change(func() error { return os.Rename(from, to) })
}

// Remove implements host.Host.
func (h *Host) Remove(path string) error {
	return h.change(func() error {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
}

// Query implements host.Host.
func (h *Host) Query(name string) (host.Status, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	s := h.services[name]
	if s == nil {
		return host.Status{}, nil
	}
	if s.queries++; s.pid != 0 && s.queries > 3 {
		if strings.HasPrefix(s.program, Crashing) {
			s.pid = 0
		} else if strings.HasPrefix(s.program, Flapping) {
			h.lastPID++
			s.pid = h.lastPID
		}
	}
	return host.Status{Exists: true, Command: s.command, PID: s.pid}, nil
}

// Define implements host.Host.
func (h *Host) Define(wanted host.Service) error {
	return h.change(func() error {
		if h.services[wanted.Name] == nil {
			h.services[wanted.Name] = &service{}
		}
		h.services[wanted.Name].command = wanted.Command
		return nil
	})
}

// Start implements host.Host.
func (h *Host) Start(name string) error {
	return h.changeService(name, func(s *service) error {
		if s.pid != 0 {
			return nil
		}
		// The last executable on the command line is the one that does the work.
		for _, argument := range s.command {
			if strings.HasSuffix(argument, ".exe") {
				content, err := os.ReadFile(argument)
				if err != nil {
					return err
				}
				s.program = string(content)
			}
		}
		if name == managerService {
			h.started = append(h.started, s.program)
		}
		if strings.HasPrefix(s.program, Unstartable) {
			return errors.New("the service did not respond to the start request")
		}
		h.lastPID++
		s.pid, s.queries = h.lastPID, 0
		return nil
	})
}

// Stop implements host.Host.
func (h *Host) Stop(name string) error {
	return h.changeService(name, func(s *service) error {
		s.pid = 0
		return nil
	})
}

// Delete implements host.Host.
func (h *Host) Delete(name string) error {
	return h.changeService(name, func(s *service) error {
		if s.pid != 0 {
			return errors.New("a running service would only be marked for deletion")
		}
		delete(h.services, name)
		return nil
	})
}
