package fleet

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/pager"
)

// livePods selects the cloud-controller-manager and the CSI controllers, under this extension and under provider-azure.
var livePods = metav1.ListOptions{
	LabelSelector: "app in (kubernetes, csi, csi-snapshot-controller), role in (cloud-controller-manager, controller-disk, controller-file, controller)",
	FieldSelector: "status.phase!=Succeeded,status.phase!=Failed",
}

// container is one that runs in the seed, or is about to.
type container struct {
	pod, image string
	// pulled is the image with the digest that the kubelet has reported, or else the same as image.
	pulled string
}

// readPods returns the containers by namespace.
func readPods(ctx context.Context, client kubernetes.Interface, namespace string) (map[string][]container, error) {
	containers := map[string][]container{}
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return client.CoreV1().Pods(namespace).List(ctx, options)
	})
	err := pages.EachListItem(ctx, livePods, func(item runtime.Object) error {
		pod := item.(*corev1.Pod)
		for _, spec := range pod.Spec.Containers {
			containers[pod.Namespace] = append(containers[pod.Namespace], container{pod: pod.Name, image: spec.Image, pulled: pulled(pod, spec)})
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("listing pods: %w", err)
	}
	return containers, nil
}

func pulled(pod *corev1.Pod, spec corev1.Container) string {
	i := slices.IndexFunc(pod.Status.ContainerStatuses, func(status corev1.ContainerStatus) bool { return status.Name == spec.Name })
	if i < 0 || strings.Contains(spec.Image, "@") {
		return spec.Image
	}
	if _, digest, found := strings.Cut(pod.Status.ContainerStatuses[i].ImageID, "@"); found {
		return spec.Image + "@" + digest
	}
	return spec.Image
}
