//go:build linux

package e2e_test

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net/http"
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
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/isolation"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// program is a real program that runs as a pod of the seed describes it, after the webhooks have had their say.
type program struct {
	seed *sandbox.Seed
	pod  *corev1.Pod
	spec isolation.Spec

	container atomic.Pointer[isolation.Container]
	stop      context.CancelFunc
	ended     chan struct{}
}

var (
	programs     []*program
	programsLock sync.Mutex
)

// podOf waits until a Deployment is rolled out, and returns one of its pods.
func podOf(ctx context.Context, seed *sandbox.Seed, namespace, name string) *corev1.Pod {
	GinkgoHelper()
	var pod corev1.Pod
	Eventually(func(g Gomega) {
		deployment, err := Getter[appsv1.Deployment](seed.Client, namespace, name)()
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(deployment.Status).To(And(
			HaveField("ObservedGeneration", deployment.Generation),
			HaveField("UpdatedReplicas", deployment.Status.Replicas),
			HaveField("AvailableReplicas", *deployment.Spec.Replicas),
		))
		pods := &corev1.PodList{}
		g.Expect(seed.Client.List(ctx, pods, client.InNamespace(namespace), client.MatchingLabels(deployment.Spec.Selector.MatchLabels))).To(Succeed())
		g.Expect(pods.Items).To(HaveEach(HaveField("DeletionTimestamp", BeNil())))
		pod = pods.Items[0]
	}).Should(Succeed(), "Deployment %s/%s", namespace, name)
	return &pod
}

// newProgram does what a kubelet does before it starts a pod's container. executable stands for the image, and
// hostRoot for the node's file system.
func newProgram(ctx context.Context, seed *sandbox.Seed, pod *corev1.Pod, executable, hostRoot string) *program {
	GinkgoHelper()
	Expect(pod.Spec.Containers).To(HaveLen(1))
	container := pod.Spec.Containers[0]
	entrypoint := container.Command
	if entrypoint == nil {
		entrypoint = []string{"/" + filepath.Base(executable)} // as in the Dockerfile
	}
	p := &program{seed: seed, pod: pod, spec: isolation.Spec{
		Root:    newFolder(container.Name),
		Program: executable,
		Command: slices.Concat(entrypoint, container.Args),
		User:    int(*cmp.Or(container.SecurityContext.RunAsUser, pod.Spec.SecurityContext.RunAsUser)),
		Group:   int(*cmp.Or(container.SecurityContext.RunAsGroup, pod.Spec.SecurityContext.RunAsGroup)),
	}}
	for _, variable := range container.Env {
		p.spec.Env = append(p.spec.Env, variable.Name+"="+valueOf(pod, variable))
	}
	for _, mount := range container.VolumeMounts {
		volume := volumeOf(pod, mount)
		source := newFolder(mount.Name)
		if volume.HostPath != nil {
			source = filepath.Join(hostRoot, volume.HostPath.Path)
			Expect(os.MkdirAll(source, 0o755)).To(Succeed())
		}
		for name, content := range filesOf(ctx, seed.APIServer, pod, volume) {
			Expect(os.WriteFile(filepath.Join(source, name), content, 0o400)).To(Succeed())
		}
		p.spec.Mounts = append(p.spec.Mounts, isolation.Mount{Source: source, Target: mount.MountPath, Writable: !mount.ReadOnly})
	}
	return p
}

func addressOf(server *sandbox.APIServer) string { return strings.TrimPrefix(server.URL, "https://") }

// start runs the program until it is killed or its pod is deleted. It can reach the given addresses and no others.
func (p *program) start(reach ...string) {
	GinkgoHelper()
	p.spec.Reach = reach
	p.spec.Log = Must(os.CreateTemp(sb.Dir, p.pod.Name+"-*.log"))
	p.container.Store(Must(isolation.Start(p.spec)))

	var ctx context.Context
	ctx, p.stop = context.WithCancel(context.Background())
	p.ended = make(chan struct{})
	go p.supervise(ctx)

	programsLock.Lock()
	defer programsLock.Unlock()
	programs = append(programs, p)
}

// leaseLost is how the programs end when an overloaded machine has starved them for some seconds.
var leaseLost = regexp.MustCompile(`leader ?election lost`)

// supervise restarts a program only after a lost lease. A kubelet would after any crash, and so hide it.
func (p *program) supervise(ctx context.Context) {
	defer GinkgoRecover()
	defer close(p.ended)
	defer p.spec.Log.Close()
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
			p.container.Store(Must(isolation.Start(p.spec)))
		case <-time.After(time.Second):
			pod, err := Getter[corev1.Pod](p.seed.Client, p.pod.Namespace, p.pod.Name)()
			if apierrors.IsNotFound(err) || err == nil && pod.DeletionTimestamp != nil {
				return
			}
		}
	}
}

func (p *program) kill() {
	p.stop()
	<-p.ended
}

// probe asks the program what a kubelet would, and like it checks no certificate.
func (p *program) probe(ctx context.Context) error {
	container := p.pod.Spec.Containers[0]
	kubelet := &http.Client{Transport: &http.Transport{DialContext: p.container.Load().Dial, DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
	for _, probe := range []*corev1.Probe{container.LivenessProbe, container.ReadinessProbe} {
		if probe == nil {
			continue
		}
		port := probe.HTTPGet.Port.IntVal
		for _, named := range container.Ports {
			if named.Name == probe.HTTPGet.Port.StrVal {
				port = named.ContainerPort
			}
		}
		if _, err := sandbox.Get(ctx, kubelet, fmt.Sprintf("%s://127.0.0.1:%d%s", probe.HTTPGet.Scheme, port, probe.HTTPGet.Path)); err != nil {
			return err
		}
	}
	return nil
}

func (p *program) awaitProbes(ctx context.Context) {
	GinkgoHelper()
	Eventually(func() error { return p.finalIfEnded(p.probe(ctx)) }).Should(Succeed(), "pod %s/%s", p.pod.Namespace, p.pod.Name)
}

// finalIfEnded keeps Eventually from waiting for a program that has ended.
func (p *program) finalIfEnded(err error) error {
	select {
	case <-p.ended:
		return StopTrying("the program has ended").Wrap(err)
	default:
		return err
	}
}

func (p *program) log() string { return string(Must(os.ReadFile(p.spec.Log.Name()))) }

func (p *program) tail() string {
	lines := strings.Split(p.log(), "\n")
	return fmt.Sprintf("--- end of the log of %s/%s\n%s", p.pod.Namespace, p.pod.Name, strings.Join(lines[max(0, len(lines)-40):], "\n"))
}
