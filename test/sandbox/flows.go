package sandbox

import (
	"context"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/component/extensions/controlplane"
)

// task is one step of a flow. A flow takes gardenlet's steps for the ControlPlane and the Extension in gardenlet's
// order, and ends at the first whose wait gives up.
type task = func(context.Context) error

// Reconcile runs the flow that creates or updates a shoot. Like gardenlet, it hibernates or wakes up the shoot if
// SetHibernation has asked for that. It then also stops or starts the gardener-resource-manager of an attached Shoot.
func (f *Fixture) Reconcile(ctx context.Context) error {
	f.Shoot.Status.LastOperation.Type = gardencorev1beta1.LastOperationTypeReconcile
	return f.bringUp(ctx, Reconcile)
}

// Hibernate is Reconcile with hibernation turned on.
func (f *Fixture) Hibernate(ctx context.Context) error {
	f.SetHibernation(true)
	return f.Reconcile(ctx)
}

// WakeUp is Reconcile with hibernation turned off.
func (f *Fixture) WakeUp(ctx context.Context) error {
	f.SetHibernation(false)
	return f.Reconcile(ctx)
}

// Migrate runs the flow that takes a shoot off its seed, and fills State. It does not delete the namespace.
func (f *Fixture) Migrate(ctx context.Context) error {
	f.MarkMigrating()
	var tasks []task
	if f.hasEntry() { // gardenlet only deletes a stale Extension
		tasks = append(tasks, f.Extension().task(Migrate))
	}
	return f.flow(ctx, append(tasks, f.saveState, f.Extension().task(Delete), f.controlPlaneTask(Migrate), f.controlPlaneTask(Delete))...)
}

// Restore runs the flow that restores a shoot on Seed, from what Migrate has saved in State.
func (f *Fixture) Restore(ctx context.Context) error {
	f.MarkRestoring()
	return f.bringUp(ctx, Restore, f.restoreSecrets)
}

// Delete runs the flow that deletes a shoot. After MarkForceDeleted it runs the flow for a forced deletion. It does not
// delete the namespace.
func (f *Fixture) Delete(ctx context.Context) error {
	f.MarkDeleted()
	var tasks []task
	if !v1beta1helper.ShootNeedsForceDeletion(f.Shoot) {
		// gardenlet wakes the control plane first, so that it can release what it holds in the cloud.
		tasks = append(tasks, f.wakeAPIServer, f.controlPlaneTask(Reconcile))
	}
	return f.flow(ctx, append(tasks, f.Extension().task(Delete), f.controlPlaneTask(Delete))...)
}

func (f *Fixture) bringUp(ctx context.Context, operation Operation, tasks ...task) error {
	asleep := v1beta1helper.HibernationIsEnabled(f.Shoot)
	if !asleep {
		tasks = append(tasks, f.wakeAPIServer)
	}
	tasks = append(tasks, f.controlPlaneTask(operation), f.deleteStaleExtensions)
	switch {
	case f.hasEntry() && asleep:
		tasks = append(tasks, f.extensionSteps(f.Seed.Client)[operation].request)
	case f.hasEntry():
		tasks = append(tasks, f.Extension().task(operation))
	}
	if asleep {
		tasks = append(tasks, f.stopAPIServer)
	}
	return f.flow(ctx, append(tasks, func(context.Context) error {
		f.Shoot.Status.IsHibernated = asleep
		return nil
	})...)
}

// flow syncs the Cluster before the tasks, and again once they have succeeded.
func (f *Fixture) flow(ctx context.Context, tasks ...task) error {
	f.Shoot.Status.LastOperation.State = gardencorev1beta1.LastOperationStateProcessing
	if err := inOrder(ctx, append([]task{f.Sync}, tasks...)...); err != nil {
		return err
	}
	f.Shoot.Status.LastOperation.State = gardencorev1beta1.LastOperationStateSucceeded
	return f.syncCluster(ctx)
}

func inOrder(ctx context.Context, tasks ...task) error {
	for _, do := range tasks {
		if err := do(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (r Resource[T]) task(operation Operation) task {
	return func(ctx context.Context) error {
		pending, err := r.Request(ctx, operation)
		if err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(ctx, controlplane.DefaultTimeout)
		defer cancel()
		pending.firstOutcome(ctx)
		return pending.gardenletWait(ctx)
	}
}

func (f *Fixture) controlPlaneTask(operation Operation) task {
	if f.AddOn {
		return func(context.Context) error { return nil }
	}
	return f.ControlPlane().task(operation)
}

func (f *Fixture) wakeAPIServer(ctx context.Context) error {
	if f.APIServerReplicas > 0 {
		return nil
	}
	f.APIServerReplicas = 1
	if err := f.put(ctx, f.apiServerDeployment()); err != nil {
		return err
	}
	if shoot := f.Seed.attachedTo(f.Namespace); shoot != nil {
		return shoot.StartResourceManager(ctx)
	}
	return nil
}

func (f *Fixture) stopAPIServer(ctx context.Context) error {
	if shoot := f.Seed.attachedTo(f.Namespace); shoot != nil {
		shoot.StopResourceManager()
	}
	f.APIServerReplicas = 0
	return f.put(ctx, f.apiServerDeployment())
}
