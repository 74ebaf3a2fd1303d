package join

import (
	_ "embed"
	"errors"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/yaml"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/live"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

const (
	// HostDirectory is where the files belong on the host. The scripts name it too.
	HostDirectory = `C:\k`

	bootstrapFile = "bootstrap-kubeconfig"
	configFile    = "kubelet-config.yaml"
	clientCAFile  = "kubelet-ca.crt"
	flagsFile     = "kubelet-flags.txt"
	scriptFile    = "join.ps1"
)

// emptyResolvConf is the first minor whose kubelet does not replace an empty resolvConf with /etc/resolv.conf.
const emptyResolvConf release.Minor = 23

// The scripts are the same for every VM, so nothing that a user typed can become a command.
var (
	//go:embed begin.ps1
	beginScript string
	//go:embed computername.ps1
	computerNameScript string
	//go:embed kubelet.ps1
	kubeletScript string
	//go:embed agent.ps1
	agentScript string
)

// flags returns the kubelet's flags. They do not list the uninitialized taint, because --cloud-provider=external adds it, and a
// Node that has it twice is invalid.
func (j *Join) flags() []string {
	flags := []string{
		"--windows-service",
		`--config=` + HostDirectory + `\` + configFile,
		`--bootstrap-kubeconfig=` + HostDirectory + `\` + bootstrapFile,
		`--kubeconfig=` + HostDirectory + `\config`,
		`--cert-dir=` + HostDirectory + `\pki`,
		"--container-runtime-endpoint=npipe:////./pipe/containerd-containerd",
		"--cloud-provider=external",
		"--hostname-override=" + j.Node,
		"--register-with-taints=" + live.OSTaint,
	}
	if j.groupLabel != "" {
		flags = append(flags, "--node-labels="+live.ResourceGroupLabel+"="+j.groupLabel)
	}
	if j.minor < release.WithoutDockershim {
		flags = append(flags, "--container-runtime=remote")
	}
	if j.minor < emptyResolvConf {
		flags = append(flags, "--resolv-conf=")
	}
	return flags
}

// kubeletConfiguration replaces upstream's type, which omits an empty list and writes out every unset duration.
//
// It asks for no serving certificate, because Gardener denies one to a Node without a Machine.
type kubeletConfiguration struct {
	metav1.TypeMeta    `json:",inline"`
	ClusterDNS         []string              `json:"clusterDNS,omitempty"`
	ClusterDomain      string                `json:"clusterDomain"`
	RotateCertificates bool                  `json:"rotateCertificates"`
	FeatureGates       map[string]bool       `json:"featureGates,omitempty"`
	Authentication     kubeletAuthentication `json:"authentication,omitzero"`
	// The defaults of these three fields work only on Linux.
	CgroupsPerQOS          bool     `json:"cgroupsPerQOS"`
	EnforceNodeAllocatable []string `json:"enforceNodeAllocatable"`
	ResolvConf             string   `json:"resolvConf"`
}

type kubeletAuthentication struct {
	X509 struct {
		ClientCAFile string `json:"clientCAFile"`
	} `json:"x509"`
}

// names lists the files that the host gets.
func (j *Join) names() []string {
	names := []string{bootstrapFile, configFile, flagsFile, scriptFile}
	if j.clientCA != nil {
		names = append(names, clientCAFile)
	}
	return names
}

func (j *Join) script() string {
	parts := []string{beginScript}
	if !j.zoned {
		parts = append(parts, computerNameScript)
	}
	parts = append(parts, kubeletScript)
	if j.Mode == shootv1alpha1.WindowsModeService {
		parts = append(parts, agentScript)
	}
	return strings.Join(parts, "\n")
}

// contents returns each file by its name.
func (j *Join) contents(token string) (map[string][]byte, error) {
	const entry = "shoot"
	bootstrap, bootstrapErr := clientcmd.Write(clientcmdapi.Config{
		CurrentContext: entry,
		Contexts:       map[string]*clientcmdapi.Context{entry: {Cluster: entry, AuthInfo: entry}},
		Clusters:       map[string]*clientcmdapi.Cluster{entry: &j.request.Server},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{entry: {Token: token}},
	})

	settings := kubeletConfiguration{
		TypeMeta:               metav1.TypeMeta{APIVersion: "kubelet.config.k8s.io/v1beta1", Kind: "KubeletConfiguration"},
		ClusterDNS:             j.clusterDNS,
		ClusterDomain:          "cluster.local",
		RotateCertificates:     true,
		EnforceNodeAllocatable: []string{},
	}
	if j.minor < release.HostProcessByDefault {
		settings.FeatureGates = map[string]bool{release.HostProcessGate: true}
	}
	if j.clientCA != nil {
		settings.Authentication.X509.ClientCAFile = HostDirectory + `\` + clientCAFile
	}
	config, configErr := yaml.Marshal(settings)

	return map[string][]byte{
		bootstrapFile: bootstrap,
		configFile:    config,
		flagsFile:     []byte(strings.Join(j.KubeletFlags, "\n") + "\n"),
		scriptFile:    []byte(j.script()),
		clientCAFile:  j.clientCA,
	}, errors.Join(bootstrapErr, configErr)
}
