package diff

import (
	"errors"
	"slices"
	"strings"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/guard"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/refusal"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// annotationDisableRemedy stops the remedy controller of one shoot, but leaves its finalizers.
const annotationDisableRemedy = "azure.provider.extensions.gardener.cloud/disable-remedy-controller"

// Shoot is what the next reconcile would do to one shoot.
type Shoot struct {
	Namespace string `json:"namespace"`
	// Takeover is set when another controller wrote some of what would be replaced.
	Takeover bool `json:"takeover"`
	// Refusals keep the reconcile from happening. Changes then shows what it would have done, as far as that is known.
	Refusals []string `json:"refusals"`
	Warnings []string `json:"warnings"`
	Changes  []Change `json:"changes"`
}

func resourceNames() []string {
	return append(render.SharedNames(), render.ShootWindows)
}

// Shoot plans, guards and renders as the controller does, and compares the result with what the seed holds.
func (s *Seed) Shoot(operator plan.Operator, controlPlane *extensionsv1alpha1.ControlPlane) Shoot {
	shoot := Shoot{Namespace: controlPlane.Namespace, Refusals: []string{}, Warnings: []string{}, Changes: []Change{}}
	shoot.refuse(s.compare(&shoot, operator, controlPlane))
	return shoot
}

func (s *Seed) compare(shoot *Shoot, operator plan.Operator, controlPlane *extensionsv1alpha1.ControlPlane) error {
	input, err := s.For(controlPlane)
	if err != nil {
		return err
	}
	held, err := s.contents(controlPlane.Namespace, resourceNames()...)
	if err != nil {
		return err
	}
	if len(held) == 0 && !s.live && controlPlane.Status.LastOperation != nil {
		return errors.New("the ControlPlane has been reconciled, but none of its ManagedResources is in the input. Export them and their Secrets too")
	}
	if operator.AddOn {
		return shoot.compareAddOn(operator, input, held)
	}

	p, err := plan.For(operator, input)
	if err != nil {
		return err
	}
	shoot.Warnings = append(shoot.Warnings, p.Warnings...)
	shoot.compareControlPlane(held, render.ControlPlane(p, render.Runtime{
		ServerCertificateSecret: serverCertificate(controllerManager(held)),
		ScaledDown:              v1beta1helper.HibernationIsEnabled(input.Shoot) && !plan.Leaving(input.Shoot),
	}))
	if shoot.Takeover && input.Shoot.Annotations[annotationDisableRemedy] == "true" {
		shoot.Warnings = append(shoot.Warnings, "the annotation "+annotationDisableRemedy+" stops the remedy controller but leaves its finalizers. "+
			"Make sure that provider-azure has reconciled the shoot with the feature gate DisableRemedyController.")
	}
	if p.WindowsRefusal == nil {
		shoot.compareWindows(held, p.WindowsVariant)
	}
	return p.WindowsRefusal
}

func (s *Shoot) compareControlPlane(held map[string]content, wanted []render.ManagedResource) {
	var foreign []guard.Resource
	for _, name := range render.SharedNames() {
		present, exists := held[name]
		resource := guard.Resource{Name: name, Held: present.objects}
		if i := slices.IndexFunc(wanted, func(m render.ManagedResource) bool { return m.Name == name }); i >= 0 {
			resource.Wanted = wanted[i].Objects
		}
		if exists && !present.ours {
			foreign = append(foreign, resource)
		}
		s.Changes = append(s.Changes, Objects(resource)...)
	}

	s.Takeover = len(foreign) > 0
	for _, finding := range guard.Check(foreign) {
		s.Refusals = append(s.Refusals, finding.String())
	}
}

func (s *Shoot) compareAddOn(operator plan.Operator, input plan.Input, held map[string]content) error {
	selection, err := plan.Select(operator, input.Shoot)
	if err != nil {
		return err
	}
	s.Warnings = append(s.Warnings, selection.Warnings...)
	variant, err := plan.ForWindows(operator, selection, input.Shoot, input.InternalDomain)
	if err != nil {
		return err
	}
	if deployment := controllerManager(held); variant != nil && deployment != nil {
		variant.WaitForRoutes = ccm.CreatesRoutes(deployment)
	}
	s.compareWindows(held, variant)
	return nil
}

func (s *Shoot) compareWindows(held map[string]content, variant *plan.Windows) {
	resource := guard.Resource{Name: render.ShootWindows, Held: held[render.ShootWindows].objects}
	if variant != nil {
		resource.Wanted = render.Windows(variant).Objects
	}
	s.Changes = append(s.Changes, Objects(resource)...)
}

func (s *Shoot) refuse(err error) {
	problems := refusal.Of(err)
	for _, problem := range problems {
		s.Refusals = append(s.Refusals, problem.String())
	}
	if err != nil && problems == nil {
		s.Refusals = append(s.Refusals, err.Error())
	}
}

// controllerManager returns the Deployment of the present cloud-controller-manager, or nil.
func controllerManager(held map[string]content) *appsv1.Deployment {
	for _, object := range held[render.Seed].objects {
		deployment := &appsv1.Deployment{}
		if object.GetKind() == "Deployment" && object.GetName() == ccm.Name &&
			runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, deployment) == nil {
			return deployment
		}
	}
	return nil
}

// serverCertificate names the present certificate's Secret, which the controller keeps until it is due for renewal.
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
