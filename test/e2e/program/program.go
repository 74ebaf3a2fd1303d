//go:build linux

// Package program runs real programs as their pods describe them, each in a container of package isolation.
package program

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/isolation"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/kubelet"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// Runner keeps the programs of one suite.
type Runner struct {
	sandbox *sandbox.Sandbox

	mu      sync.Mutex
	started []*Process
}

// NewRunner returns a Runner whose programs are killed after the current spec, container or suite.
func NewRunner(sb *sandbox.Sandbox) *Runner {
	r := &Runner{sandbox: sb}
	DeferCleanup(func() {
		for _, p := range r.programs() {
			p.Kill()
		}
	})
	return r
}

func (r *Runner) programs() []*Process {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.started)
}

// LogTails adds the end of each program's log to the report of every spec that fails. Call it at the top level of a suite.
func LogTails(runner **Runner) bool {
	return JustAfterEach(func() {
		if CurrentSpecReport().Failed() && *runner != nil {
			for _, p := range (*runner).programs() {
				GinkgoWriter.Println(p.tail())
			}
		}
	})
}

func (r *Runner) newFolder(name string) string {
	GinkgoHelper()
	return Must(os.MkdirTemp(r.sandbox.Dir, name+"-"))
}

// Image stands for a container's image. It has one of its fields.
type Image struct {
	// Executable is a static program, which gets a root that holds nothing else.
	Executable string
	// Root is a folder with an unpacked image.
	Root string
}

// Process is a real program that runs as a pod describes it.
type Process struct {
	// Spec may be changed until Start.
	Spec isolation.Spec

	runner *Runner
	server *sandbox.APIServer
	pod    *corev1.Pod

	container atomic.Pointer[isolation.Container]
	stop      context.CancelFunc
	ended     chan struct{}
}

// Prepare does what a kubelet does before it starts the container of a pod on that server. The node's own files, which
// hostPath volumes show, are given by their absolute paths.
func (r *Runner) Prepare(ctx context.Context, server *sandbox.APIServer, pod *corev1.Pod, image Image, nodeFiles map[string][]byte) *Process {
	GinkgoHelper()
	Expect(pod.Spec.Containers).To(HaveLen(1))
	container := pod.Spec.Containers[0]
	command := kubelet.CommandLine(pod)
	if container.Command == nil {
		command = slices.Insert(command, 0, "/"+filepath.Base(image.Executable)) // as in the Dockerfile
	}
	if image.Root == "" {
		image.Root = r.newFolder(container.Name)
	}
	p := &Process{runner: r, server: server, pod: pod, Spec: isolation.Spec{
		Root:    image.Root,
		Program: image.Executable,
		Command: command,
		Env:     kubelet.Env(pod),
		User:    int(*cmp.Or(container.SecurityContext.RunAsUser, pod.Spec.SecurityContext.RunAsUser)),
		Group:   int(*cmp.Or(container.SecurityContext.RunAsGroup, pod.Spec.SecurityContext.RunAsGroup)),
	}}

	node := r.newFolder("node")
	for path, content := range nodeFiles {
		kubelet.Files{filepath.Base(path): content}.WriteTo(filepath.Join(node, filepath.Dir(path)))
	}
	for _, mount := range container.VolumeMounts {
		volume := kubelet.VolumeOf(pod, mount)
		source := r.newFolder(mount.Name)
		if volume.HostPath != nil {
			source = filepath.Join(node, volume.HostPath.Path)
		}
		kubelet.FilesOf(ctx, server.User, pod, volume).WriteTo(source)
		p.Spec.Mounts = append(p.Spec.Mounts, isolation.Mount{Source: source, Target: mount.MountPath, Writable: !mount.ReadOnly})
	}
	return p
}

// AddressOf returns an API server's host and port.
func AddressOf(server *sandbox.APIServer) string { return strings.TrimPrefix(server.URL, "https://") }

// Start runs the program until it is killed or its pod is deleted. It can reach the given addresses and no others.
func (p *Process) Start(reach ...string) {
	GinkgoHelper()
	p.Spec.Reach = reach
	p.Spec.Log = Must(os.CreateTemp(p.runner.sandbox.Dir, p.pod.Name+"-*.log"))
	p.container.Store(Must(isolation.Start(p.Spec)))

	var ctx context.Context
	ctx, p.stop = context.WithCancel(context.Background())
	p.ended = make(chan struct{})
	go p.supervise(ctx)

	p.runner.mu.Lock()
	defer p.runner.mu.Unlock()
	p.runner.started = append(p.runner.started, p)
}

// leaseLost is how the programs end when an overloaded machine has starved them for some seconds.
var leaseLost = regexp.MustCompile(`leader ?election lost`)

// supervise restarts a program only after a lost lease. A kubelet would after any crash, and so hide it.
func (p *Process) supervise(ctx context.Context) {
	defer GinkgoRecover()
	defer close(p.ended)
	defer p.Spec.Log.Close()
	defer func() { p.container.Load().Kill() }()

	for restarts := 0; ; {
		select {
		case <-ctx.Done():
			return
		case <-p.container.Load().Exited():
			losses := len(leaseLost.FindAllString(p.log(), -1))
			if losses == restarts {
				return
			}
			restarts = losses
			GinkgoWriter.Printf("Restarting %s/%s, which has lost its lease\n", p.pod.Namespace, p.pod.Name)
			p.container.Store(Must(isolation.Start(p.Spec)))
		case <-time.After(time.Second):
			pod, err := Getter[corev1.Pod](p.server.Client, p.pod.Namespace, p.pod.Name)()
			if apierrors.IsNotFound(err) || err == nil && pod.DeletionTimestamp != nil {
				return
			}
		}
	}
}

// Kill ends the program and waits for it.
func (p *Process) Kill() {
	p.stop()
	<-p.ended
}

// Ended is closed once the program has ended for good.
func (p *Process) Ended() <-chan struct{} { return p.ended }

// Dial connects to an address in the program's own network.
func (p *Process) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	return p.container.Load().Dial(ctx, network, address)
}

// Probe asks the program what a kubelet would.
func (p *Process) Probe(ctx context.Context) error {
	return kubelet.Probe(ctx, p.pod, p.Dial)
}

// AwaitProbes waits until Probe succeeds.
func (p *Process) AwaitProbes(ctx context.Context) {
	GinkgoHelper()
	Eventually(func() error { return p.FinalIfEnded(p.Probe(ctx)) }).Should(Succeed(), "pod %s/%s", p.pod.Namespace, p.pod.Name)
}

// FinalIfEnded keeps Eventually from waiting for a program that has ended.
func (p *Process) FinalIfEnded(err error) error {
	select {
	case <-p.ended:
		return StopTrying("the program has ended").Wrap(err)
	default:
		return err
	}
}

func (p *Process) log() string { return string(Must(os.ReadFile(p.Spec.Log.Name()))) }

func (p *Process) tail() string {
	lines := strings.Split(p.log(), "\n")
	return fmt.Sprintf("--- end of the log of %s/%s\n%s", p.pod.Namespace, p.pod.Name, strings.Join(lines[max(0, len(lines)-40):], "\n"))
}
