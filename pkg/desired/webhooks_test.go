package desired_test

import (
	"slices"
	"strings"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

var _ = DescribeTable("While provider-azure has not filled its webhooks' ManagedResource, a shoot",
	func(network string, operation gardencorev1beta1.LastOperationType, age time.Duration, filled, waits, warns bool) {
		s := newWorld().newShoot("1.31.4")
		s.input.Shoot.Spec.Networking.Type = &network
		s.input.Shoot.Spec.Networking.ProviderConfig = &runtime.RawExtension{Raw: []byte(`{"ebpfDataplane": {"enabled": true}}`)}
		s.setLastOperation(operation)
		if age > 0 {
			reserved := &resourcesv1alpha1.ManagedResource{ObjectMeta: metav1.ObjectMeta{CreationTimestamp: metav1.NewTime(s.world.now.Add(-age))}}
			if filled {
				reserved.Spec.SecretRefs = []corev1.LocalObjectReference{{Name: "webhooks"}}
			}
			s.resources[providerazure.ShootWebhooks] = reserved
		}

		outcome := s.request(s.controlPlane, lifecycle.Reconcile)

		Expect(outcome).To(writes(render.SeedConfiguration, render.Seed, render.Shoot))
		Expect(strings.Contains(outcome.Wait, "provider-azure to fill")).To(Equal(waits))
		Expect(slices.Contains(outcome.Status.WarningReasons, "ShootWebhooksMissing")).To(Equal(warns))
	},
	Entry("with eBPF waits in its creation", "calico", gardencorev1beta1.LastOperationTypeCreate, time.Duration(0), false, true, false),
	Entry("with eBPF waits in its restore", "calico", gardencorev1beta1.LastOperationTypeRestore, 9*time.Minute, false, true, false),
	Entry("goes on once it is filled", "calico", gardencorev1beta1.LastOperationTypeRestore, time.Minute, true, false, false),
	Entry("goes on after ten minutes, with a warning", "calico", gardencorev1beta1.LastOperationTypeRestore, 10*time.Minute, false, false, true),
	Entry("does not wait in an ordinary reconcile", "calico", gardencorev1beta1.LastOperationTypeReconcile, time.Minute, false, false, false),
	Entry("with another network does not wait", "cilium", gardencorev1beta1.LastOperationTypeCreate, time.Duration(0), false, false, false),
)
