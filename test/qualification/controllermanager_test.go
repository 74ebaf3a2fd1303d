package qualification_test

import (
	"context"
	"crypto/rand"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"k8s.io/client-go/tools/record"
	cloudprovider "k8s.io/cloud-provider"
	"k8s.io/cloud-provider/controllers/nodelifecycle"
	"k8s.io/cloud-provider/controllers/route"
	"k8s.io/cloud-provider/controllers/service"
	"k8s.io/cloud-provider/fake"
	"k8s.io/cloud-provider/names"
	controllermetrics "k8s.io/component-base/metrics/prometheus/controllers"
	controllermanager "k8s.io/controller-manager/app"
	"k8s.io/controller-manager/pkg/healthz"
	ccmconfig "sigs.k8s.io/cloud-provider-azure/cmd/cloud-controller-manager/app/config"
	"sigs.k8s.io/cloud-provider-azure/pkg/consts"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/kubelet"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/qualification/upstream"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

const loadBalancerIP = "192.0.2.10"

// cloud stands in for the Azure provider, and asks of the API server what that does. A machine's name tells its fate.
type cloud struct {
	*fake.Cloud
	client   kubernetes.Interface
	recorder record.EventRecorder
}

func (c *cloud) LoadBalancer() (cloudprovider.LoadBalancer, bool) { return c, true }
func (c *cloud) Instances() (cloudprovider.Instances, bool)       { return c, true }

func (c *cloud) InstanceExistsByProviderID(_ context.Context, id string) (bool, error) {
	return id != providerID("deleted"), nil
}

func (c *cloud) InstanceShutdownByProviderID(_ context.Context, id string) (bool, error) {
	return id == providerID("stopped"), nil
}

func (c *cloud) EnsureLoadBalancer(ctx context.Context, _ string, service *corev1.Service, _ []*corev1.Node) (*corev1.LoadBalancerStatus, error) {
	leases := c.client.CoordinationV1().Leases(consts.AzureResourceLockLeaseNamespace)
	lease, err := leases.Get(ctx, consts.AzureResourceLockLeaseName, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		lease, err = leases.Create(ctx, &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Name: consts.AzureResourceLockLeaseName}}, metav1.CreateOptions{})
	}
	if err == nil {
		_, err = leases.Update(ctx, lease, metav1.UpdateOptions{})
	}
	if err != nil {
		return nil, err
	}
	c.recorder.Event(service, corev1.EventTypeNormal, "FromProvider", "The provider reports as itself")
	return &corev1.LoadBalancerStatus{Ingress: []corev1.LoadBalancerIngress{{IP: loadBalancerIP}}}, nil
}

// controllerManager is upstream's program without its provider.
type controllerManager struct {
	*cloud
	address string
}

// runControllerManager takes the steps of upstream's program with our arguments: it serves, leads, and starts each
// controller under its own account. Only the files and the address are replaced.
func runControllerManager(args []string, identity *sandbox.User) *controllerManager {
	GinkgoHelper()
	ctx := untilCleanup()
	manager := &controllerManager{address: Must(sandbox.FreeAddress())}
	ip, port, err := net.SplitHostPort(manager.address)
	Expect(err).NotTo(HaveOccurred())
	options := Must(parseControllerManager(slices.Concat(args, []string{
		"--kubeconfig=" + identity.Kubeconfig, "--bind-address=" + ip, "--secure-port=" + port, "--tls-cert-file=", "--tls-private-key-file=",
	})))
	c := Must(options.Config(upstream.Controllers, nil, names.CCMControllerAliases()))

	handler := controllermanager.NewBaseHandler(&c.ComponentConfig.Generic.Debugging, healthz.NewMutableHealthzHandler())
	_, _, err = c.SecureServing.Serve(controllermanager.BuildHandlerChain(handler, &c.Authorization, &c.Authentication), 0, ctx.Done())
	Expect(err).NotTo(HaveOccurred())

	lead(ctx, c)

	asProvider := Must(c.ClientBuilder.Client("azure-cloud-provider"))
	events := record.NewBroadcaster(record.WithContext(ctx))
	events.StartRecordingToSink(&corev1client.EventSinkImpl{Interface: asProvider.CoreV1().Events("")})
	manager.cloud = &cloud{
		Cloud:    &fake.Cloud{Exists: true, RouteMap: map[string]*fake.Route{}},
		client:   asProvider,
		recorder: events.NewRecorder(scheme.Scheme, corev1.EventSource{Component: "azure-cloud-provider"}),
	}
	startControllers(ctx, c, manager.cloud)
	return manager
}

