// Package status sums a seed up: what its shoots run, where its rollouts stand, and which shoots need attention.
package status

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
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
	// Verdicts is false if the extension has not stored any yet, or if an export lacks their ConfigMap.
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
	// Verdicts holds the seed's verdict by Kubernetes minor. Another controller's image has none.
	Verdicts map[string]rollout.State `json:"verdicts,omitempty"`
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
	// Kind is refused, unhealthy, failing, held, rolled back, not replaced, notice or pending.
	Kind   string `json:"kind"`
	Reason string `json:"reason"`
}

// Of sums up the shoots of one namespace, or of all for "".
func Of(objects *export.Objects, namespace string) (Seed, error) {
	verdicts, err := objects.ReadVerdicts()
	if err != nil {
		return Seed{}, err
	}
	seed := Seed{Verdicts: verdicts != nil, Images: []Image{}, Rollouts: []Rollout{}}
	statuses := map[string]shootv1alpha1.Status{}
	for _, controlPlane := range objects.Azure(namespace) {
		shoot := describe(objects, controlPlane, verdicts)
		seed.Shoots = append(seed.Shoots, shoot)
		if status := objects.Status(controlPlane, !shoot.Owned); len(status.Images) > 0 {
			status.Images = withPresentReasons(status, verdicts)
			statuses[shoot.Namespace] = status
		}
		seed.count(shoot)
	}
	slices.SortFunc(seed.Images, func(a, b Image) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Image, b.Image)) })

	if verdicts == nil {
		return seed, nil
	}
	verdicts = verdicts.AsAdopted(statuses, time.Now())
	seed.Rollouts = describeRollouts(verdicts, statuses, namespace == "", time.Now())
	for _, status := range statuses {
		seed.addVerdicts(status, verdicts)
	}
	return seed, nil
}

func (s *Seed) addVerdicts(status shootv1alpha1.Status, verdicts *rollout.Verdicts) {
	for i, row := range s.Images {
		if status.Images[row.Name].Image != row.Image {
			continue
		}
		if row.Verdicts == nil {
			s.Images[i].Verdicts = map[string]rollout.State{}
		}
		slot := rollout.SlotIn(status, row.Name)
		s.Images[i].Verdicts[slot.Minor().String()] = verdicts.StateOf(slot, row.Image)
	}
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
func describe(objects *export.Objects, controlPlane *extensionsv1alpha1.ControlPlane, verdicts *rollout.Verdicts) Shoot {
	namespace, status := controlPlane.Namespace, desired.StatusOf(controlPlane)
	resources, extension := objects.Stored(namespace).Resources, objects.Extension(namespace)
	var spec *gardencorev1beta1.Shoot
	if cluster := objects.Clusters[types.NamespacedName{Name: namespace}]; cluster != nil {
		spec = cluster.Spec.Shoot
	}
	ours := func(name string) bool {
		return resources[name] != nil && managedresource.Ours(resources[name])
	}
	shoot := Shoot{Namespace: namespace, Kubernetes: "unknown", Owned: ours(render.Seed), Images: map[string]shootv1alpha1.Image{}, Attention: []Attention{}}

	version := ""
	if spec != nil {
		version = spec.Spec.Kubernetes.Version
	}
	if shoot.Owned {
		maps.Copy(shoot.Images, withPresentReasons(status, verdicts))
		version = cmp.Or(status.Kubernetes, version)
	} else if deployment := objects.Deployments[types.NamespacedName{Namespace: namespace, Name: ccm.Name}]; deployment != nil && len(deployment.Spec.Template.Spec.Containers) > 0 {
		shoot.Images[images.CloudControllerManager] = shootv1alpha1.Image{Image: deployment.Spec.Template.Spec.Containers[0].Image, Reason: "deployed by another controller"}
	}
	if kubernetes, err := release.ParseKubernetes(version); err == nil {
		shoot.Kubernetes = kubernetes.Minor.String()
	}

	if shoot.Owned || refusedLast(controlPlane) {
		shoot.addStatus(controlPlane)
	}
	if extension != nil {
		if shoot.addStatus(extension); !shoot.Owned && ours(render.ShootWindows) {
			maps.Copy(shoot.Images, withPresentReasons(desired.StatusOf(extension), verdicts))
		}
	}

	for _, name := range slices.Sorted(maps.Keys(shoot.Images)) {
		shoot.addRollout(name, shoot.Images[name])
	}
	for _, name := range append(render.SharedNames(), render.ShootWindows) {
		if resource := resources[name]; resource != nil && (spec == nil || awake(spec)) && complaint(resource) != "" {
			shoot.add("unhealthy", name+": "+complaint(resource))
		}
	}
	return shoot
}

// refusedLast reports whether the ControlPlane's last operation is one that this extension has refused. A refusal leaves
// the ManagedResources with their owner, and so does a hand-back, after which the providerStatus is outdated.
func refusedLast(controlPlane *extensionsv1alpha1.ControlPlane) bool {
	last, status := controlPlane.Status.LastOperation, desired.StatusOf(controlPlane)
	switch {
	case last == nil || status.Refusal == "":
		return false
	case status.RefusedAt == nil: // the status is an earlier release's
		return last.State == gardencorev1beta1.LastOperationStateError
	default:
		return last.LastUpdateTime.Equal(status.RefusedAt)
	}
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
