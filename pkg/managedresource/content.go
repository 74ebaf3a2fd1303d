// Package managedresource reads and writes what a ManagedResource holds, and knows who wrote it. It has no client.
package managedresource

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/seedsecret"
)

const separator = "---\n"

// encode writes a YAML stream whose documents are JSON, which costs a fraction of real YAML.
func encode(w io.Writer, objects []component.Object) {
	encoder := json.NewEncoder(w)
	for _, object := range objects {
		_, err := io.WriteString(w, separator)
		utilruntime.Must(errors.Join(err, encoder.Encode(object))) // API types always marshal, and both writers are in memory
	}
}

// Checksum identifies the objects without the cost of compressing them.
func Checksum(objects []component.Object) string {
	hash := sha256.New()
	encode(hash, objects)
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
