package providerazure

import (
	"fmt"
	"slices"
	"strings"

	kubernetesutils "github.com/gardener/gardener/pkg/utils/kubernetes"
	corev1 "k8s.io/api/core/v1"
)

const (
	remedy = "remedy-controller-azure"

	azureImages   = "mcr.microsoft.com/oss/v2/"
	diskImage     = azureImages + "kubernetes-csi/azuredisk-csi:v1.34.4"
	fileImage     = azureImages + "kubernetes-csi/azurefile-csi:v1.35.4"
	sidecarImages = "registry.k8s.io/sig-storage/"
	livenessImage = sidecarImages + "livenessprobe:v2.19.0"

	kubeconfig = "kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig"
	apiClient  = "--" + kubeconfig + " --kube-api-qps=100 --kube-api-burst=200"
	leader     = "--leader-election --leader-election-namespace=kube-system"
	// The socket's folder is private to each pod, so the node's path stands for both.
	endpoint = "--endpoint=unix:///csi/csi.sock"
	address  = "--csi-address=/csi/csi.sock"
)

// tags are those that depend on the Kubernetes minor.
var tags = map[string]struct{ cloudProvider, provisioner, resizer string }{
	"1.33": {"v1.33.14", "v5.3.0", "v1.14.0"},
	"1.34": {"v1.34.11", "v6.3.0", "v2.2.0"},
	"1.35": {"v1.35.6", "v6.3.0", "v2.2.0"},
}

func (s Shoot) configuration() []Manifest {
	credentials := "aadClientSecret: " + ClientSecret
	if s.WorkloadIdentity {
		credentials = "useFederatedWorkloadIdentityExtension: true\naadFederatedTokenFile: " + tokenFile
	}
	secret := func(name, config string) Manifest {
		return NewManifest("Secret", s.Namespace(), name, "type: Opaque, data: {cloudprovider.conf: %s}", []byte(config))
	}

	manifests := []Manifest{
		secret("cloud-provider-config", s.cloudConfig("aadClientId: "+clientID+"\n"+credentials)),
		secret("cloud-provider-disk-config", s.nodeConfig()),
	}
	if s.Tuned {
		manifests = append(manifests, NewManifest("ConfigMap", s.Namespace(), "kubelet-acr-config", "data: {acr.conf: %s}",
			azureAccount+"aadClientId: msi\naadClientSecret: msi\nuseInstanceMetadata: true\n"+
				"useManagedIdentityExtension: true\nuserAssignedIdentityID: "+registryClientID))
	}
	return manifests
}

const azureAccount = "cloud: AZUREPUBLICCLOUD\ntenantId: " + tenantID + "\nsubscriptionId: " + subscriptionID + "\n"

func (s Shoot) cloudConfig(more string) string {
	vmType := "standard"
	if s.Flex {
		vmType = "vmss"
	}
	return azureAccount + fmt.Sprintf(`location: westeurope
vmType: %[2]s
loadBalancerSku: standard
resourceGroup: %[1]s
vnetName: %[1]s
subnetName: %[1]s-nodes
securityGroupName: %[1]s-workers
routeTableName: worker_route_table
cloudProviderBackoff: true
cloudProviderBackoffDuration: 5
cloudProviderBackoffExponent: 1.5
cloudProviderBackoffJitter: 1.0
cloudProviderBackoffRetries: 6
cloudProviderRateLimit: true
cloudProviderRateLimitBucket: 100
cloudProviderRateLimitBucketWrite: 100
cloudProviderRateLimitQPS: 10
cloudProviderRateLimitQPSWrite: 10
`, s.Namespace(), vmType) + more
}

func (s Shoot) nodeConfig() string {
	return s.cloudConfig("useInstanceMetadata: true")
}

func (s Shoot) controlPlane() []Manifest {
	return slices.Concat(
		s.cloudControllerManager(),
		s.csiController("disk", diskImage, "--strict-topology",
			when(s.Flex, "--disable-avset-nodes=false"), when(s.Tuned, "--convert-rw-caching-mode-for-intree-pv=true")),
		s.csiController("file", fileImage, "", "--nodeid=dummy"),
		controller(s.Namespace(), "csi-snapshot-controller", "app=csi-snapshot-controller,role=controller", "200", 1,
			container("azure-csi-snapshot-controller", sidecarImages+"snapshot-controller:v8.6.0", apiClient, leader)),
		s.remedyController(),
	)
}

