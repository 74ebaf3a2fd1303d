// Package status sums a seed up: what its shoots run, where its rollouts stand, and which shoots need attention.
package status

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"k8s.io/apimachinery/pkg/types"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/export"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

// Seed is the whole answer.
type Seed struct {
	// Verdicts is false if the seed has no rollouts, or if an export lacks their ConfigMap.
	Verdicts bool      `json:"verdicts"`
	Images   []Image   `json:"images"`
	Rollouts []Rollout `json:"rollouts"`
	Shoots   []Shoot   `json:"shoots"`
}

// Image counts the shoots that run an image, by Kubernetes minor.
type Image struct {
	Name   string         `json:"name"`
	Image  string         `json:"image"`
	Shoots map[string]int `json:"shoots"`
}

// Rollout is an image that is not trusted yet, or that shoots have yet to take.
type Rollout struct {
	Image    string        `json:"image"`
	State    rollout.State `json:"state"`
	Reason   string        `json:"reason,omitempty"`
	Running  int           `json:"running"`
	Held     int           `json:"held"`
	Canaries []Canary      `json:"canaries"`
}

// Canary is a shoot that holds one of an image's places.
type Canary struct {
	Namespace string `json:"namespace"`
	// State is Soaking, Soaked, Troubled or RolledBack.
	State string `json:"state"`
	// TimeLeft is the rest of the soak, or for a canary in trouble of the deadline.
	TimeLeft string `json:"timeLeft,omitempty"`
}

// Shoot is one shoot.
type Shoot struct {
	Namespace  string `json:"namespace"`
	Kubernetes string `json:"kubernetes"`
	// Owned is set if this extension wrote the control plane.
	Owned  bool                           `json:"owned"`
	Images map[string]shootv1alpha1.Image `json:"images"`
	// Attention lists what an operator may want to look at.
	Attention []Attention `json:"attention"`
}

// Attention is one thing about a shoot.
type Attention struct {
	// Kind is refused, unhealthy, held, rolled back or pending.
	Kind   string `json:"kind"`
	Reason string `json:"reason"`
}

// Of sums up the shoots of one namespace, or of all for "".
func Of(objects *export.Objects, namespace string) (Seed, error) {
	seed := Seed{Images: []Image{}, Rollouts: []Rollout{}}
	var statuses []shootv1alpha1.Status
	for _, controlPlane := range objects.Azure() {
		if namespace == "" || controlPlane.Namespace == namespace {
			shoot := describe(objects, controlPlane)
			seed.Shoots, statuses = append(seed.Shoots, shoot), append(statuses, shootv1alpha1.Status{Images: shoot.Images})
			seed.count(shoot)
		}
	}
	slices.SortFunc(seed.Images, func(a, b Image) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Image, b.Image)) })

	ledger, err := objects.Ledger()
	if seed.Verdicts = ledger != nil; !seed.Verdicts {
		return seed, err
	}
	for _, standing := range ledger.Standings(statuses) {
		if standing.Held > 0 || !ledger.Trusts(standing.Image) {
			seed.Rollouts = append(seed.Rollouts, describeRollout(ledger, standing))
		}
	}
	return seed, nil
}

func (s *Seed) count(shoot Shoot) {
	for name, image := range shoot.Images {
		i := slices.IndexFunc(s.Images, func(row Image) bool { return row.Name == name && row.Image == image.Image })
		if i < 0 {
			i, s.Images = len(s.Images), append(s.Images, Image{Name: name, Image: image.Image, Shoots: map[string]int{}})
		}
		s.Images[i].Shoots[shoot.Kubernetes]++
	}
}

