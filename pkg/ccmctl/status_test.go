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
	var seed, verdicts string

	BeforeEach(func() {
		seed = tempFile("seed.yaml",
			shoot("canary", "ours", `images: {cloud-controller-manager: {image: "example.com/ccm:new"}}`)+
				shoot("held", "ours", `images: {cloud-controller-manager: {image: "example.com/ccm:old", rollout: {state: Held, image: "example.com/ccm:new", reason: why}}}`)+
				shoot("refused", "ours", `refusal: NoImage, warnings: [no such version], pending: [UpdateWindows]`)+
				shoot("returned", "theirs", `refusal: Outdated, images: {cloud-controller-manager: {image: "example.com/ccm:outdated"}}`))
		verdicts = tempFile("verdicts.yaml", `apiVersion: v1
kind: ConfigMap
metadata: {namespace: extension-abcde, name: azure-cloud-provider-rollout, labels: {azure-cloud-provider.extensions.gardener.cloud/rollout: "true"}}
data:
  ledger.json: |
    {"formatVersion": 1, "policy": {"deadline": 600000000000}, "fallbacks": {}, "images": {"example.com/ccm:new": {"state": "OnTrial"}},
     "trials": {"canary": {"changes": {"cloud-controller-manager": {"to": "example.com/ccm:new", "clock": {"trouble": 60000000000}}}}}}
`)
	})

	It("shows a seed on one screen, and does not trust the status of a shoot that was handed back", func() {
		result := ccmctl("status", "-f", seed, "-f", verdicts)

		Expect(result.Stderr).To(BeEmpty())
		Expect(result.Stdout).To(Equal(`4 shoots, of which this extension owns 3

NAME                      IMAGE                 SHOOTS BY KUBERNETES MINOR
cloud-controller-manager  example.com/ccm:live  1.34: 1
cloud-controller-manager  example.com/ccm:new   1.34: 1
cloud-controller-manager  example.com/ccm:old   1.34: 1

OnTrial example.com/ccm:new: 1 running, 1 held
  canary canary: Troubled, 9m0s left

held: from example.com/ccm:new: why
  held

pending: UpdateWindows
  refused

refused: NoImage: no such version
  refused

unhealthy: extension-controlplane-seed: a Deployment is stuck
  canary
`))
	})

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

	It("shows a canary that has soaked", func() {
		soaked := editedFile(verdicts, `"trouble": 60000000000`, "")
		Expect(ccmctl("status", "-f", seed, "-f", soaked).Stdout).To(ContainSubstring("canary canary: Soaked\n"))
	})

	It("says so when no rollout is under way", func() {
		idle := editedFile(verdicts, `"example.com/ccm:new": {"state": "OnTrial"}`, "",
			`"canary": {"changes": {"cloud-controller-manager": {"to": "example.com/ccm:new", "clock": {"trouble": 60000000000}}}}`, "")
		Expect(ccmctl("status", "-f", seed, "-f", idle, "-n", "refused").lines()).To(ContainElement("No rollout is under way."))
	})

	It("shows why a ManagedResource cannot be applied", func() {
		denied := editedFile(seed, `ResourcesApplied, status: "True"`, `ResourcesApplied, status: "False", message: "denied\nby a webhook"`)
		Expect(ccmctl("status", "-f", denied, "-f", verdicts).Stdout).To(ContainSubstring("unhealthy: extension-controlplane-seed: denied\n"))
	})

	It("does not read the verdicts of a later release", func() {
		later := editedFile(verdicts, `"formatVersion": 1`, `"formatVersion": 2`)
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

		Expect(result.Stderr).To(ContainSubstring("lacks the rollouts' verdicts. If the seed has rollouts, add: kubectl get configmaps"))
		Expect(result.Stdout).To(MatchJSON(`{"verdicts": false, "rollouts": [],
			"images": [{"name": "cloud-controller-manager", "image": "example.com/ccm:live", "shoots": {"1.34": 1}}],
			"shoots": [{"namespace": "returned", "kubernetes": "1.34", "owned": false, "attention": [],
				"images": {"cloud-controller-manager": {"image": "example.com/ccm:live", "reason": "deployed by another controller"}}}]}`))
	})
})
