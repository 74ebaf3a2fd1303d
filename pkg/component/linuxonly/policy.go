// Package linuxonly keeps Gardener's DaemonSets off Windows nodes, with a MutatingAdmissionPolicy.
//
// Several of them select no operating system. On a Windows node their pods never start, which makes the Shoot
// unhealthy and holds up their updates on all other nodes. A webhook could add the selector too, but while it was
// away the selector would be stripped again, or Gardener's writes would fail.
package linuxonly

import (
	"encoding/json"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	admissionv1beta1 "k8s.io/api/admissionregistration/v1beta1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan/mutatingpolicy"
)

// Name is the name of the policy and of its binding.
const Name = "gardener-daemonsets-linux-only"

const (
	// Any nodeSelector counts. Gardener's others name a worker pool, which no Windows node belongs to.
	noSelector = `!has(object.spec.template.spec.nodeSelector) && !has(object.spec.template.spec.os)`
	noAffinity = `!object.spec.template.spec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([])` +
		`.exists(term, term.?matchExpressions.orValue([]).exists(e, e.key in ["kubernetes.io/os", "beta.kubernetes.io/os"]))`
	// An apply configuration may not change a nodeSelector, because that map is atomic.
	selectLinux = `[JSONPatch{op: "add", path: "/spec/template/spec/nodeSelector", value: {"kubernetes.io/os": "linux"}}]`
)

// Objects returns the policy and its binding in the version that APIVersion chose, or nothing if it chose none.
func Objects(apiVersion string) []component.Object {
	binding := &admissionv1.MutatingAdmissionPolicyBinding{
		ObjectMeta: metav1.ObjectMeta{Name: Name},
		Spec:       admissionv1.MutatingAdmissionPolicyBindingSpec{PolicyName: Name},
	}
	switch apiVersion {
	case mutatingpolicy.Stable:
		return []component.Object{policy(), binding}
	case mutatingpolicy.Beta:
		return []component.Object{convert[admissionv1beta1.MutatingAdmissionPolicy](policy()), convert[admissionv1beta1.MutatingAdmissionPolicyBinding](binding)}
	default:
		return nil
	}
}

func policy() *admissionv1.MutatingAdmissionPolicy {
	return &admissionv1.MutatingAdmissionPolicy{
		ObjectMeta: metav1.ObjectMeta{Name: Name},
		Spec: admissionv1.MutatingAdmissionPolicySpec{
			FailurePolicy:      new(admissionv1.Ignore),
			ReinvocationPolicy: admissionv1.NeverReinvocationPolicy,
			MatchConstraints: &admissionv1.MatchResources{
				NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: metav1.NamespaceSystem}},
				ObjectSelector:    &metav1.LabelSelector{MatchLabels: map[string]string{resourcesv1alpha1.ManagedBy: resourcesv1alpha1.GardenerManager}},
				ResourceRules: []admissionv1.NamedRuleWithOperations{{RuleWithOperations: admissionv1.RuleWithOperations{
					Operations: []admissionv1.OperationType{admissionv1.Create, admissionv1.Update},
					Rule:       admissionv1.Rule{APIGroups: []string{appsv1.GroupName}, APIVersions: []string{"v1"}, Resources: []string{"daemonsets"}},
				}}},
			},
			MatchConditions: []admissionv1.MatchCondition{
				{Name: "no-selector", Expression: noSelector},
				{Name: "no-os-affinity", Expression: noAffinity},
			},
			Mutations: []admissionv1.Mutation{{PatchType: admissionv1.PatchTypeJSONPatch, JSONPatch: &admissionv1.JSONPatch{Expression: selectLinux}}},
		},
	}
}

// convert copies an object to another version of its kind that has the same fields.
func convert[T any](object component.Object) *T {
	data, err := json.Marshal(object)
	utilruntime.Must(err)
	converted := new(T)
	utilruntime.Must(json.Unmarshal(data, converted))
	return converted
}
