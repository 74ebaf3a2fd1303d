package desired

import (
	"reflect"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/seedsecret"
)

// Outcome is a decision. Its writes are carried out in the order of its fields.
type Outcome struct {
	// Needs names a part of the State that is missing. Nothing else counts then: add it, and decide again.
	Needs Need

	// Ledger is set if it changes. Storing it fails if another decision has changed it meanwhile: then decide again.
	Ledger *rollout.Ledger
	// Revoke names the shoot's ServiceAccounts whose access Secrets go.
	Revoke []string
	Write  []Write
	// Reserve names an empty ManagedResource to create, for another controller to fill.
	Reserve string
	Grant   []Access
	Retire  Retirement
	Remove  []Removal
	// Purge deletes all Secrets that carry this extension's label.
	Purge        bool
	Certificates Certificates
	// EndTrial frees the shoot's places in the Ledger, now that it no longer runs their images.
	EndTrial bool

	// Status and Carried become the resource's providerStatus and state.
	Status  shootv1alpha1.Status
	Carried *runtime.RawExtension
	Events  []Event

	// Refusal fails the operation, unless GoesOn is set.
	Refusal refusal.Problems
	GoesOn  bool
	// Wait says what the operation is still waiting for.
	Wait string
	// FollowUp is the longest time until the next decision is due, or zero if none is.
	FollowUp time.Duration

	// Takeover is set when another controller wrote some of the ManagedResources, and SecondWriter when it did so
	// after this extension.
	Takeover, SecondWriter bool
	// Withheld is what the guard kept from being written.
	Withheld []render.ManagedResource
	// WindowsRefusal says why the Windows variant stays as it is. It does not fail a ControlPlane.
	WindowsRefusal refusal.Problems
}

// Need is a part of the State that is read only on demand.
type Need string

// The needs, each named after its field in the State.
const (
	NeedServerCertificate Need = "ServerCertificate"
	NeedInShoot           Need = "InShoot"
	NeedPeers             Need = "Peers"
)

// Certificates says what becomes of the certificates that Gardener's secrets manager keeps for the extension.
type Certificates string

// By default they stay as they are.
const (
	DeleteOldCertificates Certificates = "DeleteOld"
	DeleteAllCertificates Certificates = "DeleteAll"
)

// Write is the content that a ManagedResource should have.
type Write struct {
	render.ManagedResource
	// Leftovers go into it too, but only so that the resource manager deletes them when a later Write drops them.
	Leftovers []component.Object
	// Checksum is that of the Content.
	Checksum    string
	Annotations map[string]string
	// Amend changes only the content. Another controller's ManagedResource stays that controller's.
	Amend bool
}

// Content returns all that the ManagedResource should hold.
func (w Write) Content() []component.Object {
	return slices.Concat(w.Objects, w.Leftovers)
}

// Access describes a token of a shoot's ServiceAccount that Gardener's token requestor keeps fresh.
type Access struct {
	Account string
	// TargetSecret, if set, names the Secret in the shoot's kube-system that receives the token and the CA bundle.
	TargetSecret string
	Lifetime     time.Duration
}

// Removal deletes a ManagedResource and its Secrets.
type Removal struct {
	Name string
	// KeepObjects leaves its objects where they are.
	KeepObjects bool
}

// Event is something to tell once.
type Event struct {
	Type, Reason, Note string
}

// patience is the longest pause in a wait. A wait that began a moment ago is looked at sooner.
const patience = 30 * time.Second

// decision builds an Outcome.
type decision struct {
	State
	out Outcome

	// changed is the copy of the Ledger that this decision works on, once it has had to make one.
	changed *rollout.Ledger
	// notes holds, by name, what the status is to say about the rollout of each image.
	notes map[string]*shootv1alpha1.Rollout
	// deployed holds what running has found.
	deployed map[string]deployedImage
}

// newDecision starts from a status that says that the same still runs.
func newDecision(state State) *decision {
	d := &decision{State: state, out: Outcome{Status: state.Status, Carried: state.Carried}, notes: map[string]*shootv1alpha1.Rollout{}}
	d.out.Status.Pending = slices.Clone(state.Status.Pending)
	if state.Operation != FollowUp {
		d.out.Status.Refusal, d.out.Status.Warnings = "", nil
	}
	return d
}

