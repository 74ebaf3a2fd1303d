// Package managedresource reads and writes what a ManagedResource holds, and knows who wrote it. It has no client.
package managedresource

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/andybalholm/brotli"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/seedsecret"
)

// encode writes a YAML stream whose documents are JSON, which costs a fraction of real YAML.
func encode(w io.Writer, objects []component.Object) {
	encoder := json.NewEncoder(w)
	for _, object := range objects {
		_, err := io.WriteString(w, "---\n")
		utilruntime.Must(errors.Join(err, encoder.Encode(object))) // API types always marshal, and both writers are in memory
	}
}

// protobuf is what Kubernetes' own types implement. It is as deterministic as JSON, and several times faster.
type protobuf interface {
	Size() int
	MarshalToSizedBuffer([]byte) (int, error)
}

// Checksum identifies the objects without the cost of compressing them.
func Checksum(objects []component.Object) string {
	hash := sha256.New()
	var buffer []byte
	for i, object := range objects {
		message, ok := object.(protobuf)
		if !ok {
			encode(hash, objects[i:i+1])
			continue
		}
		size := message.Size()
		buffer = slices.Grow(buffer[:0], size)[:size]
		_, err := message.MarshalToSizedBuffer(buffer)
		utilruntime.Must(err)
		fmt.Fprintln(hash, object.GetObjectKind().GroupVersionKind(), size) // protobuf leaves the kind out
		hash.Write(buffer)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// compressors are reused, because each has buffers many times the size of its input.
var compressors = sync.Pool{New: func() any { return brotli.NewWriterOptions(nil, brotli.WriterOptions{Quality: 2, LGWin: 16}) }}

// Secret returns the Secret that carries the objects of the named ManagedResource.
func Secret(namespace, name string, objects []component.Object) *corev1.Secret {
	var compressed bytes.Buffer
	writer := compressors.Get().(*brotli.Writer)
	defer compressors.Put(writer)
	writer.Reset(&compressed)
	encode(writer, objects)
	utilruntime.Must(writer.Close())

	secret := seedsecret.Unique(namespace, secretPrefix+name, map[string][]byte{resourcesv1alpha1.CompressedDataKey: compressed.Bytes()})
	secret.Labels[Label] = LabelValue
	return secret
}

const secretPrefix = "managedresource-"

// Intact reports whether a Secret of the named ManagedResource still has the content that it is named after.
func Intact(name string, secret *corev1.Secret) bool {
	return seedsecret.Unique(secret.Namespace, secretPrefix+name, secret.Data).Name == secret.Name
}

// Decode returns the objects in a ManagedResource's Secrets, whoever wrote them.
func Decode(secrets ...*corev1.Secret) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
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
			objects = append(objects, decoded...)
		}
	}
	return objects, nil
}

func decodeStream(reader io.Reader) (objects []*unstructured.Unstructured, ok bool) {
	decoder := utilyaml.NewYAMLOrJSONDecoder(reader, 1024)
	for {
		var document json.RawMessage
		if err := decoder.Decode(&document); err != nil {
			return objects, errors.Is(err, io.EOF)
		}
		object := &unstructured.Unstructured{}
		if len(document) > 0 && utiljson.Unmarshal(document, &object.Object) != nil {
			return nil, false
		}
		if len(object.Object) > 0 {
			objects = append(objects, object)
		}
	}
}
