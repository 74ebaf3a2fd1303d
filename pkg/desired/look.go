package desired

import (
	"maps"
	"slices"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

// withLooks is the last step of a decision. It lets the rollout check each image that the earlier steps did not render. A shoot
// is therefore also rolled back while it is refused, and between gardenlet's requests.
func withLooks(state State, earlier result) result {
	if earlier.forget {
		return earlier
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(state.Status.Images)), func(name string) bool {
		rendered := earlier.controlPlane != nil
		if name == images.CloudNodeManagerWindows {
			rendered = earlier.windows != nil
		}
		return rendered || resourcesOf(name) == nil || slices.ContainsFunc(resourcesOf(name), state.Foreign)
	})
	if len(names) == 0 {
		return earlier
	}

	all, selection, deployed := earlier, selectForDeployed(state), newDeployedImages(state.Stored)
	looked := map[string]shootv1alpha1.Image{}
	for _, name := range names {
		shoot, subject := state.rolloutShoot(rollout.Look), subjectOfLook(state, selection, deployed, name)
		if isRemoved(state, earlier, resourcesOf(name)[0]) {
			shoot.Phase = rollout.Removed
		}
		decision := rollout.Decide(state.seedAfter(all), shoot, subject)
		all = combine(all, resultOf(state, decision))
		if shoot.Phase == rollout.Removed {
			continue
		}

		status := decision.Status
		if status.Image != subject.Recorded.Image {
			status.Reason = plan.ReasonKept
			if status.Image == subject.Offered.Reference && selection != nil {
				status.Reason = selection.Images[name].Reason
			}
		}
		looked[name] = status
		// The second condition completes an interrupted change that was written to only one of two ManagedResources.
		if status.Image != subject.Deployed.Reference || status.Image != subject.Recorded.Image {
			all.Write = replaceImage(state, all, name, rollout.Image{Reference: status.Image, Executable: status.Executable})
		}
	}
	all.looked = looked
	return all
}

// selectForDeployed selects the images for the Kubernetes version in the status and not for the one in the Shoot, because a Look
// keeps the objects that were rendered for that version. It returns nil while the shoot's input is refused.
func selectForDeployed(state State) (selection *plan.Selection) {
	if state.OperatorProblem != nil {
		return nil
	}
	input, shoot := state.Input, *state.Input.Shoot
	shoot.Spec.Kubernetes.Version, input.Shoot = state.Status.Kubernetes, &shoot
	// A refusal is ignored here, because the shoot's reconcile reports it.
	if input.ControlPlane == nil {
		selection, _ = plan.Select(state.Operator, input.Shoot)
	} else {
		selection, _ = plan.SelectFor(state.Operator, input)
	}
	return selection
}

func subjectOfLook(state State, selection *plan.Selection, deployed deployedImages, name string) rollout.Subject {
	slot := rollout.SlotIn(state.Status, name)
	// Without a selection the shoot's flags are unknown, so no image is accepted. The rollout can still return to the last good
	// one.
	subject := rollout.Subject{Name: name, Slot: slot, Accepts: func(string) bool { return false }}
	selected := selection != nil && selection.Images[name].Image != "" && rollout.SlotOf(name, selection.Kubernetes.Minor, selection.InTree) == slot
	if selected {
		subject = offerOf(selection, name)
	}
	subject.Recorded = state.Status.Images[name]
	subject.Deployed = deployedOf(subject, deployed)
	switch present := subject.Deployed.Reference; {
	case selected:
		subject.Accepts = func(image string) bool { return image == present || selection.CanReplace(name, present, image) }
	case state.OperatorProblem == nil && state.seedAfter(result{}).Verdicts.StateOf(slot, present) == rollout.Denied:
		// A mistake in the Shoot must not keep it on a denied image. An update within the same release line accepts the stored
		// flags, whatever they are.
		kubernetes, _ := release.ParseKubernetes(state.Status.Kubernetes) // A status with images always has a valid version.
		subject.Offered = rollout.OffersOf(state.Operator)(slot.Name(), kubernetes)
		subject.Accepts = func(image string) bool { return imageref.IsUpdate(image, present) }
	}
	return subject
}

// isRemoved reports whether the operation removes a ManagedResource from the seed, or has already done so. In add-on mode a
// deletion counts from its start, although the Windows service runs until the agents have removed it.
func isRemoved(state State, decided result, resource string) bool {
	switch state.Lifecycle.Operation {
	case lifecycle.Migrate, lifecycle.ForceDelete:
		return true
	case lifecycle.Delete:
		return state.Operator.AddOn || state.Live(resource) == nil || decided.removes(resource)
	default:
		return false
	}
}

func (r result) removes(resource string) bool {
	return slices.ContainsFunc(r.Remove, func(removal Removal) bool { return removal.Name == resource })
}

// replaceImage returns the decision's writes with one image replaced. If the decision does not write a ManagedResource that has
// the image, it adds a write that amends the stored objects.
func replaceImage(state State, decided result, name string, image rollout.Image) []Write {
	writes := slices.Clone(decided.Write)
	for _, resource := range resourcesOf(name) {
		replace := func(objects []component.Object) {
			editImages(name, resource, objects, func(held *rollout.Image) { *held = image })
		}
		if i := slices.IndexFunc(writes, func(write Write) bool { return write.Name == resource }); i >= 0 {
			replace(writes[i].Objects) // The objects are this decision's own copy, so they can be changed in place.
			writes[i] = writes[i].withChecksum()
		} else if state.Own(resource) != nil && !decided.removes(resource) {
			writes = append(writes, amend(state.Stored, resource, replace)...)
		}
	}
	return writes
}

// lastGoodOf returns the last good images, which a restore on another seed may need. It leaves out an image that the vector
// offers and that the shoot has finished watching.
func lastGoodOf(state State, status shootv1alpha1.Status) (lastGood map[rollout.Slot]rollout.Image) {
	if len(status.Images) == 0 && state.Lifecycle.Operation == lifecycle.Restore {
		return state.Persisted.LastGood // The restore has not deployed anything yet, and still needs them.
	}
	for name, image := range status.Images {
		own := rollout.Image{Reference: image.Image, Executable: image.Executable}
		if watch := image.Watch; watch != nil && watch.LastGood != "" {
			own = rollout.Image{Reference: watch.LastGood, Executable: watch.LastGoodExecutable}
		} else if image.Rollout == nil || image.Rollout.Image == image.Image {
			continue
		}
		if lastGood == nil {
			lastGood = map[rollout.Slot]rollout.Image{}
		}
		lastGood[rollout.SlotIn(status, name)] = own
	}
	return lastGood
}
