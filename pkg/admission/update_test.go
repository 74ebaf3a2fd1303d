package admission_test

import (
	"fmt"
	"strings"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imagestest"
)

var _ = Describe("An update", func() {
	const (
		verbosity = "cloudControllerManager.verbosity"
		version   = "cloudControllerManager.version"
		mode      = "cloudNodeManager.windows.mode"
		images    = "spec.kubernetes.version"

		tooLoud = "cloudControllerManager: {verbosity: 11}, "
	)
	var (
		wrong       = settings(tooLoud)
		hostProcess = settings("cloudNodeManager: {windows: {mode: HostProcess}}")
		check       = func(old, shoot *shoot, want verdict) { Expect(verdictOn(old, shoot)).To(Equal(want)) }
	)

	DescribeTable("that leaves the entry alone", check,
		Entry("an unrelated edit", azure("1.34.3", wrong), azure("1.34.3", wrong, hibernated), warns(verbosity)),
		Entry("another order of the entries", azure("1.34.3", otherEntry, wrong), azure("1.34.3", wrong, otherEntry), warns(verbosity)),
		Entry("another order of the keys, which shows another problem first",
			azure("1.34.3", raw(`{"kind": 1, "apiVersion": 1}`)), azure("1.34.3", raw(`{"apiVersion": 1.0, "kind": 1}`)),
			warns("apiVersion", "apiVersion", "kind")),
		Entry("a finalizer", azure("1.34.3", wrong), azure("1.34.3", wrong, func(s *shoot) { s.Finalizers = []string{"gardener"} }), passes),
		Entry("a pin whose image the operator denied", azure("1.34.3", pin("v1.34.5")), azure("1.34.3", pin("v1.34.5"), hibernated), warns(version)),
		Entry("a pin that the operator withdrew", azure("1.34.3", pin("v1.34.3")), azure("1.34.3", pin("v1.34.3"), hibernated), warns(version)),
		Entry("an entry on another provider", azure("1.34.3", wrong, onAWS), azure("1.34.3", wrong, onAWS, hibernated), warns("spec.extensions[0].type")),
		Entry("a feature gate that the settings need", azure("1.24.3", hostProcess), azure("1.24.3", hostProcess, func(s *shoot) {
			s.Spec.Kubernetes.KubeAPIServer = &gardencorev1beta1.KubeAPIServerConfig{}
			s.Spec.Kubernetes.KubeAPIServer.FeatureGates = map[string]bool{"WindowsHostProcessContainers": false}
		}), warns(mode)),
	)

	DescribeTable("of the entry", check,
		Entry("added", azure("1.34.3"), azure("1.34.3", wrong), refuses(verbosity)),
		Entry("added to a workerless shoot", azure("1.34.3", workerless), azure("1.34.3", raw("null"), workerless), refuses("spec.extensions[0].type")),
		Entry("added to a shoot without images", azure("1.99.0"), azure("1.99.0", settings("")), warns(images)),
		Entry("enabled", azure("1.34.3", wrong, disabled), azure("1.34.3", wrong), refuses(verbosity)),
		Entry("disabled", azure("1.34.3", wrong), azure("1.34.3", wrong, disabled), passes),
		Entry("removed", azure("1.34.3", wrong), azure("1.34.3"), passes),
		Entry("broken", azure("1.34.3", hostProcess), azure("1.34.3", wrong), refuses(verbosity)),
		Entry("repaired", azure("1.36.0", wrong), azure("1.36.0", hostProcess), passes),
		Entry("a pin set that is not allowed", azure("1.34.3", pin("v1.34.2")), azure("1.34.3", pin("v1.34.3")), refuses(version)),
		Entry("a lapsed pin changed to another", azure("1.34.3", pin("v1.34.3")), azure("1.34.3", pin("v1.33.2")), refuses(version)),
		Entry("a pin set that lacks another setting",
			azure("1.34.3", settings("cloudControllerManager: {nodeNotFoundGracePeriod: 5m}")),
			azure("1.34.3", settings("cloudControllerManager: {nodeNotFoundGracePeriod: 5m, version: v1.34.2}")),
			refuses("cloudControllerManager.nodeNotFoundGracePeriod")),
	)

	DescribeTable("of an entry that already has a problem", check,
		Entry("another setting changed", azure("1.34.3", wrong), azure("1.34.3", settings(tooLoud+"cloudNodeManager: {verbosity: 4}")), warns(verbosity)),
		Entry("another setting changed, and the entry moved",
			azure("1.34.3", otherEntry, wrong), azure("1.34.3", settings(tooLoud+"cloudNodeManager: {verbosity: 4}"), otherEntry), warns(verbosity)),
		Entry("another setting broken", azure("1.34.3", wrong), azure("1.34.3", settings(tooLoud+"cloudNodeManager: {windows: {mode: Pod}}")),
			verdict{Refused: []string{mode}, Warned: []string{verbosity}}),
		Entry("a wrong value changed to another with the same message",
			azure("1.34.3", settings("cloudControllerManager: {verbosity: high}")), azure("1.34.3", settings("cloudControllerManager: {verbosity: low}")),
			refuses(verbosity)),
		Entry("a pin set that is not allowed", azure("1.34.3", wrong), azure("1.34.3", settings("cloudControllerManager: {verbosity: 11, version: v1.34.3}")),
			verdict{Refused: []string{version}, Warned: []string{verbosity}}),
		Entry("the problem repaired beside a lapsed pin",
			azure("1.34.3", settings("cloudControllerManager: {verbosity: 11, version: v1.33.2}")), azure("1.34.3", pin("v1.33.2")), warns(version)),
	)

	DescribeTable("of the feature gates", check,
		Entry("a wrong one added", azure("1.34.3"), azure("1.34.3", gates("Wrong")), refuses(featureGates)),
		Entry("a right one added to a wrong one", azure("1.34.3", gates("Wrong")), azure("1.34.3", gates("Wrong", "WatchList")), warns(featureGates)),
		Entry("one that an upgrade loses", azure("1.25.3", gates("DryRun")), azure("1.34.3", gates("DryRun")), warns(featureGates)),
	)

	It("answers briefly on 10,000 misspelt Windows nodes, and passes as many valid ones", func() {
		withNodes := func(prefix string, options ...option) *shoot {
			nodes := make([]string, 10_000)
			for i := range nodes {
				nodes[i] = fmt.Sprint(prefix, i)
			}
			return azure("1.36.0", append(options, settings("cloudNodeManager: {windows: {mode: Service, nodes: ["+strings.Join(nodes, ",")+"]}}"))...)
		}
		valid, misspelt := withNodes("win"), withNodes("WIN")

		check(azure("1.36.0"), valid, passes)
		Expect(handle(requestFor(valid, misspelt)).Result.Details.Causes).To(And(HaveLen(11), ContainElement(HaveField("Message", ContainSubstring("10000 in all")))))
		Expect(handle(requestFor(misspelt, withNodes("WIN", hibernated))).Warnings).To(HaveLen(11))
	})

	It("warns once of a setting that has no effect", func() {
		empty := settings("cloudNodeManager: {windows: }")
		check(azure("1.34.3"), azure("1.34.3", empty), warns("cloudNodeManager.windows"))
		check(azure("1.34.3", empty), azure("1.34.3", empty, hibernated), passes)
	})

	DescribeTable("of Kubernetes", check,
		Entry("that can be served", azure("1.35.4", hostProcess), azure("1.36.0", hostProcess), passes),
		Entry("that still lacks MutatingAdmissionPolicy", azure("1.33.4", hostProcess), azure("1.34.3", hostProcess), warns("spec.kubernetes")),
		Entry("beyond the vector", azure(imagestest.Lagging+".0", hostProcess), azure(imagestest.Unserved+".0", hostProcess), warns(images, mode)),
		Entry("beyond the vector, with no entry", azure(imagestest.Lagging+".0"), azure(imagestest.Unserved+".0"), warns(images)),
		Entry("away from a pin", azure("1.33.4", pin("v1.33.2")), azure("1.34.3", pin("v1.33.2")), warns(version)),
		Entry("with settings that were wrong before", azure("1.33.4", wrong), azure("1.34.3", wrong), warns(verbosity)),
		Entry("with an edit that suits the old version", azure("1.34.3"), azure(imagestest.Unserved+".0", hostProcess), warns(images, mode)),
		Entry("with a new pin for the old version", azure("1.33.4"), azure("1.34.3", pin("v1.33.2")), warns(version)),
		Entry("with a new pin for the new version", azure("1.33.4", pin("v1.33.2")), azure("1.34.3", pin("v1.34.2")), passes),
		Entry("with a new pin for neither", azure("1.33.4"), azure("1.34.3", pin("v1.35.1")), refuses(version)),
		Entry("with an edit that suits neither", azure("1.33.4"), azure("1.34.3", wrong), refuses(verbosity)),
	)

	It("tells of a lagging image on the upgrade, and not on later edits", func() {
		Expect(handle(requestFor(azure(imagestest.Newest+".0"), azure(imagestest.Lagging+".0"))).Warnings).To(ContainElement(
			MatchRegexp(`^azure-cloud-provider: cloud-controller-manager \S+ was built for Kubernetes %s\.`, imagestest.Newest)))
		Expect(verdictOn(azure(imagestest.Lagging+".0"), azure(imagestest.Lagging+".0", hibernated))).To(Equal(passes))
	})

	It("passes while the shoot is being deleted", func() {
		deleted := func(s *shoot) { s.DeletionTimestamp = new(metav1.Now()) }
		Expect(verdictOn(azure("1.34.3", deleted), azure("1.34.3", wrong, deleted))).To(Equal(passes))
	})

	DescribeTable("passes if it is registered more widely than it asks for",
		func(change func(*admissionv1.AdmissionRequest)) {
			request := requestFor(azure("1.34.3"), azure("1.34.3", wrong))
			change(&request)
			Expect(handle(request).Allowed).To(BeTrue())
		},
		Entry("status", func(request *admissionv1.AdmissionRequest) { request.SubResource = "status" }),
		Entry("deletion", func(request *admissionv1.AdmissionRequest) { request.Operation = admissionv1.Delete }),
	)
})
