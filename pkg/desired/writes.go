package desired

import (
	"cmp"
	"slices"
	"time"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/takeover"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/windows"
)

// Writes are carried out in the order of the fields.
type Writes struct {
	// Revoke names the shoot's ServiceAccounts whose access Secrets are deleted.
	Revoke []string
	Write  []Write
	// Reserve names an empty ManagedResource to create, for another controller to fill.
	Reserve string
	Grant   []Access
	Sweep   takeover.Sweep
	Hosts   windows.HostChanges
	Remove  []Removal
	// Purge deletes all Secrets that carry this extension's label.
	Purge        bool
	Certificates Certificates
}

func (w Writes) and(other Writes) Writes {
	return Writes{
		Revoke:       slices.Concat(w.Revoke, other.Revoke),
		Write:        slices.Concat(w.Write, other.Write),
		Reserve:      cmp.Or(w.Reserve, other.Reserve),
		Grant:        slices.Concat(w.Grant, other.Grant),
		Sweep:        cmp.Or(w.Sweep, other.Sweep),
		Hosts:        w.Hosts.And(other.Hosts),
		Remove:       slices.Concat(w.Remove, other.Remove),
		Purge:        w.Purge || other.Purge,
		Certificates: cmp.Or(w.Certificates, other.Certificates),
	}
}

// Certificates says which of the extension's certificates Gardener's secrets manager deletes.
type Certificates string

// The zero value deletes none.
const (
	DeleteOldCertificates Certificates = "DeleteOld"
	DeleteAllCertificates Certificates = "DeleteAll"
)

// Write is the content that a ManagedResource should have.
type Write struct {
	render.ManagedResource
	// Leftovers are added to the content only so that gardener-resource-manager deletes them when a later Write drops them.
	Leftovers []component.Object
	// Checksum is the checksum of Content.
	Checksum    string
	Annotations map[string]string
	// Amend changes only the content. A ManagedResource that another controller wrote is not taken over.
	Amend bool
}

// Content returns all that the ManagedResource should hold.
func (w Write) Content() []component.Object {
	return slices.Concat(w.Objects, w.Leftovers)
}

func (w Write) withChecksum() Write {
	w.Checksum = managedresource.Checksum(w.Content())
	return w
}

// isApplied reports whether gardener-resource-manager has already applied exactly this content.
func (w Write) isApplied(stored managedresource.Stored) bool {
	own := stored.Own(w.Name)
	return own != nil && own.Annotations[managedresource.AnnotationChecksum] == w.Checksum && managedresource.Applied(own)
}

// amend lets edit change a copy of a ManagedResource's objects. It returns one Write with the result, or none if edit changed
// nothing.
func amend(stored managedresource.Stored, name string, edit func([]component.Object)) []Write {
	objects := stored.Objects(name)
	before := managedresource.Checksum(objects)
	edit(objects)
	write := Write{ManagedResource: render.ManagedResource{Name: name, Objects: objects}, Amend: true}.withChecksum()
	if write.Checksum == before {
		return nil
	}
	return []Write{write}
}

// Access describes a token of a shoot's ServiceAccount that Gardener's token requestor keeps fresh.
type Access struct {
	Account string
	// TargetSecret, if set, names the Secret in the shoot's kube-system that receives the token and the CA bundle.
	TargetSecret string
	Lifetime     time.Duration
}

// Removal deletes a ManagedResource and its Secrets.
type Removal struct {
	Name string
	// KeepObjects deletes the ManagedResource, but not the objects that it manages.
	KeepObjects bool
}
