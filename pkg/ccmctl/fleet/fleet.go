// Package fleet asks several seeds side by side, and puts their answers together. It only reads, and reads no Secret.
package fleet

import (
	"cmp"
	"context"
	"slices"
	"sync"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/export"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/status"
)

// maxSideBySide bounds the memory. Each seed has one request under way at a time.
const maxSideBySide = 16

// Source is the way to one seed.
type Source struct {
	// Name is what the user has called it: the kubeconfig, the context, or both.
	Name   string
	Config func() (*rest.Config, error)
}

// Seed is one seed's answer.
type Seed struct {
	// Name is the Seed's, or the same as Source if the seed does not tell it.
	Name   string `json:"name"`
	Source string `json:"source"`
	// Problem says why the seed has not answered. Extension and Status are then absent.
	Problem string `json:"problem,omitempty"`
	// Extension is absent where the extension is not installed.
	Extension *Extension   `json:"extension,omitempty"`
	Status    *status.Seed `json:"status,omitempty"`

	// shoots and pods are by control plane namespace.
	shoots map[string]*gardencorev1beta1.Shoot
	pods   map[string][]container
}

// Question says what to ask each seed.
type Question struct {
	// Namespace is the control plane namespace of one shoot, or empty for all.
	Namespace string
	// Pods asks for the pods too, which Find needs.
	Pods bool
	// Progress is called at the start and after each answer, one call at a time, with the sources that are left.
	Progress func(waiting []string)
}

// Ask returns an answer for each source, in their order.
func Ask(ctx context.Context, sources []Source, question Question) []Seed {
	var (
		seeds   = make([]Seed, len(sources))
		waiting []string
		lock    sync.Mutex
		asking  errgroup.Group
	)
	for _, source := range sources {
		waiting = append(waiting, source.Name)
	}
	question.Progress(waiting)

	asking.SetLimit(maxSideBySide)
	for i, source := range sources {
		asking.Go(func() error {
			seed, err := ask(ctx, source, question)
			if err != nil {
				seed = Seed{Problem: err.Error()}
			}
			seed.Source, seed.Name = source.Name, cmp.Or(seed.Name, source.Name)
			seeds[i] = seed

			lock.Lock()
			defer lock.Unlock()
			waiting = slices.DeleteFunc(waiting, func(name string) bool { return name == source.Name })
			question.Progress(waiting)
			return nil
		})
	}
	_ = asking.Wait() // Each error is in its Seed.
	return seeds
}

func ask(ctx context.Context, source Source, question Question) (Seed, error) {
	config, err := source.Config()
	if err != nil {
		return Seed{}, err
	}
	client, err := kubernetes.NewForConfig(config)
	if err != nil {
		return Seed{}, err
	}

	objects, err := export.FetchStatus(ctx, client, question.Namespace)
	if err != nil {
		return Seed{}, err
	}
	summary, err := status.Of(objects, question.Namespace)
	if err != nil {
		return Seed{}, err
	}
	seed := Seed{Status: &summary, shoots: map[string]*gardencorev1beta1.Shoot{}}
	for key, cluster := range objects.Clusters {
		seed.shoots[key.Name] = cluster.Spec.Shoot
	}
	if seed.Name, seed.Extension, err = readExtension(ctx, client); err != nil {
		return Seed{}, err
	}
	if question.Pods {
		seed.pods, err = readPods(ctx, client, question.Namespace)
	}
	return seed, err
}
