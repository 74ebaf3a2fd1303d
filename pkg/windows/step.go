package windows

import (
	"errors"
	"slices"
	"strconv"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

// Shoot is what the steps need to know about a shoot.
type Shoot struct {
	Spec      *gardencorev1beta1.Shoot
	Lifecycle lifecycle.Lifecycle
	Stored    managedresource.Stored
	// Origins and Hosts ask the shoot's API server, and are called only when the answer matters.
	Origins func() (Origins, error)
	Hosts   func() (Hosts, error)
}

// isNew reports whether the error of Origins or Hosts shows a new shoot, which has neither Windows objects nor hosts. Gardener
// has no access to a restored shoot at first either, but that one may have both.
func (s Shoot) isNew(err error) bool {
	return errors.Is(err, ErrNoAccess) && s.Lifecycle.Stage != lifecycle.Restoring
}

// Check says what the shoot must wait for before a mode can be deployed, or returns "". It refuses to deploy the hostProcess
// DaemonSet over one that a user has installed under the same name. An empty mode always passes.
func Check(shoot Shoot, mode shootv1alpha1.WindowsMode) (waitFor string, refused error) {
	if mode != "" && StateOf(shoot.Stored) == Terminating {
		return "ManagedResource " + render.ShootWindows + " to be deleted before it is created again", nil
	}
	if mode != shootv1alpha1.WindowsModeHostProcess || DeployedMode(shoot.Stored) == mode {
		return "", nil
	}

	origins, err := shoot.Origins()
	switch {
	case shoot.isNew(err):
		return "", nil
	case err != nil && shoot.Lifecycle.Hibernation == lifecycle.Hibernated:
		return "the shoot to wake up", nil
	case err != nil:
		return "the shoot's API server to answer", nil
	}
	if origin, exists := origins[hostProcessMark]; exists && !isOurs(origin) {
		return "", refusal.New(refusal.Windows, "cloudNodeManager.windows.mode",
			"the shoot already has a %s that this extension did not create. Delete it, or remove the windows block.", hostProcessMark)
	}
	return "", nil
}

// Step is what the ManagedResource should hold next.
type Step struct {
	State   State
	Objects []component.Object
	// Leftovers are added only so that gardener-resource-manager deletes them when the next Step drops them.
	Leftovers   []component.Object
	Annotations map[string]string
	// Unfinished is set if another Step must follow soon.
	Unfinished bool
}

// StepTowards returns the next Step towards a variant, or towards turning Windows off if that is nil. The abandoned modes are
// those that FindAbandoned has returned.
func StepTowards(shoot Shoot, variant *plan.Windows, abandoned []shootv1alpha1.WindowsMode) Step {
	var (
		mode               shootv1alpha1.WindowsMode
		objects, leftovers []component.Object
	)
	if variant != nil {
		mode, objects = variant.Mode, render.Windows(variant).Objects
	}

	admitting := false
	if mode == shootv1alpha1.WindowsModeService && len(variant.Nodes) == 0 {
		objects, admitting = protectOldAccess(shoot, objects)
	}

	state := StateOf(shoot.Stored)
	for _, other := range abandoned {
		if other == mode {
			continue
		}
		leftovers = append(leftovers, render.Windows(plan.AbandonedWindows(shoot.Spec, other)).Objects...)
		if other == shootv1alpha1.WindowsModeService && state != Terminating {
			state = Service // The agents still run the abandoned service, so it must be retired too.
		}
	}

	next, adopting := state.Next(mode), len(leftovers) > 0
	if next == RetiringService {
		objects = slices.Concat(objects, render.WindowsServiceOff().Objects)
		// gardener-resource-manager deletes only what it has applied. The token requestor may have created the Secret before it
		// did, and ccmctl creates the RoleBinding, so add both as leftovers.
		leftovers = append(leftovers, tokenSecret(), admissions())
	}
	leftovers = adoptable(leftovers, objects)
	annotations := map[string]string{annotationMode: string(mode), annotationRetiring: strconv.FormatBool(next == RetiringService)}
	if adopting || Adopting(shoot.Stored) {
		annotations[annotationAdopting] = strconv.FormatBool(adopting)
	}
	return Step{
		State:       next,
		Objects:     objects,
		Leftovers:   leftovers,
		Unfinished:  admitting || len(leftovers) > 0,
		Annotations: annotations,
	}
}
