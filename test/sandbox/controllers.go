package sandbox

import (
	"context"
	"strings"
)

// StartGarbageCollector runs Kubernetes' garbage collector, without which deletions in the foreground hang.
// Seeds and shoots have one already. It notices new CRDs only every 30 seconds, so install those first.
func (a *APIServer) StartGarbageCollector(ctx context.Context) error {
	return a.startControllerManager(ctx, "garbagecollector")
}

func (a *APIServer) startControllerManager(ctx context.Context, controllers ...string) error {
	_, err := a.start(ctx, controllerManager, append(a.controllerFlags(), "--controllers="+strings.Join(controllers, ","))...)
	return err
}

// controllerFlags are those that kube-controller-manager and kube-scheduler share.
func (a *APIServer) controllerFlags() []string {
	flags := []string{"--kubeconfig=" + a.Kubeconfig, "--leader-elect=false", "--secure-port=0", "--kube-api-qps=500", "--kube-api-burst=500"}
	if a.Version.Minor() < 23 {
		flags = append(flags, "--port=0") // Otherwise they serve plain HTTP on every interface.
	}
	return flags
}