// describe trusts the images in a status only while the ManagedResources are this extension's.
func describe(objects *export.Objects, controlPlane *extensionsv1alpha1.ControlPlane) Shoot {
	peer, extension := objects.Peer(controlPlane, false), objects.Extension(controlPlane.Namespace)
	ours := func(name string) bool {
		return peer.Resources[name] != nil && managedresource.Ours(peer.Resources[name])
	}
	shoot := Shoot{Namespace: peer.Namespace, Kubernetes: "unknown", Owned: ours(render.Seed), Images: map[string]shootv1alpha1.Image{}, Attention: []Attention{}}

	version := ""
	if peer.Shoot != nil {
		version = peer.Shoot.Spec.Kubernetes.Version
	}
	if shoot.Owned {
		maps.Copy(shoot.Images, peer.Status.Images)
		version = cmp.Or(peer.Status.Kubernetes, version)
	} else if deployment := objects.Deployments[types.NamespacedName{Namespace: peer.Namespace, Name: ccm.Name}]; deployment != nil && len(deployment.Spec.Template.Spec.Containers) > 0 {
		shoot.Images[images.CloudControllerManager] = shootv1alpha1.Image{Image: deployment.Spec.Template.Spec.Containers[0].Image, Reason: "deployed by another controller"}
	}
	if kubernetes, err := release.ParseKubernetes(version); err == nil {
		shoot.Kubernetes = kubernetes.Minor.String()
	}

	// A refusal leaves the ManagedResources with their owner. After a hand-back that owner has the last operation too.
	if last := controlPlane.Status.LastOperation; shoot.Owned || (last != nil && strings.Contains(last.Description, " of the ControlPlane ")) {
		shoot.addStatus(controlPlane)
	}
	if extension != nil {
		if shoot.addStatus(extension); !shoot.Owned && ours(render.ShootWindows) {
			maps.Copy(shoot.Images, desired.StatusOf(extension).Images)
		}
	}

	for _, name := range slices.Sorted(maps.Keys(shoot.Images)) {
		if note := shoot.Images[name].Rollout; note != nil && note.State == shootv1alpha1.RolloutHeld {
			shoot.add("held", fmt.Sprintf("from %s: %s", note.Image, note.Reason))
		} else if note != nil && note.State == shootv1alpha1.RolloutRolledBack {
			shoot.add("rolled back", fmt.Sprintf("from %s: %s", note.Image, note.Reason))
		}
	}
	for _, name := range append(render.SharedNames(), render.ShootWindows) {
		if resource := peer.Resources[name]; resource != nil && (peer.Shoot == nil || peer.Awake()) && rollout.Complaint(resource) != "" {
			shoot.add("unhealthy", name+": "+rollout.Complaint(resource))
		}
	}
	return shoot
}

func (s *Shoot) addStatus(resource extensionsv1alpha1.Object) {
	status := desired.StatusOf(resource)
	if status.Refusal != "" {
		details := strings.Join(status.Warnings, " ")
		if lastError := resource.GetExtensionStatus().GetLastError(); lastError != nil {
			details = lastError.Description
		}
		firstProblem, _, _ := strings.Cut(details, "\n")
		s.add("refused", status.Refusal+": "+firstProblem)
	}
	for _, task := range status.Pending {
		s.add("pending", string(task))
	}
}

func (s *Shoot) add(kind, reason string) {
	if attention := (Attention{kind, reason}); !slices.Contains(s.Attention, attention) {
		s.Attention = append(s.Attention, attention)
	}
}

func describeRollout(ledger *rollout.Ledger, standing rollout.Standing) Rollout {
	described := Rollout{Image: standing.Image, State: standing.State, Running: standing.Running, Held: standing.Held, Canaries: []Canary{}}
	if standing.State == rollout.Halted {
		described.Reason = ledger.Images[standing.Image].Reason
	}
	for _, namespace := range ledger.Canaries(standing.Image) {
		trial, canary := ledger.Trials[namespace], Canary{Namespace: namespace}
		switch clock := trial.Of(standing.Image).Clock; {
		case trial.RolledBack != "":
			canary.State = "RolledBack"
		case clock.Trouble > 0 && clock.Streak == 0:
			canary.State, canary.TimeLeft = "Troubled", (ledger.Policy.Deadline - clock.Trouble).Round(time.Second).String()
		case clock.Soaked < ledger.Policy.Soak:
			canary.State, canary.TimeLeft = "Soaking", (ledger.Policy.Soak - clock.Soaked).Round(time.Second).String()
		default:
			canary.State = "Soaked"
		}
		described.Canaries = append(described.Canaries, canary)
	}
	return described
}
