package evidence

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

// The cloud-controller-manager records an event with one of these reasons when it has synced a Service.
const (
	reasonEnsured = "EnsuredLoadBalancer"
	reasonFailed  = "SyncLoadBalancerFailed"
)

// withLoadBalancers adds the state of the egress load balancers to the observation of the cloud-controller-manager's pods. A new
// leader syncs every load balancer again, and only its events show whether Azure accepts its calls.
func (l look) withLoadBalancers(observation rollout.Observation, pods []corev1.Pod) rollout.Observation {
	egressEvents, err := l.EgressEvents()
	if err != nil {
		return observation
	}
	observation.EgressFailing = len(failingServices(egressEvents, time.Time{})) > 0
	if observation.Health != shootv1alpha1.HealthWorking {
		return observation
	}
	since, leads := l.leadsSince(pods)
	if !leads {
		return observation
	}

	if failed := failingServices(egressEvents, since); len(failed) > 0 && !l.EgressFailedBefore {
		observation.Health = shootv1alpha1.HealthFailing
		observation.Reason = fmt.Sprintf("the load balancer of Service %s fails (%s)", failed[0], reasonFailed)
	} else if !l.Moved.IsZero() {
		observation.Notice = l.noticeOfUsersServices(since)
	}
	return observation
}

// leadsSince returns when one of the pods acquired the Lease. Events do not name their pod, so only this time shows which events
// come from the new image.
func (l look) leadsSince(pods []corev1.Pod) (since time.Time, leads bool) {
	lease, err := l.Lease()
	if err != nil || lease == nil || lease.Spec.AcquireTime == nil {
		return time.Time{}, false
	}
	// The holder is a host name and a random suffix.
	holder, _, _ := strings.Cut(ptr.Deref(lease.Spec.HolderIdentity, ""), "_")
	return lease.Spec.AcquireTime.Time, slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return pod.Name == holder })
}

// noticeOfUsersServices names the users' Services that have begun to fail since the move. That does not count against the image,
// because a security fix may refuse a Service on purpose.
func (l look) noticeOfUsersServices(since time.Time) string {
	events, err := l.UserEvents()
	if err != nil {
		return ""
	}
	begun := slices.DeleteFunc(failingServices(events, since), func(service string) bool {
		return slices.ContainsFunc(events, func(event corev1.Event) bool {
			return serviceOf(event) == service && event.Reason == reasonFailed && firstTime(event).Before(l.Moved.Truncate(time.Second))
		})
	})
	if len(begun) == 0 {
		return ""
	}
	return fmt.Sprintf("since the move, the load balancer fails for Service %s (%s); its events say why", strings.Join(distinct(begun), ", "), reasonFailed)
}

// failingServices returns, sorted, the Services whose latest sync since the given time has failed.
func failingServices(events []corev1.Event, since time.Time) (failed []string) {
	byService := map[string][]corev1.Event{}
	for _, event := range events {
		byService[serviceOf(event)] = append(byService[serviceOf(event)], event)
	}
	for _, service := range slices.Sorted(maps.Keys(byService)) {
		if LastSyncFailure(byService[service], since) != nil {
			failed = append(failed, service)
		}
	}
	return failed
}

// LastSyncFailure takes the events of one Service. It returns the event of the latest sync since the given time if that sync
// failed, or nil.
func LastSyncFailure(events []corev1.Event, since time.Time) *corev1.Event {
	failure, success := latest(events, since, reasonFailed), latest(events, since, reasonEnsured)
	if failure != nil && success != nil && !lastTime(*failure).After(lastTime(*success)) {
		return nil
	}
	return failure
}

func serviceOf(event corev1.Event) string {
	return event.InvolvedObject.Namespace + "/" + event.InvolvedObject.Name
}

// latest returns the last event with the given reason since the given time, or nil. Event times have only whole seconds.
func latest(events []corev1.Event, since time.Time, reason string) (found *corev1.Event) {
	for i, event := range events {
		if event.Reason == reason && !lastTime(event).Before(since.Truncate(time.Second)) && (found == nil || lastTime(event).After(lastTime(*found))) {
			found = &events[i]
		}
	}
	return found
}

// firstTime and lastTime read the fields of both APIs for events.
func firstTime(event corev1.Event) time.Time {
	return cmp.Or(event.FirstTimestamp.Time, event.EventTime.Time)
}

func lastTime(event corev1.Event) time.Time {
	if event.Series != nil {
		return event.Series.LastObservedTime.Time
	}
	return cmp.Or(event.LastTimestamp.Time, event.EventTime.Time)
}