func (s Shoot) cloudControllerManager() []Manifest {
	const name = "cloud-controller-manager"
	manager := container("azure-"+name, azureImages+"kubernetes/azure-"+name+":"+tags[s.minor()].cloudProvider,
		"--cloud-provider=azure --cloud-config=/etc/kubernetes/cloudprovider/cloudprovider.conf --controllers=*,-cloud-node --v=2",
		"--cluster-name="+s.Namespace(), "--cluster-cidr="+podNetwork, "--allocate-node-cidrs=false",
		"--configure-cloud-routes=true --route-reconciliation-period=10s --concurrent-service-syncs=1",
		"--"+kubeconfig, "--authentication-"+kubeconfig, "--authorization-"+kubeconfig,
		"--use-service-account-credentials --leader-elect=true --secure-port=10258",
		"--tls-cert-file=/var/lib/cloud-controller-manager-server/tls.crt --tls-private-key-file=/var/lib/cloud-controller-manager-server/tls.key",
		"--tls-cipher-suites="+strings.Join(kubernetesutils.TLSCipherSuites, ","))
	manager.Command = []string{"/usr/local/bin/" + name}

	return slices.Concat(
		controller(s.Namespace(), name, "app=kubernetes,role="+name, "300", 1, manager),
		monitoring(s.Namespace(), name),
		[]Manifest{NewManifest("Service", s.Namespace(), name, `spec: {type: ClusterIP, clusterIP: None,
			selector: {app: kubernetes, role: %s}, ports: [{name: metrics, protocol: TCP, port: 10258}]}`, name)},
	)
}

func (s Shoot) csiController(kind, image, provisionerFlags string, driverFlags ...string) []Manifest {
	gate := when(s.Tuned, "--feature-gates=VolumeAttributesClass=true,")
	sidecar := func(name, tag string, flags ...string) corev1.Container {
		return container("azure-csi-"+name, sidecarImages+"csi-"+name+":"+tag, append(flags, address, apiClient, leader)...)
	}

	name := "csi-driver-controller-" + kind
	manifests := controller(s.Namespace(), name, "app=csi,role=controller-"+kind, "300", 1,
		container("azure-csi-driver", image, append(driverFlags, endpoint, apiClient, "--v=5", when(s.CSIMetrics, "--metrics-address=0.0.0.0:29604"))...),
		sidecar("provisioner", tags[s.minor()].provisioner, "--v=5 --timeout=120s --default-fstype=ext4 --extra-create-metadata=true",
			"--volume-name-prefix=pv-"+s.Namespace(), "--feature-gates=Topology=true", gate, provisionerFlags),
		sidecar("attacher", "v4.12.0", "--v=5 --timeout=1200s --worker-threads=500"),
		sidecar("snapshotter", "v8.6.0", "--snapshot-name-prefix="+s.Namespace()),
		sidecar("resizer", tags[s.minor()].resizer, "--v=5 --handle-volume-inuse-error=false", gate),
		container("azure-csi-liveness-probe", livenessImage, address),
	)
	if s.CSIMetrics {
		manifests = append(manifests, serviceMonitor(s.Namespace(), name),
			NewManifest("Service", s.Namespace(), name, `spec: {type: ClusterIP, clusterIP: None,
				selector: {app: csi, role: %s}, ports: [{name: metrics, protocol: TCP, port: 29604}]}`, "controller-"+kind))
	}
	return manifests
}

// remedyController stays when it is disabled, at zero replicas. Only the names of its objects matter here.
func (s Shoot) remedyController() []Manifest {
	namespace, replicas := s.Namespace(), int32(0)
	if s.RemedyController {
		replicas = 1
	}
	return slices.Concat(
		controller(namespace, remedy, "app="+remedy, "200", replicas, container(remedy, "example.invalid/"+remedy+":v0.14.0")),
		monitoring(namespace, remedy),
		[]Manifest{
			serviceAccount(namespace, remedy),
			role(namespace, remedy, "events create"),
			binding(namespace, remedy, remedy, account(remedy)),
			NewManifest("Service", namespace, remedy, "spec: {clusterIP: None}"),
			NewManifest("ConfigMap", namespace, remedy+"-config", "data: {}"),
			NewManifest("ConfigMap", namespace, remedy+"-dashboard", "data: {}"),
		},
	)
}
