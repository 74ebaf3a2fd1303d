package providerazure

import (
	"fmt"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
)

const (
	rolePrefix = "extensions.gardener.cloud:provider-azure:"
	keepObject = "resources.gardener.cloud/keep-object"

	read      = " get list watch"
	events    = "events create patch update"
	leases    = "leases.coordination.k8s.io"
	storage   = ".storage.k8s.io"
	snapshots = ".snapshot.storage.k8s.io"
)

// csiGrants holds the ClusterRole of each account of the CSI controllers.
var csiGrants = map[string][]string{
	"csi-driver-controller-disk": {
		events, "nodes get", "persistentvolumeclaims get", "persistentvolumes get list update", "volumeattachments" + storage + read,
	},
	"csi-driver-controller-file": {"secrets create get list"},
	"csi-attacher": {
		events, "nodes patch update" + read, "persistentvolumes patch update" + read, "csinodes" + storage + read,
		"volumeattachments" + storage + " patch update" + read, "volumeattachments/status" + storage + " patch",
	},
	"csi-provisioner": {
		events + read, leases + " create delete patch update" + read, "nodes" + read,
		"persistentvolumeclaims update" + read, "persistentvolumes create delete patch" + read,
		"volumesnapshotcontents" + snapshots + " get list", "volumesnapshots" + snapshots + " update" + read,
		"csinodes" + storage + read, "storageclasses" + storage + read, "volumeattachments" + storage + read,
		"volumeattributesclasses" + storage + " get",
	},
	"csi-resizer": {
		events + " list watch", "persistentvolumeclaims" + read, "persistentvolumeclaims/status patch update",
		"persistentvolumes patch update" + read, "pods" + read, "volumeattributesclasses" + storage + read,
	},
	"csi-snapshot-controller": {
		events + " list watch", "persistentvolumeclaims update" + read, "persistentvolumes" + read, "storageclasses" + storage + read,
		"volumesnapshotclasses" + snapshots + read,
		"volumesnapshotcontents" + snapshots + " create delete patch update" + read, "volumesnapshotcontents/status" + snapshots + " patch",
		"volumesnapshots" + snapshots + " create patch update" + read, "volumesnapshots/status" + snapshots + " patch update",
	},
	"csi-snapshotter": {
		events + " list watch", "secrets get list", "volumesnapshotclasses" + snapshots + read,
		"volumesnapshotcontents" + snapshots + " create delete patch update" + read, "volumesnapshotcontents/status" + snapshots + " patch update",
	},
}

func (s Shoot) systemComponents() []Manifest {
	manifests := slices.Concat(
		s.cloudNodeManager(),
		cloudControllerManagerRoles(),
		csiRoles(),
		csiNode("disk", diskImage, 29603, "attachRequired: true, podInfoOnMount: false, fsGroupPolicy: File",
			when(s.Tuned, "--volume-attach-limit=12 --reserved-data-disk-slot-num=2")),
		csiNode("file", fileImage, 29613, `attachRequired: false, podInfoOnMount: true, fsGroupPolicy: ReadWriteOnceWithFSType,
			volumeLifecycleModes: [Persistent, Ephemeral]`, ""),
		[]Manifest{NewManifest("ConfigMap", system, "cloud-provider-disk-config", "data: {cloudprovider.conf: %s}", s.nodeConfig())},
	)
	if !s.Tuned {
		manifests = append(manifests, egress("TCP"), egress("UDP"))
	}
	if s.RemedyController {
		manifests = append(manifests,
			role("", rolePrefix+remedy, "nodes patch", "services patch"),
			binding("", rolePrefix+remedy, rolePrefix+remedy, account(remedy)))
	}
	return manifests
}

func (s Shoot) cloudNodeManager() []Manifest {
	const name = "cloud-node-manager"
	manager := container(name, azureImages+"kubernetes/azure-"+name+":"+tags[s.minor()].cloudProvider, "--node-name=$(NODE_NAME) --wait-routes=true")
	manager.Command = []string{name}

	manifests := []Manifest{
		daemonSet(name, "k8s-app="+name, manager),
		serviceAccount(system, name),
		role("", name, "nodes patch update"+read, "nodes/status patch"),
		binding("", name, name, account(name)),
	}
	if s.Flex {
		manifests = append(manifests, autoscaler(name, manifests[0]))
	}
	return manifests
}

