package admission_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	webhook "sigs.k8s.io/controller-runtime/pkg/webhook/admission"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/admission"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
)

func TestAdmission(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Admission")
}

var operator plan.Operator

var _ = BeforeEach(func() {
	var err error
	operator, err = plan.LoadOperator("", "")
	Expect(err).NotTo(HaveOccurred())
	operator.Config.PinnableVersions = []string{"v1.33.2", "v1.34.2", "v1.34.5", "v1.34.13", "v1.35.1"}
	operator.Config.DeniedImages = []string{"mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-controller-manager:v1.34.5"}
})

type (
	shoot  = gardencorev1beta1.Shoot
	option func(*shoot)
)

const typeMeta = "apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1, kind: ShootConfig, "

func azure(version string, options ...option) *shoot {
	s := &shoot{Spec: gardencorev1beta1.ShootSpec{
		Kubernetes: gardencorev1beta1.Kubernetes{Version: version},
		Provider:   gardencorev1beta1.Provider{Type: "azure", Workers: []gardencorev1beta1.Worker{{Name: "linux"}}},
	}}
	for _, apply := range options {
		apply(s)
	}
	return s
}

// settings adds the entry, with the fields of a ShootConfig in YAML's flow style.
func settings(fields string) option {
	config, err := yaml.YAMLToJSON([]byte("{" + typeMeta + fields + "}"))
	utilruntime.Must(err)
	return raw(string(config))
}

func raw(config string) option {
	return func(s *shoot) {
		s.Spec.Extensions = append(s.Spec.Extensions, gardencorev1beta1.Extension{
			Type: "azure-cloud-provider", ProviderConfig: &runtime.RawExtension{Raw: []byte(config)},
		})
	}
}

func pin(tag string) option { return settings("cloudControllerManager: {version: " + tag + "}") }

const featureGates = "spec.provider.controlPlaneConfig.cloudControllerManager.featureGates"

func gates(names ...string) option {
	return func(s *shoot) {
		s.Spec.Provider.ControlPlaneConfig = &runtime.RawExtension{
			Raw: []byte(`{"cloudControllerManager": {"featureGates": {"` + strings.Join(names, `": true, "`) + `": true}}}`),
		}
	}
}

func otherEntry(s *shoot) {
	s.Spec.Extensions = append(s.Spec.Extensions, gardencorev1beta1.Extension{Type: "shoot-dns-service"})
}

func disabled(s *shoot)   { s.Spec.Extensions[0].Disabled = new(true) }
func hibernated(s *shoot) { s.Spec.Hibernation = &gardencorev1beta1.Hibernation{Enabled: new(true)} }
func onAWS(s *shoot)      { s.Spec.Provider.Type = "aws" }
func workerless(s *shoot) { s.Spec.Provider.Workers = nil }

// verdict lists the fields that a response names, those of the first entry's ShootConfig without the path to it.
type verdict struct{ Refused, Warned []string }

var passes = verdict{}

func refuses(fields ...string) verdict { return verdict{Refused: fields} }
func warns(fields ...string) verdict   { return verdict{Warned: fields} }

func verdictOn(old, shoot *shoot) (v verdict) {
	GinkgoHelper()
	short := func(field string) string { return strings.TrimPrefix(field, "spec.extensions[0].providerConfig.") }

	response := handle(requestFor(old, shoot))
	if !response.Allowed {
		Expect(response.Result.Details.Causes).NotTo(BeEmpty())
		for _, cause := range response.Result.Details.Causes {
			v.Refused = append(v.Refused, short(cause.Field))
		}
	}
	for _, warning := range response.Warnings {
		v.Warned = append(v.Warned, short(strings.Split(warning, ": ")[1]))
	}
	return v
}

func requestFor(old, shoot *shoot) admissionv1.AdmissionRequest {
	GinkgoHelper()
	request := admissionv1.AdmissionRequest{Operation: admissionv1.Create, Object: encode(shoot)}
	if old != nil {
		request.Operation, request.OldObject = admissionv1.Update, encode(old)
	}
	return request
}

func encode(shoot *shoot) runtime.RawExtension {
	GinkgoHelper()
	data, err := json.Marshal(shoot)
	Expect(err).NotTo(HaveOccurred())
	return runtime.RawExtension{Raw: data}
}

func handle(request admissionv1.AdmissionRequest) webhook.Response {
	return admission.NewHandler(operator).Handle(context.Background(), webhook.Request{AdmissionRequest: request})
}
