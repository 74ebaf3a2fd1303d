package admission_test

import (
	"strings"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

var _ = Describe("A new Shoot", func() {
	DescribeTable("in owner mode",
		func(shoot *shoot, want verdict) { Expect(verdictOn(nil, shoot)).To(Equal(want)) },

		Entry("no entry", azure("1.34.3", otherEntry), passes),
		Entry("an entry without settings", azure("1.34.3", raw("null")), passes),
		Entry("a disabled entry with wrong settings", azure("1.34.3", settings("typo: 1"), disabled), passes),
		Entry("several problems, all at once",
			azure("1.34.3", settings("cloudControllerManager: {verbosity: 11, version: v1.34.3}, cloudNodeManager: {windows: {mode: Pod}}")),
			refuses("cloudControllerManager.verbosity", "cloudNodeManager.windows.mode", "cloudControllerManager.version")),
		Entry("the entry in second place", azure("1.34.3", otherEntry, settings("typo: 1")), refuses("spec.extensions[1].providerConfig.typo")),
		Entry("settings that are no block", azure("1.34.3", raw(`"HostProcess"`)),
			refuses("spec.extensions[0].providerConfig", "apiVersion", "kind")),
		Entry("a Windows mode that the release lacks", azure("1.22.4", settings("cloudNodeManager: {windows: {mode: Service}}")),
			refuses("cloudNodeManager.windows.mode")),
		Entry("an allowed pin", azure("1.34.3", pin("v1.34.2")), passes),
		Entry("a pin that is not allowed", azure("1.34.3", pin("v1.34.3")), refuses("cloudControllerManager.version")),
		Entry("a pin whose image is denied", azure("1.34.3", pin("v1.34.5")), refuses("cloudControllerManager.version")),
		Entry("a pin for another minor", azure("1.34.3", pin("v1.33.2")), refuses("cloudControllerManager.version")),
		Entry("an image for a pin", azure("1.34.3", pin("'registry.example.com/ccm:v1.34.2'")), refuses("cloudControllerManager.version")),
		Entry("no routes without an overlay", azure("1.34.3", settings("cloudControllerManager: {routes: false}")), refuses("cloudControllerManager.routes")),
		Entry("no routes with Cilium's overlay", azure("1.34.3", settings("cloudControllerManager: {routes: false}"), func(s *shoot) {
			s.Spec.Networking = &gardencorev1beta1.Networking{Type: new("cilium"), ProviderConfig: &runtime.RawExtension{Raw: []byte(`{"overlay": {"enabled": true}}`)}}
		}), passes),
		Entry("tags and a default class", azure("1.34.3", settings("tags: {cost-center: '42'}, storage: {defaultClass: files}")), passes),
		Entry("a wrong tag and an unknown class", azure("1.34.3", settings("tags: {a/b: c}, storage: {defaultClass: fast}")), refuses(`tags["a/b"]`, "storage.defaultClass")),
		Entry("a version without images", azure("1.99.0", settings("")), refuses("spec.kubernetes.version")),
		Entry("a version without images, and no entry", azure("1.99.0"), warns("spec.kubernetes.version")),
		Entry("a gate that the release has", azure("1.34.3", gates("WatchList")), passes),
		Entry("a gate that it lacks", azure("1.34.3", settings(""), gates("RotateKubeletServerCertificate")), refuses(featureGates)),
		Entry("a gate that it lacks, and no entry", azure("1.34.3", gates("RotateKubeletServerCertificate")), refuses(featureGates)),
		Entry("an empty windows block", azure("1.34.3", settings("cloudNodeManager: {windows: }")), warns("cloudNodeManager.windows")),
		Entry("another provider", azure("1.34.3", settings(""), onAWS), refuses("spec.extensions[0].type")),
		Entry("another provider, and no entry", azure("1.99.0", onAWS), passes),
		Entry("no workers", azure("1.34.3", settings(""), workerless), refuses("spec.extensions[0].type")),
		Entry("no workers, and no entry", azure("1.38.0", workerless), passes),
	)

	DescribeTable("in add-on mode",
		func(shoot *shoot, want verdict) {
			operator.AddOn = true
			Expect(verdictOn(nil, shoot)).To(Equal(want))
		},

		Entry("Windows", azure("1.36.0", settings("cloudNodeManager: {verbosity: 4, windows: {mode: HostProcess}}")), passes),
		Entry("Windows, with all that will go wrong", azure("1.34.3", settings("cloudNodeManager: {windows: {mode: Service}}"), func(s *shoot) {
			s.Spec.Hibernation = &gardencorev1beta1.Hibernation{Schedules: []gardencorev1beta1.HibernationSchedule{{Start: new("0 20 * * *")}}}
		}), warns("spec.kubernetes", "spec.hibernation.schedules")),
		Entry("a pin", azure("1.34.3", pin("v1.34.2")), refuses("cloudControllerManager")),
		Entry("settings for Linux nodes", azure("1.34.3", settings("cloudNodeManager: {verbosity: 4}")), refuses("cloudNodeManager")),
		Entry("a version that only the owner needs images for", azure("1.99.0", settings("")), passes),
	)

	It("gets few and short warnings, however much looks wrong", func() {
		misspelt := azure("1.34.3")
		for range 500 {
			settings("")(misspelt)
		}
		for i := range misspelt.Spec.Extensions {
			misspelt.Spec.Extensions[i].Type = strings.Repeat("x", 2000)
		}

		warnings := handle(requestFor(nil, misspelt)).Warnings

		Expect(len(strings.Join(warnings, ""))).To(BeNumerically("<", 11_000))
		Expect(warnings).To(ContainElements(HaveSuffix(`Did you mean "azure-cloud-provider"?`), HaveSuffix("490 more warnings are not shown (500 in all).")))
	})

	It("passes with a warning if it cannot be read", func() {
		response := handle(admissionv1.AdmissionRequest{Operation: admissionv1.Create, Object: runtime.RawExtension{Raw: []byte(`{"spec": 1}`)}})

		Expect(response.Allowed).To(BeTrue())
		Expect(response.Warnings).To(ConsistOf(HavePrefix("azure-cloud-provider: the Shoot was not checked")))
	})
})
