package plan_test

import (
	"bytes"
	"fmt"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	securityconstants "github.com/gardener/gardener/pkg/apis/security/v1alpha1/constants"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imagestest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan/placeholder"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

var _ = Describe("For", func() {
	const annotation = "azure.provider.extensions.gardener.cloud/"
	var input plan.Input

	raw := func(json string) *runtime.RawExtension { return &runtime.RawExtension{Raw: []byte(json)} }
	editStatus := func(old, replacement string) {
		status := input.ControlPlane.Spec.InfrastructureProviderStatus
		status.Raw = bytes.Replace(status.Raw, []byte(old), []byte(replacement), 1)
	}
	planned := func() *plan.Plan {
		GinkgoHelper()
		p, err := plan.For(operator, input)
		Expect(err).NotTo(HaveOccurred())
		return p
	}

	BeforeEach(func() {
		var err error
		input, err = placeholder.Input(newShoot("1.33.4", `"cloudControllerManager": {"nodeNotFoundGracePeriod": "5m"}`))
		Expect(err).NotTo(HaveOccurred())
	})

	It("carries the grace period into the cloud config", func() {
		Expect(planned().Cloud.NodeNotFoundGraceSeconds).To(Equal(300))
	})

	It("sends the owner to the operator where an overwrite keeps workload identity from a shoot that is new enough", func() {
		overwrite("name: cloud-controller-manager, tag: v1.27.21, targetVersion: 1.28.x")
		input.Shoot.Spec.Kubernetes.Version, input.Shoot.Spec.Extensions = "1.28.4", nil
		input.Credentials.Labels = map[string]string{securityconstants.LabelPurpose: securityconstants.LabelPurposeWorkloadIdentityTokenRequestor}

		Expect(plan.For(operator, input)).Error().To(MatchError(ContainSubstring(
			"workload identity needs a newer release, because cloud-controller-manager v1.27.21 cannot use it. Ask the operator for a newer image, or bind")))
	})

	DescribeTable("warns of an annotation that the release of a CSI image cannot honour", func(entry, name, value string) {
		input.Shoot.Annotations = map[string]string{annotation + name: value}
		Expect(planned().Warnings).To(BeEmpty())

		overwrite(entry)
		Expect(planned().Warnings.Texts()).To(ConsistOf(ContainSubstring(name + "]: has no effect on ")))
		input.Shoot.Annotations = nil
		Expect(planned().Warnings).To(BeEmpty())
	},
		Entry(nil, "name: csi-driver-disk, tag: v1.33.3", "convert-rw-caching-mode-for-intree-pv", "true"),
		Entry(nil, "name: csi-driver-disk, tag: v1.29.1", "reserved-data-disk-slot-num", "2"),
		Entry(nil, "name: csi-resizer, tag: v2.2.1", "enable-volume-attributes-class", "true"),
		Entry(nil, "name: csi-provisioner, tag: v6.3.0", "enable-volume-attributes-class", "true"),
	)

	It("accepts fields that provider-azure has added since", func() {
		editStatus("{", `{"future": {"field": 1},`)
		input.ControlPlane.Spec.ProviderConfig = raw(`{"future": true, "cloudControllerManager": {"featureGates": {"AllAlpha": true}}}`)
		Expect(planned().FeatureGates).To(Equal(map[string]bool{"AllAlpha": true}))
	})

	It("routes to every pod network", func() {
		input.Shoot.Spec.Networking.Pods = new("100.96.0.0/11")
		input.Shoot.Status.Networking = &gardencorev1beta1.NetworkingStatus{Pods: []string{"100.96.0.0/11", "2001:db8::/56"}}
		Expect(planned()).To(And(HaveField("Routes", plan.RoutesOn), HaveField("PodNetworks", []string{"100.96.0.0/11", "2001:db8::/56"})))
	})

	DescribeTable("turns routes off only with Cilium's overlay",
		func(network string, overlay bool, setting *bool, ranWithout bool, expected plan.Routes) {
			input.Shoot.Spec.Networking.Type = &network
			input.Shoot.Spec.Networking.ProviderConfig = raw(fmt.Sprintf(`{"overlay": {"enabled": %t}}`, overlay))
			input.Shoot.Spec.Extensions = []gardencorev1beta1.Extension{
				placeholder.Entry(shootv1alpha1.ShootConfig{CloudControllerManager: &shootv1alpha1.CloudControllerManager{Routes: setting}}),
			}
			input.RanWithoutRoutes = ranWithout

			p, err := plan.For(operator, input)
			if expected == "" {
				Expect(err).To(MatchError(HavePrefix("spec.extensions[0].providerConfig.cloudControllerManager.routes: false needs Cilium's overlay")))
				return
			}
			Expect(err).NotTo(HaveOccurred())
			Expect(p.Routes).To(Equal(expected))
			if expected == plan.RoutesResumed || expected == plan.RoutesLapsed {
				Expect(p.Warnings.Texts()).To(ConsistOf(ContainSubstring("routes to the pods are on again")))
			} else {
				Expect(p.Warnings).To(BeEmpty())
			}
		},
		Entry("not by itself", "cilium", true, nil, false, plan.RoutesOn),
		Entry("not for Calico's", "calico", true, nil, false, plan.RoutesOn),
		Entry("when the owner says so", "cilium", true, new(false), false, plan.RoutesOff),
		Entry("and refuses that with Calico's", "calico", true, new(false), false, plan.Routes("")),
		Entry("and refuses that without an overlay", "cilium", false, new(false), false, plan.Routes("")),
		Entry("and keeps them off", "cilium", true, nil, true, plan.RoutesOff),
		Entry("until the owner asks for them", "cilium", true, new(true), true, plan.RoutesOn),
		Entry("or the overlay is gone", "cilium", false, nil, true, plan.RoutesResumed),
		Entry("whatever the setting says then", "cilium", false, new(false), true, plan.RoutesLapsed),
		Entry("and turns them on where Calico has gone without", "calico", true, nil, true, plan.RoutesResumed),
	)

	DescribeTable("gives kubelets the registry's identity only while all of them can start with it",
		func(controlPlane string, pools []string, given bool) {
			editStatus("{", `{"identity": {"clientID": "puller", "acrAccess": true},`)
			input.Shoot.Spec.Kubernetes.Version, input.Shoot.Spec.Provider.Workers, input.Shoot.Spec.Extensions = controlPlane, nil, nil
			for _, version := range pools {
				pool := gardencorev1beta1.Worker{Name: "pool"}
				if version != "" {
					pool.Kubernetes = &gardencorev1beta1.WorkerKubernetes{Version: &version}
				}
				input.Shoot.Spec.Provider.Workers = append(input.Shoot.Spec.Provider.Workers, pool)
			}

			if given {
				Expect(planned()).To(And(HaveField("RegistryIdentity", "puller"), HaveField("Advice", BeEmpty())))
			} else {
				Expect(planned()).To(And(HaveField("RegistryIdentity", ""), HaveField("Advice", ConsistOf(ContainSubstring("acrAccess: has no effect")))))
			}
		},
		Entry(nil, "1.29.9", []string{""}, true),
		Entry(nil, "1.30.0", []string{""}, false),
		Entry(nil, "1.31.4", []string{"1.29.9", "1.29.9"}, true),
		Entry(nil, "1.31.4", []string{"1.29.9", ""}, false),
	)

	It("opens egress only where traffic leaves through the load balancer, and the owner has not opted out", func() {
		Expect(planned().Egress).To(BeTrue())

		input.Shoot.Annotations = map[string]string{annotation + "skip-allow-egress": "true"}
		Expect(planned().Egress).To(BeFalse())

		input.Shoot.Annotations = nil
		editStatus(`"networks":{`, `"networks":{"outboundAccessType":"NATGateway",`)
		Expect(planned().Egress).To(BeFalse())
	})

	It("keeps the effect of provider-azure's storage settings", func() {
		input.ControlPlane.Spec.ProviderConfig = raw(`{"storage": {"managedDefaultStorageClass": false}}`)
		input.Shoot.Annotations = map[string]string{annotation + "volume-attach-limit": "12", annotation + "enable-volume-attributes-class": "true"}
		Expect(planned().Storage).To(Equal(&plan.Storage{DefaultSnapshotClass: true, VolumeAttributesClass: true, VolumeAttachLimit: new(int64(12))}))

		input.Shoot.Spec.Kubernetes.Version = "1.34.3"
		Expect(planned().Storage.VolumeAttributesClass).To(BeFalse())
	})

	DescribeTable("refuses",
		func(spoil func(), message string) {
			spoil()
			Expect(plan.For(operator, input)).Error().To(MatchError(ContainSubstring(message)))
		},
		Entry("a feature gate that would add to the command line", func() {
			input.ControlPlane.Spec.ProviderConfig = raw(`{"cloudControllerManager": {"featureGates": {"A=true,$(B)": true}}}`)
		}, `featureGates: "A=true,$(B)" is not the name of a feature gate`),
		Entry("a feature gate that the release lacks", func() {
			input.ControlPlane.Spec.ProviderConfig = raw(`{"cloudControllerManager": {"featureGates": {"RotateKubeletServerCertificate": true}}}`)
		}, imagestest.CCM("1.33")+` has no feature gate "RotateKubeletServerCertificate"`),
		Entry("an annotation that would add to it too", func() { input.Shoot.Annotations = map[string]string{annotation + "volume-attach-limit": "1 --v=9"} },
			`volume-attach-limit]: "1 --v=9" is not a whole number`),
		Entry("a pod network that is none", func() { input.Shoot.Spec.Networking.Pods = new("pods") }, `spec.networking.pods: "pods" is not a network`),
		Entry("routes with no pod network", func() { input.Shoot.Spec.Networking = nil }, "spec.networking.pods: is missing"),
		Entry("no infrastructure status", func() { input.ControlPlane.Spec.InfrastructureProviderStatus = nil }, "resourceGroup.name: is missing"),
		Entry("an infrastructure status of another shape", func() { editStatus("{", `{"zoned": "yes",`) }, "infrastructureProviderStatus: cannot be read"),
	)

	It("lists every problem at once", func() {
		input.Shoot.Spec.Kubernetes.Version = "1.99.0"
		delete(input.Credentials.Data, "clientID")
		input.ControlPlane.Spec.Region = ""

		_, err := plan.For(operator, input)
		Expect(refusal.Of(err)).To(HaveExactElements(
			HaveField("Reason", refusal.Image), HaveField("Reason", refusal.Credentials), HaveField("Reason", refusal.Infrastructure)))
	})
})
