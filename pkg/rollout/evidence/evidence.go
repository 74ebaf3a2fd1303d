// Package evidence judges how an image is doing in one shoot, from its pods and from their effect on Nodes and load balancers.
//
// It keeps no state, and describes only the present. It decides by status fields and reasons. It may quote a message, but never
// parses one.
package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

// Source reads one shoot's objects. Each read is costly, so it is made only when a judgement depends on it.
// An object that does not exist is nil, and a list may be a sample.
//
// pkg/seed/evidence.go implements it. A new kind of object from the shoot must also go into evidenceKinds in that package.
type Source interface {
	// Workload returns a Deployment of the seed or a DaemonSet of the shoot, with its pods.
	Workload(workload rollout.Workload) (*Workload, error)
	// Node returns a Node of the cluster that the workload is in.
	Node(workload rollout.Workload, name string) (*corev1.Node, error)
	// APIServer returns the Deployment of the shoot's kube-apiserver.
	APIServer() (*appsv1.Deployment, error)

	// The remaining methods read from the shoot.

	// Refusals returns the events that tell why a DaemonSet's pods could not be created.
	Refusals(daemonSet rollout.Workload) ([]corev1.Event, error)
	// PodsOn returns a DaemonSet's pods on one Node.
	PodsOn(daemonSet rollout.Workload, node string) ([]corev1.Pod, error)
	// JoiningNodes returns the Nodes that no cloud-node-manager has labelled yet.
	JoiningNodes() ([]corev1.Node, error)
	// WindowsNodes returns the Nodes on which an agent may report.
	WindowsNodes() ([]corev1.Node, error)
	// Lease returns the Lease of the cloud-controller-manager's leader election.
	Lease() (*coordinationv1.Lease, error)
	// EgressEvents and UserEvents return the events about the egress Services, and about users' Services.
	EgressEvents() ([]corev1.Event, error)
	UserEvents() ([]corev1.Event, error)
}

// Shoot holds the inputs for judging a shoot's images.
type Shoot struct {
	Source
	// Resources holds the ManagedResources by name.
	Resources   map[string]*resourcesv1alpha1.ManagedResource
	WindowsMode shootv1alpha1.WindowsMode
}

// Observe implements rollout.Observe. An object that cannot be read counts neither for nor against the image.
func (s Shoot) Observe(question rollout.Question) rollout.Observation {
	if question.Since.IsZero() {
		question.Since = question.Now.Add(-question.Grace)
	}
	l := look{Shoot: s, Question: question}
	if question.Name == images.CloudNodeManagerWindows && s.WindowsMode == shootv1alpha1.WindowsModeService {
		return l.atAgents()
	}

	var parts []rollout.Observation
	for _, container := range rollout.Containers[question.Name] {
		parts = append(parts, l.atWorkload(container))
	}
	return merge(parts)
}

// look is one Question about one Shoot.
type look struct {
	Shoot
	rollout.Question
}

// settling is how long after the end of an outage a container's failure is still blamed on that outage.
func (l look) settling() time.Duration { return l.Grace / 10 }

// merge combines the observations of an image's workloads, or of a Deployment's pods. The image fails if one of them fails.
func merge(parts []rollout.Observation) rollout.Observation {
	if len(parts) == 0 {
		return noEvidence("no workload holds the image")
	}
	weight := func(part rollout.Observation) int {
		switch {
		case part.Health == shootv1alpha1.HealthFailing:
			return 3
		case part.Health == shootv1alpha1.HealthWorking:
			return 2
		case !part.Unused:
			return 1
		}
		return 0
	}
	merged := slices.MaxFunc(parts, func(a, b rollout.Observation) int { return cmp.Compare(weight(a), weight(b)) })
	var others []string
	for _, part := range parts {
		others = append(others, part.Others...)
	}
	merged.Others = distinct(others)
	return merged
}

// vote combines the observations of a DaemonSet's pods, or of Windows hosts. The image fails if at least as many of them fail as
// work.
func vote(ballots []rollout.Observation) rollout.Observation {
	byHealth := map[shootv1alpha1.Health][]rollout.Observation{}
	for _, ballot := range ballots {
		byHealth[ballot.Health] = append(byHealth[ballot.Health], ballot)
	}
	switch failures, successes := byHealth[shootv1alpha1.HealthFailing], byHealth[shootv1alpha1.HealthWorking]; {
	case len(failures) > 0 && len(failures) >= len(successes):
		return failures[0]
	case len(successes) > 0:
		return successes[0]
	case len(ballots) > 0:
		return ballots[0]
	}
	return rollout.Observation{}
}

func working() rollout.Observation {
	return rollout.Observation{Health: shootv1alpha1.HealthWorking}
}

func failing(format string, args ...any) rollout.Observation {
	return rollout.Observation{Health: shootv1alpha1.HealthFailing, Reason: fmt.Sprintf(format, args...)}
}

func noEvidence(format string, args ...any) rollout.Observation {
	return rollout.Observation{Reason: fmt.Sprintf(format, args...)}
}

func unused(reason string) rollout.Observation {
	return rollout.Observation{Unused: true, Reason: reason}
}

// quote shortens another program's message to fit into a status. A shoot's users control many of these messages.
func quote(message string) string {
	line, _, _ := strings.Cut(message, "\n")
	return fmt.Sprintf("%.300s", line)
}

// distinct returns the first few distinct references, sorted. It limits them because a shoot's users can create any number.
func distinct(references []string) []string {
	const most = 5
	for i := range references {
		references[i] = quote(references[i])
	}
	references = slices.Compact(slices.Sorted(slices.Values(references)))
	return references[:min(len(references), most)]
}
