package host

import (
	"errors"
	"fmt"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/svc"
	"golang.org/x/sys/windows/svc/mgr"
)

const (
	pollInterval = 100 * time.Millisecond
	stopTimeout  = 30 * time.Second
	// forgetFailuresAfter is in seconds.
	forgetFailuresAfter = 60 * 60
)

// restarts lists what Windows does after each failure. It repeats the last action, so it never gives up.
var restarts = []mgr.RecoveryAction{
	{Type: mgr.ServiceRestart, Delay: 10 * time.Second},
	{Type: mgr.ServiceRestart, Delay: 30 * time.Second},
	{Type: mgr.ServiceRestart, Delay: time.Minute},
}

// serviceManager reads and writes configuration with the plain system calls. The wrappers in package mgr also touch
// settings that the agent has no use for, and that Wine, where this code is tested, lacks.
type serviceManager struct{}

func (serviceManager) Query(name string) (Status, error) {
	var status Status
	err := withService(name, func(service *mgr.Service) error {
		command, err := commandOf(service)
		if err != nil {
			return err
		}
		current, err := service.Query()
		if err != nil {
			return err
		}
		status = Status{Exists: true, Command: command}
		if current.State == svc.StartPending || current.State == svc.Running {
			status.PID = current.ProcessId
		}
		return nil
	})
	if errors.Is(err, windows.ERROR_SERVICE_DOES_NOT_EXIST) {
		return Status{}, nil
	}
	return status, err
}

func (serviceManager) Define(wanted Service) error {
	err := withManager(func(manager *mgr.Mgr) error {
		config := mgr.Config{StartType: mgr.StartAutomatic, ErrorControl: mgr.ErrorNormal, DisplayName: wanted.Name, Description: wanted.Description}
		service, err := manager.CreateService(wanted.Name, wanted.Command[0], config, wanted.Command[1:]...)
		if err != nil {
			return err
		}
		return service.Close()
	})
	if err != nil && !errors.Is(err, windows.ERROR_SERVICE_EXISTS) {
		return err
	}

	return withService(wanted.Name, func(service *mgr.Service) error {
		command, err := windows.UTF16PtrFromString(windows.ComposeCommandLine(wanted.Command))
		if err != nil {
			return err
		}
		if err := windows.ChangeServiceConfig(service.Handle, windows.SERVICE_NO_CHANGE, mgr.StartAutomatic,
			windows.SERVICE_NO_CHANGE, command, nil, nil, nil, nil, nil, nil); err != nil {
			return err
		}
		if err := service.SetRecoveryActions(restarts, forgetFailuresAfter); err != nil {
			return fmt.Errorf("setting recovery actions: %w", err)
		}
		if err := service.SetRecoveryActionsOnNonCrashFailures(true); !errors.Is(err, windows.ERROR_INVALID_LEVEL) { // Wine does not support this setting.
			return err
		}
		return nil
	})
}

func (serviceManager) Start(name string) error {
	err := withService(name, func(service *mgr.Service) error { return service.Start() })
	if errors.Is(err, windows.ERROR_SERVICE_ALREADY_RUNNING) {
		return nil
	}
	return err
}

func (serviceManager) Stop(name string) error {
	return withService(name, func(service *mgr.Service) error {
		status, err := service.Query()
		if err != nil || status.State == svc.Stopped {
			return err
		}
		// The handle keeps the process ID from being reused. Without one, the process is already gone.
		process, err := windows.OpenProcess(windows.SYNCHRONIZE|windows.PROCESS_TERMINATE, false, status.ProcessId)
		if err == nil {
			defer windows.CloseHandle(process) //nolint:errcheck // nothing to do about it
		}

		for start := time.Now(); time.Since(start) < 2*stopTimeout; time.Sleep(pollInterval) {
			if status.State != svc.StopPending {
				_, _ = service.Control(svc.Stop) // A service that is starting refuses this, and the next round asks again.
			}
			if status, err = service.Query(); err != nil {
				return err
			}
			ended := process == 0 || hasEnded(process)
			if ended && status.State == svc.Stopped {
				return nil
			}
			if !ended && time.Since(start) > stopTimeout {
				_ = windows.TerminateProcess(process, 1) // The next round checks whether this worked.
			}
		}
		return fmt.Errorf("still not stopped after %s", 2*stopTimeout)
	})
}

func (serviceManager) Delete(name string) error {
	err := withService(name, (*mgr.Service).Delete)
	if errors.Is(err, windows.ERROR_SERVICE_MARKED_FOR_DELETE) {
		return nil
	}
	return err
}

func withManager(use func(*mgr.Mgr) error) error {
	manager, err := mgr.Connect()
	if err != nil {
		return fmt.Errorf("opening the service manager, which needs an elevated prompt: %w", err)
	}
	defer manager.Disconnect() //nolint:errcheck // nothing to do about it
	return use(manager)
}

func withService(name string, use func(*mgr.Service) error) error {
	return withManager(func(manager *mgr.Mgr) error {
		service, err := manager.OpenService(name)
		if err != nil {
			return err
		}
		defer service.Close()
		return use(service)
	})
}

func commandOf(service *mgr.Service) ([]string, error) {
	const largestConfig = 8 << 10 // QueryServiceConfig documents this limit.

	buffer := make([]byte, largestConfig)
	config := (*windows.QUERY_SERVICE_CONFIG)(unsafe.Pointer(&buffer[0]))
	var needed uint32
	if err := windows.QueryServiceConfig(service.Handle, config, largestConfig, &needed); err != nil {
		return nil, err
	}
	return windows.DecomposeCommandLine(windows.UTF16PtrToString(config.BinaryPathName))
}

func hasEnded(process windows.Handle) bool {
	event, err := windows.WaitForSingleObject(process, 0)
	return err == nil && event == windows.WAIT_OBJECT_0
}
