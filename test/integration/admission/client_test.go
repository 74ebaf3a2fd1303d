package admission_test

import (
	"context"
	"errors"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	gardenerutils "github.com/gardener/gardener/pkg/utils/gardener"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

type shoot = gardencorev1beta1.Shoot

// answer is what a client learns from the API server.
type answer struct {
	// Refused holds the message for each field.
	Refused  map[string]string
	Warnings []string
}

var accepted = answer{}

func (a *answer) HandleWarningHeaderWithContext(_ context.Context, _ int, _, text string) {
	a.Warnings = append(a.Warnings, text)
}

func send(request func(client.Client) error) (a answer) {
	GinkgoHelper()
	config := rest.CopyConfig(garden.Config)
	config.WarningHandlerWithContext = &a
	config.ContentType = runtime.ContentTypeJSON // Gardener's packages ask for protobuf, which a CRD lacks.
	err := request(Must(client.New(config, client.Options{Scheme: sandbox.Scheme, Mapper: garden.Client.RESTMapper()})))

	if status, ok := errors.AsType[*apierrors.StatusError](err); ok && apierrors.IsInvalid(err) {
		a.Refused = map[string]string{}
		for _, cause := range status.Status().Details.Causes {
			a.Refused[cause.Field] = cause.Message
		}
		return a
	}
	Expect(err).NotTo(HaveOccurred())
	return a
}

func create(ctx context.Context, s *shoot, options ...client.CreateOption) answer {
	GinkgoHelper()
	return send(func(c client.Client) error { return c.Create(ctx, labelled(s), options...) })
}

func update(ctx context.Context, s *shoot, change func(*shoot)) answer {
	GinkgoHelper()
	Expect(garden.Client.Get(ctx, client.ObjectKeyFromObject(s), s)).To(Succeed())
	change(s)
	return send(func(c client.Client) error { return c.Update(ctx, labelled(s)) })
}

// labelled does what gardener-apiserver's plugin ExtensionLabels does before any validating webhook is called.
func labelled(s *shoot) *shoot {
	s.Labels = map[string]string{"provider.extensions.gardener.cloud/" + s.Spec.Provider.Type: "true"}
	for enabled := range gardenerutils.ComputeEnabledTypesForKindExtensionShoot(s, &gardencorev1beta1.ControllerRegistrationList{}) {
		s.Labels["extensions.extensions.gardener.cloud/"+enabled] = "true"
	}
	return s
}

func parseShoot(text string) *shoot {
	GinkgoHelper()
	s := &shoot{}
	Expect(yaml.UnmarshalStrict([]byte(text), s)).To(Succeed())
	return s
}

// newShoot returns the example with another name, version and settings.
func newShoot(version, fields string) *shoot {
	GinkgoHelper()
	s := parseShoot(readProjectFile("example/shoot.yaml"))
	s.Name, s.GenerateName = "", "dev-"
	upgrade(version)(s)
	settings(fields)(s)
	return s
}

// settings replaces the entry. It takes the fields of a ShootConfig in YAML's flow style, or "" for no entry.
func settings(fields string) func(*shoot) {
	return func(s *shoot) {
		s.Spec.Extensions = nil
		if fields != "" {
			config := "{apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1, kind: ShootConfig, " + fields + "}"
			s.Spec.Extensions = []gardencorev1beta1.Extension{
				{Type: "azure-cloud-provider", ProviderConfig: &runtime.RawExtension{Raw: Must(yaml.YAMLToJSON([]byte(config)))}},
			}
		}
	}
}

func upgrade(version string) func(*shoot) {
	return func(s *shoot) { s.Spec.Kubernetes.Version = version }
}

func hibernate(s *shoot) { s.Spec.Hibernation = &gardencorev1beta1.Hibernation{Enabled: new(true)} }
