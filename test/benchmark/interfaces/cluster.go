package main

import (
	"context"
	"fmt"
	"strings"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnmservice"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/windowsnode"
)

const nodeManagerImage = windowsnode.Upstream + "/azure-cloud-node-manager:v1.34.13"

// startCluster returns the API server of a shoot in Service mode. For each unit of size it has a Node with six pods,
// and a pending load balancer with an event. A fifth of the Nodes run Windows.
func (in *inputs) startCluster(ctx context.Context) (*sandbox.APIServer, error) {
	say("  starting a shoot with %d Nodes", in.size)
	server, err := in.sandbox.StartAPIServer(ctx, sandbox.ServerOptions{Name: "shoot"})
	if err != nil {
		return nil, err
	}
	linux := cnm.Linux(cnm.LinuxValues{Values: cnm.Values{Image: nodeManagerImage}})
	objects := append(cnmservice.Objects(cnmservice.Values{Image: nodeManagerImage, Executable: agentapi.DefaultExecutable}), linux...)
	if err := windowsnode.Publish(ctx, server, objects); err != nil {
		return nil, err
	}
	var nodeManager *appsv1.DaemonSet
	for _, object := range linux {
		if daemonSet, ok := object.(*appsv1.DaemonSet); ok {
			nodeManager = daemonSet
		}
	}

	return server, inParallel(in.size, func(i int) error {
		node := newNode(i)
		objects := []client.Object{node}
		for j := range 6 {
			objects = append(objects, newPod(node, nodeManager, j))
		}
		for _, object := range objects {
			if err := server.Client.Create(ctx, object); err != nil {
				return err
			}
		}
		return addLoadBalancer(ctx, server, i)
	})
}

func newNode(i int) *corev1.Node {
	node := sandbox.NewNode(fmt.Sprint("linux-", i), corev1.Linux)
	node.Labels[v1beta1constants.LabelWorkerPool], node.Labels[corev1.LabelTopologyZone] = "linux", "westeurope-1"
	if i%5 == 0 {
		node = sandbox.NewNode(fmt.Sprint("windows-", i/5), corev1.Windows)
	}
	node.Labels[corev1.LabelInstanceTypeStable] = "Standard_D4s_v5"
	node.Spec.ProviderID = "azure:///subscriptions/s/resourceGroups/g/providers/Microsoft.Compute/virtualMachines/" + node.Name
	// The list of images is most of a real Node.
	for image := range 50 {
		name := fmt.Sprintf("registry.example.com/team/image-%d@sha256:%s", image, strings.Repeat("0", 64))
		node.Status.Images = append(node.Status.Images, corev1.ContainerImage{Names: []string{name}, SizeBytes: 1e8})
	}
	return node
}

// newPod returns one of a Node's pods. The first one on Linux is the cloud-node-manager's.
func newPod(node *corev1.Node, nodeManager *appsv1.DaemonSet, i int) *corev1.Pod {
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: nodeManager.Namespace, Name: fmt.Sprint(node.Name, "-", i)},
		Spec:       *nodeManager.Spec.Template.Spec.DeepCopy(),
	}
	pod.OwnerReferences = []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "ReplicaSet", Name: "app", UID: "app", Controller: new(true)}}
	if i == 0 && node.Labels[corev1.LabelOSStable] == string(corev1.Linux) {
		pod.Labels = nodeManager.Spec.Template.Labels
		pod.OwnerReferences[0] = *metav1.NewControllerRef(nodeManager, appsv1.SchemeGroupVersion.WithKind("DaemonSet"))
	}
	// No kubelet runs here, so an evicted pod must not wait for one.
	pod.Spec.NodeName, pod.Spec.TerminationGracePeriodSeconds = node.Name, new(int64(0))
	return pod
}

func addLoadBalancer(ctx context.Context, server *sandbox.APIServer, i int) error {
	meta := metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: fmt.Sprint("service-", i)}
	service := &corev1.Service{ObjectMeta: meta, Spec: corev1.ServiceSpec{Type: corev1.ServiceTypeLoadBalancer, Ports: []corev1.ServicePort{{Port: 443}}}}
	if err := server.Client.Create(ctx, service); err != nil {
		return err
	}
	return server.Client.Create(ctx, &corev1.Event{
		ObjectMeta: meta, Type: corev1.EventTypeWarning, Reason: "SyncLoadBalancerFailed", LastTimestamp: metav1.Now(),
		Message:        "Error syncing load balancer: failed to ensure load balancer: PublicIPCountLimitReached",
		InvolvedObject: corev1.ObjectReference{Kind: "Service", Namespace: service.Namespace, Name: service.Name, UID: service.UID},
	})
}

func (in *inputs) clusterKubeconfig(context.Context) (string, error) {
	server, err := in.cluster()
	if err != nil {
		return "", err
	}
	return server.Kubeconfig, nil
}
