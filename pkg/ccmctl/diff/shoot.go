package diff

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/gardener/gardener/pkg/utils"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/takeover"
)

// Shoot is what the next reconcile would do to one shoot.
type Shoot struct {
	Namespace string `json:"namespace"`
	// Takeover is set when another controller wrote some of what would be replaced.
	Takeover bool `json:"takeover"`
	// Refusals keep the reconcile from happening. Changes then shows what it would have done, as far as that is known.
	Refusals []string `json:"refusals"`
	// GoesOn is set when the operation succeeds despite the refusals. Changes then shows what it does write.
	GoesOn   bool     `json:"goesOn,omitempty"`
	Warnings []string `json:"warnings"`
	// Pending lists what the extension goes on with after the reconcile.
	Pending []string `json:"pending,omitempty"`
	// Held and Tries list the images that a rollout would keep the shoot from, and would have it try.
	Held    []string `json:"held,omitempty"`
	Tries   []string `json:"tries,omitempty"`
	Changes []Change `json:"changes"`
}

// Preview decides for each shoot as the controller does, and compares the outcome with what the seed holds.
// It calls progress with the number of shoots that it has decided on.
func (p *Previewer) Preview(controlPlanes []*extensionsv1alpha1.ControlPlane, progress func(done int)) []Shoot {
	// The decisions are made in order, because each one may choose a canary. The comparisons are independent.
	var comparisons errgroup.Group
	comparisons.SetLimit(runtime.GOMAXPROCS(0))
	shoots := make([]Shoot, len(controlPlanes))
	for i, controlPlane := range controlPlanes {
		state, outcome, err := p.decide(controlPlane)
		comparisons.Go(func() error {
			shoot := Shoot{Namespace: controlPlane.Namespace, Refusals: []string{}, Warnings: []string{}, Changes: []Change{}}
			if err == nil {
				err = shoot.compare(state, outcome)
			}
			if err != nil {
				shoot.Refusals = append(shoot.Refusals, err.Error())
			}
			shoots[i] = shoot
			return nil
		})
		progress(i + 1)
	}
	_ = comparisons.Wait() // Each error is a refusal of its shoot.
	return shoots
}

func (p *Previewer) decide(controlPlane *extensionsv1alpha1.ControlPlane) (desired.State, desired.Outcome, error) {
	state, err := p.seed.State(p.operator, controlPlane)
	if err == nil && !p.seed.Live {
		err = checkComplete(controlPlane, p.seed.Stored(controlPlane.Namespace))
	}
	if err != nil {
		return state, desired.Outcome{}, err
	}
	state.Seed.Verdicts, state.Observe = p.verdicts, lastSeen(state.Status)
	outcome, err := desired.Decide(state)
	p.verdicts = cmp.Or(outcome.Verdicts, p.verdicts)
	return state, outcome, err
}

// checkComplete refuses an export that lacks a ManagedResource or a Secret. The preview would take those for absent.
func checkComplete(controlPlane *extensionsv1alpha1.ControlPlane, stored managedresource.Stored) error {
	if len(stored.Resources) == 0 && controlPlane.Status.LastOperation != nil {
		return errors.New("the ControlPlane has been reconciled, but none of its ManagedResources is in the input. Export them and their Secrets too")
	}
	for _, name := range slices.Sorted(maps.Keys(stored.Resources)) {
		for _, ref := range stored.Resources[name].Spec.SecretRefs {
			if stored.Secrets[ref.Name] == nil {
				return fmt.Errorf("ManagedResource %s: its Secret %s is not in the input. Export the namespace's Secrets too", name, ref.Name)
			}
		}
	}
	return nil
}

// addProblems lists the refusals, and the warnings that do not merely repeat one.
func (s *Shoot) addProblems(outcome desired.Outcome) {
	for _, problem := range slices.Concat(outcome.Refusal, outcome.WindowsRefusal) {
		if problem.Field == takeover.CannotTakeOver {
			s.Refusals = append(s.Refusals, problem.Detail)
		} else {
			s.Refusals = append(s.Refusals, problem.String())
		}
	}
	for i, warning := range outcome.Status.Warnings {
		reason := outcome.Status.ReasonOfWarning(i)
		repeats := reason == desired.WarningRefused || (reason == desired.WarningWindowsUnchanged && outcome.WindowsRefusal != nil)
		if !repeats {
			s.Warnings = append(s.Warnings, warning)
		}
	}
	s.Warnings = append(s.Warnings, outcome.Status.Advice...)
}

func (s *Shoot) compare(state desired.State, outcome desired.Outcome) error {
	s.Takeover, s.GoesOn = outcome.Guarded != nil, outcome.Proceeds
	s.addRollouts(outcome.Status)
	s.addProblems(outcome)
	if slices.Contains(outcome.Status.Pending, shootv1alpha1.TaskRetireRemedyController) {
		task := "retiring the remedy controller"
		if state.Lifecycle.Hibernation == lifecycle.Hibernated {
			task += ", once the shoot wakes up"
		}
		s.Pending = append(s.Pending, task)
	}
	if s.Takeover && !state.Operator.Config.RetireRemedyController && state.Input.Shoot.Annotations[providerazure.AnnotationDisableRemedy] == "true" {
		s.Warnings = append(s.Warnings, "the annotation "+providerazure.AnnotationDisableRemedy+" stops the remedy controller but leaves its finalizers. "+
			"Set retireRemedyController in this extension's configuration, which then removes them.")
	}

	// These exclude the objects that a write holds only to have them deleted, so the preview shows them as deleted.
	resources := outcome.Resources()
	for _, removal := range outcome.Remove {
		resources = append(resources, render.ManagedResource{Name: removal.Name})
	}
	if outcome.Guarded != nil && outcome.Fails() {
		resources = outcome.Guarded.Withheld
	}
	for _, resource := range resources {
		var write desired.Write
		if i := slices.IndexFunc(outcome.Write, func(w desired.Write) bool { return w.Name == resource.Name }); i >= 0 {
			write = outcome.Write[i]
		}
		held, err := heldBy(state, resource.Name, write)
		if err != nil {
			return err
		}
		s.Changes = append(s.Changes, Objects(takeover.Resource{Name: resource.Name, Held: held, Wanted: resource.Objects})...)
	}
	return nil
}

func heldBy(state desired.State, name string, write desired.Write) ([]*unstructured.Unstructured, error) {
	resource := state.Resources[name]
	if resource == nil {
		return nil, nil
	}
	held, err := managedresource.Held(resource, state.SecretsOf(resource)...)
	if write.Amend || managedresource.Ours(resource) {
		// An object that only the status still lists was dropped by an earlier write, so its deletion is not a change of this one.
		held = slices.DeleteFunc(held, takeover.IsReference)
	}
	if err != nil {
		return nil, fmt.Errorf("ManagedResource %s: %w. Have its controller write it again", name, err)
	}
	return withLeftovers(held, write.Leftovers, managedresource.Ours(resource)), nil
}

// withLeftovers accounts for the objects that a write holds only to have them deleted. If this extension's ManagedResource
// holds such an object already, nothing changes. Another controller's object is deleted even if it was marked to be kept.
func withLeftovers(held []*unstructured.Unstructured, leftovers []component.Object, ours bool) (remaining []*unstructured.Unstructured) {
	index := managedresource.NewIndex(leftovers)
	for _, object := range held {
		leftover, found := index.Find(managedresource.IDOf(object))
		if found && ours {
			continue
		}
		if found {
			object.SetAnnotations(utils.MergeStringMaps(object.GetAnnotations(), leftover.GetAnnotations()))
		}
		remaining = append(remaining, object)
	}
	return remaining
}
