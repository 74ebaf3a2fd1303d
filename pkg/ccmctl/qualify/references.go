package qualify

import (
	"slices"

	snapshotv1 "github.com/kubernetes-csi/external-snapshotter/client/v8/apis/volumesnapshot/v1"
	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	vpav1 "k8s.io/autoscaler/vertical-pod-autoscaler/pkg/apis/autoscaling.k8s.io/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
)

// builtInRoles exist in every cluster.
var builtInRoles = []string{"system:auth-delegator", "extension-apiserver-authentication-reader"}

// providerAccount is created by the cloud-controller-manager itself.
const providerAccount = "azure-cloud-provider"

func checkReferences(s *subject) {
	for _, home := range []cluster{s.seed, s.shoot} {
		for _, object := range home {
			if home.find(kindOf(object), object.GetNamespace(), object.GetName()) != object {
				s.failf("%s is rendered twice", describe(object))
			}
			referrer{s, home, object}.check()
		}
	}
	for _, w := range s.workloads {
		checkPod(s, w)
	}
	for _, account := range s.Accounts {
		if !s.shoot.binds(account) {
			s.failf("the account %s gets a token, but no role", account)
		}
	}
}

// referrer is an object whose references are followed.
type referrer struct {
	*subject
	home   cluster
	object component.Object
}

func (r referrer) check() {
	namespace := r.object.GetNamespace()
	switch o := r.object.(type) {
	case *rbacv1.ClusterRoleBinding:
		r.checkBinding(o.RoleRef, o.Subjects)
	case *rbacv1.RoleBinding:
		r.checkBinding(o.RoleRef, o.Subjects)
	case *admissionv1.ValidatingAdmissionPolicyBinding:
		r.need("ValidatingAdmissionPolicy", "", o.Spec.PolicyName)
	case *storagev1.StorageClass:
		r.need("CSIDriver", "", o.Provisioner)
	case *snapshotv1.VolumeSnapshotClass:
		r.need("CSIDriver", "", o.Driver)
		r.need("CustomResourceDefinition", "", "volumesnapshotclasses."+snapshotv1.GroupName)
	case *policyv1.PodDisruptionBudget:
		r.selected(o.Spec.Selector)
	case *corev1.Service:
		r.checkService(o)
	case *monitoringv1.ServiceMonitor:
		r.checkMonitor(o)
	case *vpav1.VerticalPodAutoscaler:
		if target := r.need(o.Spec.TargetRef.Kind, namespace, o.Spec.TargetRef.Name); target != nil {
			r.checkScaledContainers(o, target)
		}
	}
}

func (r referrer) missing(what string) {
	r.failf("%s refers to %s, which does not exist", describe(r.object), what)
}

func (r referrer) need(kind, namespace, name string) component.Object {
	found := r.home.find(kind, namespace, name)
	if found == nil {
		r.missing(kind + " " + name)
	}
	return found
}

func (r referrer) checkBinding(role rbacv1.RoleRef, subjects []rbacv1.Subject) {
	namespace := ""
	if role.Kind == "Role" {
		namespace = r.object.GetNamespace()
	}
	if !slices.Contains(builtInRoles, role.Name) {
		r.need(role.Kind, namespace, role.Name)
	}
	for _, account := range subjects {
		madeByOthers := account.Namespace == metav1.NamespaceSystem && (account.Name == providerAccount || slices.Contains(r.Accounts, account.Name))
		if account.Kind == rbacv1.ServiceAccountKind && !madeByOthers {
			r.need(account.Kind, account.Namespace, account.Name)
		}
	}
}

// binds reports whether a ServiceAccount has a cluster-wide role.
func (c cluster) binds(account string) bool {
	return slices.ContainsFunc(all[*rbacv1.ClusterRoleBinding](c), func(binding *rbacv1.ClusterRoleBinding) bool {
		return slices.Contains(binding.Subjects, rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Namespace: metav1.NamespaceSystem, Name: account})
	})
}

// selected returns the containers of the one workload that a selector must match.
func (r referrer) selected(selector *metav1.LabelSelector) []corev1.Container {
	matching := slices.DeleteFunc(slices.Clone(r.workloads), func(w workload) bool {
		return w.GetNamespace() != r.object.GetNamespace() || !selects(selector, w.pod.Labels)
	})
	if len(matching) != 1 {
		r.failf("%s selects the pods of %d workloads", describe(r.object), len(matching))
		return nil
	}
	return matching[0].containers()
}

func selects(selector *metav1.LabelSelector, set labels.Set) bool {
	return selector != nil && labels.SelectorFromValidatedSet(selector.MatchLabels).Matches(set)
}

func (r referrer) checkService(service *corev1.Service) {
	if len(service.Spec.Selector) == 0 {
		return
	}
	containers := r.selected(&metav1.LabelSelector{MatchLabels: service.Spec.Selector})
	for _, port := range service.Spec.Ports {
		if !slices.ContainsFunc(containers, func(c corev1.Container) bool { return hasPort(c, port.TargetPort) }) {
			r.missing("the pods' port " + port.TargetPort.String())
		}
	}
}

func (r referrer) checkMonitor(monitor *monitoringv1.ServiceMonitor) {
	for _, endpoint := range monitor.Spec.Endpoints {
		if !slices.ContainsFunc(all[*corev1.Service](r.home), func(service *corev1.Service) bool {
			return selects(&monitor.Spec.Selector, service.Labels) &&
				slices.ContainsFunc(service.Spec.Ports, func(port corev1.ServicePort) bool { return port.Name == endpoint.Port })
		}) {
			r.missing("a Service with the port " + endpoint.Port)
		}
	}
}

func (r referrer) checkScaledContainers(autoscaler *vpav1.VerticalPodAutoscaler, target component.Object) {
	if autoscaler.Spec.ResourcePolicy == nil {
		return
	}
	names := []string{vpav1.DefaultContainerResourcePolicy}
	for _, w := range (cluster{target}).workloads(false) {
		for _, container := range w.containers() {
			names = append(names, container.Name)
		}
	}
	for _, policy := range autoscaler.Spec.ResourcePolicy.ContainerPolicies {
		if !slices.Contains(names, policy.ContainerName) {
			r.missing("the container " + policy.ContainerName)
		}
	}
}
