package qualification_test

import (
	"fmt"
	"maps"
	"os/exec"
	"reflect"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/sets"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	"k8s.io/cloud-provider/names"
	"sigs.k8s.io/cloud-provider-azure/pkg/azclient"
	"sigs.k8s.io/cloud-provider-azure/pkg/consts"
	"sigs.k8s.io/cloud-provider-azure/pkg/provider/config"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("The release table's newest line", func() {
	newest := release.Release{Minor: release.Newest}

	It("is that of the library which judges here", func() {
		version := Must(exec.Command("go", "list", "-m", "-f", "{{.Version}}", "sigs.k8s.io/cloud-provider-azure").Output())
		Expect(string(version)).To(HavePrefix(fmt.Sprintf("v%s.", release.Newest)))
	})

	DescribeTable("lists exactly upstream's", func(term release.Term, upstream func() []string) {
		ours, theirs := sets.New(newest.Vocabulary(term)...), sets.New(upstream()...)
		Expect(map[string][]string{"add": sets.List(theirs.Difference(ours)), "end": sets.List(ours.Difference(theirs))}).To(
			HaveEach(BeEmpty()), "Change these names in pkg/release/vocabulary_table.go or gates.go")
	},
		Entry("flags of the cloud-controller-manager", release.ControllerManagerFlag, func() []string {
			_, flags := controllerManagerFlags()
			return flagNames(flags)
		}),
		Entry("flags of the cloud-node-manager", release.NodeManagerFlag, func() []string {
			_, flags := nodeManagerFlags()
			return flagNames(flags)
		}),
		Entry("controllers", release.Controller, func() []string {
			return slices.AppendSeq(slices.Clone(knownControllers), maps.Keys(names.CCMControllerAliases()))
		}),
		Entry("feature gates", release.FeatureGate, func() (gates []string) {
			for gate := range utilfeature.DefaultMutableFeatureGate.GetAll() {
				gates = append(gates, string(gate))
			}
			return gates
		}),
		Entry("config keys", release.ConfigKey, func() []string { return jsonKeys(reflect.TypeFor[config.Config]()) }),
		Entry("clouds", release.Cloud, func() []string {
			return slices.AppendSeq([]string{consts.AzureStackCloudName}, maps.Keys(azclient.EnvironmentMapping))
		}),
	)
})

func flagNames(flags *pflag.FlagSet) []string {
	var all []string
	flags.VisitAll(func(flag *pflag.Flag) { all = append(all, flag.Name) })
	return all
}

func jsonKeys(structure reflect.Type) []string {
	var keys []string
	for field := range structure.Fields() {
		switch key, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case key == "" && field.Anonymous:
			keys = append(keys, jsonKeys(field.Type)...)
		case key != "" && key != "-":
			keys = append(keys, key)
		}
	}
	return keys
}
