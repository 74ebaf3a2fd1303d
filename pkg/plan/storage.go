package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/utils/ptr"

	azurev1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/azure/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/providerazure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

// These are provider-azure's annotations on a Shoot. They have the same effect with this extension.
const (
	annotationPrefix                = providerazure.AnnotationPrefix
	annotationSkipEgress            = annotationPrefix + "skip-allow-egress"
	annotationVolumeAttachLimit     = annotationPrefix + "volume-attach-limit"
	annotationReservedDataDiskSlots = annotationPrefix + "reserved-data-disk-slot-num"
	annotationConvertRWCachingMode  = annotationPrefix + "convert-rw-caching-mode-for-intree-pv"
	annotationVolumeAttributesClass = annotationPrefix + "enable-volume-attributes-class"
)

// Storage holds the settings of the CSI drivers and of their classes.
type Storage struct {
	// DefaultStorageClass names the cluster's default, or is empty if the owner marks a class of their own.
	DefaultStorageClass  string
	DefaultSnapshotClass bool
	// VolumeAttributesClass turns the sidecars' feature gate on, where it is not on already.
	VolumeAttributesClass bool
	ConvertRWCachingMode  bool

	VolumeAttachLimit, ReservedDataDiskSlots *int64
}

const fieldDefaultClass = "storage.defaultClass"

func (s *selector) checkDefaultClass() {
	switch class := s.storage.DefaultClass; {
	case class == "":
	case s.Kubernetes.Minor < release.Storage:
		s.refuse(fieldDefaultClass, "needs Kubernetes %s or later, because older shoots get no storage from this extension. Upgrade the shoot, or remove the field.", release.Storage)
	case !slices.Contains(providerazure.StorageClasses(), class):
		s.refuse(fieldDefaultClass, "%q is not a class of this extension's. Write one of %s. For a class of your own, set %s to false, and mark the class yourself.",
			class, strings.Join(providerazure.StorageClasses(), ", "), fieldManagedDefaultClass)
	case s.withoutDefaultClass:
		s.refuse(fieldDefaultClass, "contradicts %s, which is false. Remove one of the two.", fieldManagedDefaultClass)
	}
}

func (s *Selection) readStorage(shoot *gardencorev1beta1.Shoot, config azurev1alpha1.Storage) (*Storage, error) {
	minor := s.Kubernetes.Minor
	if minor < release.Storage {
		return nil, nil
	}

	var problems refusal.Problems
	number := func(annotation string) *int64 {
		text, set := shoot.Annotations[annotation]
		if !set || text == "" {
			return nil
		}
		value, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			problems.Add(refusal.Settings, "metadata.annotations["+annotation+"]", "%q is not a whole number. Correct or remove the annotation.", text)
		}
		return &value
	}
	enabled := func(annotation string) bool {
		value, _ := strconv.ParseBool(shoot.Annotations[annotation]) // As in provider-azure, an invalid value means off.
		return value
	}

	storage := &Storage{
		DefaultSnapshotClass:  ptr.Deref(config.ManagedDefaultVolumeSnapshotClass, true),
		VolumeAttributesClass: minor < release.VolumeAttributesClassByDefault && enabled(annotationVolumeAttributesClass),
		ConvertRWCachingMode:  enabled(annotationConvertRWCachingMode),
		VolumeAttachLimit:     number(annotationVolumeAttachLimit),
		ReservedDataDiskSlots: number(annotationReservedDataDiskSlots),
	}
	if !s.withoutDefaultClass {
		storage.DefaultStorageClass = cmp.Or(s.storage.DefaultClass, providerazure.ClassDefault)
	}
	return storage, problems.Err()
}

// warnings returns a warning for each annotation that has no effect, because the image's release has no flag for it.
func (s *Storage) warnings(chosen map[string]images.Choice) (warnings []string) {
	if s == nil {
		return nil
	}
	for _, setting := range []struct {
		set               bool
		annotation, image string
		needs             release.CSIFeatures
	}{
		{s.ConvertRWCachingMode, annotationConvertRWCachingMode, images.CSIDriverDisk, release.CachingConversion},
		{s.ReservedDataDiskSlots != nil, annotationReservedDataDiskSlots, images.CSIDriverDisk, release.ReservedSlots},
		{s.VolumeAttributesClass, annotationVolumeAttributesClass, images.CSIProvisioner, release.AttributesClassBeta},
		{s.VolumeAttributesClass, annotationVolumeAttributesClass, images.CSIResizer, release.AttributesClassBeta},
	} {
		if choice := chosen[setting.image]; setting.set && choice.Lacks.Contains(setting.needs) {
			warnings = append(warnings, fmt.Sprintf(
				"metadata.annotations[%s]: has no effect on %s, whose release cannot honour it. Ask the operator for another image, or remove the annotation.",
				setting.annotation, choice.Image))
		}
	}
	return warnings
}
