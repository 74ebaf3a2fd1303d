package e2e_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
)

// workload is where an image runs. One with an operating system runs on each such node, any other in the seed.
type workload struct {
	labels client.MatchingLabels
	os     corev1.OSName
}

var (
	diskController = workload{labels: client.MatchingLabels{"app": "csi", "role": "controller-disk"}}
	fileController = workload{labels: client.MatchingLabels{"app": "csi", "role": "controller-file"}}
	diskPlugin     = workload{client.MatchingLabels{"app": "csi", "role": "driver-disk"}, corev1.Linux}
	filePlugin     = workload{client.MatchingLabels{"app": "csi", "role": "driver-file"}, corev1.Linux}

	workloads = map[string][]workload{
		images.CloudControllerManager:  {{labels: client.MatchingLabels{"role": "cloud-controller-manager"}}},
		images.CloudNodeManager:        {{client.MatchingLabels{"k8s-app": "cloud-node-manager"}, corev1.Linux}},
		images.CloudNodeManagerWindows: {{client.MatchingLabels{"k8s-app": "cloud-node-manager-windows"}, corev1.Windows}},
		images.CSIDriverDisk:           {diskController, diskPlugin},
		images.CSIDriverFile:           {fileController, filePlugin},
		images.CSIProvisioner:          {diskController, fileController},
		images.CSIAttacher:             {diskController, fileController},
		images.CSIResizer:              {diskController, fileController},
		images.CSISnapshotter:          {diskController, fileController},
		images.CSISnapshotController:   {{labels: client.MatchingLabels{"app": "csi-snapshot-controller"}}},
		images.CSILivenessProbe:        {diskController, fileController, diskPlugin, filePlugin},
		images.CSINodeDriverRegistrar:  {diskPlugin, filePlugin},
	}
)

func checkImages(ctx context.Context) error {
	status, err := planned(ctx)
	if err != nil {
		return err
	}
	var problems []error
	for name, choice := range status.Images {
		if name == images.CloudNodeManagerWindows && status.WindowsMode == shootv1alpha1.WindowsModeService {
			problems = append(problems, checkServiceRecord(ctx, choice.Image))
			continue
		}
		if workloads[name] == nil {
			problems = append(problems, fmt.Errorf("this suite does not know where %s runs; use that of the extension's release", name))
		}
		for _, w := range workloads[name] {
			problems = append(problems, w.check(ctx, choice.Image))
		}
	}
	return errors.Join(problems...)
}

// planned returns what the extension reports: on the ControlPlane in owner mode, on the Extension in add-on mode.
func planned(ctx context.Context) (status shootv1alpha1.Status, err error) {
	controlPlanes, extensions := &extensionsv1alpha1.ControlPlaneList{}, &extensionsv1alpha1.ExtensionList{}
	if err := errors.Join(seed.List(ctx, controlPlanes, client.InNamespace(*namespace)), seed.List(ctx, extensions, client.InNamespace(*namespace))); err != nil {
		return status, err
	}
	var candidates []extensionsv1alpha1.DefaultStatus
	for _, controlPlane := range controlPlanes.Items {
		candidates = append(candidates, controlPlane.Status.DefaultStatus)
	}
	for _, extension := range extensions.Items {
		candidates = append(candidates, extension.Status.DefaultStatus)
	}

	for _, candidate := range candidates {
		status = shootv1alpha1.Status{}
		if raw := candidate.ProviderStatus; raw == nil || json.Unmarshal(raw.Raw, &status) != nil || status.APIVersion != shootv1alpha1.APIVersion {
			continue
		}
		if status.Refusal != "" {
			return status, fmt.Errorf("the extension refuses the shoot's latest input: %s", status.Refusal)
		}
		if len(status.Images) > 0 {
			return status, nil
		}
	}
	return status, fmt.Errorf("the extension reports no images in the namespace %s", *namespace)
}

func (w workload) check(ctx context.Context, image string) error {
	cluster, in := seed, *namespace
	if w.os != "" {
		cluster, in = shoot, metav1.NamespaceSystem
	}
	pods := &corev1.PodList{}
	if err := cluster.List(ctx, pods, client.InNamespace(in), w.labels); err != nil {
		return err
	}
	running := slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool { return pod.Status.Phase != corev1.PodRunning })
	for _, pod := range running {
		var has []string
		for _, container := range pod.Spec.Containers {
			has = append(has, container.Image)
		}
		if !slices.Contains(has, image) {
			return fmt.Errorf("pod %s runs %v, not %s", pod.Name, has, image)
		}
	}

	if w.os == "" {
		if len(running) == 0 {
			return fmt.Errorf("no pod with the labels %v runs %s", w.labels, image)
		}
		return nil
	}
	nodes := &corev1.NodeList{}
	if err := shoot.List(ctx, nodes, client.MatchingLabels{corev1.LabelOSStable: string(w.os)}); err != nil {
		return err
	}
	for _, node := range nodes.Items {
		if !slices.ContainsFunc(running, func(pod corev1.Pod) bool { return pod.Spec.NodeName == node.Name }) {
			return fmt.Errorf("Node %s does not run %s", node.Name, image)
		}
	}
	return nil
}

// checkServiceRecord checks what the Windows hosts are told to run, since a service has no pod.
func checkServiceRecord(ctx context.Context, image string) error {
	configMap := &corev1.ConfigMap{}
	if err := shoot.Get(ctx, client.ObjectKey{Namespace: metav1.NamespaceSystem, Name: "cloud-node-manager-windows-service"}, configMap); err != nil {
		return err
	}
	var record struct{ Image string }
	if err := json.Unmarshal([]byte(configMap.Data["record.json"]), &record); err != nil {
		return err
	}
	if record.Image != image {
		return fmt.Errorf("the Windows service is told to run %s, not %s", record.Image, image)
	}
	return nil
}
