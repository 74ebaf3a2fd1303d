package qualification_test

import (
	"context"
	"crypto/x509/pkix"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/spf13/pflag"
	appsv1 "k8s.io/api/apps/v1"
	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	certutil "k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/certificate/csr"
	"k8s.io/client-go/util/keyutil"
	cloudproviderapi "k8s.io/cloud-provider/api"
	kubeletv1beta1 "k8s.io/kubelet/config/v1beta1"
	"sigs.k8s.io/cloud-provider-azure/pkg/consts"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/nodecontroller"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// bootstrap does with the files in dir what a kubelet does with those in C:\k: it trades the token for a certificate,
// and registers its Node.
func bootstrap(ctx context.Context, sb *sandbox.Sandbox, server *sandbox.APIServer, dir string) *host {
	GinkgoHelper()
	flags := pflag.NewFlagSet("kubelet", pflag.ContinueOnError)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	var (
		configFile    = flags.String("config", "", "")
		bootstrapFile = flags.String("bootstrap-kubeconfig", "", "")
		kubeconfig    = flags.String("kubeconfig", "", "")
		name          = flags.String("hostname-override", "", "")
		provider      = flags.String("cloud-provider", "", "")
		labels        = flags.StringToString("node-labels", nil, "")
		taints        = flags.StringSlice("register-with-taints", nil, "")
	)
	onHost := strings.NewReplacer(`C:\k\`, dir+"/")
	Expect(flags.Parse(strings.Fields(onHost.Replace(string(Must(os.ReadFile(filepath.Join(dir, "kubelet-flags.txt")))))))).To(Succeed())
	var config kubeletv1beta1.KubeletConfiguration
	Expect(yaml.UnmarshalStrict(Must(os.ReadFile(*configFile)), &config)).To(Succeed())
	Expect(config.GroupVersionKind()).To(Equal(kubeletv1beta1.SchemeGroupVersion.WithKind("KubeletConfiguration")))
	Expect(config).To(And(HaveField("RotateCertificates", true), HaveField("CgroupsPerQOS", HaveValue(BeFalse())), HaveField("EnforceNodeAllocatable", []string{})))

	keyPEM := Must(keyutil.MakeEllipticPrivateKeyPEM())
	key := Must(keyutil.ParsePrivateKeyPEM(keyPEM))
	request := Must(certutil.MakeCSR(key, &pkix.Name{CommonName: "system:node:" + *name, Organization: []string{"system:nodes"}}, nil, nil))
	bootstrapper := Must(kubernetes.NewForConfig(Must(clientcmd.BuildConfigFromFlags("", *bootstrapFile))))
	var certificate []byte
	// The API server learns of the token a moment after its creation.
	Eventually(func() error {
		name, uid, err := csr.RequestCertificateWithContext(ctx, bootstrapper, request, "", certificatesv1.KubeAPIServerClientKubeletSignerName, nil,
			[]certificatesv1.KeyUsage{certificatesv1.UsageDigitalSignature, certificatesv1.UsageClientAuth}, key)
		if err == nil {
			certificate, err = csr.WaitForCertificate(ctx, bootstrapper, name, uid)
		}
		return err
	}).Should(Succeed())
	own := Must(clientcmd.LoadFromFile(*bootstrapFile))
	own.AuthInfos[own.Contexts[own.CurrentContext].AuthInfo] = &clientcmdapi.AuthInfo{ClientCertificateData: certificate, ClientKeyData: keyPEM}
	Expect(clientcmd.WriteToFile(*own, *kubeconfig)).To(Succeed())

	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: *name, Labels: map[string]string{corev1.LabelOSStable: "windows", corev1.LabelHostname: *name}}}
	maps.Copy(node.Labels, *labels)
	if *provider == "external" {
		*taints = append(*taints, cloudproviderapi.TaintExternalCloudProvider+"=true:NoSchedule")
	}
	for _, taint := range *taints {
		key, rest, _ := strings.Cut(taint, "=")
		value, effect, _ := strings.Cut(rest, ":")
		node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: key, Value: value, Effect: corev1.TaintEffect(effect)})
	}
	Must(sb.StartKubelet(ctx, *kubeconfig, node))

	access := Must(clientcmd.BuildConfigFromFlags("", *kubeconfig))
	kubelet := &sandbox.User{Config: access, Kubeconfig: *kubeconfig, Client: Must(client.NewWithWatch(access, client.Options{}))}
	return &host{server: server, node: Get[corev1.Node](kubelet.Client, "", *name), kubelet: kubelet, root: GinkgoT().TempDir()}
}

var _ = Describe("A VM with the files from ccmctl windows join", Ordered, func() {
	var (
		sb      *sandbox.Sandbox
		seed    *sandbox.Seed
		shoot   *sandbox.Shoot
		fixture *sandbox.Fixture
	)

	BeforeAll(func(ctx context.Context) {
		sb = New()
		seed = Must(sb.StartSeed(ctx, sandbox.SeedOptions{WithoutResourceManager: true}))
		Must(seed.StartExtension(ctx, sandbox.ExtensionOptions{Args: []string{"--disable-controllers=controlplane"}}))
		shoot = Must(sb.StartShoot(ctx, sandbox.ShootOptions{Nodes: &sandbox.NodeOptions{}}))
		// Only a shoot with zones takes a VM whose name is too long for a computer.
		worker := sandbox.NewNode("linux-1", corev1.Linux)
		worker.Labels["worker.gardener.cloud/pool"], worker.Labels[corev1.LabelTopologyZone] = "linux", "westeurope-1"
		Expect(shoot.Nodes.Add(ctx, worker)).To(Succeed())
		fixture = seed.NewFixture("join", shoot.Version.String())
		fixture.AddOn, fixture.Shoot.Status.AdvertisedAddresses[1].URL = true, shoot.URL
		Expect(shoot.Attach(ctx, seed, fixture.Namespace)).To(Succeed())
	})

	DescribeTable("joins by TLS bootstrapping, and upstream's controller initialises it", func(ctx context.Context, mode shootv1alpha1.WindowsMode) {
		fixture.SetWindowsMode(mode)
		Expect(fixture.Reconcile(ctx)).To(Succeed())
		Expect(seed.WaitApplied(ctx, fixture.Namespace)).To(Succeed())

		dir := GinkgoT().TempDir()
		printed, err := exec.CommandContext(ctx, Must(sb.Build(ctx, "ccmctl")), "windows", "join", "Windows-Worker-With-"+string(mode),
			"--kubeconfig", shoot.Kubeconfig, "--resource-group", "Team-A", "--output-dir", dir).CombinedOutput()
		Expect(err).NotTo(HaveOccurred(), string(printed))
		h := bootstrap(ctx, sb, shoot.APIServer, dir)
		Expect(h.node.Name).To(Equal("windows-worker-with-" + strings.ToLower(string(mode))))

		if mode == shootv1alpha1.WindowsModeService {
			h.runNodeController(nodecontroller.Configure(h.startService(ctx, true)))
		} else {
			pod := h.awaitPod(ctx, Get[appsv1.DaemonSet](shoot.Client, metav1.NamespaceSystem, "cloud-node-manager-windows"))
			h.runNodeController(nodecontroller.Configure(h.prepare(ctx, pod)))
		}
		h.awaitInitialisation()
		Expect(h.currentNode()).To(And(
			HaveField("Labels", HaveKeyWithValue(consts.ExternalResourceGroupLabel, "team-a")),
			HaveField("Spec.Taints", ContainElement(corev1.Taint{Key: "os", Value: "windows", Effect: corev1.TaintEffectNoSchedule})),
		))
	},
		Entry(nil, shootv1alpha1.WindowsModeHostProcess),
		Entry(nil, shootv1alpha1.WindowsModeService),
	)
})
