package controller

import (
	"context"
	"fmt"
	"sync"
	"time"

	extensionscontroller "github.com/gardener/gardener/extensions/pkg/controller"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

// verdictStore reads and writes the Ledger. A nil verdictStore has none.
type verdictStore struct {
	Client client.Client
	Cache  client.Reader
	// Namespace is the extension's own.
	Namespace string
	Operator  plan.Operator
	// List and Type describe the resources that deploy.
	List client.ObjectList
	Type string

	mutex sync.Mutex
	// last is the Ledger as this process last saw it stored.
	last    *rollout.Ledger
	adopted bool
}

// Load returns the present Ledger, which must not be changed. It creates one if there is none.
// With an error it returns the last one that it could read, or nil.
func (s *verdictStore) Load(ctx context.Context) (*rollout.Ledger, error) {
	if s == nil {
		return nil, nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()

	err := s.refresh(ctx)
	if err == nil && !s.adopted {
		err = s.adopt(ctx)
	}
	if err != nil {
		return s.last, fmt.Errorf("reading the rollouts' verdicts: %w", err)
	}
	return s.last, nil
}

func (s *verdictStore) refresh(ctx context.Context) error {
	configMap := &corev1.ConfigMap{}
	err := s.Client.Get(ctx, client.ObjectKey{Namespace: s.Namespace, Name: rollout.ConfigMapName}, configMap)
	if apierrors.IsNotFound(err) {
		s.last, s.adopted = rollout.New(rollout.Policy{}), false
		return nil
	} else if err != nil || (s.last != nil && s.last.ResourceVersion == configMap.ResourceVersion) {
		return err
	}
	ledger, err := rollout.Read(configMap)
	if err == nil {
		s.last = ledger
	}
	return err
}

func (s *verdictStore) adopt(ctx context.Context) error {
	peers, err := s.Peers(ctx)
	if err != nil {
		return err
	}
	ledger := s.last.Clone()
	ledger.Adopt(s.Operator, peers, time.Now())
	if err = s.Save(ctx, ledger); err == nil {
		s.last, s.adopted = ledger, true
	}
	return err
}

// Save fails with a conflict if the Ledger has changed since it was loaded.
func (s *verdictStore) Save(ctx context.Context, ledger *rollout.Ledger) (err error) {
	configMap := ledger.ConfigMap(s.Namespace)
	if ledger.ResourceVersion == "" {
		err = s.Client.Create(ctx, configMap)
	} else {
		err = s.Client.Update(ctx, configMap)
	}
	ledger.ResourceVersion = configMap.ResourceVersion
	return err
}

// EndTrial frees the places that the shoot with that control plane namespace holds.
func (s *verdictStore) EndTrial(ctx context.Context, namespace string) error {
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		ledger, err := s.Load(ctx)
		if err != nil || ledger == nil || ledger.Trials[namespace] == nil {
			return err
		}
		ledger = ledger.Clone()
		delete(ledger.Trials, namespace)
		return s.Save(ctx, ledger)
	})
}

// Resources returns, from the cache, the resources that deploy. They must not be changed.
func (s *verdictStore) Resources(ctx context.Context) (resources []extensionsv1alpha1.Object, err error) {
	list := s.List.DeepCopyObject().(client.ObjectList)
	if err := s.Cache.List(ctx, list, client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	err = meta.EachListItem(list, func(item runtime.Object) error {
		if resource := item.(extensionsv1alpha1.Object); resource.GetExtensionSpec().GetExtensionType() == s.Type {
			resources = append(resources, resource)
		}
		return nil
	})
	return resources, err
}

// Peers returns all shoots of the seed, from the cache. The result is not nil.
func (s *verdictStore) Peers(ctx context.Context) ([]rollout.Peer, error) {
	// A cache that cannot be filled would otherwise hold up every shoot's operation.
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	resources, err := s.Resources(ctx)
	peers := []rollout.Peer{}
	for _, resource := range resources {
		peer := rollout.Peer{Namespace: resource.GetNamespace(), Status: desired.StatusOf(resource), Resources: map[string]*resourcesv1alpha1.ManagedResource{}}
		if peer.Shoot, _ = extensionscontroller.GetShoot(ctx, s.Cache, peer.Namespace); peer.Shoot == nil {
			continue
		}
		var managed resourcesv1alpha1.ManagedResourceList
		if err := s.Cache.List(ctx, &managed, client.InNamespace(peer.Namespace), client.UnsafeDisableDeepCopy); err != nil {
			return nil, err
		}
		for i := range managed.Items {
			peer.Resources[managed.Items[i].Name] = &managed.Items[i]
		}
		peers = append(peers, peer)
	}
	return peers, err
}

// discardVerdicts deletes the Ledger of a seed whose rollouts have been turned off, because its verdicts would go stale.
func discardVerdicts(ctx context.Context, c client.Client, namespace string) error {
	configMap := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: rollout.ConfigMapName}}
	if err := c.Get(ctx, client.ObjectKeyFromObject(configMap), configMap); err != nil {
		return client.IgnoreNotFound(err)
	}
	return client.IgnoreNotFound(c.Delete(ctx, configMap))
}
