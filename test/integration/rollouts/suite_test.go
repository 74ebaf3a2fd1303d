// Package rollouts_test rolls images out with the real program, under the chart's permissions.
//
// A story spends most of its time waiting for deadlines, so all stories run at once, and the specs only report them.
package rollouts_test

import (
	"context"
	"fmt"
	"net/http"
	"runtime/debug"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

const (
	canaries = 3
	// The deadline leaves a busy machine the time to start a pod.
	deadline = 20 * time.Second
	soak     = 5 * time.Second
)

var (
	ctx = context.Background()
	sb  *sandbox.Sandbox
)

func TestRollouts(t *testing.T) { Run(t, "Rollouts") }

// story is one case. It has a Kubernetes minor to itself, and so its own images and places.
type story struct {
	text  string
	minor string
	tell  func(*plot)
}

// These share a seed, and change its configuration in step.
var sharedStories = []story{
	{"keeps a halted image from new shoots, on a seed that began without verdicts", "1.23", haltedImageAndNewShoots},
	{"stops at three shoots an image whose harm outlasts the rollback", "1.24", lastingHarm},
	{"rolls an approved image back, halts it, and lets the fix through", "1.25", approvedImageCrashes},
	{"rolls back where an admission policy refuses the image, and keeps new credentials", "1.26", refusedRegistry},
	{"gives broken shoots the fix for a proven image, and takes a denied one from all", "1.27", provenImageTurnsBad},
	{"frees the place of a canary that hibernates or is deleted, and writes no more than before", "1.28", canariesLeave},
	{"judges a node manager by its pods and Nodes, and not by an outage", "1.30", nodeManagers},
	{"halts only the image that a new mirror lacks", "1.32", incompleteMirror},
}

// These disturb the whole seed, so they take turns on another.
var disturbingStories = []story{
	{"returns the canaries after a restart with slow Clusters, while its metrics are scraped", "1.23", slowRestart},
	{"returns the canaries after the verdicts were deleted", "1.24", deletedVerdicts},
	{"returns the canaries while the verdicts cannot be written", "1.25", unwritableVerdicts},
	{"tries an image on three shoots without any configuration", "1.26", noConfiguration},
}

var addOnStory = story{"rolls the Windows service back from its agents' reports, as an add-on", "1.34", windowsService}

var (
	shared, disturbed, addOn *operator
	// failures holds, by a story's text, why it has failed.
	failures sync.Map
)

var _ = BeforeSuite(func() {
	sb = New()
	withNodes := func(name string) sandbox.SeedOptions {
		return sandbox.SeedOptions{Name: name, Nodes: &sandbox.NodeOptions{Linux: 1}}
	}
	shared, disturbed = newOperator("Owner", withNodes("shared")), newOperator("Owner", withNodes("disturbed"))
	addOn = newOperator("AddOn", sandbox.SeedOptions{Name: "add-on", WithoutResourceManager: true})

	// Ginkgo would keep only the first failure of all stories.
	RegisterFailHandler(func(message string, _ ...int) { panic(message) })
	defer RegisterFailHandler(Fail)
	var running sync.WaitGroup
	running.Go(func() { shared.tell(sharedStories...) })
	running.Go(func() { addOn.tell(addOnStory) })
	for _, s := range disturbingStories {
		disturbed.tell(s)
	}
	running.Wait()
})

// tell runs stories side by side.
func (o *operator) tell(stories ...story) {
	o.telling = len(stories)
	var running sync.WaitGroup
	for _, s := range stories {
		running.Go(func() {
			began := time.Now()
			defer func() {
				if problem := recover(); problem != nil {
					GinkgoWriter.Printf("FAILED: %s\n%v\n", s.text, problem)
					failures.Store(s.text, fmt.Sprintf("%v\n%s\n%s", problem, debug.Stack(), o.describe()))
				}
				GinkgoWriter.Printf("After %s: %s\n", time.Since(began).Round(time.Second), s.text)
			}()
			defer o.leave()
			s.tell(&plot{operator: o, minor: s.minor})
		})
	}
	running.Wait()
}

var _ = Describe("The extension", func() {
	for _, stories := range [][]story{sharedStories, disturbingStories, {addOnStory}} {
		for _, s := range stories {
			It(s.text, func() {
				if failure, failed := failures.Load(s.text); failed {
					Fail(failure.(string))
				}
			})
		}
	}

	It("has needed no more than the chart grants", func() {
		for _, o := range []*operator{shared, disturbed, addOn} {
			Expect(o.proxy.Requests()).NotTo(ContainElement(HaveField("Status", http.StatusForbidden)))
		}
		Expect(shared.proxy.Requests()).To(ContainElements(
			And(HaveField("Verb", "list"), HaveField("Resource", "pods")),
			And(HaveField("Verb", "get"), HaveField("Resource", "nodes")),
		))
	})
})
