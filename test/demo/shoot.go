package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/live"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

// shoot is one file of manifests, and the API server that is started for it.
type shoot struct {
	*sandbox.Fixture
	name, version string
	server        *sandbox.Shoot
}

func readShoots(seed *sandbox.Seed, dir string) ([]*shoot, error) {
	files, err := filepath.Glob(filepath.Join(dir, "*.yaml"))
	if err != nil || len(files) == 0 {
		return nil, errors.Join(fmt.Errorf("found no manifests in %s", dir), err)
	}
	var shoots []*shoot
	for _, file := range files {
		s, err := readShoot(seed, file)
		if err != nil {
			return nil, err
		}
		shoots = append(shoots, s)
	}
	return shoots, nil
}

// readShoot takes from a file what gardenlet's components need to write its objects themselves.
func readShoot(seed *sandbox.Seed, file string) (*shoot, error) {
	objects, err := sandbox.ReadFile(file)
	if err != nil {
		return nil, err
	}
	f := seed.NewFixture("", "")
	f.Shoot, f.Credentials = &gardencorev1beta1.Shoot{}, nil
	for _, object := range objects {
		switch object := object.(type) {
		case *corev1.Secret:
			f.Credentials = object
		case *extensionsv1alpha1.ControlPlane:
			f.EditControlPlane = func(spec *extensionsv1alpha1.ControlPlaneSpec) { *spec = object.Spec }
		case *extensionsv1alpha1.Cluster:
			f.Namespace = object.Name
			if err := json.Unmarshal(object.Spec.Shoot.Raw, f.Shoot); err != nil {
				return nil, fmt.Errorf("%s: spec.shoot of the Cluster: %w", file, err)
			}
		}
	}
	if f.Shoot.Status.LastOperation == nil || f.EditControlPlane == nil {
		return nil, fmt.Errorf("%s needs a ControlPlane, and a Cluster whose Shoot has status.lastOperation", file)
	}
	return &shoot{Fixture: f, name: f.Shoot.Name, version: f.Shoot.Spec.Kubernetes.Version}, nil
}

// start gives the shoot an API server and a node of each operating system, whether or not it has settings for Windows.
func (d *demo) start(ctx context.Context, s *shoot) (err error) {
	say("%s: starting its API server", s.name)
	options := sandbox.ShootOptions{Name: s.name, Version: s.version, Exact: true, VPA: true, Nodes: &sandbox.NodeOptions{}}
	s.server, err = d.sandbox.StartShoot(ctx, options)
	if errors.Is(err, sandbox.ErrVersionUnavailable) {
		say("%s: %v", s.name, err)
		options.Exact = false
		s.server, err = d.sandbox.StartShoot(ctx, options)
	}
	if err != nil {
		return err
	}
	for _, os := range []corev1.OSName{corev1.Linux, corev1.Windows} {
		if err := s.server.Nodes.Add(ctx, s.initialisedNode(os)); err != nil {
			return err
		}
	}
	if err := s.server.Attach(ctx, d.seed, s.Namespace); err != nil {
		return err
	}
	say("%s: Kubernetes %s, its nodes and gardener-resource-manager are up", s.name, s.server.Describe())
	return nil
}

// initialisedNode returns a Node as a cloud-node-manager leaves it, because none runs here.
func (s *shoot) initialisedNode(os corev1.OSName) *corev1.Node {
	node := sandbox.NewNode(string(os)+"-1", os)
	node.Labels[corev1.LabelInstanceTypeStable] = "Standard_D4s_v5"
	node.Spec.ProviderID = "azure:///subscriptions/demo/resourceGroups/" + s.Namespace + "/providers/Microsoft.Compute/virtualMachines/" + node.Name
	if os == corev1.Windows {
		node.Spec.Taints = []corev1.Taint{{Key: live.OSTaintKey, Value: string(os), Effect: corev1.TaintEffectNoSchedule}}
	}
	return node
}

func (d *demo) reconcile(ctx context.Context, s *shoot) error {
	if err := s.Reconcile(ctx); err != nil {
		return err
	}
	say("%s: reconciled by gardenlet's components", s.name)
	if err := d.seed.WaitHealthy(ctx, s.Namespace); err != nil {
		return err
	}
	say("%s: all ManagedResources are healthy", s.name)
	return nil
}
