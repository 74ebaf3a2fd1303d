// Package nodecontroller runs the controller of upstream's cloud-node-manager as a library. Upstream's program must
// never run in a test: it calls the address of the instance metadata.
package nodecontroller

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
	apitypes "k8s.io/apimachinery/pkg/types"
	cloudprovider "k8s.io/cloud-provider"
	cloudproviderapi "k8s.io/cloud-provider/api"
	cnmconfig "sigs.k8s.io/cloud-provider-azure/cmd/cloud-node-manager/app/config"
	"sigs.k8s.io/cloud-provider-azure/cmd/cloud-node-manager/app/options"
	"sigs.k8s.io/cloud-provider-azure/pkg/nodemanager"

	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// Taint is what a kubelet with --cloud-provider=external registers its Node with.
var Taint = corev1.Taint{Key: cloudproviderapi.TaintExternalCloudProvider, Value: "true", Effect: corev1.TaintEffectNoSchedule}

// HaveTaint matches a Node that has not been initialised.
func HaveTaint() types.GomegaMatcher {
	return HaveField("Spec.Taints", ContainElement(HaveField("Key", Taint.Key)))
}

// Configure turns the program's arguments into its configuration. They must name a kubeconfig.
func Configure(args []string) *cnmconfig.Config {
	GinkgoHelper()
	settings, flags := Must(options.NewCloudNodeManagerOptions()), pflag.NewFlagSet("cloud-node-manager", pflag.ContinueOnError)
	for _, section := range settings.Flags().FlagSets {
		flags.AddFlagSet(section)
	}
	Expect(flags.Parse(args)).To(Succeed())
	Expect(flags.Args()).To(BeEmpty())
	Expect(settings.Kubeconfig).NotTo(BeEmpty(), "the program would look for a cluster around this test")
	return Must(settings.Config())
}

// Start runs the controller as upstream's program does, but with the machine in place of the instance metadata.
// It ends with the context.
func Start(ctx context.Context, config *cnmconfig.Config, machine Machine) {
	GinkgoHelper()
	go nodemanager.NewCloudNodeController(config.NodeName, config.SharedInformers.Core().V1().Nodes(), Must(config.ClientBuilder.Client("node-controller")),
		metadata{machine}, config.NodeStatusUpdateFrequency.Duration, config.WaitForRoutes, config.EnableDeprecatedBetaTopologyLabels).Run(ctx)
	config.SharedInformers.Start(ctx.Done())
}

// Machine is what the instance metadata would tell of a VM.
type Machine struct {
	ProviderID, Address string
}

// BeInitialised matches the machine's Node once the controller has done its work.
func (m Machine) BeInitialised() types.GomegaMatcher {
	return And(
		Not(HaveTaint()),
		HaveField("Spec.ProviderID", m.ProviderID),
		HaveField("Labels", HaveKeyWithValue(corev1.LabelTopologyZone, zone.FailureDomain)),
		HaveField("Status.Addresses", ContainElement(HaveField("Address", m.Address))),
	)
}

var zone = cloudprovider.Zone{Region: "westeurope", FailureDomain: "westeurope-1"}

// metadata is a nodemanager.NodeProvider.
type metadata struct{ Machine }

func (m metadata) InstanceID(context.Context, apitypes.NodeName) (string, error) {
	return m.ProviderID, nil
}

func (m metadata) NodeAddresses(_ context.Context, node apitypes.NodeName) ([]corev1.NodeAddress, error) {
	return []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: m.Address}, {Type: corev1.NodeHostName, Address: string(node)}}, nil
}

func (metadata) InstanceType(context.Context, apitypes.NodeName) (string, error) {
	return "Standard_D4s_v5", nil
}

func (metadata) GetZone(context.Context, apitypes.NodeName) (cloudprovider.Zone, error) {
	return zone, nil
}

func (metadata) GetPlatformSubFaultDomain(context.Context) (string, error) { return "", nil }

func (metadata) GetInterconnectGroupID(context.Context) (string, error) { return "", nil }
