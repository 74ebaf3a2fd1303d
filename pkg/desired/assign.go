package desired

import (
	"cmp"
	"slices"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/utils/ptr"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/takeover"
)

// assignment is a Selection in which the images that the rollout chose for the shoot replace those of the image vector.
type assignment struct {
	*plan.Selection
	// statuses holds the rollout's status of each image, by the image's name.
	statuses map[string]shootv1alpha1.Image
	// result holds the rollout's verdicts, events and warnings. Add it to the Outcome only if the images are deployed.
	result result
}

// status returns what the providerStatus says about the image of a name.
func (a assignment) status(name string) shootv1alpha1.Image {
	status := a.statuses[name]
	status.Image, status.Reason = a.Images[name].Image, a.Images[name].Reason
	return status
}

// assign asks the rollout which reference the shoot gets for each of the named images. It is for objects that are rendered anew;
// withLooks covers the others.
func assign(state State, selection *plan.Selection, names []string) (assignment, error) {
	// A takeover keeps provider-azure's images. It therefore counts as a retry, in which the rollout starts no move.
	occasion := rollout.Retry
	if state.Requested && (state.Operator.AddOn || !takeover.Needed(state.Stored)) {
		occasion = rollout.Request
	}
	assigned := assignment{statuses: map[string]shootv1alpha1.Image{}}
	chosen, deployed := map[string]plan.Assigned{}, newDeployedImages(state.Stored)
	for _, name := range names {
		decision := rollout.Decide(state.seedAfter(assigned.result), state.rolloutShoot(occasion), subjectOf(state, selection, deployed, name))
		status := decision.Status
		assigned.statuses[name], assigned.result = status, combine(assigned.result, resultOf(state, decision))
		chosen[name] = plan.Assigned{Image: status.Image, Executable: status.Executable, LastGood: ptr.Deref(status.Watch, shootv1alpha1.Watch{}).LastGood}
	}
	var refused error
	assigned.Selection, refused = selection.Assign(chosen)
	return assigned, refused
}

// subjectOf describes one of the selected images to the rollout.
func subjectOf(state State, selection *plan.Selection, deployed deployedImages, name string) rollout.Subject {
	subject := offerOf(selection, name)
	subject.Accepts = func(image string) bool { return selection.CanRun(name, image) }

	// Another controller may have replaced the image since the status was written. The recorded status is then dropped, so that
	// the rollout does not take that change for a move of its own.
	subject.Recorded = state.Status.Images[name]
	if slices.ContainsFunc(resourcesOf(name), state.Foreign) && deployed.latest(name, subject.Recorded).Reference != subject.Recorded.Image {
		subject.Recorded = shootv1alpha1.Image{}
	}
	subject.Deployed = deployedOf(subject, deployed)

	// Work out which Slot the deployed image belongs to. A shoot without a cloud-node-manager runs the in-tree fork, whose flags
	// differ, so its image and an out-of-tree one cannot replace each other.
	before := rollout.SlotIn(state.Status, name)
	if subject.Recorded.Image == "" {
		before = rollout.SlotOf(name, selection.Kubernetes.Minor, name == images.CloudControllerManager && deployed.all(images.CloudNodeManager) == nil)
	}
	switch own := subject.Deployed.Reference; {
	case own == "" && state.Lifecycle.Operation == lifecycle.Restore:
		subject.Arrival, subject.Deployed = rollout.Transferred, state.Persisted.LastGood[subject.Slot]
	case own == "" && len(state.Status.Images) == 0:
		subject.Arrival = rollout.Created
	case own == "" || before.Name() != subject.Slot.Name():
		subject.Arrival, subject.Deployed, subject.Recorded = rollout.Transferred, rollout.Image{}, shootv1alpha1.Image{}
	case before != subject.Slot || !subject.Accepts(own):
		subject.Arrival = rollout.Transferred
	}
	return subject
}

func offerOf(selection *plan.Selection, name string) rollout.Subject {
	slot, choice := rollout.SlotOf(name, selection.Kubernetes.Minor, selection.InTree), selection.Images[name]
	subject := rollout.Subject{Name: name, Slot: slot, Offered: rollout.Image{Reference: choice.Image}, Pinned: choice.Pinned, BuiltIn: rollout.BuiltIn(slot)}
	if name == images.CloudNodeManagerWindows {
		subject.Offered.Executable = selection.WindowsExecutable
	}
	return subject
}

// deployedOf returns the image that the shoot's ManagedResources hold. Decoding them is slow, so it trusts the status if that
// names the offered image, which is neither on trial nor failing. An interrupted decision can have replaced such an image only
// because of a halt or a denial, and this decision then replaces it again.
func deployedOf(subject rollout.Subject, deployed deployedImages) rollout.Image {
	recorded := subject.Recorded
	onTrial := recorded.Rollout != nil && recorded.Rollout.State != shootv1alpha1.RolloutUnproven
	failing := recorded.Watch != nil && recorded.Watch.Health == shootv1alpha1.HealthFailing
	if recorded.Image == subject.Offered.Reference && !onTrial && !failing {
		return rollout.Image{Reference: recorded.Image, Executable: recorded.Executable}
	}
	return deployed.latest(subject.Name, recorded)
}

// seedAfter returns the Seed with the verdicts as the earlier steps of this decision have changed them.
func (s State) seedAfter(earlier result) rollout.Seed {
	return rollout.Seed{Verdicts: cmp.Or(earlier.verdicts, s.Seed.Verdicts, rollout.New(rollout.PolicyOf(s.Operator.Config))), ReadOnly: s.Seed.ReadOnly}
}

func (s State) rolloutShoot(occasion rollout.Occasion) rollout.Shoot {
	shoot := rollout.Shoot{
		Namespace: s.Namespace, Occasion: occasion, Now: s.Now, Observe: s.Observe,
		Purpose: ptr.Deref(s.Input.Shoot.Spec.Purpose, gardencorev1beta1.ShootPurposeEvaluation), // Gardener's default
	}
	switch hibernation := s.Lifecycle.Hibernation; {
	case s.Lifecycle.LeavesSeed() || s.Lifecycle.Operation == lifecycle.Delete:
		shoot.Phase = rollout.Leaving
	case hibernation == lifecycle.Hibernating || hibernation == lifecycle.Hibernated:
		shoot.Phase = rollout.Hibernating
	case hibernation == lifecycle.WakingUp:
		shoot.Phase = rollout.WakingUp
	}
	return shoot
}

// resultOf converts a rollout's decision into a result. The caller handles the decision's image.
func resultOf(state State, decision rollout.Decision) result {
	decided := result{nextLook: decision.NextLook}
	if decision.Verdicts != state.Seed.Verdicts {
		decided.verdicts = decision.Verdicts
	}
	for _, event := range decision.Events {
		decided.events = append(decided.events, Event(event))
	}
	if decision.Warning == "" {
		return decided
	}
	return combine(decided, warn("UnprovenImage", decision.Warning))
}
