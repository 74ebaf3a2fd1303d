package desired

import (
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// ranWithoutRoutes reports whether this extension has run the shoot without routes, on this seed or on its previous one.
func ranWithoutRoutes(state State) bool {
	switch {
	case state.Foreign(render.Seed):
		return false // provider-azure always enables routes.
	case state.Persisted.WithoutRoutes:
		return true
	case !plan.AsksForOverlay(state.Input.Shoot):
		return false // Most shoots return here, which saves the slow decoding below.
	}
	// Earlier releases did not record this in status.state, so read it from the stored Deployment.
	deployment := state.Deployment(render.Seed, ccm.Name)
	return deployment != nil && !ccm.CreatesRoutes(deployment)
}

// recordRoutes stores whether the shoot runs without routes. That includes a shoot that has lost its overlay network since,
// because the next reconcile would otherwise refuse its setting.
func recordRoutes(routes plan.Routes) result {
	return result{withoutRoutes: new(routes == plan.RoutesOff || routes == plan.RoutesLapsed)}
}
