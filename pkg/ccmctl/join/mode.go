package join

import (
	"context"
	"errors"
	"strings"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/live"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// errChangingMode is returned while a shoot still has objects of its previous Windows mode. The shoot does not yet show the new
// mode, or which hosts that allows.
var errChangingMode = errors.New("the shoot's Windows mode is being changed. Wait a few minutes, and run this again")

func (j *Join) readMode(ctx context.Context, client kubernetes.Interface) error {
	service, err := recordAsksForService(ctx, client)
	if err != nil {
		return live.Unreadable("ConfigMap "+agentapi.ConfigMap, err)
	}
	daemonSet, err := client.AppsV1().DaemonSets(metav1.NamespaceSystem).Get(ctx, cnm.HostProcessName, metav1.GetOptions{})
	if err != nil && !apierrors.IsNotFound(err) {
		return live.Unreadable("DaemonSet "+cnm.HostProcessName, err)
	}
	hostProcess := err == nil
	if hostProcess && service {
		// In Service mode the shoot's owner may have a DaemonSet of that name.
		hostProcess = strings.HasSuffix(daemonSet.Annotations[resourcesv1alpha1.OriginAnnotation], "/"+render.ShootWindows)
	}

	switch {
	case hostProcess && (service || daemonSet.DeletionTimestamp != nil):
		return errChangingMode
	case hostProcess:
		j.Mode = shootv1alpha1.WindowsModeHostProcess
	case service:
		j.Mode = shootv1alpha1.WindowsModeService
	default:
		return errors.New("Windows is off in this shoot, so nothing would initialise the Node. " +
			"Set cloudNodeManager.windows.mode in the Shoot's azure-cloud-provider entry, and wait until the shoot is reconciled")
	}
	return nil
}

func recordAsksForService(ctx context.Context, client kubernetes.Interface) (bool, error) {
	configMap, err := client.CoreV1().ConfigMaps(agentapi.Namespace).Get(ctx, agentapi.ConfigMap, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	record, err := agentapi.ParseRecord(configMap.Data[agentapi.RecordKey])
	return record.Mode == agentapi.ModeService, err
}
