package rollout_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	configv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/config/v1alpha1"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

const (
	manager = images.CloudControllerManager
	linux   = images.CloudNodeManager
	windows = images.CloudNodeManagerWindows
	sidecar = images.CSIAttacher

	development = gardencorev1beta1.ShootPurposeDevelopment
	production  = gardencorev1beta1.ShootPurposeProduction

	tick = 30 * time.Second
	day  = 24 * time.Hour
)

// world is a seed in memory. It plays the extension's process around rollout.Decide, and the shoots' pods.
type world struct {
	now     time.Time
	config  configv1alpha1.ControllerConfiguration
	vector  map[nameAndMinor]*entry
	flaws   map[string]flaw
	shoots  []*shoot
	created int
	// names are the images that a new shoot has.
	names []string

	// stored is the ConfigMap, and verdicts what the process works with. They differ while it is unusable.
	stored, verdicts *rollout.Verdicts
	unusable         bool
	writes           int
	events           []string

	// crashes, if set, ends the process between two writes now and then.
	crashes *rand.Rand
	// decide and policy stand between the process and the decision code, so that a test can break that on purpose.
	decide func(rollout.Seed, rollout.Shoot, rollout.Subject) rollout.Decision
	policy func(rollout.Policy) rollout.Policy
	// aim is the number of the promise that such a test wants broken.
	aim int
	// referee, if set, is told of all that happens.
	referee *referee
}

// flaw says whether an image fails in a shoot that has run it for some time.
type flaw func(s *shoot, age time.Duration) bool

func atOnce(*shoot, time.Duration) bool { return true }

func after(delay time.Duration) flaw {
	return func(_ *shoot, age time.Duration) bool { return age >= delay }
}

type shoot struct {
	world   *world
	number  int
	name    string
	purpose gardencorev1beta1.ShootPurpose
	minor   release.Minor
	names   []string
	pin     string
	phase   rollout.Phase

	// deployed stands for the ManagedResources, and started says since when the pods have run each image.
	deployed map[string]string
	started  map[string]time.Time
	status   shootv1alpha1.Status
	// transferred is set until an upgrade or a restore has an outcome.
	transferred bool

	// requested is set until gardenlet's request has an outcome. due is the time of the next look, or zero.
	requested bool
	due       time.Time
	// reconciles is false for a shoot that gardenlet no longer reconciles.
	reconciles bool

	// blind lists the images on which the shoot gives no evidence, and unused those that nothing in it runs.
	blind, unused []string
	// expired makes every load balancer call fail, and broken the cloud-controller-manager, whatever their image.
	expired, broken bool
}

func newWorld(config configv1alpha1.ControllerConfiguration, names ...string) *world {
	w := &world{
		now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), config: config, names: names,
		vector: map[nameAndMinor]*entry{}, flaws: map[string]flaw{},
		decide: rollout.Decide, policy: func(policy rollout.Policy) rollout.Policy { return policy },
	}
	w.restart()
	return w
}

// reference names a build of an image. Only those that the skew policy binds differ by minor.
func reference(name string, minor release.Minor, build int) string {
	if boundBySkew(name) {
		return fmt.Sprintf("example.com/%s:v%s.%d", name, minor, build)
	}
	return fmt.Sprintf("example.com/%s:v4.0.%d", name, build)
}

// entry is the vector's entry for a slot.
type entry struct {
	slot             rollout.Slot
	offered, builtIn string
	// since is when the vector began to offer that image.
	since time.Time
}

type nameAndMinor struct {
	name  string
	minor release.Minor
}

func (w *world) entry(name string, minor release.Minor) *entry {
	found := w.vector[nameAndMinor{name, minor}]
	if found == nil {
		found = &entry{rollout.SlotOf(name, minor, false), reference(name, minor, 0), reference(name, minor, 0), w.now}
		w.vector[nameAndMinor{name, minor}] = found
	}
	return found
}

func (w *world) offered(name string, minor release.Minor) string { return w.entry(name, minor).offered }

// offer changes the vector, which takes a new process. It returns the image for the first minor.
func (w *world) offer(name string, build int, flaw flaw, minors ...release.Minor) string {
	for _, minor := range minors {
		image := reference(name, minor, build)
		w.entry(name, minor).offered, w.entry(name, minor).since = image, w.now
		if flaw != nil {
			w.flaws[image] = flaw
		}
	}
	w.restart()
	return reference(name, minors[0], build)
}

func (w *world) approve(references ...string) {
	block := *cmp.Or(w.config.Rollout, &configv1alpha1.Rollout{})
	block.Approved = references
	w.config.Rollout = &block
	w.restart()
}

