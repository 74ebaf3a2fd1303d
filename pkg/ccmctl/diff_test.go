package ccmctl_test

import (
	"encoding/json"
	"fmt"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/providerazure"
)

var _ = Describe("diff", func() {
	const (
		input     = "../../example/shoots/windows-1-34.yaml"
		namespace = "shoot--demo--windows-1-34"
	)

	// deployed exports the ManagedResources that the extension leaves behind, with their Secrets.
	deployed := func(input string, renderArgs ...string) (resources, secrets string) {
		GinkgoHelper()
		var rendered struct {
			ManagedResources []struct {
				Name    string
				Objects []*unstructured.Unstructured
			}
		}
		ccmctl(append([]string{"render", "-f", input, "-o", "json", "--show-secrets"}, renderArgs...)...).decode(&rendered)

		var resourceList, secretList []any
		for _, resource := range rendered.ManagedResources {
			var objects []component.Object
			for _, object := range resource.Objects {
				objects = append(objects, object)
			}
			secret := managedresource.Secret(namespace, resource.Name, objects)
			secret.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}
			secretList = append(secretList, secret)
			resourceList = append(resourceList, resourcesv1alpha1.ManagedResource{
				TypeMeta:   metav1.TypeMeta{APIVersion: "resources.gardener.cloud/v1alpha1", Kind: "ManagedResource"},
				ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: resource.Name, Annotations: map[string]string{managedresource.AnnotationSecret: secret.Name}},
				Spec:       resourcesv1alpha1.ManagedResourceSpec{SecretRefs: []corev1.LocalObjectReference{{Name: secret.Name}}},
				Status: resourcesv1alpha1.ManagedResourceStatus{Conditions: []gardencorev1beta1.Condition{
					{Type: resourcesv1alpha1.ResourcesApplied, Status: gardencorev1beta1.ConditionTrue},
					{Type: resourcesv1alpha1.ResourcesHealthy, Status: gardencorev1beta1.ConditionTrue},
					{Type: resourcesv1alpha1.ResourcesProgressing, Status: gardencorev1beta1.ConditionFalse},
				}},
			})
		}
		file := func(list []any) string {
			encoded, err := json.Marshal(list)
			Expect(err).NotTo(HaveOccurred())
			return tempFile("export.json", string(encoded))
		}
		return file(resourceList), file(secretList)
	}

	overwrite := func(tag string) string {
		return overwriteFile("name: cloud-controller-manager, repository: mirror.example/ccm, targetVersion: 1.34.x, tag: " + tag)
	}

	var resources, secrets string

	BeforeEach(func() { resources, secrets = deployed(input) })

	diff := func(input string, args ...string) outcome {
		return ccmctl(append([]string{"diff", "-f", input, "-f", resources, "-f", secrets}, args...)...)
	}

	It("shows no change as no change", func() {
		input := editedFile(input, "version: 1.34.3", "version: 1.36.1") // which needs no advice
		resources, secrets = deployed(input)

		Expect(diff(input)).To(Equal(outcome{Stdout: namespace + ": no change\n"}))
		Expect(diff(input, "-o", "json").Stdout).To(MatchJSON(
			`{"shoots": [{"namespace": "shoot--demo--windows-1-34", "takeover": false, "refusals": [], "warnings": [], "changes": []}]}`))
	})

	It("shows the restart and the downgrade that an overwrite would cause", func() {
		resources, secrets = deployed(input, "--overwrite", overwrite("v1.34.10"))

		result := diff(input, "--overwrite", overwrite("v1.34.9"), "--fields")

		Expect(result.Code).To(BeZero())
		Expect(result.lines()).To(HaveExactElements(
			namespace+": 0 created, 1 changed, 1 restarted, 1 downgraded, 0 deleted",
			"canary: for mirror.example/ccm:v1.34.9",
			"extension-controlplane-seed",
			"changed Deployment "+namespace+"/cloud-controller-manager, restarted",
			"downgraded azure-cloud-controller-manager: mirror.example/ccm:v1.34.10 -> mirror.example/ccm:v1.34.9",
			"spec.template.spec.containers[azure-cloud-controller-manager].image: mirror.example/ccm:v1.34.10 -> mirror.example/ccm:v1.34.9",
		))
	})

	DescribeTable("shows that credentials change, and never what they are",
		func(format string) {
			withSecret := func(secret string) string {
				return editedFile(input, "purpose: workload-identity-token-requestor", "purpose: none", "token: made-up-token", "clientSecret: "+secret)
			}
			resources, secrets = deployed(withSecret("hunter-old"))

			result := diff(withSecret("hunter-new"), "--fields", "-o", format)

			Expect(result.Stdout).To(And(ContainSubstring("data[cloudprovider.conf].aadClientSecret"), ContainSubstring("REDACTED")))
			Expect(result.Stdout + result.Stderr).NotTo(ContainSubstring("hunter"))
		},
		Entry(nil, "text"), Entry(nil, "json"), Entry(nil, "yaml"),
	)

	It("warns of a key of provider-azure that it does not know", func() {
		newer := editedFile(input, "        workers:\n", "        controlPlaneConfig: {loadBalancer: {}}\n        workers:\n")

		Expect(diff(newer).Stderr).To(ContainSubstring(namespace + ": spec.provider.controlPlaneConfig.loadBalancer: unknown key."))
	})

	It("shows that turning Windows off deletes its objects", func() {
		result := diff(editedFile(input, "- type: azure-cloud-provider", "- type: another"))

		Expect(result.Code).To(BeZero())
		Expect(result.lines()).To(ContainElement("deleted DaemonSet kube-system/cloud-node-manager-windows"))
	})

	It("takes the API server's name from the DNSRecord while the Shoot advertises none", func() {
		record := tempFile("record.yaml", `{apiVersion: extensions.gardener.cloud/v1alpha1, kind: DNSRecord,
			metadata: {namespace: `+namespace+`, name: windows-1-34-internal}, spec: {name: api.windows-1-34.demo.internal.example.com}}`)
		unadvertised := editedFile(input, "advertisedAddresses:", "removed:")

		Expect(diff(unadvertised).Stdout).To(ContainSubstring("holds no https address of the API server"))
		Expect(diff(unadvertised, "-f", record)).To(Equal(diff(input)))
	})

	It("warns at a takeover that the remedy controller's annotation leaves its finalizers", func() {
		annotated := editedFile(input, "      name: windows-1-34\n", "      name: windows-1-34\n      annotations: {"+providerazure.AnnotationDisableRemedy+": 'true'}\n")
		warns := ContainSubstring("leaves its finalizers. Set retireRemedyController")
		Expect(diff(annotated).Stderr).NotTo(warns)

		resources = editedFile(resources, managedresource.AnnotationSecret, "other")

		Expect(diff(annotated).Stderr).To(warns)
		Expect(diff(annotated, "--config", configFile("retireRemedyController: true")).Stderr).NotTo(warns)
	})

	It("compares only the Windows variant in add-on mode", func() {
		upgraded := editedFile(input, "version: 1.34.3", "version: 1.35.1")

		Expect(diff(upgraded).Stdout).To(ContainSubstring("extension-controlplane-seed"))
		Expect(diff(upgraded, "--add-on").lines()[1:]).To(HaveExactElements(
			HavePrefix("canary: "),
			"extension-azure-cloud-provider-windows", "changed DaemonSet kube-system/cloud-node-manager-windows, restarted",
			MatchRegexp(`^image cloud-node-manager: \S+:v1\.34\S+ -> \S+:v1\.35`)))
	})

	DescribeTable("exits 1 where the plan would be refused",
		func(old, replacement, message string) {
			result := diff(editedFile(input, old, replacement))

			Expect(result.Code).To(Equal(1))
			Expect(result.Stdout).To(And(HavePrefix(namespace+": REFUSED\n  refused: "), ContainSubstring(message)))
			Expect(result.Stderr).To(ContainSubstring("1 of 1 shoot would be refused: " + namespace))
			Expect(diff(editedFile(input, old, replacement), "--summary")).To(And(HaveField("Code", 1),
				HaveField("Stdout", HavePrefix("1 shoot: 1 refused")), HaveField("Stderr", ContainSubstring("1 of 1 shoot would be refused."))))
		},
		Entry(nil, "outboundAccessType: LoadBalancer", "outboundAccessType: Other", "outboundAccessType"),
		Entry(nil, "mode: HostProcess", "mode: Other", "windows.mode"),
	)

	It("says that a refused shoot still goes to sleep", func() {
		result := diff(editedFile(input, "version: 1.34.3", "version: 1.99.0", "      region: westeurope\n", "      region: westeurope\n      hibernation: {enabled: true}\n"))

		Expect(result.lines()).To(ContainElement(MatchRegexp("^The operation goes on all the same.* writes: extension-controlplane-seed$")))
	})

	Context("with rollouts", func() {
		const (
			running, offered = "mirror.example/ccm:v1.34.9", "mirror.example/ccm:v1.34.10"
			halted           = `"` + offered + `": {"halted": "2026-01-01T00:00:00Z", "reason": "it crashed"}`
		)
		verdicts := func(year int, records, trial string) string {
			return tempFile("verdicts.yaml", fmt.Sprintf(`apiVersion: v1
kind: ConfigMap
metadata:
  namespace: extension-%[1]d
  name: azure-cloud-provider-rollout
  creationTimestamp: "%[1]d-01-01T00:00:00Z"
  labels: {azure-cloud-provider.extensions.gardener.cloud/rollout: "true"}
data:
  ledger.json: '{"formatVersion": 2, "records": {%s}, "trials": {"cloud-controller-manager 1.34": {%q: {%s}}}}'
`, year, records, offered, trial))
		}
		preview := func(rollout string, files ...string) outcome {
			reconciled := editedFile(input, "kind: ControlPlane\n", `kind: ControlPlane
status:
  providerStatus:
    apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1
    kubernetes: 1.34.3
    images: {cloud-controller-manager: {image: "`+running+`"}, cloud-node-manager: {}}
`)
			config := tempFile("config.yaml", "apiVersion: azure-cloud-provider.extensions.config.gardener.cloud/v1alpha1\nkind: ControllerConfiguration\nrollout: "+rollout)
			args := []string{"--config", config, "--overwrite", overwrite("v1.34.10")}
			for _, file := range files {
				args = append(args, "-f", file)
			}
			return diff(reconciled, args...)
		}
		moves := ContainSubstring(running + " -> " + offered)
		tries := ContainSubstring("canary: for " + offered)
		isHeld := func(why string) OmegaMatcher {
			return And(ContainSubstring("held: on "+running+" instead of "+offered+": "+why), Not(moves))
		}

		BeforeEach(func() { resources, secrets = deployed(input, "--overwrite", overwrite("v1.34.9")) })

		DescribeTable("goes by the seed's verdicts",
			func(rollout, records, trial string, expected OmegaMatcher) {
				Expect(preview(rollout, verdicts(2026, records, trial))).To(And(HaveField("Code", 0), HaveField("Stdout", expected)))
			},
			Entry("for a new image", "{}", "", "", And(tries, moves)),
			Entry("for a proven one", "{}", "", `"proven": true`, And(moves, Not(tries))),
			Entry("for a halted one", "{}", halted, "", isHeld("it is halted on this seed: it crashed")),
			Entry("for a halted one that the new config approves", `{approved: ["`+offered+`"]}`, halted, "", And(moves, Not(tries))),
			Entry("whose only place a shoot outside the input holds", "{canaries: 1}", "",
				`"places": {"shoot--demo--other": {"renewed": "2999-01-01T00:00:00Z"}}`, isHeld("it is on trial with other shoots")),
			Entry("for a shoot of another purpose, although no other shoot is in the input", "{canaryPurposes: []}", "", "",
				isHeld("it is on trial, and the shoots of a canary purpose go first")),
			Entry("for the same once the clock has stood still for a soak", "{canaryPurposes: []}", "",
				`"offered": true, "progress": "2020-01-01T00:00:00Z"`, And(tries, moves)),
		)

		It("takes the verdicts of the latest installation", func() {
			Expect(preview("{}", verdicts(2024, "", ""), verdicts(2026, halted, ""), verdicts(2025, "", "")).Stdout).To(isHeld("it is halted"))
		})

		It("says when the export lacks them, or they cannot be read", func() {
			Expect(preview("{}").Stderr).To(ContainSubstring("found no verdicts"))
			Expect(preview("{}", verdicts(2026, "cut off", ""))).To(And(
				HaveField("Code", 1), HaveField("Stderr", ContainSubstring("holds no verdicts that this release can read"))))
		})
	})

	It("does not take an incomplete export for an empty seed", func() {
		Expect(ccmctl("diff", "-f", input, "-f", resources)).To(And(
			HaveField("Code", 1), HaveField("Stdout", ContainSubstring("is not in the input. Export the namespace's Secrets too"))))

		reconciled := editedFile(input, "kind: ControlPlane\n", "kind: ControlPlane\nstatus: {lastOperation: {state: Succeeded}}\n")
		Expect(ccmctl("diff", "-f", reconciled)).To(And(
			HaveField("Code", 1), HaveField("Stdout", ContainSubstring("none of its ManagedResources is in the input"))))
	})

	It("names the Secret that is missing, of a ManagedResource with several", func() {
		resources = editedFile(resources, `"}]},"status"`, `"},{"name":"second"}]},"status"`)
		Expect(diff(input).Stdout).To(ContainSubstring("its Secret second is not in the input"))
	})

	DescribeTable("says what is wrong with the call",
		func(code int, message string, args ...string) {
			Expect(ccmctl(append([]string{"diff"}, args...)...)).To(And(
				HaveField("Code", code), HaveField("Stdout", ""), HaveField("Stderr", ContainSubstring(message))))
		},
		Entry("no source", 2, "[kubeconfig context filename] is required"),
		Entry("two sources", 2, "none of the others can be", "-f", input, "--kubeconfig", "seed.yaml"),
		Entry("a context for files", 2, "none of the others can be", "-f", input, "--context", "seed"),
		Entry("a variable that was not set", 2, "give --kubeconfig or --context a value", "--kubeconfig", ""),
		Entry("a missing kubeconfig", 1, "reading the kubeconfig: stat absent.yaml", "--kubeconfig", "absent.yaml"),
		Entry("another namespace", 1, "found no ControlPlane of type azure", "-f", input, "-n", "shoot--demo--other"),
	)
})
