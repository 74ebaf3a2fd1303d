package cluster

import (
	"bytes"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	certutil "k8s.io/client-go/util/cert"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/kubeconfig"
)

// entryName names the cluster, the user and the context in the service's kubeconfig.
const entryName = "cloud-node-manager"

// Kubelet is what the kubelet's kubeconfig and the files behind it held at one moment.
type Kubelet struct {
	config   *rest.Config
	proxyURL string
	// server is the API server's address without credentials, for messages.
	server string
}

// LoadKubelet reads the kubelet's kubeconfig.
func LoadKubelet(path string) (Kubelet, error) {
	kubelet, err := loadKubelet(path)
	if err != nil {
		return Kubelet{}, fmt.Errorf("reading the kubelet's kubeconfig: %w", kubeconfig.Redact(fmt.Errorf("%s: %w", path, err)))
	}
	return kubelet, nil
}

func loadKubelet(path string) (Kubelet, error) {
	// Redact recognises the errors of the loading rules, but not those of clientcmd.LoadFromFile.
	file, err := (&clientcmd.ClientConfigLoadingRules{ExplicitPath: path, DoNotResolvePaths: true}).Load()
	if err != nil {
		return Kubelet{}, err
	}
	for _, path := range clientcmd.GetConfigFileReferences(file) {
		*path = onSystemDrive(*path)
	}
	if err := clientcmd.ResolveLocalPaths(file); err != nil {
		return Kubelet{}, err
	}
	current := file.Contexts[file.CurrentContext]
	if current == nil || file.Clusters[current.Cluster] == nil {
		return Kubelet{}, errors.New("its current-context leads to no cluster")
	}
	config, err := clientcmd.NewDefaultClientConfig(*file, nil).ClientConfig()
	if err != nil {
		return Kubelet{}, err
	}
	server, err := kubeconfig.Server(config)
	if err := errors.Join(err, rest.LoadTLSFiles(config)); err != nil {
		return Kubelet{}, err
	}
	config.CAFile, config.CertFile, config.KeyFile = "", "", ""
	if config.Insecure || !strings.HasPrefix(config.Host, "https://") || len(mergeCertificates(config.CAData)) == 0 {
		return Kubelet{}, errors.New("it must name an https server and its certificate-authority, because the server decides what runs on this host")
	}
	return Kubelet{config: config, proxyURL: file.Clusters[current.Cluster].ProxyURL, server: server}, nil
}

// onSystemDrive adds the system drive to a path that starts with a slash and has no drive, which client-go would treat as
// relative. A kubelet with the default --cert-dir writes such paths, and as a service it runs on the system drive.
func onSystemDrive(path string) string {
	if filepath.IsAbs(path) || !strings.HasPrefix(filepath.ToSlash(path), "/") {
		return path
	}
	return os.Getenv("SystemDrive") + path
}

// Node returns the name of the Node in the kubelet's client certificate. It is empty with any other identity.
func (k Kubelet) Node() string {
	certificates, err := certutil.ParseCertsPEM(k.config.CertData)
	if err != nil {
		return ""
	}
	if node, ok := strings.CutPrefix(certificates[0].Subject.CommonName, "system:node:"); ok {
		return node
	}
	return ""
}

// ServiceKubeconfig returns a kubeconfig that reaches the server the way the kubelet does, with the token in a file.
func (k Kubelet) ServiceKubeconfig(caBundle []byte, tokenFile string) ([]byte, error) {
	return clientcmd.Write(clientcmdapi.Config{
		CurrentContext: entryName,
		Contexts:       map[string]*clientcmdapi.Context{entryName: {Cluster: entryName, AuthInfo: entryName}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{entryName: {TokenFile: tokenFile}},
		Clusters: map[string]*clientcmdapi.Cluster{entryName: {
			Server:                   k.config.Host,
			TLSServerName:            k.config.ServerName,
			ProxyURL:                 k.proxyURL,
			CertificateAuthorityData: mergeCertificates(k.config.CAData, caBundle),
		}},
	})
}

func authoritiesIn(serviceKubeconfig []byte) []byte {
	file, err := clientcmd.Load(serviceKubeconfig)
	if err != nil || file.Clusters[entryName] == nil {
		return nil
	}
	return file.Clusters[entryName].CertificateAuthorityData
}

// mergeCertificates joins PEM bundles. The same set of certificates always gives the same bytes, because a changed kubeconfig
// restarts the service.
func mergeCertificates(bundles ...[]byte) []byte {
	var certificates [][]byte
	for _, bundle := range bundles {
		for block, rest := pem.Decode(bundle); block != nil; block, rest = pem.Decode(rest) {
			if block.Type == certutil.CertificateBlockType {
				certificates = append(certificates, pem.EncodeToMemory(block))
			}
		}
	}
	slices.SortFunc(certificates, bytes.Compare)
	return slices.Concat(slices.CompactFunc(certificates, bytes.Equal)...)
}
