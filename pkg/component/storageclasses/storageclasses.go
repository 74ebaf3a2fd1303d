// Package storageclasses holds the storage classes and the snapshot class that a shoot starts with.
package storageclasses

import (
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	snapshotv1 "github.com/kubernetes-csi/external-snapshotter/client/v8/apis/volumesnapshot/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/csi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/workload"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/providerazure"
)

const (
	annotationDefaultStorageClass  = "storageclass.kubernetes.io/is-default-class"
	annotationDefaultSnapshotClass = "snapshot.storage.kubernetes.io/is-default-class"
)

// Values says which classes are marked as the cluster's default.
type Values struct {
	// DefaultStorageClass is a name, or empty for none.
	DefaultStorageClass  string
	DefaultSnapshotClass bool
}

// Objects returns the classes. They go to the shoot.
func Objects(values Values) []component.Object {
	objects := []component.Object{
		diskClass(providerazure.ClassDefault, "StandardSSD_LRS"),
		diskClass(providerazure.ClassStandardHDD, "Standard_LRS"),
		diskClass(providerazure.ClassStandardSSD, "StandardSSD_LRS"),
		diskClass(providerazure.ClassPremiumSSD, "Premium_LRS"),
		class(providerazure.ClassFiles, csi.FileDriver, map[string]string{"skuName": "Standard_LRS"}),
	}
	for _, class := range objects {
		if class.GetName() == values.DefaultStorageClass {
			workload.Annotate(class, annotationDefaultStorageClass, "true")
		}
	}

	snapshots := &snapshotv1.VolumeSnapshotClass{
		ObjectMeta:     metav1.ObjectMeta{Name: "default"},
		Driver:         csi.DiskDriver,
		DeletionPolicy: snapshotv1.VolumeSnapshotContentDelete,
	}
	if values.DefaultSnapshotClass {
		workload.Annotate(snapshots, annotationDefaultSnapshotClass, "true")
	}
	return append(objects, snapshots)
}

func diskClass(name, sku string) *storagev1.StorageClass {
	return class(name, csi.DiskDriver, map[string]string{"skuName": sku, "kind": "managed"})
}

func class(name, driver string, parameters map[string]string) *storagev1.StorageClass {
	return workload.Annotate(&storagev1.StorageClass{
		ObjectMeta:           metav1.ObjectMeta{Name: name},
		Provisioner:          driver,
		Parameters:           parameters,
		VolumeBindingMode:    new(storagev1.VolumeBindingWaitForFirstConsumer),
		AllowVolumeExpansion: new(true),
	}, resourcesv1alpha1.DeleteOnInvalidUpdate, "true")
}
