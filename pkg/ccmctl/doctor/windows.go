package doctor

import (
	"fmt"
	"slices"
	"strings"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/live"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/linuxonly"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan/mutatingpolicy"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

const (
	modeField = "cloudNodeManager.windows.mode"
	betaOS    = "beta." + corev1.LabelOSStable
)

func (n node) windowsIsOff() *Finding {
	modes := "HostProcess or Service"
	if n.lacksHostProcess() {
		modes = "Service"
	}
	return &Finding{
		noNodeManager,
		"The shoot has no cloud-node-manager for Windows.",
		fmt.Sprintf("Set %s to %s in the Shoot's azure-cloud-provider entry. If it is set, look for a refusal in the Shoot's status.", modeField, modes),
	}
}

// lacksHostProcess reports whether the node's container runtime cannot run hostProcess pods. It is false for an unknown runtime.
func (n node) lacksHostProcess() bool {
	runtime, text, _ := strings.Cut(n.Status.NodeInfo.ContainerRuntimeVersion, "://")
	installed, err := version.ParseGeneric(text)
	return runtime == "docker" || (runtime == "containerd" && err == nil && installed.LessThan(version.MustParseGeneric(release.HostProcessContainerd)))
}

func (n node) oldRuntime() *Finding {
	daemonSet := n.nodeManager()
	if daemonSet == nil || !isHostProcess(&daemonSet.Spec.Template.Spec) || !n.lacksHostProcess() {
		return nil
	}
	return &Finding{
		containerdTooOld,
		fmt.Sprintf("The node runs %s, which cannot start the cloud-node-manager's hostProcess pod.", n.Status.NodeInfo.ContainerRuntimeVersion),
		fmt.Sprintf("Install containerd %s or later, or set %s to Service.", release.HostProcessContainerd, modeField),
	}
}

func (n node) runsService() bool {
	return n.os == corev1.Windows && n.shoot.ServiceMode
}

// agentReport returns the agent's report on the Node. Outside Service mode it ignores the report, because a host that is powered
// off cannot remove its old one.
func (n node) agentReport() (agentapi.Report, error) {
	text, ok := n.Annotations[agentapi.ReportAnnotation]
	if !ok || !n.runsService() {
		return agentapi.Report{}, nil
	}
	return agentapi.ParseReport(text)
}

func (n node) missingAgent() *Finding {
	if _, reported := n.Annotations[agentapi.ReportAnnotation]; reported {
		return nil
	}
	return &Finding{
		noNodeManager,
		"The shoot is in Service mode, but no cloud-node-agent has reported from the node.",
		"On the host, run cloud-node-agent install with the kubelet's kubeconfig, or cloud-node-agent status if it is installed.",
	}
}

func (n node) missingTokenAccess() *Finding {
	access := n.shoot.TokenAccess
	if !access.Deployed || access.Allows(n.Name) {
		return nil
	}
	remedy := fmt.Sprintf("If the host is yours, run: ccmctl windows join %s --admit-only", n.Name)
	if len(access.Listed) > 0 {
		remedy = "If the host is yours, add it to cloudNodeManager.windows.nodes in the Shoot."
	}
	return &Finding{noTokenAccess, "The node may not read the agents' token, so its cloud-node-agent gets no token for the service.", remedy}
}

func (s *Shoot) absentHosts() (findings []*Finding) {
	for _, host := range s.AbsentHosts {
		if !slices.ContainsFunc(s.Nodes, func(node corev1.Node) bool { return node.Name == host }) {
			findings = append(findings, &Finding{
				needsRestart,
				fmt.Sprintf("The Node %s was deleted when the shoot hibernated, and has not registered again.", host),
				"Start its VM, or if that runs, restart its kubelet. If the host is gone for good, run: ccmctl windows leave " + host,
			})
		}
	}
	return findings
}

func (n node) staleServiceToken() *Finding {
	report, _ := n.agentReport() // troubledAgent reports the error.
	if report.TokenExpires.IsZero() || report.TokenExpires.After(n.shoot.Now) {
		return nil
	}
	return &Finding{
		staleToken,
		fmt.Sprintf("The token of the cloud-node-manager service expired %s.", n.shoot.ago(report.TokenExpires)),
		"On the host, run cloud-node-agent status, and start the agent if it is stopped.",
	}
}

func (n node) troubledAgent() *Finding {
	switch report, err := n.agentReport(); {
	case err != nil:
		return &Finding{agentProblem, fmt.Sprintf("The report of its cloud-node-agent cannot be read: %v.", err), "Use ccmctl and cloud-node-agent of the same release."}
	case report.Problem != "":
		return &Finding{agentProblem, "Its cloud-node-agent reports: " + report.Problem, "Fix that; the agent tries again by itself. On the host, cloud-node-agent status tells more."}
	default:
		return nil
	}
}

// stuckDaemonSets reports the Linux DaemonSets that have a pod on this Windows node. Gardener's own get a separate finding,
// because a shoot's owner cannot change them.
func (n node) stuckDaemonSets() []*Finding {
	users, gardeners := sets.New[string](), sets.New[string]()
	for _, pod := range n.pods {
		// A Linux container never starts on Windows, so a pod that runs or has completed is no Linux pod.
		if daemonSetOf(pod) == "" || forWindows(&pod.Spec) || pod.Status.Phase == corev1.PodRunning || pod.Status.Phase == corev1.PodSucceeded {
			continue
		}
		owners := users
		if pod.Labels[resourcesv1alpha1.ManagedBy] != "" {
			owners = gardeners
		}
		owners.Insert(pod.Namespace + "/" + daemonSetOf(pod))
	}

	finding := func(whose string, names sets.Set[string], remedy string) *Finding {
		if names.Len() == 0 {
			return nil
		}
		return &Finding{linuxDaemonSets, fmt.Sprintf("%s that do not select an operating system have a pod stuck here: %s.", whose, strings.Join(sets.List(names), ", ")), remedy}
	}
	return []*Finding{
		finding("DaemonSets", users, fmt.Sprintf("Add %q to the nodeSelector of each.", corev1.LabelOSStable+": linux")),
		finding("Gardener's DaemonSets", gardeners, "They keep SystemComponentsHealthy false, and Gardener reverts your edits. "+n.policyRemedy()),
	}
}

func (n node) policyRemedy() string {
	const policy = "While " + modeField + " is set, the extension keeps them off with a " + mutatingpolicy.Kind
	switch {
	case !n.shoot.knows(Version):
		return policy + ", if the shoot has that API."
	case !n.shoot.ServesPolicies:
		return fmt.Sprintf("%s, which this shoot of Kubernetes %s lacks. %s", policy, n.shoot.Kubernetes, mutatingpolicy.Remedy(n.shoot.Kubernetes))
	default:
		return fmt.Sprintf("%s named %s. It takes effect at their next update, within an hour; "+
			"kubectl rollout restart brings that forward. If they stay, follow the advice that ccmctl render gives for the Shoot.", policy, linuxonly.Name)
	}
}

func (n node) openToLinuxPods() *Finding {
	if slices.ContainsFunc(n.Spec.Taints, func(t corev1.Taint) bool {
		return t.Key == live.OSTaintKey && t.Effect != corev1.TaintEffectPreferNoSchedule
	}) {
		return nil
	}
	return &Finding{
		noOSTaint,
		fmt.Sprintf("The node lacks the taint %s, so Linux pods that select no operating system land on it and never start.", live.OSTaint),
		fmt.Sprintf("Let your Windows pods tolerate it, add it to the kubelet's --register-with-taints, and run: kubectl taint node %s %s", n.Name, live.OSTaint),
	}
}

// forWindows reports whether a pod says in any way that it is meant for Windows.
func forWindows(pod *corev1.PodSpec) bool {
	const windows = string(corev1.Windows)
	if pod.NodeSelector[corev1.LabelOSStable] == windows || pod.NodeSelector[betaOS] == windows || (pod.OS != nil && pod.OS.Name == corev1.Windows) || isHostProcess(pod) {
		return true
	}
	if pod.Affinity == nil || pod.Affinity.NodeAffinity == nil || pod.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution == nil {
		return false
	}
	return slices.ContainsFunc(pod.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms, func(term corev1.NodeSelectorTerm) bool {
		return slices.ContainsFunc(term.MatchExpressions, func(r corev1.NodeSelectorRequirement) bool {
			return r.Key == corev1.LabelOSStable && r.Operator == corev1.NodeSelectorOpIn && slices.Contains(r.Values, windows)
		})
	})
}

func isHostProcess(pod *corev1.PodSpec) bool {
	set := func(options *corev1.WindowsSecurityContextOptions) bool {
		return options != nil && options.HostProcess != nil && *options.HostProcess
	}
	return (pod.SecurityContext != nil && set(pod.SecurityContext.WindowsOptions)) ||
		slices.ContainsFunc(pod.Containers, func(c corev1.Container) bool {
			return c.SecurityContext != nil && set(c.SecurityContext.WindowsOptions)
		})
}
