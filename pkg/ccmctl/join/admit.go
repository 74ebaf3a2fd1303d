package join

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/client-go/kubernetes"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/live"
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
		return live.Unreadable("RoleBindings", err)
	case !access.Deployed:
		return errChangingMode // gardener-resource-manager deletes the binding before it changes the record.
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
	err := live.ChangeAdmissions(ctx, client, dryRun, func(hosts []string) []string { return append(hosts, j.Node) })
	if err != nil {
		return fmt.Errorf("letting %s read the agents' token: %w. Use the shoot's admin kubeconfig", j.Node, err)
	}
	return nil
}
