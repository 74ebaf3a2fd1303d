// +groupName=azure-cloud-provider.extensions.config.gardener.cloud
// +kubebuilder:object:generate=true

// Package v1alpha1 holds the operator's configuration file.
package v1alpha1
