// Package rollout holds the verdicts on a seed's images, and reads the health of a workload. Package desired decides with them.
package rollout

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/utils/ptr"

	configv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/config/v1alpha1"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

const (
	// ConfigMapName is the name of the Ledger's ConfigMap in the extension's namespace.
	ConfigMapName = "azure-cloud-provider-rollout"
	// Label finds that ConfigMap in a namespace whose name is not known. Its value is "true".
	Label = shootv1alpha1.GroupName + "/rollout"

	dataKey       = "ledger.json"
	formatVersion = 1
)

// Policy is the operator's rollout block, with its defaults filled in.
type Policy struct {
	Canaries int                              `json:"canaries"`
	Purposes []gardencorev1beta1.ShootPurpose `json:"purposes"`
	Deadline time.Duration                    `json:"deadline"`
	Soak     time.Duration                    `json:"soak"`
	Approved []string                         `json:"approved,omitempty"`
}

// PolicyOf fills in the defaults.
func PolicyOf(config configv1alpha1.Rollout) Policy {
	policy := Policy{
		Canaries: int(ptr.Deref(config.Canaries, 3)),
		Deadline: ptr.Deref(config.Deadline, metav1.Duration{Duration: 10 * time.Minute}).Duration,
		Soak:     ptr.Deref(config.Soak, metav1.Duration{Duration: 24 * time.Hour}).Duration,
		Approved: config.Approved,
	}
	if config.CanaryPurposes == nil {
		config.CanaryPurposes = []string{"evaluation", "testing", "development"}
	}
	for _, purpose := range config.CanaryPurposes {
		policy.Purposes = append(policy.Purposes, gardencorev1beta1.ShootPurpose(purpose))
	}
	return policy
}

// Steady is how long a workload must be healthy without a break until its earlier trouble is forgotten.
func (p Policy) Steady() time.Duration { return p.Deadline / 2 }

// Interval is the time between two looks at a canary.
func (p Policy) Interval() time.Duration {
	return min(max(min(p.Deadline, p.Soak)/20, 250*time.Millisecond), 30*time.Second)
}

// State is the verdict on an image.
type State string

// The states. Approved is never stored, since it is the Policy's.
const (
	OnTrial  State = "OnTrial"
	Proven   State = "Proven"
	Halted   State = "Halted"
	Approved State = "Approved"
)

// Ledger is all that a seed knows about its rollouts.
type Ledger struct {
	FormatVersion int `json:"formatVersion"`
	// Policy is the leader's, so that ccmctl needs no configuration to show the time left.
	Policy Policy `json:"policy"`
	// Images holds the verdicts by the image's whole reference.
	Images map[string]*Image `json:"images"`
	// Fallbacks holds, by Slot, the trusted image that shoots last moved to. A shoot that cannot be held gets it.
	Fallbacks map[string]string `json:"fallbacks"`
	// Executables holds, by Slot, the program's path in each Windows image among the Fallbacks.
	Executables map[string]string `json:"executables,omitempty"`
	// Trials holds the canaries by their control plane namespace.
	Trials map[string]*Trial `json:"trials"`

	// ResourceVersion is that of the ConfigMap.
	ResourceVersion string `json:"-"`
}

// Image is the verdict on one image.
type Image struct {
	State State `json:"state"`
	// Updated is when the state last changed, or the trial last made progress.
	Updated time.Time `json:"updated"`
	// Patch is the Kubernetes patch version of the first shoot that wanted the image.
	Patch int `json:"patch,omitempty"`
	// Reason says why the image is halted.
	Reason string `json:"reason,omitempty"`
	// Soaked is how long each shoot has run the image healthy.
	Soaked map[string]time.Duration `json:"soaked,omitempty"`
	// WithoutPods lists the shoots that would have been canaries, had they a node to run the image on.
	WithoutPods []string `json:"withoutPods,omitempty"`
}

// Trial is what one canary tries.
type Trial struct {
	// Changes holds the images by their name in the vector.
	Changes map[string]*Change `json:"changes"`
	// Seen is when the clocks last advanced.
	Seen time.Time `json:"seen"`
	// RolledBack says why the shoot has returned to its previous images, if it has.
	RolledBack string `json:"rolledBack,omitempty"`
}

// Change is one image that a canary tries.
type Change struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Replaces is an image that the shoot was still trying when it claimed this one. It keeps that place too, until
	// it is seen to have moved on.
	Replaces string `json:"replaces,omitempty"`
	// FromExecutable is the program's path in the previous Windows image.
	FromExecutable string `json:"fromExecutable,omitempty"`
	Clock          Clock  `json:"clock"`
	// Suspect is set if the rollback was for a workload that holds this image. The Clock then times the cure.
	Suspect bool `json:"suspect,omitempty"`
}

