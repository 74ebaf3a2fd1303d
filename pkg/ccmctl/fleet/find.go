package fleet

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/status"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
)

// Reason says why a shoot still has an image.
type Reason string

const (
	// Held shoots are kept on the image by a rollout, or have returned to it.
	Held Reason = "held"
	// Pinned shoots name the image's tag in their settings.
	Pinned Reason = "pinned"
	// Hibernated shoots run nothing now, but their objects name the image.
	Hibernated Reason = "hibernated"
	// Refused shoots keep their last good objects.
	Refused Reason = "refused"
	// OldPod means that the shoot was given another image, but something still runs this one.
	OldPod Reason = "old-pod"
	// OtherController means that this extension does not deploy the image in that shoot.
	OtherController Reason = "other-controller"
	// Current means that nothing holds the shoot: it got the image at its last reconcile.
	Current Reason = "current"
)

// Findings is the answer of Find.
type Findings struct {
	Shoots []Finding `json:"shoots"`
	// Unanswered lists the seeds that have not answered, and Unseen what could not be seen on the others.
	Unanswered []Gap `json:"unanswered"`
	Unseen     []Gap `json:"unseen"`
	// Hints name the references that may be misspelt, so that their absence would prove nothing.
	Hints []string `json:"hints"`
}

// Finding is one image in one shoot.
type Finding struct {
	Seed      string   `json:"seed"`
	Namespace string   `json:"namespace"`
	Image     string   `json:"image"`
	Reasons   []Reason `json:"reasons"`
	// Detail is what the extension has said about a hold or a refusal.
	Detail string `json:"detail,omitempty"`
	// Pods names those in the seed that have the image.
	Pods []string `json:"pods"`
}

// Gap is something that an answer leaves open.
type Gap struct {
	Seed       string   `json:"seed"`
	Message    string   `json:"message"`
	Namespaces []string `json:"namespaces,omitempty"`
}

// Find names the shoots that have an image which matches one of the references, as deniedImages would.
func Find(seeds []Seed, references []string) Findings {
	found := Findings{Shoots: []Finding{}, Unanswered: []Gap{}, Unseen: []Gap{}}
	for _, seed := range seeds {
		if seed.Status == nil {
			found.Unanswered = append(found.Unanswered, Gap{Seed: seed.Name, Message: seed.Problem})
			continue
		}
		for _, shoot := range seed.Status.Shoots {
			found.Shoots = append(found.Shoots, seed.find(shoot, references)...)
		}
		found.Unseen = append(found.Unseen, seed.unseen()...)
	}
	found.Hints = hints(seeds, references)
	return found
}

func (s Seed) find(shoot status.Shoot, references []string) []Finding {
	byImage := map[string]*Finding{}
	note := func(image string) *Finding {
		if byImage[image] == nil {
			byImage[image] = &Finding{Seed: s.Name, Namespace: shoot.Namespace, Image: image, Pods: []string{}}
		}
		return byImage[image]
	}
	for _, image := range namedBy(shoot) {
		if imageref.Listed(references, image) {
			note(image)
		}
	}
	for _, c := range s.pods[shoot.Namespace] {
		if imageref.Listed(references, c.pulled) {
			finding := note(c.image)
			finding.Pods = slices.Compact(append(finding.Pods, c.pod))
		}
	}

	var findings []Finding
	for _, image := range slices.Sorted(maps.Keys(byImage)) {
		finding := *byImage[image]
		finding.Reasons, finding.Detail = explain(image, shoot, s.shoots[shoot.Namespace])
		findings = append(findings, finding)
	}
	return findings
}

// namedBy lists the images that a shoot's status says it was given, or still runs.
func namedBy(shoot status.Shoot) (named []string) {
	for _, image := range shoot.Images {
		named = append(append(named, image.Image), image.StillRunning...)
	}
	return named
}

