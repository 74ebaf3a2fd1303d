package providerazure_test

import (
	"bytes"
	"slices"
	"strings"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan/placeholder"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

var _ = Describe("The preview of a takeover", func() {
	var export []byte

	BeforeEach(func() { export = nil })

	add := func(shoot providerazure.Shoot, edit func(*sandbox.Fixture, providerazure.Content)) {
		fixture, content := shoot.Fixture(nil), shoot.Content()
		if edit != nil {
			edit(fixture, content)
		}
		export = slices.Concat(export, providerazure.Stream(fixture.Objects()), providerazure.Stream(content.Export(shoot.Namespace())))
	}
	withOverlay := func(fixture *sandbox.Fixture, _ providerazure.Content) {
		fixture.Shoot.Spec.Networking.Type = new("cilium")
		fixture.Shoot.Spec.Networking.ProviderConfig = &runtime.RawExtension{Raw: []byte(`{"overlay": {"enabled": true}}`)}
	}
	withoutRoutes := func(fixture *sandbox.Fixture, content providerazure.Content) {
		withOverlay(fixture, content)
		fixture.Shoot.Spec.Extensions = []gardencorev1beta1.Extension{
			placeholder.Entry(shootv1alpha1.ShootConfig{CloudControllerManager: &shootv1alpha1.CloudControllerManager{Routes: new(false)}}),
		}
	}
	holding := func(apiVersion, kind, fields string) func(*sandbox.Fixture, providerazure.Content) {
		return func(fixture *sandbox.Fixture, content providerazure.Content) {
			object := providerazure.NewManifest(kind, fixture.Namespace, "new", fields)
			object.SetAPIVersion(apiVersion)
			content[providerazure.ControlPlane] = append(content[providerazure.ControlPlane], object)
		}
	}
	diff := func(args ...string) (code int, lines []string, stderr string) {
		var out, errOut strings.Builder
		code = ccmctl.Main(append([]string{"diff", "-f", "-", "--overwrite=testdata/sidecars.yaml"}, args...), bytes.NewReader(export), &out, &errOut)
		for line := range strings.Lines(out.String()) {
			lines = append(lines, strings.Join(strings.Fields(line), " "))
		}
		return code, lines, errOut.String()
	}
	const diskHeld = `on mcr\S+/azuredisk-csi:v1.34.4 instead of mcr\S+/azuredisk-csi:v1\.\S+: `

	It("moves no image, and names each one that the vector would replace later", func() {
		add(providerazure.Shoot{Name: "plain", Version: "1.34.3"}, nil)

		_, lines, _ := diff()

		Expect(lines).To(ContainElement(MatchRegexp("^held: " + diskHeld)))
		Expect(lines).NotTo(ContainElement(Or(HavePrefix("image "), ContainSubstring("livenessprobe"), ContainSubstring("routes"))))
	})

	It("leaves the routes of a shoot with an overlay on", func() {
		add(providerazure.Shoot{Name: "overlay", Version: "1.34.3"}, withOverlay)

		code, lines, _ := diff()

		Expect(code).To(BeZero())
		Expect(lines).NotTo(ContainElement(ContainSubstring("routes")))
	})

	It("says where the owner turns them off", func() {
		add(providerazure.Shoot{Name: "overlay", Version: "1.34.3"}, withoutRoutes)

		_, lines, _ := diff()

		Expect(lines).To(ContainElement("routes turned off"))
	})

	DescribeTable("lets an unknown monitoring object go with a warning, and nothing else",
		func(apiVersion, kind, fields string, passes bool) {
			add(providerazure.Shoot{Name: "newer", Version: "1.34.3"}, holding(apiVersion, kind, fields))
			subject := kind + " shoot--test--newer/new in ManagedResource extension-controlplane-seed "

			code, lines, stderr := diff()

			passed := code == 0
			Expect(passed).To(Equal(passes))
			Expect(strings.Contains(stderr, "Warning: shoot--test--newer: "+subject+"goes with the takeover")).To(Equal(passes))
			Expect(strings.HasPrefix(lines[1], "refused: "+subject+"would be deleted")).To(Equal(!passes))
		},
		Entry(nil, "monitoring.coreos.com/v1", "ServiceMonitor", "spec: {}", true),
		Entry(nil, "monitoring.coreos.com/v1", "PrometheusRule", "spec: {}", true),
		Entry(nil, "v1", "ConfigMap", "metadata: {labels: {dashboard.monitoring.gardener.cloud/shoot: 'true'}}", true),
		Entry(nil, "v1", "ConfigMap", "data: {}", false),
		Entry(nil, "apps/v1", "StatefulSet", "metadata: {labels: {dashboard.monitoring.gardener.cloud/shoot: 'true'}}", false),
		Entry(nil, "monitoring.coreos.com/v1", "Prometheus", "spec: {}", false),
		Entry(nil, "example.com/v1", "ServiceMonitor", "spec: {}", false),
	)

	It("groups a seed by what happens, counts each shoot once, and fails for a refusal", func() {
		add(providerazure.Shoot{Name: "a", Version: "1.34.3"}, holding("apps/v1", "StatefulSet", "spec: {}"))
		add(providerazure.Shoot{Name: "b", Version: "1.34.3"}, holding("apps/v1", "StatefulSet", "spec: {}"))
		add(providerazure.Shoot{Name: "c", Version: "1.35.2"}, holding("monitoring.coreos.com/v1", "ServiceMonitor", "spec: {}"))
		add(providerazure.Shoot{Name: "d", Version: "1.34.3"}, withoutRoutes)

		code, lines, stderr := diff("--summary")

		Expect(lines).To(HaveExactElements(
			"4 shoots: 2 refused, 4 to take over, 4 changed, 4 restarted",
			"SHOOTS KIND WHAT",
			HavePrefix("2 refused StatefulSet NAMESPACE/new in"),
			HavePrefix("1 warning ServiceMonitor NAMESPACE/new in"),
			MatchRegexp("^2 held "+diskHeld),
			MatchRegexp("^2 held .*azurefile-csi"),
			MatchRegexp("^2 held .*csi-resizer"),
			MatchRegexp("^1 held .*controller-manager:v1.34"),
			MatchRegexp("^1 held .*controller-manager:v1.35"),
			MatchRegexp("^1 held .*node-manager:v1.34"),
			MatchRegexp("^1 held .*node-manager:v1.35"),
			"1 routes turned off",
		))
		Expect(code).To(Equal(1))
		Expect(stderr).To(And(ContainSubstring("2 of 4 shoots would be refused"), Not(ContainSubstring("Warning"))))

		_, lines, _ = diff("--summary", "-o", "json")
		Expect(strings.Join(lines, "")).To(ContainSubstring(`{"kind": "routes","text": "turned off","namespaces": ["shoot--test--d"]}`))
	})
})
