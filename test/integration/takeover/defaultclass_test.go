package takeover_test

import (
	"context"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan/placeholder"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = It("The owner's default class takes the mark from the usual one, and no class is replaced", func(ctx context.Context) {
	fixture := seed.NewFixture("class", "1.34.3")
	Expect(fixture.Sync(ctx)).To(Succeed())
	shoot := Must(box.StartShoot(ctx, sandbox.ShootOptions{Version: "1.34"}))
	Expect(shoot.Attach(ctx, seed, fixture.Namespace)).To(Succeed())

	reconcile := func(config shootv1alpha1.ShootConfig) (uids []types.UID, marked []string) {
		GinkgoHelper()
		fixture.Shoot.Spec.Extensions = []gardencorev1beta1.Extension{placeholder.Entry(config)}
		Must(fixture.ControlPlane().Reconcile(ctx))
		Expect(seed.WaitApplied(ctx, fixture.Namespace, providerazure.StorageClasses)).To(Succeed())

		var classes storagev1.StorageClassList
		Expect(shoot.Client.List(ctx, &classes)).To(Succeed())
		for _, class := range classes.Items {
			uids = append(uids, class.UID)
			if class.Annotations["storageclass.kubernetes.io/is-default-class"] == "true" {
				marked = append(marked, class.Name)
			}
		}
		return uids, marked
	}

	original, marked := reconcile(shootv1alpha1.ShootConfig{})
	Expect(marked).To(ConsistOf("default"))

	uids, marked := reconcile(shootv1alpha1.ShootConfig{Storage: &shootv1alpha1.Storage{DefaultClass: "managed-premium-ssd"}})
	Expect(marked).To(ConsistOf("managed-premium-ssd"))
	Expect(uids).To(Equal(original))
	claim := &corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "data"},
		Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}},
		},
	}
	Eventually(func() (*string, error) {
		admitted := claim.DeepCopy()
		err := shoot.Client.Create(ctx, admitted, client.DryRunAll)
		return admitted.Spec.StorageClassName, err
	}).Should(HaveValue(Equal("managed-premium-ssd")))

	uids, marked = reconcile(shootv1alpha1.ShootConfig{})
	Expect(marked).To(ConsistOf("default"))
	Expect(uids).To(Equal(original))
})
