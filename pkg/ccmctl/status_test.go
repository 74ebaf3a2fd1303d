package ccmctl_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("status", func() {
	// shoot exports a shoot whose status names an image, and whose ManagedResource was last written with a Secret.
	shoot := func(name, lastWriter, status string) string {
		return fmt.Sprintf(`---
{apiVersion: extensions.gardener.cloud/v1alpha1, kind: Cluster, metadata: {name: %[1]s}, spec: {shoot: {spec: {kubernetes: {version: 1.34.3}}}}}
---
apiVersion: extensions.gardener.cloud/v1alpha1
kind: ControlPlane
metadata: {namespace: %[1]s, name: shoot}
spec: {type: azure}
status:
  providerStatus: {apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1, kubernetes: 1.34.3, %[3]s}
---
apiVersion: resources.gardener.cloud/v1alpha1
kind: ManagedResource
metadata: {namespace: %[1]s, name: extension-controlplane-seed, annotations: {azure-cloud-provider.extensions.gardener.cloud/secret: ours}}
spec: {secretRefs: [{name: %[2]s}]}
status:
  conditions:
  - {type: ResourcesApplied, status: "True"}
  - {type: ResourcesHealthy, status: "True"}
  - {type: ResourcesProgressing, status: "%[4]s", message: a Deployment is stuck}
---
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: %[1]s, name: cloud-controller-manager}
spec: {template: {spec: {containers: [{image: "example.com/ccm:live"}]}}}
`, name, lastWriter, status, map[bool]string{true: "True", false: "False"}[name == "canary"])
	}
	const (
		nodeManager = `cloud-node-manager: {image: "example.com/cnm:old"}`
		failing     = `health: Failing, failed: 1m, reason: its container cannot be pulled`
		onTrial     = `"example.com/ccm:new": {"offered": true, "soaked": 3600000000000, "places": {"canary": {"renewed": "2200-01-01T00:00:00Z"}}}`
		noRecords   = `"records": {}`
	)
	var seed, verdicts string

	BeforeEach(func() {
		seed = tempFile("seed.yaml",
			shoot("canary", "ours", `images: {`+nodeManager+`, cloud-controller-manager: {image: "example.com/ccm:new", stillRunning: ["example.com/ccm:old"], watch: {`+failing+`}}}`)+
				shoot("held", "ours", `images: {`+nodeManager+`, cloud-controller-manager: {image: "example.com/ccm:old", rollout: {state: Held, image: "example.com/ccm:new", cause: Unproven, reason: why}}}`)+
				shoot("unasked", "ours", `images: {`+nodeManager+`, cloud-controller-manager: {image: "example.com/ccm:old"}}`)+
				shoot("refused", "ours", `refusal: NoImage, warnings: [no such version], pending: [UpdateWindows]`)+
				shoot("returned", "theirs", `refusal: Outdated, images: {cloud-controller-manager: {image: "example.com/ccm:outdated"}}`))
		verdicts = tempFile("verdicts.yaml", `apiVersion: v1
kind: ConfigMap
metadata: {namespace: extension-abcde, name: azure-cloud-provider-rollout, labels: {azure-cloud-provider.extensions.gardener.cloud/rollout: "true"}}
data:
  ledger.json: |
    {"formatVersion": 2, "policy": {"canaries": 3, "deadline": 600000000000, "soak": 86400000000000}, `+noRecords+`,
     "trials": {"cloud-controller-manager 1.34": {"example.com/ccm:old": {"proven": true}, `+onTrial+`}}}
`)
	})

	It("shows a seed on one screen, and does not trust the status of a shoot that was handed back", func() {
		result := ccmctl("status", "-f", seed, "-f", verdicts)

		Expect(result.Stderr).To(BeEmpty())
		Expect(result.Stdout).To(Equal(`5 shoots, of which this extension owns 4

NAME                      IMAGE                 SHOOTS BY KUBERNETES MINOR
cloud-controller-manager  example.com/ccm:live  1.34: 1
cloud-controller-manager  example.com/ccm:new   1.34: 1
cloud-controller-manager  example.com/ccm:old   1.34: 2
cloud-node-manager        example.com/cnm:old   1.34: 3

OnTrial example.com/ccm:new: 1 running, 1 held, 1 waiting for a reconcile; soak left: 23h0m0s on 1.34
  canary canary: Troubled, 9m0s left; its container cannot be pulled

failing: example.com/ccm:new: its container cannot be pulled
  canary

held: from example.com/ccm:new: why
  held

not replaced: cloud-controller-manager still runs example.com/ccm:old, in place of example.com/ccm:new
  canary

pending: UpdateWindows
  refused

refused: NoImage: no such version
  refused

unhealthy: extension-controlplane-seed: a Deployment is stuck
  canary
`))
	})

	DescribeTable("shows a canary whose progress is in verdicts of format 1", func(running, trial, soaked, line string) {
		canary := tempFile("canary.yaml", shoot("first", "ours",
			`images: {cloud-controller-manager: {image: "example.com/ccm:`+running+`", rollout: {state: Canary, image: "example.com/ccm:new", reason: why}}}`))
		format1 := tempFile("format1.yaml", `apiVersion: v1
kind: ConfigMap
metadata: {namespace: extension-abcde, name: azure-cloud-provider-rollout, labels: {azure-cloud-provider.extensions.gardener.cloud/rollout: "true"}}
data:
  ledger.json: |
    {"formatVersion": 1, "policy": {"canaries": 3, "deadline": 600000000000, "soak": 86400000000000},
     "images": {"example.com/ccm:new": {"state": "OnTrial", "soaked": {"first": `+soaked+`}}},
     "trials": {"first": {"rolledBack": "it is unhealthy", "changes": {"cloud-controller-manager":
       {"from": "example.com/ccm:old", "to": "example.com/ccm:new", `+trial+`}}}}}
`)
		Expect(ccmctl("status", "-f", canary, "-f", format1).Stdout).To(ContainSubstring("  canary first: " + line + "\n"))
	},
		Entry(nil, "new", `"clock": {}`, "0", "Starting"),
		Entry(nil, "new", `"clock": {}`, "3600000000000", "Soaking, 23h0m0s left"),
		Entry(nil, "new", `"clock": {"trouble": 60000000000}`, "3600000000000", "Troubled, 9m0s left"),
		Entry(nil, "old", `"suspect": true`, "0", "RolledBack; it is unhealthy"),
	)

	It("stays on one screen when each shoot has a reason of its own, and puts the commonest first", func() {
		var shoots string
		for i := range 40 {
			shoots += shoot(fmt.Sprint("s", i), "ours", fmt.Sprintf("refusal: Settings, warnings: [mistake %02d]", min(i, 38)))
		}
		Expect(ccmctl("status", "-f", tempFile("many.yaml", shoots)).Stdout).To(HaveSuffix(`
refused: Settings: mistake 38
  s38, s39

refused: Settings: mistake 00
  s0

refused: Settings: mistake 01
  s1

refused: and 36 more reasons, which -o json lists
`))
	})

	It("shows what an add-on has deployed and refused beside the other controller's image", func() {
		addOn := tempFile("add-on.yaml", `apiVersion: extensions.gardener.cloud/v1alpha1
kind: Extension
metadata: {namespace: returned, name: azure-cloud-provider}
spec: {type: azure-cloud-provider}
status:
  lastError: {description: "the first problem\nthe second"}
  providerStatus:
    apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1
    refusal: InvalidWindowsSettings
    images: {cloud-node-manager-windows: {image: "example.com/cnm:last-good"}}
---
apiVersion: resources.gardener.cloud/v1alpha1
kind: ManagedResource
metadata: {namespace: returned, name: extension-azure-cloud-provider-windows, annotations: {azure-cloud-provider.extensions.gardener.cloud/secret: ours}}
spec: {secretRefs: [{name: ours}]}
`)
		Expect(ccmctl("status", "-f", seed, "-f", addOn, "-n", "returned").lines()).To(ContainElements(
			"cloud-controller-manager example.com/ccm:live 1.34: 1",
			"cloud-node-manager-windows example.com/cnm:last-good 1.34: 1",
			"refused: InvalidWindowsSettings: the first problem",
		))
	})

	DescribeTable("shows a canary", func(old, replacement, want string) {
		Expect(ccmctl("status", "-f", editedFile(seed, old, replacement), "-f", verdicts).Stdout).To(ContainSubstring("canary canary: " + want + "\n"))
	},
		Entry("that is starting as such", failing, "health: Unknown, reason: a pod is starting", "Starting; a pod is starting"),
		Entry("that is steady with the rest of the soak", failing, "health: Steady", "Soaking, 23h0m0s left"),
		Entry("that went back with the reason", `"example.com/ccm:new", stillRunning`,
			`"example.com/ccm:old", rollback: {image: "example.com/ccm:new", failures: 1, reason: it exits with code 2}, stillRunning`, "RolledBack; it exits with code 2"),
	)

	DescribeTable("gives no reason that is older than the verdict", func(old, replacement string, want OmegaMatcher) {
		Expect(ccmctl("status", "-f", seed, "-f", editedFile(verdicts, old, replacement), "-n", "held").Stdout).To(And(want, Not(ContainSubstring("why"))))
	},
		Entry("after a halt", noRecords, `"records": {"example.com/ccm:new": {"halted": "2030-01-01T00:00:00Z", "reason": "it crashes"}}`, And(
			ContainSubstring("Halted example.com/ccm:new: 0 running, 1 held; it crashes\n"),
			ContainSubstring("held: from example.com/ccm:new: it is halted on this seed: it crashes\n"))),
		Entry("after a denial", `"canaries": 3`, `"denied": ["example.com/ccm:new"]`, ContainSubstring("new: the operator has listed it under deniedImages")),
		Entry("after the proof", `"offered": true`, `"offered": true, "proven": true`, ContainSubstring("new: it is proven, and waits for the shoot's next reconcile")),
		Entry("after the image was withdrawn", `"offered": true`, `"offered": false`, ContainSubstring("No rollout is under way.")),
	)

	It("has the verdict on each image in its result", func() {
		Expect(ccmctl("status", "-f", seed, "-f", verdicts, "-o", "json", "-n", "held").Stdout).To(MatchRegexp(`(?s)ccm:old",[^}]*\},\s*"verdicts": \{\s*"1.34": "Proven"`))
	})

	It("shows why a ManagedResource cannot be applied", func() {
		denied := editedFile(seed, `ResourcesApplied, status: "True"`, `ResourcesApplied, status: "False", message: "denied\nby a webhook"`)
		Expect(ccmctl("status", "-f", denied, "-f", verdicts).Stdout).To(ContainSubstring("unhealthy: extension-controlplane-seed: denied\n"))
	})

	It("shows the rollouts of a seed that still runs the release before the slots", func() {
		const inputs = "../../hack/promises/testdata/"
		Expect(ccmctl("status", "-f", inputs+"held.yaml", "-f", inputs+"verdicts.yaml").Stdout).To(And(
			ContainSubstring("Halted mirror.example.com/ccm:v1.34.9: 0 running, 1 held; it crashed"),
			ContainSubstring("canary shoot--test--canary: "),
		))
	})

	It("does not read the verdicts of a later release", func() {
		later := editedFile(verdicts, `"formatVersion": 2`, `"formatVersion": 3`)
		Expect(ccmctl("status", "-f", seed, "-f", later).Stderr).To(ContainSubstring("it is incomplete, or from a later release"))
	})

	It("counts a single shoot in the singular", func() {
		Expect(ccmctl("status", "-f", seed, "-n", "held").Stdout).To(HavePrefix("1 shoot, of which this extension owns 1\n"))
	})

	It("fails for a namespace without a shoot", func() {
		Expect(ccmctl("status", "-f", seed, "-n", "absent")).To(And(
			HaveField("Code", 1), HaveField("Stdout", ""), HaveField("Stderr", ContainSubstring("found no ControlPlane of type azure"))))
	})

	It("says when an export lacks the verdicts, and picks a namespace", func() {
		result := ccmctl("status", "-f", seed, "-n", "returned", "-o", "json")

		Expect(result.Stderr).To(ContainSubstring("lacks the rollouts' verdicts. Add: kubectl get configmaps"))
		Expect(result.Stdout).To(MatchJSON(`{"verdicts": false, "rollouts": [],
			"images": [{"name": "cloud-controller-manager", "image": "example.com/ccm:live", "shoots": {"1.34": 1}}],
			"shoots": [{"namespace": "returned", "kubernetes": "1.34", "owned": false, "attention": [],
				"images": {"cloud-controller-manager": {"image": "example.com/ccm:live", "reason": "deployed by another controller"}}}]}`))
	})
})
