package join

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/retry"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/live"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnmservice"
)

// checkAccess works out whether the host needs an admission to read the agents' token.
func (j *Join) checkAccess(ctx context.Context, client kubernetes.Interface) error {
	if j.Mode != shootv1alpha1.WindowsModeService {
		if j.request.AdmitOnly {
			return errors.New("--admit-only: the shoot is in HostProcess mode, where a host needs no admission")
		}
		return nil
	}
	switch access, err := live.ReadTokenAccess(ctx, client); {
	case err != nil:
		return unreadable("RoleBindings", err)
	case !access.Deployed:
		return errChangingMode // The resource manager deletes the binding before it changes the record.
	case len(access.Listed) == 0:
		j.Admitted = true
	case !slices.Contains(access.Listed, j.Node):
		return fmt.Errorf("cloudNodeManager.windows.nodes does not list %s. Add it in the Shoot, and wait until the shoot is reconciled", j.Node)
	}
	return nil
}

func (j *Join) admit(ctx context.Context, client kubernetes.Interface, dryRun []string) error {
	if !j.Admitted {
		return nil
	}
	err := changeAdmissions(ctx, client, dryRun, func(hosts []string) []string { return append(hosts, j.Node) })
	if err != nil {
		return fmt.Errorf("letting %s read the agents' token: %w. Use the shoot's admin kubeconfig", j.Node, err)
	}
	return nil
}

// changeAdmissions starts again after a conflict, because people join many hosts at once.
func changeAdmissions(ctx context.Context, client kubernetes.Interface, dryRun []string, change func(hosts []string) []string) error {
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
