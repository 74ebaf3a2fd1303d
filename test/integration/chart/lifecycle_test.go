package chart_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

const windowsDaemonSet = "cloud-node-manager-windows"

var _ = DescribeTableSubtree("A shoot's life with only the chart's permissions", func(mode, shootName string) {
	var (
		owner   = mode == "Owner"
		proxy   *sandbox.Proxy
		leader  *pod
		shoot   *sandbox.Shoot
		fixture *sandbox.Fixture
	)

	// step ends at the first forbidden request, which the extension would retry for ever.
	step := func(text string, body func(context.Context)) {
		It(text, Offset(1), func(specCtx context.Context) {
			ctx, cancel := context.WithCancelCause(specCtx)
			defer cancel(nil)
			proxy.SetHooks(sandbox.Hooks{After: func(r sandbox.Request) {
				if r.Status == http.StatusForbidden {
					cancel(fmt.Errorf("forbidden: %s", r))
				}
			}})
			DeferCleanup(func() { Expect(forbidden(proxy)).To(BeEmpty()) })
			body(ctx)
		})
	}
	reconcile := func(ctx context.Context) {
		GinkgoHelper()
		Expect(fixture.Reconcile(ctx)).To(Succeed())
		Expect(seed.WaitApplied(ctx, fixture.Namespace)).To(Succeed())
	}
	windowsImage := func() string {
		return Get[appsv1.DaemonSet](shoot.Client, "kube-system", windowsDaemonSet).Spec.Template.Spec.Containers[0].Image
	}
	ccm := func() *appsv1.Deployment {
		return Get[appsv1.Deployment](seed.Client, fixture.Namespace, "cloud-controller-manager")
	}
	resources := func(ctx context.Context, f *sandbox.Fixture) ([]resourcesv1alpha1.ManagedResource, error) {
		list := &resourcesv1alpha1.ManagedResourceList{}
		err := seed.Client.List(ctx, list, client.InNamespace(f.Namespace))
		return list.Items, err
	}
	heartbeat := func() (*coordinationv1.Lease, error) {
		return Getter[coordinationv1.Lease](seed.Client, namespace, "gardener-extension-heartbeat")()
	}

	BeforeAll(func(ctx context.Context) {
		shoot = Must(sb.StartShoot(ctx, sandbox.ShootOptions{Name: shootName}))
		fixture = seed.NewFixture(shootName, "1.33.4")
		fixture.AddOn = !owner
		fixture.SetWindowsMode("HostProcess")
		Expect(shoot.Attach(ctx, seed.Seed, fixture.Namespace)).To(Succeed())
		DeferCleanup(shoot.StopResourceManager)

		forgetAcceptedFiles(ctx)
		install(ctx, "mode: "+mode)
		proxy = Must(seed.StartProxy())
		leader = startPod(ctx, proxy)
		DeferCleanup(func() { leader.Stop() })
	})

	step("creates a shoot with Windows nodes", func(ctx context.Context) {
		reconcile(ctx)

		Expect(windowsImage()).To(MatchRegexp(`^mcr\.microsoft\.com/.*:v1\.33\.`))
		Expect(Exists[appsv1.Deployment](seed.Client, fixture.Namespace, "cloud-controller-manager")()).To(Equal(owner))
		Expect(Exists[appsv1.DaemonSet](shoot.Client, "kube-system", "cloud-node-manager")()).To(Equal(owner))
		Eventually(ctx, func() ([]eventsv1.Event, error) {
			list := &eventsv1.EventList{}
			err := seed.Client.List(ctx, list, client.InNamespace(fixture.Namespace))
			return list.Items, err
		}).Should(ContainElement(HaveField("Reason", "Updated")))
	})

	step("hands the lead and the heartbeat to a pod with the manual's values", func(ctx context.Context) {
		values, _ := documentedValues()
		install(ctx, "mode: "+mode, values)
		previous := leader
		DeferCleanup(previous.Stop)
		leader = startPod(ctx, proxy)
		Expect(previous.leads(ctx)).To(BeTrue())
		Expect(leader.leads(ctx)).To(BeFalse())

		before := Must(heartbeat())
		previous.Stop()
		Eventually(ctx, leader.leads).Should(BeTrue())
		Eventually(ctx, heartbeat).ShouldNot(HaveField("Spec.RenewTime", before.Spec.RenewTime))
	})

	step("upgrades it to the operator's images", func(ctx context.Context) {
		fixture.Shoot.Spec.Kubernetes.Version = "1.34.3"
		if owner {
			fixture.SetRawSettings(`{"apiVersion": "azure-cloud-provider.extensions.gardener.cloud/v1alpha1", "kind": "ShootConfig",
				"cloudControllerManager": {"version": "v1.34.13"}, "cloudNodeManager": {"windows": {"mode": "HostProcess"}}}`)
		}
		reconcile(ctx)

		Expect(windowsImage()).To(HavePrefix("registry.example.com/azure/cloud-node-manager:v1.34."))
		if owner {
			Expect(ccm().Spec.Template.Spec.Containers[0].Image).To(Equal("registry.example.com/azure/cloud-controller-manager:v1.34.13"))
			Expect(string(Must(fixture.ControlPlane().Get(ctx)).Status.ProviderStatus.Raw)).NotTo(ContainSubstring("warnings"))
		}
	})

	step("follows new credentials, if it is the owner", func(ctx context.Context) {
		writes := len(proxy.Writes())
		fixture.Credentials.Data["clientSecret"] = []byte("another-made-up-secret")
		reconcile(ctx)

		if owner {
			objects := Must(seed.ManagedObjects(ctx, fixture.Namespace, "extension-controlplane-configuration-seed"))
			cloudConfig := only[*corev1.Secret](objects)
			Expect(cloudConfig.Data).To(ContainElement(ContainSubstring("another-made-up-secret")))
			Expect(ccm().Spec.Template.Annotations).To(ContainElement(cloudConfig.Name))
		} else {
			Expect(proxy.Writes()[writes:]).To(HaveEach(HaveField("Resource", "extensions")))
		}
	})

	step("hibernates it", func(ctx context.Context) {
		fixture.SetHibernation(true)
		reconcile(ctx)

		if owner {
			Eventually(ctx, ccm).Should(HaveField("Spec.Replicas", HaveValue(BeZero())))
		}
	})

	step("wakes it", func(ctx context.Context) {
		fixture.SetHibernation(false)
		reconcile(ctx)

		if owner {
			Expect(ccm().Spec.Replicas).To(HaveValue(BeEquivalentTo(1)))
		}
	})

	step("migrates and restores it, and its Windows nodes keep their DaemonSet", func(ctx context.Context) {
		before := Get[appsv1.DaemonSet](shoot.Client, "kube-system", windowsDaemonSet)
		Expect(fixture.Migrate(ctx)).To(Succeed())
		Eventually(ctx, resources).WithArguments(fixture).Should(BeEmpty())

		Expect(fixture.Restore(ctx)).To(Succeed())
		Expect(seed.WaitApplied(ctx, fixture.Namespace)).To(Succeed())
		Expect(Get[appsv1.DaemonSet](shoot.Client, "kube-system", windowsDaemonSet).UID).To(Equal(before.UID))
	})

	step("deletes it", func(ctx context.Context) {
		Expect(fixture.Delete(ctx)).To(Succeed())

		Expect(Exists[appsv1.DaemonSet](shoot.Client, "kube-system", windowsDaemonSet)()).To(BeFalse())
		Eventually(ctx, resources).WithArguments(fixture).Should(BeEmpty())
	})

	step("repairs, and deletes by force, a shoot with the Windows service whose API server never came up", func(ctx context.Context) {
		const accessSecret = "shoot-access-cloud-node-manager-windows-agent"
		stuck := seed.NewFixture(shootName+"-stuck", "1.34.3")
		stuck.AddOn = !owner
		stuck.SetWindowsMode("Service")
		stuck.Shoot.Status.AdvertisedAddresses = nil
		Expect(stuck.Sync(ctx)).To(Succeed())
		Expect(seed.Client.Create(ctx, &extensionsv1alpha1.DNSRecord{
			ObjectMeta: metav1.ObjectMeta{Namespace: stuck.Namespace, Name: stuck.Shoot.Name + "-internal"},
			Spec:       extensionsv1alpha1.DNSRecordSpec{Name: "api.internal.example.com", RecordType: "A", Values: []string{"192.0.2.1"}},
		})).To(Succeed())
		Expect(stuck.Reconcile(ctx)).To(Succeed())

		Change(seed.Client, stuck.Namespace, accessSecret, func(secret *corev1.Secret) {
			secret.Annotations = nil
		})
		Expect(stuck.Reconcile(ctx)).To(Succeed())
		Expect(Get[corev1.Secret](seed.Client, stuck.Namespace, accessSecret).Annotations).NotTo(BeEmpty())

		stuck.MarkForceDeleted()
		stuck.Credentials = nil
		Expect(stuck.Delete(ctx)).To(Succeed())
		Eventually(ctx, resources).WithArguments(stuck).Should(BeEmpty())
	})

	step("has needed what the chart grants", func(context.Context) {
		// An event is patched only when it repeats, and an informer lists only where the server cannot stream.
		// A Node is read only for a pod that is not ready.
		Expect(unusedGrants(proxy.Requests())).NotTo(ContainElement(Not(BeElementOf(
			"patch events", "get nodes", "list clusters", "list extensions", "list controlplanes",
		))))
	})
},
	Entry("as an add-on", Ordered, "AddOn", "add-on"),
	Entry("as the owner", Ordered, "Owner", "owner"),
)

func forbidden(proxy *sandbox.Proxy) []sandbox.Request {
	return slices.DeleteFunc(proxy.Requests(), func(r sandbox.Request) bool { return r.Status != http.StatusForbidden })
}
