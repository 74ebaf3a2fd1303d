package desired

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/takeover"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/windows"
)

// This file decides which images a shoot takes. trial.go judges those that it tries.

// ledger returns the Ledger to change. Without a stored one it has the last known verdicts, and nothing of it is kept.
func (d *trials) ledger() *rollout.Ledger {
	if d.changed == nil {
		d.changed = cmp.Or(d.Ledger, d.LastLedger, rollout.New(rollout.Policy{})).Clone()
		d.changed.Policy = rollout.PolicyOf(*d.Operator.Config.Rollout)
		changes := ptr.Deref(d.changed.Trials[d.Namespace], rollout.Trial{}).Changes
		for name, change := range changes {
			// The process ended between the claim and the write, so the earlier trial goes on.
			if change.Replaces != "" && change.Replaces == d.running(name).image {
				change.To, change.Clock = change.Replaces, rollout.Clock{}
			}
			change.Replaces = ""
			if d.Ledger == nil && change.To != d.running(name).image {
				delete(changes, name) // the place may have gone to another shoot since
			}
		}
	}
	return d.changed
}

func (d *trials) isCanary() bool {
	known := cmp.Or(d.Ledger, d.LastLedger)
	return d.Operator.Config.Rollout != nil && known != nil && known.Trials[d.Namespace] != nil
}

// stage returns the images that the shoot gets in place of the selection's.
func (d *trials) stage(selection *plan.Selection, names ...string) plan.Assignment {
	staged := plan.Assignment{Images: map[string]images.Choice{}}
	if d.Operator.Config.Rollout == nil {
		return staged
	}
	// A shoot that has nothing to keep cannot be held.
	free := takeover.Needed(d.Stored) || d.Lifecycle.Operation == lifecycle.Restore || !rollout.SameSlots(d.Status, selection)
	d.out.EndTrial = d.out.EndTrial || (free && d.isCanary())

	for _, name := range names {
		wanted, recorded := selection.Images[name], d.Status.Images[name]
		if d.Ledger == nil && rollout.Unproven(recorded) && recorded.Image == wanted.Image {
			d.notes[name] = recorded.Rollout
		}
		if wanted.Pinned || (!free && !d.isCanary() && recorded.Image == wanted.Image) {
			continue
		}
		image, fitFor := d.chooseImage(selection, name, free)
		if fitFor.image == wanted.Image {
			continue
		}
		// The settings fit the image that a rollback would bring back, so that it needs to change nothing else.
		held := images.Choice{Image: image, Reason: wanted.Reason, Release: wanted.Release, ReleaseAssumed: true}
		if known, ok := imageref.Release(fitFor.image); ok && wanted.Release != (release.Release{}) {
			held.Release, held.ReleaseAssumed = known, false
		}
		held.Lacks, _ = images.CSILacks(name, fitFor.image)
		held.Lacks |= wanted.Lacks
		if image != wanted.Image {
			held.Reason = heldReason
			if executable := d.executableOf(selection, name, image); executable != "" {
				staged.WindowsExecutable = executable
			}
		}
		staged.Images[name] = held
	}
	return staged
}

const (
	heldReason   = "kept by the rollout"
	notRequested = "images move only in a reconcile that gardenlet asks for"
	noVerdicts   = "the seed's verdicts cannot be read or written at present"
)

func (d *trials) executableOf(selection *plan.Selection, name, image string) string {
	if change := d.change(name); change != nil && change.From == image {
		return change.FromExecutable
	}
	if running := d.running(name); running.image == image {
		return running.executable
	}
	return d.ledger().Executables[rollout.SlotOf(selection, name)]
}

func (d *trials) change(name string) *rollout.Change {
	if trial := d.ledger().Trials[d.Namespace]; trial != nil {
		return trial.Changes[name]
	}
	return nil
}

// chooseImage returns the image that the shoot gets, and the one that it would return to from there.
func (d *trials) chooseImage(selection *plan.Selection, name string, free bool) (string, deployedImage) {
	ledger, wanted, running := d.ledger(), selection.Images[name].Image, d.running(name)
	if ledger.Trusts(wanted) && !d.Requested && !free && running.image != "" && running.image != wanted {
		d.note(name, shootv1alpha1.RolloutHeld, wanted, notRequested)
		return running.image, running
	}
	if ledger.Trusts(wanted) {
		if free || running.image != wanted {
			ledger.SetFallback(selection, name, wanted, d.Operator.Config.Windows.Executable)
		}
		return wanted, deployedImage{image: wanted}
	}
	if free || running.image != wanted {
		ledger.Offer(wanted, selection.Kubernetes, d.Now)
	}

	known, ok := imageref.Release(running.image)
	if tooOld := ok && name == images.CloudNodeManagerWindows && !known.Serves(selection.Kubernetes.Minor); free || running.image == "" || tooOld {
		if fallback := ledger.Fallbacks[rollout.SlotOf(selection, name)]; ledger.Trusts(fallback) {
			d.note(name, shootv1alpha1.RolloutHeld, wanted, "it is not proven, so the shoot got the proven image of its Kubernetes minor")
			return fallback, deployedImage{image: fallback}
		}
		d.told = combine(d.told, warn("UnprovenImage",
			fmt.Sprintf("%s is not proven on this seed. The shoot got it because no image for Kubernetes %s is.", wanted, selection.Kubernetes.Minor)))
		if d.Ledger == nil {
			d.note(name, shootv1alpha1.RolloutUnproven, wanted, noVerdicts)
		}
		return wanted, deployedImage{image: wanted}
	}

	current, previous := running.image, running
	if change := d.change(name); change != nil && (change.To == running.image || change.To == wanted) && !ledger.Trusts(change.To) {
		current, previous = change.To, deployedImage{change.From, change.FromExecutable}
		if d.trialEnds(change) || !d.hasPods(selection, name) {
			current = change.From
		}
	}
	if current != wanted && previous.image != wanted {
		if why := d.whyNoCanary(selection, name); why != "" {
			d.noteHeld(name, wanted, why)
			return current, previous
		}
		d.claim(name, previous, wanted)
	}
	if previous.image != wanted {
		d.note(name, shootv1alpha1.RolloutCanary, wanted, "the shoot tries it, and returns to "+previous.image+" if it does not stay healthy")
	}
	return wanted, previous
}

