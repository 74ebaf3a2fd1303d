package qualify

import (
	"path"
	"slices"
	"strings"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	"github.com/gardener/gardener/pkg/resourcemanager/controller/garbagecollector/references"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	vpav1 "k8s.io/autoscaler/vertical-pod-autoscaler/pkg/apis/autoscaling.k8s.io/v1"
	"k8s.io/utils/ptr"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
)

// These are the rules that have exceptions.
const (
	ruleUnprivileged     = "runs without privileges"
	ruleNoEscalation     = "forbids privilege escalation"
	ruleNoCapabilities   = "drops all capabilities"
	ruleNonRoot          = "does not run as root"
	ruleSeccomp          = "has a seccomp profile"
	ruleRequestsCPU      = "requests CPU"
	ruleHighAvailability = "has the label for high availability"
	ruleCritical         = "is marked as node-critical"
	ruleUniqueConfig     = "mounts only immutable configuration"
)

const (
	whyHostProcess = "a hostProcess pod is a process of the host, the only kind that reaches the instance metadata"
	whyLinuxOnly   = "the API server refuses this Linux setting in a Windows pod"
	whyMounts      = "the driver formats and mounts volumes on the host"
	whyImageUser   = "the drivers and their sidecars share a socket that root owns, and run as in provider-azure"
)

var exceptions = []Exception{
	{ruleUnprivileged, "cloud-node-manager-windows/*", whyHostProcess},
	{ruleNonRoot, "cloud-node-manager-windows/*", whyHostProcess},
	{ruleNoEscalation, "cloud-node-manager-windows/*", whyLinuxOnly},
	{ruleNoCapabilities, "cloud-node-manager-windows/*", whyLinuxOnly},
	{ruleSeccomp, "cloud-node-manager-windows", whyLinuxOnly},
	{ruleCritical, "cloud-node-manager-windows", "Windows nodes are joined by hand, without the taint that waits for critical components"},
	{ruleUniqueConfig, "cloud-node-manager-windows", "a checksum of the kubeconfig restarts the pods"},

	{ruleUnprivileged, "csi-driver-node-*/csi-driver", whyMounts},
	{ruleNoEscalation, "csi-driver-node-*/csi-driver", whyMounts},
	{ruleNonRoot, "csi-*/*", whyImageUser},
	{ruleNoCapabilities, "csi-*/*", whyImageUser},
	{ruleRequestsCPU, "csi-*/*", "the requests equal provider-azure's, so that a takeover needs no more room"},
	{ruleHighAvailability, "csi-driver-controller-*", "provider-azure runs one replica, and seeds are sized for that"},
	{ruleUniqueConfig, "csi-driver-node-*", "the ConfigMap keeps provider-azure's name, and a checksum restarts the pods"},
}

// checkChecklist applies those rules of Gardener's docs/development/component-checklist.md that can be checked on rendered
// objects.
func checkChecklist(s *subject) {
	for _, w := range s.workloads {
		rules := ruleSet{s, kindOf(w), w.GetName()}
		rules.forWorkload(w)
		if w.inSeed {
			rules.forSeed(w)
		} else {
			rules.forShoot(w)
		}
		for _, container := range w.containers() {
			ruleSet{s, "container", w.GetName() + "/" + container.Name}.forContainer(w, container)
		}
	}

	for _, object := range s.shoot {
		rules := ruleSet{s, kindOf(object), object.GetName()}
		switch o := object.(type) {
		case *rbacv1.ClusterRole:
			rules.forRole(o.Rules)
		case *rbacv1.Role:
			rules.forRole(o.Rules)
		case *rbacv1.ClusterRoleBinding:
			rules.demand("grants no administrator's role", o.RoleRef.Name != "cluster-admin")
		case *corev1.ServiceAccount:
			rules.demand("turns the automatic token mount off", isFalse(o.AutomountServiceAccountToken))
		}
	}
}

// ruleSet applies rules to one object or container.
type ruleSet struct {
	*subject
	kind, name string
}

func (r ruleSet) demand(rule string, holds bool) {
	if holds {
		return
	}
	for _, exception := range exceptions {
		if applies, _ := path.Match(exception.Applies, r.name); applies && exception.Rule == rule {
			r.report.Exceptions = appendNew(r.report.Exceptions, exception)
			return
		}
	}
	r.failf("%s %s breaks the rule that it %s", r.kind, r.name, rule)
}

