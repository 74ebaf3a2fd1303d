package plan_test

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
)

var _ = Describe("LoadOperator", func() {
	const header = "apiVersion: azure-cloud-provider.extensions.config.gardener.cloud/v1alpha1\nkind: ControllerConfiguration\n"

	load := func(content string) (plan.Operator, error) {
		path := filepath.Join(GinkgoT().TempDir(), "config.yaml")
		Expect(os.WriteFile(path, []byte(content), 0o600)).To(Succeed())
		return plan.LoadOperator(path, "")
	}

	It("reads every field, and an unquoted 1.30 as 1.30", func() {
		Expect(load(header + "outOfTreeSince: 1.30\npinnableVersions: [v1.34.11]\ndeniedImages: [example.com/ccm:v1]\nwindows: {executable: 'Windows\\System32\\cnm.exe'}\nclientConnection: {qps: 20, burst: 30}\n")).To(And(
			HaveField("Config.OutOfTreeSince", "1.30"),
			HaveField("Config.PinnableVersions", []string{"v1.34.11"}),
			HaveField("Config.DeniedImages", []string{"example.com/ccm:v1"}),
			HaveField("Config.Windows.Executable", `Windows\System32\cnm.exe`),
			HaveField("Config.ClientConnection.Burst", int32(30)),
		))
	})

	DescribeTable("refuses",
		func(content, message string) {
			Expect(load(content)).Error().To(MatchError(And(MatchRegexp(message), Not(ContainSubstring("hunter2")))))
		},
		Entry("an empty file", "# nothing\n", "config.yaml: holds 0 documents"),
		Entry("another kind", "apiVersion: v1\nkind: Pod\n", "config.yaml:1: apiVersion and kind must be"),
		Entry("an unknown key", header+"pinableVersions: []\n", "config.yaml:3: pinableVersions.*pinnableVersions"),
		Entry("a minor that is none", header+"outOfTreeSince: '1.3'\n", `config.yaml:3: outOfTreeSince: "1.3" is not a Kubernetes minor`),
		Entry("a pin that is no tag", header+"pinnableVersions: [v1.34.1, 1.34]\n", `config.yaml:3: pinnableVersions\[1\]: "1.34" is not the tag`),
		Entry("an executable that a shell would split", header+"windows: {executable: 'a & b.exe'}\n", "windows.executable: "),
		Entry("an executable outside the image", header+"windows: {executable: ../cmd.exe}\n", "windows.executable: "),
		Entry("negative canaries", header+"rollout: {canaries: -1}\n", "config.yaml:3: rollout.canaries: -1 is negative. Write a number"),
		Entry("a soak that is no duration", header+"rollout: {soak: soon}\n", "config.yaml:3: rollout.soak: expected a duration such as"),
		Entry("a soak without a unit", header+"rollout: {soak: 24}\n", "config.yaml:3: rollout.soak: expected a duration such as"),
		Entry("a negative soak", header+"rollout: {soak: -1h}\n", "rollout.soak: -1h0m0s is not positive"),
		Entry("a deadline of nothing", header+"rollout: {deadline: 0s}\n", "rollout.deadline: 0s is not positive"),
		Entry("an unknown purpose", header+"rollout: {canaryPurposes: [dev]}\n", `rollout.canaryPurposes\[0\]: "dev" is not .*development`),
		Entry("a misspelt key of the rollout", header+"rollout: {canarys: 1}\n", `rollout.canarys: .*"canaries"`),
		Entry("an approved tag without its repository", header+"rollout: {approved: [v1.34.13]}\n", `rollout.approved\[0\]: .*not a whole image reference`),
		Entry("an approved repository without a tag", header+"rollout: {approved: [example.com/ccm]}\n", `rollout.approved\[0\]: .*not a whole image reference`),
		Entry("an approved image that no registry can hold", header+"rollout: {approved: [example.com/CCM:v1]}\n", `rollout.approved\[0\]: .*not a whole image reference`),
		Entry("an approved URL, without its password", header+"rollout: {approved: ['https://u:hunter2@example.com/ccm:v1']}\n", `rollout.approved\[0\]: is not a whole image reference`),
		Entry("a denied tag without its repository", header+"deniedImages: [example.com/ccm:v1, v1.34.13]\n", `config.yaml:3: deniedImages\[1\]: is not a whole image reference`),
		Entry("a denied repository without a tag", header+"deniedImages: [example.com/ccm]\n", `deniedImages\[0\]: is not a whole image reference`),
		Entry("a denied URL, without its password", header+"deniedImages: ['https://u:hunter2@example.com/ccm:v1']\n", `deniedImages\[0\]: is not a whole image reference`),
		Entry("a bare rollout key", header+"rollout:\n", `config.yaml:3: rollout: has no value. Write rollout: \{\}`),
		Entry("a negative rate", header+"clientConnection: {qps: -1}\n", "clientConnection: qps and burst must be positive"),
	)
})
