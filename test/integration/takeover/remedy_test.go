package takeover_test

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/ccmctltest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

const (
	remedyController = "remedy-controller-azure"
	otherFinalizer   = "example.com/other"
)

// remedied is a shoot in which provider-azure's remedy controller has been at work.
type remedied struct {
	*sandbox.Fixture
	description providerazure.Shoot
	cluster     *sandbox.Shoot
}

// reconcileAsProviderAzure also does what its remedy controller does to the shoot and to the namespace.
func (r *remedied) reconcileAsProviderAzure(ctx context.Context) {
	GinkgoHelper()
	Expect(r.description.Content().Write(ctx, r.Seed.Client, r.Namespace)).To(Succeed())
	Expect(r.Seed.WaitApplied(ctx, r.Namespace)).To(Succeed())

	finalize := func(object client.Object, finalizers ...string) {
		Must(controllerutil.CreateOrPatch(ctx, r.cluster.Client, object, func() error {
			object.SetFinalizers(finalizers)
			return nil
		}))
	}
	finalize(loadBalancer("web"), providerazure.ServiceFinalizer)
	finalize(loadBalancer("kept"), otherFinalizer, providerazure.ServiceFinalizer)
	finalize(Get[corev1.Service](r.cluster.Client, metav1.NamespaceSystem, "allow-tcp-egress"), providerazure.ServiceFinalizer)
	finalize(node("worker"), providerazure.NodeFinalizer)
	finalize(node("kept"), providerazure.NodeFinalizer, otherFinalizer)
	for _, record := range providerazure.RemedyRecords(r.Namespace) {
		Expect(r.Seed.Client.Create(ctx, record)).To(Succeed())
	}
}

func (r *remedied) sleepUnderProviderAzure(ctx context.Context) {
	GinkgoHelper()
	r.cluster.StopResourceManager()
	r.SetHibernation(true)
	r.Shoot.Status.IsHibernated, r.APIServerReplicas = true, 0
	Expect(r.Sync(ctx)).To(Succeed())
}

// finalizers returns those of all the shoot's Services and Nodes.
func (r *remedied) finalizers(ctx context.Context) (found []string) {
	GinkgoHelper()
	for _, kind := range []string{"ServiceList", "NodeList"} {
		list := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: kind}}
		Expect(r.cluster.Client.List(ctx, list)).To(Succeed())
		for _, object := range list.Items {
			found = append(found, object.Finalizers...)
		}
	}
	return found
}

// protect keeps a Service from being changed until the returned binding is deleted.
func (r *remedied) protect(ctx context.Context, name string) client.Object {
	GinkgoHelper()
	meta := metav1.ObjectMeta{Name: "protect"}
	Expect(r.cluster.Client.Create(ctx, &admissionv1.ValidatingAdmissionPolicy{ObjectMeta: meta, Spec: admissionv1.ValidatingAdmissionPolicySpec{
		MatchConstraints: &admissionv1.MatchResources{ResourceRules: []admissionv1.NamedRuleWithOperations{{
			ResourceNames: []string{name},
			RuleWithOperations: admissionv1.RuleWithOperations{
				Operations: []admissionv1.OperationType{admissionv1.Update},
				Rule:       admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"services"}},
			},
		}}},
		Validations: []admissionv1.Validation{{Expression: "false"}},
	}})).To(Succeed())
	binding := &admissionv1.ValidatingAdmissionPolicyBinding{ObjectMeta: meta, Spec: admissionv1.ValidatingAdmissionPolicyBindingSpec{
		PolicyName: meta.Name, ValidationActions: []admissionv1.ValidationAction{admissionv1.Deny},
	}}
	Expect(r.cluster.Client.Create(ctx, binding)).To(Succeed())
	Eventually(func() error {
		return r.cluster.Client.Update(ctx, Get[corev1.Service](r.cluster.Client, metav1.NamespaceDefault, name), client.DryRunAll)
	}).Should(MatchError(ContainSubstring("denied request")))
	return binding
}

