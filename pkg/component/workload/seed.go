package workload

import (
	"path"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	"github.com/gardener/gardener/pkg/resourcemanager/controller/garbagecollector/references"
	"github.com/gardener/gardener/pkg/utils"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/cloudconfig"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/seedsecret"
)

const (
	// KubeconfigPath is where a container finds the kubeconfig that ShootAccess mounts.
	KubeconfigPath = "/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig"

	// LabelToKubeAPIServer lets a control plane pod reach its shoot's API server.
	LabelToKubeAPIServer = "networking.resources.gardener.cloud/to-kube-apiserver-tcp-443"

	revisionHistoryLimit = 2
)

// Controller returns the Deployment of a controller that runs in the seed and works on the shoot.
// It adds to podLabels and pod what all of them need.
func Controller(cp component.ControlPlane, name string, selector, podLabels map[string]string, pod corev1.PodSpec) *appsv1.Deployment {
	pod.AutomountServiceAccountToken = new(false)
	pod.PriorityClassName = v1beta1constants.PriorityClassNameShootControlPlane300

	deployment := &appsv1.Deployment{
		ObjectMeta: Meta(cp.Namespace, name, utils.MergeStringMaps(selector, map[string]string{
			resourcesv1alpha1.HighAvailabilityConfigType: resourcesv1alpha1.HighAvailabilityConfigTypeController,
		})),
		Spec: appsv1.DeploymentSpec{
			Replicas:             new(cp.Replicas),
			RevisionHistoryLimit: new(int32(revisionHistoryLimit)),
			Selector:             &metav1.LabelSelector{MatchLabels: selector},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: utils.MergeStringMaps(selector, podLabels, map[string]string{
					v1beta1constants.GardenRole:              v1beta1constants.GardenRoleControlPlane,
					v1beta1constants.LabelNetworkPolicyToDNS: v1beta1constants.LabelNetworkPolicyAllowed,
					LabelToKubeAPIServer:                     v1beta1constants.LabelNetworkPolicyAllowed,
				})},
				Spec: pod,
			},
		},
	}
	utilruntime.Must(references.InjectAnnotations(deployment))
	return deployment
}

// DisruptionBudget lets one pod of the Deployment be away at a time.
func DisruptionBudget(deployment *appsv1.Deployment) *policyv1.PodDisruptionBudget {
	return &policyv1.PodDisruptionBudget{
		ObjectMeta: Meta(deployment.Namespace, deployment.Name, deployment.Spec.Selector.MatchLabels),
		Spec: policyv1.PodDisruptionBudgetSpec{
			MaxUnavailable:             new(intstr.FromInt32(1)),
			Selector:                   deployment.Spec.Selector,
			UnhealthyPodEvictionPolicy: new(policyv1.AlwaysAllow),
		},
	}
}

// ShootAccess mounts a kubeconfig at KubeconfigPath that acts as the shoot's ServiceAccount.
func ShootAccess(cp component.ControlPlane, account string) Mount {
	return ReadOnly("kubeconfig-"+account, path.Dir(KubeconfigPath), projected(
		secretKey(cp.GenericKubeconfigSecret, resourcesv1alpha1.DataKeyKubeconfig),
		secretKey(seedsecret.AccessName(account), resourcesv1alpha1.DataKeyToken),
	))
}

// CloudAccess mounts what a container needs to call Azure.
func CloudAccess(cp component.ControlPlane) []Mount {
	mounts := []Mount{ReadOnly("cloud-provider-config", path.Dir(cloudconfig.FilePath), SecretSource(cp.CloudConfigSecret))}
	if cp.WorkloadIdentitySecret != "" {
		// The kubelet refreshes this file, so a renewed token needs no restart.
		mounts = append(mounts, ReadOnly("workload-identity", path.Dir(cloudconfig.FederatedTokenPath), projected(
			secretKey(cp.WorkloadIdentitySecret, path.Base(cloudconfig.FederatedTokenPath)),
		)))
	}
	return mounts
}

// HostTrustStores mounts the seed node's CA certificates from wherever its distribution keeps them.
// Sovereign clouds and inspecting proxies use roots that the images lack.
func HostTrustStores() []Mount {
	store := func(name, dir string) Mount {
		return ReadOnly(name, dir, corev1.VolumeSource{
			HostPath: &corev1.HostPathVolumeSource{Path: dir, Type: new(corev1.HostPathDirectoryOrCreate)},
		})
	}
	return []Mount{
		store("etc-ssl", "/etc/ssl"),
		store("etc-pki-tls", "/etc/pki/tls"),
		store("etc-pki-ca-trust", "/etc/pki/ca-trust"),
		store("usr-share-ca-certificates", "/usr/share/ca-certificates"),
	}
}

func secretKey(secret, key string) corev1.VolumeProjection {
	return corev1.VolumeProjection{Secret: &corev1.SecretProjection{
		LocalObjectReference: corev1.LocalObjectReference{Name: secret},
		Items:                []corev1.KeyToPath{{Key: key, Path: key}},
	}}
}

func projected(sources ...corev1.VolumeProjection) corev1.VolumeSource {
	return corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: sources}}
}
