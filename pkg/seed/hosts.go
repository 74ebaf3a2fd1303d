package seed

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnmservice"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/windows"
)

func readHosts(ctx context.Context, shoot client.Reader) (windows.Hosts, error) {
	var nodes corev1.NodeList
	if err := shoot.List(ctx, &nodes, client.MatchingLabels{corev1.LabelOSStable: string(corev1.Windows)}); err != nil {
		return windows.Hosts{}, fmt.Errorf("listing the Windows Nodes: %w", err)
	}
	var (
		listed, admitted rbacv1.RoleBinding
		absent           corev1.ConfigMap
	)
	for name, object := range map[string]client.Object{cnmservice.ListedHosts: &listed, cnmservice.AdmittedHosts: &admitted, windows.AbsentHosts: &absent} {
		if err := shoot.Get(ctx, client.ObjectKey{Namespace: metav1.NamespaceSystem, Name: name}, object); client.IgnoreNotFound(err) != nil {
			return windows.Hosts{}, err
		}
	}
	return windows.Hosts{
		Nodes:     nodes.Items,
		OpenToAll: cnmservice.OpenToAll(&listed),
		Admitted:  cnmservice.HostsIn(&admitted),
		Absent:    slices.Sorted(maps.Keys(absent.Data)),
	}, nil
}

// changeHosts only logs a problem, since trouble with Windows fails no operation. The next decision sees what is left to do.
func (n *Namespace) changeHosts(ctx context.Context, changes windows.HostChanges) {
	if len(slices.Concat(changes.Admit, changes.MarkAbsent, changes.UnmarkAbsent, changes.DeleteNodes)) == 0 {
		return
	}
	shoot, err := n.shootForChanges(ctx)
	if err == nil {
		err = writeHostChanges(ctx, shoot, changes)
	}
	if err != nil {
		logf.FromContext(ctx).Info("The shoot's Windows hosts could not be looked after", "problem", err.Error())
	}
}

func writeHostChanges(ctx context.Context, shoot client.Client, changes windows.HostChanges) error {
	if len(changes.Admit) > 0 {
		if err := admitHosts(ctx, shoot, changes.Admit); err != nil {
			return fmt.Errorf("admitting hosts: %w", err)
		}
		logf.FromContext(ctx).Info("Admitted the Windows hosts that had access before", "hosts", changes.Admit)
	}
	if len(changes.MarkAbsent)+len(changes.UnmarkAbsent) > 0 {
		if err := markAbsentHosts(ctx, shoot, changes); err != nil {
			return fmt.Errorf("writing ConfigMap %s: %w", windows.AbsentHosts, err)
		}
	}
	var problems []error
	for _, name := range changes.DeleteNodes {
		logf.FromContext(ctx).Info("Deleting a Windows Node that Gardener would wait for", "node", name)
		problems = append(problems, client.IgnoreNotFound(shoot.Delete(ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}})))
	}
	return errors.Join(problems...)
}

func admitHosts(ctx context.Context, shoot client.Client, hosts []string) error {
	binding := cnmservice.Admissions()
	_, err := controllerutil.CreateOrUpdate(ctx, shoot, binding, func() error {
		binding.Subjects = cnmservice.Admissions(slices.Concat(cnmservice.HostsIn(binding), hosts)...).Subjects
		return nil
	})
	return err
}

func markAbsentHosts(ctx context.Context, shoot client.Client, changes windows.HostChanges) error {
	configMap := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: windows.AbsentHosts}}
	_, err := controllerutil.CreateOrUpdate(ctx, shoot, configMap, func() error {
		if configMap.Data == nil {
			configMap.Data = map[string]string{}
		}
		for _, host := range changes.MarkAbsent {
			configMap.Data[host] = ""
		}
		for _, host := range changes.UnmarkAbsent {
			delete(configMap.Data, host)
		}
		return nil
	})
	if err == nil && len(configMap.Data) == 0 {
		return client.IgnoreNotFound(shoot.Delete(ctx, configMap))
	}
	return err
}
