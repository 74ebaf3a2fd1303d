// Command reaper does what Windows does and Wine does not: it marks a service as stopped when its process has died.
// Without it a crashed service counts as running for ever, and can be neither stopped nor started.
package main

import (
	"log"
	"time"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/svc"
	"golang.org/x/sys/windows/svc/mgr"
)

// setStatus is an access right that only Wine has.
const setStatus = 0x8000

func main() {
	manager, err := mgr.Connect()
	if err != nil {
		log.Fatal(err)
	}
	for range time.Tick(100 * time.Millisecond) {
		reap(manager, "cloud-node-agent")
		reap(manager, "cloud-node-manager")
	}
}

func reap(manager *mgr.Mgr, name string) {
	handle, err := windows.OpenService(manager.Handle, windows.StringToUTF16Ptr(name), windows.SERVICE_QUERY_STATUS|setStatus)
	if err != nil {
		return
	}
	service := mgr.Service{Name: name, Handle: handle}
	defer service.Close()

	status, err := service.Query()
	if err != nil || status.State == svc.Stopped || status.ProcessId == 0 || alive(status.ProcessId) {
		return
	}
	// The service may have been stopped and started in the meantime.
	if again, err := service.Query(); err == nil && again == status {
		_ = windows.SetServiceStatus(handle, &windows.SERVICE_STATUS{
			ServiceType:   windows.SERVICE_WIN32_OWN_PROCESS,
			CurrentState:  windows.SERVICE_STOPPED,
			Win32ExitCode: uint32(windows.ERROR_PROCESS_ABORTED),
		})
	}
}

func alive(pid uint32) bool {
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, pid)
	if err != nil {
		return false
	}
	defer windows.CloseHandle(process) //nolint:errcheck // nothing to do about it
	event, err := windows.WaitForSingleObject(process, 0)
	return err != nil || event != windows.WAIT_OBJECT_0
}
