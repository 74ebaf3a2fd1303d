// Package lifecycle says where in its life a shoot is, and what gardenlet has asked for.
package lifecycle

import (
	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"
)

// Operation is the reason why a decision is made.
type Operation string

// All operations but FollowUp are Gardener's.
const (
	Reconcile   Operation = "Reconcile"
	Restore     Operation = "Restore"
	Migrate     Operation = "Migrate"
	Delete      Operation = "Delete"
	ForceDelete Operation = "ForceDelete"
	// FollowUp finishes what an earlier operation has left open, and changes nothing else.
	FollowUp Operation = "FollowUp"
)

// Stage says whether a shoot is arriving on this seed, stays on it, or is being removed from it.
type Stage string

const (
	// Creating is a new shoot, until gardenlet has created all of it.
	Creating Stage = "Creating"
	// Restoring is a shoot that arrives from another seed.
	Restoring Stage = "Restoring"
	// Settled is a shoot that lives on this seed.
	Settled Stage = "Settled"
	// Migrating is a shoot that is moving to another seed.
	Migrating Stage = "Migrating"
	// Deleting is a shoot that its owner has deleted.
	Deleting Stage = "Deleting"
)

// Hibernation is how far a shoot has gone into hibernation, or come out of it.
type Hibernation string

const (
	// Awake is a shoot that runs.
	Awake Hibernation = "Awake"
	// Hibernating is a shoot with hibernation enabled whose API server still runs. gardenlet also starts the API server
	// of a hibernated shoot to migrate or delete it.
	Hibernating Hibernation = "Hibernating"
	// Hibernated is a shoot whose API server and gardener-resource-manager have stopped.
	Hibernated Hibernation = "Hibernated"
	// WakingUp is a shoot that has hibernation disabled, and is still marked as hibernated.
	WakingUp Hibernation = "WakingUp"
)

// Lifecycle is a shoot's situation. It is computed once for each decision.
type Lifecycle struct {
	// Operation concerns one resource, and Stage the whole shoot. For example, an Extension can be deleted while its shoot stays.
	Operation   Operation
	Stage       Stage
	Hibernation Hibernation
}

// Of computes the Lifecycle. apiServer is the Deployment of the shoot's kube-apiserver, or nil if there is none. It is used only
// while hibernation is enabled.
func Of(operation Operation, shoot *gardencorev1beta1.Shoot, apiServer *appsv1.Deployment) Lifecycle {
	return Lifecycle{Operation: operation, Stage: stageOf(operation, shoot), Hibernation: hibernationOf(shoot, apiServer)}
}

func stageOf(operation Operation, shoot *gardencorev1beta1.Shoot) Stage {
	last := ptr.Deref(shoot.Status.LastOperation, gardencorev1beta1.LastOperation{})
	underWay := last.State != gardencorev1beta1.LastOperationStateSucceeded
	switch {
	case shoot.DeletionTimestamp != nil:
		return Deleting
	case last.Type == gardencorev1beta1.LastOperationTypeMigrate:
		return Migrating
	case operation == Restore, last.Type == gardencorev1beta1.LastOperationTypeRestore && underWay:
		return Restoring
	case last.Type == gardencorev1beta1.LastOperationTypeCreate && underWay:
		return Creating
	default:
		return Settled
	}
}

func hibernationOf(shoot *gardencorev1beta1.Shoot, apiServer *appsv1.Deployment) Hibernation {
	enabled := v1beta1helper.HibernationIsEnabled(shoot)
	switch {
	case enabled && apiServer != nil && ptr.Deref(apiServer.Spec.Replicas, 0) > 0:
		return Hibernating
	case enabled:
		return Hibernated
	case shoot.Status.IsHibernated:
		return WakingUp
	default:
		return Awake
	}
}

// LeavesSeed reports whether the shoot is being migrated or deleted. Its controllers then run even in hibernation.
func (l Lifecycle) LeavesSeed() bool {
	return l.Stage == Migrating || l.Stage == Deleting
}

// MustProceed reports whether a refusal must not fail the operation. gardenlet reconciles extensions on its way to
// hibernate, wake up, migrate, restore or delete a shoot, and the owner may be unable to fix the Shoot first.
func (l Lifecycle) MustProceed() bool {
	return l.LeavesSeed() || l.Stage == Restoring || l.Hibernation != Awake
}

// ScaledDown reports whether the controllers in the seed should have no replicas. They stop only after the API server, because
// they must manage load balancers and Nodes until then.
func (l Lifecycle) ScaledDown() bool {
	return l.Hibernation == Hibernated && !l.LeavesSeed()
}
