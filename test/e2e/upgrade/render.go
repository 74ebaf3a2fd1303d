//go:build linux

package upgrade

import (
	"context"
	"encoding/json"
	"fmt"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	azurev1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/azure/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/qualify"
	ccmcomponent "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/seedsecret"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/kubelet"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/program"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// inputFor returns the plainest shoot of ccmctl qualify, which has routes, with or without zones.
func inputFor(minor release.Minor, zoned bool) (plan.Input, azurev1alpha1.InfrastructureStatus) {
	GinkgoHelper()
	input := qualify.Case{Kubernetes: release.Kubernetes{Minor: minor}}.Input()
	status := input.ControlPlane.Spec.InfrastructureProviderStatus
	var infrastructure azurev1alpha1.InfrastructureStatus
	Expect(json.Unmarshal(status.Raw, &infrastructure)).To(Succeed())
	infrastructure.Zoned = zoned
	status.Raw = Must(json.Marshal(infrastructure))
	return input, infrastructure
}

// deployAccess writes the Secrets that the extension does not render: gardenlet's kubeconfig, the token requestor's
// token and the secrets manager's certificate.
func (s *Shoot) deployAccess(ctx context.Context, input plan.Input) {
	GinkgoHelper()
	server, namespace := s.Shoot, input.ControlPlane.Namespace
	Expect(server.EnsureNamespace(ctx, namespace)).To(Succeed())
	Expect(server.Client.Create(ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: ccmcomponent.Name}})).To(Succeed())
	token := Must(server.ServiceAccountUser(ctx, metav1.NamespaceSystem, ccmcomponent.Name)).Config.BearerToken
	certificate, key, err := cert.GenerateSelfSignedCertKey(ccmcomponent.Name, nil, nil)
	Expect(err).NotTo(HaveOccurred())

	kubeconfigName := input.ClusterAnnotations[v1beta1constants.AnnotationKeyGenericTokenKubeconfigSecretName]
	for name, data := range map[string]map[string][]byte{
		kubeconfigName:                           {resourcesv1alpha1.DataKeyKubeconfig: program.GenericKubeconfig(server)},
		seedsecret.AccessName(ccmcomponent.Name): {resourcesv1alpha1.DataKeyToken: []byte(token)},
		render.ServerCertificate:                 {corev1.TLSCertKey: certificate, corev1.TLSPrivateKeyKey: key},
	} {
		Expect(server.Client.Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Data: data})).To(Succeed())
	}
}

// Deploy renders the shoot for the candidate's own minor, and applies what a cloud-controller-manager needs of that.
// It returns the program's pod, which is not created yet.
func (s *Shoot) Deploy(ctx context.Context, candidate Candidate) (pod *corev1.Pod) {
	GinkgoHelper()
	// Only the release matters to the objects. The pod's image is never pulled.
	overwrite := fmt.Sprintf("images: [{name: %s, tag: %s, targetVersion: %s.x}]", images.CloudControllerManager, candidate.Release, candidate.Release.Minor)
	operator := Must(plan.LoadOperator("", Must(s.sandbox.WriteFile("overwrite.yaml", []byte(overwrite)))))
	input, _ := inputFor(candidate.Release.Minor, s.zoned)

	for _, resource := range Must(qualify.Render(operator, input)).Resources {
		for _, object := range resource.Objects {
			switch object := object.(type) {
			case *appsv1.Deployment:
				if object.Name == ccmcomponent.Name {
					pod = kubelet.PodOf(object, object.Spec.Template)
				}
			case *corev1.Secret, *corev1.Service, *corev1.ServiceAccount, *rbacv1.Role, *rbacv1.RoleBinding, *rbacv1.ClusterRole, *rbacv1.ClusterRoleBinding:
				content := &unstructured.Unstructured{Object: Must(runtime.DefaultUnstructuredConverter.ToUnstructured(object))}
				Expect(s.Shoot.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(content), client.FieldOwner("qualify-upgrade"), client.ForceOwnership)).To(Succeed())
			}
		}
	}
	Expect(pod).NotTo(BeNil(), "no cloud-controller-manager was rendered")
	pod.Spec.PriorityClassName = "" // Only a seed has that class.
	return pod
}
