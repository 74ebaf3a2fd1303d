package chart_test

import (
	"context"
	"path"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	authorizationv1 "k8s.io/api/authorization/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("Permissions", func() {
	may := func(ctx context.Context, verb, resource, objectName string) (bool, error) {
		resource, subresource, _ := strings.Cut(resource, "/")
		target := schema.ParseGroupResource(resource)
		review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
			User: "system:serviceaccount:" + namespace + ":" + name,
			ResourceAttributes: &authorizationv1.ResourceAttributes{
				Verb: verb, Group: target.Group, Resource: target.Resource, Subresource: subresource, Namespace: "shoot--test--any", Name: objectName,
			},
		}}
		err := seed.Client.Create(ctx, review)
		return review.Status.Allowed, err
	}
	mayDelete := func(ctx context.Context, managedResource string) (bool, error) {
		return may(ctx, "delete", "managedresources.resources.gardener.cloud", managedResource)
	}

	It("let an add-on get and patch only its own Secrets and Extensions", func(ctx context.Context) {
		install(ctx, "mode: Owner")
		Eventually(may).WithArguments(ctx, "get", "secrets", "cloudprovider").Should(BeTrue())
		install(ctx)
		Eventually(may).WithArguments(ctx, "get", "secrets", "cloudprovider").Should(BeFalse())

		Expect(may(ctx, "get", "secrets", "gardener-internal")).To(BeTrue())
		Expect(may(ctx, "patch", "secrets", "gardener-internal")).To(BeFalse())
		Expect(may(ctx, "patch", "secrets", "shoot-access-cloud-node-manager-windows-agent")).To(BeTrue())
		for _, resource := range []string{"extensions.extensions.gardener.cloud", "extensions.extensions.gardener.cloud/status"} {
			Expect(may(ctx, "patch", resource, "azure-cloud-provider")).To(BeTrue())
			Expect(may(ctx, "patch", resource, "shoot-dns-service")).To(BeFalse())
		}
	})

	It("keep an add-on off provider-azure's ManagedResources", func(ctx context.Context) {
		install(ctx, "mode: Owner")
		Eventually(mayDelete).WithArguments(ctx, "extension-controlplane-shoot").Should(BeTrue())
		Expect(mayDelete(ctx, "shoot-core-system")).To(BeFalse())

		install(ctx)
		Eventually(mayDelete).WithArguments(ctx, "extension-controlplane-shoot").Should(BeFalse())
		Expect(mayDelete(ctx, "extension-azure-cloud-provider-windows")).To(BeTrue())
	})

	It("let a standby lead and renew its heartbeat, and it asks for nothing else", func(ctx context.Context) {
		install(ctx, "mode: Standby")
		Expect(Exists[rbacv1.ClusterRoleBinding](seed.Client, "", name)()).To(BeFalse())
		Expect(seed.Client.DeleteAllOf(ctx, &coordinationv1.Lease{}, client.InNamespace(namespace))).To(Succeed())
		proxy := Must(seed.StartProxy())
		standby := startPod(ctx, proxy)
		DeferCleanup(standby.Stop)

		Eventually(Exists[coordinationv1.Lease](seed.Client, namespace, "gardener-extension-heartbeat")).Should(BeTrue())
		Expect(forbidden(proxy)).To(BeEmpty())
		Expect(proxy.Requests()).To(HaveEach(HaveField("Resource", BeElementOf("", "leases", "events"))))
	})

	It("fit the pod into the restricted Pod Security Standard", func(ctx context.Context) {
		install(ctx)
		pod := podOf(render())
		pod.Namespace, pod.Name = namespace, name
		Expect(seed.Client.Create(ctx, pod.DeepCopy(), client.DryRunAll)).To(Succeed())

		pod.Spec.SecurityContext = &corev1.PodSecurityContext{}
		Expect(seed.Client.Create(ctx, pod, client.DryRunAll)).To(MatchError(ContainSubstring("violates PodSecurity")))
	})
})

// unusedGrants returns each verb and resource of the installed roles that none of the requests has needed.
func unusedGrants(requests []sandbox.Request) (unused []string) {
	GinkgoHelper()
	for _, rule := range slices.Concat(Get[rbacv1.Role](seed.Client, namespace, name).Rules, Get[rbacv1.ClusterRole](seed.Client, "", name).Rules) {
		for _, resource := range rule.Resources {
			for _, verb := range rule.Verbs {
				if !slices.ContainsFunc(requests, func(r sandbox.Request) bool {
					return r.Verb == verb && path.Join(r.Resource, r.Subresource) == resource && slices.Contains(rule.APIGroups, r.Group) &&
						(rule.ResourceNames == nil || slices.Contains(rule.ResourceNames, r.Name))
				}) {
					unused = append(unused, verb+" "+resource)
				}
			}
		}
	}
	return unused
}
