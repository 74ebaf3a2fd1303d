package controllers_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("Image choice", func() {
	It("keeps the in-tree fork below outOfTreeSince, and moves over with an upgrade", func() {
		useExtension(sandbox.ExtensionOptions{ConfigFile: operatorConfig(`outOfTreeSince: "1.22"`)})
		old := Must(sb.StartShoot(ctx, sandbox.ShootOptions{Version: "1.21"}))
		DeferCleanup(old.Stop)
		DeferCleanup(old.StopResourceManager)
		f := newFixture("1.21.2")
		Expect(old.Attach(ctx, seed, f.Namespace)).To(Succeed())
		hasNodeManager := Exists[appsv1.DaemonSet](old.Client, "kube-system", linuxName)

		Expect(reconcileShoot(f).Images[ccmName].Reason).To(ContainSubstring("outOfTreeSince is 1.22"))
		fork := container(ccm(f).Spec.Template)
		Expect(fork.Image).To(Equal("eu.gcr.io/gardener-project/kubernetes/cloud-provider-azure:v1.21.12"))
		Expect(fork.Command).To(ContainElements("/azure-cloud-controller-manager", "--allocate-node-cidrs=true", "--port=0"))
		Expect(hasNodeManager()).To(BeFalse())
		Eventually(fetch).WithArguments(extension.MetricsAddress, "/metrics").Should(ContainSubstring(f.Namespace + `",still_running="",tag="v1.21.12",variant="InTree"} 1`))

		f.Shoot.Spec.Kubernetes.Version = "1.22.4"
		reconcileShoot(f)
		Expect(container(ccm(f).Spec.Template).Image).To(Equal(oldRegistry + "azure-cloud-controller-manager:v1.1.1"))
		Expect(hasNodeManager()).To(BeTrue())
	})

	Context("with an overwrite and pinnable versions", Ordered, func() {
		var f *sandbox.Fixture

		BeforeAll(func() {
			overwrite := Must(sb.WriteFile("overwrite.yaml", []byte("images:\n- name: cloud-controller-manager\n  repository: mirror.example.com/ccm\n")))
			useExtension(sandbox.ExtensionOptions{
				ConfigFile: operatorConfig("pinnableVersions: [v1.30.4]"),
				Env:        []string{"IMAGEVECTOR_OVERWRITE=" + overwrite},
			})
			f = newFixture("1.30.3")
		})

		It("applies the overwrite, and logs it", func() {
			reconcile(f)
			Expect(container(ccm(f).Spec.Template).Image).To(Equal("mirror.example.com/ccm:v1.30.15"))
			Expect(extension.Log()).To(MatchRegexp(`Applied image overwrite.*overwrite.yaml:2`))
		})

		It("follows a pin, from the same mirror", func() {
			f.SetRawSettings(settings(`"cloudControllerManager": {"version": "v1.30.4"}`))
			Expect(reconcile(f).Images[ccmName].Reason).To(ContainSubstring("pin"))
			Expect(container(ccm(f).Spec.Template).Image).To(Equal("mirror.example.com/ccm:v1.30.4"))
		})

		It("lets the pin lapse with an upgrade", func() {
			f.Shoot.Spec.Kubernetes.Version = "1.31.4"
			Expect(reconcile(f).Warnings).To(ConsistOf(ContainSubstring("the pin v1.30.4 has no effect")))
			Expect(container(ccm(f).Spec.Template).Image).To(Equal("mirror.example.com/ccm:v1.31.12"))
		})
	})
})
