package sandbox

import (
	"context"
	"fmt"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	vpav1 "k8s.io/autoscaler/vertical-pod-autoscaler/pkg/apis/autoscaling.k8s.io/v1"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Scheme is the scheme of every client in the sandbox. Tests may add to it before they start anything.
var Scheme = func() *runtime.Scheme {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, apiextensionsv1.AddToScheme,
		extensionsv1alpha1.AddToScheme, resourcesv1alpha1.AddToScheme, vpav1.AddToScheme, monitoringv1.AddToScheme)
	utilruntime.Must(builder.AddToScheme(scheme))
	return scheme
}()

// User is one identity's access to an API server.
type User struct {
	Config *rest.Config
	// Client has no cache and no rate limit.
	Client client.WithWatch
	// Kubeconfig is the path of a self-contained kubeconfig file.
	Kubeconfig string
}

// NewUser returns a user with a client certificate. A kubelet is NewUser("system:node:<name>", "system:nodes").
func (a *APIServer) NewUser(name string, groups ...string) (*User, error) {
	pair, err := a.authority.issue(name, groups...)
	if err != nil {
		return nil, err
	}
	return a.newUser(a.URL, &clientcmdapi.AuthInfo{ClientCertificateData: pair.certificate, ClientKeyData: pair.key})
}

// TokenUser returns a user with the given bearer token.
func (a *APIServer) TokenUser(token string) (*User, error) {
	return a.newUser(a.URL, &clientcmdapi.AuthInfo{Token: token})
}

// ServiceAccountUser returns a user with a fresh token of an existing ServiceAccount, good for a day.
func (a *APIServer) ServiceAccountUser(ctx context.Context, namespace, name string) (*User, error) {
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(24 * 60 * 60))}}
	if err := a.Client.SubResource("token").Create(ctx, account, request); err != nil {
		return nil, fmt.Errorf("requesting a token for %s/%s: %w", namespace, name, err)
	}
	return a.TokenUser(request.Status.Token)
}

func (a *APIServer) kubeconfig(url string, credentials *clientcmdapi.AuthInfo) ([]byte, error) {
	return clientcmd.Write(clientcmdapi.Config{
		CurrentContext: a.name,
		Contexts:       map[string]*clientcmdapi.Context{a.name: {Cluster: a.name, AuthInfo: a.name}},
		Clusters:       map[string]*clientcmdapi.Cluster{a.name: {Server: url, CertificateAuthorityData: a.CA}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{a.name: credentials},
	})
}

func (a *APIServer) newUser(url string, credentials *clientcmdapi.AuthInfo) (*User, error) {
	kubeconfig, err := a.kubeconfig(url, credentials)
	if err != nil {
		return nil, err
	}
	user := &User{}
	if user.Kubeconfig, err = a.sandbox.WriteFile(a.name+".kubeconfig", kubeconfig); err != nil {
		return nil, err
	}
	if user.Config, err = clientcmd.RESTConfigFromKubeConfig(kubeconfig); err != nil {
		return nil, err
	}
	user.Config.QPS = -1
	user.Config.WarningHandler = rest.NoWarnings{}
	user.Client, err = client.NewWithWatch(user.Config, client.Options{Scheme: Scheme})
	return user, err
}
