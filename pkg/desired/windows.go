package desired

import (
	"slices"
	"strconv"
	"strings"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnmservice"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

// Annotations on the Windows ManagedResource, which say what it holds.
const (
	annotationMode = shootv1alpha1.GroupName + "/windows-mode"
	// annotationRetiring is "true" while it holds the record that turns the Windows service off.
	annotationRetiring = shootv1alpha1.GroupName + "/retiring-service"
)

const windowsUnchanged = "keeping the last good Windows objects: "

func (s *State) deployedMode() shootv1alpha1.WindowsMode {
	if resource := s.live(render.ShootWindows); resource != nil {
		return shootv1alpha1.WindowsMode(resource.Annotations[annotationMode])
	}
	return ""
}

func (s *State) retiring() bool {
	resource := s.live(render.ShootWindows)
	return resource != nil && resource.Annotations[annotationRetiring] == "true"
}

func modeOf(variant *plan.Windows) shootv1alpha1.WindowsMode {
	if variant == nil {
		return ""
	}
	return variant.Mode
}

// checkWindows says what must happen before the variant can be written. It refuses to deploy the hostProcess DaemonSet
// over one that a user installed under the same name.
func (d *decision) checkWindows(variant *plan.Windows) (obstacle string, err error) {
	if variant != nil && d.live(render.ShootWindows) == nil && d.Resources[render.ShootWindows] != nil {
		return "ManagedResource " + render.ShootWindows + " to be deleted before it is created again", nil
	}
	if modeOf(variant) != shootv1alpha1.WindowsModeHostProcess || d.deployedMode() == variant.Mode {
		return "", nil
	}
	if obstacle := d.askShoot(); obstacle != "" {
		return obstacle, nil
	}
	if origin, exists := d.InShoot.Origins[hostProcessMark]; exists && !isOurs(origin) {
		return "", refusal.New(refusal.Windows, "cloudNodeManager.windows.mode",
			"the shoot already has a %s that this extension did not create. Delete it, or remove the windows block.", hostProcessMark)
	}
	return "", nil
}

// askShoot says what must happen before InShoot can be relied on.
func (d *decision) askShoot() (obstacle string) {
	switch {
	case d.InShoot != nil && d.InShoot.Problem == nil:
		return ""
	case d.Asleep():
		return "the shoot to wake up"
	case d.InShoot == nil:
		d.need(NeedInShoot)
	}
	return "the shoot's API server to answer"
}

// updateWindows makes the shoot run the variant, or none if that is nil. If it cannot yet, a follow-up will.
func (d *decision) updateWindows(selection *plan.Selection, variant *plan.Windows, err error) {
	d.out.Status.Warnings = slices.DeleteFunc(slices.Clone(d.out.Status.Warnings), func(w string) bool { return strings.HasPrefix(w, windowsUnchanged) })
	var obstacle string
	if err == nil {
		obstacle, err = d.checkWindows(variant)
	}
	if err == nil && obstacle == "" && variant != nil {
		selection, variant, err = d.stageWindows(selection, variant)
	}
	switch {
	case err != nil:
		d.out.WindowsRefusal = refusal.Of(err)
		d.warn("WindowsUnchanged", windowsUnchanged+err.Error())
		d.setPending(shootv1alpha1.TaskUpdateWindows, false)
		return
	case obstacle != "":
		d.warn("WindowsUnchanged", windowsUnchanged+"waiting for "+obstacle)
		d.setPending(shootv1alpha1.TaskUpdateWindows, true)
	default:
		d.writeWindows(variant)
		d.out.Status.WindowsMode = modeOf(variant)
		d.recordImage(images.CloudNodeManagerWindows, nil)
		if variant != nil {
			choice := selection.Images[images.CloudNodeManagerWindows]
			d.recordImage(images.CloudNodeManagerWindows, &shootv1alpha1.Image{Image: choice.Image, Reason: choice.Reason, Rollout: d.notes[images.CloudNodeManagerWindows]})
		}
	}
	d.followPendingWindows()
}

func (d *decision) stageWindows(selection *plan.Selection, variant *plan.Windows) (*plan.Selection, *plan.Windows, error) {
	operator := d.stage(selection, images.CloudNodeManagerWindows)
	if operator.Held == nil {
		return selection, variant, nil
	}
	staged, variant, err := d.planWindowsFor(operator, d.Input.Shoot)
	if err == nil {
		for _, warning := range staged.Warnings {
			d.warn("ImageWarning", warning)
		}
	}
	return staged, variant, err
}

func (d *decision) windowsPending() bool {
	return d.pending(shootv1alpha1.TaskUpdateWindows) || d.pending(shootv1alpha1.TaskAdoptWindows)
}

// followPendingWindows leaves a sleeping shoot alone, since gardenlet reconciles it when it wakes up.
func (d *decision) followPendingWindows() {
	if !d.Asleep() && d.windowsPending() {
		d.followUp(patience)
	}
}

func (d *decision) followWindows() {
	// The annotation tells of a step that the resource of the other mode has begun.
	if plan.Leaving(d.Input.Shoot) || (!d.retiring() && !d.windowsPending()) {
		return
	}
	if !d.hasEntry() {
		d.updateWindows(nil, nil, nil) // this needs no plan, so no refusal holds it up
	} else if selection, variant, err := d.planWindows(); selection != nil {
		d.updateWindows(selection, variant, err)
	}
}

// writeWindows takes one step towards the variant, and leaves TaskUpdateWindows pending if another must follow.
//
// Leaving Service mode takes two, because agents remove the service only when they read that it is off: first that
// record is applied, then the ManagedResource lets go of it.
func (d *decision) writeWindows(variant *plan.Windows) {
	write := Write{ManagedResource: render.ManagedResource{Name: render.ShootWindows}}
	if variant != nil {
		write.ManagedResource = render.Windows(variant)
	}
	existing := d.live(render.ShootWindows)
	retiring := d.deployedMode() == shootv1alpha1.WindowsModeService || (d.retiring() && !managedresource.Applied(existing))

	if d.pending(shootv1alpha1.TaskAdoptWindows) {
		for _, mode := range d.findLeftovers() {
			if mode != modeOf(variant) {
				write.Leftovers = append(write.Leftovers, d.objectsOf(mode)...)
				retiring = retiring || mode == shootv1alpha1.WindowsModeService
			}
		}
	}

	retiring = retiring && modeOf(variant) != shootv1alpha1.WindowsModeService
	if retiring {
		write.Objects = slices.Concat(write.Objects, render.WindowsServiceOff().Objects)
		// The token requestor may have made this Secret before the resource manager ever saw it.
		write.Leftovers = append(write.Leftovers, tokenSecret())
	}
	write.Leftovers = adoptable(write.Leftovers, write.Objects)
	write.Annotations = map[string]string{annotationMode: string(modeOf(variant)), annotationRetiring: strconv.FormatBool(retiring)}

	if modeOf(variant) == shootv1alpha1.WindowsModeService {
		d.out.Grant = append(d.out.Grant, Access{Account: cnmservice.AgentAccount, TargetSecret: cnmservice.TokenSecret, Lifetime: cnmservice.TokenLifetime})
	} else {
		d.revoke(cnmservice.AgentAccount)
	}
	switch {
	case len(write.Content()) == 0:
		d.remove(Removal{Name: render.ShootWindows})
	case existing != nil || d.Resources[render.ShootWindows] == nil:
		d.write(write)
	}
	if d.setPending(shootv1alpha1.TaskUpdateWindows, len(write.Leftovers) > 0); len(write.Leftovers) > 0 {
		d.followUp(patience) // also in sleep, because the deletion of an Extension may be waiting for it
	}
}

// removeWindows does not tell the agents, as befits a shoot that is leaving the seed.
func (d *decision) removeWindows() {
	d.revoke(cnmservice.AgentAccount)
	d.remove(Removal{Name: render.ShootWindows, KeepObjects: d.Operation == Migrate})
}
