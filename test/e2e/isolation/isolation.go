//go:build linux

// Package isolation runs programs where they can reach nothing but what a test has started. It needs no privileges,
// only a kernel that lets a user create namespaces.
//
// [Rerun] moves the whole test into a network namespace that has only a loopback interface. Inside it, each
// [Container] gets one more, so that several programs can listen on the same fixed port.
package isolation

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// marker replaces the program's name in the second run. Unlike a variable, it cannot be inherited by accident.
const marker = "isolated"

// Inside says whether Rerun started this process.
func Inside() bool { return os.Args[0] == marker }

// Rerun starts this program again in new user, network and mount namespaces, and waits for it.
// The new process must call Enter first.
func Rerun(ctx context.Context, args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	command := exec.CommandContext(ctx, self, args...)
	command.Args[0] = marker
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNET | unix.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
		// With a group of its own it hears of Ctrl-C only once, from Cancel. A second time would cut its clean-up short.
		Setpgid:   true,
		Pdeathsig: syscall.SIGKILL,
	}

	// Linux sends the parent-death signal when the starting thread ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := command.Start(); err != nil {
		return fmt.Errorf("creating user, network and mount namespaces: %w", err)
	}
	return command.Wait()
}

// Enter prepares the new namespaces of the calling thread, and checks that they lead nowhere.
func Enter() error {
	if !Inside() {
		return errors.New("this process has no namespaces of its own")
	}
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return fmt.Errorf("making the mounts private: %w", err)
	}
	if err := raiseLoopback(); err != nil {
		return fmt.Errorf("bringing the loopback interface up: %w", err)
	}
	return checkNetwork()
}

// ResolveToLoopback makes the names, and localhost, the only ones that the test's processes can resolve.
// It writes the table to file.
func ResolveToLoopback(file string, names ...string) error {
	if !Inside() {
		return errors.New("this process has no mount namespace of its own")
	}
	if err := os.WriteFile(file, []byte("127.0.0.1 localhost "+strings.Join(names, " ")+"\n"), 0o600); err != nil {
		return err
	}
	return bind(file, "/etc/hosts")
}

func bind(source, target string) error {
	if err := unix.Mount(source, target, "", unix.MS_BIND, ""); err != nil {
		return fmt.Errorf("mounting %s at %s: %w", source, target, err)
	}
	return nil
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(socket) }()
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

// checkNetwork only reads. Trying an outside address would reach it if the isolation were broken.
func checkNetwork() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	routes4, err := os.ReadFile("/proc/thread-self/net/route")
	if err != nil {
		return err
	}
	routes6, err := os.ReadFile("/proc/thread-self/net/ipv6_route")
	if err != nil && !errors.Is(err, os.ErrNotExist) { // A kernel may lack IPv6.
		return err
	}
	return OnlyLoopback(interfaces, string(routes4), string(routes6))
}

// OnlyLoopback judges a network namespace by its interfaces and by the kernel's two routing tables.
func OnlyLoopback(interfaces []net.Interface, routes4, routes6 string) error {
	for _, link := range interfaces {
		if link.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("the network namespace has the interface %s", link.Name)
		}
	}
	for line := range strings.Lines(routes4) {
		if !strings.HasPrefix(line, "Iface") {
			return fmt.Errorf("the network namespace has the IPv4 route %s", strings.TrimSpace(line))
		}
	}
	for line := range strings.Lines(routes6) {
		if !strings.HasSuffix(line, " lo\n") {
			return fmt.Errorf("the network namespace has the IPv6 route %s", strings.TrimSpace(line))
		}
	}
	return nil
}
