package rollouts_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

const manager = images.CloudControllerManager

// crashes is never ready, and changes its status rarely. On a busy machine the stand-in kubelet lags, and a moment of
// health would look like a long one.
var crashes = sandbox.CrashLoop(0, time.Minute)

// plot holds one story's shoots.
type plot struct {
	*operator
	minor  string
	shoots []*sandbox.Fixture
}

// await leaves the servers some time between two looks.
func await(actual any, args ...any) AsyncAssertion {
	return Eventually(actual).WithArguments(args...).WithPolling(time.Second).WithTimeout(3 * time.Minute)
}

// awaitRollout is slower still, because each ccmctl status reads the whole seed.
func (p *plot) awaitRollout(image string) AsyncAssertion {
	return await(p.rolloutOf, image).WithPolling(3 * time.Second)
}

func (p *plot) verdicts() *corev1.ConfigMap {
	return Get[corev1.ConfigMap](p.seed.Client, sandbox.ExtensionNamespace, rollout.ConfigMapName)
}

func (p *plot) slot(name string) rollout.Slot {
	return rollout.SlotOf(name, Must(release.ParseKubernetes(p.minor)).Minor, false)
}

func (p *plot) awaitVerdict(name, image string, state rollout.State) {
	await(func() rollout.State { return Must(rollout.Read(p.verdicts())).StateOf(p.slot(name), image) }).Should(Equal(state), image)
}

func beIn(state string) OmegaMatcher { return HaveField("State", BeEquivalentTo(state)) }

func (p *plot) builtIn(name string) images.Choice {
	return Must(images.BuiltIn().Resolve(name, Must(release.ParseKubernetes(p.minor))))
}

// image returns a made-up release of the story's minor.
func (p *plot) image(name string, patch int) string {
	return fmt.Sprintf("mirror.example/%s:v%s.%d", name, p.minor, patch)
}

// offer puts an image into the overwrite for the story's minor. An empty one takes the entry out.
func (p *plot) offer(name, image string) func(*files) {
	return func(f *files) {
		delete(f.offers, name+p.minor)
		if repository, tag, found := strings.Cut(image, ":"); found {
			f.offers[name+p.minor] = offer{Name: name, Repository: repository, Tag: tag, TargetVersion: p.minor + ".x"}
		}
	}
}

func approve(image string) func(*files) {
	return func(f *files) { f.Rollout.Approved = append(f.Rollout.Approved, image) }
}

func (p *plot) configure(edits ...func(*files)) {
	p.change(func(f *files) {
		for _, edit := range edits {
			edit(f)
		}
	})
}

// begin starts the extension, and creates shoots that run the built-in images.
func (p *plot) begin(shoots int) {
	p.configure()
	p.create(shoots)
}

func (p *plot) newShoot() *sandbox.Fixture {
	f := p.seed.NewFixture(fmt.Sprintf("v%s-%d", p.minor[2:], len(p.shoots)), p.minor+".3")
	p.shoots = append(p.shoots, f)
	return f
}

// create adds shoots without an API server, and waits until their cloud-controller-managers run.
func (p *plot) create(count int) {
	for range count {
		f := p.newShoot()
		Expect(f.Reconcile(ctx)).To(Succeed())
		await(Getter[appsv1.Deployment](p.seed.Client, f.Namespace, manager)).Should(HaveField("Status.AvailableReplicas", BeEquivalentTo(1)))
	}
}

// reconcile has gardenlet ask for all of the story's shoots at once, or for the given ones.
func (p *plot) reconcile(shoots ...*sandbox.Fixture) {
	if len(shoots) == 0 {
		shoots = p.shoots
	}
	var group errgroup.Group
	for _, f := range shoots {
		group.Go(func() error { return f.Reconcile(ctx) })
	}
	Expect(group.Wait()).To(Succeed())
}

// deployed returns the image in each shoot's Deployment of the cloud-controller-manager.
func (p *plot) deployed() (found []string) {
	for _, f := range p.shoots {
		found = append(found, Get[appsv1.Deployment](p.seed.Client, f.Namespace, manager).Spec.Template.Spec.Containers[0].Image)
	}
	return found
}

// everRan goes by the ReplicaSets, which outlast a rollback.
func (p *plot) everRan(image string) (shoots []*sandbox.Fixture) {
	for _, f := range p.shoots {
		var sets appsv1.ReplicaSetList
		Expect(p.seed.Client.List(ctx, &sets, client.InNamespace(f.Namespace))).To(Succeed())
		if slices.ContainsFunc(sets.Items, func(set appsv1.ReplicaSet) bool { return set.Spec.Template.Spec.Containers[0].Image == image }) {
			shoots = append(shoots, f)
		}
	}
	return shoots
}

// awaitCanaries waits until an image has reached so many shoots, and returns them.
func (p *plot) awaitCanaries(image string, count int) []*sandbox.Fixture {
	await(func() int { return len(p.everRan(image)) }).Should(Equal(count), "shoots that have run %s", image)
	return p.everRan(image)
}

func statusOf(f *sandbox.Fixture) (status shootv1alpha1.Status) {
	var resource extensionsv1alpha1.Object
	if f.AddOn {
		resource = Must(f.Extension().Get(ctx))
	} else {
		resource = Must(f.ControlPlane().Get(ctx))
	}
	Expect(json.Unmarshal(resource.GetExtensionStatus().GetProviderStatus().Raw, &status)).To(Succeed())
	return status
}

func imageOf(f *sandbox.Fixture, name string) shootv1alpha1.Image { return statusOf(f).Images[name] }

func haveLeft(image, because string) OmegaMatcher {
	return HaveField("Rollback", HaveValue(And(HaveField("Image", image), HaveField("Reason", ContainSubstring(because)))))
}

func haveHealth(health shootv1alpha1.Health) OmegaMatcher {
	return HaveField("Watch", HaveValue(HaveField("Health", health)))
}
