package desired_test

import (
	"cmp"
	"context"
	"errors"
	"strings"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/seed/reader"
	windowsstate "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/windows"
)

// source hands one control plane namespace to the reader.
type source struct {
	managedresource.Stored
	credentials *corev1.Secret
	deployments map[string]*appsv1.Deployment
	// internalDomain is the name in the shoot's DNSRecord.
	internalDomain string
}

func (s source) Secret(_ context.Context, key types.NamespacedName) (*corev1.Secret, error) {
	if key.Name == v1beta1constants.SecretNameCloudProvider {
		return s.credentials, nil
	}
	return s.Secrets[key.Name], nil
}

func (s source) Deployment(_ context.Context, key types.NamespacedName) (*appsv1.Deployment, error) {
	return s.deployments[key.Name], nil
}

func (s source) DNSRecord(context.Context, types.NamespacedName) (*extensionsv1alpha1.DNSRecord, error) {
	return &extensionsv1alpha1.DNSRecord{Spec: extensionsv1alpha1.DNSRecordSpec{Name: s.internalDomain}}, nil
}

func (s source) ManagedResource(_ context.Context, key types.NamespacedName) (*resourcesv1alpha1.ManagedResource, error) {
	return s.Resources[key.Name], nil
}

func (s source) Labelled(context.Context, string) (managedresource.Stored, error) {
	return s.Stored, nil
}

// read returns the State as the controller would read it.
func (s *shoot) read(r *resource) desired.State {
	w := s.world
	object, status := s.objectOf(r)
	desired.Outcome{Status: r.status, Persisted: r.persisted}.Record(object, status)

	from := source{
		Stored:         managedresource.Stored{Resources: s.resources, Secrets: s.secrets},
		credentials:    s.input.Credentials,
		deployments:    map[string]*appsv1.Deployment{v1beta1constants.DeploymentNameKubeAPIServer: {Spec: appsv1.DeploymentSpec{Replicas: &s.apiServers}}},
		internalDomain: s.input.InternalDomain,
	}
	return must(reader.Read(context.Background(), from, reader.Occasion{
		Operator: w.operator, OperatorProblem: w.operatorProblem, Now: w.now,
		Operation: cmp.Or(r.operation, lifecycle.FollowUp), Requested: r.requested,
		Resource: object, Shoot: s.input.Shoot, ClusterAnnotations: s.input.ClusterAnnotations,
		Costly: desired.Costly{
			ServerCertificate: func() (string, error) { return s.certificate, nil },
			WindowsHosts:      func() (windowsstate.Hosts, error) { return windowsstate.Hosts{}, s.noAnswer() },
			WindowsOrigins:    s.windowsOrigins,
			Observe:           s.observe,
		},
	}))
}

func (s *shoot) objectOf(r *resource) (extensionsv1alpha1.Object, *extensionsv1alpha1.DefaultStatus) {
	if r == s.extension {
		extension := &extensionsv1alpha1.Extension{ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace()}}
		return extension, &extension.Status.DefaultStatus
	}
	controlPlane := *s.input.ControlPlane
	return &controlPlane, &controlPlane.Status.DefaultStatus
}

// noAnswer says why the shoot cannot be asked, or returns nil.
func (s *shoot) noAnswer() error {
	switch {
	case s.withoutAccess:
		return windowsstate.ErrNoAccess
	case s.apiServers == 0 || s.silent:
		return errors.New("no answer")
	default:
		return nil
	}
}

func (s *shoot) windowsOrigins() (windowsstate.Origins, error) {
	if err := s.noAnswer(); err != nil {
		return nil, err
	}
	origins := windowsstate.Origins{}
	for id := range windowsstate.Marks {
		if object, exists := s.objects[id]; exists {
			origins[id] = object.origin
		}
	}
	return origins, nil
}

// observe stands in for the pods, which work unless their image has the badTag.
func (s *shoot) observe(question rollout.Question) rollout.Observation {
	switch {
	case rollout.Containers[question.Name][0].InShoot() && s.noAnswer() != nil:
		return rollout.Observation{}
	case strings.HasSuffix(question.Image, badTag) || question.Image == s.world.broken:
		return rollout.Observation{Health: shootv1alpha1.HealthFailing, Reason: "it cannot be pulled", Others: []string{"the old pod's"}}
	default:
		return rollout.Observation{Health: shootv1alpha1.HealthWorking}
	}
}
