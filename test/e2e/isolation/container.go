//go:build linux

package isolation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"

	securejoin "github.com/cyphar/filepath-securejoin"
	"golang.org/x/sys/unix"
)

// Spec describes a container. Its file system holds only the root, the program and the mounts.
type Spec struct {
	// Root is a folder: an empty one, or an unpacked image.
	Root string
	// Program, if set, is a static executable. It appears at the path Command[0].
	Program string
	Command []string
	// Hostname is what programs name themselves after, as in a Lease.
	Hostname string
	// Env is the whole environment.
	Env         []string
	User, Group int
	Mounts      []Mount
	// Reach holds the loopback addresses of the test that the container sees as its own.
	Reach []string
	// Publish maps loopback addresses of the test to the addresses in the container that they lead to.
	Publish map[string]string
	Log     *os.File
}

// Mount is a folder of the test, and its place in a container.
type Mount struct {
	Source, Target string
	Writable       bool
}

// Container is a process with its own network, no capabilities, and a read-only root.
type Container struct {
	// Namespaces belong to threads. One thread owns the container's, and runs the tasks until exited is closed.
	tasks     chan func()
	exited    chan struct{}
	command   *exec.Cmd
	listeners []net.Listener
}

// Start starts a container, but only after Rerun, and only if its network leads nowhere.
func Start(spec Spec) (*Container, error) {
	c := &Container{tasks: make(chan func()), exited: make(chan struct{})}
	started := make(chan error)
	go func() {
		runtime.LockOSThread() // never undone, so that the thread ends with this goroutine
		err := c.start(spec)
		if err != nil {
			c.closeListeners()
		}
		started <- err
		for err == nil {
			select {
			case task := <-c.tasks:
				task()
			case <-c.exited:
				return
			}
		}
	}()
	if err := <-started; err != nil {
		return nil, fmt.Errorf("starting %s: %w", spec.Command[0], err)
	}
	return c, nil
}

func (c *Container) start(spec Spec) error {
	for outside, inside := range spec.Publish {
		if err := c.relay(outside, func() (net.Conn, error) { return c.Dial(context.Background(), "tcp", inside) }); err != nil {
			return err
		}
	}
	if err := unix.Unshare(unix.CLONE_NEWNET | unix.CLONE_NEWNS | unix.CLONE_NEWUTS); err != nil {
		return fmt.Errorf("creating network, mount and host name namespaces: %w", err)
	}
	if err := unix.Sethostname([]byte(cmp.Or(spec.Hostname, "container"))); err != nil {
		return fmt.Errorf("setting the host name: %w", err)
	}
	if err := Enter(); err != nil {
		return err
	}
	if err := mountAll(spec); err != nil {
		return err
	}
	for _, address := range spec.Reach {
		if err := c.relay(address, func() (net.Conn, error) { return net.Dial("tcp", address) }); err != nil {
			return err
		}
	}

	c.command = &exec.Cmd{
		Path:   spec.Command[0],
		Args:   spec.Command,
		Env:    append([]string{}, spec.Env...), // nil would hand on the test's environment
		Dir:    "/",
		Stdout: spec.Log,
		Stderr: spec.Log,
		SysProcAttr: &syscall.SysProcAttr{
			Cloneflags:  unix.CLONE_NEWUSER,
			UidMappings: []syscall.SysProcIDMap{{ContainerID: spec.User, Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{ContainerID: spec.Group, Size: 1}},
			Chroot:      spec.Root,
			Pdeathsig:   syscall.SIGKILL,
		},
	}
	if err := c.command.Start(); err != nil {
		return err
	}
	go func() {
		defer close(c.exited)
		defer c.closeListeners()
		_ = c.command.Wait()
	}()
	return nil
}

func mountAll(spec Spec) error {
	if err := bind(spec.Root, spec.Root); err != nil {
		return err
	}
	readOnly := []string{spec.Root}
	if spec.Program != "" {
		program := filepath.Join(spec.Root, spec.Command[0])
		if err := errors.Join(os.MkdirAll(filepath.Dir(program), 0o755), os.WriteFile(program, nil, 0o755), bind(spec.Program, program)); err != nil {
			return err
		}
		readOnly = append(readOnly, program)
	}
	for _, mount := range spec.Mounts {
		// An image's links, such as /var/run to /run, must lead into the image and not into this machine.
		target, err := securejoin.SecureJoin(spec.Root, mount.Target)
		if err != nil {
			return err
		}
		if err := errors.Join(os.MkdirAll(target, 0o755), bind(mount.Source, target)); err != nil {
			return err
		}
		if !mount.Writable {
			readOnly = append(readOnly, target)
		}
	}
	for _, path := range readOnly {
		if err := unix.MountSetattr(unix.AT_FDCWD, path, 0, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}); err != nil {
			return fmt.Errorf("making %s read-only: %w", path, err)
		}
	}
	return nil
}

// Dial connects to an address in the container.
func (c *Container) Dial(_ context.Context, network, address string) (connection net.Conn, err error) {
	done := make(chan struct{})
	select {
	case c.tasks <- func() { connection, err = net.Dial(network, address); close(done) }:
		<-done
		return connection, err
	case <-c.exited:
		return nil, fmt.Errorf("the container has ended with %s", c.command.ProcessState)
	}
}

// relay listens in the calling thread's namespace. It dials from other threads, which are in the test's.
func (c *Container) relay(address string, dial func() (net.Conn, error)) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	c.listeners = append(c.listeners, listener)
	go func() {
		for {
			from, err := listener.Accept()
			if err != nil {
				return
			}
			go splice(from, dial)
		}
	}()
	return nil
}

func splice(from net.Conn, dial func() (net.Conn, error)) {
	defer from.Close()
	to, err := dial()
	if err != nil {
		return
	}
	go func() {
		defer to.Close()
		_, _ = io.Copy(to, from)
	}()
	_, _ = io.Copy(from, to)
}

func (c *Container) closeListeners() {
	for _, listener := range c.listeners {
		_ = listener.Close()
	}
}

// Exited is closed when the process has ended.
func (c *Container) Exited() <-chan struct{} { return c.exited }

// Kill ends the process and waits for it.
func (c *Container) Kill() {
	_ = c.command.Process.Kill()
	<-c.exited
}
