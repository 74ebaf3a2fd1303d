package join

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

func TestJoin(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Join")
}

var _ = DescribeTable("An old kubelet is told to use containerd, to allow hostProcess pods and to read no resolv.conf",
	func(minor int, runtimeFlag, before123 bool) {
		j := &Join{minor: release.Minor(minor)}
		files, err := j.contents("abcdef.0123456789abcdef")
		Expect(err).NotTo(HaveOccurred())

		Expect(slices.Contains(j.flags(), "--container-runtime=remote")).To(Equal(runtimeFlag))
		Expect(strings.Contains(string(files[configFile]), "WindowsHostProcessContainers: true")).To(Equal(before123))
		Expect(slices.Contains(j.flags(), "--resolv-conf=")).To(Equal(before123))
	},
	Entry("1.22 all", 22, true, true),
	Entry("1.23 only the first", 23, true, false),
	Entry("1.24 none", 24, false, false),
)
