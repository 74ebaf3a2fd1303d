package leave

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/live"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/windows"
)

// podsToEvict lists the Node's pods, except those of DaemonSets, mirror pods and pods that have ended. Those are deleted with the
// Node.
func (l *Leave) podsToEvict(ctx context.Context) ([]corev1.Pod, error) {
	list, err := l.client.CoreV1().Pods(metav1.NamespaceAll).List(ctx, metav1.ListOptions{FieldSelector: "spec.nodeName=" + l.Node})
	if err != nil {
		return nil, live.Unreadable("pods", err)
	}
	pods := slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool {
		owner := metav1.GetControllerOf(&pod)
		return (owner != nil && owner.Kind == "DaemonSet") || pod.Annotations[corev1.MirrorPodAnnotationKey] != "" ||
			pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
	})

	var unmanaged []string
	for _, pod := range pods {
		if metav1.GetControllerOf(&pod) == nil && pod.DeletionTimestamp == nil {
			unmanaged = append(unmanaged, nameOf(&pod))
		}
	}
	if len(unmanaged) > 0 && !l.request.Force {
		return nil, fmt.Errorf("no controller would create these pods again: %s. Move them, or add --force", strings.Join(unmanaged, ", "))
	}
	return pods, nil
}

func (l *Leave) drain(ctx context.Context) error {
	cordon := []byte(`{"spec": {"unschedulable": true}}`)
	if _, err := l.client.CoreV1().Nodes().Patch(ctx, l.Node, types.MergePatchType, cordon, metav1.PatchOptions{DryRun: l.dryRun()}); err != nil {
		return err
	}
	for deadline := time.Now().Add(l.request.Timeout); ; {
		protected, ending, err := l.evict(ctx)
		switch left := slices.Concat(protected, ending); {
		case err != nil || len(left) == 0:
			return err
		case l.request.DryRun:
			for _, pod := range protected {
				l.Warnings = append(l.Warnings, fmt.Sprintf("a PodDisruptionBudget does not let %s go now, so the drain would wait.", pod))
			}
			return nil
		case time.Now().After(deadline):
			return fmt.Errorf("after %s these pods are left: %s. A PodDisruptionBudget protects %d of them. The Node stays cordoned, and the host keeps its access. "+
				"Run this again, or undo it with: kubectl uncordon %s", l.request.Timeout, strings.Join(left, ", "), len(protected), l.Node)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second):
		}
	}
}

// evict tries once to evict each pod, and returns those that are left. A silent kubelet never terminates a pod, so its pods count
// as gone once they are evicted.
func (l *Leave) evict(ctx context.Context) (protected, ending []string, err error) {
	pods, err := l.podsToEvict(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, pod := range pods {
		if pod.DeletionTimestamp == nil {
			// Turn the client's own retries off, because they could last longer than the timeout.
			err := l.client.CoreV1().RESTClient().Post().Namespace(pod.Namespace).Resource("pods").Name(pod.Name).SubResource("eviction").MaxRetries(0).
				Body(&policyv1.Eviction{
					ObjectMeta:    metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name},
					DeleteOptions: &metav1.DeleteOptions{DryRun: l.dryRun(), Preconditions: metav1.NewUIDPreconditions(string(pod.UID))},
				}).Do(ctx).Error()
			if apierrors.IsTooManyRequests(err) {
				protected = append(protected, nameOf(&pod))
				continue
			} else if err != nil && !apierrors.IsNotFound(err) && !apierrors.IsConflict(err) {
				return nil, nil, fmt.Errorf("evicting %s: %w", nameOf(&pod), err)
			}
		}
		if !windows.IsSilent(l.node) {
			ending = append(ending, nameOf(&pod))
		}
	}
	return protected, ending, nil
}
