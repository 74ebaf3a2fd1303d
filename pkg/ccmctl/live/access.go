package live

import (
	"context"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/retry"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnmservice"
)

// TokenAccess says which hosts may read the agents' token.
type TokenAccess struct {
	// Deployed is false outside Service mode, and while that comes or goes.
	Deployed bool
	// Listed is the Shoot's cloudNodeManager.windows.nodes.
	Listed   []string
	Admitted []string
	// OpenToAll is set until the extension has admitted the hosts of a shoot that predates admissions.
	OpenToAll bool
}

// ReadTokenAccess reads the two bindings.
func ReadTokenAccess(ctx context.Context, client kubernetes.Interface) (TokenAccess, error) {
	bindings := map[string]*rbacv1.RoleBinding{}
	for _, name := range []string{cnmservice.ListedHosts, cnmservice.AdmittedHosts} {
		binding, err := client.RbacV1().RoleBindings(agentapi.Namespace).Get(ctx, name, metav1.GetOptions{})
		if err == nil {
			bindings[name] = binding
		} else if !apierrors.IsNotFound(err) {
			return TokenAccess{}, err
		}
	}

	var access TokenAccess
	if listed := bindings[cnmservice.ListedHosts]; listed != nil {
		access = TokenAccess{Deployed: true, Listed: cnmservice.HostsIn(listed), OpenToAll: cnmservice.OpenToAll(listed)}
	}
	if admitted := bindings[cnmservice.AdmittedHosts]; admitted != nil {
		access.Admitted = cnmservice.HostsIn(admitted)
	}
	return access, nil
}

// Allows reports whether the host's kubelet can read the token.
func (a TokenAccess) Allows(host string) bool {
	return a.OpenToAll || slices.Contains(a.Listed, host) || slices.Contains(a.Admitted, host)
}

// ChangeAdmissions edits the list of admitted hosts. It starts again after a conflict, because people join many hosts at once.
func ChangeAdmissions(ctx context.Context, client kubernetes.Interface, dryRun []string, change func(hosts []string) []string) error {
	bindings := client.RbacV1().RoleBindings(agentapi.Namespace)
	backoff := retry.DefaultRetry
	backoff.Steps, backoff.Jitter = 100, 10
	raced := func(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }

	return retry.OnError(backoff, raced, func() error {
		binding, err := bindings.Get(ctx, cnmservice.AdmittedHosts, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			_, err = bindings.Create(ctx, cnmservice.Admissions(change(nil)...), metav1.CreateOptions{DryRun: dryRun})
		} else if err == nil {
			binding.Subjects = cnmservice.Admissions(change(cnmservice.HostsIn(binding))...).Subjects
			_, err = bindings.Update(ctx, binding, metav1.UpdateOptions{DryRun: dryRun})
		}
		return err
	})
}

// TokenDescription is the description of a host's bootstrap tokens, by which they are found again.
func TokenDescription(host string) string {
	return "Joins the Windows node " + host
}