func (w *world) deny(references ...string) {
	w.config.DeniedImages = references
	w.restart()
}

// restart does what a new leader does: it adopts the verdicts, and looks at every shoot.
func (w *world) restart() {
	statuses := map[string]shootv1alpha1.Status{}
	for _, s := range w.shoots {
		statuses[s.name], s.due = s.status, w.now
	}
	policy := w.policy(rollout.PolicyOf(w.config))
	offers := func(name string, kubernetes release.Kubernetes) rollout.Image {
		return rollout.Image{Reference: w.offered(name, kubernetes.Minor)}
	}
	w.verdicts = cmp.Or(w.stored, rollout.New(policy)).Adopt(policy, offers, statuses, w.now)
	if !w.unusable {
		w.stored = w.verdicts
	}
	w.referee.restarted()
}

func (w *world) loseVerdicts() {
	w.stored = nil
	w.referee.verdictsLost()
	w.restart()
}

func (w *world) setUnusable(unusable bool) {
	w.unusable = unusable
	w.restart()
}

func (w *world) newShoot(purpose gardencorev1beta1.ShootPurpose, minor release.Minor, moreNames ...string) *shoot {
	s := &shoot{
		world: w, number: w.created, name: fmt.Sprintf("shoot--%04d", w.created), purpose: purpose, minor: minor, reconciles: true,
		names: slices.Concat(w.names, moreNames), deployed: map[string]string{}, started: map[string]time.Time{},
	}
	w.created++
	w.shoots = append(w.shoots, s)
	return s.reconcile()
}

func (s *shoot) slot(name string) rollout.Slot { return s.world.entry(name, s.minor).slot }

func (s *shoot) awake() bool { return s.phase != rollout.Hibernating && s.phase != rollout.Removed }

// hasEvidence and hurt are the truth, from which the observations follow.
func (s *shoot) hasEvidence(name string) bool {
	return s.awake() && s.deployed[name] != "" && s.world.now.After(s.started[name]) && !slices.Contains(s.blind, name) && !slices.Contains(s.unused, name)
}

func (s *shoot) hurt(name string) bool {
	flaw := s.world.flaws[s.deployed[name]]
	return flaw != nil && s.awake() && !slices.Contains(s.unused, name) && flaw(s, s.world.now.Sub(s.started[name]))
}

func (s *shoot) observe(question rollout.Question) rollout.Observation {
	name := question.Name
	egress := name == manager && s.expired
	switch {
	case !s.hasEvidence(name):
		return rollout.Observation{Unused: slices.Contains(s.unused, name)}
	case s.hurt(name) || (name == manager && s.broken):
		return rollout.Observation{Health: shootv1alpha1.HealthFailing, Reason: "it cannot be pulled", EgressFailing: egress}
	case egress && !question.EgressFailedBefore:
		return rollout.Observation{Health: shootv1alpha1.HealthFailing, Reason: "SyncLoadBalancerFailed", EgressFailing: true}
	default:
		return rollout.Observation{Health: shootv1alpha1.HealthWorking, EgressFailing: egress}
	}
}

func (s *shoot) subject(name string) rollout.Subject {
	subject := rollout.Subject{
		Name: name, Slot: s.slot(name), Offered: rollout.Image{Reference: s.world.offered(name, s.minor)}, BuiltIn: rollout.Image{Reference: s.world.entry(name, s.minor).builtIn},
		Deployed: rollout.Image{Reference: s.deployed[name]}, Recorded: s.status.Images[name], Accepts: func(string) bool { return true },
	}
	if name == manager && s.pin != "" && !slices.Contains(s.world.config.DeniedImages, s.pin) {
		subject.Offered.Reference, subject.Pinned = s.pin, true
	}
	switch {
	case s.transferred:
		subject.Arrival = rollout.Transferred
	case s.deployed[name] == "":
		subject.Arrival = rollout.Created
	}
	return subject
}

