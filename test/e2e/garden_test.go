//go:build linux

package e2e_test

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"slices"
	"time"

	gardencorev1 "github.com/gardener/gardener/pkg/apis/core/v1"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	gardenerutils "github.com/gardener/gardener/pkg/utils/gardener"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/program"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/garden"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

const (
	registration      = "azure-cloud-provider"
	operatorExtension = "example/registration/owner/extension.yaml"
	// admissionHost is the name of the admission chart's Service, as gardener-apiserver sees it.
	admissionHost = admissionProgram + "." + v1beta1constants.GardenNamespace
)

func (l *landscape) admitsShoots() {
	withSettings := func(settings string) *gardencorev1beta1.Shoot {
		shoot := Must(garden.NewShoot("wrong", newest.kubernetes))
		shoot.Spec.Extensions[0].ProviderConfig.Raw = shootConfig(settings)
		return shoot
	}
	const misspelt = `"cloudNodeManager": {"windows": {"mode": "HostProces"}}`

	It("the extension can be registered in place of provider-azure's ControlPlane", func(ctx context.Context) {
		providerAzure := Get[gardencorev1beta1.ControllerRegistration](l.garden.Client, "", garden.ProviderAzure)
		providerAzure.Spec.Resources = slices.DeleteFunc(providerAzure.Spec.Resources, func(resource gardencorev1beta1.ControllerResource) bool {
			return resource.Kind == "ControlPlane"
		})
		Expect(l.garden.Client.Update(ctx, providerAzure)).To(Succeed())
		Eventually(l.garden.Apply).WithArguments(ctx, "example/registration/owner/controller-registration.yaml").Should(Succeed())
	})

	It("gardener-operator deploys the admission program", func(ctx context.Context) {
		By("seeing that Gardener alone would accept wrong settings")
		Eventually(func() error { return l.garden.Client.Create(ctx, withSettings(misspelt), client.DryRunAll) }).Should(Succeed())

		generic := &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: v1beta1constants.GardenNamespace, Name: v1beta1constants.SecretNameGenericTokenKubeconfig},
			Data:       map[string][]byte{resourcesv1alpha1.DataKeyKubeconfig: program.GenericKubeconfig(l.garden.Server.APIServer)},
		}
		Expect(l.seed.Client.Create(ctx, generic)).To(Succeed())
		Together(
			func() {
				Expect(l.garden.DeployAdmission(ctx, l.seed, Must(garden.ReadExtension(operatorExtension)), generic.Name)).To(Succeed())
			},
			func() { l.grantGardenAccess(ctx, "garden-access-extension-admission-"+registration) },
		)

		pod := podOf(ctx, l.seed, v1beta1constants.GardenNamespace, admissionProgram)
		p := runner.Prepare(ctx, l.seed.APIServer, pod, program.Image{Executable: Must(sb.Build(ctx, admissionProgram))}, nil)
		p.Spec.Publish = map[string]string{}
		for _, port := range Get[corev1.Service](l.seed.Client, v1beta1constants.GardenNamespace, admissionProgram).Spec.Ports {
			p.Spec.Publish[fmt.Sprint("127.0.0.1:", port.Port)] = "127.0.0.1:" + port.TargetPort.String()
		}
		p.Start(program.AddressOf(l.garden.Server.APIServer))
		p.AwaitProbes(ctx)
		AwaitWebhookCA(l.garden.Client, admissionProgram)
	})

	It("gardener-apiserver refuses a Shoot with wrong settings", func(ctx context.Context) {
		Eventually(func() error { return l.garden.Client.Create(ctx, withSettings(misspelt), client.DryRunAll) }).Should(HaveOccurred())

		Expect(l.garden.Client.Create(ctx, withSettings(misspelt))).To(MatchError(And(
			ContainSubstring("denied the request"), ContainSubstring("cloudNodeManager.windows.mode"), ContainSubstring("HostProcess"),
		)))
		Expect(Exists[gardencorev1beta1.Shoot](l.garden.Client, garden.ProjectNamespace, "wrong")()).To(BeFalse())
	})

	// Gardener no longer accepts the old shoot's version, so the garden never sees that one.
	It("gardener-apiserver accepts the example Shoot", func(ctx context.Context) {
		for _, s := range []*shoot{l.current, l.federated, l.faulty} {
			accepted := Must(garden.NewShoot(s.Shoot.Name, newest.kubernetes))
			Expect(l.garden.Client.Create(ctx, accepted)).To(Succeed())
			s.Shoot.Labels, s.Shoot.Spec = accepted.Labels, accepted.Spec
		}
	})
}