func cloudControllerManagerRoles() []Manifest {
	const name, provider = "cloud-controller-manager", "system:azure-cloud-provider"
	user := func(name string) rbacv1.Subject { return rbacv1.Subject{Kind: rbacv1.UserKind, Name: name} }

	return []Manifest{
		annotated(binding("", rolePrefix+name, "cluster-admin", account(name)), keepObject, true),
		annotated(role("", provider, leases+" create get update"), keepObject, true),
		annotated(binding("", provider, provider, account("azure-cloud-provider")), keepObject, true),
		// This one is dropped, so its grants play no part.
		role("", "system:"+name, events),
		binding("", "system:"+name, "system:"+name, user("system:"+name), user(name)),
	}
}

func csiRoles() []Manifest {
	manifests := []Manifest{
		role("", rolePrefix+"csi-snapshot-validation", "volumesnapshotclasses"+snapshots+read),
		role("", rolePrefix+"csi-driver", "namespaces get list", "nodes get list update", "secrets get list",
			"persistentvolumes patch update"+read, "csinodes"+storage+" get", "volumeattachments"+storage+" patch update"+read),
	}
	for name, grants := range csiGrants {
		manifests = append(manifests, role("", rolePrefix+name, grants...), binding("", rolePrefix+name, rolePrefix+name, account(name)))
		if !strings.HasPrefix(name, "csi-driver-") {
			manifests = append(manifests,
				role(system, rolePrefix+name, leases+" create delete update"+read),
				binding(system, rolePrefix+name, rolePrefix+name, account(name)))
		}
	}
	return manifests
}

func csiNode(kind, image string, healthPort int, spec, flags string) []Manifest {
	name, driver := "csi-driver-node-"+kind, kind+".csi.azure.com"
	return []Manifest{
		NewManifest("CSIDriver", "", driver, "spec: {"+spec+"}"),
		serviceAccount(system, name),
		binding("", rolePrefix+"csi-driver-"+kind, rolePrefix+"csi-driver", account(name)),
		daemonSet(name, "app=csi,role=driver-"+kind,
			container("csi-driver", image, endpoint, "--v=5 --nodeid=$(KUBE_NODE_NAME)", fmt.Sprint("--metrics-address=0.0.0.0:", healthPort+2), flags),
			container("csi-node-driver-registrar", sidecarImages+"csi-node-driver-registrar:v2.17.0", address, "--v=5",
				"--kubelet-registration-path=/var/lib/kubelet/plugins/"+driver+"/csi.sock"),
			container("csi-liveness-probe", livenessImage, address, "--v=5 --probe-timeout=3s", fmt.Sprint("--health-port=", healthPort)),
		),
	}
}

func egress(protocol string) Manifest {
	return NewManifest("Service", system, "allow-"+strings.ToLower(protocol)+"-egress",
		"spec: {type: LoadBalancer, selector: {}, ports: [{name: dummy, protocol: %s, port: 1234, targetPort: 1234}]}", protocol)
}

// snapshotCRDs have the names and versions of the real ones, and accept any content.
func snapshotCRDs() []Manifest {
	crd := func(kind, plural, scope string) Manifest {
		const schema = "schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}"
		return NewManifest("CustomResourceDefinition", "", plural+snapshots, `
			metadata: {annotations: {api-approved.kubernetes.io: "unapproved, for tests"}},
			spec: {group: snapshot.storage.k8s.io, scope: %s, names: {kind: %s, plural: %s}, versions: [
				{name: v1, served: true, storage: true, `+schema+`}, {name: v1beta1, served: false, storage: false, `+schema+`}]}`,
			scope, kind, plural)
	}
	return []Manifest{
		crd("VolumeSnapshot", "volumesnapshots", "Namespaced"),
		crd("VolumeSnapshotClass", "volumesnapshotclasses", "Cluster"),
		crd("VolumeSnapshotContent", "volumesnapshotcontents", "Cluster"),
	}
}

func (s Shoot) storageClasses() []Manifest {
	class := func(name, kind, parameters string) Manifest {
		return NewManifest("StorageClass", "", name,
			"provisioner: %s, parameters: {"+parameters+"}, volumeBindingMode: WaitForFirstConsumer, allowVolumeExpansion: true", kind+".csi.azure.com")
	}
	return []Manifest{
		annotated(class("default", "disk", "kind: managed, skuName: StandardSSD_LRS"), "storageclass.kubernetes.io/is-default-class", !s.Tuned),
		class("managed-standard-hdd", "disk", "kind: managed, skuName: Standard_LRS"),
		class("managed-standard-ssd", "disk", "kind: managed, skuName: StandardSSD_LRS"),
		class("managed-premium-ssd", "disk", "kind: managed, skuName: Premium_LRS"),
		class("files", "file", "skuName: Standard_LRS"),
		annotated(NewManifest("VolumeSnapshotClass", "", "default", "driver: disk.csi.azure.com, deletionPolicy: Delete"),
			"snapshot.storage.kubernetes.io/is-default-class", !s.Tuned),
	}
}
