package qualification_test

import (
	"context"
	"crypto/rand"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/audit"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// shootServer is an API server that logs what ServiceAccounts ask of it.
type shootServer struct {
	*sandbox.APIServer
	audit *audit.Log
}

func startShootServer(ctx context.Context, minor release.Minor) *shootServer {
	GinkgoHelper()
	sb := New()
	server := &shootServer{audit: audit.NewLog(sb)}
	flags := server.audit.Flags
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

func (s *shootServer) allowed() []string { return audit.WithoutNames(s.audit.Allowed()) }

func (s *shootServer) denied() []string { return audit.WithoutNames(s.audit.Denied()) }
