package plan

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan/mutatingpolicy"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

const fieldWindowsMode = fieldWindows + ".mode"

func (s *selector) selectWindows(shoot *gardencorev1beta1.Shoot) {
	windows := s.cnm.Windows
	if windows == nil || len(s.windowsProblems) > 0 {
		return
	}
	if s.InTree {
		s.refuse(fieldWindows, "%s", s.noNodeManager())
		return
	}

	choice, noImage := s.operator.Images.Resolve(images.CloudNodeManagerWindows, s.Kubernetes)
	switch windows.Mode {
	case shootv1alpha1.WindowsModeHostProcess:
		s.checkHostProcess(shoot)
	case shootv1alpha1.WindowsModeService:
		s.checkService(choice)
	case "":
		s.refuse(fieldWindowsMode, "is missing. %s", needsMode)
	default:
		s.refuse(fieldWindowsMode, "%q is not a mode. Write HostProcess or Service, or remove the windows block.", windows.Mode)
	}
	if len(s.windowsProblems) > 0 {
		return
	}

	if noImage != nil {
		s.refuse(fieldWindowsMode, "%v", noImage)
	} else if lacking := s.lacks(images.CloudNodeManagerWindows, choice); len(lacking) > 0 {
		s.windowsProblems = lacking
	} else {
		s.use(images.CloudNodeManagerWindows, choice)
		s.Windows = windows
		s.adviseOnWindows(shoot)
	}
}

func (s *selector) adviseOnWindows(shoot *gardencorev1beta1.Shoot) {
	if mutatingpolicy.APIVersion(s.Kubernetes.Minor, shoot.Spec.Kubernetes.KubeAPIServer) == "" {
		s.Advice = append(s.Advice, "spec.kubernetes: "+mutatingpolicy.Advice(s.Kubernetes.Minor))
	}
	hibernates := func(schedule gardencorev1beta1.HibernationSchedule) bool { return schedule.Start != nil }
	if hibernation := shoot.Spec.Hibernation; hibernation != nil && slices.ContainsFunc(hibernation.Schedules, hibernates) {
		s.Advice = append(s.Advice, "spec.hibernation.schedules: each hibernation deletes the Windows Nodes, and leaves their VMs running. "+
			"Start the VMs, or restart their kubelets, after each wake-up.")
	}
}

func (s *selector) checkHostProcess(shoot *gardencorev1beta1.Shoot) {
	if s.cnm.Windows.Nodes != nil {
		s.refuse(fieldWindows+".nodes", "applies to Service mode only. Remove it.")
	}
	if s.Kubernetes.Minor < release.HostProcessGated {
		s.refuse(fieldWindowsMode, "HostProcess needs Kubernetes %s or later, because older API servers drop the pod's hostProcess field. "+
			"Upgrade the shoot, or remove the windows block.", release.HostProcessGated)
		return
	}

	// Windows nodes are joined by hand, so the Shoot says nothing about the gates of their kubelets.
	enabled := s.Kubernetes.Minor >= release.HostProcessByDefault
	if apiServer := shoot.Spec.Kubernetes.KubeAPIServer; apiServer != nil {
		if value, set := apiServer.FeatureGates[release.HostProcessGate]; set {
			enabled = value
		}
	}
	if !enabled {
		s.refuse(fieldWindowsMode, "HostProcess needs the feature gate %s, which is off in this shoot of Kubernetes %s. "+
			"Set it in spec.kubernetes.kubeAPIServer.featureGates and on the Windows kubelets, or remove the windows block.",
			release.HostProcessGate, s.Kubernetes.Minor)
	}
}

func (s *selector) checkService(choice images.Choice) {
	if s.Kubernetes.Minor < release.WindowsService.Since() {
		s.refuse(fieldWindowsMode, "%s", s.noServiceFlag(cmp.Or(releaseOf(choice), releaseOf(s.Images[images.CloudNodeManager]), "for "+s.Kubernetes.Minor.String())))
	}

	nodes := s.cnm.Windows.Nodes
	if nodes != nil && len(nodes) == 0 {
		s.refuse(fieldWindows+".nodes", "is empty. Name at least one Node, or remove the field to allow the hosts that `ccmctl windows join` admits.")
	}
	seen := sets.New[string]()
	for i, node := range nodes {
		field := fmt.Sprintf("%s.nodes[%d]", fieldWindows, i)
		if len(validation.IsDNS1123Subdomain(node)) > 0 {
			s.refuse(field, "%q is not a Node's name. Write it in lower case, as `kubectl get nodes` shows it.", node)
		} else if seen.Has(node) {
			s.refuse(field, "%q is listed twice. Remove one.", node)
		}
		seen.Insert(node)
	}
}

