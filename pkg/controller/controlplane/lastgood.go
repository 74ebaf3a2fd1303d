package controlplane

import (
	"context"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/guard"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/lastgood"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/refusal"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// makeDo does what it can for a shoot whose input is refused but whose operation must go on.
func (o *operation) makeDo(ctx context.Context) error {
	existing, err := o.namespace.Resource(ctx, render.Seed)
	if err != nil {
		return err
	}
	if existing != nil {
		return o.keepLastGood(ctx)
	}

	// A shoot that arrives from another seed has no last good objects here. The defaults serve it better than nothing.
	input := o.input
	input.Shoot = input.Shoot.DeepCopy()
	input.Shoot.Spec.Extensions = nil
	p, err := o.plan(ctx, input)
	if refusal.Of(err) != nil {
		return nil
	}
	if err != nil {
		return err
	}
	o.report.Deployed(p.Selection, false)
	return o.deployControlPlane(ctx, p)
}

// keepLastGood leaves the deployed objects as they are, except for replicas and credentials.
func (o *operation) keepLastGood(ctx context.Context) error {
	cloudConfigSecret, err := o.followCredentials(ctx)
	if err != nil {
		return err
	}
	workloads, err := o.namespace.Objects(ctx, render.Seed)
	if err != nil {
		return err
	}
	inShoot, err := o.namespace.Objects(ctx, render.Shoot)
	if err != nil {
		return err
	}

	amendment, err := lastgood.Workloads(workloads, cloudConfigSecret, func(deployment string, current int32) int32 {
		if deployment == guard.RemedyController && !guard.RemedyControllerWanted(inShoot) {
			return min(current, o.runtime().Replicas())
		}
		return o.runtime().Replicas()
	})
	if err != nil {
		o.report.Warn("ReplicasUnchanged", "keeping the replicas: "+err.Error())
	}
	if !amendment.Changed {
		return nil
	}
	return o.namespace.Amend(ctx, render.Seed, amendment.Objects)
}

// followCredentials renews the cloud config if there are valid credentials, and returns the name of its Secret.
func (o *operation) followCredentials(ctx context.Context) (string, error) {
	objects, err := o.namespace.Objects(ctx, render.SeedConfiguration)
	if err != nil {
		return "", err
	}
	var amendment lastgood.Amendment
	if credentials, invalid := o.input.ReadCredentials(); invalid == nil {
		if amendment, err = lastgood.WithCredentials(objects, credentials); err != nil {
			o.report.Warn("CredentialsUnchanged", "keeping the previous credentials: "+err.Error())
		}
	}
	if !amendment.Changed {
		return lastgood.CloudConfigSecret(objects), nil
	}
	return lastgood.CloudConfigSecret(amendment.Objects), o.namespace.Amend(ctx, render.SeedConfiguration, amendment.Objects)
}
