// +groupName=azure-cloud-provider.extensions.gardener.cloud
// +kubebuilder:object:generate=true

// Package v1alpha1 holds what a shoot owner writes for this extension, and the status that it reports.
package v1alpha1
