package main

import (
	"context"
	"fmt"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

const (
	// longestStall is how long a run may go without one more shoot started or done.
	longestStall     = 5 * time.Minute
	progressInterval = 10 * time.Second
)

type outcome struct {
	duration        time.Duration
	shootsWithError int
	// visits counts each time that the controller has turned to a shoot.
	visits int
}

// reconcileAll asks for a reconcile of every ControlPlane, creating those that are missing, and waits until all succeeded.
func (t *trial) reconcileAll(ctx context.Context) (outcome, error) {
	watcher, err := t.watchControlPlanes(ctx)
	if err != nil {
		return outcome{}, err
	}
	defer watcher.Stop()

	begin := time.Now()
	seen := tally{started: sets.New[string](), succeeded: sets.New[string](), failed: sets.New[string]()}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return t.follow(ctx, watcher, &seen) })
	group.Go(func() error {
		return t.forEachShoot(ctx, func(ctx context.Context, f *sandbox.Fixture) error {
			// gardenlet writes the Cluster first, and the Shoot in it always has a new last operation.
			f.Shoot.Status.LastOperation.LastUpdateTime = metav1.Now()
			if err := f.Sync(ctx); err != nil {
				return err
			}
			_, err := f.ControlPlane().Request(ctx, sandbox.Reconcile)
			return err
		})
	})
	err = group.Wait()
	return outcome{time.Since(begin), seen.failed.Len(), t.shoots}, err
}

// watchControlPlanes delivers every change from now on. Polling would miss an error that lasts a moment.
func (t *trial) watchControlPlanes(ctx context.Context) (watch.Interface, error) {
	list := &extensionsv1alpha1.ControlPlaneList{}
	if err := t.seed.Client.List(ctx, list, client.Limit(1)); err != nil {
		return nil, err
	}
	return watchtools.NewRetryWatcherWithContext(ctx, list.ResourceVersion, &cache.ListWatch{
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			return t.seed.Client.Watch(ctx, list, &client.ListOptions{Raw: &options})
		},
	})
}

func (t *trial) follow(ctx context.Context, watcher watch.Interface, seen *tally) error {
	ticker := time.NewTicker(progressInterval)
	defer ticker.Stop()
	steps, lastStep := 0, time.Now()

	for seen.succeeded.Len() < t.shoots {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-t.controller.Exited():
			return fmt.Errorf("it ended with %s\n%s", t.controller.State(), t.controller.Tail())
		case event := <-watcher.ResultChan():
			controlPlane, ok := event.Object.(*extensionsv1alpha1.ControlPlane)
			if !ok {
				return fmt.Errorf("watching ControlPlanes: %w", apierrors.FromObject(event.Object))
			}
			seen.add(controlPlane)
		case <-ticker.C:
			t.say("%s", seen)
			if now := seen.started.Len() + seen.succeeded.Len(); now > steps {
				steps, lastStep = now, time.Now()
			} else if time.Since(lastStep) > longestStall {
				return fmt.Errorf("no progress for %s: %s\n%s", longestStall, seen, t.controller.Tail())
			}
		}
	}
	return nil
}

// tally sorts namespaces by what their ControlPlanes have shown since the request.
type tally struct {
	started, succeeded, failed sets.Set[string]
	lastError                  string
}

func (t *tally) add(controlPlane *extensionsv1alpha1.ControlPlane) {
	last := controlPlane.Status.LastOperation
	if last == nil || metav1.HasAnnotation(controlPlane.ObjectMeta, v1beta1constants.GardenerOperation) {
		return
	}
	switch {
	case last.State == gardencorev1beta1.LastOperationStateProcessing:
		t.started.Insert(controlPlane.Namespace)
	case last.State != gardencorev1beta1.LastOperationStateSucceeded:
		t.failed.Insert(controlPlane.Namespace)
		t.lastError = last.Description
	case t.started.Has(controlPlane.Namespace):
		t.succeeded.Insert(controlPlane.Namespace)
	}
}

func (t *tally) String() string {
	text := fmt.Sprintf("%d shoots succeeded", t.succeeded.Len())
	if t.failed.Len() > 0 {
		text += fmt.Sprintf("; %d showed an error, last %q", t.failed.Len(), t.lastError)
	}
	return text
}
