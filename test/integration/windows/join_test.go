package windows_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/gardener/gardener/pkg/component/extensions/operatingsystemconfig/original/components/kubelet"
	"github.com/gardener/gardener/pkg/component/extensions/operatingsystemconfig/original/components/nodeagent"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	certutil "k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnmservice"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/workload"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/ccmctltest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// A kubelet joins with these files in test/qualification, where upstream's node controller is at hand.
var _ = Describe("ccmctl windows join", Ordered, ContinueOnFailure, func() {
	var (
		shoot *sandbox.APIServer
		dir   string
	)
	given := func(ctx context.Context, objects ...component.Object) {
		GinkgoHelper()
		for _, object := range objects {
			Expect(shoot.Client.Create(ctx, object)).To(Succeed())
			DeferCleanup(func(ctx context.Context) error { return shoot.Client.Delete(ctx, object) })
		}
	}
	service := func(nodes ...string) []component.Object {
		return cnmservice.Objects(cnmservice.Values{Image: "any", Executable: "any.exe", Nodes: nodes})
	}
	hostProcess := func() []component.Object {
		return cnm.HostProcess(cnm.HostProcessValues{Values: cnm.Values{Image: "any"}, Executable: "any.exe"})
	}
	join := func(vm string, flags ...string) ccmctltest.Outcome {
		return ccmctltest.Run(append([]string{"windows", "join", vm, "--kubeconfig", shoot.Kubeconfig, "--output-dir", dir}, flags...)...)
	}
	tokens := func(ctx context.Context) []corev1.Secret {
		secrets := &corev1.SecretList{}
		Expect(shoot.Client.List(ctx, secrets, client.MatchingFields{"type": string(corev1.SecretTypeBootstrapToken)})).To(Succeed())
		return secrets.Items
	}
	read := func(name string) string { return string(Must(os.ReadFile(filepath.Join(dir, name)))) }
	refuse := func(code int, why string) OmegaMatcher {
		return And(HaveField("Code", code), HaveField("Stdout", ""), HaveField("Stderr", ContainSubstring(why)))
	}
	expectNoChange := func(ctx context.Context) {
		GinkgoHelper()
		Expect(dir).NotTo(BeAnExistingFile())
		Expect(tokens(ctx)).To(BeEmpty())
		Expect(admitted(shoot)).To(BeEmpty())
	}

	BeforeAll(func(ctx context.Context) {
		shoot = Must(sb.StartAPIServer(ctx, sandbox.ServerOptions{Version: "1.35"}))
		DeferCleanup(shoot.Stop)
		worker := sandbox.NewNode("linux-1", corev1.Linux)
		worker.Spec.ProviderID = "azure:///subscriptions/s/resourceGroups/shoot--team--dev/providers/Microsoft.Compute/virtualMachines/linux-1"
		given(ctx, worker, sandbox.NewNode("old", corev1.Windows))
	})

	BeforeEach(func(ctx context.Context) {
		dir = filepath.Join(GinkgoT().TempDir(), "it's $(here)")
		Expect(client.IgnoreNotFound(shoot.Client.Delete(ctx, cnmservice.Admissions()))).To(Succeed())
		for _, token := range tokens(ctx) {
			Expect(shoot.Client.Delete(ctx, &token)).To(Succeed())
		}
	})

	DescribeTable("puts a short-lived token into one private file, and nowhere else", func(ctx context.Context, format string) {
		given(ctx, service("win-1")...)
		result := join("WIN-1", "--ttl=20m", "-o", format)
		Expect(result.Code).To(BeZero(), result.Stderr)

		Expect(tokens(ctx)).To(HaveLen(1))
		secret := tokens(ctx)[0]
		Expect(time.Parse(time.RFC3339, string(secret.Data["expiration"]))).To(BeTemporally("~", time.Now().Add(20*time.Minute), 5*time.Minute))
		Expect(result.Stdout).To(ContainSubstring(secret.Name))

		path := filepath.Join(dir, "bootstrap-kubeconfig")
		Expect(Must(os.Stat(path)).Mode().Perm()).To(BeEquivalentTo(0o600))
		Expect(clientcmd.BuildConfigFromFlags("", path)).To(And(HaveField("Host", shoot.URL), HaveField("TLSClientConfig.CAData", shoot.CA),
			HaveField("BearerToken", string(secret.Data["token-id"])+"."+string(secret.Data["token-secret"]))))
		Expect(read("bootstrap-kubeconfig")).NotTo(ContainSubstring(shoot.Config.BearerToken))
		Expect(result.Stdout + result.Stderr + read("kubelet-config.yaml") + read("kubelet-flags.txt") + read("join.ps1")).
			NotTo(ContainSubstring(string(secret.Data["token-secret"])))
	},
		Entry("in text", "text"),
		Entry("in JSON", "json"),
	)

	It("writes a script without the agent for HostProcess mode, and with no word of the user's", func(ctx context.Context) {
		given(ctx, append(hostProcess(), cnmservice.Off()...)...)
		given(ctx, &corev1.Service{
			ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: "kube-dns"},
			Spec:       corev1.ServiceSpec{ClusterIP: "10.0.0.10", Ports: []corev1.ServicePort{{Port: 53}}},
		})
		Expect(join("pod-host", "--resource-group=team-a").Stdout).To(And(ContainSubstring("in HostProcess mode"), ContainSubstring("Kubernetes 1.35.")))
		Expect(read("join.ps1")).NotTo(Or(ContainSubstring("cloud-node-agent"), ContainSubstring("pod-host"), ContainSubstring("team-a")))
		Expect(read("kubelet-config.yaml")).To(ContainSubstring("clusterDNS:\n- 10.0.0.10\n"))
	})

	It("names the agent's installation in Service mode", func(ctx context.Context) {
		given(ctx, service()...)
		Expect(join("win-1").Stdout).To(ContainSubstring("and cloud-node-agent.exe"))
		Expect(read("kubelet-flags.txt")).To(ContainSubstring("\n" + `--kubeconfig=C:\k\config` + "\n"))
		Expect(read("join.ps1")).To(ContainSubstring(`cloud-node-agent.exe install --kubeconfig C:\k\config`))
	})

	It("admits the host unless the Shoot lists its nodes", func(ctx context.Context) {
		given(ctx, service()...)
		Expect(join("win-1", "--dry-run").Stdout).To(ContainSubstring("win-1 would be admitted"))
		expectNoChange(ctx)

		Expect(join("win-1").Stdout).To(ContainSubstring("win-1 is admitted"))
		Expect(admitted(shoot)).To(ConsistOf("win-1"))
	})

	It("admits hosts that are set up already, many at once, and gives them nothing else", func(ctx context.Context) {
		given(ctx, service()...)
		hosts := []string{"old", "a-name-that-is-too-long", "win-1", "win-2", "win-3", "win-4", "win-5", "win-6"}
		var running sync.WaitGroup
		for _, host := range append(hosts, "old") {
			running.Go(func() {
				defer GinkgoRecover()
				Expect(join(host, "--admit-only")).To(HaveField("Code", 0))
			})
		}
		running.Wait()

		Expect(admitted(shoot)).To(ConsistOf(hosts))
		Expect(dir).NotTo(BeAnExistingFile())
		Expect(tokens(ctx)).To(BeEmpty())
	})

	zonedWorker := func(zone string) *corev1.Node {
		worker := sandbox.NewNode("linux-2", corev1.Linux)
		worker.Labels["worker.gardener.cloud/pool"], worker.Labels[corev1.LabelTopologyZone] = "linux", zone
		return worker
	}

	DescribeTable("takes a name that no computer can have only in a shoot with zones", func(ctx context.Context, zone, vm string, outcome OmegaMatcher) {
		given(ctx, append(hostProcess(), zonedWorker(zone))...)
		Expect(join(vm, "--dry-run")).To(outcome)
	},
		Entry("16 characters in a zone", "westeurope-1", "windows-worker-1", HaveField("Code", 0)),
		Entry("16 characters in a fault domain", "0", "windows-worker-1", refuse(1, "finds a VM by its computer name")),
		Entry("15 characters", "0", "windows-worker1", HaveField("Code", 0)),
		Entry("a dot", "0", "win.a", refuse(1, "no Windows computer can be named win.a")),
		Entry("only digits", "0", "123", refuse(1, "not only digits")),
	)

	OldServerContext("writes a script that a real PowerShell runs", func() {
		It("which stops before any change on a computer of another name, unless the shoot has zones", func(ctx context.Context) {
			given(ctx, hostProcess()...)
			Expect(join("win-1").Code).To(BeZero())
			Expect(runScript(ctx, dir, "WIN-1", "-File", "join.ps1")).To(ContainSubstring("created the service"))
			printed, err := runScript(ctx, dir, "WIN-10", "-File", "join.ps1")
			Expect(err).To(HaveOccurred())
			Expect(printed).To(And(ContainSubstring("This computer is named WIN-10"), Not(ContainSubstring("protected"))))

			given(ctx, zonedWorker("westeurope-1"))
			Expect(os.RemoveAll(dir)).To(Succeed())
			Expect(join("win-1").Code).To(BeZero())
			Expect(runScript(ctx, dir, "WIN-10", "-File", "join.ps1")).To(ContainSubstring("created the service"))
		})

		DescribeTable("which passes its arguments to the agent whole", func(ctx context.Context, want string, args ...string) {
			given(ctx, service()...)
			Expect(join("win-1").Code).To(BeZero())
			Expect(runScript(ctx, dir, "WIN-1", args...)).To(HaveSuffix(`[install][--kubeconfig][C:\k\config]` + want))
		},
			Entry("with -File", `[--registry-ca=C:\my ca.pem][--registry-proxy][http://proxy:3128]`,
				"-File", "./join.ps1", `--registry-ca=C:\my ca.pem`, "--registry-proxy", "http://proxy:3128"),
			Entry("with -File and none", "", "-File", "./join.ps1"),
			Entry("from a prompt", `[--registry-ca=C:\ca.pem]`, "-Command", `./join.ps1 --registry-ca=C:\ca.pem`),
		)
	})

	It("gives the kubelet the CA that Gardener's workers have for the API server's requests, or says that it cannot", func(ctx context.Context) {
		given(ctx, hostProcess()...)
		Expect(join("win-1", "--dry-run")).To(And(
			HaveField("Stdout", Not(ContainSubstring("kubelet-ca.crt"))), HaveField("Stderr", ContainSubstring("authentication.x509.clientCAFile"))))

		kubeletCA, _, err := certutil.GenerateSelfSignedCertKey("kubelet", nil, nil)
		Expect(err).NotTo(HaveOccurred())
		config := &extensionsv1alpha1.OperatingSystemConfig{Spec: extensionsv1alpha1.OperatingSystemConfigSpec{Files: []extensionsv1alpha1.File{{
			Path:    kubelet.PathKubeletCACert,
			Content: extensionsv1alpha1.FileContent{Inline: &extensionsv1alpha1.FileContentInline{Encoding: "b64", Data: base64.StdEncoding.EncodeToString(kubeletCA)}},
		}}}}
		given(ctx, Must(nodeagent.OperatingSystemConfigSecret(ctx, nil, config, "gardener-node-agent-linux", gardencorev1beta1.Worker{Name: "linux"}, false)))

		Expect(join("win-1").Stderr).NotTo(ContainSubstring("clientCAFile"))
		Expect(read("kubelet-ca.crt")).To(BeEquivalentTo(kubeletCA))
		Expect(read("kubelet-config.yaml")).To(ContainSubstring("authentication:\n  x509:\n    clientCAFile: " + `C:\k\kubelet-ca.crt`))
	})

	It("refuses a tls-server-name, unless the host gets another address", func(ctx context.Context) {
		given(ctx, hostProcess()...)
		config := Must(clientcmd.LoadFromFile(shoot.Kubeconfig))
		config.Clusters[config.Contexts[config.CurrentContext].Cluster].TLSServerName = "localhost"
		named := "--kubeconfig=" + Must(sb.WriteFile("named", Must(clientcmd.Write(*config))))

		Expect(join("win-1", named)).To(refuse(1, "Give --server an address that the API server's certificate names, such as https://localhost"))
		expectNoChange(ctx)
		Expect(join("win-1", named, "--server=https://localhost").Code).To(BeZero())
		Expect(read("bootstrap-kubeconfig")).NotTo(ContainSubstring("tls-server-name"))
	})

	It("says to wait while a migration has left both modes, but not for the owner's own DaemonSet", func(ctx context.Context) {
		given(ctx, append(hostProcess(), service()...)...)
		Expect(join("win-1", "--dry-run").Stdout).To(ContainSubstring("in Service mode"))

		Change(shoot.Client, metav1.NamespaceSystem, cnm.HostProcessName, func(daemonSet *appsv1.DaemonSet) {
			daemonSet.Annotations["resources.gardener.cloud/origin"] = "seed:shoot--team--dev/extension-azure-cloud-provider-windows"
		})
		Expect(join("win-1")).To(refuse(1, "mode is being changed"))
		expectNoChange(ctx)
	})

	DescribeTable("decides on the label for a VM", func(ctx context.Context, group string, flags, warnings OmegaMatcher) {
		given(ctx, hostProcess()...)
		var result struct{ KubeletFlags, Warnings []string }
		Expect(json.Unmarshal([]byte(join("win-1", "--resource-group", group, "--dry-run", "-o", "json").Stdout), &result)).To(Succeed())
		Expect(result).To(And(HaveField("KubeletFlags", flags), HaveField("Warnings", warnings)))
	},
		Entry("elsewhere", "Team_A", ContainElement("--node-labels=kubernetes.azure.com/resource-group=team_a"), Not(ContainElement(ContainSubstring("deletes the VM")))),
		Entry("in the shoot's group", "Shoot--Team--Dev", Not(ContainElement(HavePrefix("--node-labels"))), ContainElement(ContainSubstring("deletes the VM"))),
	)

	It("changes nothing in a dry run, and says what will go wrong", func(ctx context.Context) {
		given(ctx, hostProcess()...)
		Expect(join("old", "--dry-run")).To(And(
			HaveField("Code", 0), HaveField("Stdout", ContainSubstring("--register-with-taints=os=windows:NoSchedule")),
			HaveField("Stderr", And(ContainSubstring("the Node old exists"), ContainSubstring("set featureGates.MutatingAdmissionPolicy"))),
			HaveField("Stderr", ContainSubstring("no Service kube-system/kube-dns")),
		))
		expectNoChange(ctx)
	})

	It("takes another address for the host, as text", func(ctx context.Context) {
		const server = `https://api.example.com/a: "b" #c`
		given(ctx, hostProcess()...)
		Expect(join("win-1", "--server", server).Code).To(BeZero())
		Expect(Must(clientcmd.LoadFromFile(filepath.Join(dir, "bootstrap-kubeconfig"))).Clusters).To(ConsistOf(HaveField("Server", server)))
	})

	It("keeps a password in the user's server URL from the host and the output", func(ctx context.Context) {
		given(ctx, hostProcess()...)
		forward := httputil.NewSingleHostReverseProxy(Must(url.Parse(shoot.URL)))
		forward.Transport = Must(rest.TransportFor(shoot.Config))
		gate := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r.Header.Del("Authorization")
			forward.ServeHTTP(w, r)
		}))
		DeferCleanup(gate.Close)
		config := Must(clientcmd.LoadFromFile(shoot.Kubeconfig))
		cluster := config.Clusters[config.Contexts[config.CurrentContext].Cluster]
		cluster.Server = strings.Replace(gate.URL, "//", "//u:hunter2@", 1)
		cluster.CertificateAuthorityData = Must(certutil.EncodeCertificates(gate.Certificate()))

		result := join("win-1", "--kubeconfig", Must(sb.WriteFile("gated", Must(clientcmd.Write(*config)))))
		Expect(result.Stdout).To(HavePrefix("win-1 joins "+gate.URL+" "), result.Stderr)
		Expect(result.Stdout + result.Stderr + read("bootstrap-kubeconfig")).NotTo(ContainSubstring("hunter2"))
	})

	DescribeTable("refuses, and changes nothing", func(ctx context.Context, objects []component.Object, code int, why, vm string, flags ...string) {
		given(ctx, objects...)
		Expect(join(vm, flags...)).To(refuse(code, why))
		expectNoChange(ctx)
	},
		Entry("while Windows is off", nil, 1, "Set cloudNodeManager.windows.mode", "win-1"),
		Entry("after it was turned off", cnmservice.Off(), 1, "Windows is off", "win-1"),
		Entry("while Service mode is going", service()[:3], 1, "mode is being changed", "win-1"),
		Entry("a name that is not listed", service("win-10"), 1, "windows.nodes does not list win-1.", "win-1"),
		Entry("to admit a name that is not listed", service("win-10"), 1, "windows.nodes does not list win-1.", "win-1", "--admit-only"),
		Entry("to admit a worker", service(), 1, "already has a Linux node", "linux-1", "--admit-only"),
		Entry("to admit in HostProcess mode", hostProcess(), 1, "needs no admission", "win-1", "--admit-only"),
		Entry("a worker's name", service(), 1, "already has a Linux node", "Linux-1"),
		Entry("a name that Azure allows and Kubernetes does not", service(), 1, `"win_1" cannot be a Node`, "win_1"),
		Entry("a name that is too long for a label", service(), 1, "at most 63", strings.Repeat("w", 64)),
		Entry("a name with a flag in it", service(), 1, "cannot be a Node", "win-1 --v=9"),
		Entry("a group that no label can hold", service(), 1, `--resource-group: "team(a)"`, "win-1", "--resource-group=team(a)"),
		Entry("a second label in the group", service(), 1, "--resource-group", "win-1", "--resource-group=a,b=c"),
		Entry("a server without TLS", service(), 2, "--server", "win-1", "--server=http://api.example.com"),
	)

	It("overwrites nothing", func(ctx context.Context) {
		given(ctx, service()...)
		Expect(os.Mkdir(dir, 0o755)).To(Succeed())
		Expect(os.WriteFile(filepath.Join(dir, "join.ps1"), []byte("mine"), 0o644)).To(Succeed())

		Expect(join("win-1")).To(refuse(1, "join.ps1 exists"))
		Expect(os.ReadDir(dir)).To(HaveLen(1))
		Expect(read("join.ps1")).To(Equal("mine"))
		Expect(tokens(ctx)).To(BeEmpty())
	})

	DescribeTable("leaves nothing if the user lacks a right, and foresees that in a dry run", func(ctx context.Context, writable, why string) {
		meta := metav1.ObjectMeta{Name: "viewer"}
		given(ctx, append(service(),
			&rbacv1.ClusterRole{ObjectMeta: meta, Rules: []rbacv1.PolicyRule{workload.Rule("*", "*", "get", "list"), workload.Rule("*", writable, "create", "delete")}},
			&rbacv1.ClusterRoleBinding{ObjectMeta: meta, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: "viewer"}, Subjects: []rbacv1.Subject{{Kind: "User", Name: "viewer"}}},
		)...)
		asViewer := "--kubeconfig=" + Must(shoot.NewUser("viewer")).Kubeconfig

		Eventually(join).WithArguments("win-1", asViewer, "--dry-run").Should(refuse(1, why))
		Expect(join("win-1", asViewer)).To(refuse(1, why))
		expectNoChange(ctx)
	},
		Entry("to create the token", "rolebindings", "creating the bootstrap token"),
		Entry("to admit the host", "secrets", "letting win-1 read the agents' token"),
	)
})

func admitted(shoot *sandbox.APIServer) []string {
	GinkgoHelper()
	binding, err := Getter[rbacv1.RoleBinding](shoot.Client, metav1.NamespaceSystem, cnmservice.AdmittedHosts)()
	if err != nil {
		Expect(client.IgnoreNotFound(err)).To(Succeed())
		return nil
	}
	return cnmservice.HostsIn(binding)
}
