package host

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/svc"
)

// systemAndAdministrators gives SYSTEM and administrators full access to a directory and its content, and inherits no permissions
// from the parent.
const systemAndAdministrators = "D:P(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)"

type local struct {
	serviceManager
	dir string
}

// Local returns this machine.
func Local() (Host, error) {
	// Use Program Files and not ProgramData. There any user could create the directory first, and so control what later runs as
	// SYSTEM.
	programFiles, err := windows.KnownFolderPath(windows.FOLDERID_ProgramFiles, windows.KF_FLAG_DEFAULT)
	if err != nil {
		return nil, fmt.Errorf("finding Program Files: %w", err)
	}
	return local{dir: filepath.Join(programFiles, "cloud-node-agent")}, nil
}

func (l local) Dir() string               { return l.dir }
func (local) Executable() (string, error) { return os.Executable() }
func (local) Now() time.Time              { return time.Now() }

func (local) Build() string {
	version := windows.RtlGetVersion()
	return fmt.Sprintf("%d.%d.%d", version.MajorVersion, version.MinorVersion, version.BuildNumber)
}

func (local) Protect(dir string) error {
	descriptor, err := windows.SecurityDescriptorFromString(systemAndAdministrators)
	if err != nil {
		return err
	}
	dacl, _, err := descriptor.DACL()
	if err != nil {
		return err
	}
	const change = windows.DACL_SECURITY_INFORMATION | windows.PROTECTED_DACL_SECURITY_INFORMATION
	return windows.SetNamedSecurityInfo(dir, windows.SE_FILE_OBJECT, change, nil, nil, dacl, nil)
}

func (local) Rename(from, to string) error {
	return whileInUse(func() error { return os.Rename(from, to) })
}

func (local) Remove(path string) error {
	if err := whileInUse(func() error { return os.Remove(path) }); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// whileInUse retries for a moment, because Windows refuses to replace a file that a reader or a virus scanner has open.
func whileInUse(change func() error) error {
	deadline := time.Now().Add(3 * time.Second)
	for {
		err := change()
		inUse := errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
		if !inUse || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pollInterval)
	}
}

func (local) Serve(ctx context.Context, name string, work func(context.Context) error) error {
	var failure error
	err := svc.Run(name, handler(func(requests <-chan svc.ChangeRequest, status chan<- svc.Status) bool {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		done := make(chan error, 1)
		go func() { done <- work(ctx) }()

		status <- svc.Status{State: svc.Running, Accepts: svc.AcceptStop | svc.AcceptShutdown}
		for {
			select {
			case failure = <-done:
				return failure == nil
			case request := <-requests:
				if request.Cmd == svc.Stop || request.Cmd == svc.Shutdown {
					status <- svc.Status{State: svc.StopPending, WaitHint: uint32(stopTimeout / time.Millisecond)}
					cancel()
				}
			}
		}
	}))
	return errors.Join(err, failure)
}

type handler func(<-chan svc.ChangeRequest, chan<- svc.Status) (succeeded bool)

func (h handler) Execute(_ []string, requests <-chan svc.ChangeRequest, status chan<- svc.Status) (bool, uint32) {
	if h(requests, status) {
		return false, 0
	}
	return true, 1
}

// TieChildren makes Windows end this process's children when it ends, however it ends.
func TieChildren() error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	// The handle stays open on purpose: closing it is what ends the job.
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	return windows.AssignProcessToJobObject(job, windows.CurrentProcess())
}
