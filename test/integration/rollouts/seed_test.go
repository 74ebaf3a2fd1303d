package rollouts_test

import (
	"fmt"
	"slices"
	"time"

	. "github.com/onsi/gomega"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

func haltedImageAndNewShoots(p *plot) {
	good, bad := p.builtIn(manager).Image, p.image(manager, 90)
	p.begin(canaries)
	p.awaitVerdict(manager, good, rollout.Proven)

	p.seed.Nodes.SetImage(bad, crashes)
	p.configure(p.offer(manager, bad))
	p.awaitRollout(bad).Should(And(beIn("OnTrial"), HaveField("Waiting", canaries), HaveField("Running", 0)), "before any reconcile")
	p.reconcile()
	p.awaitVerdict(manager, bad, rollout.Halted)
	Expect(p.rolloutOf(bad)).To(And(beIn("Halted"), HaveField("Reason", ContainSubstring("exits with code 2"))))
	for _, reason := range []string{"ImageOnTrial", "ImageRolledBack", "ImageHalted"} {
		await(p.notes, reason).Should(ContainElement(ContainSubstring(bad)))
	}

	p.create(2)
	p.configure(p.offer(manager, ""))
	p.reconcile()
	await(p.deployed).Should(HaveEach(good))
	Expect(p.everRan(bad)).To(HaveLen(canaries))
}

func lastingHarm(p *plot) {
	good, bad := p.builtIn(manager).Image, p.image(manager, 90)
	p.begin(canaries + 1)
	p.seed.Nodes.SetImage(bad, crashes)
	p.configure(p.offer(manager, bad))
	p.reconcile()
	harmed := p.awaitCanaries(bad, canaries)
	for _, f := range harmed {
		p.seed.Nodes.SetImageIn(f.Namespace, good, crashes)
	}

	p.awaitVerdict(manager, bad, rollout.Halted)
	await(p.deployed).Should(HaveEach(good))
	p.reconcile()
	for _, f := range p.shoots {
		Expect(imageOf(f, manager).Image).To(Equal(good))
	}
	Expect(p.everRan(bad)).To(HaveLen(canaries))
	Expect(p.metrics()).To(ContainSubstring(`rollout_held_shoots{image=%q,state="Halted"} 4`, bad))
	Expect(p.metrics()).To(MatchRegexp(`shoot_rollback_timestamp_seconds\{image=%q.*shoot_namespace=%q`, bad, harmed[0].Namespace))
}

func approvedImageCrashes(p *plot) {
	good, bad, fix := p.builtIn(manager).Image, p.image(manager, 90), p.image(manager, 91)
	p.begin(canaries + 1)
	p.seed.Nodes.SetImage(bad, crashes)
	p.configure(p.offer(manager, bad), approve(bad))
	p.reconcile()
	p.awaitCanaries(bad, canaries+1)
	await(p.deployed).Should(HaveEach(good))

	p.configure(func(f *files) {
		f.Rollout.Approved = slices.DeleteFunc(f.Rollout.Approved, func(image string) bool { return image == bad })
	})
	p.awaitVerdict(manager, bad, rollout.Halted)

	p.configure(p.offer(manager, fix))
	p.reconcile()
	p.awaitVerdict(manager, fix, rollout.Proven)
	p.reconcile()
	await(p.deployed).Should(HaveEach(fix))
}

// refuseRegistry has the seed refuse one resource in one namespace, if its pod has an image from mirror.example.
func (p *plot) refuseRegistry(namespace, resource, podSpec string) {
	meta := metav1.ObjectMeta{Name: resource}
	Expect(p.seed.Client.Create(ctx, &admissionregistrationv1.ValidatingAdmissionPolicy{ObjectMeta: meta, Spec: admissionregistrationv1.ValidatingAdmissionPolicySpec{
		MatchConstraints: &admissionregistrationv1.MatchResources{
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: namespace}},
			ResourceRules: []admissionregistrationv1.NamedRuleWithOperations{{RuleWithOperations: admissionregistrationv1.RuleWithOperations{
				Operations: []admissionregistrationv1.OperationType{admissionregistrationv1.Create, admissionregistrationv1.Update},
				Rule:       admissionregistrationv1.Rule{APIGroups: []string{"*"}, APIVersions: []string{"v1"}, Resources: []string{resource}},
			}}},
		},
		Validations: []admissionregistrationv1.Validation{{Expression: podSpec + ".containers.all(c, !c.image.startsWith('mirror.example/'))"}},
	}})).To(Succeed())
	Expect(p.seed.Client.Create(ctx, &admissionregistrationv1.ValidatingAdmissionPolicyBinding{ObjectMeta: meta, Spec: admissionregistrationv1.ValidatingAdmissionPolicyBindingSpec{
		PolicyName: resource, ValidationActions: []admissionregistrationv1.ValidationAction{admissionregistrationv1.Deny},
	}})).To(Succeed())
}

// cloudConfigs returns what the running pods of a shoot's cloud-controller-manager have mounted.
func (p *plot) cloudConfigs(f *sandbox.Fixture) (configs []string, err error) {
	var pods corev1.PodList
	Expect(p.seed.Client.List(ctx, &pods, client.InNamespace(f.Namespace), client.MatchingLabels{"role": manager})).To(Succeed())
	for _, pod := range pods.Items {
		i := slices.IndexFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool { return volume.Name == "cloud-provider-config" })
		secret, err := Getter[corev1.Secret](p.seed.Client, f.Namespace, pod.Spec.Volumes[i].Secret.SecretName)()
		if err != nil {
			return nil, err
		}
		for _, content := range secret.Data {
			configs = append(configs, string(content))
		}
	}
	return configs, nil
}

