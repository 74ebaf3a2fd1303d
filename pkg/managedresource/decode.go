package managedresource

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
)

// document is an object that is written back as it was read, so that an edit of its neighbours changes nothing else.
type document struct {
	*unstructured.Unstructured
	text []byte
}

func (d document) MarshalJSON() ([]byte, error) { return d.text, nil }

// Decode returns the objects in a ManagedResource's Secrets, whoever wrote them.
func Decode(secrets ...*corev1.Secret) ([]*unstructured.Unstructured, error) {
	documents, err := decodeSecrets(secrets)
	var objects []*unstructured.Unstructured
	for _, document := range documents {
		objects = append(objects, document.Unstructured)
	}
	return objects, err
}

// Editable is like Decode, but gives Deployments, DaemonSets, ConfigMaps and Secrets their types. Only those may be edited.
func Editable(secrets ...*corev1.Secret) ([]component.Object, error) {
	documents, err := decodeSecrets(secrets)
	var objects []component.Object
	for _, document := range documents {
		var typed component.Object
		switch document.GetKind() {
		case "Deployment":
			typed = &appsv1.Deployment{}
		case "DaemonSet":
			typed = &appsv1.DaemonSet{}
		case "ConfigMap":
			typed = &corev1.ConfigMap{}
		case "Secret":
			typed = &corev1.Secret{}
		default:
			objects = append(objects, document)
			continue
		}
		if json.Unmarshal(document.text, typed) != nil {
			return nil, fmt.Errorf("%s is malformed", IDOf(document))
		}
		objects = append(objects, typed)
	}
	return objects, err
}

func decodeSecrets(secrets []*corev1.Secret) ([]document, error) {
	var documents []document
	for _, secret := range secrets {
		for _, key := range slices.Sorted(maps.Keys(secret.Data)) {
			var reader io.Reader = bytes.NewReader(secret.Data[key])
			if strings.HasSuffix(key, resourcesv1alpha1.BrotliCompressionSuffix) {
				reader = brotli.NewReader(reader)
			}
			decoded, ok := decodeStream(reader)
			if !ok {
				// The parser's own message may quote a credential.
				return nil, fmt.Errorf("key %s of Secret %s/%s does not hold Kubernetes objects", key, secret.Namespace, secret.Name)
			}
			documents = append(documents, decoded...)
		}
	}
	return documents, nil
}

func decodeStream(reader io.Reader) (documents []document, ok bool) {
	stream := utilyaml.NewYAMLReader(bufio.NewReader(reader))
	for {
		text, err := stream.Read()
		if err != nil {
			return documents, errors.Is(err, io.EOF)
		}
		object := &unstructured.Unstructured{}
		// The first document keeps its separator, which would hide that it is JSON already.
		if text, err = utilyaml.ToJSON(bytes.TrimPrefix(text, []byte(separator))); err != nil || utiljson.Unmarshal(text, &object.Object) != nil {
			return nil, false
		}
		if len(object.Object) > 0 {
			documents = append(documents, document{object, text})
		}
	}
}
