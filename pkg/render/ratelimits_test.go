package render_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan/placeholder"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

var _ = DescribeTable("A new maximum of a pool restarts only what shares a config with a release that applies rate limits",
	func(version, tag string, readQPS int, restarted ...string) {
		overwrite := filepath.Join(GinkgoT().TempDir(), "overwrite.yaml")
		Expect(os.WriteFile(overwrite, fmt.Appendf(nil, "images: [{name: cloud-controller-manager, tag: %s, targetVersion: %s}]", tag, version), 0o600)).To(Succeed())
		operator, err := plan.LoadOperator("", overwrite)
		Expect(err).NotTo(HaveOccurred())

		workloads := func(maximum int32) (*plan.Plan, map[string]any) {
			GinkgoHelper()
			shoot := &gardencorev1beta1.Shoot{ObjectMeta: metav1.ObjectMeta{Namespace: "garden-team", Name: "dev"}}
			shoot.Spec.Region, shoot.Spec.Kubernetes.Version = "westeurope", version
			shoot.Spec.Provider.Workers = []gardencorev1beta1.Worker{{Maximum: maximum}, {Maximum: 20}}
			input, err := placeholder.Input(shoot)
			Expect(err).NotTo(HaveOccurred())
			p, err := plan.For(operator, input)
			Expect(err).NotTo(HaveOccurred())

			found := map[string]any{}
			for _, resource := range render.ControlPlane(p, render.Runtime{}) {
				for _, object := range resource.Objects {
					switch object.(type) {
					case *appsv1.Deployment, *appsv1.DaemonSet:
						found[object.GetName()] = object
					}
				}
			}
			return p, found
		}
		_, before := workloads(3)
		p, after := workloads(100)

		var changed []string
		for name := range after {
			if !reflect.DeepEqual(before[name], after[name]) {
				changed = append(changed, name)
			}
		}
		Expect(after).To(HaveKey("cloud-controller-manager"))
		Expect(changed).To(ConsistOf(restarted))
		Expect(p.Cloud.ReadQPS).To(Equal(readQPS))
	},
	Entry(nil, "1.35.2", "v1.35.8", 0),
	Entry(nil, "1.32.4", "v1.32.0", 0),
	Entry(nil, "1.31.4", "v1.31.12", 120, "cloud-controller-manager"),
	Entry(nil, "1.32.4", "v1.31.12", 120,
		"cloud-controller-manager", "csi-driver-controller-disk", "csi-driver-controller-file"),
)
