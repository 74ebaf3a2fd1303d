package rollouts_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	eventsv1 "k8s.io/api/events/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

const (
	canaries = 3
	manager  = "cloud-controller-manager"

	seedResource = "extension-controlplane-seed"

	healthSyncPeriod = 15 * time.Second
	// The deadline outlasts the resource manager's sync period, for which it may miss that a workload has rolled out.
	deadline = healthSyncPeriod + 10*time.Second
	// Each ccmctl status reads the whole seed, which would starve the servers if it ran without a pause.
	statusInterval = 4 * time.Second
)

var (
	ctx = context.Background()

	sb   *sandbox.Sandbox
	seed *sandbox.Seed
)

func TestRollouts(t *testing.T) { Run(t, "Rollouts") }

var _ = BeforeSuite(func() {
	sb = New()
	seed = Must(sb.StartSeed(ctx, sandbox.SeedOptions{Nodes: &sandbox.NodeOptions{Linux: 2, HealthSyncPeriod: healthSyncPeriod}}))
})

var _ = LogFailures(&sb)

var _ = JustAfterEach(func() {
	if CurrentSpecReport().Failed() {
		GinkgoWriter.Println(ccmctl("status"))
		for _, event := range rolloutEvents() {
			GinkgoWriter.Println(event.EventTime, event.Namespace, event.Reason, event.Note)
		}
	}
})

// operator runs the extension, and replaces it whenever the operator's files change.
type operator struct {
	options   sandbox.ExtensionOptions
	overwrite string
	extension *sandbox.Extension
}

func (o *operator) restart() {
	GinkgoHelper()
	if o.extension != nil {
		o.extension.Kill()
	}
	o.extension = Must(seed.StartExtension(ctx, o.options))
}

func (o *operator) metrics() ([]byte, error) {
	return sandbox.Get(ctx, http.DefaultClient, "http://"+o.extension.MetricsAddress+"/metrics")
}

// offer gives the image of a name a tag of the minor that it names, and returns the image.
func (o *operator) offer(name, tag, rollout string) string {
	GinkgoHelper()
	const header = "apiVersion: azure-cloud-provider.extensions.config.gardener.cloud/v1alpha1\nkind: ControllerConfiguration\n"
	o.overwrite = Must(sb.WriteFile("overwrite.yaml", fmt.Appendf(nil, "images: [{name: %s, repository: mirror.example/%[1]s, tag: %s, targetVersion: %s.x}]", name, tag, tag[1:5])))
	o.options.Env = []string{"IMAGEVECTOR_OVERWRITE=" + o.overwrite}
	o.options.ConfigFile = Must(sb.WriteFile("config.yaml", []byte(header+"rollout: "+rollout)))
	o.restart()
	return "mirror.example/" + name + ":" + tag
}

func atOnce(fixtures []*sandbox.Fixture, do func(*sandbox.Fixture, context.Context) error) {
	GinkgoHelper()
	var group errgroup.Group
	for _, f := range fixtures {
		group.Go(func() error { return do(f, ctx) })
	}
	Expect(group.Wait()).To(Succeed())
}

func ccmctl(args ...string) string {
	GinkgoHelper()
	var stdout strings.Builder
	Expect(ccmctl.Main(append(args, "--kubeconfig", seed.Kubeconfig), nil, &stdout, GinkgoWriter)).To(BeZero())
	return stdout.String()
}

type rollout struct {
	Image, State  string
	Running, Held int
	Canaries      []struct{ Namespace, State string }
}

// rolloutOf asks ccmctl status. The zero value stands for an image that is trusted and that nobody waits for.
func rolloutOf(image string) rollout {
	GinkgoHelper()
	var status struct{ Rollouts []rollout }
	Expect(json.Unmarshal([]byte(ccmctl("status", "-o", "json")), &status)).To(Succeed())
	for _, found := range status.Rollouts {
		if found.Image == image {
			return found
		}
	}
	return rollout{}
}

func await(image string) AsyncAssertion {
	return Eventually(rolloutOf).WithOffset(1).WithArguments(image).WithPolling(statusInterval)
}

func rolloutEvents() []eventsv1.Event {
	GinkgoHelper()
	var events eventsv1.EventList
	Expect(seed.Client.List(ctx, &events)).To(Succeed())
	return slices.DeleteFunc(events.Items, func(event eventsv1.Event) bool { return !strings.HasPrefix(event.Reason, "Image") })
}

func eventsAbout(image string) (reasons []string) {
	GinkgoHelper()
	for _, event := range rolloutEvents() {
		if strings.Contains(event.Note, image) {
			reasons = append(reasons, event.Reason)
		}
	}
	return reasons
}
