package doctor

import (
	"regexp"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// causes holds the remedies for the common failures. An event has only the text of an error, so most are recognised by Azure's
// error code in that text. The first match is used.
var causes = []struct {
	sign   *regexp.Regexp
	remedy string
}{
	{regexp.MustCompile(`RequestDisallowedByPolicy`),
		"An Azure Policy forbids this. Ask its owner to exempt the shoot's resource group, or meet its demand, as with an internal load balancer or with tags."},
	{regexp.MustCompile(`AuthorizationFailed`),
		"The shoot's Azure identity lacks a role. Give it the action that the message names on that scope, as with Network Contributor."},
	{regexp.MustCompile(`AADSTS\d+`),
		"Azure refuses the shoot's credentials. Renew its client secret or correct its workload identity, and reconcile the shoot."},
	{regexp.MustCompile(`QuotaExceeded|LimitReached|ExceedsLimit`),
		"A quota or limit of the subscription is used up. Ask Azure to raise it for this region, or delete unused public addresses and Services."},
	{regexp.MustCompile(`(?i)TooManyRequests|too many requests|throttled|rate limit(ed| reached)`),
		"Requests to Azure are being throttled. The provider tries again by itself. If it lasts, find what else calls Azure with this identity or subscription."},
	{regexp.MustCompile(`(?i)annotation|service\.beta\.kubernetes\.io/`),
		"Correct or remove the Service's annotation that the message names."},
}

// leaseTolerance allows for a change of leader, and for a clock that differs from the seed's.
const leaseTolerance = time.Minute

// layout matches the line breaks and rows of dashes with which Azure's SDK formats an error.
var layout = regexp.MustCompile(`(\s|-{10,})+`)

// explain says why the cloud-controller-manager has not done something. failure is its last failure event, or nil. describe is
// the command that shows the object's events.
func (s *Shoot) explain(failure *corev1.Event, describe string) (why, remedy string) {
	if failure != nil {
		why = "The provider says: " + strings.TrimSpace(layout.ReplaceAllString(failure.Message, " "))
	}
	switch {
	case s.knows(Lease) && !s.hasLeader():
		return strings.TrimSpace("No cloud-controller-manager holds the lease. " + why),
			"It exits at its start if Azure refuses its credentials, so check those and the Shoot's status. Otherwise ask the operator for its log."
	case !s.knows(Events):
		return "Its events could not be read.", "Run this again with the permissions that are listed as missing."
	case failure == nil:
		return "No event tells of a failure.", "That normally takes a few minutes at most. If it lasts, ask the operator for the cloud-controller-manager's log."
	}
	for _, cause := range causes {
		if cause.sign.MatchString(failure.Message) {
			return why, cause.remedy
		}
	}
	return why, "Fix what the message names; the provider tries again by itself. Follow that with: " + describe
}

func (s *Shoot) hasLeader() bool {
	if s.Lease == nil || ptr.Deref(s.Lease.Spec.HolderIdentity, "") == "" || s.Lease.Spec.RenewTime == nil {
		return false
	}
	lasts := time.Duration(ptr.Deref(s.Lease.Spec.LeaseDurationSeconds, 0)) * time.Second
	return s.Now.Before(s.Lease.Spec.RenewTime.Add(lasts + leaseTolerance))
}
