package qualification_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

const auditPolicy = `
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
- level: Metadata
  userGroups: ["system:serviceaccounts:kube-system"]
`

// shootServer is an API server that logs what the accounts in kube-system ask of it. Controllers swallow many
// denials, so only that log shows them all.
type shootServer struct {
	*sandbox.APIServer
	auditLog string
}

func startShootServer(ctx context.Context, minor release.Minor) *shootServer {
	GinkgoHelper()
	sb := New()
	server := &shootServer{auditLog: Must(sb.WriteFile("audit.log", nil))}
	flags := []string{"--audit-policy-file=" + Must(sb.WriteFile("audit.yaml", []byte(auditPolicy))), "--audit-log-path=" + server.auditLog}
	if release.HostProcessGated <= minor && minor < release.HostProcessByDefault {
		flags = append(flags, "--feature-gates="+release.HostProcessGate+"=true")
	}
	server.APIServer = Must(sb.StartAPIServer(ctx, sandbox.ServerOptions{Version: minor.String(), Exact: true, Flags: flags}))

	Expect(server.InstallSeedCRDs(ctx, "autoscaling.k8s.io_verticalpodautoscalers")).To(Succeed())
	Expect(server.Client.Create(ctx, &corev1.ConfigMap{
		ObjectMeta: inSystem("kube-root-ca.crt"),
		Data:       map[string]string{corev1.ServiceAccountRootCAKey: string(server.CA)},
	})).To(Succeed())
	return server
}

func inSystem(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: name}
}

// apply writes the objects, and waits until their permissions are in force.
func (s *shootServer) apply(ctx context.Context, objects ...component.Object) {
	GinkgoHelper()
	for _, object := range distinct(objects...) {
		Expect(s.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("qualification"), client.ForceOwnership)).To(Succeed())
	}

	// The authorizer follows each kind in order. Once it knows a later object of each, it knows the earlier ones.
	name := strings.ToLower(rand.Text())
	clusterWide := metav1.ObjectMeta{Name: name}
	user := []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: name}}
	may := func(verb string) []rbacv1.PolicyRule {
		return []rbacv1.PolicyRule{{APIGroups: []string{""}, Resources: []string{"markers"}, Verbs: []string{verb}}}
	}
	for _, marker := range []client.Object{
		&rbacv1.ClusterRole{ObjectMeta: clusterWide, Rules: may("list")},
		&rbacv1.ClusterRoleBinding{ObjectMeta: clusterWide, Subjects: user, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: name}},
		&rbacv1.Role{ObjectMeta: inSystem(name), Rules: may("get")},
		&rbacv1.RoleBinding{ObjectMeta: inSystem(name), Subjects: user, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: name}},
	} {
		Expect(s.Client.Create(ctx, marker)).To(Succeed())
	}
	for _, verb := range []string{"list", "get"} {
		Eventually(func() (bool, error) {
			review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
				User:               name,
				ResourceAttributes: &authorizationv1.ResourceAttributes{Namespace: metav1.NamespaceSystem, Resource: "markers", Verb: verb},
			}}
			err := s.Client.Create(ctx, review)
			return review.Status.Allowed, err
		}).Should(BeTrue())
	}
}

// requests lists what the authorizer has decided so far, as "account verb resource".
func (s *shootServer) requests(decision string) []string {
	GinkgoHelper()
	var found []string
	for line := range bytes.Lines(Must(os.ReadFile(s.auditLog))) {
		if !bytes.HasSuffix(line, []byte("\n")) {
			break // still being written
		}
		var event auditv1.Event
		Expect(json.Unmarshal(line, &event)).To(Succeed())
		if event.Annotations["authorization.k8s.io/decision"] != decision {
			continue
		}
		resource := event.RequestURI
		if object := event.ObjectRef; object != nil {
			resource = path.Join(object.Resource, object.Subresource)
		}
		found = append(found, fmt.Sprintf("%s %s %s", strings.TrimPrefix(event.User.Username, "system:serviceaccount:kube-system:"), event.Verb, resource))
	}
	return found
}

func (s *shootServer) allowed() []string { return s.requests("allow") }

func (s *shootServer) denied() []string { return s.requests("forbid") }
