package qualification_test

import (
	"context"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	cloudproviderapi "k8s.io/cloud-provider/api"
	nodehelpers "k8s.io/cloud-provider/node/helpers"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/qualify"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnmservice"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/nodecontroller"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// One server serves all specs of a minor, so they run in order: those that store nothing come first, and those that
// break something last.
var _ = Describe("Kubernetes", func() {
	for _, minor := range withServer {
		Describe(minor.String(), Ordered, ContinueOnFailure, func() {
			shoot := &minorUnderTest{minor: minor}
			newest := minor == withServer[len(withServer)-1]
			BeforeAll(func(ctx context.Context) { shoot.shootServer = startShootServer(ctx, minor) })

			shoot.acceptsObjects()
			if newest {
				shoot.objectsToPlantedFields()
			}
			for _, windows := range []shootv1alpha1.WindowsMode{"", shootv1alpha1.WindowsModeHostProcess, shootv1alpha1.WindowsModeService} {
				if c, ok := firstCase(minor, windows); ok {
					shoot.initialisesNode(c)
				}
			}
			Describe("under the cloud-controller-manager's permissions", func() {
				shoot.runsControllers()
				if newest {
					shoot.usesEveryPermission()
					shoot.missesPlantedVerbs()
				}
			})
		})
	}
})

// firstCase returns the plainest shoot with a Windows variant, unless the minor cannot have it.
func firstCase(minor release.Minor, windows shootv1alpha1.WindowsMode) (qualify.Case, bool) {
	for _, c := range qualify.Cases(operator) {
		if c.Kubernetes.Minor == minor && c.Windows == windows {
			_, err := qualify.Render(operator, c.Input())
			return c, err == nil
		}
	}
	return qualify.Case{}, false
}

type minorUnderTest struct {
	*shootServer
	minor release.Minor
}

func (m *minorUnderTest) objects() []component.Object {
	return objectsIn(toShoot, plainOutput(m.minor))
}

func (m *minorUnderTest) acceptsObjects() {
	It("accepts the shoot's objects of every case strictly, with no warning and no dropped field", func(ctx context.Context) {
		var definitions, others []component.Object
		for _, object := range objectsIn(toShoot, outputsFor(m.minor)...) {
			if _, ok := object.(*apiextensionsv1.CustomResourceDefinition); ok {
				definitions = append(definitions, object)
			} else {
				others = append(others, object)
			}
		}
		for _, definition := range distinct(definitions...) {
			Expect(objections(ctx, m.APIServer, []*unstructured.Unstructured{definition})).To(BeEmpty())
			Expect(m.InstallCRDs(ctx, named[*apiextensionsv1.CustomResourceDefinition](definitions, definition.GetName()))).To(Succeed())
		}
		Expect(objections(ctx, m.APIServer, distinct(others...))).To(BeEmpty())
	})
}

func (m *minorUnderTest) initialisesNode(c qualify.Case) {
	name := "linux"
	if c.Windows != "" {
		name = strings.ToLower(string(c.Windows))
	}
	It("lets upstream's node controller initialise a "+name+" node, with only that variant's credentials", func(ctx context.Context) {
		input := c.Input()
		input.Shoot.Status.AdvertisedAddresses[0].URL = m.URL
		objects := objectsIn(toShoot, Must(qualify.Render(operator, input)))
		m.apply(ctx, objects...)
		confined := m.minor >= release.NodeConfinement

		var (
			machine *host
			args    []string
		)
		switch c.Windows {
		case shootv1alpha1.WindowsModeHostProcess:
			machine = joinHost(ctx, m.APIServer, name, corev1.Windows)
			args = machine.startPod(ctx, named[*appsv1.DaemonSet](objects, "cloud-node-manager-windows"))
		case shootv1alpha1.WindowsModeService:
			machine = joinHost(ctx, m.APIServer, name, corev1.Windows)
			Expect(client.IgnoreAlreadyExists(m.Client.Create(ctx, cnmservice.Admissions(name)))).To(Succeed())
			args = machine.startService(ctx, confined)
		default:
			machine = joinHost(ctx, m.APIServer, name, corev1.Linux)
			args = machine.startPod(ctx, named[*appsv1.DaemonSet](objects, "cloud-node-manager"))
		}
		config := nodecontroller.Configure(args)

		if confined {
			By("waiting until the admission policy is in force")
			other := joinHost(ctx, m.APIServer, name+"-other", corev1.OSName(machine.node.Labels[corev1.LabelOSStable]))
			Eventually(func() error {
				_, err := config.Client.CoreV1().Nodes().Patch(ctx, other.node.Name, types.MergePatchType, []byte("{}"), metav1.PatchOptions{})
				return err
			}).Should(MatchError(ContainSubstring("may change only the Node that its token is bound to")))
		}

		machine.runNodeController(config)
		machine.awaitInitialisation()
		Expect(m.denied()).To(BeEmpty())
	})
}

func (m *minorUnderTest) runsControllers() {
	var manager *controllerManager
	BeforeAll(func(ctx context.Context) {
		m.apply(ctx, m.objects()...)
		manager = runControllerManager(controllerManagerArgs(plainOutput(m.minor)), m.newAccount(ctx, "cloud-controller-manager"))
	})
	addNode := func(ctx context.Context, name, podNetwork string, ready corev1.ConditionStatus) func() (*corev1.Node, error) {
		Expect(m.Client.Create(ctx, &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: name},
			Spec:       corev1.NodeSpec{ProviderID: providerID(name), PodCIDR: podNetwork},
			Status:     corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: ready}}},
		})).To(Succeed())
		return Getter[corev1.Node](m.Client, "", name)
	}

	It("the service controller gives the egress Services an address, and releases one", func(ctx context.Context) {
		for _, name := range []string{"allow-tcp-egress", "allow-udp-egress"} {
			Eventually(Getter[corev1.Service](m.Client, metav1.NamespaceSystem, name)).Should(And(
				HaveField("Status.LoadBalancer.Ingress", ConsistOf(HaveField("IP", loadBalancerIP))),
				HaveField("Finalizers", ConsistOf("service.kubernetes.io/load-balancer-cleanup")),
			))
		}
		Expect(m.Client.Delete(ctx, &corev1.Service{ObjectMeta: inSystem("allow-udp-egress")})).To(Succeed())
		Eventually(Exists[corev1.Service](m.Client, metav1.NamespaceSystem, "allow-udp-egress")).Should(BeFalse())
	})

	It("the route controller makes a node's network available", func(ctx context.Context) {
		Eventually(addNode(ctx, "routed", "100.96.1.0/24", corev1.ConditionTrue)).Should(HaveField("Status.Conditions",
			ContainElement(And(HaveField("Type", corev1.NodeNetworkUnavailable), HaveField("Status", corev1.ConditionFalse)))))
		Expect(manager.ListRoutes(ctx, "shoot--qualify--case")).To(ConsistOf(HaveField("DestinationCIDR", "100.96.1.0/24")))
	})

	It("the node lifecycle controller deletes the Node of a deleted machine, and taints that of a stopped one", func(ctx context.Context) {
		addNode(ctx, "deleted", "", corev1.ConditionUnknown)
		stopped := addNode(ctx, "stopped", "", corev1.ConditionUnknown)
		Eventually(Exists[corev1.Node](m.Client, "", "deleted")).Should(BeFalse())
		Eventually(stopped).Should(HaveField("Spec.Taints", ContainElement(HaveField("Key", cloudproviderapi.TaintNodeShutdown))))

		By("tainting it as out of service, as the provider does next")
		Expect(nodehelpers.AddOrUpdateTaintOnNode(manager.client, "stopped", &corev1.Taint{Key: corev1.TaintNodeOutOfService, Effect: corev1.TaintEffectNoExecute})).To(Succeed())
	})

	It("the metrics port asks the API server who may scrape it", func(ctx context.Context) {
		scraper, stranger := m.newAccount(ctx, "scraper"), m.newAccount(ctx, "stranger")
		Expect(m.Client.Create(ctx, &rbacv1.ClusterRoleBinding{
			ObjectMeta: metav1.ObjectMeta{Name: "scraper"},
			RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "system:monitoring"},
			Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: metav1.NamespaceSystem, Name: "scraper"}},
		})).To(Succeed())
		m.apply(ctx)

		Eventually(manager.get).WithArguments(ctx, "/metrics", scraper.Config.BearerToken).Should(Equal(http.StatusOK))
		Expect(manager.get(ctx, "/metrics", stranger.Config.BearerToken)).To(Equal(http.StatusForbidden))
		Expect(manager.get(ctx, "/healthz", "")).To(Equal(http.StatusOK))
	})

	It("no request is denied", func() {
		Eventually(m.allowed).Should(ContainElements("cloud-controller-manager create events", "azure-cloud-provider create events"))
		Expect(m.audit.UnexpectedDenials()).To(BeEmpty())
	})
}

// newAccount does what Gardener's token requestor does.
func (m *minorUnderTest) newAccount(ctx context.Context, name string) *sandbox.User {
	GinkgoHelper()
	Expect(m.Client.Create(ctx, &corev1.ServiceAccount{ObjectMeta: inSystem(name)})).To(Succeed())
	return Must(m.ServiceAccountUser(ctx, metav1.NamespaceSystem, name))
}
