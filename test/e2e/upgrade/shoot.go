//go:build linux

package upgrade

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/audit"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/azure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/program"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

const (
	// patience allows for several rounds of upstream's route writer on a busy machine.
	patience = 6 * time.Minute
	// quiet is how long a program must write nothing to count as finished. It is longer than the pause before the
	// service controller tries a Service again.
	quiet = 10 * time.Second

	machines = 2
)

// Shoot is a cluster with a simulated Azure of its own. Its one API server also stands in for the seed.
type Shoot struct {
	ccm.Target
	// Name is "with zones" or "without zones".
	Name string

	sandbox *sandbox.Sandbox
	runner  *program.Runner
	zoned   bool
	// services is what the program that ran last has left.
	services map[string]serviceState
}

// NewShoot starts a shoot that has machines, and that no cloud-controller-manager has seen yet.
func NewShoot(ctx context.Context, sb *sandbox.Sandbox, runner *program.Runner, minor release.Minor, zoned bool) *Shoot {
	GinkgoHelper()
	s := &Shoot{Name: "without zones", sandbox: sb, runner: runner, zoned: zoned}
	if zoned {
		s.Name = "with zones"
	}
	s.Audit = audit.NewLog(sb)
	s.Shoot = Must(sb.StartAPIServer(ctx, sandbox.ServerOptions{Version: minor.String(), Flags: s.Audit.Flags}))
	s.Seed = s.Shoot

	input, infrastructure := inputFor(minor, zoned)
	credentials := input.Credentials.Data
	s.Cloud = Must(azure.Start(azure.Account{
		Tenant:        string(credentials["tenantID"]),
		Client:        string(credentials["clientID"]),
		Secret:        string(credentials["clientSecret"]),
		Subscription:  string(credentials["subscriptionID"]),
		ResourceGroup: infrastructure.ResourceGroup.Name,
		Location:      input.Shoot.Spec.Region,
	}, io.Discard))
	DeferCleanup(s.Cloud.Close)
	s.Cloud.AddInfrastructure(infrastructure.RouteTables[0].Name, infrastructure.SecurityGroups[0].Name)
	s.Cloud.AddSubnet(infrastructure.Networks.VNet.Name, infrastructure.Networks.Subnets[0].Name)
	if !zoned {
		s.Cloud.AddScaleSet("workers")
	}

	s.deployAccess(ctx, input)
	for n := 1; n <= machines; n++ {
		s.addMachine(ctx, input.Shoot.Spec.Region, n)
	}
	return s
}

// addMachine creates a VM, and its Node as the node manager leaves it.
func (s *Shoot) addMachine(ctx context.Context, region string, n int) {
	GinkgoHelper()
	name, address, podRange := fmt.Sprint("machine-", n), fmt.Sprint("10.250.0.", 10+n), fmt.Sprintf("100.96.%d.0/24", n)
	node := sandbox.NewNode(name, corev1.Linux)
	node.Labels[corev1.LabelTopologyRegion] = region
	node.Labels[corev1.LabelTopologyZone] = fmt.Sprint(n - 1) // Without zones, this is the fault domain.
	if s.zoned {
		node.Labels[corev1.LabelTopologyZone] = fmt.Sprint(region, "-", n)
	}
	node.Spec = corev1.NodeSpec{ProviderID: "azure://" + s.Cloud.AddMachine(name, address), PodCIDR: podRange, PodCIDRs: []string{podRange}}
	node.Status = corev1.NodeStatus{
		Addresses:  []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: address}},
		Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
	}
	Expect(s.Shoot.Client.Create(ctx, node)).To(Succeed())
	// The API server taints a new Node as not ready, and no kube-controller-manager runs here to lift that.
	Change(s.Shoot.Client, "", name, func(node *corev1.Node) { node.Spec.Taints = nil })
}

// BuildUp lets the first program serve the shoot, while its owner adds Services.
func (s *Shoot) BuildUp(ctx context.Context, pod *corev1.Pod, candidate Candidate) {
	GinkgoHelper()
	s.services = s.run(ctx, pod, candidate, ownersServices(s.Cloud.AddAddress("shared"))...)
	Expect(s.Cloud.Network().Routes).To(HaveLen(machines), "the routes of the shoot %s", s.Name)
}

