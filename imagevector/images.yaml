# Which image each Kubernetes minor gets. docs/operations/images.md says how to add a minor.
# Every range is closed: a cloud-provider-azure release serves its own minor and the next one, and no other.
images:
# Upstream's line v1.0 is for Kubernetes 1.21 and v1.1 for 1.22. From v1.23 the minors agree.
- name: cloud-controller-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-controller-manager
  tag: v1.0.5
  targetVersion: 1.21.x
- name: cloud-controller-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-controller-manager
  tag: v1.1.1
  targetVersion: 1.22.x
- name: cloud-controller-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-controller-manager
  tag: v1.23.30
  targetVersion: 1.23.x
- name: cloud-controller-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-controller-manager
  tag: v1.24.22
  targetVersion: 1.24.x
- name: cloud-controller-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-controller-manager
  tag: v1.25.24
  targetVersion: 1.25.x
- name: cloud-controller-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-controller-manager
  tag: v1.26.22
  targetVersion: 1.26.x
- name: cloud-controller-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-controller-manager
  tag: v1.27.21
  targetVersion: 1.27.x
- name: cloud-controller-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-controller-manager
  tag: v1.28.14
  targetVersion: 1.28.x
- name: cloud-controller-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-controller-manager
  tag: v1.29.15
  targetVersion: 1.29.x
- name: cloud-controller-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-controller-manager
  tag: v1.30.15
  targetVersion: 1.30.x
- name: cloud-controller-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-controller-manager
  tag: v1.31.12
  targetVersion: 1.31.x
- name: cloud-controller-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-controller-manager
  tag: v1.32.18
  targetVersion: 1.32.x
- name: cloud-controller-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-controller-manager
  tag: v1.33.17-1
  targetVersion: 1.33.x
- name: cloud-controller-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-controller-manager
  tag: v1.34.15
  targetVersion: 1.34.x
- name: cloud-controller-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-controller-manager
  tag: v1.35.10
  targetVersion: 1.35.x
- name: cloud-controller-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-controller-manager
  tag: v1.36.7
  targetVersion: 1.36.x
- name: cloud-controller-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-controller-manager
  tag: v1.37.6
  targetVersion: '>= 1.37, < 1.39'

# Linux nodes run the same release as the cloud-controller-manager.
- name: cloud-node-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager
  tag: v1.0.5
  targetVersion: 1.21.x
- name: cloud-node-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager
  tag: v1.1.1
  targetVersion: 1.22.x
- name: cloud-node-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager
  tag: v1.23.30
  targetVersion: 1.23.x
- name: cloud-node-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager
  tag: v1.24.22
  targetVersion: 1.24.x
- name: cloud-node-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager
  tag: v1.25.24
  targetVersion: 1.25.x
- name: cloud-node-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager
  tag: v1.26.22
  targetVersion: 1.26.x
- name: cloud-node-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager
  tag: v1.27.21
  targetVersion: 1.27.x
- name: cloud-node-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager
  tag: v1.28.14
  targetVersion: 1.28.x
- name: cloud-node-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager
  tag: v1.29.15
  targetVersion: 1.29.x
- name: cloud-node-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager
  tag: v1.30.15
  targetVersion: 1.30.x
- name: cloud-node-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager
  tag: v1.31.12
  targetVersion: 1.31.x
- name: cloud-node-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-node-manager
  tag: v1.32.18
  targetVersion: 1.32.x
- name: cloud-node-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-node-manager
  tag: v1.33.17-1
  targetVersion: 1.33.x
- name: cloud-node-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-node-manager
  tag: v1.34.15
  targetVersion: 1.34.x
- name: cloud-node-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-node-manager
  tag: v1.35.10
  targetVersion: 1.35.x
- name: cloud-node-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-node-manager
  tag: v1.36.7
  targetVersion: 1.36.x
- name: cloud-node-manager
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-node-manager
  tag: v1.37.6
  targetVersion: '>= 1.37, < 1.39'

# Line v1.0 has no usable Windows image, and that of v1.1 runs on Windows Server 2019 only.
- name: cloud-node-manager-windows
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager
  tag: v1.1.1
  targetVersion: 1.22.x
- name: cloud-node-manager-windows
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager
  tag: v1.23.30
  targetVersion: 1.23.x
- name: cloud-node-manager-windows
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager
  tag: v1.24.22
  targetVersion: 1.24.x
- name: cloud-node-manager-windows
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager
  tag: v1.25.24
  targetVersion: 1.25.x
- name: cloud-node-manager-windows
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager
  tag: v1.26.22
  targetVersion: 1.26.x
- name: cloud-node-manager-windows
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager
  tag: v1.27.21-windows-hpc
  targetVersion: 1.27.x
- name: cloud-node-manager-windows
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager
  tag: v1.28.14-windows-hpc
  targetVersion: 1.28.x
