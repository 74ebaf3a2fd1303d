package chart_test

import (
	"context"
	"path"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	authorizationv1 "k8s.io/api/authorization/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("Permissions", func() {
	mayDelete := func(ctx context.Context, managedResource string) (bool, error) {
		review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
			User: "system:serviceaccount:" + namespace + ":" + name,
			ResourceAttributes: &authorizationv1.ResourceAttributes{
				Verb: "delete", Group: "resources.gardener.cloud", Resource: "managedresources", Namespace: "shoot--test--any", Name: managedResource,
			},
		}}
		err := seed.Client.Create(ctx, review)
		return review.Status.Allowed, err
	}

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
