package leave

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/live"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/windows"
)

// Perform removes the host. It drains the Node first, so that a host whose pods cannot be evicted keeps its access. After an
// error it can be run again.
func (l *Leave) Perform(ctx context.Context) error {
	for _, step := range []struct {
		needed bool
		what   string
		do     func(context.Context) error
	}{
		{l.Registered, "draining the Node", l.drain},
		{true, "deleting the bootstrap token", l.deleteTokens},
		{l.Admitted, "ending the admission", l.endAdmission},
		{l.absent, "changing ConfigMap " + windows.AbsentHosts, l.stopExpecting},
		{l.Registered, "deleting the Node", l.deleteNode},
	} {
		if !step.needed {
			continue
		}
		if err := step.do(ctx); apierrors.IsForbidden(err) {
			return fmt.Errorf("%s: %w. Use the shoot's admin kubeconfig", step.what, err)
		} else if err != nil {
			return fmt.Errorf("%s: %w", step.what, err)
		}
	}
	return nil
}

func (l *Leave) dryRun() []string {
	if l.request.DryRun {
		return []string{metav1.DryRunAll}
	}
	return nil
}

func (l *Leave) deleteTokens(ctx context.Context) error {
	for _, name := range l.TokenSecrets {
		err := l.client.CoreV1().Secrets(metav1.NamespaceSystem).Delete(ctx, name, metav1.DeleteOptions{DryRun: l.dryRun()})
		if err != nil && !apierrors.IsNotFound(err) {
			return err
		}
	}
	return nil
}

func (l *Leave) endAdmission(ctx context.Context) error {
	return live.ChangeAdmissions(ctx, l.client, l.dryRun(), func(hosts []string) []string {
		return slices.DeleteFunc(hosts, func(host string) bool { return host == l.Node })
	})
}

func (l *Leave) stopExpecting(ctx context.Context) error {
	patch, err := json.Marshal(map[string]map[string]*string{"data": {l.Node: nil}})
	if err == nil {
		_, err = l.client.CoreV1().ConfigMaps(metav1.NamespaceSystem).Patch(ctx, windows.AbsentHosts, types.MergePatchType, patch, metav1.PatchOptions{DryRun: l.dryRun()})
	}
	return err
}

// deleteNode deletes only the Node that was checked and drained.
func (l *Leave) deleteNode(ctx context.Context) error {
	err := l.client.CoreV1().Nodes().Delete(ctx, l.Node, metav1.DeleteOptions{DryRun: l.dryRun(), Preconditions: metav1.NewUIDPreconditions(string(l.node.UID))})
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
