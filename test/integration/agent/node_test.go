package agent_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/host"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/windowsnode"
)

const (
	agentService     = "cloud-node-agent"
	managerService   = "cloud-node-manager"
	reportAnnotation = "azure-cloud-provider.extensions.gardener.cloud/cloud-node-agent"
)

// node is a Windows host that has joined a cluster, as its administrator sees it.
type node struct {
	*windowsnode.Host
	name    string
	server  *sandbox.APIServer
	kubelet *sandbox.User
}

var joined int

func join(ctx context.Context, server *sandbox.APIServer) *node {
	GinkgoHelper()
	joined++
	n := &node{name: fmt.Sprint("win-", joined), server: server}
	n.Host = Must(windowsnode.NewHost(Must(os.MkdirTemp(sb.Dir, n.name))))
	n.kubelet = Must(windowsnode.Join(ctx, server, n.name, corev1.Windows))
	return n
}

// nodeRunning returns a node of the suite's server on which the release "first" has stayed up and done its job.
func nodeRunning(ctx context.Context) *node {
	GinkgoHelper()
	n := nodeStillTainted(ctx, server)
	Expect(windowsnode.Initialize(ctx, server.Kubeconfig, n.name)).To(Succeed())
	return n
}

func nodeStillTainted(ctx context.Context, server *sandbox.APIServer) *node {
	GinkgoHelper()
	Expect(registry.Push(imageOf("first"), []byte("first"))).To(Succeed())
	wantOn(ctx, server, "first")
	n := join(ctx, server)
	n.install(ctx)
	Eventually(n.pass).WithContext(ctx).Should(Succeed())
	Expect(n.Running()).To(Equal("first"))
	return n
}

type result struct {
	Code           int
	Stdout, Stderr string
}

func (n *node) command(ctx context.Context, args ...string) result {
	return commandOn(ctx, n.Host, args...)
}

func commandOn(ctx context.Context, machine host.Host, args ...string) result {
	var stdout, stderr bytes.Buffer
	code := agent.Main(ctx, func() (host.Host, error) { return machine, nil }, args, &stdout, &stderr)
	return result{code, stdout.String(), stderr.String()}
}

func (n *node) tryInstall(ctx context.Context, flags ...string) result {
	defaults := []string{"install", "--kubeconfig=" + n.kubelet.Kubeconfig, registry.MirrorFlag(), "--probation=1us"}
	return n.command(ctx, slices.Concat(defaults, flags)...)
}

// install leaves the agent's service stopped, so that the spec decides when a pass is made.
func (n *node) install(ctx context.Context, flags ...string) result {
	GinkgoHelper()
	outcome := n.tryInstall(ctx, flags...)
	Expect(outcome).To(HaveField("Code", 0))
	Expect(n.Stop(agentService)).To(Succeed())
	return outcome
}

// pass starts the agent afresh for one pass, and returns what it complains of.
func (n *node) pass(ctx context.Context) error {
	outcome := n.command(ctx, "run", "--once")
	if outcome.Code == 0 {
		return nil
	}
	_, complaint, _ := strings.Cut(outcome.Stderr, "Error: ")
	return errors.New(complaint)
}

func (n *node) path(name string) string { return filepath.Join(n.Dir(), name) }

func (n *node) read(name string) string {
	GinkgoHelper()
	return string(Must(os.ReadFile(n.path(name))))
}

func (n *node) write(name, content string) {
	GinkgoHelper()
	Expect(os.WriteFile(n.path(name), []byte(content), 0o600)).To(Succeed())
}

// files lists the names of all files in the agent's directory.
func (n *node) files() (names []string) {
	_ = filepath.WalkDir(n.Dir(), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, entry.Name())
		}
		return nil
	})
	return names
}

func (n *node) service(name string) host.Status {
	GinkgoHelper()
	return Must(n.Query(name))
}

// initialize does the cloud-node-manager's work on a Node, with the credentials of this host's service.
func (n *node) initialize(ctx context.Context, name string) error {
	return windowsnode.Initialize(ctx, n.path("kubeconfig"), name)
}

func (n *node) object(ctx context.Context) *corev1.Node {
	GinkgoHelper()
	object := &corev1.Node{}
	Expect(n.server.Client.Get(ctx, client.ObjectKey{Name: n.name}, object)).To(Succeed())
	return object
}

type report struct {
	Image, Problem string
	TokenExpires   time.Time
}

func (n *node) report(ctx context.Context) (r report) {
	GinkgoHelper()
	Expect(json.Unmarshal([]byte(n.object(ctx).Annotations[reportAnnotation]), &r)).To(Succeed())
	return r
}

func inSystem(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: name}
}

func recordObject() *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: inSystem("cloud-node-manager-windows-service")}
}

func tokenSecret() *corev1.Secret {
	return &corev1.Secret{ObjectMeta: inSystem("cloud-node-manager-windows-agent")}
}

func get(ctx context.Context, user *sandbox.User, object client.Object) error {
	return user.Client.Get(ctx, client.ObjectKeyFromObject(object), object)
}

func complain(of string, args ...any) OmegaMatcher {
	return MatchError(ContainSubstring(of, args...))
}

// onlyTheFilesInUse matches node.files when nothing is left over.
func onlyTheFilesInUse() OmegaMatcher {
	return ConsistOf("config.json", "state.json", "kubeconfig", "token", HavePrefix("cloud-node-agent-"), HavePrefix("cloud-node-manager-"))
}

// cutOff points the kubelet's kubeconfig at a port on which nothing listens.
func (n *node) cutOff() {
	GinkgoHelper()
	original := Must(os.ReadFile(n.kubelet.Kubeconfig))
	broken := strings.Replace(string(original), n.server.URL, "https://"+Must(sandbox.FreeAddress()), 1)
	Expect(os.WriteFile(n.kubelet.Kubeconfig, []byte(broken), 0o600)).To(Succeed())
}
