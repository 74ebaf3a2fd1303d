package rollout

import (
	"cmp"
	"maps"
	"slices"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	"github.com/gardener/gardener/pkg/utils"
	"k8s.io/utils/ptr"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// forgetAfter keeps the Ledger small. A proven image that no shoot has run for this long must prove itself again.
const forgetAfter = 180 * 24 * time.Hour

// Peer is a shoot on the seed, as far as the rollout of an image to the others depends on it.
type Peer struct {
	Namespace string
	Shoot     *gardencorev1beta1.Shoot
	// Status is the providerStatus of the resource that deploys.
	Status shootv1alpha1.Status
	// Resources holds its ManagedResources by name.
	Resources map[string]*resourcesv1alpha1.ManagedResource
}

// Awake reports whether the shoot runs, and is not about to sleep or to leave.
func (p Peer) Awake() bool {
	life := lifecycle.Of(lifecycle.FollowUp, p.Shoot, nil)
	return life.Hibernation == lifecycle.Awake && !life.LeavesSeed()
}

// Healthy reports whether all ManagedResources that hold the image of a name are this extension's, and well.
func (p Peer) Healthy(name string) bool {
	return !slices.ContainsFunc(Containers[name], func(container Container) bool {
		resource := p.Resources[container.ManagedResource]
		return resource == nil || !managedresource.Ours(resource) || Complaint(resource) != ""
	})
}

// Unproven reports whether a shoot's status says that the image which it runs is not proven.
func Unproven(image shootv1alpha1.Image) bool {
	return image.Rollout != nil && image.Rollout.Image == image.Image
}

// Preferred reports whether the shoot has one of the canary purposes. Gardener's default purpose is evaluation.
func (p Policy) Preferred(shoot *gardencorev1beta1.Shoot) bool {
	return slices.Contains(p.Purposes, ptr.Deref(shoot.Spec.Purpose, gardencorev1beta1.ShootPurposeEvaluation))
}

// SlotOf returns the Slot of one of a Selection's images. The in-tree fork has its own, since its flags differ.
func SlotOf(selection *plan.Selection, name string) string {
	if name == images.CloudControllerManager && selection.InTree {
		name = images.CloudControllerManagerInTree
	}
	return Slot(name, selection.Kubernetes.Minor)
}

// SameSlots reports whether the images in a status can stand in for a Selection's: the shoot has changed neither its
// minor, nor between the in-tree fork and its successor. Only the successor comes with a cloud-node-manager.
func SameSlots(status shootv1alpha1.Status, selection *plan.Selection) bool {
	deployed, err := release.ParseKubernetes(status.Kubernetes)
	_, had := status.Images[images.CloudNodeManager]
	_, gets := selection.Images[images.CloudNodeManager]
	return err == nil && deployed.Minor == selection.Kubernetes.Minor && had == gets
}

// SetFallback makes an image the fallback in the Slot of one of a Selection's images. Only that for Windows needs the executable.
func (l *Ledger) SetFallback(selection *plan.Selection, name, image, executable string) {
	slot := SlotOf(selection, name)
	l.Fallbacks[slot] = image
	if name == images.CloudNodeManagerWindows {
		l.Executables = utils.MergeStringMaps(l.Executables, map[string]string{slot: cmp.Or(executable, agentapi.DefaultExecutable)})
	}
}

// Candidates returns the shoots that try an image, or could at their next reconcile. Shoots of other purposes are among
// them only if none has a canary purpose.
func (l *Ledger) Candidates(image string, operator plan.Operator, peers []Peer) (namespaces []string, preferred bool) {
	var others []string
	for _, peer := range peers {
		trial := l.Trials[peer.Namespace]
		switch {
		case (trial == nil || trial.Of(image) == nil) && !l.couldTry(peer, image, operator):
		case l.Policy.Preferred(peer.Shoot):
			namespaces = append(namespaces, peer.Namespace)
		default:
			others = append(others, peer.Namespace)
		}
	}
	if len(namespaces) == 0 {
		return others, false
	}
	return namespaces, true
}

func (l *Ledger) couldTry(peer Peer, image string, operator plan.Operator) bool {
	last := peer.Shoot.Status.LastOperation
	if !peer.Awake() || peer.Status.Refusal != "" || (last != nil && last.State == gardencorev1beta1.LastOperationStateFailed) ||
		slices.Contains(ptr.Deref(l.Images[image], Image{}).WithoutPods, peer.Namespace) {
		return false
	}
	selection, err := plan.Select(operator, peer.Shoot)
	if err != nil || !SameSlots(peer.Status, selection) {
		return false
	}
	for name, running := range peer.Status.Images {
		hasPods := name != images.CloudNodeManagerWindows || peer.Status.WindowsMode == shootv1alpha1.WindowsModeHostProcess
		if wanted := selection.Images[name]; wanted.Image == image && running.Image != image && !wanted.Pinned && hasPods && peer.Healthy(name) {
			return true
		}
	}
	return false
}

// Adopt brings a Ledger up to date for a new leader, which may have another configuration and another vector.
// An image that the Ledger does not know, and that a healthy shoot runs, is proven.
func (l *Ledger) Adopt(operator plan.Operator, peers []Peer, now time.Time) {
	l.Policy = PolicyOf(*operator.Config.Rollout)
	maps.DeleteFunc(l.Trials, func(namespace string, _ *Trial) bool {
		return !slices.ContainsFunc(peers, func(peer Peer) bool { return peer.Namespace == namespace })
	})

	inUse := map[string]bool{}
	for _, peer := range slices.SortedFunc(slices.Values(peers), func(a, b Peer) int { return cmp.Compare(a.Namespace, b.Namespace) }) {
		selection, err := plan.Select(operator, peer.Shoot)
		for name, running := range peer.Status.Images {
			inUse[running.Image] = true
			if err != nil || !SameSlots(peer.Status, selection) || selection.Images[name].Pinned || Unproven(running) || !peer.Awake() || !peer.Healthy(name) {
				continue
			}
			if l.Images[running.Image] == nil {
				l.Images[running.Image] = &Image{State: Proven, Updated: now}
			}
			// Any other Windows image than the vector's may need another executable, or date from before an upgrade.
			fillsGap := name != images.CloudNodeManagerWindows && !l.Trusts(l.Fallbacks[SlotOf(selection, name)])
			if l.Trusts(running.Image) && (fillsGap || selection.Images[name].Image == running.Image) {
				l.SetFallback(selection, name, running.Image, operator.Config.Windows.Executable)
			}
		}
	}
	for _, image := range l.Fallbacks {
		inUse[image] = true
	}

	maps.DeleteFunc(l.Images, func(image string, verdict *Image) bool {
		switch {
		case slices.Contains(l.Policy.Approved, image):
			*verdict = Image{State: Proven, Updated: now} // so that the list can be emptied again
			return false
		case verdict.State != Proven:
			return l.Obsolete(image, operator, peers)
		case inUse[image]:
			verdict.Updated = now
		}
		return now.Sub(verdict.Updated) > forgetAfter
	})
}

// Obsolete reports whether the verdict on an untrusted image can go: no shoot tries or runs it, and the vector gives it
// to no version. Adopt would take an image that runs without a verdict for proven.
func (l *Ledger) Obsolete(image string, operator plan.Operator, peers []Peer) bool {
	for _, peer := range peers {
		for _, running := range peer.Status.Images {
			if running.Image == image {
				return false
			}
		}
	}
	for minor := release.Oldest; minor <= release.Newest+5; minor++ { // an overwrite may serve minors that are not known yet
		for _, name := range images.Names() {
			if choice, err := operator.Images.Resolve(name, release.Kubernetes{Minor: minor, Patch: l.Images[image].Patch}); err == nil && choice.Image == image {
				return false
			}
		}
	}
	return len(l.Canaries(image)) == 0
}

// Standing is where one image stands on a seed.
type Standing struct {
	Image string
	State State
	// Running counts the shoots that run it, and Held those that want it and are kept on another.
	Running, Held int
}

// Standings returns, in order, the images that are in use or not trusted.
func (l *Ledger) Standings(statuses []shootv1alpha1.Status) (standings []Standing) {
	known := slices.Concat(slices.Collect(maps.Keys(l.Images)), l.Policy.Approved)
	for _, image := range slices.Compact(slices.Sorted(slices.Values(known))) {
		standing := Standing{Image: image, State: l.StateOf(image)}
		for _, status := range statuses {
			var runs, wants bool
			for _, deployed := range status.Images {
				runs = runs || deployed.Image == image
				wants = wants || (deployed.Image != image && deployed.Rollout != nil && deployed.Rollout.Image == image)
			}
			if runs {
				standing.Running++
			}
			if wants {
				standing.Held++
			}
		}
		if standing.Running+standing.Held > 0 || !l.Trusts(image) {
			standings = append(standings, standing)
		}
	}
	return standings
}
