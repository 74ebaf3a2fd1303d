// Package doctor says why a shoot's nodes and load balancers do not work. Read asks the API server, and Diagnose works only on
// its result.
package doctor

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/live"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/providerazure"
)

// Check names a kind of finding. Scripts rely on these names.
type Check string

const (
	stillTainted         Check = "still-tainted"
	joinedWithoutTaint   Check = "joined-without-taint"
	noNodeManager        Check = "no-node-manager"
	linuxDaemonSets      Check = "linux-daemonsets"
	staleToken           Check = "stale-token"
	agentProblem         Check = "agent-problem"
	containerdTooOld     Check = "containerd-too-old"
	leftoverClusterAdmin Check = "leftover-cluster-admin"
	nameMismatch         Check = "name-mismatch"
	resourceGroup        Check = "resource-group"
	noOSTaint            Check = "no-os-taint"
	noTokenAccess        Check = "no-token-access"
	needsRestart         Check = "kubelet-needs-restart"
	notReady             Check = "not-ready"
	noRoute              Check = "no-route"
	loadBalancerPending  Check = "load-balancer-pending"
	loadBalancerFailing  Check = "load-balancer-failing"
)

// Report is the result of ccmctl doctor.
type Report struct {
	Nodes []Node `json:"nodes"`
	// Findings are those that concern no single node.
	Findings []Finding `json:"findings"`
	// Unchecked lists what could not be read. If it has entries, the shoot may have problems that no finding shows.
	Unchecked []Unchecked `json:"unchecked"`
}

// Node is the diagnosis of one node.
type Node struct {
	Name        string        `json:"name"`
	OS          corev1.OSName `json:"os"`
	Initialized bool          `json:"initialized"`
	Findings    []Finding     `json:"findings"`
}

// Finding is something that is wrong, and what to do about it.
type Finding struct {
	Check   Check  `json:"check"`
	Message string `json:"message"`
	Remedy  string `json:"remedy"`
}

// Unchecked is something that could not be read, with the checks that may have missed a finding because of that.
type Unchecked struct {
	Source Source  `json:"source"`
	Checks []Check `json:"checks"`
	Reason string  `json:"reason"`
}

var checksNeeding = map[Source][]Check{
	DaemonSets: {noNodeManager, containerdTooOld},
	Pods:       {noNodeManager, linuxDaemonSets},
	Record:     {noNodeManager, staleToken, agentProblem},
	Token:      {staleToken},
	Access:     {noTokenAccess},
	Absent:     {needsRestart},
	Bindings:   {leftoverClusterAdmin},
	Services:   {loadBalancerPending, loadBalancerFailing},
	Events:     {loadBalancerPending, loadBalancerFailing, noRoute},
	Lease:      {loadBalancerPending, loadBalancerFailing, noRoute},
	Version:    {linuxDaemonSets},
}

// Diagnose returns what is wrong with a shoot, with the nodes sorted by name.
func Diagnose(shoot *Shoot) Report {
	report := Report{Nodes: []Node{}, Findings: found(shoot.staleAgentToken(), shoot.leftoverBinding()), Unchecked: []Unchecked{}}

	report.Findings = append(report.Findings, found(slices.Concat(shoot.absentHosts(), shoot.loadBalancers())...)...)

	pods := map[string][]*corev1.Pod{}
	for i, pod := range shoot.Pods {
		pods[pod.Spec.NodeName] = append(pods[pod.Spec.NodeName], &shoot.Pods[i])
	}
	for _, object := range shoot.Nodes {
		n := node{Node: &object, shoot: shoot, os: live.OS(&object), pods: pods[object.Name]}
		report.Nodes = append(report.Nodes, n.diagnose())
	}
	slices.SortFunc(report.Nodes, func(a, b Node) int { return cmp.Compare(a.Name, b.Name) })

	for _, source := range slices.Sorted(maps.Keys(shoot.Unread)) {
		report.Unchecked = append(report.Unchecked, Unchecked{source, checksNeeding[source], harmless(shoot.Unread[source].Error())})
	}
	return report
}

// Count returns the number of all findings.
func (r Report) Count() int {
	count := len(r.Findings)
	for _, node := range r.Nodes {
		count += len(node.Findings)
	}
	return count
}

func (s *Shoot) staleAgentToken() *Finding {
	if !s.ServiceMode || !s.knows(Token) || s.AgentTokenExpires.After(s.Now) {
		return nil
	}
	state := "holds no token"
	if !s.AgentTokenExpires.IsZero() {
		state = "holds a token that expired " + s.ago(s.AgentTokenExpires)
	}
	return &Finding{
		staleToken,
		fmt.Sprintf("The Secret %s/%s %s, so no Windows host can renew its own.", agentapi.Namespace, agentapi.TokenSecret, state),
		"Reconcile the shoot. If that does not help, ask the operator to check its gardener-resource-manager, which renews the token.",
	}
}

const (
	// providerOwnerBinding exists only while provider-azure owns the ControlPlane. The other two bindings stay in the shoot after
	// a takeover or a hand-back.
	providerOwnerBinding = "system:" + ccm.Name
	ourBinding           = "extensions.gardener.cloud:azure-cloud-provider:" + ccm.Name
)

func (s *Shoot) leftoverBinding() *Finding {
	takenOver := s.Bindings[ourBinding] != "" && s.Bindings[providerOwnerBinding] == ""
	if !s.knows(Bindings) || !takenOver || s.Bindings[providerazure.ClusterAdminBinding] != "cluster-admin" {
		return nil
	}
	return &Finding{
		leftoverClusterAdmin,
		"provider-azure no longer runs the cloud-controller-manager, but its binding still makes that a cluster-admin.",
		"Run: kubectl delete clusterrolebinding " + providerazure.ClusterAdminBinding,
	}
}

func (s *Shoot) ago(then time.Time) string {
	return duration.HumanDuration(s.Now.Sub(then)) + " ago"
}

// found drops the nil results of checks that found nothing, and makes the texts of the others harmless.
func found(results ...*Finding) []Finding {
	findings := []Finding{}
	for _, finding := range results {
		if finding != nil {
			findings = append(findings, Finding{finding.Check, harmless(finding.Message), harmless(finding.Remedy)})
		}
	}
	return findings
}

var jsonWebToken = regexp.MustCompile(`eyJ[\w-]*\.[\w-]+(\.[\w-]*)?`)

// harmless removes tokens and control characters, because findings quote what nodes wrote, and users paste them into tickets.
func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, jsonWebToken.ReplaceAllString(text, "[token]"))
}
