package desired_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	"github.com/gardener/gardener/pkg/utils"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/seedsecret"
)

// world is a seed in memory. This file plays the extension's process; gardener_test.go plays Gardener.
type world struct {
	operator        plan.Operator
	operatorProblem error
	now             time.Time
	verdicts        *rollout.Verdicts
	shoots          []*shoot
	events          []string

	// broken is an image that fails although its tag does not say so.
	broken string
	// readOnly keeps the process from the stored verdicts, of which it still knows the last state.
	readOnly bool
	// chance, if set, makes the process end between two writes, and the other components lag.
	chance *rand.Rand
	// check runs after every write.
	check func()
}

// resource is a ControlPlane or an Extension.
type resource struct {
	status    shootv1alpha1.Status
	persisted desired.Persisted
	// operation is empty once it has an outcome.
	operation lifecycle.Operation
	requested bool
	// due is when the process looks at it again, or zero for never.
	due  time.Time
	last desired.Outcome
}

func newWorld() *world {
	w := &world{operator: plan.Operator{Images: images.BuiltIn()}, now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), check: func() {}}
	w.verdicts = rollout.New(rollout.PolicyOf(w.operator.Config))
	return w
}

func (w *world) happens(oneIn int) bool {
	return w.chance != nil && w.chance.IntN(oneIn) == 0
}

// overwrite gives the image of a name a tag, and restarts the process.
func (w *world) overwrite(tag, name string) {
	w.operator.Images = vectorOf(map[string]string{name: tag})
	w.restart()
}

// vectorOf gives images a tag for the minor that it was built for.
func vectorOf(tags map[string]string) *images.Vector {
	GinkgoHelper()
	text := "images:\n"
	for name, tag := range tags {
		text += fmt.Sprintf("- {name: %s, repository: mirror.example/%[1]s, tag: %s, targetVersion: %s.x}\n", name, tag, tag[1:5])
	}
	return loadVector(text)
}

func loadVector(text string) *images.Vector {
	GinkgoHelper()
	path := filepath.Join(GinkgoT().TempDir(), "overwrite.yaml")
	Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	return must(images.Load(path))
}

// restart does what a new leader does.
func (w *world) restart() {
	for _, s := range w.shoots {
		for _, r := range []*resource{s.controlPlane, s.extension} {
			if r != nil {
				r.due = w.now
			}
		}
	}
	statuses := map[string]shootv1alpha1.Status{}
	for _, s := range w.shoots {
		if r := s.deploying(); r != nil {
			statuses[s.namespace()] = r.status
		}
	}
	w.verdicts = w.verdicts.Adopt(rollout.PolicyOf(w.operator.Config), rollout.OffersOf(w.operator), statuses, w.now)
}

// decide reads and decides as the reconciler does.
func (s *shoot) decide(r *resource) desired.Outcome {
	w, state := s.world, s.read(r)
	if r == s.deploying() {
		state.Seed = rollout.Seed{Verdicts: w.verdicts, ReadOnly: w.readOnly}
	}
	if r == s.extension {
		return desired.Extension(state)
	}
	return must(desired.ControlPlane(state))
}

// pass makes one decision for a resource and carries it out, unless the process ends on the way.
func (s *shoot) pass(r *resource) {
	w, outcome := s.world, s.decide(r)
	var writes []func()
	if outcome.Verdicts != nil {
		writes = append(writes, func() { w.verdicts = outcome.Verdicts })
	}
	for _, account := range outcome.Revoke {
		writes = append(writes, func() { delete(s.secrets, seedsecret.AccessName(account)) })
	}
	for _, write := range outcome.Write {
		writes = append(writes, func() { s.write(write) })
	}
	for _, access := range outcome.Grant {
		writes = append(writes, func() { s.secrets[seedsecret.AccessName(access.Account)] = &corev1.Secret{} })
	}
	for _, removal := range outcome.Remove {
		writes = append(writes, func() { s.remove(removal) })
	}
	for _, write := range writes {
		write()
		if w.check(); w.happens(25) {
			w.restart()
			return
		}
	}

	for _, event := range outcome.Events {
		w.events = append(w.events, event.Reason)
	}
	r.status, r.persisted, r.last, r.due = outcome.Status, outcome.Persisted, outcome, time.Time{}
	for _, pause := range []time.Duration{outcome.NextLook, outcome.FollowUp} {
		if pause > 0 && (r.due.IsZero() || w.now.Add(pause).Before(r.due)) {
			r.due = w.now.Add(pause)
		}
	}
	if outcome.Wait != "" {
		return
	}
	if r == s.extension && (r.operation == lifecycle.Delete || r.operation == lifecycle.Migrate) {
		s.extension = nil
	}
	r.operation, r.requested = "", false
}

func (s *shoot) write(write desired.Write) {
	resource := s.resources[write.Name].DeepCopy()
	if resource == nil {
		resource = &resourcesv1alpha1.ManagedResource{ObjectMeta: metav1.ObjectMeta{Name: write.Name}}
	}
	Expect(resource.DeletionTimestamp).To(BeNil(), "a write to %s would be lost", write.Name)
	ours := managedresource.Ours(resource)
	if !ours || resource.Annotations[managedresource.AnnotationChecksum] != write.Checksum {
		secret := managedresource.Secret(s.namespace(), write.Name, write.Content())
		s.secrets[secret.Name] = secret
		resource.Spec.SecretRefs = []corev1.LocalObjectReference{{Name: secret.Name}}
		resource.Generation++
		if ours || !write.Amend {
			resource.Annotations = utils.MergeStringMaps(resource.Annotations,
				map[string]string{managedresource.AnnotationSecret: secret.Name, managedresource.AnnotationChecksum: write.Checksum})
		}
	}
	resource.Annotations = utils.MergeStringMaps(resource.Annotations, write.Annotations)
	s.resources[write.Name] = resource
	delete(s.decoded, write.Name)
}

func (s *shoot) remove(removal desired.Removal) {
	resource := s.resources[removal.Name]
	resource.DeletionTimestamp, resource.Spec.KeepObjects = &metav1.Time{Time: s.world.now}, &removal.KeepObjects
	if len(resource.Finalizers) == 0 {
		delete(s.resources, removal.Name)
	}
}

// tick lets half a minute pass, in which each component gets its turn.
func (w *world) tick() {
	w.now = w.now.Add(30 * time.Second)
	for _, s := range w.shoots {
		s.runResourceManagers()
		s.runProcess()
	}
}

func (s *shoot) runProcess() {
	for _, r := range []*resource{s.controlPlane, s.extension} {
		if r != nil && !r.due.IsZero() && !r.due.After(s.world.now) && (r == s.extension || !s.world.operator.AddOn) {
			s.pass(r)
		}
	}
}

func (w *world) wait(duration time.Duration) {
	for end := w.now.Add(duration); w.now.Before(end); {
		w.tick()
	}
}

func (s *shoot) deploying() *resource {
	if s.world.operator.AddOn {
		return s.extension
	}
	return s.controlPlane
}

func (s *shoot) setLastOperation(kind gardencorev1beta1.LastOperationType) {
	s.input.Shoot.Status.LastOperation = &gardencorev1beta1.LastOperation{Type: kind, State: gardencorev1beta1.LastOperationStateProcessing}
}
