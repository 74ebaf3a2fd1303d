package faults_test

import (
	"encoding/json"
	"slices"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// snapshot is a control plane namespace, read in three requests.
type snapshot struct {
	fixture     *sandbox.Fixture
	resources   []resourcesv1alpha1.ManagedResource
	secrets     corev1.SecretList
	deployments appsv1.DeploymentList
}

func snapshotOf(f *sandbox.Fixture) *snapshot {
	GinkgoHelper()
	s := &snapshot{fixture: f, resources: Must(resourcesOf(f.Namespace))}
	Expect(seed.Client.List(ctx, &s.secrets, client.InNamespace(f.Namespace))).To(Succeed())
	Expect(seed.Client.List(ctx, &s.deployments, client.InNamespace(f.Namespace))).To(Succeed())
	return s
}

func resourcesOf(namespace string) ([]resourcesv1alpha1.ManagedResource, error) {
	var list resourcesv1alpha1.ManagedResourceList
	err := seed.Client.List(ctx, &list, client.InNamespace(namespace))
	return list.Items, err
}

func (s *snapshot) secret(name string) *corev1.Secret {
	GinkgoHelper()
	i := slices.IndexFunc(s.secrets.Items, func(secret corev1.Secret) bool { return secret.Name == name })
	Expect(i).NotTo(Equal(-1), "%s lacks the Secret %s", s.fixture.Namespace, name)
	return &s.secrets.Items[i]
}

// decoded maps a Secret's data to its objects, because the same data recurs in most steps and shoots.
var decoded = map[string][]client.Object{}

// objectsIn returns objects that all callers share, and that none may change.
func (s *snapshot) objectsIn(resource resourcesv1alpha1.ManagedResource) (objects []client.Object) {
	GinkgoHelper()
	for _, reference := range resource.Spec.SecretRefs {
		secret := s.secret(reference.Name)
		data := string(Must(json.Marshal(secret.Data)))
		if _, known := decoded[data]; !known {
			decoded[data] = Must(sandbox.ObjectsIn(secret))
		}
		objects = append(objects, decoded[data]...)
	}
	return objects
}
