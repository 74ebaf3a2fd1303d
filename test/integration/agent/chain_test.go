package agent_test

import (
	"context"
	"slices"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	certutil "k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/windowsnode"
)

var _ = Describe("From the extension to an initialized Node", func() {
	var (
		shoot *landscape
		n     *node
	)
	beForbidden := func(because string) OmegaMatcher {
		return And(MatchError(apierrors.IsForbidden, "IsForbidden"), complain(because))
	}
	beNotFound := MatchError(apierrors.IsNotFound, "IsNotFound")

	// onKubernetes starts a shoot for the surrounding container, and holds what is true of every version.
	onKubernetes := func(minor string, bound bool) {
		BeforeAll(func(ctx context.Context) {
			shoot = startLandscape(ctx, minor)
			n = shoot.joinRunning(ctx)
		})

		It("ends in a token that removes the taint, which the kubelet may not", func(ctx context.Context) {
			Expect(n.Running()).To(ContainSubstring("/azure-cloud-node-manager:v" + minor + "."))
			Expect(n.service(managerService).Command).To(ContainElements("--windows-service", "--node-name="+n.name))
			Expect(windowsnode.Initialize(ctx, n.kubelet.Kubeconfig, n.name)).To(beForbidden("not allowed to modify taints"))

			Expect(n.initialize(ctx, n.name)).To(Succeed())

			Expect(n.object(ctx).Spec.Taints).NotTo(ContainElement(HaveField("Key", windowsnode.Taint)))
			Expect(n.command(ctx, "status").Stdout).To(ContainSubstring("bound to the Node: %t", bound))
		})

		It("has no pod, and no token that never expires", func(ctx context.Context) {
			daemonSets, secrets := &appsv1.DaemonSetList{}, &corev1.SecretList{}
			Expect(shoot.Client.List(ctx, daemonSets)).To(Succeed())
			Expect(daemonSets.Items).To(BeEmpty())
			Expect(shoot.Client.List(ctx, secrets)).To(Succeed())
			Expect(secrets.Items).To(ConsistOf(HaveField("Type", corev1.SecretTypeOpaque)))
			Expect(claimsOf(string(secrets.Items[0].Data["token"]))).To(HaveKey("exp"))
		})
	}

	expectServiceGone := func(ctx context.Context) {
		GinkgoHelper()
		Eventually(get).WithArguments(ctx, shoot.User, tokenSecret()).Should(beNotFound)
		Eventually(get).WithArguments(ctx, shoot.User, &corev1.ServiceAccount{ObjectMeta: tokenSecret().ObjectMeta}).Should(beNotFound)
		// The agent looks only now, like one on a host that was powered off during the change.
		Expect(n.pass(ctx)).To(Succeed())
		Expect(n.service(managerService).Exists).To(BeFalse())
		Expect(n.files()).NotTo(ContainElement("token"))
	}

	OldServerContext("on 1.23", Ordered, func() {
		onKubernetes("1.23", false)

		It("gives credentials to the listed nodes only, and the record to all", func(ctx context.Context) {
			unlisted := join(ctx, shoot.APIServer)
			shoot.setMode(ctx, shootv1alpha1.WindowsModeService, n.name)
			Eventually(get).WithArguments(ctx, unlisted.kubelet, tokenSecret()).Should(beForbidden("cannot get"))

			Expect(unlisted.install(ctx).Stderr).To(ContainSubstring("add it to cloudNodeManager.windows.nodes"))
			Expect(unlisted.pass(ctx)).To(complain("node %s may not read Secret", unlisted.name))
			Expect(unlisted.service(managerService).Exists).To(BeFalse())
			Expect(get(ctx, unlisted.kubelet, recordObject())).To(Succeed())
			Expect(n.pass(ctx)).To(Succeed())
		})

		It("follows the shoot's Kubernetes version, and the resource manager leaves the token Secret as it is", func(ctx context.Context) {
			before, after := tokenSecret(), tokenSecret()
			Expect(get(ctx, shoot.User, before)).To(Succeed())
			shoot.fixture.Shoot.Spec.Kubernetes.Version = "1.24.3"
			shoot.setMode(ctx, shootv1alpha1.WindowsModeService, n.name)
			Eventually(shoot.mirror).WithContext(ctx).Should(ContainSubstring(":v1.24."))

			Expect(n.pass(ctx)).To(Succeed())

			Expect(n.Running()).To(ContainSubstring(":v1.24."))
			Expect(get(ctx, shoot.User, after)).To(Succeed())
			Expect(after.ResourceVersion).To(Equal(before.ResourceVersion))
		})

		It("removes the service when the extension is taken off the shoot", func(ctx context.Context) {
			shoot.fixture.SetRawSettings("")
			Expect(shoot.fixture.Extension().Delete(ctx)).To(Succeed())
			expectServiceGone(ctx)
		})
	})

	OldServerContext("on 1.24", Ordered, func() {
		onKubernetes("1.24", false)

		It("removes the service when the shoot switches to HostProcess", func(ctx context.Context) {
			shoot.setMode(ctx, shootv1alpha1.WindowsModeHostProcess)
			expectServiceGone(ctx)
			Expect(get(ctx, shoot.User, &appsv1.DaemonSet{ObjectMeta: inSystem("cloud-node-manager-windows")})).To(Succeed())
		})

		It("brings it back when the shoot switches back", func(ctx context.Context) {
			shoot.setMode(ctx, shootv1alpha1.WindowsModeService, n.name)
			Eventually(func() (string, error) {
				err := n.pass(ctx)
				return n.Running(), err
			}).Should(ContainSubstring(":v1.24."))
			Expect(n.initialize(ctx, n.name)).To(Succeed())
		})

		It("removes the service when Windows is turned off", func(ctx context.Context) {
			shoot.fixture.Settings.CloudNodeManager.Windows = nil
			resource := &resourcesv1alpha1.ManagedResource{}
			resource.Namespace, resource.Name = shoot.fixture.Namespace, "extension-azure-cloud-provider-windows"
			// It takes a later reconcile to drop the ManagedResource, which the record must outlive.
			Eventually(func() error {
				Must(shoot.fixture.Extension().Reconcile(ctx))
				return get(ctx, seed.User, resource)
			}).Should(beNotFound)
			expectServiceGone(ctx)
		})
	})

	Context("on 1.34", Ordered, func() {
		onKubernetes("1.34", true)

		var (
			other   *node
			service *sandbox.User
			touch   = client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"annotations": {"touched": "yes"}}}`))
		)
		BeforeAll(func(ctx context.Context) {
			other, service = join(ctx, shoot.APIServer), Must(shoot.TokenUser(n.read("token")))
			// The API server takes a moment to load a policy.
			Eventually(service.Client.Patch).WithArguments(ctx, other.object(ctx), touch, client.DryRunAll).Should(beForbidden("only the Node that its token is bound to"))
		})

		It("cannot touch another Node", func(ctx context.Context) {
			Expect(n.initialize(ctx, other.name)).To(beForbidden("only the Node that its token is bound to"))
			Expect(service.Client.Status().Patch(ctx, other.object(ctx), touch)).To(beForbidden("only the Node that its token is bound to"))
		})

		It("cannot touch a Linux Node, even with a token for it, or call its own Node Linux", func(ctx context.Context) {
			linux := &node{Host: Must(windowsnode.NewHost(GinkgoT().TempDir())), name: "linux", server: shoot.APIServer}
			linux.kubelet = Must(windowsnode.Join(ctx, shoot.APIServer, linux.name, corev1.Linux))
			linux.install(ctx)
			Expect(linux.pass(ctx)).To(complain("ccmctl windows join linux --admit-only"))
			Expect(windowsnode.Admit(ctx, shoot.APIServer, linux.name)).To(Succeed())
			Eventually(linux.pass).WithContext(ctx).Should(Succeed())
			relabel := func(host *node, os string) error {
				patch := client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"labels": {"kubernetes.io/os": "`+os+`"}}}`))
				return Must(shoot.TokenUser(host.read("token"))).Client.Patch(ctx, host.object(ctx), patch)
			}

			Expect(linux.initialize(ctx, linux.name)).To(beForbidden("kubernetes.io/os=windows"))
			Expect(relabel(linux, "windows")).To(beForbidden("kubernetes.io/os=windows"))
			Expect(relabel(n, "linux")).To(beForbidden("kubernetes.io/os=windows"))
		})

		It("lets the agents' account do nothing but request the service's token, which is useless unless bound", func(ctx context.Context) {
			secret := tokenSecret()
			Expect(get(ctx, n.kubelet, secret)).To(Succeed())
			agents := Must(shoot.TokenUser(string(secret.Data["token"])))
			var request *authenticationv1.TokenRequest
			tokenOf := func(account string) error {
				request = &authenticationv1.TokenRequest{}
				return agents.Client.SubResource("token").Create(ctx, &corev1.ServiceAccount{ObjectMeta: inSystem(account)}, request)
			}

			Expect(get(ctx, agents, n.object(ctx))).To(beForbidden("cannot get"))
			Expect(tokenOf("cloud-node-manager-windows-agent")).To(beForbidden("cannot create"))
			Expect(tokenOf("cloud-node-manager-windows-service")).To(Succeed())
			unbound := Must(shoot.TokenUser(request.Status.Token))
			Expect(windowsnode.Initialize(ctx, unbound.Kubeconfig, n.name)).To(beForbidden("only the Node that its token is bound to"))
		})

		It("does not restrict provider-azure's cloud-node-manager", func(ctx context.Context) {
			Expect(windowsnode.Publish(ctx, shoot.APIServer, []component.Object{
				&corev1.ServiceAccount{ObjectMeta: inSystem("cloud-node-manager")},
				&rbacv1.ClusterRoleBinding{
					ObjectMeta: metav1.ObjectMeta{Name: "cloud-node-manager"},
					RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "cloud-node-manager-windows-service"},
					Subjects:   []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: "kube-system", Name: "cloud-node-manager"}},
				},
			})).To(Succeed())
			theirs := Must(shoot.ServiceAccountUser(ctx, "kube-system", "cloud-node-manager"))
			Eventually(windowsnode.Initialize).WithArguments(ctx, theirs.Kubeconfig, join(ctx, shoot.APIServer).name).Should(Succeed())
		})

		It("survives a rotation of the CA and of the signing key, with the kubelet's kubeconfig unchanged", func(ctx context.Context) {
			certificate, key, err := certutil.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
			Expect(err).NotTo(HaveOccurred())
			newCA := Must(certutil.EncodeCertificates(Must(certutil.ParseCertsPEM(certificate))[1]))
			starts := len(n.Started())

			By("announcing the new CA beside the old one")
			shoot.CA = slices.Concat(shoot.CA, newCA)
			shoot.User = Must(shoot.TokenUser(shoot.Config.BearerToken))
			Expect(shoot.StartResourceManager(ctx)).To(Succeed())
			Eventually(func() ([]string, error) {
				err := n.pass(ctx)
				return n.Started(), err
			}).Should(HaveLen(starts+1), "the service reads its CAs only when it starts")

			By("switching to the new CA and to a new signing key at once")
			shoot.StopResourceManager()
			signingKey := Must(shoot.NewSigningKey())
			Expect(shoot.Restart(ctx,
				"--tls-cert-file="+Must(sb.WriteFile("tls.crt", certificate)), "--tls-private-key-file="+Must(sb.WriteFile("tls.key", key)),
				"--service-account-key-file="+signingKey, "--service-account-signing-key-file="+signingKey,
			)).To(Succeed())
			Expect(windowsnode.Initialize(ctx, n.kubelet.Kubeconfig, n.name)).To(complain("unknown authority"))
			Expect(n.initialize(ctx, n.name)).To(MatchError(apierrors.IsUnauthorized, "IsUnauthorized"))
			Expect(n.pass(ctx)).To(complain("rejects the token in Secret"))

			By("letting the token requestor catch up")
			Expect(shoot.StartResourceManager(ctx)).To(Succeed())
			Eventually(n.pass).WithContext(ctx).Should(Succeed())
			Expect(n.initialize(ctx, n.name)).To(Succeed())
			Expect(n.Started()).To(HaveLen(starts + 1))

			By("updating and removing the agent")
			Expect(n.install(ctx).Stderr).To(BeEmpty())
			Expect(n.command(ctx, "uninstall")).To(And(HaveField("Code", 0), HaveField("Stderr", "")))
		})
	})
})