func (r *remedied) records(ctx context.Context) (found []string) {
	GinkgoHelper()
	for _, record := range providerazure.RemedyRecords(r.Namespace) {
		Expect(client.IgnoreNotFound(r.Seed.Client.Get(ctx, client.ObjectKeyFromObject(record), record))).To(Succeed())
		if record.GetUID() != "" {
			found = append(found, record.GetKind())
		}
	}
	return found
}

func (r *remedied) status(ctx context.Context) shootv1alpha1.Status {
	GinkgoHelper()
	return statusOf(Must(r.ControlPlane().Get(ctx)))
}

func loadBalancer(name string) *corev1.Service {
	return &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: name},
		Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeLoadBalancer, Ports: []corev1.ServicePort{{Port: 80}}},
	}
}

func node(name string) *corev1.Node {
	return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}
}

// The numbers are those of the steps in docs/operations/takeover.md.
var _ = Describe("A seed with the remedy controller on", Ordered, func() {
	var (
		seed            *sandbox.Seed
		extension       *sandbox.Extension
		awake, sleeping *remedied
		// retiring is the operator's configuration from step 3.
		retiring string

		isPending   = HaveField("Pending", ContainElement(shootv1alpha1.TaskRetireRemedyController))
		onlyOthers  = ConsistOf(otherFinalizer, otherFinalizer)
		stillRemedy = ContainElements(providerazure.ServiceFinalizer, providerazure.NodeFinalizer)
	)

	restart := func(ctx context.Context, options sandbox.ExtensionOptions) {
		GinkgoHelper()
		if extension != nil {
			extension.Kill()
		}
		extension = Must(seed.StartExtension(ctx, options))
	}
	ccmctl := func(args ...string) ccmctltest.Outcome {
		return ccmctltest.Run(append(args, "--kubeconfig", seed.Kubeconfig)...)
	}
	holdDeployment := func(finalizers ...string) {
		GinkgoHelper()
		Change(seed.Client, awake.Namespace, remedyController, func(deployment *appsv1.Deployment) {
			deployment.Finalizers = finalizers
		})
	}

	BeforeAll(func(ctx context.Context) {
		sb := New()
		DeferCleanup(func() {
			if CurrentSpecReport().Failed() {
				GinkgoWriter.Println(sb.Logs())
			}
		})
		seed = Must(sb.StartSeed(ctx, sandbox.SeedOptions{}))
		Expect(seed.InstallCRDs(ctx, providerazure.RemedyCRDs()...)).To(Succeed())
		retiring = Must(sb.WriteFile("config.yaml", []byte(
			"{apiVersion: azure-cloud-provider.extensions.config.gardener.cloud/v1alpha1, kind: ControllerConfiguration, retireRemedyController: true, rollout: {canaries: 0}}")))

		start := func(name string) *remedied {
			description := providerazure.Shoot{Name: name, Version: "1.34.3", RemedyController: true, CSIMetrics: name == "awake"}
			r := &remedied{description.Fixture(seed), description, Must(sb.StartShoot(ctx, sandbox.ShootOptions{Name: name, Version: "1.34"}))}
			Expect(r.Sync(ctx)).To(Succeed())
			Expect(r.cluster.Attach(ctx, seed, r.Namespace)).To(Succeed())
			// With the CRDs first, the snapshot class need not wait for a retry.
			Expect(providerazure.Content{providerazure.CRDs: description.Content()[providerazure.CRDs]}.Write(ctx, seed.Client, r.Namespace)).To(Succeed())
			Expect(seed.WaitApplied(ctx, r.Namespace)).To(Succeed())
			r.reconcileAsProviderAzure(ctx)
			// ccmctl finds a shoot by its ControlPlane.
			Must(r.ControlPlane().Request(ctx, sandbox.Reconcile))
			return r
		}
		awake, sleeping = start("awake"), start("sleeping")
		sleeping.sleepUnderProviderAzure(ctx)
	})

	It("4: is refused in the preview without the setting, and passes with it", func() {
		Expect(ccmctl("diff", "--overwrite=", "--summary")).To(And(HaveField("Code", 1), HaveField("Stdout", And(
			HavePrefix("2 shoots: 2 refused"), MatchRegexp(`2 +refused +ClusterRole \S+remedy-controller-azure .* Set retireRemedyController`),
		))))
		Expect(ccmctl("diff", "--overwrite=", "--summary", "--config", retiring)).To(And(HaveField("Code", 0), HaveField("Stdout", And(
			HavePrefix("2 shoots: 0 refused, 2 to take over"), MatchRegexp(`2 +held +on \S+azuredisk-csi:v1.34.4 instead of `),
		))))
	})

	It("6 and 7: is taken over, and nothing is removed while the remedy controller's pod may still run", func(ctx context.Context) {
		holdDeployment(otherFinalizer)
		restart(ctx, sandbox.ExtensionOptions{ConfigFile: retiring})

		Expect(awake.Reconcile(ctx)).To(Succeed())
		Expect(sleeping.Reconcile(ctx)).To(Succeed())

		Eventually(sleeping.records).WithContext(ctx).Should(BeEmpty())
		Eventually(Getter[appsv1.Deployment](seed.Client, awake.Namespace, remedyController)).ShouldNot(HaveField("DeletionTimestamp", BeNil()))
		Consistently(awake.records, 2*time.Second).WithContext(ctx).Should(HaveLen(2))
		Expect(awake.finalizers(ctx)).To(stillRemedy)
		Expect(awake.status(ctx)).To(And(isPending, HaveField("Warnings", BeEmpty())))
	})

	It("has the awake shoot swept after a restart, with no request from gardenlet", func(ctx context.Context) {
		extension.Kill()
		holdDeployment()
		restart(ctx, sandbox.ExtensionOptions{ConfigFile: retiring})

		Eventually(awake.status).WithContext(ctx).ShouldNot(isPending)
		Expect(awake.finalizers(ctx)).To(onlyOthers)
		Expect(awake.records(ctx)).To(BeEmpty())
	})

	It("8: shows the sleeping shoot as pending, also to a ccmctl that lacks the configuration", func(ctx context.Context) {
		// The preview would also show the deletion of the cluster-admin binding, which can outlast the sweep.
		Eventually(awake.status).WithContext(ctx).Should(HaveField("Pending", BeEmpty()))

		Expect(sleeping.finalizers(ctx)).To(stillRemedy)
		Expect(ccmctl("diff", "--overwrite=", "--config", retiring)).To(HaveField("Stdout", MatchRegexp(
			"^"+awake.Namespace+`: no change\n(  held: .*\n)*`+
				sleeping.Namespace+`: no change\n(  held: .*\n)*  pending: retiring the remedy controller, once the shoot wakes up\n(  held: .*\n)*$`)))
		Expect(ccmctl("diff", "--overwrite=", "--summary")).To(HaveField("Stdout", MatchRegexp(`1 +pending +retiring the remedy controller`)))
		Expect(ccmctl("status").Stdout).To(ContainSubstring("pending: RetireRemedyController\n  " + sleeping.Namespace + "\n"))
	})

	It("has that shoot swept when it wakes up, and a protected Service once it can be changed", func(ctx context.Context) {
		protection := sleeping.protect(ctx, "kept")
		Expect(sleeping.WakeUp(ctx)).To(Succeed())

		Eventually(extension.Log).Should(ContainSubstring("Service default/kept: "))
		Eventually(sleeping.finalizers).WithContext(ctx).Should(ConsistOf(otherFinalizer, otherFinalizer, providerazure.ServiceFinalizer))
		Expect(sleeping.status(ctx)).To(isPending)

		Expect(sleeping.cluster.Client.Delete(ctx, protection)).To(Succeed())
		Eventually(sleeping.status).WithContext(ctx).ShouldNot(isPending)
		Expect(sleeping.finalizers(ctx)).To(onlyOthers)
	})

	It("lets a LoadBalancer Service and a Node go in each shoot", func(ctx context.Context) {
		for _, r := range []*remedied{awake, sleeping} {
			Expect(r.cluster.Client.Delete(ctx, loadBalancer("web"))).To(Succeed())
			Expect(r.cluster.Client.Delete(ctx, node("worker"))).To(Succeed())

			Expect(Exists[corev1.Service](r.cluster.Client, metav1.NamespaceDefault, "web")()).To(BeFalse())
			Expect(Exists[corev1.Node](r.cluster.Client, "", "worker")()).To(BeFalse())
		}
	})

	It("is handed back", func(ctx context.Context) {
		restart(ctx, sandbox.ExtensionOptions{ConfigFile: retiring, Args: []string{"--disable-controllers=controlplane"}})
		// The gate is on for this one, and has left the finalizers as it does in a shoot that slept.
		awake.description.RemedyController = false
		awake.reconcileAsProviderAzure(ctx)
		sleeping.reconcileAsProviderAzure(ctx)

		Expect(Get[appsv1.Deployment](seed.Client, sleeping.Namespace, remedyController).Spec.Replicas).To(HaveValue(BeEquivalentTo(1)))
		Expect(Get[appsv1.DaemonSet](awake.cluster.Client, metav1.NamespaceSystem, "csi-driver-node-disk").Spec.Template.Spec.NodeSelector).To(BeEmpty())
	})

	It("has a shoot that was taken over without the setting swept once that is turned on", func(ctx context.Context) {
		restart(ctx, sandbox.ExtensionOptions{})
		Expect(awake.Reconcile(ctx)).To(Succeed())
		Expect(seed.WaitApplied(ctx, awake.Namespace)).To(Succeed())
		Expect(awake.finalizers(ctx)).To(stillRemedy)

		restart(ctx, sandbox.ExtensionOptions{ConfigFile: retiring})

		Eventually(awake.finalizers).WithContext(ctx).Should(onlyOthers)
		Expect(awake.records(ctx)).To(BeEmpty())
		Expect(sleeping.finalizers(ctx)).To(stillRemedy, "that one is still provider-azure's")
	})

	It("deletes a sleeping shoot whose egress Service still has the finalizer", func(ctx context.Context) {
		sleeping.sleepUnderProviderAzure(ctx)
		Expect(sleeping.Reconcile(ctx)).To(Succeed())
		Expect(sleeping.finalizers(ctx)).To(stillRemedy)

		Expect(sleeping.Delete(ctx)).To(Succeed())

		Expect(Exists[corev1.Service](sleeping.cluster.Client, metav1.NamespaceSystem, "allow-tcp-egress")()).To(BeFalse())
		Expect(sleeping.finalizers(ctx)).To(onlyOthers)
		Expect(sleeping.records(ctx)).To(BeEmpty())
	})

	It("deletes a shoot that cannot be reached, after provider-azure's CRDs are gone", func(ctx context.Context) {
		for _, crd := range providerazure.RemedyCRDs() {
			Expect(seed.Client.Delete(ctx, crd)).To(Succeed())
			Eventually(Exists[apiextensionsv1.CustomResourceDefinition](seed.Client, "", crd.Name)).Should(BeFalse())
		}
		createAndDelete := func(name string) {
			GinkgoHelper()
			unreachable := seed.NewFixture(name, "1.34.3")
			Must(unreachable.ControlPlane().Reconcile(ctx))

			unreachable.MarkDeleted()
			Expect(unreachable.ControlPlane().Delete(ctx)).To(Succeed())

			Eventually(extension.Log).Should(MatchRegexp("not yet removed from the shoot.*" + unreachable.Namespace))
		}

		// The first process has seen the kinds, and the second never has.
		createAndDelete("first")
		restart(ctx, sandbox.ExtensionOptions{ConfigFile: retiring})
		createAndDelete("second")
	})
})
