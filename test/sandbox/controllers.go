package sandbox

import (
	"context"
	"fmt"

	"github.com/gardener/gardener/pkg/component/extensions/operatingsystemconfig/original/components/nodeagent"
)

// startControllers runs the garbage collector, without which deletions in the foreground hang, and nodes if there are
// options for them. The collector notices new CRDs only every 30 seconds, so those come first.
func (a *APIServer) startControllers(ctx context.Context, nodes *NodeOptions) (*Nodes, error) {
	if nodes != nil {
		return a.StartNodes(ctx, *nodes)
	}
	_, err := a.start(ctx, controllerManager, append(a.controllerFlags(), "--controllers=garbagecollector")...)
	return nil, err
}

// startWorkloadControllers runs what turns Deployments and DaemonSets into scheduled pods, and what lets a node join.
func (a *APIServer) startWorkloadControllers(ctx context.Context) error {
	if _, err := a.start(ctx, controllerManager, append(a.controllerFlags(),
		"--controllers=garbagecollector,deployment,replicaset,daemonset,serviceaccount,namespace,disruption,nodelifecycle,podgc,"+
			"root-ca-cert-publisher,csrapproving,csrsigning",
		"--root-ca-file="+a.file("ca.crt"), "--cluster-signing-cert-file="+a.file("ca.crt"), "--cluster-signing-key-file="+a.file("ca.key"),
		// The stand-in kubelet sends no heartbeats.
		"--node-monitor-grace-period=240h", "--node-startup-grace-period=240h",
	)...); err != nil {
		return err
	}
	_, err := a.start(ctx, scheduler, a.controllerFlags()...)
	return err
}

// allowNodesToJoin creates Gardener's bindings, with which a kubelet trades a bootstrap token for its certificate.
func (a *APIServer) allowNodesToJoin(ctx context.Context) error {
	for _, binding := range nodeagent.GetCertificateSigningRequestClusterRoleBindings() {
		if err := a.Client.Create(ctx, binding); err != nil {
			return fmt.Errorf("creating ClusterRoleBinding %s: %w", binding.GetName(), err)
		}
	}
	return nil
}

// controllerFlags are those that kube-controller-manager and kube-scheduler share.
func (a *APIServer) controllerFlags() []string {
	flags := []string{"--kubeconfig=" + a.Kubeconfig, "--leader-elect=false", "--secure-port=0", "--kube-api-qps=500", "--kube-api-burst=500"}
	if a.Version.Minor() < 23 {
		flags = append(flags, "--port=0") // Otherwise they serve plain HTTP on every interface.
	}
	return flags
}
