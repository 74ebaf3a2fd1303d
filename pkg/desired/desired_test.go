package desired_test

import (
	"errors"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/cloudconfig"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

func writes(names ...string) types.GomegaMatcher {
	return WithTransform(func(outcome desired.Outcome) (written []string) {
		for _, write := range outcome.Write {
			written = append(written, write.Name)
		}
		return written
	}, HaveExactElements(names))
}

func refuses(reason string, proceeds bool) types.GomegaMatcher {
	return And(HaveField("Status.Refusal", reason), HaveField("Refusal", Not(BeEmpty())), HaveField("Proceeds", proceeds))
}

func waitsFor(what string) types.GomegaMatcher {
	return And(HaveField("Wait", ContainSubstring(what)), HaveField("FollowUp", BeNumerically("<=", time.Minute)))
}

var _ = Describe("A ControlPlane of a running shoot", func() {
	const typo = `"typo": true`
	var s *shoot

	BeforeEach(func() {
		s = newWorld().newShoot("1.31.4").reconcile()
		s.world.tick()
	})
	hibernate := func() { s.input.Shoot.Spec.Hibernation = &gardencorev1beta1.Hibernation{Enabled: new(true)} }
	sleep := func() { hibernate(); s.apiServers = 0 }
	all := []string{render.SeedConfiguration, render.Seed, render.Shoot}

	DescribeTable("decides",
		func(operation lifecycle.Operation, prepare func(), expected ...types.GomegaMatcher) {
			prepare()
			s.controlPlane.operation = operation
			Expect(s.decide(s.controlPlane)).To(And(expected...))
		},
		Entry("to write all, and to come back for nothing", lifecycle.Reconcile, func() {}, writes(all...), HaveField("FollowUp", BeZero())),
		Entry("to write nothing in a follow-up, although the vector has changed", lifecycle.FollowUp,
			func() { s.world.overwrite("v1.31.99", "cloud-controller-manager") }, writes(), HaveField("FollowUp", BeZero())),
		Entry("to come back while the API server of a hibernating shoot runs", lifecycle.Reconcile, hibernate,
			HaveField("Wait", ""), HaveField("FollowUp", 30*time.Second)),
		Entry("to keep coming back until then", lifecycle.FollowUp, hibernate, writes(), HaveField("FollowUp", 30*time.Second)),
		Entry("to scale down in a follow-up", lifecycle.FollowUp, sleep, writes(render.Seed), HaveField("FollowUp", BeZero())),

		Entry("to refuse wrong settings", lifecycle.Reconcile, func() { s.configure(typo) }, refuses("InvalidSettings", false), writes()),
		Entry("to go on with them in sleep", lifecycle.Reconcile, func() { s.configure(typo); sleep() }, refuses("InvalidSettings", true), writes(render.Seed)),
		Entry("to refuse while the operator's files are wrong", lifecycle.Reconcile, func() { s.world.operatorProblem = errors.New("wrong") },
			refuses("InvalidOperatorConfig", false), writes(), HaveField("Status.Images", HaveLen(2))),
		Entry("to leave wrong Windows settings to the Extension", lifecycle.Reconcile, func() { s.configure(windows("Other")) },
			writes(all...), HaveField("Refusal", BeNil()), HaveField("WindowsRefusal", HaveLen(1))),
		Entry("to put Windows off while the shoot does not answer", lifecycle.Restore, func() { s.configure(windows("HostProcess")).silent = true },
			writes(all...), HaveField("Wait", ""), HaveField("Status.Pending", HaveLen(2)), HaveField("FollowUp", 30*time.Second)),

		Entry("to wait for a ManagedResource that someone has deleted", lifecycle.Reconcile, func() { s.remove(desired.Removal{Name: render.Shoot}) },
			writes(render.SeedConfiguration, render.Seed), waitsFor(render.Shoot+" to be deleted")),
		Entry("not to wait for it in sleep", lifecycle.Reconcile, func() { s.remove(desired.Removal{Name: render.Shoot}); sleep() },
			HaveField("Wait", ""), HaveField("Status.Warnings", HaveLen(1))),
		Entry("to forget its images after a hand-back", lifecycle.FollowUp, func() { s.runProviderAzure() }, HaveField("Status.Images", BeEmpty())),

		Entry("to remove the shoot's objects before the seed's", lifecycle.Delete, func() {},
			HaveField("Remove", ConsistOf(desired.Removal{Name: render.Shoot})), waitsFor(render.Shoot), HaveField("Purge", false)),
		Entry("to keep them in a migration", lifecycle.Migrate, func() {}, HaveField("Remove", ConsistOf(desired.Removal{Name: render.Shoot, KeepObjects: true}))),
		Entry("to keep the certificates then", lifecycle.Migrate, sleep, HaveField("Remove", HaveLen(3)), HaveField("Certificates", BeEmpty())),
		Entry("to wait for nothing by force", lifecycle.ForceDelete, func() {},
			HaveField("Remove", HaveLen(3)), HaveField("Wait", ""), HaveField("Certificates", desired.DeleteAllCertificates)),
	)

	Context("that sleeps with refused settings", func() {
		BeforeEach(func() { s.hibernate().configure(typo).world.tick() })

		cloudConfig := func() *corev1.Secret { return s.held(render.SeedConfiguration)[0].(*corev1.Secret) }

		It("follows new credentials and every Secret that is renamed, and keeps all else", func() {
			before, others := cloudConfig().Name, managedresource.Checksum(s.held(render.Seed)[1:])
			s.input.Credentials.Data["clientSecret"] = []byte("new")
			s.input.ClusterAnnotations = map[string]string{"generic-token-kubeconfig.secret.gardener.cloud/name": "generic-token-kubeconfig-new"}
			s.certificate = render.ServerCertificate + "-new"
			s.reconcile()

			Expect(cloudconfig.Parse(cloudConfig().Data[cloudconfig.SecretKey])).To(HaveField("ClientSecret", "new"))
			Expect(s.controllerManager().Annotations).To(And(
				ContainElements(cloudConfig().Name, "generic-token-kubeconfig-new", s.certificate), Not(ContainElement(before))))
			Expect(managedresource.Checksum(s.held(render.Seed)[1:])).To(Equal(others))
		})

		It("writes nothing while nothing changes", func() {
			Expect(s.request(s.controlPlane, lifecycle.Reconcile)).To(writes())
		})

		It("does not switch to workload identity, whose token the pods do not mount", func() {
			s.input.Credentials.Labels = map[string]string{"security.gardener.cloud/purpose": "workload-identity-token-requestor"}
			s.input.Credentials.Data["token"] = []byte("token")
			delete(s.input.Credentials.Data, "clientSecret")

			Expect(s.request(s.controlPlane, lifecycle.Reconcile)).To(And(writes(), HaveField("Status.Warnings", ContainElement(ContainSubstring("changes the pods")))))
		})
	})
})
