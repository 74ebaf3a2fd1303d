package doctor

import (
	"context"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/live"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/windows"
)

// Shoot is all that a diagnosis needs. It holds no credential.
type Shoot struct {
	Now   time.Time
	Nodes []corev1.Node
	// ResourceGroup is empty if no Node shows it.
	ResourceGroup string
	Kubernetes    release.Minor
	// ServesPolicies is set if the API server has MutatingAdmissionPolicy in a version that the extension deploys.
	ServesPolicies bool
	// NodeManagers holds the DaemonSets of cloud-node-managers, whoever installed them.
	NodeManagers []appsv1.DaemonSet
	// Pods holds the pods of those DaemonSets, and all pods on Windows nodes.
	Pods []corev1.Pod
	// ServiceMode is set while the extension asks for the Windows service.
	ServiceMode bool
	// AgentTokenExpires is zero if the agents have no token.
	AgentTokenExpires time.Time
	// TokenAccess is read only in Service mode.
	TokenAccess live.TokenAccess
	// AbsentHosts names the Windows hosts whose Node was deleted for a hibernation.
	AbsentHosts []string
	// Bindings holds the role of each of the known ClusterRoleBindings that exists.
	Bindings map[string]string
	// LoadBalancers holds the Services that the cloud-controller-manager serves.
	LoadBalancers []corev1.Service
	// Events holds the events of Services and of failed routes, by the UID of their object.
	Events map[types.UID][]corev1.Event
	// Lease is the cloud-controller-manager's Lease, or nil if there is none. It is read only if a Service or a route is in
	// trouble.
	Lease *coordinationv1.Lease
	// Unread says why the fields of a Source are missing or incomplete.
	Unread map[Source]error
}

// Source is a part of a shoot that a user may be unable to read.
type Source string

// These are the optional sources. The Nodes are not among them, because there is no diagnosis without them.
const (
	DaemonSets Source = "DaemonSets"
	Pods       Source = "Pods"
	Record     Source = "ConfigMap " + agentapi.Namespace + "/" + agentapi.ConfigMap
	Token      Source = "Secret " + agentapi.Namespace + "/" + agentapi.TokenSecret
	Access     Source = "RoleBindings"
	Absent     Source = "ConfigMap " + agentapi.Namespace + "/" + windows.AbsentHosts
	Bindings   Source = "ClusterRoleBindings"
	Services   Source = "Services"
	Events     Source = "Events"
	Lease      Source = "Lease " + metav1.NamespaceSystem + "/" + ccm.Name
	Version    Source = "API server version"
)

func (s *Shoot) knows(sources ...Source) bool {
	return !slices.ContainsFunc(sources, func(source Source) bool { return s.Unread[source] != nil })
}

// Read collects what Diagnose needs from a shoot. It uses only get and list.
func Read(ctx context.Context, client kubernetes.Interface) (*Shoot, error) {
	nodes, err := client.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, fmt.Errorf("listing the Nodes: %w. Check that the kubeconfig is the shoot's, and that the shoot is awake", err)
	}
	r := reader{client, &Shoot{Now: time.Now(), Nodes: nodes.Items, Bindings: map[string]string{}, Unread: map[Source]error{}}}
	r.shoot.ResourceGroup = live.ResourceGroup(nodes.Items)

	for _, step := range []struct {
		source Source
		read   func(context.Context) error
	}{
		{DaemonSets, r.daemonSets}, {Pods, r.pods}, {Record, r.record}, {Token, r.token},
		{Access, r.tokenAccess}, {Absent, r.absentHosts}, {Bindings, r.bindings}, {Version, r.version},
		{Services, r.services}, {Events, r.events}, {Lease, r.lease},
	} {
		if err := step.read(ctx); err != nil {
			r.shoot.Unread[step.source] = err
		}
	}
	return r.shoot, nil
}

type reader struct {
	client kubernetes.Interface
	shoot  *Shoot
}

func (r reader) daemonSets(ctx context.Context) error {
	list, err := r.client.AppsV1().DaemonSets(metav1.NamespaceAll).List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	r.shoot.NodeManagers = slices.DeleteFunc(list.Items, func(daemonSet appsv1.DaemonSet) bool { return !isNodeManager(daemonSet.Name) })
	return nil
}

