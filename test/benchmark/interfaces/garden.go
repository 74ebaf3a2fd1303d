package main

import (
	"context"
	"fmt"
	"strings"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan/placeholder"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

// cloudProfile has about 200 kB as JSON. As in a real one, machine types make up most of that.
func cloudProfile() gardencorev1beta1.CloudProfile {
	profile := gardencorev1beta1.CloudProfile{
		TypeMeta:   metav1.TypeMeta{APIVersion: gardencorev1beta1.SchemeGroupVersion.String(), Kind: "CloudProfile"},
		ObjectMeta: metav1.ObjectMeta{Name: "azure"},
		Spec:       gardencorev1beta1.CloudProfileSpec{Type: "azure"},
	}
	spec := &profile.Spec
	for i := range 40 {
		spec.Kubernetes.Versions = append(spec.Kubernetes.Versions, gardencorev1beta1.ExpirableVersion{Version: fmt.Sprintf("1.%d.%d", 33+i%5, i/5)})
	}
	for i := range 1000 {
		cores := int64(2 << (i % 6))
		spec.MachineTypes = append(spec.MachineTypes, gardencorev1beta1.MachineType{
			Name: fmt.Sprintf("Standard_%c%dads_v%d", 'A'+i/6%26, cores, 1+i/156), Usable: new(i%7 > 0), Architecture: new("amd64"),
			CPU: *resource.NewQuantity(cores, resource.DecimalSI), Memory: *resource.NewQuantity(cores<<32, resource.BinarySI),
			Storage: &gardencorev1beta1.MachineTypeStorage{Class: "standard", Type: "default", MinSize: new(resource.MustParse("30Gi"))},
		})
	}
	for i := range 60 {
		region := gardencorev1beta1.Region{Name: fmt.Sprint("region-", i)}
		for zone := range 3 {
			region.Zones = append(region.Zones, gardencorev1beta1.AvailabilityZone{Name: fmt.Sprint(zone + 1)})
			for _, machineType := range spec.MachineTypes[i*zone:][:6] {
				region.Zones[zone].UnavailableMachineTypes = append(region.Zones[zone].UnavailableMachineTypes, machineType.Name)
			}
		}
		spec.Regions = append(spec.Regions, region)
	}
	return profile
}

// fillShoot gives a Shoot worker pools, and the conditions and managedFields that the garden adds.
func fillShoot(shoot *gardencorev1beta1.Shoot, pools int) {
	first := shoot.Spec.Provider.Workers[0]
	for i := range pools {
		pool := first.DeepCopy()
		pool.Name = fmt.Sprint("pool-", i)
		pool.Labels = map[string]string{"example.com/team": pool.Name, "example.com/cost-center": "4711"}
		pool.Taints = []corev1.Taint{{Key: "example.com/dedicated", Value: pool.Name, Effect: corev1.TaintEffectNoSchedule}}
		pool.Volume = &gardencorev1beta1.Volume{Type: new("StandardSSD_LRS"), VolumeSize: "50Gi"}
		pool.Kubernetes = &gardencorev1beta1.WorkerKubernetes{Kubelet: &gardencorev1beta1.KubeletConfig{
			MaxPods:      new(int32(110)),
			EvictionHard: &gardencorev1beta1.KubeletConfigEviction{MemoryAvailable: new("100Mi"), NodeFSAvailable: new("5%")},
			KubeReserved: &gardencorev1beta1.KubeletConfigReserved{CPU: new(resource.MustParse("80m")), Memory: new(resource.MustParse("1Gi"))},
		}}
		shoot.Spec.Provider.Workers = append(shoot.Spec.Provider.Workers, *pool)

		var fields []string
		for field := range 40 {
			fields = append(fields, fmt.Sprintf(`"f:field%d":{}`, field))
		}
		shoot.ManagedFields = append(shoot.ManagedFields, metav1.ManagedFieldsEntry{
			Manager: fmt.Sprint("manager-", i), Operation: metav1.ManagedFieldsOperationUpdate, FieldsType: "FieldsV1",
			FieldsV1: metav1.NewFieldsV1(`{"f:spec":{` + strings.Join(fields, ",") + "}}"),
		})
		shoot.Status.Conditions = append(shoot.Status.Conditions, gardencorev1beta1.Condition{
			Type: gardencorev1beta1.ConditionType(fmt.Sprint("Healthy", i)), Status: gardencorev1beta1.ConditionTrue,
			Reason: "AllRunning", Message: "All components are healthy.", LastTransitionTime: metav1.Now(), LastUpdateTime: metav1.Now(),
		})
	}
	shoot.Spec.Networking.ProviderConfig = &runtime.RawExtension{Raw: []byte(`{"kind": "NetworkConfig", "overlay": {"enabled": false}}`)}
}

// gardenShoot grows in all its lists. At the usual size it has five further worker pools, Windows hosts and tags.
func (in *inputs) gardenShoot(version string, verbosity int32) *gardencorev1beta1.Shoot {
	shoot, count := new(sandbox.Seed).NewFixture("dev", version).Shoot, in.size/5
	fillShoot(shoot, count)
	windows := &shootv1alpha1.Windows{Mode: shootv1alpha1.WindowsModeService}
	settings := shootv1alpha1.ShootConfig{Tags: map[string]string{}, CloudNodeManager: &shootv1alpha1.CloudNodeManager{Verbosity: &verbosity, Windows: windows}}
	for i := range count {
		windows.Nodes = append(windows.Nodes, fmt.Sprint("windows-", i))
		settings.Tags[fmt.Sprint("tag-", i%20)] = "value" // Azure limits their number.
	}
	shoot.Spec.Extensions = []gardencorev1beta1.Extension{{Type: "shoot-dns-service"}, placeholder.Entry(settings)}
	return shoot
}

func (in *inputs) writeShoot(context.Context) (string, error) {
	return in.writeYAML("shoot.yaml", in.gardenShoot("1.34.3", 2))
}

func (in *inputs) writeCloudProfile(context.Context) (string, error) {
	return in.writeYAML("cloudprofile.yaml", cloudProfile())
}

// writeValues writes chart values with one seed group for each unit of size, each with a hotfix of its own.
func (in *inputs) writeValues(context.Context) (string, error) {
	type group struct {
		Seeds     []string `json:"seeds"`
		Overwrite string   `json:"imageVectorOverwrite"`
	}
	values := struct {
		Mode   string  `json:"mode"`
		Groups []group `json:"seedGroups"`
	}{Mode: "Owner"}
	for i := range in.size {
		values.Groups = append(values.Groups, group{[]string{fmt.Sprint("seed-", i)}, "images:\n" + hotfix(i)})
	}
	return in.writeYAML("values.yaml", values)
}

func (in *inputs) writeYAML(name string, value any) (string, error) {
	text, err := yaml.Marshal(value)
	if err != nil {
		return "", err
	}
	return in.sandbox.WriteFile(name, text)
}
