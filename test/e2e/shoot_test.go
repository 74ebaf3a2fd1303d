//go:build linux

package e2e_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/audit"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/azure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/program"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

const (
	withSecret           = azure.WithSecret
	withWorkloadIdentity = azure.WithAssertion
)

// shoot is a cluster with an Azure account of its own.
type shoot struct {
	*sandbox.Fixture
	release release
	signIn  azure.SignIn

	server *sandbox.Shoot
	audit  *audit.Log
	cloud  *azure.Cloud
	// controllerManager is the one that was started last.
	controllerManager *program.Process
	machines          []*machine
}

func newShoot(seed *sandbox.Seed, name string, release release, signIn azure.SignIn) *shoot {
	GinkgoHelper()
	s := &shoot{Fixture: seed.NewFixture(name, release.kubernetes), release: release, signIn: signIn, audit: audit.NewLog(sb)}
	account := azure.Account{
		Tenant:        string(s.Credentials.Data["tenantID"]),
		Client:        string(s.Credentials.Data["clientID"]),
		Subscription:  string(s.Credentials.Data["subscriptionID"]),
		ResourceGroup: s.Infrastructure.ResourceGroup.Name,
		Location:      s.Shoot.Spec.Region,
	}
	if signIn == withWorkloadIdentity {
		account.Assertion = rand.Text()
		s.UseWorkloadIdentity(account.Assertion)
	} else {
		// These characters must survive JSON, upstream's YAML parser and a form.
		account.Secret = rand.Text() + `~"'\ #: &+=%é`
		s.Credentials.Data["clientSecret"] = []byte(account.Secret)
	}
	s.cloud = Must(azure.Start(account, GinkgoWriter))
	DeferCleanup(s.cloud.Close)
	s.cloud.AddInfrastructure(s.Infrastructure.RouteTables[0].Name, s.Infrastructure.SecurityGroups[0].Name)
	return s
}

func (s *shoot) start(ctx context.Context) {
	GinkgoHelper()
	webhooks := &webhooks{}
	s.server = Must(sb.StartShoot(ctx, sandbox.ShootOptions{
		Name:                     s.Shoot.Name,
		Version:                  s.release.kubernetes,
		Exact:                    true,
		Flags:                    s.audit.Flags,
		VPA:                      true,
		Nodes:                    &sandbox.NodeOptions{WithoutLoadBalancers: true, HealthSyncPeriod: healthSyncPeriod},
		ConfigureResourceManager: webhooks.enableForShoot,
	}))
	Expect(s.server.Attach(ctx, s.Seed, s.Namespace)).To(Succeed())
	webhooks.registerInShoot(ctx, s.server.APIServer)
	s.GenericKubeconfig = program.GenericKubeconfig(s.server.APIServer)
}

func (s *shoot) reconcile(ctx context.Context) {
	GinkgoHelper()
	Expect(s.Reconcile(ctx)).To(Succeed())
	Expect(s.Seed.WaitApplied(ctx, s.Namespace)).To(Succeed())
}

func (s *shoot) controllerManagerPod(ctx context.Context) *corev1.Pod {
	GinkgoHelper()
	return podOf(ctx, s.Seed, s.Namespace, "cloud-controller-manager")
}

func (s *shoot) target() ccm.Target {
	return ccm.Target{Seed: s.Seed.APIServer, Shoot: s.server.APIServer, Audit: s.audit, Cloud: s.cloud}
}

func (s *shoot) runControllerManager(ctx context.Context, pod *corev1.Pod) {
	GinkgoHelper()
	Expect(pod.Spec.Containers[0].Image).To(ContainSubstring("/azure-cloud-controller-manager:" + s.release.tagPrefix))
	s.controllerManager = s.target().Start(ctx, runner, pod, program.Image{Executable: Must(sb.Tool(ctx, s.release.program))})
}

func (s *shoot) awaitExposed(ctx context.Context, ports int) {
	GinkgoHelper()
	Eventually(func() ([]string, error) {
		exposed, err := s.exposed(ctx)
		return exposed, s.controllerManager.FinalIfEnded(err)
	}).Should(HaveLen(ports), s.Namespace)
}

// exposed returns the ports of the LoadBalancer Services as azure.Network does, and an error while one has no address.
func (s *shoot) exposed(ctx context.Context) (ports []string, err error) {
	services := &corev1.ServiceList{}
	if err := s.server.Client.List(ctx, services); err != nil {
		return nil, err
	}
	for _, service := range services.Items {
		if service.Spec.Type != corev1.ServiceTypeLoadBalancer {
			continue
		}
		if len(service.Status.LoadBalancer.Ingress) == 0 {
			return nil, fmt.Errorf("in %s, Service %s has no address. Complaints: %q", s.Namespace, service.Name, s.target().Complaints())
		}
		for _, port := range service.Spec.Ports {
			protocol := string(port.Protocol[:1]) + strings.ToLower(string(port.Protocol[1:]))
			ports = append(ports, fmt.Sprintf("%s %s:%d", protocol, service.Status.LoadBalancer.Ingress[0].IP, port.Port))
		}
	}
	return ports, nil
}