// pods reads only the pods of the cloud-node-managers and those on Windows nodes, because a large shoot has too many to list.
func (r reader) pods(ctx context.Context) error {
	add := func(namespace string, options metav1.ListOptions) error {
		list, err := r.client.CoreV1().Pods(namespace).List(ctx, options)
		if err == nil {
			r.shoot.Pods = append(r.shoot.Pods, list.Items...)
		}
		return err
	}
	for _, daemonSet := range r.shoot.NodeManagers {
		if err := add(daemonSet.Namespace, metav1.ListOptions{LabelSelector: metav1.FormatLabelSelector(daemonSet.Spec.Selector)}); err != nil {
			return err
		}
	}
	for _, node := range r.shoot.Nodes {
		if live.OS(&node) != corev1.Windows {
			continue
		}
		if err := add(metav1.NamespaceAll, metav1.ListOptions{FieldSelector: fields.OneTermEqualSelector("spec.nodeName", node.Name).String()}); err != nil {
			return err
		}
	}
	return nil
}

func (r reader) record(ctx context.Context) error {
	configMap, err := r.client.CoreV1().ConfigMaps(agentapi.Namespace).Get(ctx, agentapi.ConfigMap, metav1.GetOptions{})
	if err != nil {
		return ignoreNotFound(err)
	}
	record, err := agentapi.ParseRecord(configMap.Data[agentapi.RecordKey])
	r.shoot.ServiceMode = record.Mode == agentapi.ModeService
	return err
}

func (r reader) token(ctx context.Context) error {
	if !r.shoot.ServiceMode {
		return nil
	}
	secret, err := r.client.CoreV1().Secrets(agentapi.Namespace).Get(ctx, agentapi.TokenSecret, metav1.GetOptions{})
	if err != nil {
		return ignoreNotFound(err)
	}
	// An invalid token counts as no token.
	_, r.shoot.AgentTokenExpires, _ = agentapi.Lifetime(string(secret.Data[agentapi.TokenKey]))
	return nil
}

func (r reader) tokenAccess(ctx context.Context) (err error) {
	if r.shoot.ServiceMode {
		r.shoot.TokenAccess, err = live.ReadTokenAccess(ctx, r.client)
	}
	return err
}

func (r reader) absentHosts(ctx context.Context) (err error) {
	hostProcess := slices.ContainsFunc(r.shoot.NodeManagers, func(daemonSet appsv1.DaemonSet) bool { return daemonSet.Name == cnm.HostProcessName })
	if !r.shoot.ServiceMode && !hostProcess {
		return nil
	}
	r.shoot.AbsentHosts, err = live.AbsentHosts(ctx, r.client)
	return err
}

func (r reader) bindings(ctx context.Context) error {
	for _, name := range []string{providerazure.ClusterAdminBinding, providerOwnerBinding, ourBinding} {
		binding, err := r.client.RbacV1().ClusterRoleBindings().Get(ctx, name, metav1.GetOptions{})
		if err == nil {
			r.shoot.Bindings[name] = binding.RoleRef.Name
		} else if !apierrors.IsNotFound(err) {
			return err
		}
	}
	return nil
}

func (r reader) version(context.Context) (err error) {
	if r.shoot.Kubernetes, err = live.Minor(r.client.Discovery()); err == nil {
		r.shoot.ServesPolicies, err = live.ServesPolicies(r.client.Discovery(), r.shoot.Kubernetes)
	}
	return err
}

func (r reader) services(ctx context.Context) error {
	list, err := r.client.CoreV1().Services(metav1.NamespaceAll).List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	// A Service with a loadBalancerClass belongs to another controller.
	r.shoot.LoadBalancers = slices.DeleteFunc(list.Items, func(service corev1.Service) bool {
		return service.Spec.Type != corev1.ServiceTypeLoadBalancer || service.Spec.LoadBalancerClass != nil
	})
	return nil
}

func (r reader) events(ctx context.Context) error {
	var selectors []string
	if len(r.shoot.LoadBalancers) > 0 {
		selectors = append(selectors, "involvedObject.kind=Service")
	}
	if slices.ContainsFunc(r.shoot.Nodes, lacksRoute) {
		selectors = append(selectors, "reason=FailedToCreateRoute")
	}
	r.shoot.Events = map[types.UID][]corev1.Event{}
	for _, selector := range selectors {
		list, err := r.client.CoreV1().Events(metav1.NamespaceAll).List(ctx, metav1.ListOptions{FieldSelector: selector})
		if err != nil {
			return err
		}
		for _, event := range list.Items {
			r.shoot.Events[event.InvolvedObject.UID] = append(r.shoot.Events[event.InvolvedObject.UID], event)
		}
	}
	return nil
}

func (r reader) lease(ctx context.Context) error {
	if !slices.ContainsFunc(r.shoot.LoadBalancers, r.shoot.inTrouble) && !slices.ContainsFunc(r.shoot.Nodes, lacksRoute) {
		return nil
	}
	lease, err := r.client.CoordinationV1().Leases(metav1.NamespaceSystem).Get(ctx, ccm.Name, metav1.GetOptions{})
	if err == nil {
		r.shoot.Lease = lease
	}
	return ignoreNotFound(err)
}

func ignoreNotFound(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
