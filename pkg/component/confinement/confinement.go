// Package confinement keeps a program that runs on every node to its own Node, which RBAC cannot express.
package confinement

import (
	"fmt"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
)

// nodeNameKey is where the API server puts the Node that a token, or the token's pod, is bound to.
const nodeNameKey = "authentication.kubernetes.io/node-name"

// Objects confines a cloud-node-manager as OwnNode does. For Windows the Node must also be labelled as Windows,
// before and after the change.
func Objects(name, account string, os corev1.OSName) []component.Object {
	validations := []admissionv1.Validation{ownNodeOnly("cloud-node-manager")}
	if os == corev1.Windows {
		validations = append(validations, windowsOnly())
	}
	return policy(name, account, validations...)
}

// OwnNode returns an admission policy and its binding. They let a ServiceAccount of kube-system change only the Node
// that its token names.
func OwnNode(account string) []component.Object {
	return policy(account, account, ownNodeOnly(account))
}

func policy(name, account string, validations ...admissionv1.Validation) []component.Object {
	return []component.Object{
		&admissionv1.ValidatingAdmissionPolicy{
			ObjectMeta: metav1.ObjectMeta{Name: name},
			Spec: admissionv1.ValidatingAdmissionPolicySpec{
				FailurePolicy:    new(admissionv1.Fail),
				MatchConstraints: nodeChanges(),
				MatchConditions: []admissionv1.MatchCondition{{
					Name:       "confined-account",
					Expression: fmt.Sprintf("request.userInfo.username == %q", "system:serviceaccount:kube-system:"+account),
				}},
				Validations: validations,
			},
		},
		&admissionv1.ValidatingAdmissionPolicyBinding{
			ObjectMeta: metav1.ObjectMeta{Name: name},
			Spec: admissionv1.ValidatingAdmissionPolicyBindingSpec{
				PolicyName:        name,
				ValidationActions: []admissionv1.ValidationAction{admissionv1.Deny},
			},
		},
	}
}

func nodeChanges() *admissionv1.MatchResources {
	return &admissionv1.MatchResources{ResourceRules: []admissionv1.NamedRuleWithOperations{{
		RuleWithOperations: admissionv1.RuleWithOperations{
			Operations: []admissionv1.OperationType{admissionv1.Create, admissionv1.Update, admissionv1.Delete},
			Rule: admissionv1.Rule{
				APIGroups:   []string{corev1.GroupName},
				APIVersions: []string{"v1"},
				Resources:   []string{"nodes", "nodes/status"},
			},
		},
	}}}
}

func ownNodeOnly(program string) admissionv1.Validation {
	return admissionv1.Validation{
		Expression: fmt.Sprintf("request.userInfo.?extra[?%q].orValue([]) == [request.name]", nodeNameKey),
		Message:    "this " + program + " may change only the Node that its token is bound to",
		Reason:     new(metav1.StatusReasonForbidden),
	}
}

// windowsOnly matters because whoever may request the Windows account's tokens also chooses their Node.
func windowsOnly() admissionv1.Validation {
	isWindows := func(node string) string {
		return fmt.Sprintf(`%[1]s != null && %[1]s.metadata.?labels[?%q].orValue("") == %q`, node, corev1.LabelOSStable, corev1.Windows)
	}
	return admissionv1.Validation{
		Expression: isWindows("oldObject") + " && " + isWindows("object"),
		Message:    "this cloud-node-manager may change only a Node that is and stays labelled kubernetes.io/os=windows",
		Reason:     new(metav1.StatusReasonForbidden),
	}
}
