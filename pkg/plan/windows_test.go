package plan_test

import (
	"encoding/json"
	"fmt"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imagestest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
)

const hostProcess = `"cloudNodeManager": {"windows": {"mode": "HostProcess"}}`

var _ = Describe("Windows", func() {
	withGate := func(shoot *gardencorev1beta1.Shoot, enabled bool) *gardencorev1beta1.Shoot {
		shoot.Spec.Kubernetes.KubeAPIServer = &gardencorev1beta1.KubeAPIServerConfig{}
		shoot.Spec.Kubernetes.KubeAPIServer.FeatureGates = map[string]bool{"WindowsHostProcessContainers": enabled}
		return shoot
	}

	DescribeTable("is refused on its own, while the rest goes ahead",
		func(version, block, message string) {
			selection := selected(newShoot(version, `"cloudNodeManager": {"windows": `+block+`}`))
			Expect(selection.WindowsRefusal).To(MatchError(ContainSubstring(message)))
			Expect(selection.Windows).To(BeNil())
			Expect(selection.Images).To(And(HaveKey(linux), Not(HaveKey(windows))))
		},
		Entry(nil, "1.21.2", `{"mode": "HostProcess"}`, "windows.mode: HostProcess needs Kubernetes 1.22 or later"),
		Entry(nil, "1.22.4", `{"mode": "HostProcess"}`, "needs the feature gate WindowsHostProcessContainers"),
		Entry(nil, "1.21.2", `{"mode": "Service"}`, "windows.mode: Service needs Kubernetes 1.23 or later, because cloud-node-manager v1.0.5 has no --windows-service flag."),
		Entry(nil, "1.22.4", `{"mode": "Service"}`, "cloud-node-manager v1.1.1 has no --windows-service flag"),
		Entry(nil, imagestest.Lagging+".0", `{"mode": "Service"}`, "windows.mode: "),
		Entry(nil, "1.34.3", `{}`, `windows.mode: is missing. The windows block needs a mode`),
		Entry(nil, "1.34.3", `{"mode": "service"}`, `windows.mode: "service" is not a mode`),
		Entry(nil, "1.34.3", `true`, "cloudNodeManager.windows: has the wrong type (bool). Write a block of settings."),
		Entry(nil, "1.34.3", `{"mode": "Service", "nods": ["a"]}`, `windows.nods: unknown field. Did you mean "nodes"?`),
		Entry(nil, "1.34.3", `{"mode": "Service", "nodes": "a"}`, "windows.nodes: has the wrong type (string). Write a list."),
		Entry(nil, "1.34.3", `{"mode": "Service", "nodes": []}`, "windows.nodes: is empty"),
		Entry(nil, "1.34.3", `{"mode": "Service", "nodes": ["a", "WIN 1"]}`, `windows.nodes[1]: "WIN 1" is not a Node's name`),
		Entry(nil, "1.34.3", `{"mode": "Service", "nodes": ["a", "a"]}`, `windows.nodes[1]: "a" is listed twice`),
		Entry(nil, "1.34.3", `{"mode": "HostProcess", "nodes": ["a"]}`, "windows.nodes: applies to Service mode only"),
	)

	It("follows the API server's feature gate", func() {
		Expect(selected(withGate(newShoot("1.22.4", hostProcess), true)).Images[windows].Tag).To(Equal("v1.1.1"))
		Expect(selected(withGate(newShoot("1.24.3", hostProcess), false)).WindowsRefusal).To(MatchError(ContainSubstring("which is off")))
		Expect(selected(withGate(newShoot("1.21.2", hostProcess), true)).WindowsRefusal).To(HaveOccurred())
	})

	It("takes 10,000 node names, and finds the one that is listed twice", func() {
		var nodes []string
		for i := range 10_000 {
			nodes = append(nodes, fmt.Sprint("win-", i))
		}
		with := func(nodes []string) *plan.Selection {
			list, err := json.Marshal(nodes)
			Expect(err).NotTo(HaveOccurred())
			return selected(newShoot("1.34.3", `"cloudNodeManager": {"windows": {"mode": "Service", "nodes": `+string(list)+`}}`))
		}
		Expect(with(nodes).Windows.Nodes).To(HaveLen(10_000))
		Expect(with(append(nodes, "win-7")).WindowsRefusal).To(MatchError(ContainSubstring(`nodes[10000]: "win-7" is listed twice`)))
	})

	const (
		gate    = "featureGates: {MutatingAdmissionPolicy: true}"
		betaAPI = "runtimeConfig: {admissionregistration.k8s.io/v1beta1: true}"
		setBoth = `set featureGates.MutatingAdmissionPolicy and runtimeConfig["admissionregistration.k8s.io/v1beta1"] to true`
	)
	DescribeTable("gets the policy where the API server has it, and advice elsewhere",
		func(version, apiServer, policyVersion, remedy string) {
			shoot := newShoot(version, hostProcess)
			Expect(yaml.UnmarshalStrict([]byte("{"+apiServer+"}"), &shoot.Spec.Kubernetes.KubeAPIServer)).To(Succeed())
			selection := selected(shoot)
			Expect(selection.Warnings.Texts()).NotTo(ContainElement(ContainSubstring("MutatingAdmissionPolicy")))

			if policyVersion == "" {
				Expect(selection.Advice).To(ConsistOf(And(ContainSubstring("without MutatingAdmissionPolicy"), ContainSubstring(remedy))))
			} else {
				Expect(selection.Advice).To(BeEmpty())
				policyVersion = "admissionregistration.k8s.io/" + policyVersion
			}
			Expect(selection.PlanWindows(plan.Input{Shoot: shoot, InternalDomain: "api"})).To(HaveField("PolicyAPIVersion", policyVersion))
		},
		Entry(nil, "1.33.5", gate+", "+betaAPI, "", "Upgrade to Kubernetes 1.36. Or upgrade to 1.34"),
		Entry(nil, "1.34.3", "", "", setBoth),
		Entry(nil, "1.34.3", gate, "", setBoth),
		Entry(nil, "1.35.0", betaAPI, "", setBoth),
		Entry(nil, "1.34.3", gate+", "+betaAPI, "v1beta1", ""),
		Entry(nil, "1.35.0", "featureGates: {AllBeta: true}, "+betaAPI, "v1beta1", ""),
		Entry(nil, "1.35.0", gate+", runtimeConfig: {admissionregistration.k8s.io/v1beta1/mutatingadmissionpolicies: true}", "", setBoth),
		Entry(nil, "1.35.0", gate+", runtimeConfig: {admissionregistration.k8s.io/v1beta1/mutatingadmissionpolicies: true, "+
			"admissionregistration.k8s.io/v1beta1/mutatingadmissionpolicybindings: true}", "v1beta1", ""),
		Entry(nil, "1.36.0", "", "v1", ""),
		Entry(nil, "1.36.0", gate+", "+betaAPI, "v1", ""),
		Entry(nil, "1.36.0", "featureGates: {MutatingAdmissionPolicy: false}", "", "remove what turns MutatingAdmissionPolicy off"),
		Entry(nil, "1.37.0", "admissionPlugins: [{name: MutatingAdmissionPolicy, disabled: true}]", "", "remove what turns MutatingAdmissionPolicy off"),
	)

	DescribeTable("advises against a schedule that hibernates",
		func(fields string, schedule gardencorev1beta1.HibernationSchedule, advice OmegaMatcher) {
			shoot := newShoot("1.36.0", fields)
			shoot.Spec.Hibernation = &gardencorev1beta1.Hibernation{Schedules: []gardencorev1beta1.HibernationSchedule{schedule}}
			Expect(selected(shoot)).To(And(HaveField("Advice", advice), HaveField("Warnings", BeEmpty())))
		},
		Entry("with Windows", hostProcess, gardencorev1beta1.HibernationSchedule{Start: new("0 20 * * *")}, ConsistOf(HavePrefix("spec.hibernation.schedules: "))),
		Entry("not if it only wakes the shoot", hostProcess, gardencorev1beta1.HibernationSchedule{End: new("0 6 * * *")}, BeEmpty()),
		Entry("not without Windows", "", gardencorev1beta1.HibernationSchedule{Start: new("0 20 * * *")}, BeEmpty()),
	)

	Describe("with hostProcess pods", func() {
		var shoot *gardencorev1beta1.Shoot

		BeforeEach(func() { shoot = newShoot("1.34.3", hostProcess) })

		complete := func(internalDomain string) (*plan.Windows, error) {
			return selected(shoot).PlanWindows(plan.Input{Shoot: shoot, InternalDomain: internalDomain})
		}

		It("prefers the most internal name of the API server that is known", func() {
			Expect(complete("")).Error().To(MatchError(ContainSubstring("status.advertisedAddresses: holds no https address")))

			shoot.Spec.DNS = &gardencorev1beta1.DNS{Domain: new("dev.example.com")}
			Expect(complete("")).To(HaveField("APIServer", "https://api.dev.example.com"))
			Expect(complete("record.example.com")).To(HaveField("APIServer", "https://record.example.com"))

			for _, name := range []string{"unmanaged", "external", "internal"} {
				shoot.Status.AdvertisedAddresses = append(shoot.Status.AdvertisedAddresses, gardencorev1beta1.ShootAdvertisedAddress{Name: name, URL: "https://" + name})
				Expect(complete("record.example.com")).To(HaveField("APIServer", "https://"+name))
			}
		})

		It("notes each step of a rotation", func() {
			started := new(metav1.Unix(1800000000, 0))
			shoot.Status.Credentials = &gardencorev1beta1.ShootCredentials{Rotation: &gardencorev1beta1.ShootCredentialsRotation{
				CertificateAuthorities: &gardencorev1beta1.CARotation{Phase: "Prepared", LastInitiationTime: started},
				ServiceAccountKey:      &gardencorev1beta1.ServiceAccountKeyRotation{Phase: "Preparing", LastInitiationTime: started},
			}}
			Expect(complete("api")).To(HaveField("Rotation", "ca 2027-01-15T08:00:00Z Prepared, signing-key 2027-01-15T08:00:00Z Preparing"))
		})
	})
})