// TakeOver lets the next program serve the shoot, and says what it has done.
func (s *Shoot) TakeOver(ctx context.Context, pod *corev1.Pod, candidate Candidate) Outcome {
	GinkgoHelper()
	before := s.services
	s.services = s.run(ctx, pod, candidate)

	history := withServiceNames(s.Cloud.History(), before)
	outcome := Outcome{
		Shoot:     s.Name,
		Resources: len(history[0].Resources),
		Writes:    len(history) - 1,
		Changes:   Must(Compare(history[0], history[len(history)-1])),
		Losses:    Losses(history),
		Faults:    slices.Compact(slices.Sorted(slices.Values(s.Complaints()))),
	}
	outcome.judgeServices(before, s.services)
	return outcome
}

// run starts a program, and stops it once it has been through every Service and route and writes no more.
func (s *Shoot) run(ctx context.Context, pod *corev1.Pod, candidate Candidate, newServices ...*corev1.Service) map[string]serviceState {
	GinkgoHelper()
	s.forgetResults(ctx)
	s.Cloud.Record()
	Expect(s.Shoot.Client.Create(ctx, pod)).To(Succeed())
	p := s.Start(ctx, s.runner, pod, program.Image{Root: candidate.Root})
	await := func(check func() error) {
		GinkgoHelper()
		Eventually(ctx, func() error { return p.FinalIfEnded(check()) }).WithTimeout(patience).WithPolling(time.Second).Should(Succeed(), func() string {
			return fmt.Sprintf("%s has not finished in the shoot %s. Complaints: %q", candidate.Reference, s.Name, s.Complaints())
		})
	}
	var services map[string]serviceState
	checkServices := func() (err error) {
		services, err = readServices(ctx, s.Shoot.Client)
		return err
	}

	// They come one by one, because what a program makes of them can depend on their order.
	for _, service := range newServices {
		Expect(s.Shoot.Client.Create(ctx, service)).To(Succeed())
		await(checkServices)
	}

	states, lastBusy := 0, time.Now()
	await(func() error {
		err := errors.Join(checkServices(), s.checkRoutes(ctx))
		if count := len(s.Cloud.History()); err != nil || count != states {
			states, lastBusy = count, time.Now()
		}
		if err == nil && time.Since(lastBusy) < quiet {
			return errors.New("it still writes to Azure")
		}
		return err
	})
	p.AwaitProbes(ctx)
	s.Stop(ctx, p)
	return services
}

// forgetResults removes the signs that a program has been through the Services and the routes, so that the next one
// must give its own.
func (s *Shoot) forgetResults(ctx context.Context) {
	GinkgoHelper()
	for _, namespace := range []string{metav1.NamespaceDefault, metav1.NamespaceSystem} {
		Expect(s.Shoot.Client.DeleteAllOf(ctx, &corev1.Event{}, client.InNamespace(namespace))).To(Succeed())
	}
	nodes := &corev1.NodeList{}
	Expect(s.Shoot.Client.List(ctx, nodes)).To(Succeed())
	for _, node := range nodes.Items {
		Expect(s.Shoot.Client.Status().Patch(ctx, &node, client.RawPatch(types.StrategicMergePatchType,
			[]byte(`{"status": {"conditions": [{"type": "NetworkUnavailable", "status": "Unknown"}]}}`)))).To(Succeed())
	}
}

// checkRoutes succeeds once the route controller has declared each node's network available.
func (s *Shoot) checkRoutes(ctx context.Context) error {
	nodes := &corev1.NodeList{}
	if err := s.Shoot.Client.List(ctx, nodes); err != nil {
		return err
	}
	for _, node := range nodes.Items {
		if !slices.ContainsFunc(node.Status.Conditions, func(condition corev1.NodeCondition) bool {
			return condition.Type == corev1.NodeNetworkUnavailable && condition.Status == corev1.ConditionFalse
		}) {
			return fmt.Errorf("Node %s has no route", node.Name)
		}
	}
	return nil
}
