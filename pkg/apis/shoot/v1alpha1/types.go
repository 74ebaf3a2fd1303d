package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

const (
	// ExtensionType is the type of this extension's entry in a Shoot's spec.extensions.
	ExtensionType = "azure-cloud-provider"
	// GroupName is the API group of the kinds in this package, and the prefix of this extension's labels.
	GroupName = "azure-cloud-provider.extensions.gardener.cloud"
	// APIVersion is the apiVersion of the kinds in this package.
	APIVersion = GroupName + "/v1alpha1"
	// KindShootConfig is the kind of ShootConfig.
	KindShootConfig = "ShootConfig"
	// KindStatus is the kind of Status.
	KindStatus = "Status"
)

// +kubebuilder:object:root=true

// ShootConfig is the providerConfig of the extension's entry in a Shoot. Every field is optional.
type ShootConfig struct {
	metav1.TypeMeta `json:",inline"`

	CloudControllerManager *CloudControllerManager `json:"cloudControllerManager,omitempty"`
	CloudNodeManager       *CloudNodeManager       `json:"cloudNodeManager,omitempty"`
	// Tags go on the shoot's load balancers and public addresses in Azure. Removing one here does not remove it there.
	Tags    map[string]string `json:"tags,omitempty"`
	Storage *Storage          `json:"storage,omitempty"`
}

// Storage holds the settings of the storage classes.
type Storage struct {
	// DefaultClass names the one of this extension's StorageClasses that is the cluster's default. The default is "default".
	DefaultClass string `json:"defaultClass,omitempty"`
}

// CloudControllerManager holds the settings of the cloud-controller-manager.
type CloudControllerManager struct {
	// Version pins the release. The operator must list it under pinnableVersions.
	Version string `json:"version,omitempty"`
	// Verbosity is the log level, from 0 to 10. The default is 2.
	Verbosity *int32 `json:"verbosity,omitempty"`
	// NodeNotFoundGracePeriod is how long a new Node is kept although Azure does not list its VM, such as "5m".
	NodeNotFoundGracePeriod string `json:"nodeNotFoundGracePeriod,omitempty"`
	// Routes says whether Azure's route table gets a route to each node's pods. false needs Cilium's overlay.
	// The default is true, but a shoot with that overlay which runs without routes stays so.
	Routes *bool `json:"routes,omitempty"`
}

// CloudNodeManager holds the settings of the cloud-node-manager, on Linux and on Windows.
type CloudNodeManager struct {
	// Verbosity is the log level, from 0 to 10. The default is the program's own.
	Verbosity *int32 `json:"verbosity,omitempty"`
	// BetaTopologyLabels also sets the deprecated failure-domain.beta.kubernetes.io labels on Nodes.
	BetaTopologyLabels bool `json:"betaTopologyLabels,omitempty"`
	// Windows turns the cloud-node-manager on for Windows nodes.
	Windows *Windows `json:"windows,omitempty"`
}

// Windows says how the cloud-node-manager runs on Windows nodes.
type Windows struct {
	// Mode is required.
	Mode WindowsMode `json:"mode"`
	// Nodes names the Nodes that may fetch the service's credentials. For Service mode only.
	// The default is those that `ccmctl windows join` has admitted.
	Nodes []string `json:"nodes,omitempty"`
}

// WindowsMode is a way to run the cloud-node-manager on Windows.
type WindowsMode string

const (
	// WindowsModeHostProcess is a DaemonSet of hostProcess pods.
	WindowsModeHostProcess WindowsMode = "HostProcess"
	// WindowsModeService is a Windows service that cloud-node-agent maintains.
	WindowsModeService WindowsMode = "Service"
)

// +kubebuilder:object:root=true

// Status is the providerStatus of the ControlPlane and of the Extension.
type Status struct {
	metav1.TypeMeta `json:",inline"`

	// Kubernetes is the version that the images were chosen for.
	Kubernetes string `json:"kubernetes,omitempty"`
	// Images holds the images in use, by their name in the image vector.
	Images map[string]Image `json:"images,omitempty"`
	// WindowsMode is empty while Windows is off.
	WindowsMode WindowsMode `json:"windowsMode,omitempty"`
	// WindowsHostsToRestart names the hosts whose Node was deleted for a hibernation, until they are back.
	// After the wake-up their kubelet must be restarted.
	WindowsHostsToRestart []string `json:"windowsHostsToRestart,omitempty"`
	// Refusal is set while the latest input is refused, and names the kind of problem. The images are then the last good ones.
	Refusal string `json:"refusal,omitempty"`
	// RefusedAt is the time of the lastOperation that the Refusal belongs to. After a hand-back, that operation is another controller's.
	RefusedAt *metav1.Time `json:"refusedAt,omitempty"`
	// Warnings lists what needs attention although the operation succeeded.
	Warnings []string `json:"warnings,omitempty"`
	// WarningReasons names the kind of each of the Warnings, in the same order. It is also the reason of that warning's event.
	WarningReasons []string `json:"warningReasons,omitempty"`
	// Advice lists what is worth knowing about the shoot's settings. Unlike a warning, it raises no alert.
	Advice []string `json:"advice,omitempty"`
	// Pending lists what the extension goes on with by itself, although the operation has succeeded.
	Pending []Task `json:"pending,omitempty"`
}

// ReasonOfWarning returns the reason of the warning at an index, or "" if the status does not give one.
func (s Status) ReasonOfWarning(index int) string {
	if len(s.WarningReasons) != len(s.Warnings) {
		return ""
	}
	return s.WarningReasons[index]
}

// Task is work that outlasts an operation.
type Task string

const (
	// TaskUpdateWindows brings the Windows variant in line with the settings, once the shoot is ready for that.
	TaskUpdateWindows Task = "UpdateWindows"
	// TaskAdoptWindows looks in the shoot for Windows objects that were deployed from another seed.
	TaskAdoptWindows Task = "AdoptWindows"
	// TaskRetireRemedyController removes the objects and finalizers of provider-azure's remedy controller.
	TaskRetireRemedyController Task = "RetireRemedyController"
	// TaskRemoveClusterAdmin removes the binding with which provider-azure made the cloud-controller-manager cluster-admin.
	TaskRemoveClusterAdmin Task = "RemoveClusterAdmin"
)

// Image is a chosen image and the reason for the choice.
type Image struct {
	Image  string `json:"image"`
	Reason string `json:"reason"`
	// Executable is the program's path inside the Windows image.
	Executable string `json:"executable,omitempty"`
	// StillRunning lists other references that ran in this one's place at the last look, such as that of an old pod.
	StillRunning []string `json:"stillRunning,omitempty"`
	// Rollout is set while the shoot runs an unproven image, or another one than the vector offers.
	Rollout *Rollout `json:"rollout,omitempty"`
	// Watch is set until the image is proven, and for a day after a move.
	Watch *Watch `json:"watch,omitempty"`
	// Rollback is the shoot's latest return from an image.
	Rollback *Rollback `json:"rollback,omitempty"`
}
