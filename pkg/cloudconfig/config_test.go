package cloudconfig_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	azurev1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/azure/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/cloudconfig"
)

var _ = Describe("Cloud config", func() {
	var (
		secret *corev1.Secret
		status azurev1alpha1.InfrastructureStatus
	)

	BeforeEach(func() {
		secret = &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "cloudprovider"}, Data: map[string][]byte{
			"tenantID": []byte("tenant\n"), "subscriptionID": []byte("subscription\r\n"), "clientID": []byte("client"), "clientSecret": []byte("hunter2"),
		}}
		status = azurev1alpha1.InfrastructureStatus{
			Zoned:         true,
			ResourceGroup: azurev1alpha1.Named{Name: "group"},
			Networks: azurev1alpha1.Networks{
				VNet:    azurev1alpha1.VNet{Name: "vnet"},
				Subnets: []azurev1alpha1.Resource{{Name: "other", Purpose: "internal"}, {Name: "zone-1", Purpose: "nodes"}, {Name: "zone-2", Purpose: "nodes"}},
			},
			RouteTables:    []azurev1alpha1.Resource{{Name: "routes", Purpose: "nodes"}},
			SecurityGroups: []azurev1alpha1.Resource{{Name: "rules", Purpose: "nodes"}},
		}
	})

	config := func() cloudconfig.Config {
		GinkgoHelper()
		credentials, err := cloudconfig.ReadCredentials(secret)
		Expect(err).NotTo(HaveOccurred())
		infrastructure, err := cloudconfig.ReadInfrastructure("westeurope", status, 40)
		Expect(err).NotTo(HaveOccurred())
		return cloudconfig.Config{Credentials: credentials, Infrastructure: infrastructure}
	}

	It("has these keys for a zoned shoot with a client secret and several subnets", func() {
		Expect(config().ForControllers()).To(MatchJSON(`{
			"tenantId": "tenant", "subscriptionId": "subscription", "aadClientId": "client", "aadClientSecret": "hunter2",
			"cloud": "AZUREPUBLICCLOUD", "location": "westeurope", "resourceGroup": "group", "vnetName": "vnet", "subnetName": "zone-1",
			"routeTableName": "routes", "securityGroupName": "rules", "loadBalancerSku": "standard", "vmType": "standard",
			"cloudProviderBackoff": true, "cloudProviderBackoffRetries": 6, "cloudProviderBackoffExponent": 1.5,
			"cloudProviderBackoffDuration": 5, "cloudProviderBackoffJitter": 1,
			"cloudProviderRateLimit": true, "cloudProviderRateLimitQPS": 40, "cloudProviderRateLimitBucket": 100,
			"cloudProviderRateLimitQPSWrite": 40, "cloudProviderRateLimitBucketWrite": 100
		}`))
	})

	It("follows a flexible scale set and a VNet in another resource group", func() {
		status.Zoned, status.Networks.VNet.ResourceGroup = false, "network-group"
		Expect(string(config().ForControllers())).To(And(ContainSubstring(`"vmType": "vmss"`), ContainSubstring(`"vnetResourceGroup": "network-group"`)))
	})

	It("names the token's file for workload identity, and holds neither token nor secret", func() {
		secret.Labels = map[string]string{"security.gardener.cloud/purpose": "workload-identity-token-requestor"}
		secret.Data["token"] = []byte("hunter3")
		Expect(string(config().ForControllers())).To(And(
			ContainSubstring(`"aadFederatedTokenFile": "/var/run/secrets/gardener.cloud/workload-identity/token"`),
			ContainSubstring(`"useFederatedWorkloadIdentityExtension": true`),
			Not(ContainSubstring("hunter")),
		))
	})

	It("keeps the client out of every file but the seed's", func() {
		for _, file := range [][]byte{config().ForNodes(), config().ForKubelets("identity"), config().Masked().ForControllers()} {
			Expect(string(file)).To(And(ContainSubstring(`"tenant"`), Not(ContainSubstring("hunter2")), Not(ContainSubstring(`"client"`))))
		}
	})

	DescribeTable("names the cloud of the region",
		func(region, cloud string) {
			Expect(cloudconfig.ReadInfrastructure(region, status, 1)).To(HaveField("Cloud", cloud))
		},
		Entry(nil, "eastus", "AZUREPUBLICCLOUD"),
		Entry(nil, "chinanorth3", "AZURECHINACLOUD"),
		Entry(nil, "USGovVirginia", "AZUREUSGOVERNMENTCLOUD"),
		Entry(nil, "usdodeast", "AZUREUSGOVERNMENTCLOUD"),
		Entry(nil, "ussecwest", "AZUREUSGOVERNMENTCLOUD"),
	)

	DescribeTable("carries a client secret through a YAML parser",
		func(stored, read string) {
			secret.Data["clientSecret"] = []byte(stored)
			Expect(cloudconfig.Parse(config().ForControllers())).To(HaveField("ClientSecret", read))
		},
		Entry("with quotes and backslashes", `a"b'c\d\n`, `a"b'c\d\n`),
		Entry("with YAML and HTML in it", "x\nvmType: <b> & #c", "x\nvmType: <b> & #c"),
		Entry("with spaces around it", " a b ", " a b "),
		Entry("with other scripts", "pä\u2028ß🔑", "pä\u2028ß🔑"),
		Entry("without the newline of echo", "abc\n", "abc"),
		Entry("without the line end of Windows", "abc\r\n", "abc"),
	)

	It("names every wrong credential key, and no value", func() {
		secret.Data = map[string][]byte{"tenantID": []byte(" \n"), "clientID": []byte("client"), "clientSecret": []byte("h\x00u\x00")}
		Expect(cloudconfig.ReadCredentials(secret)).Error().To(MatchError(
			"Secret cloudprovider: data.tenantID: is missing or empty. Add it to the credentials that the shoot's binding refers to.\n" +
				"Secret cloudprovider: data.subscriptionID: is missing or empty. Add it to the credentials that the shoot's binding refers to.\n" +
				"Secret cloudprovider: data.clientSecret: is not plain UTF-8 text. Store it again, base64-encoded exactly once."))
	})

	DescribeTable("refuses an infrastructure status",
		func(spoil func(), message string) {
			spoil()
			Expect(cloudconfig.ReadInfrastructure("westeurope", status, 1)).Error().To(MatchError(ContainSubstring(message)))
		},
		Entry("with no resource group", func() { status.ResourceGroup.Name = "" }, "resourceGroup.name: is missing"),
		Entry("with no VNet", func() { status.Networks.VNet.Name = "" }, "networks.vnet.name: is missing"),
		Entry("with no subnet for nodes", func() { status.Networks.Subnets = status.Networks.Subnets[:1] }, "networks.subnets[purpose=nodes].name: is missing"),
		Entry("with no security group", func() { status.SecurityGroups = nil }, "securityGroups[purpose=nodes].name: is missing"),
		Entry("with registry access but no identity", func() { status.Identity = &azurev1alpha1.Identity{ACRAccess: true} }, "identity.clientID: is missing"),
		Entry("with egress of another kind", func() { status.Networks.OutboundAccessType = "UserManaged" }, `outboundAccessType: "UserManaged" needs`),
	)

	It("does not quote a file that it cannot read", func() {
		Expect(cloudconfig.Parse([]byte(`aadClientSecret: "hunter2"x"`))).Error().To(MatchError(Not(ContainSubstring("hunter2"))))
	})
})
