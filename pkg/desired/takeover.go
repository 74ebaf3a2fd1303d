package desired

import (
	"fmt"
	"slices"
	"strings"
	"time"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/takeover"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

// guard refuses a plan that would lose or break what another controller deployed.
func guard(state State, p *plan.Plan) (guarded result, refused error) {
	if !takeover.Needed(state.Stored) {
		return result{}, nil
	}
	review, wanted := reviewTakeover(state, p)
	displaced := takeover.Displaced(state.Stored)
	guarded = result{guarded: &Guarded{SecondWriter: len(displaced) > 0}, leftBehind: sortedIDs(review.Lost)}

	if len(displaced) > 0 {
		guarded = combine(guarded, warn("SecondWriter", fmt.Sprintf("another controller has written ManagedResource %s since this extension did. "+
			"Unless the shoot was just taken over again, add controlplane to the disableControllers of gardener-extension-provider-azure.",
			strings.Join(displaced, ", "))))
	}
	for _, finding := range review.DroppedMonitoring {
		guarded = combine(guarded, warn("MonitoringDropped", finding.String()))
	}
	if review.Refusal != nil {
		for _, name := range render.SharedNames() {
			guarded.guarded.Withheld = append(guarded.guarded.Withheld, render.ManagedResource{Name: name, Objects: render.ObjectsIn(wanted, name)})
		}
	}
	return guarded, review.Refusal.Err()
}

// reviewTakeover runs the guard on the rendered objects. It renders them with the name of the deployed server certificate,
// because no certificate may be issued for a shoot that might be refused.
func reviewTakeover(state State, p *plan.Plan) (takeover.Review, []render.ManagedResource) {
	wanted := render.ControlPlane(p, render.Runtime{ServerCertificateSecret: DeployedCertificate(state.Stored), ScaledDown: state.Lifecycle.ScaledDown()})
	return takeover.Guard(state.Stored, wanted, state.Operator.Config.RetireRemedyController), wanted
}

// DeployedCertificate names the Secret of the server certificate that the stored cloud-controller-manager mounts. If there is
// none, it returns the certificate's name without the suffix that Gardener would add.
func DeployedCertificate(stored managedresource.Stored) string {
	if deployment := stored.Deployment(render.Seed, ccm.Name); deployment != nil {
		for _, name := range mountedSecrets(deployment) {
			if strings.HasPrefix(*name, render.ServerCertificate) {
				return *name
			}
		}
	}
	return render.ServerCertificate
}

// recordLeftBehind stores which objects the shoot would lose in a migration. It must do so in advance, because gardenlet migrates
// a shoot without reconciling it first.
func recordLeftBehind(state State) result {
	if !takeover.Needed(state.Stored) || state.OperatorProblem != nil {
		return result{}
	}
	p, err := plan.For(state.Operator, state.withoutSettings().Input)
	if err != nil {
		return result{} // The shoot's reconcile reports the refusal, and the previous list stays.
	}
	review, _ := reviewTakeover(state, p)
	// A migration removes the ManagedResources one by one, so keep the objects of those that are already removed.
	if state.Lifecycle.Operation == lifecycle.Migrate {
		return result{leftBehind: sortedIDs(slices.Concat(review.Lost, state.Persisted.LeftBehind))}
	}
	return result{leftBehind: sortedIDs(review.Lost)}
}

func sortedIDs(ids []managedresource.ID) *[]managedresource.ID {
	return new(slices.Compact(slices.SortedFunc(slices.Values(ids), managedresource.ID.Compare)))
}

// reportLeftBehind warns of the objects that a migrated shoot had on its previous seed, for as long as they are missing.
func reportLeftBehind(state State, deployed []render.ManagedResource) result {
	if len(state.Persisted.LeftBehind) == 0 || takeover.Needed(state.Stored) {
		return result{}
	}
	missing := takeover.StillMissing(state.Persisted.LeftBehind, deployed)
	reported := result{leftBehind: &missing}
	if len(missing) == 0 {
		return reported
	}
	reported.refusalReason = refusal.Takeover
	return combine(reported, warn("LeftBehind", takeover.DescribeMissing(missing)))
}

// webhooksPatience is twice the interval at which provider-azure updates the webhooks of its shoots.
const webhooksPatience = 10 * time.Minute

// reserveShootWebhooks creates an empty ManagedResource for provider-azure's shoot webhooks. provider-azure's webhook server
// fills it, but never creates it. Calico's eBPF mode breaks without those webhooks, so the creation or restore of such a shoot
// waits for them before calico-node is deployed.
func reserveShootWebhooks(state State) (reserved result) {
	if v1beta1helper.IsShootSelfHosted(state.Input.Shoot.Spec.Provider.Workers) {
		return result{}
	}
	resource := state.Resources[providerazure.ShootWebhooks]
	if resource == nil {
		reserved.Reserve = providerazure.ShootWebhooks
	}

	switch stage := state.Lifecycle.Stage; {
	case resource != nil && len(resource.Spec.SecretRefs) > 0, !plan.UsesCalicoEBPF(state.Input.Shoot):
		return reserved
	case resource != nil && state.Now.Sub(resource.CreationTimestamp.Time) >= webhooksPatience:
		return warn("ShootWebhooksMissing", "provider-azure has not filled ManagedResource "+providerazure.ShootWebhooks+
			", so calico-node runs without its fix for eBPF on Azure. The operator must check that provider-azure's webhook server runs on this seed.")
	case stage == lifecycle.Creating || stage == lifecycle.Restoring:
		return combine(reserved, waitFor("provider-azure to fill ManagedResource "+providerazure.ShootWebhooks+", which Calico's eBPF mode needs"))
	default:
		return reserved
	}
}

func retireRemedyController(state State, deploying bool) result {
	const warningStopped = "RetirementStopped"
	if state.OperatorProblem != nil {
		return result{}
	}
	remedy := takeover.Remedy{
		Lifecycle:  state.Lifecycle,
		Stored:     state.Stored,
		Deployment: state.RemedyController,
		Allowed:    state.Operator.Config.RetireRemedyController,
		Pending:    state.isPending(shootv1alpha1.TaskRetireRemedyController),
		Deploying:  deploying,
	}
	next := remedy.Retire()

	retired := combine(recheck(warningStopped), setPending(shootv1alpha1.TaskRetireRemedyController, next.Pending), followUpIf(next.FollowUp))
	retired.Sweep = next.Sweep
	if next.RevokeAccess {
		retired.Revoke = []string{providerazure.RemedyController}
	}
	if next.Wait {
		retired = combine(retired, waitFor("Deployment "+providerazure.RemedyController+" to be deleted"))
	}
	if next.RevokeAccess && remedy.Orphaned() {
		retired = combine(retired, warn("RemedyControllerOrphaned", "Deployment "+providerazure.RemedyController+
			" is in no ManagedResource, because an old provider-azure deployed it. It has lost its access to the shoot, and the operator can delete it."))
	}
	if next.Interrupted {
		retired = combine(retired, warn(warningStopped,
			"retireRemedyController was turned off before the remedy controller's finalizers were removed from the shoot, "+
				"so its LoadBalancer Services and Nodes may hang when they are deleted. The operator must turn it on again."))
	}
	return retired
}
