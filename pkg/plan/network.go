package plan

import (
	"net/netip"
	"slices"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/utils/ptr"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

const fieldRoutes = fieldCCM + ".routes"

// networkConfig is the part of spec.networking.providerConfig that matters here.
type networkConfig struct {
	Overlay       toggle `json:"overlay"`
	EBPFDataplane toggle `json:"ebpfDataplane"`
}

type toggle struct {
	Enabled bool `json:"enabled"`
}

// readNetwork returns the type of the shoot's network extension, and its config. A config that cannot be decoded counts as empty,
// because validating it is the network extension's job.
func readNetwork(shoot *gardencorev1beta1.Shoot) (string, networkConfig) {
	networking := ptr.Deref(shoot.Spec.Networking, gardencorev1beta1.Networking{})
	var config networkConfig
	if decode(networking.ProviderConfig, &config, refusal.Settings, "") != nil {
		config = networkConfig{}
	}
	return ptr.Deref(networking.Type, ""), config
}

// UsesCalicoEBPF reports whether the shoot needs provider-azure's webhook for calico-node.
func UsesCalicoEBPF(shoot *gardencorev1beta1.Shoot) bool {
	networkType, config := readNetwork(shoot)
	return networkType == "calico" && config.EBPFDataplane.Enabled
}

// AsksForOverlay reports whether the Shoot enables an overlay network, even one that does not work on Azure.
func AsksForOverlay(shoot *gardencorev1beta1.Shoot) bool {
	_, config := readNetwork(shoot)
	return config.Overlay.Enabled
}

// hasOverlay reports whether the shoot has Cilium's overlay. Calico's does not count, because provider-azure turns it off.
func hasOverlay(shoot *gardencorev1beta1.Shoot) bool {
	networkType, config := readNetwork(shoot)
	return networkType == "cilium" && config.Overlay.Enabled
}

// Routes says whether the cloud-controller-manager creates a route to each node's pods, and whether nodes wait for their route.
type Routes string

const (
	// RoutesOn is the default, as under provider-azure.
	RoutesOn Routes = "On"
	// RoutesOff leaves the pods' traffic to Cilium's overlay.
	RoutesOff Routes = "Off"
	// RoutesResumed turns routes on again, because the shoot has lost its overlay.
	RoutesResumed Routes = "Resumed"
	// RoutesLapsed does the same for a Shoot that still says routes: false.
	RoutesLapsed Routes = "Lapsed"
)

// Enabled reports whether routes are written.
func (r Routes) Enabled() bool {
	return r != RoutesOff
}

// routes decides whether the shoot gets routes. A shoot that runs without them stays so for as long as it has the overlay and its
// owner does not ask for them.
func (s *settings) routes(in Input) Routes {
	wanted, unwanted := ptr.Deref(s.ccm.Routes, false), !ptr.Deref(s.ccm.Routes, true)
	switch {
	case wanted || (!unwanted && !in.RanWithoutRoutes):
		return RoutesOn
	case hasOverlay(in.Shoot):
		return RoutesOff
	case unwanted:
		return RoutesLapsed
	default:
		return RoutesResumed
	}
}

// CheckRoutes refuses routes: false for a shoot without Cilium's overlay. Select does not check this. A shoot that already ran
// without routes and then lost its overlay gets only a warning, and the Shoot alone does not show that history.
func CheckRoutes(shoot *gardencorev1beta1.Shoot) error {
	return readSettings(shoot).checkRoutes(Input{Shoot: shoot})
}

func (s *settings) checkRoutes(in Input) error {
	if s.routes(in) != RoutesLapsed || in.RanWithoutRoutes {
		return nil
	}
	return refusal.New(refusal.Settings, s.field(fieldRoutes), "false needs Cilium's overlay, because without one only Azure's routes lead to the pods of other nodes. "+
		"Remove the field, or set spec.networking.type to cilium and spec.networking.providerConfig.overlay.enabled to true.")
}

func (s *settings) routeWarnings(routes Routes) []string {
	const resumed = "routes to the pods are on again, because the shoot does not have Cilium's overlay. "
	switch routes {
	case RoutesResumed:
		return []string{"spec.networking: " + resumed + "Check that the route table has room for a route to each node."}
	case RoutesLapsed:
		return []string{s.field(fieldRoutes) + ": has no effect, and " + resumed + "Remove the field."}
	default:
		return nil
	}
}

func podNetworks(shoot *gardencorev1beta1.Shoot, routes Routes) ([]string, error) {
	const field = "spec.networking.pods"

	var candidates, networks []string
	if networking := shoot.Spec.Networking; networking != nil && networking.Pods != nil {
		candidates = append(candidates, *networking.Pods)
	}
	if networking := shoot.Status.Networking; networking != nil {
		candidates = append(candidates, networking.Pods...)
	}
	for _, network := range candidates {
		if _, err := netip.ParsePrefix(network); err != nil {
			return nil, refusal.New(refusal.Settings, field, "%q is not a network. Write one such as 100.96.0.0/11.", network)
		}
		if !slices.Contains(networks, network) {
			networks = append(networks, network)
		}
	}
	if len(networks) == 0 && routes.Enabled() {
		return nil, refusal.New(refusal.Settings, field, "is missing, but routes to the pods need it. Set it in the Shoot.")
	}
	return networks, nil
}