// Windows is everything that the Windows variant is rendered from.
type Windows struct {
	shootv1alpha1.Windows
	NodeManager NodeManager
	Kubernetes  release.Minor
	Image       string
	// Executable is the program's path inside the image, with forward slashes.
	Executable string
	// WaitForRoutes must be true exactly if the cloud-controller-manager creates routes.
	WaitForRoutes bool
	// APIServer is the URL that hostProcess pods call, since a Service IP may be out of their reach.
	APIServer string
	// Rotation changes with each step of a CA or signing key rotation, to restart pods that read the CA only once.
	Rotation string
	// PolicyAPIVersion is the apiVersion of the policy that keeps Gardener's DaemonSets off Windows nodes.
	// It is empty where the shoot has no MutatingAdmissionPolicy.
	PolicyAPIVersion string
}

// PlanWindows completes the Windows part of a Selection. It returns nil while Windows is off.
// It needs neither the ControlPlane nor the credentials.
func (s *Selection) PlanWindows(in Input) (*Windows, error) {
	if s.Windows == nil {
		return nil, s.WindowsRefusal
	}
	windows := &Windows{
		Windows:       *s.Windows,
		NodeManager:   s.NodeManager,
		Kubernetes:    s.Kubernetes.Minor,
		Image:         s.Images[images.CloudNodeManagerWindows].Image,
		Executable:    s.WindowsExecutable,
		WaitForRoutes: s.routes(in).Enabled(),

		PolicyAPIVersion: mutatingpolicy.APIVersion(s.Kubernetes.Minor, in.Shoot.Spec.Kubernetes.KubeAPIServer),
	}
	if windows.Mode == shootv1alpha1.WindowsModeHostProcess {
		windows.Rotation = rotation(in.Shoot)
		windows.APIServer = apiServer(in.Shoot, in.InternalDomain)
		if server, err := url.Parse(windows.APIServer); err != nil || server.Scheme != "https" || server.Host == "" {
			return nil, refusal.New(refusal.Windows, "status.advertisedAddresses",
				"holds no https address of the API server, which hostProcess pods need. Reconcile the shoot once it has one, or set spec.dns.domain.")
		}
	}
	return windows, nil
}

// AbandonedWindows describes a variant that a shoot still has but no longer wants. Its objects are rendered only to be deleted,
// so only their names matter. The image and the address are placeholders, and nothing can be refused.
func AbandonedWindows(shoot *gardencorev1beta1.Shoot, mode shootv1alpha1.WindowsMode) *Windows {
	kubernetes, _ := release.ParseKubernetes(shoot.Spec.Kubernetes.Version) // An invalid version gives the objects that every minor has.
	return &Windows{
		Windows:          shootv1alpha1.Windows{Mode: mode},
		Kubernetes:       kubernetes.Minor,
		Image:            "abandoned.invalid/cloud-node-manager:none",
		Executable:       agentapi.DefaultExecutable,
		APIServer:        "https://abandoned.invalid",
		PolicyAPIVersion: mutatingpolicy.APIVersion(kubernetes.Minor, shoot.Spec.Kubernetes.KubeAPIServer),
	}
}

// NeedsInternalDomain reports whether the Shoot advertises no address yet, as on its first reconcile.
func NeedsInternalDomain(shoot *gardencorev1beta1.Shoot) bool {
	_, entry := Entry(shoot)
	return entry != nil && advertisedAddress(shoot) == ""
}

func apiServer(shoot *gardencorev1beta1.Shoot, internalDomain string) string {
	if address := advertisedAddress(shoot); address != "" {
		return address
	}
	if internalDomain != "" {
		return "https://" + internalDomain
	}
	if dns := shoot.Spec.DNS; dns != nil && dns.Domain != nil {
		return "https://api." + *dns.Domain
	}
	return ""
}

func advertisedAddress(shoot *gardencorev1beta1.Shoot) string {
	for _, name := range []string{
		v1beta1constants.AdvertisedAddressInternal, v1beta1constants.AdvertisedAddressExternal, v1beta1constants.AdvertisedAddressUnmanaged,
	} {
		for _, address := range shoot.Status.AdvertisedAddresses {
			if address.Name == name {
				return address.URL
			}
		}
	}
	return ""
}

func rotation(shoot *gardencorev1beta1.Shoot) string {
	credentials := shoot.Status.Credentials
	if credentials == nil || credentials.Rotation == nil {
		return ""
	}
	var steps []string
	add := func(what string, phase gardencorev1beta1.CredentialsRotationPhase, started *metav1.Time) {
		if started != nil {
			steps = append(steps, fmt.Sprintf("%s %s %s", what, started.UTC().Format(time.RFC3339), phase))
		}
	}
	if ca := credentials.Rotation.CertificateAuthorities; ca != nil {
		add("ca", ca.Phase, ca.LastInitiationTime)
	}
	if key := credentials.Rotation.ServiceAccountKey; key != nil {
		add("signing-key", key.Phase, key.LastInitiationTime)
	}
	return strings.Join(steps, ", ")
}
