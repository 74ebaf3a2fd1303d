package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

// shoot is one file of manifests, and the API server that is started for it.
type shoot struct {
	name, namespace, version string
	// inputs are only read by the extension. It acts on requests: the ControlPlane and the Extension.
	inputs   []client.Object
	requests []extensionsv1alpha1.Object
	server   *sandbox.Shoot
}

func readShoots(dir string) ([]*shoot, error) {
	files, err := filepath.Glob(filepath.Join(dir, "*.yaml"))
	if err != nil || len(files) == 0 {
		return nil, errors.Join(fmt.Errorf("found no manifests in %s", dir), err)
	}
	var shoots []*shoot
	for _, file := range files {
		s, err := readShoot(file)
		if err != nil {
			return nil, err
		}
		shoots = append(shoots, s)
	}
	return shoots, nil
}

func readShoot(file string) (*shoot, error) {
	objects, err := sandbox.ReadFile(file)
	if err != nil {
		return nil, err
	}
	s := &shoot{}
	for _, object := range objects {
		if request, ok := object.(extensionsv1alpha1.Object); ok {
			s.requests = append(s.requests, request)
			continue
		}
		s.inputs = append(s.inputs, object)
		if cluster, ok := object.(*extensionsv1alpha1.Cluster); ok {
			var embedded gardencorev1beta1.Shoot
			if err := json.Unmarshal(cluster.Spec.Shoot.Raw, &embedded); err != nil {
				return nil, fmt.Errorf("%s: spec.shoot of the Cluster: %w", file, err)
			}
			s.name, s.namespace, s.version = embedded.Name, cluster.Name, embedded.Spec.Kubernetes.Version
		}
	}
	if s.namespace == "" || len(s.requests) == 0 {
		return nil, fmt.Errorf("%s needs a Cluster and a ControlPlane", file)
	}
	return s, nil
}

// start does what gardenlet does before it asks for a ControlPlane.
func (d *demo) start(ctx context.Context, s *shoot) (err error) {
	say("%s: starting its API server", s.name)
	if s.server, err = d.sandbox.StartShoot(ctx, sandbox.ShootOptions{Name: s.name, Version: s.version, VPA: true}); err != nil {
		return err
	}
	for _, object := range s.inputs {
		if err := d.seed.Client.Create(ctx, object); err != nil {
			return err
		}
	}
	if err := s.server.Attach(ctx, d.seed, s.namespace); err != nil {
		return err
	}
	say("%s: Kubernetes %s and gardener-resource-manager are up", s.name, s.server.Version)
	return nil
}

func (d *demo) reconcile(ctx context.Context, s *shoot) error {
	for _, request := range s.requests {
		kind := request.GetObjectKind().GroupVersionKind().Kind
		if err := d.seed.Client.Create(ctx, request); err != nil {
			return err
		}
		outcome, err := d.firstOutcome(ctx, request)
		if err != nil {
			return fmt.Errorf("%s: %w", kind, err)
		}
		if outcome.State != gardencorev1beta1.LastOperationStateSucceeded {
			return errors.New(outcome.Description)
		}
		say("%s: %s reconciled", s.name, kind)
	}
	if err := d.seed.WaitApplied(ctx, s.namespace); err != nil {
		return err
	}
	say("%s: all ManagedResources applied", s.name)
	return nil
}

func (d *demo) firstOutcome(ctx context.Context, request extensionsv1alpha1.Object) (last *gardencorev1beta1.LastOperation, err error) {
	err = d.extension.WaitFor(ctx, func(ctx context.Context) error {
		if err := d.seed.Client.Get(ctx, client.ObjectKeyFromObject(request), request); err != nil {
			return err
		}
		last = request.GetExtensionStatus().GetLastOperation()
		if last == nil || last.State == gardencorev1beta1.LastOperationStateProcessing {
			return errors.New("no outcome yet")
		}
		return nil
	})
	return last, err
}