func shootConfig(settings string) []byte {
	return []byte(`{"apiVersion": "azure-cloud-provider.extensions.gardener.cloud/v1alpha1", "kind": "ShootConfig", ` + settings + "}")
}

// grantGardenAccess stands in for gardener-operator's token requestor.
func (l *landscape) grantGardenAccess(ctx context.Context, secretName string) {
	GinkgoHelper()
	Eventually(Exists[corev1.Secret](l.seed.Client, v1beta1constants.GardenNamespace, secretName)).Should(BeTrue())
	secret := Get[corev1.Secret](l.seed.Client, v1beta1constants.GardenNamespace, secretName)
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{
		Namespace: cmp.Or(secret.Annotations[resourcesv1alpha1.ServiceAccountNamespace], metav1.NamespaceSystem),
		Name:      secret.Annotations[resourcesv1alpha1.ServiceAccountName],
	}}
	Expect(l.garden.Client.Create(ctx, account)).To(Succeed())

	patch := client.MergeFrom(secret.DeepCopy())
	token := Must(l.garden.Server.ServiceAccountUser(ctx, account.Namespace, account.Name)).Config.BearerToken
	secret.Data = map[string][]byte{resourcesv1alpha1.DataKeyToken: []byte(token)}
	Expect(l.seed.Client.Patch(ctx, secret, patch)).To(Succeed())
}

// install has gardenlet's code install the registered chart, and returns the extension's pod.
func (l *landscape) install(ctx context.Context) *corev1.Pod {
	GinkgoHelper()
	condition := func(kind gardencorev1beta1.ConditionType) types.GomegaMatcher {
		return And(HaveField("Type", kind), HaveField("Status", gardencorev1beta1.ConditionTrue))
	}
	install := func() (*gardencorev1beta1.ControllerInstallation, error) {
		return l.garden.Install(ctx, l.seed, registration)
	}
	Eventually(install).WithPolling(2 * time.Second).Should(HaveField("Status.Conditions", ContainElements(
		condition(gardencorev1beta1.ControllerInstallationInstalled), condition(gardencorev1beta1.ControllerInstallationHealthy),
	)))
	return podOf(ctx, l.seed, gardenerutils.NamespaceNameForControllerInstallation(Must(install())), sandbox.ExtensionProgram)
}

func (l *landscape) runExtension(ctx context.Context, pod *corev1.Pod) {
	GinkgoHelper()
	l.extension = runner.Prepare(ctx, l.seed.APIServer, pod, program.Image{Executable: Must(sb.Build(ctx, sandbox.ExtensionProgram))}, nil)
	host, port, err := net.SplitHostPort(program.AddressOf(l.seed.APIServer))
	Expect(err).NotTo(HaveOccurred())
	l.extension.Spec.Env = append(l.extension.Spec.Env, "KUBERNETES_SERVICE_HOST="+host, "KUBERNETES_SERVICE_PORT="+port)

	var reach []string
	for _, server := range l.servers() {
		reach = append(reach, program.AddressOf(server))
	}
	l.extension.Start(reach...)
	l.extension.AwaitProbes(ctx)
}

func (l *landscape) installsTheExtension() {
	var pod *corev1.Pod

	expectInstalled := func(ctx context.Context) {
		GinkgoHelper()
		pod = l.install(ctx)
		Expect(Get[corev1.Namespace](l.seed.Client, "", pod.Namespace).Labels).To(HaveKeyWithValue("pod-security.kubernetes.io/enforce", "restricted"))
		Expect(pod.Spec.TopologySpreadConstraints).NotTo(BeEmpty(), "the webhook for high availability adds them")
	}

	It("gardenlet installs the chart in the ControllerDeployment, and finds it healthy", expectInstalled)

	It("and so it does once gardener-operator has registered the packaged chart", func(ctx context.Context) {
		Expect(garden.Register(ctx, l.seed, Must(garden.ReadExtension(operatorExtension)))).To(Succeed())
		Eventually(Getter[gardencorev1.ControllerDeployment](l.garden.Client, "", registration)).Should(And(
			HaveField("Helm.OCIRepository", Not(BeNil())), HaveField("Helm.RawChart", BeEmpty()),
		))
		expectInstalled(ctx)
	})

	It("the extension runs with the chart's arguments and permissions", func(ctx context.Context) {
		l.runExtension(ctx, pod)
		Eventually(Exists[coordinationv1.Lease](l.seed.Client, pod.Namespace, "gardener-extension-heartbeat")).Should(BeTrue())
	})

	It("gardenlet reconciles the shoots, and the resource managers accept every object", func(ctx context.Context) {
		each(l.shoots(), func(s *shoot) { s.reconcile(ctx) })
	})
}
