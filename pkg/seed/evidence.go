package seed

import (
	"context"
	"fmt"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/egress"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout/evidence"
)

// These limits keep a look at a shoot with hundreds of Nodes as cheap as one at a small shoot.
// A DaemonSet's pods have random names, so the first ones in a list are a fair sample.
const (
	mostPods         = 20
	mostJoiningNodes = 20
	mostWindowsNodes = 100
	mostEvents       = 200
)

// labelTemplateGeneration is on each pod of a DaemonSet.
const labelTemplateGeneration = "pod-template-generation"

// NewObserver returns a function that judges the images of the shoot in a control plane namespace, for one decision.
// It reads nothing until it is asked, and nothing twice.
func NewObserver(
	ctx context.Context, c client.Client, namespace string, resources map[string]*resourcesv1alpha1.ManagedResource, windows shootv1alpha1.WindowsMode,
) rollout.Observe {
	source := &evidenceSource{namespace: namespace, seed: sampleSeed(ctx, c), shoot: sampleShoot(ctx, c, namespace)}
	return evidence.Shoot{Source: source, Resources: resources, WindowsMode: windows}.Observe
}

type evidenceSource struct {
	namespace   string
	seed, shoot *sampler
}

func (s *evidenceSource) Workload(workload rollout.Workload) (*evidence.Workload, error) {
	if workload.InShoot() {
		return s.daemonSet(workload.Name)
	}
	deployment, err := sampleOne[appsv1.Deployment](s.seed, s.namespace, workload.Name)
	if deployment == nil {
		return nil, err
	}
	found := evidence.OfDeployment(deployment)
	pods, err := sampleList[corev1.PodList](s.seed, query{namespace: s.namespace, labels: podsOf(deployment.Spec.Selector), limit: mostPods})
	found.Pods = pods.Items
	return found, err
}

func (s *evidenceSource) daemonSet(name string) (*evidence.Workload, error) {
	daemonSet, err := sampleOne[appsv1.DaemonSet](s.shoot, metav1.NamespaceSystem, name)
	if daemonSet == nil {
		return nil, err
	}
	found, all := evidence.OfDaemonSet(daemonSet), podsOf(daemonSet.Spec.Selector)
	selectors := []string{all}
	if !found.Updated {
		// A rolling update stops at its first bad pod, which one sample of all pods would miss.
		generation := daemonSet.Annotations[appsv1.DeprecatedTemplateGeneration]
		selectors = []string{all + "," + labelTemplateGeneration + "=" + generation, all + "," + labelTemplateGeneration + "!=" + generation}
	}
	for _, selector := range selectors {
		pods, err := sampleList[corev1.PodList](s.shoot, query{namespace: metav1.NamespaceSystem, labels: selector, limit: mostPods})
		if err != nil {
			return nil, err
		}
		found.Pods = append(found.Pods, pods.Items...)
	}
	return found, nil
}

func podsOf(selector *metav1.LabelSelector) string {
	return labels.Set(selector.MatchLabels).String()
}

func (s *evidenceSource) Node(workload rollout.Workload, name string) (*corev1.Node, error) {
	if workload.InShoot() {
		return sampleOne[corev1.Node](s.shoot, "", name)
	}
	return sampleOne[corev1.Node](s.seed, "", name)
}

func (s *evidenceSource) APIServer() (*appsv1.Deployment, error) {
	return sampleOne[appsv1.Deployment](s.seed, s.namespace, v1beta1constants.DeploymentNameKubeAPIServer)
}

func (s *evidenceSource) Refusals(daemonSet rollout.Workload) ([]corev1.Event, error) {
	return s.events(metav1.NamespaceSystem,
		fmt.Sprintf("involvedObject.kind=DaemonSet,involvedObject.name=%s,reason=%s", daemonSet.Name, evidence.ReasonFailedCreate))
}

func (s *evidenceSource) PodsOn(workload rollout.Workload, node string) ([]corev1.Pod, error) {
	daemonSet, err := sampleOne[appsv1.DaemonSet](s.shoot, metav1.NamespaceSystem, workload.Name)
	if daemonSet == nil {
		return nil, err
	}
	pods, err := sampleList[corev1.PodList](s.shoot,
		query{namespace: metav1.NamespaceSystem, labels: podsOf(daemonSet.Spec.Selector), fields: "spec.nodeName=" + node, limit: mostPods})
	return pods.Items, err
}

// JoiningNodes goes by a label, because no selector finds a taint. A node manager sets the one as it removes the other.
func (s *evidenceSource) JoiningNodes() ([]corev1.Node, error) {
	nodes, err := sampleList[corev1.NodeList](s.shoot, query{labels: "!" + corev1.LabelInstanceTypeStable, limit: mostJoiningNodes})
	return nodes.Items, err
}

func (s *evidenceSource) WindowsNodes() ([]corev1.Node, error) {
	nodes, err := sampleList[corev1.NodeList](s.shoot, query{labels: corev1.LabelOSStable + "=" + string(corev1.Windows), limit: mostWindowsNodes})
	return nodes.Items, err
}

func (s *evidenceSource) Lease() (*coordinationv1.Lease, error) {
	return sampleOne[coordinationv1.Lease](s.shoot, metav1.NamespaceSystem, ccm.Name)
}

// serviceOutcomes leaves out the event that begins each attempt.
const serviceOutcomes = "involvedObject.kind=Service,reason!=EnsuringLoadBalancer"

func (s *evidenceSource) EgressEvents() (all []corev1.Event, err error) {
	for _, service := range egress.Objects() {
		events, err := s.events(metav1.NamespaceSystem, serviceOutcomes+",involvedObject.name="+service.GetName())
		if err != nil {
			return nil, err
		}
		all = append(all, events...)
	}
	return all, nil
}

func (s *evidenceSource) UserEvents() ([]corev1.Event, error) {
	selector := serviceOutcomes
	for _, service := range egress.Objects() {
		selector += ",involvedObject.name!=" + service.GetName()
	}
	return s.events(metav1.NamespaceAll, selector)
}

func (s *evidenceSource) events(namespace, fields string) ([]corev1.Event, error) {
	events, err := sampleList[corev1.EventList](s.shoot, query{namespace: namespace, fields: fields, limit: mostEvents})
	return events.Items, err
}
