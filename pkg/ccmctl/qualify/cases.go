package qualify

import (
	"maps"
	"slices"
	"strings"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// Case is one made-up shoot. Except for Kubernetes, the zero value of each field is the simplest choice.
type Case struct {
	Kubernetes release.Kubernetes
	// Windows is empty while Windows is off.
	Windows          shootv1alpha1.WindowsMode
	WorkloadIdentity bool
	Hibernated       bool

	layout  int
	setting setting
	pin     string
}

// layout is a shoot's network, and the cloud that it lies in.
type layout struct {
	name          string
	region, cloud string

	scaleSet, overlay, natGateway, foreignVNet, registryIdentity bool
}

var layouts = []layout{
	{name: "zones with routes", region: "westeurope", cloud: "AZUREPUBLICCLOUD"},
	{name: "scale set with overlay", region: "chinanorth3", cloud: "AZURECHINACLOUD", scaleSet: true, overlay: true},
	{name: "NAT gateway with routes", region: "usgovvirginia", cloud: "AZUREUSGOVERNMENTCLOUD", natGateway: true},
	{name: "foreign VNet with overlay", region: "eastus", cloud: "AZUREPUBLICCLOUD", overlay: true, foreignVNet: true, registryIdentity: true},
}

func (c Case) network() layout { return layouts[c.layout] }

// Cases lists every combination, including those that must be refused. It covers each Kubernetes version at which the operator's
// images differ, and also the minor before the first and the one after the last.
func Cases(operator plan.Operator) []Case {
	served := operator.Images.Versions()
	versions := slices.Concat(
		[]release.Kubernetes{{Minor: served[0].Minor - 1}}, served, []release.Kubernetes{{Minor: served[len(served)-1].Minor + 1}})

	var cases []Case
	for _, version := range versions {
		cases = append(cases, casesOf(version, operator.Config.PinnableVersions)...)
	}
	return cases
}

func casesOf(version release.Kubernetes, pins []string) []Case {
	var cases []Case
	for _, windows := range []shootv1alpha1.WindowsMode{"", shootv1alpha1.WindowsModeHostProcess, shootv1alpha1.WindowsModeService} {
		// On minors where hostProcess pods need a feature gate, most cases enable it, so that they are rendered and not refused.
		base := Case{Kubernetes: version, Windows: windows}
		settings := append([]setting{commonSettings}, slices.Sorted(maps.Keys(newerSettings))...)
		if windows == shootv1alpha1.WindowsModeHostProcess {
			if version.Minor < release.HostProcessByDefault {
				base.setting, settings = gateOn, append(settings, "")
			}
			settings = append(settings, gateOff)
		}

		cases = append(cases, base.everywhere()...)
		for _, setting := range settings {
			cases = append(cases, Case{Kubernetes: version, Windows: windows, setting: setting})
		}
	}
	cases = append(cases, Case{Kubernetes: version, setting: defaultClass})
	for _, pin := range pins {
		if pinned, err := release.ParseTag(pin); err == nil && pinned.Minor == version.Minor {
			cases = append(cases, Case{Kubernetes: version, pin: pin}.everywhere()...)
			for _, setting := range slices.Sorted(maps.Keys(newerSettings)) {
				if newerSettings[setting].configKey != "" {
					cases = append(cases, Case{Kubernetes: version, pin: pin, setting: setting})
				}
			}
		}
	}
	return cases
}

// everywhere repeats a case for each kind of credentials and each network layout, awake and hibernated.
func (c Case) everywhere() []Case {
	var cases []Case
	for _, c.WorkloadIdentity = range []bool{false, true} {
		for c.layout = range layouts {
			for _, c.Hibernated = range []bool{false, true} {
				cases = append(cases, c)
			}
		}
	}
	return cases
}

func (c Case) String() string {
	parts := []string{c.Kubernetes.String(), c.network().name}
	add := func(applies bool, part string) {
		if applies {
			parts = append(parts, part)
		}
	}
	add(c.Windows != "", "Windows "+string(c.Windows))
	add(c.WorkloadIdentity, "workload identity")
	add(c.Hibernated, "hibernated")
	add(c.setting != "", string(c.setting))
	add(c.pin != "", "pinned to "+c.pin)
	return strings.Join(parts, ", ")
}
