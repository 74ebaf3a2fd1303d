package rollout

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
)

// wanted holds the resource manager's conditions on health, each with the status that says that all is well.
var wanted = []struct {
	condition gardencorev1beta1.ConditionType
	status    gardencorev1beta1.ConditionStatus
}{
	{resourcesv1alpha1.ResourcesHealthy, gardencorev1beta1.ConditionTrue},
	{resourcesv1alpha1.ResourcesProgressing, gardencorev1beta1.ConditionFalse},
}

// Complaint returns what keeps a ManagedResource from being applied, healthy and rolled out, or "" if nothing does.
func Complaint(resource *resourcesv1alpha1.ManagedResource) string {
	if applied := v1beta1helper.GetCondition(resource.Status.Conditions, resourcesv1alpha1.ResourcesApplied); !managedresource.Applied(resource) {
		if applied != nil && applied.Status == gardencorev1beta1.ConditionFalse {
			return firstLine(applied.Message)
		}
		return "it has not been applied yet"
	}
	for _, want := range wanted {
		condition := v1beta1helper.GetCondition(resource.Status.Conditions, want.condition)
		if condition == nil || condition.Status == gardencorev1beta1.ConditionUnknown {
			return "its health is not known yet"
		}
		if condition.Status != want.status {
			return firstLine(condition.Message)
		}
	}
	return ""
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// Sighting is what the resource manager says about the workloads that hold an image.
type Sighting struct {
	// Troubled lists those that are unhealthy or not rolled out, and Complaint says what is wrong with the first.
	Troubled  []Workload
	Complaint string
	// Hidden is set if nothing is said about one of them.
	Hidden bool
	// Recovered is when a condition last turned well.
	Recovered time.Time
	// Outdated counts the pods that a DaemonSet has yet to replace.
	Outdated int
}

var updatedPods = regexp.MustCompile(`(\d+) of (\d+) replica\(s\) have been updated`)

// Look judges the workloads that hold the image of a name, in the shoot with that control plane namespace.
//
// The resource manager checks the objects in the order of status.resources, and each condition names only the first bad one.
func Look(name, namespace string, resources map[string]*resourcesv1alpha1.ManagedResource) (s Sighting) {
	for _, container := range Containers[name] {
		resource := resources[container.ManagedResource]
		position := managedresource.Position(resource, container.ID(namespace))
		if position < 0 || !managedresource.Applied(resource) {
			s.Hidden = true
			continue
		}
		for _, want := range wanted {
			condition := v1beta1helper.GetCondition(resource.Status.Conditions, want.condition)
			switch {
			case condition == nil:
				s.Hidden = true
			case condition.Status == want.status:
				if condition.LastTransitionTime.After(s.Recovered) {
					s.Recovered = condition.LastTransitionTime.Time
				}
			case named(resource, condition.Message) == position:
				s.addTrouble(container.Workload, condition.Message)
			case named(resource, condition.Message) < position:
				s.Hidden = true
			}
		}
	}
	return s
}

func (s *Sighting) addTrouble(workload Workload, message string) {
	if s.Troubled = append(s.Troubled, workload); s.Complaint == "" {
		s.Complaint = firstLine(message)
	}
	if match := updatedPods.FindStringSubmatch(message); match != nil {
		updated, _ := strconv.Atoi(match[1])
		all, _ := strconv.Atoi(match[2])
		s.Outdated += all - updated
	}
}

// named returns the position of the object that a condition's message is about, or -1.
func named(resource *resourcesv1alpha1.ManagedResource, message string) int {
	return slices.IndexFunc(resource.Status.Resources, func(ref resourcesv1alpha1.ObjectReference) bool {
		return strings.HasPrefix(message, fmt.Sprintf("%s %q ", ref.Kind, ref.Namespace+"/"+ref.Name)) ||
			strings.HasPrefix(message, fmt.Sprintf("Required %s %q in namespace %q ", ref.Kind, ref.Name, ref.Namespace))
	})
}

// Clock adds up what is seen of an image in one canary.
type Clock struct {
	// Trouble is the time in trouble since the workloads were last steady, or a DaemonSet last made progress.
	Trouble time.Duration `json:"trouble,omitempty"`
	// Streak is the time healthy without a break, and Soaked all the healthy time that counts towards the proof.
	Streak time.Duration `json:"streak,omitempty"`
	Soaked time.Duration `json:"soaked,omitempty"`
	// Recovered and Outdated are those of the last Sighting.
	Recovered time.Time `json:"recovered,omitzero"`
	Outdated  int       `json:"outdated,omitempty"`
}

// Advance books the time since the last look.
func (c *Clock) Advance(seen Sighting, elapsed time.Duration, policy Policy) {
	switch {
	case len(seen.Troubled) > 0:
		c.endStreak(policy)
		if c.Trouble += elapsed; seen.Outdated < c.Outdated {
			c.Trouble = 0
		}
		c.Outdated = seen.Outdated
	case seen.Hidden:
	case seen.Recovered.After(c.Recovered):
		// It is not known for how much of the time all was well.
		c.endStreak(policy)
		c.Recovered, c.Outdated = seen.Recovered, 0
	default:
		c.Soaked += elapsed
		if c.Streak += elapsed; c.Streak >= policy.Steady() {
			c.Trouble = 0
		}
	}
}

// endStreak takes back a streak that was too short, such as the moment for which a crashing pod is ready.
func (c *Clock) endStreak(policy Policy) {
	if c.Streak < policy.Steady() {
		c.Soaked -= c.Streak
	}
	c.Streak = 0
}
