package plan_test

import (
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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
		Entry(nil, "1.38.0", `{"mode": "Service"}`, "windows.mode: "),
		Entry(nil, "1.34.3", `{}`, `windows.mode: "" is not a mode`),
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

	Describe("with hostProcess pods", func() {
		var shoot *gardencorev1beta1.Shoot

		BeforeEach(func() { shoot = newShoot("1.34.3", hostProcess) })

		complete := func(internalDomain string) (*plan.Windows, error) {
			return plan.ForWindows(operator, selected(shoot), shoot, internalDomain)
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