// Slot names the place of an image in the vector, for one Kubernetes minor.
func Slot(name string, minor release.Minor) string {
	return name + " " + minor.String()
}

// New returns a Ledger without verdicts.
func New(policy Policy) *Ledger {
	return &Ledger{FormatVersion: formatVersion, Policy: policy, Images: map[string]*Image{}, Fallbacks: map[string]string{}, Trials: map[string]*Trial{}}
}

// Read returns the Ledger in a ConfigMap.
func Read(configMap *corev1.ConfigMap) (*Ledger, error) {
	ledger := &Ledger{ResourceVersion: configMap.ResourceVersion}
	err := json.Unmarshal([]byte(configMap.Data[dataKey]), ledger)
	if err == nil && (ledger.FormatVersion != formatVersion || ledger.Images == nil || ledger.Fallbacks == nil || ledger.Trials == nil) {
		err = errors.New("it is incomplete, or from a later release")
	}
	if err != nil {
		return nil, fmt.Errorf("ConfigMap %s/%s holds no verdicts that this release can read: %w. Delete it to start afresh", configMap.Namespace, configMap.Name, err)
	}
	ledger.mend()
	return ledger, nil
}

// mend fills the holes that an edit by hand leaves. Refusing them would cost the canaries their way back.
func (l *Ledger) mend() {
	maps.DeleteFunc(l.Images, func(_ string, verdict *Image) bool { return verdict == nil })
	maps.DeleteFunc(l.Trials, func(_ string, trial *Trial) bool { return trial == nil || trial.Changes == nil })
	for _, trial := range l.Trials {
		maps.DeleteFunc(trial.Changes, func(_ string, change *Change) bool { return change == nil })
		for _, change := range trial.Changes {
			for _, image := range []string{change.To, cmp.Or(change.Replaces, change.To)} {
				l.Offer(image, release.Kubernetes{}, trial.Seen)
			}
		}
	}
}

// ConfigMap returns the ConfigMap that stores the Ledger.
func (l *Ledger) ConfigMap(namespace string) *corev1.ConfigMap {
	data, err := json.Marshal(l)
	utilruntime.Must(err) // strings, numbers and times always marshal
	return &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: ConfigMapName, ResourceVersion: l.ResourceVersion, Labels: map[string]string{Label: "true"}},
		Data:       map[string]string{dataKey: string(data)},
	}
}

// Clone returns a copy that may be changed.
func (l *Ledger) Clone() *Ledger {
	clone, err := Read(l.ConfigMap(""))
	utilruntime.Must(err)
	return clone
}

// Equal reports whether two Ledgers would be stored alike.
func (l *Ledger) Equal(other *Ledger) bool {
	return maps.Equal(l.ConfigMap("").Data, other.ConfigMap("").Data)
}

// StateOf returns the verdict on an image. One that is not known yet is on trial.
func (l *Ledger) StateOf(image string) State {
	if slices.Contains(l.Policy.Approved, image) {
		return Approved
	}
	return cmp.Or(ptr.Deref(l.Images[image], Image{}).State, OnTrial)
}

// Offer puts an image on trial, unless it has a verdict.
func (l *Ledger) Offer(image string, kubernetes release.Kubernetes, now time.Time) {
	l.Images[image] = cmp.Or(l.Images[image], &Image{State: OnTrial, Updated: now, Patch: kubernetes.Patch})
}

// Trusts reports whether any shoot may take an image.
func (l *Ledger) Trusts(image string) bool {
	state := l.StateOf(image)
	return state == Proven || state == Approved
}

// Canaries returns the namespaces of the shoots that hold one of an image's places, in order.
func (l *Ledger) Canaries(image string) (namespaces []string) {
	for namespace, trial := range l.Trials {
		if trial.Of(image) != nil {
			namespaces = append(namespaces, namespace)
		}
	}
	slices.Sort(namespaces)
	return namespaces
}

// Suspects reports whether a rollback of an image awaits its verdict.
func (l *Ledger) Suspects(image string) bool {
	return slices.ContainsFunc(l.Canaries(image), func(namespace string) bool { return l.Trials[namespace].Of(image).Suspect })
}

// Of returns the change to an image, or nil. The Linux and the Windows image may be one, and then a suspect comes first.
func (t *Trial) Of(image string) (found *Change) {
	for _, change := range t.Changes {
		if (change.To == image || change.Replaces == image) && (found == nil || change.Suspect) {
			found = change
		}
	}
	return found
}
