package ccmctl_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var _ = Describe("ccmctl render", func() {
	const (
		linuxShoot   = "../../example/shoots/linux-1-21.yaml"
		windowsShoot = "../../example/shoots/windows-1-34.yaml"
	)

	type rendered struct {
		ManagedResources []struct {
			Name    string `json:"name"`
			Objects []struct {
				metav1.TypeMeta
				Data map[string]string `json:"data"`
			} `json:"objects"`
		} `json:"managedResources"`
	}
	render := func(args ...string) (result rendered) {
		GinkgoHelper()
		ccmctl(append([]string{"render", "-o", "json"}, args...)...).decode(&result)
		return result
	}
	cloudConfig := func(result rendered) string {
		GinkgoHelper()
		config, err := base64.StdEncoding.DecodeString(result.ManagedResources[0].Objects[0].Data["cloudprovider.conf"])
		Expect(err).NotTo(HaveOccurred())
		return string(config)
	}
	bareShoot := func(version, settings string) string {
		return tempFile("shoot.yaml", `
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {name: dev, namespace: garden-team}
spec:
  kubernetes: {version: `+version+`}
  extensions:
  - type: azure-cloud-provider
    providerConfig: {apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1, kind: ShootConfig, `+settings+`}
`)
	}
	const hostProcess = "cloudNodeManager: {windows: {mode: HostProcess}}"

	It("groups typed objects by ManagedResource", func() {
		resources := render("-f", windowsShoot).ManagedResources
		Expect(resources).To(HaveLen(6))
		Expect(resources[5].Name).To(Equal("extension-azure-cloud-provider-windows"))
		Expect(resources[5].Objects).To(ContainElement(HaveField("TypeMeta", metav1.TypeMeta{APIVersion: "apps/v1", Kind: "DaemonSet"})))
	})

	It("prints manifests by default, from stdin as from a file", func() {
		input, err := os.ReadFile(linuxShoot)
		Expect(err).NotTo(HaveOccurred())

		fromStdin := ccmctlWithStdin(string(input), "render", "-f", "-")
		Expect(fromStdin).To(Equal(ccmctl("render", "-f", linuxShoot)))
		Expect(fromStdin.lines()).To(ContainElements("# ManagedResource: extension-controlplane-seed",
			"image: mcr.microsoft.com/oss/kubernetes/azure-cloud-controller-manager:v1.0.5"))
	})

	It("masks the credentials unless asked for them", func() {
		Expect(cloudConfig(render("-f", linuxShoot))).To(ContainSubstring(`"aadClientSecret": "REDACTED"`))
		Expect(cloudConfig(render("-f", linuxShoot, "--show-secrets"))).To(And(ContainSubstring("aadClientSecret"), Not(ContainSubstring("REDACTED"))))
	})

	It("marks what it made up for a Shoot alone", func() {
		shoot := bareShoot("1.30", hostProcess)
		Expect(cloudConfig(render("-f", shoot))).To(ContainSubstring(`"resourceGroup": "PLACEHOLDER"`))

		result := ccmctl("render", "-f", shoot)
		Expect(result.Stderr).To(HavePrefix("Warning: the input is a Shoot alone"))
		Expect(result.Stdout).To(And(ContainSubstring("--cluster-name=shoot--team--dev"), ContainSubstring(":v1.30.15-windows-hpc-1")))
	})

	It("prints the same text on every run", func() {
		first := ccmctl("render", "-f", windowsShoot)
		Expect(ccmctl("render", "-f", windowsShoot)).To(Equal(first))
	})

	Describe("of a Shoot alone", func() {
		const (
			workers = "workers: [{name: a}]"
			entry   = "extensions: [{type: azure-cloud-provider, providerConfig: {apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1, kind: ShootConfig, %s}}]"
			shoot   = "apiVersion: core.gardener.cloud/v1beta1\nkind: Shoot\nmetadata: {name: dev, namespace: garden-team}\nspec:\n" +
				"  kubernetes: {version: 1.34.3}\n  provider: {type: azure, " + workers + "}\n  " + entry
		)
		renderWith := func(settings string, replacements ...string) outcome {
			return ccmctlWithStdin(strings.NewReplacer(replacements...).Replace(fmt.Sprintf(shoot, settings)), "render", "-f", "-")
		}

		DescribeTable("follows its infrastructureConfig", func(config string, egress, registry bool) {
			result := renderWith("", workers, workers+", infrastructureConfig: {"+config+"}", "1.34.3", "1.29.9")
			Expect(result.Code).To(BeZero(), result.Stderr)
			Expect(strings.Contains(result.Stdout, "name: allow-tcp-egress")).To(Equal(egress))
			Expect(strings.Contains(result.Stdout, "name: kubelet-acr-config")).To(Equal(registry))
		},
			Entry(nil, "", true, false),
			Entry(nil, "networks: {natGateway: {enabled: true}}, identity: {name: a}", false, false),
			Entry(nil, "networks: {zones: [{name: 1, natGateway: {enabled: true}}]}, identity: {name: a, acrAccess: true}", false, true),
			Entry(nil, "networks: {zones: [{name: 1, natGateway: {enabled: true}}, {name: 2}]}", true, false),
		)

		It("shows a self-hosted one in kube-system", func() {
			Expect(renderWith("", "{name: a}", "{name: a, controlPlane: {}}").Stdout).To(And(ContainSubstring("--cluster-name=kube-system"), Not(ContainSubstring("shoot--team"))))
		})

		It("knows every key of provider-azure's settings", func() {
			const gateway = "natGateway: {enabled: true, idleConnectionTimeoutMinutes: 4, sku: StandardV2, zone: 1, ipAddresses: [{name: a, resourceGroup: a, zone: 1}]}"
			Expect(renderWith("", workers, workers+`, infrastructureConfig: {apiVersion: a, kind: a, zoned: true, resourceGroup: {name: a},
    identity: {name: a, resourceGroup: a, acrAccess: true},
    networks: {vnet: {name: a, resourceGroup: a, cidr: a, ddosProtectionPlanID: a}, workers: a, serviceEndpoints: [a], `+gateway+`,
      zones: [{name: 1, cidr: a, serviceEndpoints: [a], `+gateway+`}]}},
    controlPlaneConfig: {apiVersion: a, kind: a, cloudControllerManager: {featureGates: {AllAlpha: false}},
      storage: {managedDefaultStorageClass: true, managedDefaultVolumeSnapshotClass: true}}`)).
				To(And(HaveField("Code", 0), HaveField("Stderr", Not(ContainSubstring("unknown key")))))
		})

		It("reads it as kubectl does", func() {
			Expect(renderWith("cloudNodeManager: {betaTopologyLabels: y, windows: {mode: Service, <<: {mode: HostProcess}}}").Stdout).
				To(And(ContainSubstring("hostProcess: true"), ContainSubstring("--enable-deprecated-beta-topology-labels=true")))
		})

		DescribeTable("names a mistake", func(right, wrong string, code int, message string) {
			Expect(renderWith(hostProcess, right, wrong)).To(And(HaveField("Code", code), HaveField("Stderr", ContainSubstring(message))))
		},
			Entry(nil, "providerConfig", "providerconfig", 0, `stdin, object 1: spec.extensions[0].providerconfig: unknown key. Did you mean "providerConfig"?`),
			Entry(nil, "type: azure-cloud-provider", "type: azure-cloudprovider", 0, `"azure-cloudprovider" is not this extension`),
			Entry(nil, "{mode: HostProcess}", "", 0, "The windows block needs a mode"),
			Entry(nil, "kind: Shoot\n", "kind: shoot\n", 1, `Did you mean "core.gardener.cloud/v1beta1 Shoot"?`),
			Entry(nil, workers, workers+", infrastructureConfig: {networks: {natgateway: {enabled: true}}}", 0,
				`spec.provider.infrastructureConfig.networks.natgateway: unknown key. Did you mean "natGateway"?`),
			Entry(nil, workers, workers+", infrastructureConfig: {networks: {subnet: {name: a}}}", 0,
				"spec.provider.infrastructureConfig.networks.subnet: unknown key. The preview ignores it"),
			Entry(nil, workers, workers+", controlPlaneConfig: {storage: {managedDefaultClass: false}}", 0,
				`spec.provider.controlPlaneConfig.storage.managedDefaultClass: unknown key. Did you mean "managedDefaultStorageClass"?`),
			Entry(nil, workers, "", 1, "does not serve workerless shoots"),
			Entry(nil, "name: dev", "name: My Shoot", 1, `metadata.name: "My Shoot" is not a valid name`),
			Entry(nil, "garden-team", "garden-Team", 1, "metadata.namespace: "),
			Entry(nil, workers, workers+", controlPlaneConfig: {cloudControllerManager: {featureGates: {RotateKubeletServerCertificate: true}}}", 1,
				`no feature gate "RotateKubeletServerCertificate"`),
		)
	})

	It("follows the operator's files and mode", func() {
		Expect(ccmctl("render", "-f", linuxShoot, "--config", configFile(`outOfTreeSince: "1.23"`)).Stdout).To(ContainSubstring("cloud-provider-azure:v1.21.12"))
		Expect(ccmctl("render", "-f", linuxShoot, "--overwrite", overwriteFile("name: cloud-node-manager, repository: mirror.example.com/cnm")).Stdout).
			To(ContainSubstring("mirror.example.com/cnm:v1.0.5"))
		Expect(render("-f", windowsShoot, "--add-on").ManagedResources).To(ConsistOf(HaveField("Name", "extension-azure-cloud-provider-windows")))
	})

	It("chooses one of several shoots by its namespace", func() {
		both := []string{"render", "-f", linuxShoot, "-f", windowsShoot}
		ambiguous := ccmctl(both...)
		Expect(ambiguous.Code).To(Equal(1))

		_, namespaces, found := strings.Cut(ambiguous.Stderr, "Choose one with --namespace: ")
		Expect(found).To(BeTrue())
		first, _, _ := strings.Cut(namespaces, ",")
		Expect(ccmctl(append(both, "-n", first)...)).To(Equal(ccmctl("render", "-f", linuxShoot)))
	})

	DescribeTable("exits 1 and prints nothing",
		func(args func() []string, message string) {
			Expect(ccmctl(append([]string{"render"}, args()...)...)).To(And(
				HaveField("Code", 1), HaveField("Stdout", ""), HaveField("Stderr", ContainSubstring(message))))
		},
		Entry("on wrong Windows settings", func() []string { return []string{"-f", bareShoot("1.21.2", hostProcess)} }, "HostProcess needs Kubernetes 1.22"),
		Entry("on a version with no image", func() []string { return []string{"-f", bareShoot("1.99.0", "")} }, "spec.kubernetes.version"),
		Entry("on an object that is given twice", func() []string { return []string{"-f", linuxShoot, "-f", linuxShoot} }, "is given twice"),
		Entry("on another namespace", func() []string { return []string{"-f", linuxShoot, "-n", "other"} }, `in namespace "other". Correct --namespace`),
		Entry("on an object without a kind", func() []string { return []string{"-f", tempFile("a.yaml", "apiVersion: v1")} }, "a.yaml, object 1: is not a Kubernetes object"),
		Entry("on a YAML List that is cut off before its kind", func() []string {
			return []string{"-f", tempFile("a.yaml", "apiVersion: v1\nitems:\n- apiVersion: v1\n  kind: Secret\n")}
		}, "If it is a List from kubectl, it was cut off"),
		Entry("on a ControlPlane without its Cluster", func() []string {
			return []string{"-f", tempFile("a.yaml", "{apiVersion: extensions.gardener.cloud/v1alpha1, kind: ControlPlane, metadata: {namespace: a, name: b}, spec: {type: azure}}")}
		}, `there is no Cluster with a Shoot that is named "a"`),
		Entry("on input without a shoot", func() []string { return []string{"-f", tempFile("pod.yaml", "{apiVersion: v1, kind: Pod}")} }, "must hold a ControlPlane"),
	)
})

var _ = DescribeTable("render --add-on follows the routes of another controller's cloud-controller-manager", func(routes string) {
	theirs := tempFile("deployment.yaml", `{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: shoot--demo--windows-1-34, name: cloud-controller-manager},
  spec: {template: {spec: {containers: [{command: [manager, --configure-cloud-routes=`+routes+`]}]}}}}`)

	Expect(ccmctl("render", "--add-on", "-f", "../../example/shoots/windows-1-34.yaml", "-f", theirs).Stdout).To(ContainSubstring("--wait-routes=" + routes))
}, Entry(nil, "true"), Entry(nil, "false"))
