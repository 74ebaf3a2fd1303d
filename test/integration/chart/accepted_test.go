package chart_test

import (
	"context"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/seed/accepted"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/ccmctltest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

func forgetAcceptedFiles(ctx context.Context) {
	GinkgoHelper()
	record := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: accepted.ConfigMapName}}
	Expect(client.IgnoreNotFound(seed.Client.Delete(ctx, record))).To(Succeed())
}

var _ = Describe("A mistake that only the program sees", Ordered, func() {
	const (
		retire = "config: {retireRemedyController: true}"
		good   = "imageVectorOverwrite: {images: [{name: cloud-controller-manager, repository: accepted.example/ccm}]}"
	)
	var (
		proxy   *sandbox.Proxy
		leader  *pod
		fixture *sandbox.Fixture
	)
	status := func() ccmctltest.Outcome {
		return ccmctltest.Run("status", "--kubeconfig", seed.Kubeconfig, "-n", fixture.Namespace)
	}
	files := func() string {
		_, verdict, _ := strings.Cut(strings.SplitN(status().Stdout, "\n", 2)[0], ", files ")
		return verdict
	}
	restart := func(ctx context.Context) {
		GinkgoHelper()
		if leader != nil {
			leader.Stop()
		}
		proxy = Must(seed.StartProxy())
		leader = startPod(ctx, proxy)
		Eventually(ctx, leader.leads).Should(BeTrue())
	}
	reconciles := func(ctx context.Context) {
		GinkgoHelper()
		Must(fixture.ControlPlane().Reconcile(ctx))
		objects := Must(seed.ManagedObjects(ctx, fixture.Namespace, "extension-controlplane-seed"))
		Expect(only[*appsv1.Deployment](objects).Spec.Template.Spec.Containers[0].Image).To(HavePrefix("accepted.example/ccm:"))
	}

	BeforeAll(func(ctx context.Context) {
		forgetAcceptedFiles(ctx)
		fixture = seed.NewFixture("typo", "1.31.4")
		install(ctx, "mode: Owner", retire, good)
		restart(ctx)
		DeferCleanup(func() { leader.Stop() })
		reconciles(ctx)
		Eventually(status).Should(HaveField("Stdout", HavePrefix("azure-1: extension "+strings.TrimSpace(read("VERSION"))+", mode Owner, files Accepted\n")))
	})

	It("is not called accepted while the old pods lead", func(ctx context.Context) {
		install(ctx, "mode: Owner", refusedByProgram)
		Expect(files()).To(Equal("Unknown"))
	})

	It("fails no shoot, also after a restart, and is reported", func(ctx context.Context) {
		for range 2 {
			restart(ctx)
			reconciles(ctx)
			Expect(leader.metrics(ctx)).To(ContainSubstring("config_refused 1"))
		}
		Eventually(files).Should(Equal("LastAccepted"))
		Expect(status().Stderr).To(MatchRegexp("azure-1 has refused its files, and goes on with the last accepted ones: .*v1.35.2 may serve only"))
	})

	It("leaves out the work whose rights have gone with it", func() {
		Expect(leader.Log()).To(ContainSubstring("Not retiring the remedy controller"))
		Expect(forbidden(proxy)).To(BeEmpty())
	})

	It("keeps that work while the rights stay", func(ctx context.Context) {
		install(ctx, "mode: Owner", retire, refusedByProgram)
		restart(ctx)
		Expect(leader.Log()).To(And(ContainSubstring("Going on with the last accepted files"), Not(ContainSubstring("Not retiring"))))
	})

	It("refuses every shoot in another mode, and keeps the files for the way back", func(ctx context.Context) {
		install(ctx, "mode: AddOn", refusedByProgram)
		restart(ctx)
		Eventually(files).Should(Equal("Refused"))
		Expect(leader.Log()).To(ContainSubstring("Refusing every shoot"))

		install(ctx, "mode: Owner", refusedByProgram)
		restart(ctx)
		reconciles(ctx)
	})

	It("makes a pod start again that comes to lead after other files were accepted", func(ctx context.Context) {
		follower := startPod(ctx, proxy)
		DeferCleanup(follower.Stop)
		Eventually(files).Should(Equal("LastAccepted"))
		Change(seed.Client, namespace, accepted.ConfigMapName, func(record *corev1.ConfigMap) {
			record.BinaryData["overwrite.yaml"] = []byte("images: [{name: cloud-controller-manager, tga: what-an-earlier-release-took}]")
		})
		leader.Stop()
		Eventually(follower.Log).Should(ContainSubstring("Exiting, to start again"))
	})

	It("refuses every shoot if this release refuses the last accepted files too", func(ctx context.Context) {
		restart(ctx)
		Eventually(files).Should(Equal("Refused"))
		_, err := fixture.ControlPlane().Reconcile(ctx)
		Expect(err).To(MatchError(ContainSubstring("v1.35.2 may serve only")))
	})

	It("is over once it is corrected", func(ctx context.Context) {
		install(ctx, "mode: Owner", good)
		restart(ctx)
		Eventually(files).Should(Equal("Accepted"))
		Expect(leader.metrics(ctx)).To(ContainSubstring("config_refused 0"))
		Expect(fixture.Delete(ctx)).To(Succeed())
	})
})
