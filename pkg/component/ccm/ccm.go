// Package ccm describes the cloud-controller-manager: its workload in the seed and its permissions in the shoot.
package ccm

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/cloudconfig"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/workload"
)

// Name is the name of the Deployment, of its Service, and of its ServiceAccount in the shoot.
const Name = "cloud-controller-manager"

// Where the program lies in upstream's images, and in those of the in-tree fork.
const (
	Executable       = "/usr/local/bin/cloud-controller-manager"
	InTreeExecutable = "/azure-cloud-controller-manager"
)

const (
	containerName  = "azure-cloud-controller-manager"
	port           = 10258
	certificateDir = "/var/lib/cloud-controller-manager-server"

	cloudRoutesFlag = "--configure-cloud-routes="
)

// cipherSuites are the ones that Gardener allows. The package that lists them would pull in a client.
var cipherSuites = []string{
	"TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
	"TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
	"TLS_AES_128_GCM_SHA256",
	"TLS_AES_256_GCM_SHA384",
	"TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
	"TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
	"TLS_CHACHA20_POLY1305_SHA256",
	"TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305",
	"TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305",
}

// Values configures the cloud-controller-manager.
type Values struct {
	component.ControlPlane
	Image string
	// InTree runs Gardener's fork of the in-tree provider, which also initialises nodes.
	InTree bool
	// ServerCertificateSecret names the Secret with the certificate for the metrics port.
	ServerCertificateSecret string
	PodNetworks             []string
	CloudRoutes             bool
	FeatureGates            map[string]bool
	Verbosity               int32
}

// SeedObjects returns the objects for the control plane namespace.
func SeedObjects(values Values) []component.Object {
	var pod corev1.PodSpec
	workload.AddContainer(&pod, container(values), slices.Concat(
		[]workload.Mount{
			workload.ShootAccess(values.ControlPlane, Name),
			workload.ReadOnly("server-certificate", certificateDir, workload.SecretSource(values.ServerCertificateSecret)),
		},
		workload.CloudAccess(values.ControlPlane),
		workload.HostTrustStores(),
	)...)
	deployment := workload.Controller(values.ControlPlane, Name, labels(), map[string]string{
		v1beta1constants.LabelNetworkPolicyToPublicNetworks: v1beta1constants.LabelNetworkPolicyAllowed,
		v1beta1constants.LabelPodMaintenanceRestart:         "true",
	}, pod)

	return []component.Object{
		deployment,
		workload.DisruptionBudget(deployment),
		workload.Autoscaler(Name+"-vpa", "Deployment", deployment, containerName),
		service(values.Namespace),
		serviceMonitor(values.Namespace),
		azureServiceMonitor(values.Namespace),
		alerts(values.Namespace),
		dashboard(values.Namespace),
	}
}

func labels() map[string]string {
	return map[string]string{v1beta1constants.LabelApp: v1beta1constants.LabelKubernetes, v1beta1constants.LabelRole: Name}
}

func container(values Values) corev1.Container {
	return corev1.Container{
		Name:            containerName,
		Image:           values.Image,
		ImagePullPolicy: corev1.PullIfNotPresent,
		Command:         command(values),
		Ports:           []corev1.ContainerPort{{Name: workload.MetricsPortName, ContainerPort: port, Protocol: corev1.ProtocolTCP}},
		Resources:       workload.Requests("10m", "64M"),
		SecurityContext: workload.Unprivileged(),
		LivenessProbe: &corev1.Probe{
			ProbeHandler: corev1.ProbeHandler{
				HTTPGet: &corev1.HTTPGetAction{Scheme: corev1.URISchemeHTTPS, Port: intstr.FromInt32(port), Path: "/healthz"},
			},
			InitialDelaySeconds: 15,
			PeriodSeconds:       10,
			TimeoutSeconds:      15,
			FailureThreshold:    2,
		},
	}
}

func command(values Values) []string {
	command := []string{
		Executable,
		"--allocate-node-cidrs=false",
		"--controllers=*,-cloud-node", // the cloud-node-manager initialises nodes
		"--route-reconciliation-period=10s",
	}
	if values.InTree {
		// The fork starts its route controller only together with --allocate-node-cidrs.
		command = []string{InTreeExecutable, "--allocate-node-cidrs=true", "--port=0"}
	}

	command = append(command,
		"--cloud-provider=azure",
		"--cloud-config="+cloudconfig.FilePath,
		"--cluster-name="+values.Namespace, // names the load balancer, so it must never change
		"--concurrent-service-syncs=1",     // upstream refuses any other value
		cloudRoutesFlag+strconv.FormatBool(values.CloudRoutes),
		"--kubeconfig="+workload.KubeconfigPath,
		"--authentication-kubeconfig="+workload.KubeconfigPath,
		"--authorization-kubeconfig="+workload.KubeconfigPath,
		"--use-service-account-credentials",
		"--leader-elect=true",
		fmt.Sprintf("--secure-port=%d", port),
		"--tls-cert-file="+certificateDir+"/"+corev1.TLSCertKey,
		"--tls-private-key-file="+certificateDir+"/"+corev1.TLSPrivateKeyKey,
		"--tls-cipher-suites="+strings.Join(cipherSuites, ","),
		fmt.Sprintf("--v=%d", values.Verbosity),
	)
	if len(values.PodNetworks) > 0 {
		command = append(command, "--cluster-cidr="+strings.Join(values.PodNetworks, ","))
	}
	if len(values.FeatureGates) > 0 {
		var gates []string
		for _, name := range slices.Sorted(maps.Keys(values.FeatureGates)) {
			gates = append(gates, fmt.Sprintf("%s=%t", name, values.FeatureGates[name]))
		}
		command = append(command, "--feature-gates="+strings.Join(gates, ","))
	}
	return command
}

// CreatesRoutes reads from the command line whether a deployed cloud-controller-manager creates routes.
func CreatesRoutes(deployment *appsv1.Deployment) bool {
	creates := true // upstream's default
	for _, container := range deployment.Spec.Template.Spec.Containers {
		for _, arg := range slices.Concat(container.Command, container.Args) {
			if value, ok := strings.CutPrefix(arg, cloudRoutesFlag); ok {
				creates, _ = strconv.ParseBool(value)
			}
		}
	}
	return creates
}
