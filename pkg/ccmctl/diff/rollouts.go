package diff

import (
	"cmp"
	"maps"
	"slices"
	"time"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/export"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

// Previewer previews the shoots of a seed as if they were reconciled one after the other. That order decides which shoot is a canary.
type Previewer struct {
	seed     *export.Objects
	operator plan.Operator
	verdicts *rollout.Verdicts
}

// NewPreviewer adopts the seed's verdicts, as the extension would if it started with this configuration.
func NewPreviewer(seed *export.Objects, operator plan.Operator) (*Previewer, error) {
	stored, err := seed.ReadVerdicts()
	if err != nil {
		return nil, err
	}
	statuses := map[string]shootv1alpha1.Status{}
	for _, controlPlane := range seed.Azure("") {
		statuses[controlPlane.Namespace] = seed.Status(controlPlane, operator.AddOn)
	}
	policy := rollout.PolicyOf(operator.Config)
	verdicts := cmp.Or(stored, rollout.New(policy)).Adopt(policy, rollout.OffersOf(operator), statuses, time.Now())
	return &Previewer{seed: seed, operator: operator, verdicts: verdicts}, nil
}

// lastSeen stands in for the pods with what the controller last saw of them. It assumes the best where the status is silent.
func lastSeen(status shootv1alpha1.Status) rollout.Observe {
	return func(question rollout.Question) rollout.Observation {
		image := status.Images[question.Name]
		switch watch := cmp.Or(image.Watch, &shootv1alpha1.Watch{}); {
		case watch.Health == shootv1alpha1.HealthFailing:
			return rollout.Observation{Health: watch.Health, Reason: watch.Reason}
		case watch.Health == shootv1alpha1.HealthUnused || (image.Rollout != nil && image.Rollout.Cause == shootv1alpha1.HoldUnused):
			return rollout.Observation{Unused: true}
		default:
			return rollout.Observation{Health: shootv1alpha1.HealthWorking}
		}
	}
}

// addRollouts lists the images that the shoot would try, and those that it would be kept from.
func (s *Shoot) addRollouts(status shootv1alpha1.Status) {
	for _, name := range slices.Sorted(maps.Keys(status.Images)) {
		switch image := status.Images[name]; {
		case image.Rollout == nil:
		case image.Rollout.State == shootv1alpha1.RolloutCanary:
			s.Tries = append(s.Tries, image.Image)
		case image.Rollout.Image != image.Image:
			s.Held = append(s.Held, "on "+image.Image+" instead of "+image.Rollout.Image+": "+image.Rollout.Reason)
		}
	}
}

// DependsOnVerdicts reports whether a proof would change the preview.
func (s Shoot) DependsOnVerdicts() bool {
	return !s.Takeover && len(s.Held)+len(s.Tries) > 0
}
