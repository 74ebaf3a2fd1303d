package windows_test

import (
	"context"
	"encoding/json"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnmservice"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/windows"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/ccmctltest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// register creates a Node, which belongs to no pool if that is empty.
func (l *landscape) register(ctx context.Context, name string, os corev1.OSName, pool string, reports bool) {
	GinkgoHelper()
	node := sandbox.NewNode(name, os)
	if pool != "" {
		node.Labels["worker.gardener.cloud/pool"] = pool
	}
	if reports {
		node.Annotations = map[string]string{agentapi.ReportAnnotation: agentapi.Report{}.Encode()}
	}
	Expect(l.Client.Create(ctx, node)).To(Succeed())
}

func (l *landscape) nodeNames(ctx context.Context) (names []string, err error) {
	var nodes corev1.NodeList
	err = l.Client.List(ctx, &nodes)
	for _, node := range nodes.Items {
		names = append(names, node.Name)
	}
	return names, err
}

func (l *landscape) status() (status shootv1alpha1.Status) {
	GinkgoHelper()
	extension := Get[extensionsv1alpha1.Extension](l.seed.Client, l.fixture.Namespace, shootv1alpha1.ExtensionType)
	Expect(json.Unmarshal(extension.Status.ProviderStatus.Raw, &status)).To(Succeed())
	return status
}

// openToAll puts back what the first release wrote for a shoot without a list of nodes.
func (l *landscape) openToAll(ctx context.Context) {
	GinkgoHelper()
	stored := Must(l.seed.ManagedObjects(ctx, l.fixture.Namespace, render.ShootWindows))
	sandbox.Find[*rbacv1.RoleBinding](stored, cnmservice.ListedHosts).Subjects = []rbacv1.Subject{{APIGroup: rbacv1.GroupName, Kind: "Group", Name: "system:nodes"}}
	var objects []component.Object
	for _, object := range stored {
		objects = append(objects, object)
	}
	secret := managedresource.Secret(l.fixture.Namespace, render.ShootWindows, objects)
	Expect(client.IgnoreAlreadyExists(l.seed.Client.Create(ctx, secret))).To(Succeed())
	Change(l.seed.Client, l.fixture.Namespace, render.ShootWindows, func(resource *resourcesv1alpha1.ManagedResource) {
		resource.Spec.SecretRefs = []corev1.LocalObjectReference{{Name: secret.Name}}
		resource.Annotations[managedresource.AnnotationSecret] = secret.Name
		resource.Annotations[managedresource.AnnotationChecksum] = managedresource.Checksum(objects)
	})
}

var _ = Describe("The hosts of a shoot in Service mode", Ordered, func() {
	var (
		l        *landscape
		kubelets = map[string]*sandbox.User{}
		everyone = []string{"linux-1", "pooled", "silent", "win-1", "win-2"}
	)
	// readers returns the hosts whose kubelets the API server gives the agents' token.
	readers := func() (hosts []string, err error) {
		for _, host := range everyone {
			if _, err := Getter[corev1.Secret](kubelets[host].Client, metav1.NamespaceSystem, agentapi.TokenSecret)(); err == nil {
				hosts = append(hosts, host)
			} else if !apierrors.IsForbidden(err) {
				return nil, err
			}
		}
		return hosts, nil
	}
	reconcile := func(ctx context.Context, nodes ...string) {
		GinkgoHelper()
		l.fixture.SetWindowsMode(shootv1alpha1.WindowsModeService)
		l.fixture.Settings.CloudNodeManager.Windows.Nodes = nodes
		Expect(l.fixture.Reconcile(ctx)).To(Succeed())
		Eventually(l.status).Should(HaveField("Pending", BeEmpty()))
		Expect(l.seed.WaitApplied(ctx, l.fixture.Namespace, render.ShootWindows)).To(Succeed())
	}
	admit := func(host string) {
		GinkgoHelper()
		Expect(l.windowsCommand("join", host, "--admit-only")).To(HaveField("Code", 0))
	}
	forgetAdmissions := func(ctx context.Context) {
		GinkgoHelper()
		Expect(l.Client.Delete(ctx, cnmservice.Admissions())).To(Succeed())
	}
	migrate := func(ctx context.Context, name string) {
		GinkgoHelper()
		Expect(l.fixture.Migrate(ctx)).To(Succeed())
		arrived := l.seed.NewFixture(name, l.fixture.Shoot.Spec.Kubernetes.Version)
		arrived.AddOn, arrived.Settings, arrived.State = true, l.fixture.Settings, l.fixture.State
		l.fixture = arrived
		Expect(l.Attach(ctx, l.seed, arrived.Namespace)).To(Succeed())
		Expect(arrived.Restore(ctx)).To(Succeed())
		Eventually(l.status).Should(HaveField("Pending", BeEmpty()))
		Expect(l.seed.WaitApplied(ctx, arrived.Namespace, render.ShootWindows)).To(Succeed())
	}

	BeforeAll(func(ctx context.Context) {
		l = startLandscape(ctx, "hosts", "1.36", nil)
		for _, host := range everyone {
			kubelets[host] = Must(l.NewUser("system:node:"+host, "system:nodes"))
		}
		l.register(ctx, "linux-1", corev1.Linux, "", true)
		l.register(ctx, "pooled", corev1.Windows, "a", true)
		l.register(ctx, "silent", corev1.Windows, "", false)
		l.register(ctx, "win-1", corev1.Windows, "", true)
	})

	It("cannot read the agents' token until ccmctl windows join admits them", func(ctx context.Context) {
		reconcile(ctx)
		Expect(readers()).To(BeEmpty())

		Expect(l.windowsCommand("join", "win-2", "--output-dir", GinkgoT().TempDir())).To(HaveField("Code", 0))
		reconcile(ctx)
		Eventually(readers).Should(ConsistOf("win-2"))
		Expect(ccmctltest.Run("doctor", "--kubeconfig", l.Kubeconfig).Stdout).To(ContainSubstring("ccmctl windows join win-1 --admit-only"))
	})

	It("are admitted once if all kubelets had access, where they are of no pool and report", func(ctx context.Context) {
		l.openToAll(ctx)
		Eventually(readers).Should(ConsistOf(everyone))
		reconcile(ctx)
		Eventually(readers).Should(ConsistOf("win-1", "win-2"))

		Change(l.Client, "", "silent", func(node *corev1.Node) {
			node.Annotations = map[string]string{agentapi.ReportAnnotation: agentapi.Report{}.Encode()}
		})
		reconcile(ctx)
		Expect(admitted(l.APIServer)).To(ConsistOf("win-1", "win-2"))
		Change(l.Client, "", "silent", func(node *corev1.Node) { node.Annotations = nil })
	})

	It("stay admitted through a migration", func(ctx context.Context) {
		migrate(ctx, "hosts-moved")
		Expect(readers()).To(ConsistOf("win-1", "win-2"))
	})

	It("are admitted on the new seed if all kubelets had access on the old one", func(ctx context.Context) {
		forgetAdmissions(ctx)
		l.openToAll(ctx)
		Eventually(readers).Should(ConsistOf(everyone))
		migrate(ctx, "hosts-moved-again")
		Eventually(readers).Should(ConsistOf("win-1"))
	})

	It("lose their Nodes when the shoot goes into hibernation, but not the admission that was still due", func(ctx context.Context) {
		forgetAdmissions(ctx)
		l.openToAll(ctx)
		Eventually(readers).Should(ConsistOf(everyone))

		// gardenlet stops the API server only once no Node is left.
		l.fixture.SetHibernation(true)
		Must(l.fixture.Extension().Reconcile(ctx))
		Eventually(l.nodeNames).WithContext(ctx).Should(ConsistOf("linux-1", "pooled"))
		Eventually(readers).Should(ConsistOf("win-1"))

		By("registering a kubelet that restarts meanwhile")
		l.register(ctx, "win-2", corev1.Windows, "", false)
		Eventually(l.nodeNames).WithContext(ctx).Should(ConsistOf("linux-1", "pooled"))
		Expect(l.fixture.Hibernate(ctx)).To(Succeed())
	})

	It("are named in the status after the wake-up, until they are back", func(ctx context.Context) {
		Expect(l.fixture.WakeUp(ctx)).To(Succeed())
		Expect(l.status().WindowsHostsToRestart).To(Equal([]string{"silent", "win-1", "win-2"}))
		Expect(readers()).To(ConsistOf("win-1"))

		l.register(ctx, "win-1", corev1.Windows, "", true)
		Eventually(l.status).Should(HaveField("WindowsHostsToRestart", ConsistOf("silent", "win-2")))

		By("moving the shoot, whose status stays behind")
		migrate(ctx, "hosts-moved-last")
		Expect(l.status().WindowsHostsToRestart).To(ConsistOf("silent", "win-2"))

		l.register(ctx, "win-2", corev1.Windows, "", false)
		l.register(ctx, "silent", corev1.Windows, "", false)
		Eventually(l.status).Should(HaveField("WindowsHostsToRestart", BeEmpty()))
		Expect(Exists[corev1.ConfigMap](l.Client, metav1.NamespaceSystem, windows.AbsentHosts)()).To(BeFalse())
	})

	It("lose their admission for good when the Shoot lists its nodes", func(ctx context.Context) {
		reconcile(ctx, "win-2")
		Eventually(readers).Should(ConsistOf("win-2"))
		reconcile(ctx)
		Eventually(readers).Should(BeEmpty())
	})

	It("lose it too when Service mode ends", func(ctx context.Context) {
		admit("win-1")
		Eventually(readers).Should(ConsistOf("win-1"))

		l.fixture.SetRawSettings("")
		Expect(l.fixture.Reconcile(ctx)).To(Succeed())
		Expect(Exists[rbacv1.RoleBinding](l.Client, metav1.NamespaceSystem, cnmservice.AdmittedHosts)()).To(BeFalse())
	})

	It("keep their Nodes in a hibernation while Windows is off", func(ctx context.Context) {
		l.fixture.Settings = &shootv1alpha1.ShootConfig{}
		l.fixture.SetHibernation(true)
		Must(l.fixture.Extension().Reconcile(ctx))
		Expect(l.nodeNames(ctx)).To(ConsistOf(everyone))
	})

	It("lose their Nodes in the shoot's deletion if they are powered off", func(ctx context.Context) {
		l.fixture.SetHibernation(false)
		l.turnOn(ctx, shootv1alpha1.WindowsModeHostProcess)
		for _, host := range []string{"linux-1", "pooled", "silent"} {
			l.powerOff(ctx, host)
		}
		Expect(l.fixture.Delete(ctx)).To(Succeed())
		Expect(l.nodeNames(ctx)).To(ConsistOf("linux-1", "pooled", "win-1", "win-2"))
	})
})
