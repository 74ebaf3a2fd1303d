package main

import (
	"fmt"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// cloudProfile is about 200 kB as JSON. As in a real one, machine types make up most of that.
func cloudProfile() gardencorev1beta1.CloudProfile {
	profile := gardencorev1beta1.CloudProfile{ObjectMeta: metav1.ObjectMeta{Name: "azure"}, Spec: gardencorev1beta1.CloudProfileSpec{Type: "azure"}}
	profile.Spec.Kubernetes.Versions = []gardencorev1beta1.ExpirableVersion{{Version: shootVersion}}
	for i := range 1750 {
		profile.Spec.MachineTypes = append(profile.Spec.MachineTypes, gardencorev1beta1.MachineType{
			Name: fmt.Sprintf("Standard_D%ds_v5", i), CPU: resource.MustParse("16"), GPU: resource.MustParse("0"), Memory: resource.MustParse("64Gi"),
			Usable: new(true), Architecture: new("amd64"),
		})
	}
	for i := range 60 {
		profile.Spec.Regions = append(profile.Spec.Regions, gardencorev1beta1.Region{
			Name: fmt.Sprint("region-", i), Zones: []gardencorev1beta1.AvailabilityZone{{Name: "1"}, {Name: "2"}, {Name: "3"}},
		})
	}
	return profile
}

// gardenSeed has what gardenlet and its operator fill in.
func gardenSeed() gardencorev1beta1.Seed {
	seed := gardencorev1beta1.Seed{
		ObjectMeta: metav1.ObjectMeta{Name: "azure-1", Labels: map[string]string{"environment": "benchmark"}},
		Spec: gardencorev1beta1.SeedSpec{
			Provider: gardencorev1beta1.SeedProvider{Type: "azure", Region: "westeurope", Zones: []string{"1", "2", "3"}},
			Networks: gardencorev1beta1.SeedNetworks{Nodes: new("10.240.0.0/16"), Pods: "10.241.0.0/16", Services: "10.242.0.0/16"},
			Ingress:  &gardencorev1beta1.Ingress{Domain: "ingress.azure-1.example.com", Controller: gardencorev1beta1.IngressController{Kind: "nginx"}},
			Backup:   &gardencorev1beta1.Backup{Provider: "azure", Region: new("westeurope")},
			Settings: &gardencorev1beta1.SeedSettings{
				Scheduling:            &gardencorev1beta1.SeedSettingScheduling{Visible: true},
				VerticalPodAutoscaler: &gardencorev1beta1.SeedSettingVerticalPodAutoscaler{Enabled: true},
			},
		},
		Status: gardencorev1beta1.SeedStatus{KubernetesVersion: new(shootVersion), ClusterIdentity: new("azure-1")},
	}
	for _, condition := range []gardencorev1beta1.ConditionType{"GardenletReady", "ExtensionsReady", "BackupBucketsReady", "SeedSystemComponentsHealthy"} {
		seed.Status.Conditions = append(seed.Status.Conditions, gardencorev1beta1.Condition{
			Type: condition, Status: gardencorev1beta1.ConditionTrue, Reason: "Healthy", Message: "All is well.", LastTransitionTime: metav1.Now(), LastUpdateTime: metav1.Now(),
		})
	}
	return seed
}
