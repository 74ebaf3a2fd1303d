package diff

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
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

// Preview decides as the controller does, and compares the outcome with what the seed holds.
func (p *Previewer) Preview(controlPlane *extensionsv1alpha1.ControlPlane) Shoot {
	shoot := Shoot{Namespace: controlPlane.Namespace, Refusals: []string{}, Warnings: []string{}, Changes: []Change{}}
	state, err := p.seed.State(p.operator, controlPlane)
	if err == nil && !p.seed.Live {
		err = checkComplete(state)
	}
	if err == nil {
		err = shoot.compare(state, p.decide(state))
	}
	if err != nil {
		shoot.Refusals = append(shoot.Refusals, err.Error())
	}
	return shoot
}

// checkComplete keeps what was left out of an export from being taken for absent.
func checkComplete(state desired.State) error {
	if len(state.Resources) == 0 && state.Input.ControlPlane.Status.LastOperation != nil {
		return errors.New("the ControlPlane has been reconciled, but none of its ManagedResources is in the input. Export them and their Secrets too")
	}
	for _, name := range append(render.SharedNames(), render.ShootWindows) {
		if state.Resources[name] == nil {
			continue
		}
		for _, ref := range state.Resources[name].Spec.SecretRefs {
			if state.Secrets[ref.Name] == nil {
				return fmt.Errorf("ManagedResource %s: its Secret %s is not in the input. Export the namespace's Secrets too", name, ref.Name)
			}
		}
	}
	return nil
}

func (s *Shoot) compare(state desired.State, outcome desired.Outcome) error {
	s.Takeover, s.GoesOn = outcome.Takeover, outcome.GoesOn
	s.addRollouts(outcome.Status)
	for _, problem := range slices.Concat(outcome.Refusal, outcome.WindowsRefusal) {
		s.Refusals = append(s.Refusals, strings.TrimPrefix(problem.String(), desired.CannotTakeOver+": "))
	}
	for _, warning := range slices.Concat(outcome.Status.Warnings, outcome.Status.Advice) {
		if !slices.ContainsFunc(s.Refusals, func(refusal string) bool { return strings.Contains(warning, refusal) }) {
			s.Warnings = append(s.Warnings, warning)
		}
	}
	if slices.Contains(outcome.Status.Pending, shootv1alpha1.TaskRetireRemedyController) {
		task := "retiring the remedy controller"
		if state.Asleep() {
			task += ", once the shoot wakes up"
		}
		s.Pending = append(s.Pending, task)
	}
	if s.Takeover && !state.Operator.Config.RetireRemedyController && state.Input.Shoot.Annotations[providerazure.AnnotationDisableRemedy] == "true" {
		s.Warnings = append(s.Warnings, "the annotation "+providerazure.AnnotationDisableRemedy+" stops the remedy controller but leaves its finalizers. "+
			"Set retireRemedyController in this extension's configuration, which then removes them.")
	}

	// Leftovers are not among these. They go as soon as the shoot has applied this write.
	resources := outcome.Resources()
	for _, removal := range outcome.Remove {
		resources = append(resources, render.ManagedResource{Name: removal.Name})
	}
	if outcome.Withheld != nil && !outcome.GoesOn {
		resources = outcome.Withheld
	}
	for _, resource := range resources {
		held, err := heldBy(state, resource.Name, slices.ContainsFunc(outcome.Write, func(w desired.Write) bool { return w.Name == resource.Name && w.Amend }))
		if err != nil {
			return err
		}
		s.Changes = append(s.Changes, Objects(takeover.Resource{Name: resource.Name, Held: held, Wanted: resource.Objects})...)
	}
	return nil
}

func heldBy(state desired.State, name string, amended bool) ([]*unstructured.Unstructured, error) {
	resource := state.Resources[name]
	if resource == nil {
		return nil, nil
	}
	held, err := managedresource.Held(resource, state.SecretsOf(resource)...)
	if amended || managedresource.Ours(resource) {
		// What only the status lists goes because of an earlier write, as soon as the resource manager catches up.
		held = slices.DeleteFunc(held, takeover.IsReference)
	}
	if err != nil {
		return nil, fmt.Errorf("ManagedResource %s: %w. Have its controller write it again", name, err)
	}
	return held, nil
}

func serverCertificate(deployment *appsv1.Deployment) string {
	if deployment != nil {
		for _, volume := range deployment.Spec.Template.Spec.Volumes {
			if volume.Secret != nil && strings.HasPrefix(volume.Secret.SecretName, render.ServerCertificate) {
				return volume.Secret.SecretName
			}
		}
	}
	return render.ServerCertificate
}
