package image

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/docker/cli/cli/config"
	"github.com/docker/cli/cli/config/configfile"
	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/registryerror"
)

// Access says how this host reaches registries. Its files are read anew for every download.
type Access struct {
	// Mirrors maps a registry, or a path in one, to the location that replaces it.
	Mirrors map[string]string `json:"mirrors,omitempty"`
	// Proxy is a URL, which may hold a password. The default is that of the environment.
	Proxy string `json:"proxy,omitempty"`
	// CAFile holds certificates to trust besides the system's.
	CAFile string `json:"caFile,omitempty"`
	// AuthFile holds credentials in the form of Docker's config.json.
	AuthFile string `json:"authFile,omitempty"`
}

// Check finds what is wrong with the settings, without using the network.
func (a Access) Check() error {
	for _, from := range slices.Sorted(maps.Keys(a.Mirrors)) {
		for _, place := range []string{from, a.Mirrors[from]} {
			if _, err := name.NewRepository(place+"/image", name.StrictValidation); err != nil || strings.Contains(place+"/", "//") {
				return errors.New("--registry-mirror: write both sides as host[:port][/path], such as mcr.microsoft.com=mirror.example.com/mcr")
			}
		}
	}
	_, transportErr := a.transport()
	return errors.Join(transportErr, a.checkCredentials())
}

func (a Access) checkCredentials() error {
	file, err := a.credentials()
	if err != nil {
		return err
	}
	for _, helper := range file.CredentialHelpers {
		if _, err := exec.LookPath("docker-credential-" + helper); helper != "" && err != nil {
			return fmt.Errorf("--registry-auth: %s names a program under credHelpers; put it on the machine's PATH, or remove the entry: %w", a.AuthFile, err)
		}
	}
	return nil
}

// Locate returns where this host gets an image: at the mirror with the longest match, or else at its own address.
func (a Access) Locate(image string) string {
	// Of two prefixes of one text, the longer sorts later.
	for _, from := range slices.Backward(slices.Sorted(maps.Keys(a.Mirrors))) {
		if rest, ok := strings.CutPrefix(image, from+"/"); ok {
			return a.Mirrors[from] + "/" + rest
		}
	}
	return image
}

func (a Access) transport() (*http.Transport, error) {
	transport := remote.DefaultTransport.(*http.Transport).Clone()
	if a.Proxy != "" {
		proxy, err := url.Parse(a.Proxy)
		if err != nil || proxy.Host == "" || !slices.Contains([]string{"http", "https", "socks5"}, proxy.Scheme) {
			return nil, errors.New("--registry-proxy: write a URL such as http://proxy.example.com:3128") // err may quote the password.
		}
		transport.Proxy = http.ProxyURL(proxy)
	}
	if a.CAFile != "" {
		pem, err := readText(a.CAFile)
		if err != nil {
			return nil, fmt.Errorf("--registry-ca: %w", err)
		}
		roots, err := x509.SystemCertPool()
		if err != nil {
			return nil, err
		}
		if !roots.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("--registry-ca: %s holds no certificate in PEM form; export it as Base-64", a.CAFile)
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	}
	return transport, nil
}

func (a Access) credentials() (*configfile.ConfigFile, error) {
	if a.AuthFile == "" {
		return configfile.New(""), nil
	}
	data, err := readText(a.AuthFile)
	if err != nil {
		return nil, fmt.Errorf("--registry-auth: %w", err)
	}
	file, err := config.LoadFromReader(bytes.NewReader(data))
	if err != nil || !file.ContainsAuth() {
		// err may quote a credential.
		return nil, fmt.Errorf(`--registry-auth: %s is not of the form {"auths": {"<registry>": {"username": …, "password": …}}}`, a.AuthFile)
	}
	if file.CredentialsStore != "" && len(file.CredentialHelpers) == 0 && !holdsCredentials(file) {
		return nil, fmt.Errorf(`--registry-auth: %s leaves its credentials to a credsStore, which belongs to a user and not to the service; `+
			`write them into the file as {"auths": {"<registry>": {"username": …, "password": …}}}`, a.AuthFile)
	}
	file.CredentialsStore = "" // The store would take precedence over the credentials in the file.
	return file, nil
}

func holdsCredentials(file *configfile.ConfigFile) bool {
	for _, entry := range file.AuthConfigs {
		if entry.Password != "" || entry.IdentityToken != "" || entry.RegistryToken != "" {
			return true
		}
	}
	return false
}

func (a Access) authenticator(registry name.Registry) (authn.Authenticator, error) {
	file, err := a.credentials()
	if err != nil {
		return nil, err
	}
	entry, err := file.GetAuthConfig(registry.RegistryStr())
	if err != nil {
		return nil, fmt.Errorf("--registry-auth: %w", err)
	}
	auth := authn.AuthConfig{Username: entry.Username, Password: entry.Password, IdentityToken: entry.IdentityToken, RegistryToken: entry.RegistryToken}
	if auth == (authn.AuthConfig{}) {
		return authn.Anonymous, nil
	}
	return authn.FromConfig(auth), nil
}

// withRemedy says how to get past a registry's refusal. The remedy comes first, since the report cuts a long problem short.
func withRemedy(err error) error {
	if errors.Is(err, errPrivateRedirect) {
		return fmt.Errorf("have the registry redirect to a DNS name, or serve its blobs itself: %w", err)
	}
	switch registryerror.CauseOf(err) {
	case registryerror.UnknownCA:
		return fmt.Errorf("unknown CA; install the agent again, with that CA in --registry-ca: %w", err)
	case registryerror.NoTLS:
		return fmt.Errorf("the registry offers only plain HTTP; serve it over TLS: %w", err)
	case registryerror.Denied:
		return fmt.Errorf("access denied; check the repository's name, and the credentials of --registry-auth: %w", err)
	default:
		return err
	}
}

// readText also reads what Windows PowerShell writes: UTF-16, or UTF-8 with a byte order mark.
func readText(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data, err
}

// tlsOnly stops the library from falling back to plain HTTP for private addresses, because the downloaded program runs as SYSTEM.
type tlsOnly struct{ next http.RoundTripper }

func (t tlsOnly) RoundTrip(request *http.Request) (*http.Response, error) {
	if host := request.URL.Hostname(); request.URL.Scheme != "https" && host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return nil, fmt.Errorf("refusing plain HTTP to %s; serve it over TLS, and give its CA to --registry-ca", request.URL.Host)
	}
	return t.next.RoundTrip(request)
}

var errPrivateRedirect = errors.New("a redirect to a private IP address is refused")

// namedRedirects refuses the redirects that the library refuses, but with an error that withRemedy can recognise.
type namedRedirects struct {
	next     http.RoundTripper
	registry string
}

func (t namedRedirects) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	target, err := response.Location()
	if err != nil || target.Hostname() == (&url.URL{Host: t.registry}).Hostname() {
		return response, nil
	}
	if ip := net.ParseIP(target.Hostname()); ip.IsPrivate() || ip.IsLoopback() || ip.IsLinkLocalUnicast() {
		return nil, errors.Join(fmt.Errorf("%w: %s", errPrivateRedirect, ip), response.Body.Close())
	}
	return response, nil
}
