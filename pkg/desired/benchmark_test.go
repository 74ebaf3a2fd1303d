package desired_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"

	configv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/config/v1alpha1"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

// BenchmarkHeldShoot reads and decides for a production shoot that is held although places are free, on seeds of several sizes.
func BenchmarkHeldShoot(b *testing.B) {
	RegisterTestingT(b)
	overwrite := filepath.Join(b.TempDir(), "overwrite.yaml")
	Expect(os.WriteFile(overwrite, []byte("images: [{name: cloud-controller-manager, tag: v1.34.90, targetVersion: 1.34.x}]"), 0o600)).To(Succeed())

	for _, shoots := range []int{25, 250, 2500} {
		b.Run(fmt.Sprint(shoots, "-shoots"), func(b *testing.B) {
			w := newWorld()
			s := w.newShoot("1.34.3")
			s.input.Shoot.Spec.Purpose = new(gardencorev1beta1.ShootPurposeProduction)
			s.reconcile()
			statuses := map[string]shootv1alpha1.Status{}
			for i := range shoots {
				statuses[fmt.Sprint("shoot--other--", i)] = s.controlPlane.status
			}
			w.operator.Config.Rollout, w.operator.Images = &configv1alpha1.Rollout{}, must(images.Load(overwrite))
			w.verdicts = w.verdicts.Adopt(rollout.PolicyOf(w.operator.Config), rollout.OffersOf(w.operator), statuses, w.now)
			Expect(s.reconcile().note(manager).Cause).To(Equal(shootv1alpha1.HoldUnproven))

			s.controlPlane.operation, s.controlPlane.requested = lifecycle.Reconcile, true
			b.ReportAllocs()
			for b.Loop() {
				s.decide(s.controlPlane)
			}
		})
	}
}
