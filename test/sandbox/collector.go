package sandbox

import (
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// StartGarbageCollector runs Kubernetes' garbage collector, without which deletions in the foreground hang.
// Seeds and shoots have one already. It notices new CRDs only every 30 seconds, so install those first.
func (a *APIServer) StartGarbageCollector() error {
	program := a.path("kube-controller-manager")
	if !exists(program) {
		a.sandbox.say("%s has no kube-controller-manager: a stand-in completes foreground deletions, and dependents are not collected", a.Dir)
		a.startCollectorStandIn()
		return nil
	}

	args := []string{"--kubeconfig=" + a.Kubeconfig, "--controllers=garbagecollector", "--leader-elect=false", "--secure-port=0", "--kube-api-qps=200", "--kube-api-burst=200"}
	if a.Version.Minor() < 22 {
		args = append(args, "--port=0") // Otherwise it serves plain HTTP on every interface.
	}
	_, err := a.sandbox.Start(Command{background: true, Name: a.name + "-kube-controller-manager", Path: program, Args: args})
	return err
}

// foregroundKinds are those that gardener-resource-manager deletes in the foreground.
var foregroundKinds = []schema.GroupVersionKind{
	{Group: "apps", Version: "v1", Kind: "Deployment"},
	{Group: "apps", Version: "v1", Kind: "DaemonSet"},
	{Group: "apps", Version: "v1", Kind: "StatefulSet"},
	{Group: "apps", Version: "v1", Kind: "ReplicaSet"},
	{Group: "batch", Version: "v1", Kind: "Job"},
	{Group: "batch", Version: "v1", Kind: "CronJob"},
}

func (a *APIServer) startCollectorStandIn() {
	ctx, cancel := context.WithCancel(context.Background())
	a.sandbox.onClose(cancel)
	go func() {
		for ctx.Err() == nil {
			for _, kind := range foregroundKinds {
				a.completeForegroundDeletions(ctx, kind)
			}
			time.Sleep(time.Second)
		}
	}()
}

// completeForegroundDeletions leaves whatever fails to the next round.
func (a *APIServer) completeForegroundDeletions(ctx context.Context, kind schema.GroupVersionKind) {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(kind)
	if a.Client.List(ctx, list) != nil {
		return
	}
	for _, object := range list.Items {
		if slices.Contains(object.Finalizers, metav1.FinalizerDeleteDependents) {
			patch := client.MergeFromWithOptions(object.DeepCopy(), client.MergeFromWithOptimisticLock{})
			controllerutil.RemoveFinalizer(&object, metav1.FinalizerDeleteDependents)
			_ = a.Client.Patch(ctx, &object, patch)
		}
	}
}
