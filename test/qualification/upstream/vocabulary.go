package upstream

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	"k8s.io/cloud-provider/names"
	"sigs.k8s.io/cloud-provider-azure/pkg/azclient"
	"sigs.k8s.io/cloud-provider-azure/pkg/consts"
	"sigs.k8s.io/cloud-provider-azure/pkg/provider/config"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// Vocabulary returns the sorted names of each kind, apart from the flags that only a build for Windows has.
func Vocabulary() (map[release.Term][]string, error) {
	_, controllerManager, err := ControllerManagerFlags()
	if err != nil {
		return nil, err
	}
	_, nodeManager, err := NodeManagerFlags()
	if err != nil {
		return nil, err
	}
	var gates []string
	for gate := range utilfeature.DefaultMutableFeatureGate.GetAll() {
		gates = append(gates, string(gate))
	}

	vocabulary := map[release.Term][]string{
		release.ControllerManagerFlag: flagNames(controllerManager),
		release.NodeManagerFlag:       flagNames(nodeManager),
		release.Controller:            slices.AppendSeq(slices.Clone(Controllers), maps.Keys(names.CCMControllerAliases())),
		release.FeatureGate:           gates,
		release.ConfigKey:             jsonKeys(reflect.TypeFor[config.Config]()),
		release.Cloud:                 slices.AppendSeq([]string{consts.AzureStackCloudName}, maps.Keys(azclient.EnvironmentMapping)),
	}
	for term, all := range vocabulary {
		slices.Sort(all)
		vocabulary[term] = slices.Compact(all)
	}
	return vocabulary, nil
}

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