func (r ruleSet) forWorkload(w workload) {
	r.demand("has a priority class", w.pod.Spec.PriorityClassName != "")
	r.demand("keeps two revisions", ptr.Deref(w.revisions, 0) == 2)
	r.demand("leaves spreading to Gardener", w.pod.Spec.Affinity == nil)

	for _, volume := range w.pod.Spec.Volumes {
		for _, source := range sourcesOf(volume) {
			switch o := w.home.find(source.kind, w.GetNamespace(), source.name).(type) {
			case *corev1.ConfigMap:
				r.demand(ruleUniqueConfig, isTrue(o.Immutable))
			case *corev1.Secret:
				r.demand(ruleUniqueConfig, isTrue(o.Immutable))
				r.demand("tells the garbage collector which Secrets it uses", w.GetAnnotations()[references.AnnotationKey(references.KindSecret, o.Name)] == o.Name)
			}
		}
	}
}

func (r ruleSet) forSeed(w workload) {
	allowed := func(label string) bool { return w.pod.Labels[label] == v1beta1constants.LabelNetworkPolicyAllowed }
	deployment, ok := w.Object.(*appsv1.Deployment)

	r.demand("has no replicas exactly while the shoot hibernates", ok && (ptr.Deref(deployment.Spec.Replicas, 1) == 0) == r.Hibernated)
	r.demand("mounts no token of the seed", isFalse(w.pod.Spec.AutomountServiceAccountToken))
	r.demand("has the network policy labels for DNS and its API server",
		allowed(v1beta1constants.LabelNetworkPolicyToDNS) && allowed("networking.resources.gardener.cloud/to-kube-apiserver-tcp-443"))
	r.demand(ruleHighAvailability, w.GetLabels()[resourcesv1alpha1.HighAvailabilityConfigType] != "")
	r.demand("elects a leader", slices.ContainsFunc(w.containers(), func(container corev1.Container) bool {
		args := commandLine(container)
		return slices.Contains(args, "--leader-elect=true") || slices.Contains(args, "--leader-election=true")
	}))
	r.demand("has a PodDisruptionBudget that lets one pod go", slices.ContainsFunc(all[*policyv1.PodDisruptionBudget](w.home), func(budget *policyv1.PodDisruptionBudget) bool {
		return selects(budget.Spec.Selector, w.pod.Labels) && budget.Spec.MaxUnavailable.String() == "1"
	}))
	r.demand("has a VerticalPodAutoscaler", slices.ContainsFunc(all[*vpav1.VerticalPodAutoscaler](w.home), func(autoscaler *vpav1.VerticalPodAutoscaler) bool {
		return autoscaler.Spec.TargetRef.Name == w.GetName()
	}))
}

func (r ruleSet) forShoot(w workload) {
	pod := w.pod.Spec
	r.demand("has a ServiceAccount of its own", pod.ServiceAccountName != "" && pod.ServiceAccountName != "default")
	r.demand("selects one operating system", pod.NodeSelector[corev1.LabelOSStable] != "" && w.onWindows() == w.isHostProcess())
	r.demand("tolerates every taint", slices.Contains(pod.Tolerations, corev1.Toleration{Operator: corev1.TolerationOpExists}))
	r.demand(ruleSeccomp, pod.SecurityContext != nil && pod.SecurityContext.SeccompProfile != nil)
	r.demand(ruleCritical, w.GetLabels()[v1beta1constants.LabelNodeCriticalComponent] == "true" && w.pod.Labels[v1beta1constants.LabelNodeCriticalComponent] == "true")
}

func (r ruleSet) forContainer(w workload, container corev1.Container) {
	security := ptr.Deref(container.SecurityContext, corev1.SecurityContext{})
	r.demand(ruleUnprivileged, !isTrue(security.Privileged) && !w.isHostProcess())
	r.demand(ruleNoEscalation, isFalse(security.AllowPrivilegeEscalation))
	r.demand(ruleNoCapabilities, security.Capabilities != nil && slices.Contains(security.Capabilities.Drop, "ALL"))
	r.demand(ruleNonRoot, isTrue(security.RunAsNonRoot))

	r.demand(ruleRequestsCPU, !container.Resources.Requests.Cpu().IsZero())
	r.demand("requests memory", !container.Resources.Requests.Memory().IsZero())
	r.demand("has no limits", len(container.Resources.Limits) == 0)

	registry, _, _ := strings.Cut(container.Image, "/")
	r.demand("takes no image from Docker Hub", registry == "localhost" || (strings.ContainsAny(registry, ".:") && !strings.HasSuffix("."+registry, ".docker.io")))
	r.demand("names a fixed version of its image", strings.Contains(container.Image, "@") || !slices.Contains([]string{"", "latest"}, imageref.Tag(container.Image)))
}

func (r ruleSet) forRole(rules []rbacv1.PolicyRule) {
	r.demand("has no wildcard", !slices.ContainsFunc(rules, func(rule rbacv1.PolicyRule) bool {
		return slices.Contains(slices.Concat(rule.APIGroups, rule.Resources, rule.Verbs), "*")
	}))
}
