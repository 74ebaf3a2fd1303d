package kubelet

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// Files maps the names in a volume to their content.
type Files map[string][]byte

// WriteTo writes the files into a folder, which it creates.
func (f Files) WriteTo(folder string) {
	GinkgoHelper()
	Expect(os.MkdirAll(folder, 0o755)).To(Succeed())
	for name, content := range f {
		Expect(os.WriteFile(filepath.Join(folder, name), content, 0o400)).To(Succeed())
	}
}

// VolumeOf returns the volume that a mount names.
func VolumeOf(pod *corev1.Pod, mount corev1.VolumeMount) (volume corev1.Volume) {
	GinkgoHelper()
	Expect(pod.Spec.Volumes).To(ContainElement(HaveField("Name", mount.Name), &volume))
	return volume
}

// FilesOf waits until all that a volume names exists, and the user may read it. An API server lets a kubelet read it
// only once it has seen the pod.
func FilesOf(ctx context.Context, user *sandbox.User, pod *corev1.Pod, volume corev1.Volume) Files {
	GinkgoHelper()
	sources := sandbox.SourcesOf(volume)
	if len(sources) == 0 && volume.EmptyDir == nil && volume.HostPath == nil {
		Fail("the test cannot fill the volume " + volume.Name)
	}

	all := Files{}
	for _, source := range sources {
		Eventually(func() error {
			projected, err := project(ctx, user, pod, source)
			maps.Copy(all, projected)
			return err
		}).Should(Succeed(), "volume %s of pod %s/%s", volume.Name, pod.Namespace, pod.Name)
	}
	return all
}

func project(ctx context.Context, user *sandbox.User, pod *corev1.Pod, source corev1.VolumeProjection) (Files, error) {
	projected := Files{}
	switch {
	case source.Secret != nil:
		secret, err := Getter[corev1.Secret](user.Client, pod.Namespace, source.Secret.Name)()
		if err != nil {
			return nil, err
		}
		return pick(secret.Data, source.Secret.Items)
	case source.ConfigMap != nil:
		configMap, err := Getter[corev1.ConfigMap](user.Client, pod.Namespace, source.ConfigMap.Name)()
		if err != nil {
			return nil, err
		}
		return pick(configMap.Data, source.ConfigMap.Items)
	case source.ServiceAccountToken != nil:
		spec := authenticationv1.TokenRequestSpec{
			ExpirationSeconds: source.ServiceAccountToken.ExpirationSeconds,
			BoundObjectRef:    &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Pod", Name: pod.Name, UID: pod.UID},
		}
		if audience := source.ServiceAccountToken.Audience; audience != "" {
			spec.Audiences = []string{audience}
		}
		token, err := RequestToken(ctx, user, pod.Namespace, pod.Spec.ServiceAccountName, spec)
		if err != nil {
			return nil, err
		}
		projected[source.ServiceAccountToken.Path] = []byte(token)
	default:
		for _, item := range source.DownwardAPI.Items {
			projected[item.Path] = []byte(fieldOf(pod, item.FieldRef))
		}
	}
	return projected, nil
}

// RequestToken asks for a token of a ServiceAccount.
func RequestToken(ctx context.Context, user *sandbox.User, namespace, account string, spec authenticationv1.TokenRequestSpec) (string, error) {
	request := &authenticationv1.TokenRequest{Spec: spec}
	err := user.Client.SubResource("token").Create(ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: account}}, request)
	return request.Status.Token, err
}

// pick returns the items, or all keys if there are none.
func pick[T string | []byte](data map[string]T, items []corev1.KeyToPath) (Files, error) {
	picked := Files{}
	if len(items) == 0 {
		for key, value := range data {
			picked[key] = []byte(value)
		}
	}
	for _, item := range items {
		value, found := data[item.Key]
		if !found {
			return nil, fmt.Errorf("the key %s is missing", item.Key)
		}
		picked[item.Path] = []byte(value)
	}
	return picked, nil
}