func (d *decision) finish() Outcome {
	d.finishRollout()
	// A follow-up that has nothing to say leaves another extension's status alone.
	if d.Operation != FollowUp || !reflect.ValueOf(d.out.Status).IsZero() {
		d.out.Status.TypeMeta = metav1.TypeMeta{APIVersion: shootv1alpha1.APIVersion, Kind: shootv1alpha1.KindStatus}
	}
	return d.out
}

func (d *decision) need(need Need) {
	if d.out.Needs == "" {
		d.out.Needs = need
	}
}

// write reports whether the content differs from the present one.
func (d *decision) write(write Write) (changed bool) {
	write.Checksum = managedresource.Checksum(write.Content())
	d.out.Write = append(d.out.Write, write)
	existing := d.live(write.Name)
	return existing == nil || !managedresource.Ours(existing) || existing.Annotations[managedresource.AnnotationChecksum] != write.Checksum
}

// amend writes the objects of a ManagedResource back if edit has changed them.
func (d *decision) amend(name string, edit func([]component.Object)) {
	objects := d.Objects(name)
	if i := slices.IndexFunc(d.out.Write, func(w Write) bool { return w.Name == name }); i >= 0 {
		objects = d.out.Write[i].Objects
		edit(objects)
		d.out.Write[i].Checksum = managedresource.Checksum(d.out.Write[i].Content())
		return
	}
	before := managedresource.Checksum(objects)
	if edit(objects); managedresource.Checksum(objects) != before {
		d.write(Write{ManagedResource: render.ManagedResource{Name: name, Objects: objects}, Amend: true})
	}
}

func (d *decision) revoke(account string) {
	if d.Secrets[seedsecret.AccessName(account)] != nil {
		d.out.Revoke = append(d.out.Revoke, account)
	}
}

func (d *decision) wait(what string) {
	if d.out.Wait == "" {
		d.out.Wait = what
	}
	d.followUp(patience)
}

func (d *decision) followUp(within time.Duration) {
	if d.out.FollowUp == 0 || within < d.out.FollowUp {
		d.out.FollowUp = within
	}
}

func (d *decision) pending(task shootv1alpha1.Task) bool {
	return slices.Contains(d.out.Status.Pending, task)
}

func (d *decision) setPending(task shootv1alpha1.Task, pending bool) {
	tasks := slices.DeleteFunc(d.out.Status.Pending, func(t shootv1alpha1.Task) bool { return t == task })
	if pending {
		tasks = append(tasks, task)
	}
	d.out.Status.Pending = slices.Sorted(slices.Values(tasks))
}

// warn records something that needs attention. It sends an event when the warning is new.
func (d *decision) warn(reason, warning string) {
	if slices.Contains(d.out.Status.Warnings, warning) {
		return
	}
	d.out.Status.Warnings = append(slices.Clip(d.out.Status.Warnings), warning)
	if !slices.Contains(d.Status.Warnings, warning) {
		d.event(corev1.EventTypeWarning, reason, warning)
	}
}

func (d *decision) event(eventType, reason, note string) {
	d.out.Events = append(d.out.Events, Event{Type: eventType, Reason: reason, Note: note})
}

// refuse fails the operation, or only warns if the operation must go on.
func (d *decision) refuse(problems refusal.Problems) {
	d.out.Refusal, d.out.GoesOn = problems, d.mustProceed()
	d.out.Status.Refusal = string(problems[0].Reason)
	if d.out.GoesOn {
		d.warn("Refused", "keeping the last good objects: "+problems.Error())
	} else {
		d.event(corev1.EventTypeWarning, "Refused", problems.Error())
	}
}

// operatorRefusal refuses every shoot while the operator's own files are wrong.
func (d *decision) operatorRefusal() error {
	if d.OperatorProblem == nil {
		return nil
	}
	return refusal.New(refusal.Operator, "the extension's configuration on this seed", "%v. The operator must correct it.", d.OperatorProblem)
}
