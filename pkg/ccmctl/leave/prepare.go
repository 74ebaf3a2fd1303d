// Package leave takes a Windows host out of a shoot. Prepare only reads; Perform changes things.
package leave

import (
	"context"
	"fmt"
	"slices"
	"time"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	bootstrapapi "k8s.io/cluster-bootstrap/token/api"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/live"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/windows"
)

// Request is what the user asks for.
type Request struct {
	Node string
	// Force also evicts pods that no controller would create again.
	Force bool
	// Timeout bounds the drain.
	Timeout time.Duration
	// DryRun lets the API server check each change without making it.
	DryRun bool
}

// Leave describes the removal of one host from a shoot. Scripts rely on its JSON form, which holds no credential.
type Leave struct {
	Node string `json:"node"`
	// Registered is false if the host has no Node to delete.
	Registered bool `json:"registered"`
	// Pods names the pods that are evicted, as namespace/name.
	Pods []string `json:"pods"`
	// TokenSecrets names the Secrets of the host's bootstrap tokens, which are deleted.
	TokenSecrets []string `json:"tokenSecrets"`
	// Admitted is set if the host is admitted to read the agents' token. Perform ends that admission.
	Admitted bool `json:"admitted"`
	// StaysValid says which credentials remain valid afterwards, and until when. OnHost lists the commands to run on the host.
	StaysValid []string `json:"staysValid"`
	OnHost     []string `json:"onHost"`
	Warnings   []string `json:"warnings"`

	client  kubernetes.Interface
	request Request
	node    *corev1.Node
	access  live.TokenAccess
	// absent is set if the shoot expects the host back after a hibernation.
	absent            bool
	agentTokenExpires time.Time
}

// Prepare checks that the host may leave, and works out what that takes.
func Prepare(ctx context.Context, client kubernetes.Interface, request Request) (*Leave, error) {
	l := &Leave{Node: request.Node, Pods: []string{}, TokenSecrets: []string{}, Warnings: []string{}, client: client, request: request}
	for _, step := range []func(context.Context) error{l.readNode, l.readPods, l.readTokens, l.readAccess, l.readAbsence} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	if !l.Registered && len(l.TokenSecrets) == 0 && !l.Admitted && !l.absent && !slices.Contains(l.access.Listed, l.Node) {
		return nil, fmt.Errorf("the shoot has no Node, bootstrap token or admission for %s. Check the name with: kubectl get nodes", l.Node)
	}
	l.StaysValid, l.OnHost = l.staysValid(), l.onHost()
	return l, nil
}

func (l *Leave) readNode(ctx context.Context) error {
	node, err := l.client.CoreV1().Nodes().Get(ctx, l.Node, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		return nil
	case err != nil:
		return live.Unreadable("Node "+l.Node, err)
	case live.OS(node) != corev1.Windows:
		return fmt.Errorf("%s is not a Windows node. This command removes only Windows hosts that were joined by hand", l.Node)
	case node.Labels[v1beta1constants.LabelWorkerPool] != "":
		return fmt.Errorf("%s belongs to the worker pool %s, whose machines Gardener manages. Change that pool in the Shoot",
			l.Node, node.Labels[v1beta1constants.LabelWorkerPool])
	}
	l.node, l.Registered = node, true
	return nil
}

func (l *Leave) readPods(ctx context.Context) error {
	if !l.Registered {
		return nil
	}
	pods, err := l.podsToEvict(ctx)
	for _, pod := range pods {
		l.Pods = append(l.Pods, nameOf(&pod))
	}
	return err
}

func (l *Leave) readTokens(ctx context.Context) error {
	secrets, err := l.client.CoreV1().Secrets(metav1.NamespaceSystem).List(ctx, metav1.ListOptions{FieldSelector: "type=" + string(corev1.SecretTypeBootstrapToken)})
	if err != nil {
		return live.Unreadable("bootstrap tokens", err)
	}
	for _, secret := range secrets.Items {
		if string(secret.Data[bootstrapapi.BootstrapTokenDescriptionKey]) == live.TokenDescription(l.Node) {
			l.TokenSecrets = append(l.TokenSecrets, secret.Name)
		}
	}
	return nil
}

func (l *Leave) readAccess(ctx context.Context) (err error) {
	if l.access, err = live.ReadTokenAccess(ctx, l.client); err != nil {
		return live.Unreadable("RoleBindings", err)
	}
	l.Admitted = slices.Contains(l.access.Admitted, l.Node)
	switch {
	case slices.Contains(l.access.Listed, l.Node):
		l.Warnings = append(l.Warnings, fmt.Sprintf("%s can read the agents' token until you take it out of cloudNodeManager.windows.nodes in the Shoot.", l.Node))
	case l.access.OpenToAll:
		l.Warnings = append(l.Warnings, "all kubelets can read the agents' token until the shoot is reconciled.")
	case !l.Admitted:
		return nil
	}

	secret, err := l.client.CoreV1().Secrets(agentapi.Namespace).Get(ctx, agentapi.TokenSecret, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return live.Unreadable("Secret "+agentapi.TokenSecret, err)
	}
	// An invalid token has no expiry to report.
	_, l.agentTokenExpires, _ = agentapi.Lifetime(string(secret.Data[agentapi.TokenKey]))
	return nil
}

func (l *Leave) readAbsence(ctx context.Context) error {
	absent, err := live.AbsentHosts(ctx, l.client)
	if err != nil {
		return live.Unreadable("ConfigMap "+windows.AbsentHosts, err)
	}
	l.absent = slices.Contains(absent, l.Node)
	return nil
}

func (l *Leave) staysValid() []string {
	valid := []string{"The kubelet's client certificate, for up to 30 days after its last renewal. A running kubelet renews it, " +
		"and one that restarts registers the Node again. Only a rotation of the shoot's CAs ends it sooner."}
	if !l.agentTokenExpires.IsZero() {
		valid = append(valid, fmt.Sprintf("The agents' token that the host may have read, until %s, and each token that was requested with it, until that expires. "+
			"The agent asks for 12 hours, and from Kubernetes 1.31 its own token ends with the Node. "+
			"A rotation of the shoot's ServiceAccount signing key ends them all.", l.agentTokenExpires.Format(time.RFC3339)))
	}
	return valid
}

func (l *Leave) onHost() []string {
	commands := []string{"Stop-Service kubelet", "sc.exe delete kubelet", `Remove-Item -Recurse C:\k\pki, C:\k\config, C:\k\bootstrap-kubeconfig`}
	if l.access.Deployed || (l.Registered && l.node.Annotations[agentapi.ReportAnnotation] != "") {
		return slices.Insert(commands, 0, `C:\k\cloud-node-agent.exe uninstall`)
	}
	return commands
}

func nameOf(pod *corev1.Pod) string {
	return pod.Namespace + "/" + pod.Name
}
