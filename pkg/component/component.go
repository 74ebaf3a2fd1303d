// Package component holds what the packages below it share. Each of those turns a Values struct into the
// objects of one workload, with no client, clock or randomness.
package component

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Object is a Kubernetes object. It equals controller-runtime's client.Object without importing a client.
type Object interface {
	metav1.Object
	runtime.Object
}

// ControlPlane is what every Deployment in a shoot's control plane namespace needs to know.
type ControlPlane struct {
	Namespace string
	Replicas  int32
	// GenericKubeconfigSecret names Gardener's kubeconfig for the shoot, which lacks only a token.
	GenericKubeconfigSecret string
	// CloudConfigSecret names the Secret with the cloud config, credentials included.
	CloudConfigSecret string
	// WorkloadIdentitySecret names the Secret with the federated token. It is empty with a client secret.
	WorkloadIdentitySecret string
}
