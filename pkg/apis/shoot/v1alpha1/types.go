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
	// Tags are put on the shoot's load balancers and public addresses in Azure. A tag that is removed here stays in Azure.
	Tags    map[string]string `json:"tags,omitempty"`
	Storage *Storage          `json:"storage,omitempty"`
}

// Storage holds the settings of the storage classes.
type Storage struct {
	// DefaultClass says which of the extension's StorageClasses is the cluster's default. The default is "default".
	DefaultClass string `json:"defaultClass,omitempty"`
}

// CloudControllerManager holds the settings of the cloud-controller-manager.
type CloudControllerManager struct {
	// Version pins the cloud-controller-manager to a release, such as "v1.34.13". The release must be for the shoot's
	// Kubernetes minor, and the operator must list it under pinnableVersions.
	Version string `json:"version,omitempty"`
	// Verbosity is the log level, from 0 to 10. The default is 2.
	Verbosity *int32 `json:"verbosity,omitempty"`
	// NodeNotFoundGracePeriod is how long a new Node is kept although Azure does not list its VM, such as "5m".
	NodeNotFoundGracePeriod string `json:"nodeNotFoundGracePeriod,omitempty"`
	// Routes says whether Azure's route table gets a route to each node's pods. Only a shoot with Cilium's overlay may set
	// it to false. The default is true, but such a shoot that already runs without routes gets them again only when the
	// field is set to true.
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
	// Mode chooses between hostProcess pods and a Windows service. It is required.
	Mode WindowsMode `json:"mode"`
	// Nodes lists the Nodes whose hosts may fetch the cloud-node-manager's credentials. It is for Service mode only.
	// Without it, the hosts that `ccmctl windows join` has admitted may do so.
	Nodes []string `json:"nodes,omitempty"`
}

// WindowsMode is a way to run the cloud-node-manager on Windows.
type WindowsMode string

const (
	// WindowsModeHostProcess runs the cloud-node-manager in a DaemonSet of hostProcess pods.
	WindowsModeHostProcess WindowsMode = "HostProcess"
	// WindowsModeService runs the cloud-node-manager as a Windows service, which cloud-node-agent maintains.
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
	// WindowsMode says how the cloud-node-manager runs on Windows. It is empty while Windows is off.
	WindowsMode WindowsMode `json:"windowsMode,omitempty"`
	// WindowsHostsToRestart lists the Windows hosts whose Node the extension deleted for a hibernation, and that have not
	// registered again. Their kubelets must be restarted after the shoot has woken up.
	WindowsHostsToRestart []string `json:"windowsHostsToRestart,omitempty"`
	// Refusal names the kind of problem while the extension refuses the shoot's latest input. Images then lists the images
	// that the shoot keeps running.
	Refusal string `json:"refusal,omitempty"`
	// RefusedAt is the time of the lastOperation that was refused. If lastOperation has another time, the Refusal is
	// outdated, because provider-azure has reconciled the ControlPlane after a hand-back.
	RefusedAt *metav1.Time `json:"refusedAt,omitempty"`
	// Warnings lists what needs attention although the operation succeeded.
	Warnings []string `json:"warnings,omitempty"`
	// WarningReasons names the kind of each of the Warnings, in the same order. It is also the reason of that warning's event.
	WarningReasons []string `json:"warningReasons,omitempty"`
	// Advice lists what is worth knowing about the shoot's settings. Unlike a warning, it raises no alert.
	Advice []string `json:"advice,omitempty"`
	// Pending lists the work that the extension still does by itself after the operation has succeeded.
	Pending []Task `json:"pending,omitempty"`
}

// ReasonOfWarning returns the reason of the warning at an index, or "" if the status does not give one.
func (s Status) ReasonOfWarning(index int) string {
	if len(s.WarningReasons) != len(s.Warnings) {
		return ""
	}
	return s.WarningReasons[index]
}

// Task is work that continues after an operation has succeeded.
type Task string

const (
	// TaskUpdateWindows brings the Windows variant in line with the settings, once the shoot is ready for that.
	TaskUpdateWindows Task = "UpdateWindows"
	// TaskAdoptWindows looks in a migrated shoot for the Windows objects that were deployed from its previous seed.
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
	// StillRunning lists other images of the same program that still ran at the latest check, for example in a pod that
	// has not been replaced yet.
	StillRunning []string `json:"stillRunning,omitempty"`
	// Rollout is set while the shoot runs an unproven image, or another image than the image vector offers.
	Rollout *Rollout `json:"rollout,omitempty"`
	// Watch is set until the image is proven, and for a day after the shoot has changed to it.
	Watch *Watch `json:"watch,omitempty"`
	// Rollback describes the shoot's latest rollback from an image of this program.
	Rollback *Rollback `json:"rollback,omitempty"`
}
