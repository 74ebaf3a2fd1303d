package garden

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"net"
	"strconv"
	"time"

	gardencorev1 "github.com/gardener/gardener/pkg/apis/core/v1"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	operationsv1alpha1 "github.com/gardener/gardener/pkg/apis/operations/v1alpha1"
	securityv1alpha1 "github.com/gardener/gardener/pkg/apis/security/v1alpha1"
	seedmanagementv1alpha1 "github.com/gardener/gardener/pkg/apis/seedmanagement/v1alpha1"
	"github.com/gardener/gardener/pkg/client/kubernetes"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
	apiregistrationv1 "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

const (
	program  = "gardener-apiserver"
	identity = "sandbox"
)

var groupVersions = []schema.GroupVersion{
	gardencorev1.SchemeGroupVersion,
	gardencorev1beta1.SchemeGroupVersion,
	operationsv1alpha1.SchemeGroupVersion,
	securityv1alpha1.SchemeGroupVersion,
	seedmanagementv1alpha1.SchemeGroupVersion,
}

// APIServer is the real gardener-apiserver.
var APIServer = sandbox.Tool{Name: program, Package: "github.com/gardener/gardener/cmd/" + program}

func startServers(ctx context.Context, sb *sandbox.Sandbox) (*sandbox.Shoot, error) {
	path, err := sb.Tool(ctx, APIServer)
	if err != nil {
		return nil, err
	}
	frontProxy, err := selfSigned(sb, "front-proxy")
	if err != nil {
		return nil, err
	}
	// The aggregator checks the certificate against the Service's name.
	serving, err := selfSigned(sb, program+"."+metav1.NamespaceSystem+".svc")
	if err != nil {
		return nil, err
	}
	server, err := sb.StartShoot(ctx, sandbox.ShootOptions{Name: "garden", Flags: []string{
		"--proxy-client-cert-file=" + frontProxy.certificateFile,
		"--proxy-client-key-file=" + frontProxy.keyFile,
		"--requestheader-client-ca-file=" + frontProxy.certificateFile,
		"--requestheader-username-headers=X-Remote-User",
		"--requestheader-group-headers=X-Remote-Group",
		"--requestheader-extra-headers-prefix=X-Remote-Extra-",
	}})
	if err != nil {
		return nil, err
	}

	address, err := sandbox.FreeAddress()
	if err != nil {
		return nil, err
	}
	listen, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, err
	}
	process, err := sb.Start(sandbox.Command{Name: program, Path: path, Args: []string{
		"--bind-address=" + listen.IP.String(),
		"--secure-port=" + strconv.Itoa(listen.Port),
		"--tls-cert-file=" + serving.certificateFile,
		"--tls-private-key-file=" + serving.keyFile,
		"--etcd-servers=" + server.EtcdURL,
		"--kubeconfig=" + server.Kubeconfig,
		"--authentication-kubeconfig=" + server.Kubeconfig,
		"--authorization-kubeconfig=" + server.Kubeconfig,
		"--cluster-identity=" + identity,
		"--workload-identity-token-issuer=https://issuer.example.com",
		"--workload-identity-signing-key-file=" + server.SigningKey,
		"--enable-priority-and-fairness=false",
		"--profiling=false",
		"--log-format=text",
	}})
	if err != nil {
		return nil, err
	}

	clientSet, err := connect(server.APIServer, kubernetes.GardenScheme)
	if err != nil {
		return nil, err
	}
	if err := aggregate(ctx, clientSet, listen, serving.certificate); err != nil {
		return nil, err
	}
	return server, process.WaitFor(ctx, func(context.Context) error {
		for _, version := range groupVersions {
			if _, err := clientSet.Kubernetes().Discovery().ServerResourcesForGroupVersion(version.String()); err != nil {
				return err
			}
		}
		return nil
	})
}

// aggregate makes the kube-apiserver pass Gardener's groups on.
func aggregate(ctx context.Context, garden kubernetes.Interface, to *net.TCPAddr, ca []byte) error {
	service := &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: program},
		Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeExternalName, ExternalName: to.IP.String()},
	}
	if err := garden.Client().Create(ctx, service); err != nil {
		return err
	}
	for _, version := range groupVersions {
		if err := garden.Client().Create(ctx, &apiregistrationv1.APIService{
			ObjectMeta: metav1.ObjectMeta{Name: version.Version + "." + version.Group},
			Spec: apiregistrationv1.APIServiceSpec{
				Group:                version.Group,
				Version:              version.Version,
				GroupPriorityMinimum: 100,
				VersionPriority:      100,
				CABundle:             ca,
				Service:              &apiregistrationv1.ServiceReference{Namespace: service.Namespace, Name: service.Name, Port: new(int32(to.Port))},
			},
		}); err != nil {
			return err
		}
	}
	return nil
}

type keyPair struct {
	certificate              []byte
	certificateFile, keyFile string
}

// selfSigned returns a certificate that is its own authority, for a client or a server of the given name.
func selfSigned(sb *sandbox.Sandbox, name string) (pair keyPair, err error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return pair, err
	}
	certificate, err := cert.NewSelfSignedCACert(cert.Config{CommonName: name}, key)
	if err != nil {
		return pair, err
	}
	if pair.certificate, err = cert.EncodeCertificates(certificate); err != nil {
		return pair, err
	}
	encodedKey, err := keyutil.MarshalPrivateKeyToPEM(key)
	if err != nil {
		return pair, err
	}
	if pair.certificateFile, err = sb.WriteFile(name+".crt", pair.certificate); err != nil {
		return pair, err
	}
	pair.keyFile, err = sb.WriteFile(name+".key", encodedKey)
	return pair, err
}

// retry calls do until it succeeds, and returns its last error after two minutes.
func retry(ctx context.Context, do func(context.Context) error) error {
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(500 * time.Millisecond) {
		if err := do(ctx); err == nil || ctx.Err() != nil || time.Now().After(deadline) {
			return err
		}
	}
}
