package qualification_test

import (
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/spf13/pflag"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/cloud-provider/names"
	ccmoptions "sigs.k8s.io/cloud-provider-azure/cmd/cloud-controller-manager/app/options"
	cnmoptions "sigs.k8s.io/cloud-provider-azure/cmd/cloud-node-manager/app/options"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/qualify"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/qualification/upstream"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

func parse(flags *pflag.FlagSet, args []string) error {
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("%q is no flag", flags.Args())
	}
	return nil
}

func parseControllerManager(args []string) (*ccmoptions.CloudControllerManagerOptions, error) {
	options, flags, err := upstream.ControllerManagerFlags()
	if err != nil {
		return nil, err
	}
	if err := parse(flags, args); err != nil {
		return nil, err
	}
	if err := options.Validate(upstream.Controllers, nil, names.CCMControllerAliases()); err != nil {
		return nil, err
	}
	return options, nil
}

func parseNodeManager(args []string) (*cnmoptions.CloudNodeManagerOptions, error) {
	options, flags, err := upstream.NodeManagerFlags()
	if err != nil {
		return nil, err
	}
	return options, parse(flags, args)
}

func controllerManagerArgs(output *qualify.Output) []string {
	return named[*appsv1.Deployment](objectsIn(toSeed, output), "cloud-controller-manager").Spec.Template.Spec.Containers[0].Command[1:]
}

func nodeManagerArgs(output *qualify.Output) []string {
	return named[*appsv1.DaemonSet](objectsIn(toShoot, output), "cloud-node-manager").Spec.Template.Spec.Containers[0].Command[1:]
}

var _ = Describe("Upstream's flag sets", func() {
	It("parse every Linux command line for the newest release", func() {
		seen := sets.New[string]()
		for _, output := range outputsFor(release.Newest) {
			ccm, cnm := controllerManagerArgs(output), nodeManagerArgs(output)
			if key := fmt.Sprint(ccm, cnm); !seen.Has(key) {
				seen.Insert(key)
				Expect(parseControllerManager(ccm)).Error().NotTo(HaveOccurred(), "%q", ccm)
				Expect(parseNodeManager(cnm)).Error().NotTo(HaveOccurred(), "%q", cnm)
			}
		}
	})

	It("read the values that were meant", func() {
		output := plainOutput(release.Newest)
		ccm := Must(parseControllerManager(controllerManagerArgs(output)))
		Expect(ccm.Generic.Controllers).To(Equal([]string{"*", "-cloud-node"}))
		Expect(ccm.KubeCloudShared).To(And(
			HaveField("ClusterCIDR", "100.96.0.0/11"),
			HaveField("ClusterName", "shoot--qualify--case"),
			HaveField("AllocateNodeCIDRs", false),
			HaveField("ConfigureCloudRoutes", true),
			HaveField("UseServiceAccountCredentials", true),
		))
		Expect(parseNodeManager(nodeManagerArgs(output))).To(And(HaveField("WaitForRoutes", true), HaveField("UseInstanceMetadata", true)))
	})

	DescribeTable("stop at a planted fault", func(arg, message string) {
		args := slices.Concat(controllerManagerArgs(plainOutput(release.Newest)), []string{arg})
		Expect(parseControllerManager(args)).Error().To(MatchError(ContainSubstring(message)))
	},
		Entry("a removed flag", "--port=0", "unknown flag: --port"),
		Entry("a misspelt controller", "--controllers=-cloud-nodes", "not in the list of known controllers"),
		Entry("a value that upstream refuses", "--concurrent-service-syncs=2", "limited to 1"),
	)
})