// pass decides for all of a shoot's images, and writes as the controller does. The process may end after any write.
func (s *shoot) pass() {
	w := s.world
	facts := rollout.Shoot{Namespace: s.name, Purpose: s.purpose, Phase: s.phase, Now: w.now, Observe: s.observe}
	if s.requested {
		facts.Occasion = rollout.Request
	}
	seed := rollout.Seed{Verdicts: w.verdicts, ReadOnly: w.unusable}
	subjects, decisions := make([]rollout.Subject, len(s.names)), make([]rollout.Decision, len(s.names))
	for i, name := range s.names {
		subjects[i] = s.subject(name)
		decisions[i] = w.decide(seed, facts, subjects[i])
		seed.Verdicts = decisions[i].Verdicts
	}
	crashed := func() bool {
		if w.crashes == nil || w.crashes.IntN(40) != 0 {
			return false
		}
		w.restart()
		s.pass()
		return true
	}

	before := w.verdicts
	if seed.Verdicts != w.verdicts {
		w.verdicts, w.stored = seed.Verdicts, seed.Verdicts
		if w.writes++; w.writes%10 == 0 && crashed() {
			return
		}
	}
	for i, name := range s.names {
		if image := decisions[i].Status.Image; image != s.deployed[name] && s.phase != rollout.Removed {
			w.referee.moves(s, subjects[i], image, before)
			s.deployed[name], s.started[name] = image, w.now
			if crashed() {
				return
			}
		}
	}

	s.status, s.due = shootv1alpha1.Status{Kubernetes: s.minor.String(), Images: make(map[string]shootv1alpha1.Image, len(s.names))}, time.Time{}
	for i, name := range s.names {
		s.status.Images[name] = decisions[i].Status
		if next := decisions[i].NextLook; next > 0 && (s.due.IsZero() || w.now.Add(next).Before(s.due)) {
			s.due = w.now.Add(next)
		}
		for _, event := range decisions[i].Events {
			w.events = append(w.events, event.Reason)
		}
	}
	w.referee.decided(s, subjects, before)
	s.requested, s.transferred = false, false
}

func (s *shoot) reconcile() *shoot {
	s.requested = true
	s.pass()
	return s
}

func (s *shoot) hibernate() *shoot {
	s.phase = rollout.Hibernating
	return s.reconcile()
}

func (s *shoot) wakeUp() {
	for name := range s.started {
		s.started[name] = s.world.now
	}
	s.phase = rollout.WakingUp
	s.reconcile()
	s.phase = rollout.Awake
}

func (s *shoot) upgrade() *shoot {
	s.minor++
	s.pin, s.transferred = "", true
	return s.reconcile()
}

func (s *shoot) remove() {
	s.phase = rollout.Leaving
	s.reconcile()
	s.phase = rollout.Removed
	s.pass()
	s.world.shoots = slices.DeleteFunc(slices.Clone(s.world.shoots), func(other *shoot) bool { return other == s })
}

// restore brings a shoot from another seed, with the images that it ran there.
func (w *world) restore(purpose gardencorev1beta1.ShootPurpose, minor release.Minor, own map[string]string) *shoot {
	s := &shoot{
		world: w, number: w.created, name: fmt.Sprintf("shoot--%04d", w.created), purpose: purpose, minor: minor, reconciles: true, transferred: true,
		names: slices.Sorted(maps.Keys(own)), deployed: maps.Clone(own), started: map[string]time.Time{},
	}
	for name := range own {
		s.started[name] = w.now
	}
	w.created++
	w.shoots = append(w.shoots, s)
	return s.reconcile()
}

// step lets half a minute pass. gardenlet reconciles each shoot once an hour, each at its own minute.
func (w *world) step() {
	w.now = w.now.Add(tick)
	const ticksInHour = int(time.Hour / tick)
	turn := int(w.now.Unix()/int64(tick.Seconds())) % ticksInHour
	for _, s := range w.shoots {
		if s.reconciles && (s.number*37+11)%ticksInHour == turn {
			s.reconcile()
		}
		if !s.due.IsZero() && !s.due.After(w.now) {
			s.pass()
		}
	}
	w.referee.stepped()
}

func (w *world) wait(duration time.Duration) {
	for end := w.now.Add(duration); w.now.Before(end); {
		w.step()
	}
}

func (w *world) reconcileAll() {
	for _, s := range w.shoots {
		s.reconcile()
	}
}

// running returns the shoots that run an image.
func (w *world) running(image string) (shoots []*shoot) {
	for _, s := range w.shoots {
		if slices.Contains(slices.Collect(maps.Values(s.deployed)), image) {
			shoots = append(shoots, s)
		}
	}
	return shoots
}

func (w *world) state(name string, minor release.Minor, image string) rollout.State {
	return w.verdicts.StateOf(rollout.SlotOf(name, minor, false), image)
}

func (w *world) count(event string) (count int) {
	for _, reason := range w.events {
		if reason == event {
			count++
		}
	}
	return count
}

func boundBySkew(name string) bool { return name == manager || name == linux || name == windows }