// hasPods is false for the Windows service, of whose health the resource manager knows nothing.
func (d *trials) hasPods(selection *plan.Selection, name string) bool {
	return name != images.CloudNodeManagerWindows ||
		(selection.Windows.Mode == shootv1alpha1.WindowsModeHostProcess && windows.DeployedMode(d.Stored) == shootv1alpha1.WindowsModeHostProcess)
}

// whyNoCanary says why the shoot cannot try the selection's image of a name now, or returns "" if it can.
func (d *trials) whyNoCanary(selection *plan.Selection, name string) string {
	const needsApproval = "so it waits until the operator adds it to rollout.approved"
	ledger, image := d.ledger(), selection.Images[name].Image
	policy, verdict := ledger.Policy, ledger.Images[image]
	canaries := slices.DeleteFunc(ledger.Canaries(image), func(namespace string) bool { return namespace == d.Namespace })

	switch {
	case verdict.State == rollout.Halted:
		return "it is halted, because " + verdict.Reason
	case policy.Canaries == 0:
		return "this seed has no canaries, " + needsApproval
	case d.Ledger == nil:
		return noVerdicts
	case ledger.Suspects(image):
		return "a canary has been rolled back from it, and the verdict is not in yet"
	case len(canaries) >= policy.Canaries:
		return "it is on trial with other shoots"
	}

	why := d.whyUnfit(selection, name)
	candidates, preferred := ledger.Candidates(image, d.Operator, d.Peers())
	switch {
	case why != "" && len(candidates) == 0:
		return why + ". No shoot can try it at present, " + needsApproval + ", or until one can"
	case why != "":
		return "it is on trial, and " + why
	case preferred && !policy.Preferred(d.Input.Shoot):
		return "it is on trial with the shoots of a canary purpose"
	default:
		return ""
	}
}

// whyUnfit says what keeps this shoot from being a canary, whatever the others do.
func (d *trials) whyUnfit(selection *plan.Selection, name string) string {
	self := rollout.Peer{Shoot: d.Input.Shoot, Resources: d.Resources}
	switch trial := d.ledger().Trials[d.Namespace]; {
	case !d.hasPods(selection, name):
		return "a Windows service has no pod whose health could show whether it works"
	case !self.Awake():
		return "the shoot is not awake"
	case !d.Requested:
		return notRequested
	case !self.Healthy(name) || (trial != nil && trial.RolledBack != ""):
		return "the shoot was not healthy before"
	}

	verdict := d.ledger().Images[selection.Images[name].Image]
	for _, container := range rollout.Containers[name] {
		if !container.InShoot() {
			continue
		}
		pods, err := d.DaemonSetPods()
		if err != nil {
			return "the shoot's API server does not answer"
		}
		verdict.WithoutPods = slices.DeleteFunc(verdict.WithoutPods, func(namespace string) bool { return namespace == d.Namespace })
		if pods[container.Name] == 0 {
			verdict.WithoutPods = slices.Sorted(slices.Values(append(verdict.WithoutPods, d.Namespace)))
			return "the shoot has no node that would run it"
		}
	}
	return ""
}

// claim takes one of an image's places.
func (d *trials) claim(name string, previous deployedImage, image string) {
	ledger := d.ledger()
	if ledger.Trials[d.Namespace] == nil {
		ledger.Trials[d.Namespace] = &rollout.Trial{Changes: map[string]*rollout.Change{}, Seen: d.Now}
	}
	ledger.Trials[d.Namespace].Changes[name] = &rollout.Change{
		From: previous.image, FromExecutable: previous.executable, To: image,
		Clock: rollout.Clock{Soaked: ledger.Images[image].Soaked[d.Namespace]},
	}
	if running := d.running(name).image; running != previous.image && running != image {
		ledger.Trials[d.Namespace].Changes[name].Replaces = running
	}
	ledger.Images[image].Updated = d.Now
	d.event(corev1.EventTypeNormal, "ImageOnTrial", fmt.Sprintf("The shoot is a canary for %s, in place of %s", image, previous.image))
}

func (d *trials) note(name string, state shootv1alpha1.RolloutState, image, reason string) {
	d.notes[name] = &shootv1alpha1.Rollout{State: state, Image: image, Reason: reason}
}

// noteHeld goes on telling of a rollback for as long as the shoot is kept from that image.
func (d *trials) noteHeld(name, image, why string) {
	d.note(name, shootv1alpha1.RolloutHeld, image, why)
	if before := d.Status.Images[name].Rollout; before != nil && before.Image == image && before.State == shootv1alpha1.RolloutRolledBack {
		d.notes[name] = before
	}
}
