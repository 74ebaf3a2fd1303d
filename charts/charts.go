// Package charts holds the Helm charts that take an operator's values, so that ccmctl can judge those as Gardener will.
package charts

import "embed"

// The charts' folders in FS.
const (
	Extension = "gardener-extension-azure-cloud-provider"
	Admission = "gardener-extension-azure-cloud-provider-admission-runtime"
)

// FS holds the charts.
//
//go:embed all:gardener-extension-azure-cloud-provider all:gardener-extension-azure-cloud-provider-admission-runtime
var FS embed.FS

// Mode is the charts' value mode.
type Mode string

// The modes that docs/operations/installation.md describes. ModeAddOn is the default.
const (
	ModeAddOn   Mode = "AddOn"
	ModeOwner   Mode = "Owner"
	ModeStandby Mode = "Standby"
)

// The annotations with which the extension's Deployment says what the chart has given a seed.
const (
	AnnotationSeed = "azure-cloud-provider.extensions.gardener.cloud/seed"
	AnnotationMode = "azure-cloud-provider.extensions.gardener.cloud/mode"
	// AnnotationChecksum covers the mode, the config and the overwrite.
	AnnotationChecksum = "azure-cloud-provider.extensions.gardener.cloud/checksum"
)
