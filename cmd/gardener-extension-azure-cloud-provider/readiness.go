package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"

	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// readiness fills the cache on every replica, and reports ready once that is done. The controllers fill the cache only on
// the leader. Without this check, a new replica that cannot read the seed would become ready, and the Deployment would
// replace the working leader with it.
//
// It is a runnable so that the informers are created after the manager has started. A manager that has informers before
// its start ignores SIGTERM until they have synced.
type readiness struct {
	cache  cache.Cache
	kinds  []client.Object
	synced atomic.Bool
}

func (*readiness) NeedLeaderElection() bool { return false }

func (r *readiness) Start(ctx context.Context) error {
	for _, kind := range r.kinds {
		if _, err := r.cache.GetInformer(ctx, kind, cache.BlockUntilSynced(false)); err != nil {
			return fmt.Errorf("caching %T: %w", kind, err)
		}
	}
	r.synced.Store(r.cache.WaitForCacheSync(ctx))
	return nil
}

func (r *readiness) check(*http.Request) error {
	if !r.synced.Load() {
		return errors.New("the seed's resources have not been read yet")
	}
	return nil
}
