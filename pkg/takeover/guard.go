// Package takeover decides whether this extension may replace what provider-azure has deployed, and what is left to do
// afterwards. It has no client.
//
// gardener-resource-manager deletes whatever a ManagedResource no longer holds, and cannot apply a change to an immutable field.
// The guard must find both before the first write.
package takeover

import (
	"slices"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

// CannotTakeOver is used as the field name in the guard's refusals, which concern no field.
const CannotTakeOver = "cannot take over"

// Needed reports whether another controller was the last to write one of the control plane's ManagedResources.
func Needed(stored managedresource.Stored) bool {
	return slices.ContainsFunc(render.SharedNames(), stored.Foreign)
}

// Displaced names the ManagedResources that another controller has written since this extension did.
func Displaced(stored managedresource.Stored) (names []string) {
	for _, name := range render.SharedNames() {
		if resource := stored.Resources[name]; resource != nil && managedresource.Displaced(resource) {
			names = append(names, name)
		}
	}
	return names
}

// Review is the guard's answer.
type Review struct {
	// Refusal is empty if the takeover may go ahead.
	Refusal refusal.Problems
	// DroppedMonitoring lists the monitoring objects that the takeover deletes. Each causes a warning.
	DroppedMonitoring []Finding
	// Lost lists the objects that the shoot would lose if it were migrated to a seed where this extension deploys it.
	Lost []managedresource.ID
}

// Guard compares what another controller has stored with what this extension wants in its place.
func Guard(stored managedresource.Stored, wanted []render.ManagedResource, retireRemedyController bool) (review Review) {
	// A current provider-azure writes the seed's ManagedResource first and deletes it last, so only an old one leaves the shoot's
	// ManagedResource without it.
	if stored.Foreign(render.Shoot) && stored.Resources[render.Seed] == nil {
		review.Refusal.Add(refusal.Takeover, CannotTakeOver, "there is no ManagedResource %s, so an old provider-azure has reconciled this shoot last. "+
			"It deployed to the seed directly, and nothing would ever delete those objects or stop its remedy controller. "+
			"Let a current provider-azure reconcile the shoot first.", render.Seed)
	}

	var foreign []Resource
	for _, name := range render.SharedNames() {
		if !stored.Foreign(name) {
			continue
		}
		resource := stored.Resources[name]
		held, err := managedresource.Held(resource, stored.SecretsOf(resource)...)
		if err != nil {
			review.Refusal.Add(refusal.Takeover, "ManagedResource "+name, "%v, so what would be lost is unknown. Have its controller write it again.", err)
		}
		foreign = append(foreign, Resource{Name: name, Held: held, Wanted: render.ObjectsIn(wanted, name)})
	}

	for _, finding := range Check(foreign) {
		switch {
		case finding.Reason == RemedyControllerEnabled && retireRemedyController:
		case finding.Reason == DroppedMonitoring:
			review.DroppedMonitoring = append(review.DroppedMonitoring, finding)
		case finding.Reason == ImmutableField:
			review.Refusal.Add(refusal.Takeover, CannotTakeOver, "%s", finding)
		default:
			review.Refusal.Add(refusal.Takeover, CannotTakeOver, "%s", finding)
			review.Lost = append(review.Lost, finding.ID)
		}
	}
	return review
}
