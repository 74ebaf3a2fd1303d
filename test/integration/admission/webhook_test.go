package admission_test

import (
	"context"
	"net/http"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

const (
	config      = "spec.extensions[0].providerConfig."
	hostProcess = "cloudNodeManager: {windows: {mode: HostProcess}}"
	tooLoud     = "cloudControllerManager: {verbosity: 11}"

	ownerValues = `
mode: Owner
config:
  pinnableVersions: [v1.34.13]
imageVectorOverwrite: |
  images:
  - {name: cloud-controller-manager, tag: v1.34.2, targetVersion: 1.34.1}
`
)

func onlyWarn(text string) types.GomegaMatcher {
	return And(HaveField("Refused", BeEmpty()), HaveField("Warnings", ContainElement(HavePrefix("azure-cloud-provider: "+text))))
}

func refuse(field, text string) types.GomegaMatcher {
	return HaveField("Refused", And(HaveLen(1), HaveKeyWithValue(field, ContainSubstring(text))))
}

func registration(ctx context.Context) (*admissionregistrationv1.ValidatingWebhookConfiguration, error) {
	configuration := &admissionregistrationv1.ValidatingWebhookConfiguration{}
	return configuration, garden.Client.Get(ctx, client.ObjectKey{Name: name}, configuration)
}

var _ = Describe("The webhook", Ordered, ContinueOnFailure, func() {
	var (
		running *pod
		// broken had its wrong settings before the webhook came.
		broken *shoot
	)
	existing := func(ctx context.Context, version, fields string) *shoot {
		GinkgoHelper()
		s := newShoot(version, fields)
		Expect(create(ctx, s)).To(Equal(accepted))
		return s
	}

	BeforeAll(func(ctx context.Context) {
		broken = existing(ctx, "1.33.4", tooLoud)
		running = deploy(ctx, ownerValues)
		DeferCleanup(func() { running.Stop() })
	})

	It("refuses a new Shoot with a cause for each wrong field", func(ctx context.Context) {
		Expect(create(ctx, newShoot("1.34.3", tooLoud+", cloudNodeManager: {windows: {mode: Pod}}"))).To(Equal(answer{Refused: map[string]string{
			config + "cloudControllerManager.verbosity": "Invalid value: 11 is out of range. Choose a level from 0 to 10.",
			config + "cloudNodeManager.windows.mode":    `Invalid value: "Pod" is not a mode. Write HostProcess or Service, or remove the windows block.`,
		}}))
	})

	It("refuses the entry on a shoot of another provider", func(ctx context.Context) {
		s := newShoot("1.34.3", hostProcess)
		s.Spec.Provider.Type = "aws"
		Expect(create(ctx, s)).To(refuse("spec.extensions[0].type", "Remove its entry"))
	})

	It("judges by the operator's overwrite", func(ctx context.Context) {
		const gracePeriod = "cloudControllerManager: {nodeNotFoundGracePeriod: 5m}"
		Expect(create(ctx, newShoot("1.34.3", gracePeriod))).To(Equal(accepted))
		Expect(create(ctx, newShoot("1.34.1", gracePeriod))).To(refuse(config+"cloudControllerManager.nodeNotFoundGracePeriod", "v1.34.2 has no such setting"))
	})

	It("takes only the operator's pins, and lets one lapse with a warning", func(ctx context.Context) {
		s := existing(ctx, "1.34.3", "")
		Expect(update(ctx, s, settings("cloudControllerManager: {version: v1.34.12}"))).To(refuse(config+"cloudControllerManager.version", "pinnableVersions"))
		Expect(update(ctx, s, settings("cloudControllerManager: {version: v1.34.13}"))).To(Equal(accepted))
		Expect(update(ctx, s, upgrade("1.35.0"))).To(Equal(answer{Warnings: []string{"azure-cloud-provider: " + config +
			"cloudControllerManager.version: the pin v1.34.13 has no effect, because it is for Kubernetes 1.34, not 1.35. Change or remove it."}}))
	})

	DescribeTable("warns of an upgrade beyond the vector, and lets it pass",
		func(ctx context.Context, fields string) {
			s := existing(ctx, "1.34.3", fields)
			Expect(update(ctx, s, upgrade("1.99.0"))).To(onlyWarn("spec.kubernetes.version: no cloud-controller-manager image for Kubernetes 1.99.0"))
		},
		Entry("with the entry", hostProcess),
		Entry("without it", ""),
	)

	It("never traps a shoot whose settings are wrong", func(ctx context.Context) {
		standing := onlyWarn(config + "cloudControllerManager.verbosity: 11 is out of range")
		Expect(update(ctx, broken, hibernate)).To(standing)
		Expect(update(ctx, broken, upgrade("1.34.3"))).To(standing)
		Expect(update(ctx, broken, settings(tooLoud+", "+hostProcess))).To(standing)
		Expect(update(ctx, broken, func(s *shoot) { s.Spec.Extensions[0].Disabled = new(true) })).To(Equal(accepted))
		Expect(update(ctx, broken, func(s *shoot) { s.Spec.Extensions[0].Disabled = nil })).To(refuse(config+"cloudControllerManager.verbosity", "11"))
	})

	It("serves from a second replica with the same certificate, and without being the leader", func(ctx context.Context) {
		leader := startPod(ctx, Must(sandbox.FreeAddress()))
		defer leader.Stop()
		running.Stop()
		Eventually(leader.Log).Should(ContainSubstring("Updated source webhook config"))

		running = startPod(ctx, serviceAddress)
		waitUntilRefusing(ctx, running)
	})

	It("registers itself under the extension's namespace", func(ctx context.Context) {
		Eventually(registration).WithContext(ctx).Should(And(
			HaveField("OwnerReferences", ConsistOf(And(HaveField("Kind", "Namespace"), HaveField("Name", virtualNamespace)))),
			HaveField("Webhooks", HaveLen(2)),
		))
	})

	It("counts its requests", func(ctx context.Context) {
		Expect(Must(sandbox.Get(ctx, http.DefaultClient, "http://"+running.metrics+"/metrics"))).To(
			MatchRegexp(`controller_runtime_webhook_requests_total\{code="200",webhook="/webhooks/settings"\} [1-9]`))
	})

	It("may read neither Shoots nor the Secrets of others", func(ctx context.Context) {
		c := running.identity.Client
		Expect(c.List(ctx, &gardencorev1beta1.ShootList{})).To(MatchError(apierrors.IsForbidden, "IsForbidden"))
		Expect(c.List(ctx, &corev1.SecretList{}, client.InNamespace(project))).To(MatchError(apierrors.IsForbidden, "IsForbidden"))
		Expect(c.List(ctx, &corev1.SecretList{}, client.InNamespace(runtimeNamespace))).To(MatchError(apierrors.IsForbidden, "IsForbidden"))
	})

	describeManual()

	It("blocks nothing while it is down, and lets the shoot go once it is back", func(ctx context.Context) {
		running.Stop()
		s := existing(ctx, "1.34.3", tooLoud)
		Expect(update(ctx, s, upgrade("1.35.0"))).To(Equal(accepted))

		running = deploy(ctx, "")
		Expect(update(ctx, s, func(s *shoot) { s.Finalizers = []string{"gardener.cloud/test"} })).To(Equal(accepted))
		s.Status.TechnicalID = "shoot--team--dev"
		Expect(send(func(c client.Client) error { return c.Status().Update(ctx, s) })).To(Equal(accepted))
		Expect(send(func(c client.Client) error { return c.Delete(ctx, s) })).To(Equal(accepted))
		Expect(update(ctx, s, func(s *shoot) { s.Finalizers = nil })).To(Equal(accepted))
		Expect(garden.Client.Get(ctx, client.ObjectKeyFromObject(s), s)).To(MatchError(apierrors.IsNotFound, "IsNotFound"))
	})

	It("is an add-on by default, and then hears only of shoots with the entry", func(ctx context.Context) {
		Expect(create(ctx, newShoot("1.34.3", "cloudControllerManager: {verbosity: 4}"))).To(refuse(config+"cloudControllerManager", "needs owner mode"))
		Expect(create(ctx, parseShoot(readProjectFile("example/shoot.yaml")), client.DryRunAll)).To(Equal(accepted))
		Eventually(registration).WithContext(ctx).Should(HaveField("Webhooks", ConsistOf(
			HaveField("ObjectSelector.MatchLabels", Equal(map[string]string{"extensions.extensions.gardener.cloud/azure-cloud-provider": "true"})),
		)))
	})

	AfterEach(func() {
		Expect(running.Log()).NotTo(ContainSubstring("forbidden"))
	})
})
