package check

import (
	"errors"
	"slices"

	azurev1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/azure/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/yamlfile"
)

// Versions returns the Kubernetes versions of the Azure CloudProfiles among the documents, oldest first.
// An expired version counts, because shoots run it until their next maintenance.
func Versions(documents []yamlfile.Document) ([]release.Kubernetes, error) {
	var versions []release.Kubernetes
	for _, document := range documents {
		if document.Kind != "CloudProfile" {
			continue
		}
		spec := document.Field("spec")
		var provider string
		if err := spec.Field("type").Decode(&provider); err != nil {
			return nil, err
		}
		if provider != azurev1alpha1.ProviderType {
			continue
		}
		items, err := spec.Field("kubernetes").Items("versions")
		if err != nil {
			return nil, err
		}
		if len(items) == 0 {
			return nil, spec.Errorf("kubernetes", "lists no versions. Check its indentation")
		}
		for _, item := range items {
			var text string
			if err := item.Field("version").Decode(&text); err != nil {
				return nil, err
			}
			version, err := release.ParseKubernetes(text)
			if err != nil {
				return nil, item.Errorf("version", "%w", err)
			}
			versions = append(versions, version)
		}
	}
	if len(versions) == 0 {
		return nil, errors.New("-f: found no CloudProfile of type azure. Export it from the garden with: kubectl get cloudprofiles -o yaml")
	}
	slices.SortFunc(versions, func(a, b release.Kubernetes) int { return a.Semver().Compare(b.Semver()) })
	return slices.Compact(versions), nil
}
