package providerazure

import (
	"encoding/json"
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/yaml"
)

// Manifest is an object as a ManagedResource holds it.
type Manifest = *unstructured.Unstructured

const system = metav1.NamespaceSystem

var apiVersions = map[string]string{
	"ConfigMap": "v1", "Secret": "v1", "Service": "v1", "ServiceAccount": "v1",
	"Deployment": "apps/v1", "DaemonSet": "apps/v1",
	"ClusterRole": "rbac.authorization.k8s.io/v1", "ClusterRoleBinding": "rbac.authorization.k8s.io/v1",
	"Role": "rbac.authorization.k8s.io/v1", "RoleBinding": "rbac.authorization.k8s.io/v1",
	"CSIDriver": "storage.k8s.io/v1", "StorageClass": "storage.k8s.io/v1",
	"PrometheusRule": "monitoring.coreos.com/v1", "ServiceMonitor": "monitoring.coreos.com/v1",
	"CustomResourceDefinition": "apiextensions.k8s.io/v1",
	"ManagedResource":          "resources.gardener.cloud/v1alpha1",
	"PodDisruptionBudget":      "policy/v1",
	"VerticalPodAutoscaler":    "autoscaling.k8s.io/v1",
	"VolumeSnapshot":           "snapshot.storage.k8s.io/v1",
	"VolumeSnapshotClass":      "snapshot.storage.k8s.io/v1",
}

// NewManifest builds an object from fields in YAML's flow style. Each %s in them stands for one of values.
func NewManifest(kind, namespace, name, fields string, values ...any) Manifest {
	var encoded []any
	for _, value := range values {
		encoded = append(encoded, must(json.Marshal(value)))
	}
	manifest := &unstructured.Unstructured{}
	utilruntime.Must(yaml.Unmarshal([]byte("{"+fmt.Sprintf(fields, encoded...)+"}"), &manifest.Object))
	manifest.SetAPIVersion(apiVersions[kind])
	manifest.SetKind(kind)
	manifest.SetNamespace(namespace)
	manifest.SetName(name)
	return manifest
}

func annotated(manifest Manifest, key string, set bool) Manifest {
	if set {
		manifest.SetAnnotations(map[string]string{key: "true"})
	}
	return manifest
}

// role takes grants such as "leases.coordination.k8s.io get update". Without a namespace it is a ClusterRole.
func role(namespace, name string, grants ...string) Manifest {
	var rules []rbacv1.PolicyRule
	for _, grant := range grants {
		words := strings.Fields(grant)
		target := schema.ParseGroupResource(words[0])
		rules = append(rules, rbacv1.PolicyRule{APIGroups: []string{target.Group}, Resources: []string{target.Resource}, Verbs: words[1:]})
	}
	return NewManifest(roleKind(namespace), namespace, name, "rules: %s", rules)
}

func binding(namespace, name, role string, subjects ...rbacv1.Subject) Manifest {
	ref := rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: roleKind(namespace), Name: role}
	return NewManifest(ref.Kind+"Binding", namespace, name, "roleRef: %s, subjects: %s", ref, subjects)
}

func roleKind(namespace string) string {
	if namespace == "" {
		return "ClusterRole"
	}
	return "Role"
}

func account(name string) rbacv1.Subject {
	return rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Namespace: system, Name: name}
}

func serviceAccount(namespace, name string) Manifest {
	return NewManifest("ServiceAccount", namespace, name, "automountServiceAccountToken: false")
}

func container(name, image string, flags ...string) corev1.Container {
	return corev1.Container{Name: name, Image: image, Args: strings.Fields(strings.Join(flags, " "))}
}

// pods takes a selector such as "app=csi,role=driver-disk".
func pods(selector string, pod corev1.PodSpec) (*metav1.LabelSelector, corev1.PodTemplateSpec) {
	set := must(labels.ConvertSelectorToLabelsMap(selector))
	return &metav1.LabelSelector{MatchLabels: set}, corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: set}, Spec: pod}
}

// controller returns a Deployment with its PodDisruptionBudget and its VerticalPodAutoscaler.
func controller(namespace, name, selector, priority string, replicas int32, containers ...corev1.Container) []Manifest {
	spec := appsv1.DeploymentSpec{Replicas: &replicas}
	spec.Selector, spec.Template = pods(selector, corev1.PodSpec{PriorityClassName: "gardener-system-" + priority, Containers: containers})
	if callsAzure := name != "csi-snapshot-controller"; callsAzure {
		source := corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "cloud-provider-config"}}
		spec.Template.Spec.Volumes = []corev1.Volume{{Name: "cloud-provider-config", VolumeSource: source}}
	}
	deployment := NewManifest("Deployment", namespace, name, "spec: %s", spec)
	return []Manifest{
		deployment,
		NewManifest("PodDisruptionBudget", namespace, name, "spec: {maxUnavailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow, selector: %s}", spec.Selector),
		autoscaler(name+"-vpa", deployment),
	}
}

func daemonSet(name, selector string, containers ...corev1.Container) Manifest {
	var spec appsv1.DaemonSetSpec
	spec.Selector, spec.Template = pods(selector, corev1.PodSpec{
		PriorityClassName: "system-node-critical", HostNetwork: true, ServiceAccountName: name, Containers: containers,
	})
	return NewManifest("DaemonSet", system, name, "spec: %s", spec)
}

func autoscaler(name string, target Manifest) Manifest {
	return NewManifest("VerticalPodAutoscaler", target.GetNamespace(), name,
		"spec: {targetRef: {apiVersion: apps/v1, kind: %s, name: %s}, updatePolicy: {updateMode: Recreate}}", target.GetKind(), target.GetName())
}

func monitoring(namespace, name string) []Manifest {
	return []Manifest{NewManifest("PrometheusRule", namespace, "shoot-"+name, "spec: {}"), serviceMonitor(namespace, name)}
}

func serviceMonitor(namespace, name string) Manifest {
	return NewManifest("ServiceMonitor", namespace, "shoot-"+name, "spec: {selector: {}, endpoints: [{port: metrics}]}")
}

func when(condition bool, flags string) string {
	if condition {
		return flags
	}
	return ""
}

func must[T any](value T, err error) T {
	utilruntime.Must(err)
	return value
}
