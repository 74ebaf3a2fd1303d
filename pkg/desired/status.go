package desired

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

// These are the reasons of the warnings that repeat the Outcome's Refusal and WindowsRefusal.
const (
	WarningRefused          = "Refused"
	WarningWindowsUnchanged = "WindowsUnchanged"
)

// statusChange is a step's change to the providerStatus.
type statusChange struct {
	// forget clears what the status says about deployed images. It is applied before controlPlane and windows.
	forget         bool
	controlPlane   *deployedControlPlane
	windows        *deployedWindows
	hostsToRestart *[]string
	// looked holds, by name, the new status of the images that the rollout checked but that were not rendered anew.
	looked map[string]shootv1alpha1.Image

	refusalReason refusal.Reason
	warnings      plan.Warnings
	// rechecked lists the reasons whose earlier warnings are dropped. Only a follow-up needs it, because every other operation
	// drops them all.
	rechecked []string
	// tasks says for each task that a step has decided on whether it is pending.
	tasks map[shootv1alpha1.Task]bool
}

type deployedControlPlane struct {
	kubernetes string
	// images holds every image except the one for Windows.
	images map[string]shootv1alpha1.Image
	advice []string
}

type deployedWindows struct {
	// mode is empty once Windows is off.
	mode  shootv1alpha1.WindowsMode
	image shootv1alpha1.Image
}

func warn(reason string, texts ...string) (warned result) {
	for _, text := range texts {
		warned.warnings = append(warned.warnings, plan.Warning{Reason: reason, Text: text})
	}
	return warned
}

func recheck(reason string) result {
	return result{statusChange: statusChange{rechecked: []string{reason}}}
}

// setPending adds a task to the status or removes it. It schedules nothing, so combine it with followUpIf. The status is written
// last, and a crash can lose it, so store a task's progress on its ManagedResource.
func setPending(task shootv1alpha1.Task, pending bool) result {
	return result{statusChange: statusChange{tasks: map[shootv1alpha1.Task]bool{task: pending}}}
}

func forgetDeployed() result {
	return result{statusChange: statusChange{forget: true}}
}

// recordControlPlane puts everything that was deployed into the status, except the Windows variant.
func recordControlPlane(assigned assignment, warnings plan.Warnings, advice []string) result {
	deployed := &deployedControlPlane{kubernetes: assigned.Kubernetes.String(), images: map[string]shootv1alpha1.Image{}, advice: advice}
	for name := range assigned.Images {
		if name != images.CloudNodeManagerWindows {
			deployed.images[name] = assigned.status(name)
		}
	}
	return result{statusChange: statusChange{controlPlane: deployed, warnings: warnings}}
}

func (c statusChange) and(later statusChange) statusChange {
	return statusChange{
		forget:         c.forget || later.forget,
		controlPlane:   cmp.Or(later.controlPlane, c.controlPlane),
		windows:        cmp.Or(later.windows, c.windows),
		hostsToRestart: cmp.Or(later.hostsToRestart, c.hostsToRestart),
		refusalReason:  cmp.Or(later.refusalReason, c.refusalReason),
		warnings:       slices.Concat(c.warnings, later.warnings),
		rechecked:      slices.Concat(c.rechecked, later.rechecked),
		tasks:          mergeMaps(c.tasks, later.tasks),
		looked:         mergeMaps(c.looked, later.looked),
	}
}

func mergeMaps[K comparable, V any](earlier, later map[K]V) map[K]V {
	if len(later) == 0 {
		return earlier
	}
	merged := map[K]V{}
	maps.Copy(merged, earlier)
	maps.Copy(merged, later)
	return merged
}

func (c statusChange) appliedTo(state State) shootv1alpha1.Status {
	status, followUp := *state.Status.DeepCopy(), state.Lifecycle.Operation == lifecycle.FollowUp
	if !followUp {
		status.Refusal, status.RefusedAt, status.Warnings, status.WarningReasons = "", nil, nil, nil
	}
	status = c.withDeployed(status)
	status.Refusal = cmp.Or(string(c.refusalReason), status.Refusal)
	status.Warnings, status.WarningReasons = c.warningsAfter(status)
	status.Pending = c.pendingAfter(status.Pending)

	// A follow-up with an empty status must not overwrite another extension's status, so it leaves the TypeMeta empty.
	if !followUp || !equality.Semantic.DeepEqual(status, shootv1alpha1.Status{}) {
		status.TypeMeta = metav1.TypeMeta{APIVersion: shootv1alpha1.APIVersion, Kind: shootv1alpha1.KindStatus}
	}
	return status
}

func (c statusChange) withDeployed(status shootv1alpha1.Status) shootv1alpha1.Status {
	if c.forget {
		status.Kubernetes, status.Images, status.WindowsMode, status.Advice = "", nil, "", nil
		status.WindowsHostsToRestart = nil
	}
	if c.hostsToRestart != nil {
		status.WindowsHostsToRestart = *c.hostsToRestart
	}
	recorded := status.Images
	windowsImage, hasWindows := recorded[images.CloudNodeManagerWindows]
	if c.controlPlane != nil {
		status.Kubernetes, status.Advice, recorded = c.controlPlane.kubernetes, c.controlPlane.advice, c.controlPlane.images
	}
	if c.windows != nil {
		status.WindowsMode, windowsImage, hasWindows = c.windows.mode, c.windows.image, c.windows.mode != ""
	}

	status.Images = map[string]shootv1alpha1.Image{}
	maps.Copy(status.Images, recorded)
	delete(status.Images, images.CloudNodeManagerWindows)
	if hasWindows {
		status.Images[images.CloudNodeManagerWindows] = windowsImage
	}
	maps.Copy(status.Images, c.looked)
	return status
}

func (c statusChange) warningsAfter(status shootv1alpha1.Status) (texts, reasons []string) {
	var all plan.Warnings
	for i, text := range status.Warnings {
		if reason := status.ReasonOfWarning(i); !slices.Contains(c.rechecked, reason) {
			all = append(all, plan.Warning{Reason: reason, Text: text})
		}
	}
	for _, warning := range append(all, c.warnings...) {
		if !slices.Contains(texts, warning.Text) {
			texts, reasons = append(texts, warning.Text), append(reasons, warning.Reason)
		}
	}
	return texts, reasons
}

func (c statusChange) pendingAfter(before []shootv1alpha1.Task) []shootv1alpha1.Task {
	pending := sets.New(before...)
	for task, isPending := range c.tasks {
		if isPending {
			pending.Insert(task)
		} else {
			pending.Delete(task)
		}
	}
	return slices.Sorted(maps.Keys(pending))
}

// newWarnings returns an event for each warning that was not in the status before.
func (c statusChange) newWarnings(state State) (events []Event) {
	for _, warning := range c.warnings {
		event := Event{Type: corev1.EventTypeWarning, Reason: warning.Reason, Note: warning.Text}
		if !slices.Contains(state.Status.Warnings, warning.Text) && !slices.Contains(events, event) {
			events = append(events, event)
		}
	}
	return events
}
