package rollout

import (
	"slices"
	"strings"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	configv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/config/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
)

// day is how long a shoot watches an image after a move, and how long it waits after a rollback.
const day = 24 * time.Hour

// Policy is what the operator has decided about rollouts, with the defaults filled in.
type Policy struct {
	Canaries int                              `json:"canaries"`
	Purposes []gardencorev1beta1.ShootPurpose `json:"purposes"`
	Deadline time.Duration                    `json:"deadline"`
	Soak     time.Duration                    `json:"soak"`
	Approved []string                         `json:"approved,omitempty"`
	Denied   []string                         `json:"denied,omitempty"`
}

// PolicyOf returns the Policy of a configuration. Without a rollout block, every shoot may be a canary and the soak is one hour.
func PolicyOf(config configv1alpha1.ControllerConfiguration) Policy {
	block := ptr.Deref(config.Rollout, configv1alpha1.Rollout{
		CanaryPurposes: plan.ShootPurposes(),
		Soak:           &metav1.Duration{Duration: time.Hour},
	})
	if block.CanaryPurposes == nil {
		block.CanaryPurposes = []string{"evaluation", "testing", "development"}
	}
	policy := Policy{
		Canaries: int(ptr.Deref(block.Canaries, 3)),
		Deadline: ptr.Deref(block.Deadline, metav1.Duration{Duration: 10 * time.Minute}).Duration,
		Soak:     ptr.Deref(block.Soak, metav1.Duration{Duration: day}).Duration,
		Approved: block.Approved,
		Denied:   config.DeniedImages,
	}
	for _, purpose := range block.CanaryPurposes {
		policy.Purposes = append(policy.Purposes, gardencorev1beta1.ShootPurpose(purpose))
	}
	return policy
}

// Steady is how long containers must run without a failure until their image is steady. It is also the time between
// two looks at a steady image.
func (p Policy) Steady() time.Duration { return p.Deadline / 2 }

// Interval is the time between two looks at an image that is starting or failing.
func (p Policy) Interval() time.Duration {
	return min(max(p.Deadline/20, 250*time.Millisecond), 30*time.Second)
}

// evidenceTimeout is how long a canary may go without evidence before it frees its place.
func (p Policy) evidenceTimeout() time.Duration { return 6 * p.Deadline }

// placeLifetime is how long a place lasts unless its shoot renews it, which a shoot does about once a deadline.
func (p Policy) placeLifetime() time.Duration { return 6 * p.Deadline }

// places is the number of canaries, but at least one. Even a seed without canaries needs one rollback for a halt, and one place
// in which shoots can leave a denied image.
func (p Policy) places() int { return max(p.Canaries, 1) }

func (p Policy) approves(image string) bool { return listed(p.Approved, image) }

func (p Policy) denies(image string) bool { return listed(p.Denied, image) }

func (p Policy) prefers(purpose gardencorev1beta1.ShootPurpose) bool {
	return slices.Contains(p.Purposes, purpose)
}

// listed reports whether one of the references matches the image. Parsing references is slow, and a decision asks many times, so
// it first rules out those that cannot match: a match is a prefix of the image, or has a digest.
func listed(references []string, image string) bool {
	mayMatch := func(reference string) bool {
		return strings.HasPrefix(image, reference) || strings.Contains(reference, "@")
	}
	return slices.Contains(references, image) || (slices.ContainsFunc(references, mayMatch) && imageref.Listed(references, image))
}
