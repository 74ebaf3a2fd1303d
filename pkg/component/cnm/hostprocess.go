package cnm

import (
	"encoding/json"
	"strings"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	"github.com/gardener/gardener/pkg/utils"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientcmdv1 "k8s.io/client-go/tools/clientcmd/api/v1"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/workload"
)

// HostProcessName is the name of the Windows DaemonSet and of the objects around it.
const HostProcessName = "cloud-node-manager-windows"

const (
	// sandbox is where a hostProcess container finds its image and its volumes. The place differs between
	// versions of containerd, and the runtime fills it in.
	sandbox = `%CONTAINER_SANDBOX_MOUNT_POINT%\`

	accessDir      = "cnm-access"
	kubeconfigFile = "kubeconfig"

	// longestWaitForPods bounds the DaemonSet's deletion. A pod on a host that is powered off never ends, and the
	// resource manager applies nothing else while it waits.
	longestWaitForPods = "1m"
)

// HostProcessValues configures the Windows DaemonSet.
type HostProcessValues struct {
	Values
	// Executable is the program's path inside the image, with forward slashes.
	Executable string
	// APIServer is the URL of the shoot's API server.
	APIServer string
	// Rotation restarts the pods whenever it changes.
	Rotation string
	// DeclareOS sets spec.os, which old API servers drop.
	DeclareOS bool
}

// HostProcess returns the objects for Windows nodes.
//
// The in-cluster config does not work on containerd 1.6, where volumes are not at their absolute paths.
// So one volume holds a kubeconfig next to the token and the CA, which it names by relative paths.
func HostProcess(values HostProcessValues) []component.Object {
	config := &corev1.ConfigMap{
		ObjectMeta: workload.SystemMeta(HostProcessName+"-kubeconfig", nil),
		Data:       map[string]string{kubeconfigFile: kubeconfig(values.APIServer)},
	}

	template := corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{"checksum/kubeconfig": utils.ComputeConfigMapChecksum(config.Data)}},
		Spec: corev1.PodSpec{
			ServiceAccountName:           HostProcessName,
			AutomountServiceAccountToken: new(false),
			HostNetwork:                  true,
			SecurityContext:              &corev1.PodSecurityContext{WindowsOptions: asHostProcess()},
		},
	}
	if values.Rotation != "" {
		template.Annotations[shootv1alpha1.GroupName+"/rotation"] = values.Rotation
	}
	if values.DeclareOS {
		template.Spec.OS = &corev1.PodOS{Name: corev1.Windows}
	}

	container := values.container(sandbox+strings.ReplaceAll(values.Executable, "/", `\`), "--kubeconfig="+sandbox+accessDir+`\`+kubeconfigFile)
	container.SecurityContext = &corev1.SecurityContext{WindowsOptions: asHostProcess()}
	workload.AddContainer(&template.Spec, container, access(config.Name))

	daemonSet := workload.NodeAgent(HostProcessName, corev1.Windows, selector(HostProcessName), template)
	workload.Annotate(daemonSet, resourcesv1alpha1.FinalizeDeletionAfter, longestWaitForPods)
	return append(values.identity(HostProcessName, corev1.Windows), config, daemonSet)
}

func asHostProcess() *corev1.WindowsSecurityContextOptions {
	return &corev1.WindowsSecurityContextOptions{HostProcess: new(true), RunAsUserName: new(`NT AUTHORITY\SYSTEM`)}
}

func access(kubeconfigMap string) workload.Mount {
	file := func(configMap, key string) corev1.VolumeProjection {
		return corev1.VolumeProjection{ConfigMap: &corev1.ConfigMapProjection{
			LocalObjectReference: corev1.LocalObjectReference{Name: configMap},
			Items:                []corev1.KeyToPath{{Key: key, Path: key}},
		}}
	}
	return workload.ReadOnly(accessDir, "/"+accessDir, corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{
		Sources: []corev1.VolumeProjection{
			file(kubeconfigMap, kubeconfigFile),
			file("kube-root-ca.crt", corev1.ServiceAccountRootCAKey),
			{ServiceAccountToken: &corev1.ServiceAccountTokenProjection{Path: corev1.ServiceAccountTokenKey, ExpirationSeconds: new(int64(3600))}},
		},
	}})
}

func kubeconfig(server string) string {
	const name = "shoot"
	data, err := json.MarshalIndent(clientcmdv1.Config{
		APIVersion:     "v1",
		Kind:           "Config",
		CurrentContext: name,
		Contexts:       []clientcmdv1.NamedContext{{Name: name, Context: clientcmdv1.Context{Cluster: name, AuthInfo: name}}},
		Clusters:       []clientcmdv1.NamedCluster{{Name: name, Cluster: clientcmdv1.Cluster{Server: server, CertificateAuthority: corev1.ServiceAccountRootCAKey}}},
		AuthInfos:      []clientcmdv1.NamedAuthInfo{{Name: name, AuthInfo: clientcmdv1.AuthInfo{TokenFile: corev1.ServiceAccountTokenKey}}},
	}, "", "  ")
	utilruntime.Must(err) // a struct of strings always marshals
	return string(data)
}
