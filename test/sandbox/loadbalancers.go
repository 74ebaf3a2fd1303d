package sandbox

import (
	"context"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
)

// AzureErrorAnnotation on a LoadBalancer Service holds an error that Azure is to return for it. While it is set, the
// Service gets no address, and an event reports the error.
const AzureErrorAnnotation = "sandbox.example.com/azure-error"

// loadBalancers stands in for the cloud-controller-manager, without which a LoadBalancer Service is unhealthy.
type loadBalancers struct {
	client client.Client
	// reported holds the error that each failing Service's last event has reported.
	reported map[types.UID]string
}

func (n *Nodes) serveLoadBalancers(ctx context.Context) {
	services := n.watch(ctx, "services", &corev1.Service{}, fields.Everything())
	l := loadBalancers{client: n.server.Client, reported: map[types.UID]string{}}
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		for _, item := range services.List() {
			if service := item.(*corev1.Service); service.Spec.Type == corev1.ServiceTypeLoadBalancer {
				_ = l.sync(ctx, service) // The next round tries again.
			}
		}
	}, pollInterval)
}

func (l loadBalancers) sync(ctx context.Context, service *corev1.Service) error {
	if azureError := service.Annotations[AzureErrorAnnotation]; azureError != "" {
		return l.reportFailure(ctx, service, azureError)
	}
	if err := l.reportRecovery(ctx, service); err != nil || len(service.Status.LoadBalancer.Ingress) > 0 {
		return err
	}
	service = service.DeepCopy()
	service.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: "192.0.2.1"}}
	return l.client.Status().Update(ctx, service)
}

func (l loadBalancers) reportFailure(ctx context.Context, service *corev1.Service, azureError string) error {
	if l.reported[service.UID] == azureError {
		return nil
	}
	if err := l.takeLease(ctx); err != nil {
		return err
	}
	if err := l.createEvent(ctx, service, corev1.EventTypeWarning, "SyncLoadBalancerFailed", "Error syncing load balancer: "+azureError); err != nil {
		return err
	}
	l.reported[service.UID] = azureError
	return nil
}

// reportRecovery writes an event only after a failure, so that it does not contradict the events that a test writes.
func (l loadBalancers) reportRecovery(ctx context.Context, service *corev1.Service) error {
	if l.reported[service.UID] == "" {
		return nil
	}
	if err := l.createEvent(ctx, service, corev1.EventTypeNormal, "EnsuredLoadBalancer", "Ensured load balancer"); err != nil {
		return err
	}
	delete(l.reported, service.UID)
	return nil
}

// takeLease keeps ccmctl doctor from blaming a missing cloud-controller-manager. Nothing renews the Lease, so it lasts long.
func (l loadBalancers) takeLease(ctx context.Context) error {
	return client.IgnoreAlreadyExists(l.client.Create(ctx, &coordinationv1.Lease{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: ccm.Name},
		Spec: coordinationv1.LeaseSpec{
			HolderIdentity:       new("stand-in"),
			RenewTime:            new(metav1.NowMicro()),
			LeaseDurationSeconds: new(int32(240 * time.Hour / time.Second)),
		},
	}))
}

func (l loadBalancers) createEvent(ctx context.Context, service *corev1.Service, eventType, reason, message string) error {
	return l.client.Create(ctx, &corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{Namespace: service.Namespace, GenerateName: service.Name + "."},
		InvolvedObject: corev1.ObjectReference{APIVersion: "v1", Kind: "Service", Namespace: service.Namespace, Name: service.Name, UID: service.UID},
		Source:         corev1.EventSource{Component: "service-controller"},
		Type:           eventType,
		Reason:         reason,
		Message:        message,
		FirstTimestamp: metav1.Now(),
		LastTimestamp:  metav1.Now(),
	})
}
