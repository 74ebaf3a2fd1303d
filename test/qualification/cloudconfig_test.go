package qualification_test

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/cloud-provider-azure/pkg/provider/config"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/qualify"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

func cloudConfigsIn(objects []component.Object) []string {
	files := sets.New[string]()
	add := func(name, content string) {
		if path.Ext(name) == ".conf" {
			files.Insert(content)
		}
	}
	for _, object := range objects {
		switch o := object.(type) {
		case *corev1.Secret:
			for name, content := range o.Data {
				add(name, string(content))
			}
		case *corev1.ConfigMap:
			for name, content := range o.Data {
				add(name, content)
			}
		}
	}
	return sets.List(files)
}

// lostKeys lists the keys of a file that upstream's parser does not read back to the same value.
func lostKeys(file string) []string {
	GinkgoHelper()
	var written, read any
	Expect(json.Unmarshal([]byte(file), &written)).To(Succeed())
	Expect(json.Unmarshal(Must(json.Marshal(Must(config.ParseConfig(strings.NewReader(file))))), &read)).To(Succeed())
	return lostFields("", written, read)
}

var _ = Describe("Upstream's parser of cloud configs", func() {
	BeforeEach(func() {
		// The parser prefers these to the file.
		for _, variable := range []string{"AZURE_TENANT_ID", "AZURE_CLIENT_ID", "AZURE_FEDERATED_TOKEN_FILE"} {
			GinkgoT().Setenv(variable, "")
		}
	})

	It("reads every key of the controllers', the nodes' and the kubelets' files back", func() {
		outputs := outputsFor(release.Minors()...)
		files := cloudConfigsIn(slices.Concat(objectsIn(toSeed, outputs...), objectsIn(toShoot, outputs...)))
		Expect(files).To(ContainElements(
			ContainSubstring("aadClientSecret"), ContainSubstring("aadFederatedTokenFile"), ContainSubstring("useInstanceMetadata"),
			ContainSubstring("userAssignedIdentityID"), ContainSubstring("nodeInstanceNotFoundGracePeriodInSeconds"),
		))
		for _, file := range files {
			Expect(lostKeys(file)).To(BeEmpty())
		}
	})

	DescribeTable("reads the values that went in", func(secret string) {
		input := plainCase(release.Newest).Input()
		input.Credentials.Data["clientSecret"] = []byte(secret)
		files := cloudConfigsIn(objectsIn(toSeed, Must(qualify.Render(operator, input))))
		Expect(files).To(HaveLen(1))

		Expect(config.ParseConfig(strings.NewReader(files[0]))).To(And(
			HaveField("AADClientSecret", secret),
			HaveField("AADClientID", "made-up-client-id"),
			HaveField("TenantID", "made-up-tenant"),
			HaveField("SubscriptionID", "made-up-subscription"),
			HaveField("Location", "westeurope"),
			HaveField("ResourceGroup", "group"),
			HaveField("VnetName", "vnet"),
			HaveField("SubnetName", "subnet"),
			HaveField("RouteTableName", "routes"),
			HaveField("SecurityGroupName", "workers"),
			HaveField("VMType", "standard"),
			HaveField("CloudProviderBackoffRetries", 6),
		))
	},
		Entry("a secret with quotes and backslashes", `a"b\c'd\n`),
		Entry("a secret that looks like YAML", "x\ncloud: other # {[&*"),
		Entry("a secret that looks like a number", "0123e4"),
		Entry("a secret beyond ASCII", "<ü\u2028🔑>"),
	)

	It("loses a planted, misspelt key", func() {
		file := cloudConfigsIn(objectsIn(toSeed, plainOutput(release.Newest)))[0]
		Expect(lostKeys(strings.Replace(file, "routeTableName", "routeTablename_", 1))).To(ConsistOf(".routeTablename_"))
	})
})
