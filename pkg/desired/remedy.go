package desired

import (
	"slices"

	"github.com/gardener/gardener/pkg/utils"
	"k8s.io/utils/ptr"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// AnnotationRemedyRetired is "true" on the seed's ManagedResource once nothing of the remedy controller is left.
// It lies there so that a second takeover resets it in the same write.
const AnnotationRemedyRetired = shootv1alpha1.GroupName + "/remedy-controller-retired"

const retirementStopped = "retireRemedyController was turned off before the remedy controller's finalizers were removed from the shoot, " +
	"so its LoadBalancer Services and Nodes may hang when they are deleted. The operator must turn it on again."

// Retirement says what to remove of provider-azure's remedy controller.
type Retirement struct {
	// Records are its objects in the control plane namespace.
	Records bool
	// Finalizers are in the shoot. If that does not answer, a later decision asks again.
	Finalizers bool
	// Mark sets AnnotationRemedyRetired once the finalizers are gone.
	Mark bool
}

// retireRemedyController comes last in a decision, because it depends on who then owns the shoot.
func (d *decision) retireRemedyController() {
	if d.OperatorProblem != nil {
		return
	}
	ours := d.live(render.Seed) != nil && !d.foreign(render.Seed)
	owned := d.resetRetirement() || ours
	d.out.Status.Warnings = slices.DeleteFunc(slices.Clone(d.out.Status.Warnings), func(w string) bool { return w == retirementStopped })

	switch {
	case ours && d.live(render.Seed).Annotations[AnnotationRemedyRetired] == "true":
		d.setPending(shootv1alpha1.TaskRetireRemedyController, false)
	case !d.Operator.Config.RetireRemedyController:
		if owned && d.pending(shootv1alpha1.TaskRetireRemedyController) {
			d.warn("RetirementStopped", retirementStopped)
		}
	case d.Operation == ForceDelete:
		d.out.Retire.Records = true
	case d.Operation == Delete || d.Operation == Migrate:
		if !d.sweep(ours) {
			d.wait("Deployment " + providerazure.RemedyController + " to be deleted")
		}
	case owned || d.Input.Shoot.DeletionTimestamp != nil:
		// The sweep is left to a follow-up, so that it holds up no operation, and the status shows it before it can fail.
		swept := d.Operation == FollowUp && d.pending(shootv1alpha1.TaskRetireRemedyController) && d.sweep(ours)
		d.setPending(shootv1alpha1.TaskRetireRemedyController, true)
		if !swept || !d.Asleep() { // gardenlet reconciles a shoot that wakes up
			d.followUp(patience)
		}
	}
}

// resetRetirement reports whether the decision deploys to the seed. After a hand-back the remedy controller may have run again.
func (d *decision) resetRetirement() bool {
	i := slices.IndexFunc(d.out.Write, func(w Write) bool { return w.Name == render.Seed && !w.Amend })
	if i >= 0 && d.foreign(render.Seed) {
		d.out.Write[i].Annotations = utils.MergeStringMaps(d.out.Write[i].Annotations, map[string]string{AnnotationRemedyRetired: "false"})
	}
	return i >= 0
}

// sweep reports false while the remedy controller may still run, and so would bring back what is removed.
// The resource manager deletes a Deployment only after its pods. One of provider-azure's may stay, with no replicas.
func (d *decision) sweep(ours bool) bool {
	if running := d.RemedyController; running != nil && (ours || ptr.Deref(running.Spec.Replicas, 1) > 0 || running.Status.Replicas > 0) {
		return false
	}
	inShoot := !d.Asleep() && d.live(render.Seed) != nil
	d.out.Retire = Retirement{Records: true, Finalizers: inShoot, Mark: inShoot && ours}
	if ours {
		d.out.Revoke = append(d.out.Revoke, providerazure.RemedyController)
	}
	return true
}
