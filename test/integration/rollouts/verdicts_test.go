package rollouts_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// beginBadTrial gives a crashing image to two new shoots, and returns a check that they have come back.
func (p *plot) beginBadTrial() (image string, expectReturn func()) {
	image = p.image(manager, 90)
	p.begin(2)
	p.seed.Nodes.SetImage(image, crashes)
	p.configure(p.offer(manager, image))
	p.reconcile()
	p.awaitCanaries(image, len(p.shoots))
	return image, func() {
		await(p.deployed).Should(HaveEach(p.builtIn(manager).Image))
		for _, f := range p.shoots {
			await(imageOf, f, manager).Should(haveLeft(image, "exits with code 2"))
		}
	}
}

func slowRestart(p *plot) {
	image, expectReturn := p.beginBadTrial()
	clustersMayPass := make(chan struct{})
	p.proxy.SetHooks(sandbox.Hooks{Before: func(r sandbox.Request) int {
		if r.Resource == "clusters" {
			<-clustersMayPass
		}
		return 0
	}})
	func() {
		defer close(clustersMayPass)
		p.launch()
		await(p.metrics).Should(ContainSubstring("config_refused 0"))
		Consistently(p.metrics).WithTimeout(deadline / 2).WithPolling(200 * time.Millisecond).ShouldNot(BeEmpty())
		Expect(p.rolloutOf(image)).To(HaveField("Canaries", HaveLen(len(p.shoots))))
	}()
	expectReturn()

	// A scrape must not even wait for the seed.
	seedMayAnswer := make(chan struct{})
	defer close(seedMayAnswer)
	p.proxy.SetHooks(sandbox.Hooks{Before: func(sandbox.Request) int { <-seedMayAnswer; return 0 }})
	defer p.proxy.SetHooks(sandbox.Hooks{})
	scraped := make(chan string, 1)
	go func() {
		metrics, _ := p.metrics()
		scraped <- metrics
	}()
	await(scraped).Should(Receive(ContainSubstring(`rollout_canaries{image=%q,state="OnTrial"} 2`, image)))
}

func deletedVerdicts(p *plot) {
	_, expectReturn := p.beginBadTrial()
	Expect(p.seed.Client.Delete(ctx, p.verdicts())).To(Succeed())
	p.configure()
	expectReturn()
}

func unwritableVerdicts(p *plot) {
	_, expectReturn := p.beginBadTrial()
	// This is how the API server answers once a ConfigMap is full.
	p.proxy.SetHooks(sandbox.Hooks{Before: func(r sandbox.Request) int {
		if r.Name == rollout.ConfigMapName && r.IsWrite() {
			return http.StatusUnprocessableEntity
		}
		return 0
	}})
	defer p.proxy.SetHooks(sandbox.Hooks{})
	expectReturn()
	await(p.metrics).Should(ContainSubstring("rollout_verdicts_readable 0"))
	p.reconcile()

	p.proxy.SetHooks(sandbox.Hooks{})
	await(p.metrics).Should(ContainSubstring("rollout_verdicts_readable 1"))
}

func noConfiguration(p *plot) {
	good, bad := p.builtIn(manager).Image, p.image(manager, 90)
	p.configure(func(f *files) { f.Rollout = nil })
	p.create(canaries + 1)
	p.seed.Nodes.SetImage(bad, sandbox.FailsToPull)
	p.configure(p.offer(manager, bad))
	p.reconcile()
	trying := p.awaitCanaries(bad, canaries)

	p.configure() // a new leader looks at once
	for _, f := range trying {
		await(imageOf, f, manager).Should(And(haveHealth(shootv1alpha1.HealthFailing), HaveField("StillRunning", ConsistOf(good))))
	}
	Expect(p.status()).To(And(ContainSubstring("cannot be pulled"), ContainSubstring("still runs "+good)))
	_, goodTag, _ := strings.Cut(good, ":")
	await(p.metrics).Should(MatchRegexp(`image_info\{.*shoot_namespace=%q,still_running="true",tag=%q`, trying[0].Namespace, goodTag))

	// Without the block the deadline is ten minutes. The shoots skip them while the extension is down.
	p.extension.Kill()
	for _, f := range trying {
		status := statusOf(f)
		status.Images[manager].Watch.Failed.Duration = 10 * time.Minute
		controlPlane := Must(f.ControlPlane().Get(ctx))
		patch := client.MergeFrom(controlPlane.DeepCopy())
		controlPlane.Status.ProviderStatus.Raw = Must(json.Marshal(status))
		Expect(p.seed.Client.Status().Patch(ctx, controlPlane, patch)).To(Succeed())
	}
	p.configure()
	await(p.deployed).Should(HaveEach(good))
	p.awaitVerdict(manager, bad, rollout.Halted)
	Expect(p.everRan(bad)).To(HaveLen(canaries))
}
