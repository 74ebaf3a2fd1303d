package controlplane

import (
	"context"
	"slices"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/guard"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/refusal"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// guard refuses a plan that would lose or break what another controller deployed.
func (o *operation) guard(ctx context.Context, p *plan.Plan) error {
	var (
		foreign   []guard.Resource
		displaced []string
		problems  refusal.Problems
	)
	for _, name := range render.SharedNames() {
		resource, err := o.namespace.Resource(ctx, name)
		if err != nil {
			return err
		}
		if resource == nil || managedresource.Ours(resource) {
			continue
		}
		if managedresource.Displaced(resource) {
			displaced = append(displaced, name)
		}

		secrets, err := o.namespace.SecretsOf(ctx, resource)
		if err != nil {
			return err
		}
		held, err := managedresource.Held(resource, secrets...)
		if err != nil {
			problems.Add(refusal.Takeover, "ManagedResource "+name, "%v, so what would be lost is unknown. Have its controller write it again.", err)
		}
		foreign = append(foreign, guard.Resource{Name: name, Held: held})
	}
	if len(foreign) == 0 {
		return nil
	}
	if len(displaced) > 0 {
		o.report.SecondWriter(displaced)
	}

	for _, wanted := range render.ControlPlane(p, o.runtime()) {
		if i := slices.IndexFunc(foreign, func(r guard.Resource) bool { return r.Name == wanted.Name }); i >= 0 {
			foreign[i].Wanted = wanted.Objects
		}
	}
	for _, finding := range guard.Check(foreign) {
		problems.Add(refusal.Takeover, "cannot take over", "%s", finding)
	}
	return problems.Err()
}
