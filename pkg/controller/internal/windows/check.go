package windows

import (
	"context"
	"fmt"
	"strings"
	"time"

	extensionsconfigv1alpha1 "github.com/gardener/gardener/extensions/pkg/apis/config/v1alpha1"
	"github.com/gardener/gardener/extensions/pkg/util"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/controller/internal/seed"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/refusal"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// shootTimeout bounds how long an unreachable shoot holds a worker.
const shootTimeout = 5 * time.Second

// CheckVacant refuses to deploy the hostProcess DaemonSet over one that a user installed under the same name.
// It calls the shoot only before the first such deployment, and fails while the shoot cannot answer.
func CheckVacant(ctx context.Context, namespace *seed.Namespace, wanted *plan.Windows, asleep bool) error {
	if wanted == nil || wanted.Mode != shootv1alpha1.WindowsModeHostProcess || deployedMode(namespace) == wanted.Mode {
		return nil
	}
	if asleep {
		return fmt.Errorf("DaemonSet %s is deployed when the shoot wakes up", cnm.HostProcessName)
	}

	_, shoot, err := util.NewClientForShoot(ctx, namespace.Client, namespace.Name, client.Options{},
		extensionsconfigv1alpha1.RESTOptions{Timeout: new(shootTimeout)})
	if apierrors.IsNotFound(err) {
		return nil // Gardener itself has no access yet, so no user has had any.
	}
	var existing *appsv1.DaemonSet
	if err == nil {
		existing, err = seed.Get[appsv1.DaemonSet](ctx, shoot, metav1.NamespaceSystem, cnm.HostProcessName)
	}
	if err != nil {
		return fmt.Errorf("looking for DaemonSet %s in the shoot: %w", cnm.HostProcessName, err)
	}

	// After a migration ours is there before its ManagedResource is.
	if existing == nil || strings.HasSuffix(existing.Annotations[resourcesv1alpha1.OriginAnnotation], "/"+render.ShootWindows) {
		return nil
	}
	return refusal.New(refusal.Windows, "cloudNodeManager.windows.mode",
		"the shoot already has a DaemonSet kube-system/%s that this extension did not create. Delete it, or remove the windows block.", cnm.HostProcessName)
}