- name: cloud-node-manager-windows
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager
  tag: v1.29.15-windows-hpc
  targetVersion: 1.29.x
- name: cloud-node-manager-windows
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-node-manager
  tag: v1.30.15-windows-hpc-1
  targetVersion: 1.30.x
- name: cloud-node-manager-windows
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager
  tag: v1.31.12-windows-hpc
  targetVersion: 1.31.x
- name: cloud-node-manager-windows
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-node-manager
  tag: v1.32.16-windows-hpc-1
  targetVersion: 1.32.x
- name: cloud-node-manager-windows
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-node-manager
  tag: v1.33.17-windows-hpc-1
  targetVersion: 1.33.x
- name: cloud-node-manager-windows
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-node-manager
  tag: v1.34.13-windows-hpc-1
  targetVersion: 1.34.x
- name: cloud-node-manager-windows
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-node-manager
  tag: v1.35.8-windows-hpc-1
  targetVersion: 1.35.x
- name: cloud-node-manager-windows
  sourceRepository: github.com/kubernetes-sigs/cloud-provider-azure
  repository: mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-node-manager
  tag: v1.36.5-windows-hpc-1
  targetVersion: '>= 1.36, < 1.38'

# Gardener's fork of the in-tree provider, for shoots below the operator's outOfTreeSince.
- name: cloud-controller-manager-in-tree
  sourceRepository: github.com/gardener/cloud-provider-azure
  repository: eu.gcr.io/gardener-project/kubernetes/cloud-provider-azure
  tag: v1.21.12
  targetVersion: 1.21.x
- name: cloud-controller-manager-in-tree
  sourceRepository: github.com/gardener/cloud-provider-azure
  repository: eu.gcr.io/gardener-project/kubernetes/cloud-provider-azure
  tag: v1.22.17
  targetVersion: 1.22.x

# Storage, under the names that gardener-extension-provider-azure uses, so that one overwrite serves both.
- name: csi-driver-disk
  sourceRepository: github.com/kubernetes-sigs/azuredisk-csi-driver
  repository: mcr.microsoft.com/oss/v2/kubernetes-csi/azuredisk-csi
  tag: v1.34.7-7
  targetVersion: '>= 1.32, < 1.39'
- name: csi-driver-file
  sourceRepository: github.com/kubernetes-sigs/azurefile-csi-driver
  repository: mcr.microsoft.com/oss/v2/kubernetes-csi/azurefile-csi
  tag: v1.35.10
  targetVersion: '>= 1.32, < 1.39'
- name: csi-provisioner
  sourceRepository: github.com/kubernetes-csi/external-provisioner
  repository: registry.k8s.io/sig-storage/csi-provisioner
  tag: v5.3.0
  targetVersion: '>= 1.32, < 1.34'
- name: csi-provisioner
  sourceRepository: github.com/kubernetes-csi/external-provisioner
  repository: registry.k8s.io/sig-storage/csi-provisioner
  tag: v6.3.0
  targetVersion: '>= 1.34, < 1.39'
- name: csi-attacher
  sourceRepository: github.com/kubernetes-csi/external-attacher
  repository: registry.k8s.io/sig-storage/csi-attacher
  tag: v4.12.0
  targetVersion: '>= 1.32, < 1.39'
- name: csi-resizer
  sourceRepository: github.com/kubernetes-csi/external-resizer
  repository: registry.k8s.io/sig-storage/csi-resizer
  tag: v1.14.0
  targetVersion: '>= 1.32, < 1.34'
- name: csi-resizer
  sourceRepository: github.com/kubernetes-csi/external-resizer
  repository: registry.k8s.io/sig-storage/csi-resizer
  tag: v2.2.1
  targetVersion: '>= 1.34, < 1.39'
- name: csi-snapshotter
  sourceRepository: github.com/kubernetes-csi/external-snapshotter
  repository: registry.k8s.io/sig-storage/csi-snapshotter
  tag: v8.6.0
  targetVersion: '>= 1.32, < 1.39'
- name: csi-snapshot-controller
  sourceRepository: github.com/kubernetes-csi/external-snapshotter
  repository: registry.k8s.io/sig-storage/snapshot-controller
  tag: v8.6.0
  targetVersion: '>= 1.32, < 1.39'
- name: csi-liveness-probe
  sourceRepository: github.com/kubernetes-csi/livenessprobe
  repository: registry.k8s.io/sig-storage/livenessprobe
  tag: v2.19.0
  targetVersion: '>= 1.32, < 1.39'
- name: csi-node-driver-registrar
  sourceRepository: github.com/kubernetes-csi/node-driver-registrar
  repository: registry.k8s.io/sig-storage/csi-node-driver-registrar
  tag: v2.17.0
  targetVersion: '>= 1.32, < 1.39'
