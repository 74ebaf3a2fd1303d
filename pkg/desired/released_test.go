package desired_test

import (
	"context"
	"encoding/json"
	"os"
	"strings"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	configv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/config/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/seed/reader"
)

// releasedFolder holds what the released program wrote to a real API server, with the config and the overwrite there.
// Keys and tokens are left out.
const releasedFolder = "testdata/released/"

// releasedState returns what a reconcile reads of one of those shoots.
func releasedState(name string, addOn bool) desired.State {
	GinkgoHelper()
	operator, err := plan.LoadOperator(releasedFolder+"config.yaml", releasedFolder+"overwrite.yaml")
	Expect(err).NotTo(HaveOccurred())
	operator.AddOn = addOn
	occasion := reader.Occasion{Operator: operator, Operation: lifecycle.Reconcile, Requested: true}
	from := source{Stored: managedresource.Stored{Resources: map[string]*resourcesv1alpha1.ManagedResource{}, Secrets: map[string]*corev1.Secret{}}}

	content, err := os.ReadFile(releasedFolder + name + ".shoot.yaml")
	Expect(err).NotTo(HaveOccurred())
	for document := range strings.SplitSeq(string(content), "\n---\n") {
		var object metav1.PartialObjectMetadata
		Expect(yaml.Unmarshal([]byte(document), &object)).To(Succeed())
		switch object.Kind {
		case "Cluster":
			occasion.Shoot = parseReleased[gardencorev1beta1.Shoot](string(parseReleased[extensionsv1alpha1.Cluster](document).Spec.Shoot.Raw))
			occasion.ClusterAnnotations = object.Annotations
		case "ControlPlane":
			if controlPlane := parseReleased[extensionsv1alpha1.ControlPlane](document); !addOn {
				occasion.Resource = controlPlane
			}
		case "Extension":
			if extension := parseReleased[extensionsv1alpha1.Extension](document); addOn {
				occasion.Resource = extension
			}
		case "ManagedResource":
			from.Resources[object.Name] = parseReleased[resourcesv1alpha1.ManagedResource](document)
		case "Secret":
			from.Secrets[object.Name] = parseReleased[corev1.Secret](document)
		}
	}
	from.credentials = from.Secrets["cloudprovider"]
	occasion.Costly = desired.Assume(func() string { return desired.DeployedCertificate(from.Stored) })

	state := must(reader.Read(context.Background(), from, occasion))
	Expect(json.Marshal(state.Status)).To(MatchJSON(occasion.Resource.GetExtensionStatus().GetProviderStatus().Raw))
	return state
}

func parseReleased[T any](document string) *T {
	GinkgoHelper()
	object := new(T)
	Expect(yaml.UnmarshalStrict([]byte(document), object)).To(Succeed())
	return object
}

// runningPart returns, as JSON, the part of an object that running programs depend on: a workload's spec, or the data
// of a ConfigMap or Secret. The agents' record is such data.
func runningPart(object component.Object) string {
	GinkgoHelper()
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	Expect(err).NotTo(HaveOccurred())
	if kind := managedresource.IDOf(object).Kind; kind == "Deployment" || kind == "DaemonSet" {
		return string(must(json.Marshal(fields["spec"])))
	}
	return string(must(json.Marshal([]any{fields["data"], fields["stringData"]})))
}

// withStorage lists what restarts from Kubernetes 1.32 on even without a new image, because the storage drivers and the cloud config have changed.
var withStorage = []string{
	"cloud-controller-manager", "csi-driver-controller-disk", "csi-driver-controller-file",
	"csi-driver-node-disk", "csi-driver-node-file", "cloud-provider-disk-config", // the last is what the disk driver reads
}

var _ = DescribeTableSubtree("A shoot that the release has reconciled", func(name string, addOn bool, restarts []string) {
	DescribeTable("loses nothing, and restarts only for a new image or for a reason that the changelog gives", func(rollouts *configv1alpha1.Rollout) {
		state := releasedState(name, addOn)
		state.Operator.Config.Rollout = rollouts
		outcome := must(desired.Decide(state))

		Expect(outcome.Refusal).To(BeEmpty())
		Expect(outcome.WindowsRefusal).To(BeEmpty())
		Expect(outcome.Remove).To(BeEmpty())
		Expect(outcome.Revoke).To(BeEmpty())
		Expect(outcome).To(And(HaveField("Guarded", BeNil()), HaveField("Purge", false)))
		Expect(outcome.Status.WindowsMode).To(Equal(state.Status.WindowsMode))
		Expect(outcome.Status.Images).To(HaveLen(len(state.Status.Images)))

		var moves []string
		for name, image := range state.Status.Images {
			moves = append(moves, image.Image+`"`, outcome.Status.Images[name].Image+`"`, image.Image+`\"`, outcome.Status.Images[name].Image+`\"`)
		}
		withNewImages := strings.NewReplacer(moves...)

		var restarted []string
		for resourceName, resource := range state.Resources {
			if len(resource.Spec.SecretRefs) == 0 {
				continue
			}
			stored, err := managedresource.Editable(state.SecretsOf(resource)...)
			Expect(err).NotTo(HaveOccurred())
			var write desired.Write
			Expect(outcome.Write).To(ContainElement(HaveField("Name", resourceName), &write))

			written := map[managedresource.ID]component.Object{}
			for _, object := range write.Content() {
				written[managedresource.IDOf(object)] = object
			}
			for _, object := range stored {
				id := managedresource.IDOf(object)
				if strings.HasPrefix(id.Name, "cloud-provider-config-") && len(restarts) > 0 {
					continue // named after its content, so a new one takes its place in the pods that restart
				}
				if id.Name == "kubelet-acr-config" {
					Expect(outcome.Status.Advice).To(ContainElement(ContainSubstring("acrAccess: has no effect")))
					continue // this shoot's kubelets cannot start with it
				}
				Expect(written[id]).NotTo(BeNil(), "%v is gone from %s", id, resourceName)
				if deployment, ok := written[id].(*appsv1.Deployment); ok {
					Expect(object).To(HaveField("Spec.Replicas", deployment.Spec.Replicas))
				}
				if withNewImages.Replace(runningPart(object)) != runningPart(written[id]) {
					restarted = append(restarted, object.GetName())
				}
			}
		}
		Expect(restarted).To(ConsistOf(restarts))
	},
		Entry("without a rollout block", nil),
		Entry("with one", &configv1alpha1.Rollout{}),
	)
},
	Entry("on the in-tree fork", "in-tree", false, nil),
	Entry("with a pin, further settings and hostProcess pods", "settings", false, nil),
	Entry("with storage, workload identity and the Windows service", "storage", false, withStorage),
	Entry("and hibernated", "asleep", false, withStorage),
	Entry("as an add-on", "add-on", true, nil),
)
