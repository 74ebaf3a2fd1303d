// Package host separates the agent's logic from Windows. No other package of the agent uses a Windows type. Every lasting change
// to the machine passes through this one, so a test can stop the agent between any two changes.
package host

import (
	"context"
	"time"
)

// Host is the machine that the agent runs on.
type Host interface {
	Files
	Services

	// Build is the version of Windows without its patch level, such as 10.0.20348.
	Build() string
	// Executable is the path of the running program.
	Executable() (string, error)
	// Now is the time on the host's clock.
	Now() time.Time
	// Serve runs work as the named service, and cancels its context when the service is asked to stop.
	Serve(ctx context.Context, name string, work func(context.Context) error) error
}

// Files changes the agent's directory.
type Files interface {
	// Dir is the directory that holds all of the agent's files.
	Dir() string
	// Protect lets only the system and administrators into a directory and into all that is created in it.
	Protect(dir string) error
	// Rename moves a file over another in one step.
	Rename(from, to string) error
	// Remove deletes a file or an empty directory, if it exists.
	Remove(path string) error
}

// Services is the service manager.
type Services interface {
	// Query describes a service. One that does not exist has the zero Status.
	Query(name string) (Status, error)
	// Define creates or updates a service, with automatic start and with restarts after a failure.
	// A process that is already running keeps its old command.
	Define(service Service) error
	// Start starts a service unless it runs.
	Start(name string) error
	// Stop returns when the service's process has ended.
	Stop(name string) error
	// Delete removes a stopped service.
	Delete(name string) error
}

// Service describes a service.
type Service struct {
	Name        string
	Description string
	// Command is the executable, followed by its arguments.
	Command []string
}

// Status is what the service manager knows of a service.
type Status struct {
	Exists  bool
	Command []string
	// PID is zero unless the service is starting or running.
	PID uint32
}

// Running reports whether the service has a process.
func (s Status) Running() bool {
	return s.PID != 0
}