func refusedRegistry(p *plot) {
	good, refused := p.builtIn(manager).Image, p.image(manager, 90)
	p.begin(2)
	p.refuseRegistry(p.shoots[0].Namespace, "deployments", "object.spec.template.spec")
	p.refuseRegistry(p.shoots[1].Namespace, "pods", "object.spec")
	p.configure(p.offer(manager, refused))
	for _, f := range p.shoots {
		f.Credentials.Data["clientSecret"] = []byte("rotated-client-secret")
	}
	p.reconcile()

	await(imageOf, p.shoots[0], manager).Should(haveLeft(refused, "cannot be applied"))
	await(imageOf, p.shoots[1], manager).Should(haveLeft(refused, "are refused"))
	await(p.deployed).Should(HaveEach(good))
	for _, f := range p.shoots {
		await(p.cloudConfigs, f).Should(HaveEach(ContainSubstring("rotated-client-secret")))
	}
}

func provenImageTurnsBad(p *plot) {
	bad, fix := p.image(manager, 90), p.image(manager, 91)
	p.configure(p.offer(manager, bad))
	p.create(canaries + 2)
	for _, f := range p.shoots {
		await(imageOf, f, manager).Should(HaveField("Watch", BeNil()), "the image is proven, and the shoot has known no other")
	}
	broken, spared := p.shoots[:canaries+1], p.shoots[canaries+1]
	for _, f := range broken {
		p.seed.Nodes.SetImageIn(f.Namespace, bad, crashes)
		await(Getter[appsv1.Deployment](p.seed.Client, f.Namespace, manager)).Should(HaveField("Status.ReadyReplicas", BeZero()))
	}

	p.configure(p.offer(manager, fix))
	p.reconcile(broken...)
	for _, f := range broken {
		Expect(imageOf(f, manager).Image).To(Equal(fix), "a broken shoot needs no place")
	}
	Expect(imageOf(spared, manager).Image).To(Equal(bad))

	p.configure(func(f *files) { f.DeniedImages = append(f.DeniedImages, bad) })
	await(p.deployed).Should(HaveEach(fix), "although gardenlet has not asked")
}

func canariesLeave(p *plot) {
	good, image := p.builtIn(manager).Image, p.image(manager, 90)
	p.begin(canaries + 2)
	// It neither works nor fails in them, and so stays on trial.
	p.seed.Nodes.SetImage(image, sandbox.NeverStarts)
	p.configure(p.offer(manager, image))
	first, later := p.shoots[:canaries], p.shoots[canaries:]
	p.reconcile(first...)
	p.reconcile(later...)
	Expect(imageOf(later[0], manager)).To(And(HaveField("Image", good), HaveField("Rollout.State", shootv1alpha1.RolloutHeld)))
	p.awaitRollout(image).Should(HaveField("Canaries", And(HaveLen(canaries), HaveEach(beIn("Starting")))))

	writes := func() []sandbox.Request {
		return slices.DeleteFunc(p.proxy.Writes(), func(r sandbox.Request) bool { return r.Namespace != later[0].Namespace || r.Look })
	}
	before := len(writes())
	Must(later[0].ControlPlane().Reconcile(ctx))
	Expect(writes()[before:]).To(And(HaveLen(3), HaveEach(HaveField("Resource", "controlplanes"))))

	Expect(first[0].Hibernate(ctx)).To(Succeed())
	Expect(imageOf(first[0], manager).Image).To(Equal(good))
	// A follow-up frees the place. The timeout is too short for the place to lapse instead.
	trial := func() rollout.Trial { return Must(rollout.Read(p.verdicts())).Trials[p.slot(manager)][image] }
	await(trial).WithTimeout(time.Minute).Should(HaveField("Places", Not(HaveKey(first[0].Namespace))))
	first[1].MarkForceDeleted()
	Expect(first[1].Delete(ctx)).To(Succeed())
	p.reconcile(later...)
	for _, f := range later {
		Expect(imageOf(f, manager)).To(And(HaveField("Image", image), HaveField("Rollout.State", shootv1alpha1.RolloutCanary)))
	}
	p.seed.Nodes.SetImage(image, sandbox.Works)
	await(p.notes, "ImageCleared").Should(ContainElement(ContainSubstring(image)))
}

func incompleteMirror(p *plot) {
	const missing = images.CSIAttacher
	p.begin(canaries)
	var edits []func(*files)
	mirrored := map[string]string{}
	for name := range statusOf(p.shoots[0]).Images {
		mirrored[name] = fmt.Sprintf("incomplete.example/%s:%s", name, p.builtIn(name).Tag)
		edits = append(edits, p.offer(name, mirrored[name]))
	}
	p.seed.Nodes.SetImage(mirrored[missing], sandbox.FailsToPull)
	p.configure(edits...)
	p.reconcile()

	p.awaitVerdict(missing, mirrored[missing], rollout.Halted)
	Expect(p.rolloutOf(mirrored[missing])).To(HaveField("Reason", ContainSubstring("cannot be pulled")))
	// The sidecars beside it are proven together, and each has its event.
	await(p.notes, "ImageProven").Should(ContainElements(ContainSubstring(mirrored[images.CSIProvisioner]), ContainSubstring(mirrored[images.CSIResizer])))
	for _, f := range p.shoots {
		await(imageOf, f, missing).Should(haveLeft(mirrored[missing], "cannot be pulled"))
		for name, image := range statusOf(f).Images {
			if name != missing {
				Expect(image.Rollback).To(Or(BeNil(), HaveField("Failures", BeZero())), name)
			}
		}
	}
}
