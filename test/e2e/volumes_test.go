//go:build linux

package e2e_test

import (
	"context"
	"fmt"
	"maps"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// files maps the names in a volume to their content.
type files map[string][]byte

func valueOf(pod *corev1.Pod, variable corev1.EnvVar) string {
	GinkgoHelper()
	if variable.ValueFrom == nil {
		return variable.Value
	}
	return fieldOf(pod, variable.ValueFrom.FieldRef)
}

func fieldOf(pod *corev1.Pod, field *corev1.ObjectFieldSelector) string {
	GinkgoHelper()
	known := map[string]string{"metadata.namespace": pod.Namespace, "spec.nodeName": pod.Spec.NodeName}
	Expect(known).To(HaveKey(field.FieldPath))
	return known[field.FieldPath]
}

func volumeOf(pod *corev1.Pod, mount corev1.VolumeMount) (volume corev1.Volume) {
	GinkgoHelper()
	Expect(pod.Spec.Volumes).To(ContainElement(HaveField("Name", mount.Name), &volume))
	return volume
}

// filesOf waits, as a kubelet does, until all that a volume names exists.
func filesOf(ctx context.Context, server *sandbox.APIServer, pod *corev1.Pod, volume corev1.Volume) files {
	GinkgoHelper()
	sources := sandbox.SourcesOf(volume)
	if len(sources) == 0 && volume.EmptyDir == nil && volume.HostPath == nil {
		Fail("the test cannot fill the volume " + volume.Name)
	}

	all := files{}
	for _, source := range sources {
		Eventually(func() error {
			projected, err := project(ctx, server, pod, source)
			maps.Copy(all, projected)
			return err
		}).Should(Succeed(), "volume %s of pod %s/%s", volume.Name, pod.Namespace, pod.Name)
	}
	return all
}

func project(ctx context.Context, server *sandbox.APIServer, pod *corev1.Pod, source corev1.VolumeProjection) (files, error) {
	projected := files{}
	switch {
	case source.Secret != nil:
		secret, err := Getter[corev1.Secret](server.Client, pod.Namespace, source.Secret.Name)()
		if err != nil {
			return nil, err
		}
		return pick(secret.Data, source.Secret.Items)
	case source.ConfigMap != nil:
		configMap, err := Getter[corev1.ConfigMap](server.Client, pod.Namespace, source.ConfigMap.Name)()
		if err != nil {
			return nil, err
		}
		return pick(configMap.Data, source.ConfigMap.Items)
	case source.ServiceAccountToken != nil:
		account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Spec.ServiceAccountName}}
		request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{
			ExpirationSeconds: source.ServiceAccountToken.ExpirationSeconds,
			BoundObjectRef:    &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Pod", Name: pod.Name, UID: pod.UID},
		}}
		if err := server.Client.SubResource("token").Create(ctx, account, request); err != nil {
			return nil, err
		}
		projected[source.ServiceAccountToken.Path] = []byte(request.Status.Token)
	default:
		for _, item := range source.DownwardAPI.Items {
			projected[item.Path] = []byte(fieldOf(pod, item.FieldRef))
		}
	}
	return projected, nil
}

// pick returns the items, or all keys if there are none.
func pick[T string | []byte](data map[string]T, items []corev1.KeyToPath) (files, error) {
	picked := files{}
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
