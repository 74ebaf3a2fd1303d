package chart_test

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/gardener/gardener/pkg/api/core/validation"
	"github.com/gardener/gardener/pkg/apis/core"
	coreinstall "github.com/gardener/gardener/pkg/apis/core/install"
	gardencorev1 "github.com/gardener/gardener/pkg/apis/core/v1"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	operatorv1alpha1 "github.com/gardener/gardener/pkg/apis/operator/v1alpha1"
	"github.com/gardener/gardener/pkg/chartrenderer"
	"github.com/gardener/gardener/pkg/utils/gardener/operator"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// internal returns what gardener-apiserver validates: the object with its defaults, in the internal version.
func internal[T any](object runtime.Object) *T {
	GinkgoHelper()
	scheme := runtime.NewScheme()
	coreinstall.Install(scheme)
	object = object.DeepCopyObject()
	scheme.Default(object)
	converted := new(T)
	Expect(scheme.Convert(object, converted, nil)).To(Succeed())
	return converted
}

func parse[T any](manifest string) *T {
	GinkgoHelper()
	object := new(T)
	Expect(yaml.UnmarshalStrict([]byte(manifest), object)).To(Succeed())
	return object
}

func readRegistration(folder string) (*gardencorev1beta1.ControllerRegistration, *gardencorev1.ControllerDeployment) {
	GinkgoHelper()
	deployment, registration, _ := strings.Cut(read("example/registration/"+folder+"/controller-registration.yaml"), "\n---\n")
	return parse[gardencorev1beta1.ControllerRegistration](registration), parse[gardencorev1.ControllerDeployment](deployment)
}

var _ = DescribeTableSubtree("The registration", func(folder, mode string, primaryFor ...string) {
	var (
		extensionFile = "example/registration/" + folder + "/extension.yaml"
		extension     *operatorv1alpha1.Extension
		registration  *gardencorev1beta1.ControllerRegistration
		deployment    *gardencorev1.ControllerDeployment
	)
	BeforeEach(func() {
		extension = parse[operatorv1alpha1.Extension](read(extensionFile))
		registration, deployment = readRegistration(folder)
	})

	It("passes gardener-apiserver's validation", func() {
		Expect(validation.ValidateControllerRegistration(internal[core.ControllerRegistration](registration))).To(BeEmpty())
		Expect(validation.ValidateControllerDeployment(internal[core.ControllerDeployment](deployment))).To(BeEmpty())
	})

	It("claims the mode's resources, and reconciles Windows after the workers", func() {
		var claimed []string
		for _, resource := range internal[core.ControllerRegistration](registration).Spec.Resources {
			Expect(resource.Primary).To(HaveValue(BeTrue()))
			Expect(resource.AutoEnable).To(BeEmpty())
			claimed = append(claimed, resource.Kind+"/"+resource.Type)
		}
		Expect(claimed).To(Equal(primaryFor))
		Expect(registration.Spec.Resources[len(claimed)-1].Lifecycle).To(Equal(&gardencorev1beta1.ControllerResourceLifecycle{
			Reconcile: new(gardencorev1beta1.AfterWorker), Delete: new(gardencorev1beta1.BeforeKubeAPIServer), Migrate: new(gardencorev1beta1.BeforeKubeAPIServer),
		}))
	})

	It("holds a chart that gardenlet's renderer turns into the same objects as Helm", func() {
		text := string(Must(yaml.JSONToYAML(deployment.Helm.Values.Raw))) + fromGardenlet
		values := parse[map[string]any](text)
		Expect(*values).To(HaveKeyWithValue("mode", mode))
		renderer := Must(chartrenderer.NewForConfig(seed.Config))
		rendered := Must(renderer.RenderArchive(deployment.Helm.RawChart, registration.Name, namespace, values))
		Expect(sandbox.Decode(rendered.Manifest())).To(ConsistOf(render(text)))

		(*values)["node"] = mode
		Expect(renderer.RenderArchive(deployment.Helm.RawChart, registration.Name, namespace, values)).Error().To(MatchError(ContainSubstring("'node' not allowed")))
	})

	Describe("for gardener-operator", func() {
		It("passes the CRD's validation", func(ctx context.Context) {
			crd := Must(sandbox.ReadFile(filepath.Join(Must(sb.GardenerDir(ctx)), "example/operator/10-crd-operator.gardener.cloud_extensions.yaml")))
			Expect(seed.InstallCRDs(ctx, only[*apiextensionsv1.CustomResourceDefinition](crd))).To(Succeed())

			manifest := Must(sandbox.ReadFile(inProject(extensionFile)))[0]
			Expect(seed.Client.Create(ctx, manifest, client.DryRunAll, client.FieldValidation("Strict"))).To(Succeed())
		})

		It("has values that both admission charts accept", func() {
			values := string(extension.Spec.Deployment.AdmissionDeployment.Values.Raw)
			Expect(template(name+"-admission-runtime", values)).To(ContainSubstring("--mode=" + mode))
			Expect(template(name+"-admission-virtual-garden", values)).To(ContainSubstring("kind: ClusterRole"))
		})

		// ValidateExtension consists of these checks, but its package would bring in most of Gardener's components.
		It("becomes the same, valid registration", func() {
			derivedRegistration, derivedDeployment := operator.ControllerRegistrationForExtension(extension)
			Expect(derivedRegistration.ObjectMeta).To(Equal(registration.ObjectMeta))
			Expect(derivedRegistration.Spec).To(Equal(registration.Spec))
			Expect(derivedDeployment.Helm.Values.Raw).To(MatchJSON(deployment.Helm.Values.Raw))
			Expect(validation.ValidateControllerDeployment(internal[core.ControllerDeployment](derivedDeployment))).To(BeEmpty())

			admission := extension.Spec.Deployment.AdmissionDeployment
			Expect(validation.ValidateValuesTemplates(admission.Values.Raw, nil, field.NewPath("values"))).To(BeEmpty())
			for _, chart := range []*operatorv1alpha1.DeploymentSpec{admission.RuntimeCluster, admission.VirtualCluster} {
				repository := &core.OCIRepository{}
				Expect(gardencorev1.Convert_v1_OCIRepository_To_core_OCIRepository(chart.Helm.OCIRepository, repository, nil)).To(Succeed())
				Expect(validation.ValidateOCIRepository(repository, field.NewPath("ociRepository"))).To(BeEmpty())
			}
		})
	})
},
	Entry("as an add-on", "add-on", "AddOn", "Extension/azure-cloud-provider"),
	Entry("as the owner", "owner", "Owner", "ControlPlane/azure", "Extension/azure-cloud-provider"),
)
