package controller

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

const (
	// verdictsTimeout keeps an API server that does not answer from holding up every shoot's operation.
	verdictsTimeout = 10 * time.Second
	// verdictsRetry is the least time between two attempts that decisions make to get unusable verdicts back.
	verdictsRetry = time.Second
)

// verdictStore keeps a seed's rollout.Verdicts in their ConfigMap. Only the leader writes that, so decisions and scrapes
// work with a copy in memory.
type verdictStore struct {
	client client.Client
	cache  client.Reader
	// namespace is the extension's own. Without one, the verdicts last as long as the process.
	namespace string
	operator  plan.Operator
	// frozen is set while the operator's files are refused. The stored verdicts and their policy then stay as they are.
	frozen bool
	// list and resourceType describe the resources that deploy.
	list         client.ObjectList
	resourceType string

	current atomic.Pointer[snapshot]
	// mutex is held to replace current.
	mutex sync.Mutex
}

// snapshot is the verdicts as this process last knew them.
type snapshot struct {
	rollout.Seed
	resourceVersion string
	taken           time.Time
}

// Snapshot takes no lock and sends no request. It returns nil until the verdicts have first been looked for.
// They are not usable while they cannot be read or written.
func (s *verdictStore) Snapshot() (verdicts *rollout.Verdicts, usable bool) {
	current := s.current.Load()
	if current == nil {
		return nil, false
	}
	return current.Verdicts, !current.ReadOnly || s.frozen
}

// Start notices when someone edits or deletes the ConfigMap, and when trouble with it begins or ends.
func (s *verdictStore) Start(ctx context.Context) error {
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.refresh(ctx)
	}, max(rollout.PolicyOf(s.operator.Config).Interval(), verdictsRetry))
	return nil
}

// Decide runs a decision, and stores the verdicts that follow from it. Trouble with them holds images back, and fails no
// operation. A decision that another one has overtaken is repeated under the lock, so it cannot be overtaken again.
func (s *verdictStore) Decide(ctx context.Context, decide func(rollout.Seed) (desired.Outcome, error)) (desired.Outcome, error) {
	basis := s.load(ctx)
	outcome, err := decide(basis.Seed)
	if err != nil || outcome.Verdicts == nil {
		return outcome, err
	}

	s.mutex.Lock()
	defer s.mutex.Unlock()
	for attempt := 1; ; attempt++ {
		if current := s.current.Load(); current != basis {
			basis = current
			if outcome, err = decide(basis.Seed); err != nil || outcome.Verdicts == nil {
				return outcome, err
			}
		}
		problem := s.write(ctx, outcome.Verdicts, basis.resourceVersion)
		switch {
		case problem == nil:
			return outcome, nil
		case attempt == 1 && (apierrors.IsConflict(problem) || apierrors.IsNotFound(problem)):
			s.refresh(ctx)
		default:
			s.goOnWithout(ctx, basis.Verdicts, problem)
		}
	}
}

func (s *verdictStore) load(ctx context.Context) *snapshot {
	outdated := func(current *snapshot) bool {
		return current == nil || (current.ReadOnly && !s.frozen && time.Since(current.taken) > verdictsRetry)
	}
	if current := s.current.Load(); current == nil {
		s.mutex.Lock()
	} else if !outdated(current) || !s.mutex.TryLock() {
		return current
	}
	defer s.mutex.Unlock()
	if outdated(s.current.Load()) {
		s.refresh(ctx)
	}
	return s.current.Load()
}

// refresh reads the ConfigMap, and adopts it unless it is what this process wrote last.
func (s *verdictStore) refresh(ctx context.Context) {
	last := cmp.Or(s.current.Load(), &snapshot{Seed: rollout.Seed{ReadOnly: true}})
	stored, resourceVersion, err := s.read(ctx, last)
	switch {
	case err == nil && !last.ReadOnly && resourceVersion == last.resourceVersion:
	case err != nil && last.Verdicts != nil:
		s.goOnWithout(ctx, last.Verdicts, err)
	case s.frozen:
		s.current.Store(&snapshot{Seed: rollout.Seed{Verdicts: stored, ReadOnly: true}, resourceVersion: resourceVersion, taken: time.Now()})
	default:
		// Even without readable verdicts, the shoots' statuses say which images are halted.
		statuses, listErr := s.Statuses(ctx)
		adopted := stored.Adopt(rollout.PolicyOf(s.operator.Config), rollout.OffersOf(s.operator), statuses, time.Now())
		if err = errors.Join(err, listErr); err == nil {
			err = s.write(ctx, adopted, resourceVersion)
		}
		if err != nil {
			s.goOnWithout(ctx, adopted, err)
		}
	}
}

// read returns empty verdicts if there are none, and with an error.
func (s *verdictStore) read(ctx context.Context, last *snapshot) (_ *rollout.Verdicts, resourceVersion string, _ error) {
	none := rollout.New(rollout.PolicyOf(s.operator.Config))
	if s.namespace == "" {
		return cmp.Or(last.Verdicts, none), "", nil
	}
	ctx, cancel := context.WithTimeout(ctx, verdictsTimeout)
	defer cancel()
	configMap := &corev1.ConfigMap{}
	if err := s.client.Get(ctx, client.ObjectKey{Namespace: s.namespace, Name: rollout.ConfigMapName}, configMap); err != nil {
		return none, "", client.IgnoreNotFound(err)
	}
	stored, err := rollout.Read(configMap)
	return cmp.Or(stored, none), configMap.ResourceVersion, err
}

// write fails with a conflict if the ConfigMap has changed since that version.
func (s *verdictStore) write(ctx context.Context, verdicts *rollout.Verdicts, resourceVersion string) (err error) {
	ctx, cancel := context.WithTimeout(ctx, verdictsTimeout)
	defer cancel()
	configMap := verdicts.ConfigMap(s.namespace)
	configMap.ResourceVersion = resourceVersion
	switch {
	case s.namespace == "":
	case resourceVersion == "":
		err = s.client.Create(ctx, configMap)
	default:
		err = s.client.Update(ctx, configMap)
	}
	if err == nil {
		s.current.Store(&snapshot{Seed: rollout.Seed{Verdicts: verdicts}, resourceVersion: configMap.ResourceVersion, taken: time.Now()})
	}
	return err
}

func (s *verdictStore) goOnWithout(ctx context.Context, lastKnown *rollout.Verdicts, problem error) {
	if last := s.current.Load(); last == nil || !last.ReadOnly {
		logf.FromContext(ctx).Error(problem, "The rollouts' verdicts cannot be read or written, so no image moves on until they can")
	}
	s.current.Store(&snapshot{Seed: rollout.Seed{Verdicts: lastKnown, ReadOnly: true}, taken: time.Now()})
}

// Statuses returns, from the cache and by namespace, the status of each resource that deploys.
func (s *verdictStore) Statuses(ctx context.Context) (map[string]shootv1alpha1.Status, error) {
	list := s.list.DeepCopyObject().(client.ObjectList)
	if err := s.cache.List(ctx, list, client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	statuses := map[string]shootv1alpha1.Status{}
	return statuses, meta.EachListItem(list, func(item runtime.Object) error {
		if resource := item.(extensionsv1alpha1.Object); resource.GetExtensionSpec().GetExtensionType() == s.resourceType {
			statuses[resource.GetNamespace()] = desired.StatusOf(resource)
		}
		return nil
	})
}
