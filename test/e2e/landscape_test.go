//go:build linux

package e2e_test

import (
	"context"
	"time"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/audit"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/program"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/garden"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

const healthSyncPeriod = 15 * time.Second

// landscape has one seed, which is also the garden's runtime cluster.
type landscape struct {
	garden    *garden.Garden
	seed      *sandbox.Seed
	seedAudit *audit.Log
	// extension is the one that was started last.
	extension *program.Process

	current, federated *shoot
	// old is nil unless withOldest is set.
	old *shoot
	// faulty is kept apart, so that the logs of the others stay clean.
	faulty *shoot

	started bool
}

// healthy returns the shoots that get no fault.
func (l *landscape) healthy() []*shoot {
	if l.old == nil {
		return []*shoot{l.current, l.federated}
	}
	return []*shoot{l.old, l.current, l.federated}
}

func (l *landscape) shoots() []*shoot { return append(l.healthy(), l.faulty) }

// servers returns those of the seed and the shoots.
func (l *landscape) servers() []*sandbox.APIServer {
	servers := []*sandbox.APIServer{l.seed.APIServer}
	for _, s := range l.shoots() {
		servers = append(servers, s.server.APIServer)
	}
	return servers
}

func (l *landscape) start(ctx context.Context) {
	Together(
		func() { l.garden = Must(garden.Start(ctx, sb)) },
		func() { l.startSeed(ctx) },
	)
	if withOldest {
		l.old = newShoot(l.seed, "old", oldest, withSecret)
	}
	l.current = newShoot(l.seed, "current", newest, withSecret)
	l.federated, l.faulty = newShoot(l.seed, "federated", newest, withWorkloadIdentity), newShoot(l.seed, "faulty", newest, withSecret)
	Expect(l.garden.Server.Attach(ctx, l.seed, v1beta1constants.GardenNamespace)).To(Succeed())
	each(l.shoots(), func(s *shoot) { s.start(ctx) })
	l.started = true
}

func (l *landscape) startSeed(ctx context.Context) {
	l.seedAudit = audit.NewLog(sb)
	webhooks := &webhooks{}
	l.seed = Must(sb.StartSeed(ctx, sandbox.SeedOptions{
		Flags:                    l.seedAudit.Flags,
		Nodes:                    &sandbox.NodeOptions{HealthSyncPeriod: healthSyncPeriod},
		ConfigureResourceManager: webhooks.enableForSeed,
	}))
	for _, zone := range []string{"1", "2"} {
		node := sandbox.NewNode("zone-"+zone, corev1.Linux)
		node.Labels[corev1.LabelTopologyZone] = zone
		Expect(l.seed.Nodes.Add(ctx, node)).To(Succeed())
	}
	webhooks.registerInSeed(ctx, l.seed.APIServer)
	Expect(l.seed.InstallSeedCRDs(ctx, "monitoring.coreos.com_scrapeconfigs")).To(Succeed())
	for _, name := range []string{v1beta1constants.PriorityClassNameSeedSystem900, v1beta1constants.PriorityClassNameGardenSystem400} {
		Expect(client.IgnoreAlreadyExists(l.seed.Client.Create(ctx, &schedulingv1.PriorityClass{ObjectMeta: metav1.ObjectMeta{Name: name}}))).To(Succeed())
	}
}

// logWarnings adds the clusters' warning events to the report of a failed spec.
func (l *landscape) logWarnings(ctx context.Context) {
	if !l.started || !CurrentSpecReport().Failed() {
		return
	}
	for _, server := range l.servers() {
		events := &corev1.EventList{}
		Expect(server.Client.List(ctx, events, client.MatchingFields{"type": corev1.EventTypeWarning})).To(Succeed())
		for _, event := range events.Items {
			GinkgoWriter.Printf("Warning from %s about %s/%s: %s\n", server.URL, event.Namespace, event.InvolvedObject.Name, event.Message)
		}
	}
}

// each takes a step for all shoots at once, because most steps consist of waiting.
func each(shoots []*shoot, step func(*shoot)) {
	var steps []func()
	for _, s := range shoots {
		steps = append(steps, func() { step(s) })
	}
	Together(steps...)
}

// podOf waits until a Deployment is rolled out, and returns one of its pods.
func podOf(ctx context.Context, seed *sandbox.Seed, namespace, name string) *corev1.Pod {
	GinkgoHelper()
	var pod corev1.Pod
	Eventually(func(g Gomega) {
		deployment, err := Getter[appsv1.Deployment](seed.Client, namespace, name)()
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(deployment.Status).To(And(
			HaveField("ObservedGeneration", deployment.Generation),
			HaveField("UpdatedReplicas", deployment.Status.Replicas),
			HaveField("AvailableReplicas", *deployment.Spec.Replicas),
		))
		pods := &corev1.PodList{}
		g.Expect(seed.Client.List(ctx, pods, client.InNamespace(namespace), client.MatchingLabels(deployment.Spec.Selector.MatchLabels))).To(Succeed())
		g.Expect(pods.Items).To(HaveEach(HaveField("DeletionTimestamp", BeNil())))
		pod = pods.Items[0]
	}).Should(Succeed(), "Deployment %s/%s", namespace, name)
	return &pod
}
