package desired

import (
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/takeover"
)

// deployControlPlane renders and writes everything except the Windows variant.
func deployControlPlane(state State, planned plannedControlPlane) (result, error) {
	certificate, err := state.ServerCertificate()
	if err != nil {
		return result{}, err
	}
	p := planned.plan
	resources := render.ControlPlane(p, render.Runtime{ServerCertificateSecret: certificate, ScaledDown: state.Lifecycle.ScaledDown()})

	var deployed result
	for _, resource := range resources {
		deployed = combine(deployed, deployResource(state, p, resource))
	}
	// Delete the old certificates only if every ManagedResource is written. One that is not may still refer to them.
	if len(deployed.Write) == len(resources) {
		deployed.Certificates = DeleteOldCertificates
	}
	for _, account := range render.Accounts(p) {
		deployed.Grant = append(deployed.Grant, Access{Account: account})
	}
	return combine(
		deployed,
		reserveShootWebhooks(state),
		recordRoutes(p.Routes),
		planned.assigned.result,
		recordControlPlane(planned.assigned, p.Warnings, p.Advice),
		reportLeftBehind(state, resources),
	), nil
}

func deployResource(state State, p *plan.Plan, resource render.ManagedResource) result {
	if state.Terminating(resource.Name) {
		return awaitDeletion(state, resource)
	}
	write := Write{ManagedResource: resource}
	switch {
	case resource.Name == render.Shoot:
		return removeClusterAdmin(state, write)
	case resource.Name == render.Seed && state.Foreign(render.Seed):
		// The remedy controller may have run again since a hand-back.
		write.Annotations = map[string]string{takeover.AnnotationRemedyRetired: "false"}
	case resource.Name == render.SeedConfiguration && p.RegistryIdentity != "" && !write.withChecksum().isApplied(state.Stored):
		// Gardener creates the first machines as soon as this operation succeeds. If the registry config is not there yet, they
		// start without it and report no error.
		return combine(writing(write), waitFor("ManagedResource "+resource.Name+" to be applied"))
	}
	return writing(write)
}

func writing(write Write) result {
	return result{Writes: Writes{Write: []Write{write.withChecksum()}}}
}

// awaitDeletion waits until a ManagedResource that someone has deleted can be created again.
func awaitDeletion(state State, resource render.ManagedResource) result {
	if state.Lifecycle.Hibernation == lifecycle.Hibernated && !resource.InSeed() {
		return warn("Terminating", "ManagedResource "+resource.Name+" is being deleted. It is created again when the shoot wakes up.")
	}
	return waitFor("ManagedResource " + resource.Name + " to be deleted before it is created again")
}
