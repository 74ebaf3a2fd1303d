package controllers_test

import (
	"encoding/json"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = DescribeTableSubtree("ccmctl diff predicts the controller's writes", func(addOn bool) {
	// content leaves out what a ManagedResource holds only so that it can be deleted.
	content := func(f *sandbox.Fixture) map[string]client.Object {
		GinkgoHelper()
		objects := map[string]client.Object{}
		for _, resource := range Must(resourceNames(f)()) {
			for _, object := range Must(seed.ManagedObjects(ctx, f.Namespace, resource)) {
				if object.GetAnnotations()["resources.gardener.cloud/ignore"] == "" {
					objects[fmt.Sprint(resource, " ", object.GetObjectKind().GroupVersionKind().Kind, " ", object.GetName())] = object
				}
			}
		}
		return objects
	}
	compare := func(before, after map[string]client.Object) (changes []string) {
		for key, object := range after {
			if before[key] == nil {
				changes = append(changes, "created "+key)
			} else if !equality.Semantic.DeepEqual(before[key], object) {
				changes = append(changes, "changed "+key)
			}
		}
		for key := range before {
			if after[key] == nil {
				changes = append(changes, "deleted "+key)
			}
		}
		return changes
	}
	predict := func(f *sandbox.Fixture) (changes []string, code int, goesOn bool) {
		GinkgoHelper()
		var stdout strings.Builder
		code = ccmctl.Main([]string{"diff", "--kubeconfig", seed.Kubeconfig, "-n", f.Namespace, "-o", "json", fmt.Sprint("--add-on=", addOn)}, nil, &stdout, GinkgoWriter)
		var result struct {
			Shoots []struct {
				GoesOn  bool
				Changes []struct{ Action, ManagedResource, Kind, Name string }
			}
		}
		Expect(json.Unmarshal([]byte(stdout.String()), &result)).To(Succeed())
		for _, change := range result.Shoots[0].Changes {
			changes = append(changes, fmt.Sprint(change.Action, " ", change.ManagedResource, " ", change.Kind, " ", change.Name))
		}
		return changes, code, result.Shoots[0].GoesOn
	}

	Context("with a Windows service", Ordered, ContinueOnFailure, func() {
		BeforeAll(func() {
			if addOn {
				useExtension(asAddOn)
			}
		})

		DescribeTable("", func(asleep bool, change func(*sandbox.Fixture), refused bool, expected string) {
			f := newFixture("1.32.3")
			f.AddOn = addOn
			f.SetWindowsMode(shootv1alpha1.WindowsModeService)
			if f.SetHibernation(asleep); asleep {
				f.APIServerReplicas = 0
			}
			reconcileOwner := func() error {
				if addOn {
					_, err := f.Extension().Reconcile(ctx)
					return err
				}
				_, err := f.ControlPlane().Reconcile(ctx)
				return err
			}
			Expect(reconcileOwner()).To(Succeed())
			if addOn {
				Must(f.ControlPlane().Request(ctx, sandbox.Reconcile))
			}
			before := content(f)

			change(f)
			Expect(f.Sync(ctx)).To(Succeed())
			predicted, code, goesOn := predict(f)
			Expect(reconcileOwner() != nil).To(Equal(refused && !asleep))

			Expect(predicted).To(ConsistOf(compare(before, content(f))))
			Expect([]bool{code == 1, goesOn}).To(Equal([]bool{refused, refused && asleep}))
			if expected != "" && (!addOn || strings.Contains(expected, windowsResource)) {
				Expect(predicted).To(ContainElement(expected))
			}
		},
			Entry("awake, for an upgrade", false, upgrade, false, changedRecord),
			Entry("asleep, for an upgrade", true, upgrade, false, changedRecord),
			Entry("awake, when Windows is turned off", false, turnOff, false, changedRecord),
			Entry("asleep, for a DaemonSet that must wait", true, func(f *sandbox.Fixture) { f.SetWindowsMode(shootv1alpha1.WindowsModeHostProcess) }, false, ""),
			Entry("awake and refused", false, spoil, true, ""),
			Entry("asleep and refused", true, spoil, true, "changed "+seedResource+" Deployment "+ccmName),
		)
	})
}, Entry("as owner", false), Entry("as add-on", true))

const changedRecord = "changed " + windowsResource + " ConfigMap " + windowsName + "-service"

func upgrade(f *sandbox.Fixture) { f.Shoot.Spec.Kubernetes.Version = "1.33.4" }

func turnOff(f *sandbox.Fixture) { f.Settings.CloudNodeManager.Windows = nil }

func spoil(f *sandbox.Fixture) {
	f.Settings.CloudNodeManager.Verbosity = new(int32(99))
	f.Credentials.Data["clientSecret"] = []byte("renewed")
}