func lead(ctx context.Context, c *ccmconfig.Config) {
	GinkgoHelper()
	election, leading := c.ComponentConfig.Generic.LeaderElection, make(chan struct{})
	go leaderelection.RunOrDie(ctx, leaderelection.LeaderElectionConfig{
		Lock: Must(resourcelock.NewFromKubeconfig(election.ResourceLock, election.ResourceNamespace, election.ResourceName,
			resourcelock.ResourceLockConfig{Identity: strings.ToLower(rand.Text()), EventRecorder: c.EventRecorder}, c.Kubeconfig, election.RenewDeadline.Duration)),
		LeaseDuration: election.LeaseDuration.Duration,
		RenewDeadline: election.RenewDeadline.Duration,
		RetryPeriod:   election.RetryPeriod.Duration,
		Callbacks:     leaderelection.LeaderCallbacks{OnStartedLeading: func(context.Context) { close(leading) }, OnStoppedLeading: func() {}},
	})
	Eventually(leading).Should(BeClosed(), "the program never became the leader")
}

func startControllers(ctx context.Context, c *ccmconfig.Config, provider *cloud) {
	GinkgoHelper()
	// The real periods are of seconds, and would only slow the tests.
	const period = 200 * time.Millisecond
	var (
		shared  = c.ComponentConfig.KubeCloudShared
		nodes   = c.SharedInformers.Core().V1().Nodes()
		metrics = controllermetrics.NewControllerManagerMetrics("qualification")
		as      = func(account string) kubernetes.Interface { return Must(c.ClientBuilder.Client(account)) }
	)
	for _, name := range []string{names.CloudNodeLifecycleController, names.ServiceLBController, names.NodeRouteController} {
		Expect(controllermanager.IsControllerEnabled(name, nil, c.ComponentConfig.Generic.Controllers)).To(BeTrue(), name)
	}
	_, podNetwork, err := net.ParseCIDR(shared.ClusterCIDR)
	Expect(err).NotTo(HaveOccurred())

	go Must(nodelifecycle.NewCloudNodeLifecycleController(nodes, as("node-controller"), provider, period, 1)).Run(ctx, metrics)
	go Must(service.New(provider, as("service-controller"), c.SharedInformers.Core().V1().Services(), nodes, shared.ClusterName, utilfeature.DefaultFeatureGate)).Run(ctx, 1, metrics)
	go Must(route.New(provider, as("route-controller"), nodes, shared.ClusterName, []*net.IPNet{podNetwork})).Run(ctx, period, metrics)

	// The provider watches these for Services that keep their traffic on the node.
	endpointSlices := c.SharedInformers.Discovery().V1().EndpointSlices().Informer()
	c.SharedInformers.Start(ctx.Done())
	Eventually(endpointSlices.HasSynced).Should(BeTrue())
}

// get returns the status with which the program's own port answers.
func (m *controllerManager) get(ctx context.Context, path, token string) (int, error) {
	request := Must(http.NewRequestWithContext(ctx, http.MethodGet, "https://"+m.address+path, nil))
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := kubelet.HTTPClient(nil).Do(request)
	if err != nil {
		return 0, err
	}
	return response.StatusCode, response.Body.Close()
}