// explain takes a Shoot that is nil if the seed has no Cluster for it.
func explain(image string, shoot status.Shoot, spec *gardencorev1beta1.Shoot) (reasons []Reason, detail string) {
	var given *shootv1alpha1.Image
	for _, name := range images.Names() {
		if candidate := shoot.Images[name]; candidate.Image == image && (shoot.Owned || name == images.CloudNodeManagerWindows) {
			given = &candidate
		}
	}
	stillRunning := slices.Contains(shoot.Images[images.CloudNodeManagerWindows].StillRunning, image)
	switch {
	case given == nil && (shoot.Owned || stillRunning):
		return []Reason{OldPod}, ""
	case given == nil:
		reasons = append(reasons, OtherController)
	case given.Rollout != nil && (given.Rollout.State == shootv1alpha1.RolloutHeld || given.Rollout.State == shootv1alpha1.RolloutRolledBack):
		reasons, detail = append(reasons, Held), fmt.Sprintf("from %s: %s", given.Rollout.Image, given.Rollout.Reason)
	}

	if spec != nil && image == shoot.Images[images.CloudControllerManager].Image && given != nil && pins(spec, image) {
		reasons = append(reasons, Pinned)
	}
	if spec != nil && spec.Status.IsHibernated {
		reasons = append(reasons, Hibernated)
	}
	if i := slices.IndexFunc(shoot.Attention, func(a status.Attention) bool { return a.Kind == string(Refused) }); i >= 0 {
		reasons, detail = append(reasons, Refused), shoot.Attention[i].Reason
	}
	if len(reasons) == 0 {
		reasons = append(reasons, Current)
	}
	return reasons, detail
}

func pins(shoot *gardencorev1beta1.Shoot, image string) bool {
	var config shootv1alpha1.ShootConfig
	_, entry := plan.Entry(shoot)
	if entry == nil || entry.ProviderConfig == nil || json.Unmarshal(entry.ProviderConfig.Raw, &config) != nil || config.CloudControllerManager == nil {
		return false
	}
	pin := config.CloudControllerManager.Version
	return pin != "" && pin == imageref.Tag(image)
}

// unseen names the shoots for which the status cannot stand in for a look at their nodes.
func (s Seed) unseen() []Gap {
	foreign := Gap{Seed: s.Name, Message: "another controller owns them, so the images on their Linux nodes are unknown, and while they hibernate those of their CSI controllers"}
	unhealthy := Gap{Seed: s.Name, Message: "their ManagedResources are unhealthy, so their nodes may run other images than their status names"}
	for _, shoot := range s.Status.Shoots {
		if !shoot.Owned {
			foreign.Namespaces = append(foreign.Namespaces, shoot.Namespace)
		} else if slices.ContainsFunc(shoot.Attention, func(a status.Attention) bool { return a.Kind == "unhealthy" }) {
			unhealthy.Namespaces = append(unhealthy.Namespaces, shoot.Namespace)
		}
	}
	return slices.DeleteFunc([]Gap{foreign, unhealthy}, func(gap Gap) bool { return len(gap.Namespaces) == 0 })
}

// hints guards against an answer that is empty only because a reference names the wrong repository.
func hints(seeds []Seed, references []string) []string {
	inUse := map[string]bool{}
	for _, seed := range seeds {
		if seed.Status == nil {
			continue
		}
		for _, shoot := range seed.Status.Shoots {
			for _, image := range namedBy(shoot) {
				inUse[repositoryOf(image)] = true
			}
			for _, c := range seed.pods[shoot.Namespace] {
				inUse[repositoryOf(c.image)] = true
			}
		}
	}

	hints := []string{}
	for _, reference := range references {
		if repository := repositoryOf(reference); !inUse[repository] {
			hints = append(hints, fmt.Sprintf("no shoot has any image from %s. If that is unexpected, write the reference as ccmctl status shows it.", repository))
		}
		if strings.Contains(reference, "@") {
			hints = append(hints, "a digest finds an image that is named by its tag alone only in the seed's running pods. Look for the tag too.")
		}
	}
	slices.Sort(hints)
	return slices.Compact(hints)
}

func repositoryOf(image string) string {
	repository, _ := imageref.Split(image)
	return repository
}
