package desired

import (
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// ranWithoutRoutes reports whether this extension has run the shoot without routes, here or on its last seed.
func ranWithoutRoutes(state State) bool {
	switch {
	case state.Foreign(render.Seed):
		return false // provider-azure always writes routes
	case state.Persisted.WithoutRoutes:
		return true
	case !plan.AsksForOverlay(state.Input.Shoot):
		return false // this spares nearly every shoot the decoding below
	}
	// A shoot that was deployed before the state recorded this shows it only in its objects.
	deployment := state.Deployment(render.Seed, ccm.Name)
	return deployment != nil && !ccm.CreatesRoutes(deployment)
}

// recordRoutes remembers a lapsed setting too, or the next reconcile would refuse it.
func recordRoutes(routes plan.Routes) result {
	return result{withoutRoutes: new(routes == plan.RoutesOff || routes == plan.RoutesLapsed)}
}
