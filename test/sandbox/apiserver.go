package sandbox

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// DefaultVersion is the Kubernetes minor of the seed, and of any server for which none is given.
const DefaultVersion = "1.37"

// ServerOptions describes an API server.
type ServerOptions struct {
	// Name labels logs and kubeconfigs.
	Name string
	// Version is a Kubernetes minor such as "1.21".
	Version string
	// Exact asks for that minor's own release, which may need micromamba. See Sandbox.Binaries.
	Exact bool
	// Flags are given to kube-apiserver as --name=value. Each replaces the default of its name.
	Flags []string
}

// APIServer is a kube-apiserver with an etcd of its own. It authorizes with Node and RBAC, restricts nodes, and
// issues ServiceAccount tokens for the audiences kubernetes and gardener.
type APIServer struct {
	// User is a member of system:masters.
	*User
	// Binaries says which version really runs.
	Binaries
	URL string
	// EtcdURL lets an aggregated API server share the etcd.
	EtcdURL string
	// CA is the PEM certificate that signed the server's own and its users'.
	CA []byte
	// SigningKey is the path of the key that signs ServiceAccount tokens, unless flags say otherwise.
	SigningKey string

	sandbox   *Sandbox
	name      string
	dir       string
	authority *authority
	flags     []string
	process   *Process
}

// StartAPIServer starts a bare API server: no CRDs and no controllers.
func (s *Sandbox) StartAPIServer(ctx context.Context, options ServerOptions) (*APIServer, error) {
	binaries, err := s.Binaries(ctx, cmp.Or(options.Version, DefaultVersion), options.Exact)
	if err != nil {
		return nil, err
	}
	a := &APIServer{Binaries: binaries, sandbox: s, name: cmp.Or(options.Name, "server-"+binaries.Version.String())}
	if a.dir, err = os.MkdirTemp(s.Dir, a.name+"-"); err != nil {
		return nil, err
	}
	address, err := FreeAddress()
	if err != nil {
		return nil, err
	}
	a.URL = "https://" + address
	if err := a.makeCredentials(); err != nil {
		return nil, err
	}
	if a.EtcdURL, err = a.startEtcd(ctx); err != nil {
		return nil, err
	}

	a.flags = withFlags([]string{
		"--etcd-servers=" + a.EtcdURL,
		"--bind-address=" + loopback,
		"--advertise-address=" + loopback,
		fmt.Sprint("--secure-port=", portOf(address)),
		"--endpoint-reconciler-type=none", // Endpoints cannot hold a loopback address.
		"--tls-cert-file=" + a.file("tls.crt"),
		"--tls-private-key-file=" + a.file("tls.key"),
		"--client-ca-file=" + a.file("ca.crt"),
		"--token-auth-file=" + a.file("tokens.csv"),
		"--enable-bootstrap-token-auth=true",
		"--authorization-mode=Node,RBAC",
		"--enable-admission-plugins=NodeRestriction",
		"--disable-admission-plugins=ServiceAccount", // Nothing creates a namespace's default ServiceAccount.
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file=" + a.SigningKey,
		"--service-account-signing-key-file=" + a.SigningKey,
		"--api-audiences=kubernetes,gardener",
		"--service-cluster-ip-range=10.0.0.0/16",
		"--allow-privileged=true",
		"--enable-priority-and-fairness=false",
		"--profiling=false",
	}, options.Flags)
	return a, a.Restart(ctx)
}

func (a *APIServer) file(name string) string { return filepath.Join(a.dir, name) }

// makeCredentials gives the administrator a token, because a client certificate would not pass through a Proxy.
func (a *APIServer) makeCredentials() (err error) {
	if a.authority, err = newAuthority(); err != nil {
		return err
	}
	a.CA = a.authority.pem
	if err := a.authority.writeServingCertificate(a.dir); err != nil {
		return err
	}
	if a.SigningKey, err = a.NewSigningKey(); err != nil {
		return err
	}
	token := rand.Text()
	if err := os.WriteFile(a.file("tokens.csv"), []byte(token+",admin,admin,system:masters\n"), 0o600); err != nil {
		return err
	}
	a.User, err = a.TokenUser(token)
	return err
}

// NewSigningKey writes a key for --service-account-signing-key-file and --service-account-key-file, and returns its path.
func (a *APIServer) NewSigningKey() (string, error) {
	_, key, err := newKey()
	if err != nil {
		return "", err
	}
	return a.sandbox.WriteFile("service-account.key", key)
}

func (a *APIServer) startEtcd(ctx context.Context) (url string, err error) {
	var clients, peers string
	if err := FreeAddresses(&clients, &peers); err != nil {
		return "", err
	}
	url = "http://" + clients
	process, err := a.start(ctx, etcd,
		"--data-dir="+a.file("etcd"),
		"--listen-client-urls="+url,
		"--advertise-client-urls="+url,
		"--listen-peer-urls=http://"+peers,
		"--initial-advertise-peer-urls=http://"+peers,
		"--initial-cluster=default=http://"+peers,
		"--unsafe-no-fsync",
	)
	if err != nil {
		return "", err
	}
	return url, process.WaitForURL(ctx, url+"/health")
}

// Stop kills the kube-apiserver. Its etcd keeps running.
func (a *APIServer) Stop() {
	if a.process != nil {
		a.process.Kill()
	}
}

// Restart starts the kube-apiserver anew, on the same port and data. Each flag replaces those of its name from now on.
func (a *APIServer) Restart(ctx context.Context, flags ...string) (err error) {
	a.Stop()
	a.flags = withFlags(a.flags, flags)
	if a.process, err = a.start(ctx, apiServer, a.flags...); err != nil {
		return err
	}
	httpClient, err := rest.HTTPClientFor(a.Config)
	if err != nil {
		return err
	}
	if err := a.process.WaitFor(ctx, answers(httpClient, a.URL+"/readyz")); err != nil {
		return err
	}
	return a.EnsureNamespace(ctx, metav1.NamespaceDefault, metav1.NamespaceSystem)
}

// EnsureNamespace creates those of the namespaces that are missing.
func (a *APIServer) EnsureNamespace(ctx context.Context, names ...string) error {
	for _, name := range names {
		if err := client.IgnoreAlreadyExists(a.Client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})); err != nil {
			return fmt.Errorf("creating namespace %s: %w", name, err)
		}
	}
	return nil
}
