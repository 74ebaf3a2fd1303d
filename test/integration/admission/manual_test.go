package admission_test

import (
	"context"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var (
	// manualExample matches a block of YAML, and what kubectl says to it if a console block follows.
	manualExample = regexp.MustCompile("(?s)```yaml\n(.*?)```\n(?:\n```console\n\\$ kubectl apply[^\n]*\n(.*?)```)?")
	// commentedSetting tells a key from prose, which starts with a capital letter.
	commentedSetting = regexp.MustCompile(`(?m)^( +)# ( *[a-z]\w+:)`)
)

// describeManual needs a running webhook in owner mode.
func describeManual() {
	It("answers the examples of docs/usage/settings.md as the page says", func(ctx context.Context) {
		kubectl := Must(sb.Tool(ctx, sandbox.Kubectl))
		examples := manualExample.FindAllStringSubmatch(readProjectFile("docs/usage/settings.md"), -1)
		Expect(examples).To(HaveLen(8))

		for _, example := range examples {
			s, refusal := parseShoot(readProjectFile("example/shoot.yaml")), example[2]
			Expect(yaml.UnmarshalStrict([]byte(example[1]), s)).To(Succeed())

			_, err := run(kubectl, "--kubeconfig", garden.Kubeconfig, "--cache-dir", sb.Dir, "--warnings-as-errors",
				"apply", "--dry-run=server", "-f", Must(sb.WriteFile("shoot.yaml", Must(yaml.Marshal(labelled(s))))))
			switch {
			case refusal != "":
				Expect(err).To(MatchError("exit status 1: " + refusal))
			case strings.HasPrefix(s.Spec.Kubernetes.Version, "1.22."):
				Expect(err).To(MatchError(And(ContainSubstring("without MutatingAdmissionPolicy"), ContainSubstring("1 warning received"))))
			default:
				Expect(err).NotTo(HaveOccurred(), example[1])
			}
		}
	})

	It("accepts example/shoot.yaml with all its settings turned on", func(ctx context.Context) {
		s := parseShoot(commentedSetting.ReplaceAllString(readProjectFile("example/shoot.yaml"), "$1$2"))

		Expect(s.Spec.Extensions[0].ProviderConfig.Raw).To(And(ContainSubstring("v1.34.13"), ContainSubstring("betaTopologyLabels")))
		Expect(create(ctx, s, client.DryRunAll)).To(Equal(accepted))
	})
}
