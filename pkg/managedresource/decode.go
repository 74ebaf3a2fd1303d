package managedresource

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	"github.com/go-json-experiment/json"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
)

// document is an object that is written back as it was read, so that an edit of its neighbours changes nothing else.
type document struct {
	*metav1.PartialObjectMetadata
	text []byte
}

func (d *document) MarshalJSON() ([]byte, error) { return d.text, nil }

// Decode returns the objects in a ManagedResource's Secrets, whoever wrote them.
func Decode(secrets ...*corev1.Secret) ([]*unstructured.Unstructured, error) {
	return decodeSecrets(secrets, func(text []byte) (*unstructured.Unstructured, error) {
		object := &unstructured.Unstructured{}
		return object, utiljson.Unmarshal(text, &object.Object)
	})
}

// Editable is like Decode, but gives Deployments, DaemonSets, ConfigMaps and Secrets their types. Only those may be edited.
// Of the other objects it reads only the metadata.
func Editable(secrets ...*corev1.Secret) ([]component.Object, error) {
	return decodeSecrets(secrets, func(text []byte) (component.Object, error) {
		metadata := &metav1.PartialObjectMetadata{}
		if err := json.Unmarshal(text, metadata); err != nil {
			return nil, err
		}
		var typed component.Object
		switch metadata.Kind {
		case "Deployment":
			typed = &appsv1.Deployment{}
		case "DaemonSet":
			typed = &appsv1.DaemonSet{}
		case "ConfigMap":
			typed = &corev1.ConfigMap{}
		case "Secret":
			typed = &corev1.Secret{}
		default:
			return &document{metadata, text}, nil
		}
		return typed, json.Unmarshal(text, typed)
	})
}

// decodeSecrets calls decode with the JSON of each object.
func decodeSecrets[T any](secrets []*corev1.Secret, decode func([]byte) (T, error)) ([]T, error) {
	var objects []T
	for _, secret := range secrets {
		for _, key := range slices.Sorted(maps.Keys(secret.Data)) {
			var reader io.Reader = bytes.NewReader(secret.Data[key])
			if strings.HasSuffix(key, resourcesv1alpha1.BrotliCompressionSuffix) {
				reader = brotli.NewReader(reader)
			}
			decoded, ok := decodeStream(reader, decode)
			if !ok {
				// The parser's own message may quote a credential.
				return nil, fmt.Errorf("key %s of Secret %s/%s does not hold Kubernetes objects", key, secret.Namespace, secret.Name)
			}
			objects = append(objects, decoded...)
		}
	}
	return objects, nil
}

func decodeStream[T any](reader io.Reader, decode func([]byte) (T, error)) (objects []T, ok bool) {
	stream := utilyaml.NewYAMLReader(bufio.NewReader(reader))
	for {
		text, err := stream.Read()
		if err != nil {
			return objects, errors.Is(err, io.EOF)
		}
		// The first document keeps its separator, which would hide that it is JSON already.
		if text, err = utilyaml.ToJSON(bytes.TrimPrefix(text, []byte(separator))); err != nil {
			return nil, false
		}
		if content := string(bytes.TrimSpace(text)); content == "null" || content == "{}" {
			continue // Helm leaves such a document where a template renders nothing
		}
		object, err := decode(text)
		if err != nil {
			return nil, false
		}
		objects = append(objects, object)
	}
}
