package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Decode reads YAML or JSON documents that are separated by "---". Kinds that Scheme knows become typed objects,
// and others *unstructured.Unstructured. All carry their apiVersion and kind.
func Decode(manifests []byte) ([]client.Object, error) {
	var objects []client.Object
	decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(manifests))
	for {
		var document runtime.RawExtension
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, err
		}
		if len(document.Raw) == 0 {
			continue
		}
		generic := &unstructured.Unstructured{}
		if err := generic.UnmarshalJSON(document.Raw); err != nil {
			return nil, err
		}
		typed, err := Scheme.New(generic.GroupVersionKind())
		if err != nil {
			objects = append(objects, generic)
			continue
		}
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(generic.Object, typed); err != nil {
			return nil, fmt.Errorf("decoding %s %s: %w", generic.GetKind(), generic.GetName(), err)
		}
		objects = append(objects, typed.(client.Object))
	}
}

// ReadFile decodes the manifests in a file.
func ReadFile(path string) ([]client.Object, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	objects, err := Decode(content)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	return objects, nil
}

// InstallSeedCRDs installs CRDs from Gardener's example/seed-crds, such as "extensions.gardener.cloud_workers".
func (a *APIServer) InstallSeedCRDs(ctx context.Context, names ...string) error {
	gardener, err := a.sandbox.GardenerDir(ctx)
	if err != nil {
		return err
	}
	var crds []*apiextensionsv1.CustomResourceDefinition
	for _, name := range names {
		objects, err := ReadFile(filepath.Join(gardener, "example", "seed-crds", "10-crd-"+name+".yaml"))
		if err != nil {
			return err
		}
		for _, object := range objects {
			crds = append(crds, object.(*apiextensionsv1.CustomResourceDefinition))
		}
	}
	return a.InstallCRDs(ctx, crds...)
}

// InstallCRDs creates the CRDs and waits until their kinds are served.
func (a *APIServer) InstallCRDs(ctx context.Context, crds ...*apiextensionsv1.CustomResourceDefinition) error {
	for _, crd := range crds {
		if err := client.IgnoreAlreadyExists(a.Client.Create(ctx, crd.DeepCopy())); err != nil {
			return fmt.Errorf("creating CRD %s: %w", crd.Name, err)
		}
	}
	return a.process.WaitFor(ctx, func(ctx context.Context) error {
		for _, crd := range crds {
			for _, version := range crd.Spec.Versions {
				if !version.Storage {
					continue
				}
				list := &unstructured.UnstructuredList{}
				list.SetAPIVersion(crd.Spec.Group + "/" + version.Name)
				list.SetKind(crd.Spec.Names.Kind + "List")
				if err := a.Client.List(ctx, list); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
