# The least that gardener-apiserver demands before it accepts a Shoot.
apiVersion: v1
kind: Namespace
metadata:
  name: garden
---
apiVersion: v1
kind: Namespace
metadata:
  name: seed-seed
---
apiVersion: v1
kind: Namespace
metadata:
  name: garden-test
  labels:
    gardener.cloud/role: project
    project.gardener.cloud/name: test
---
apiVersion: core.gardener.cloud/v1beta1
kind: Project
metadata:
  name: test
spec:
  namespace: garden-test
---
apiVersion: core.gardener.cloud/v1beta1
kind: ControllerRegistration
metadata:
  name: provider-azure
spec:
  resources:
  - {kind: ControlPlane, type: azure}
  - {kind: Infrastructure, type: azure}
  - {kind: Worker, type: azure}
  - {kind: DNSRecord, type: azure-dns}
---
apiVersion: core.gardener.cloud/v1beta1
kind: ControllerRegistration
metadata:
  name: network-and-os
spec:
  resources:
  - {kind: Network, type: calico}
  - {kind: OperatingSystemConfig, type: gardenlinux}
---
apiVersion: core.gardener.cloud/v1beta1
kind: CloudProfile
metadata:
  name: azure
spec:
  type: azure
  regions:
  - name: westeurope
    zones: [{name: "1"}, {name: "2"}]
  kubernetes:
    versions:
    - version: 1.37.0
    - version: 1.36.0
    - version: 1.35.0
    - version: 1.34.0
    - version: 1.33.0
  machineImages:
  - name: gardenlinux
    versions:
    - version: 1877.0.0
      architectures: [amd64]
      cri: [{name: containerd}]
  machineTypes:
  - {name: Standard_D4s_v5, architecture: amd64, cpu: "4", gpu: "0", memory: 16Gi}
  volumeTypes:
  - {name: StandardSSD_LRS, class: standard}
---
apiVersion: v1
kind: Secret
metadata:
  name: azure
  namespace: garden-test
---
apiVersion: security.gardener.cloud/v1alpha1
kind: CredentialsBinding
metadata:
  name: azure
  namespace: garden-test
provider:
  type: azure
credentialsRef: {apiVersion: v1, kind: Secret, namespace: garden-test, name: azure}
---
apiVersion: v1
kind: Secret
metadata:
  name: dns
  namespace: garden
---
apiVersion: core.gardener.cloud/v1beta1
kind: Seed
metadata:
  name: seed
spec:
  provider:
    type: azure
    region: westeurope
    zones: ["1", "2"]
  networks:
    nodes: 10.10.0.0/16
    pods: 10.11.0.0/16
    services: 10.12.0.0/16
  ingress:
    domain: ingress.example.com
    controller: {kind: nginx}
  dns:
    provider:
      type: azure-dns
      credentialsRef: &dns {apiVersion: v1, kind: Secret, namespace: garden, name: dns}
    internal: {type: azure-dns, domain: internal.example.com, credentialsRef: *dns}
    defaults:
    - {type: azure-dns, domain: example.com, credentialsRef: *dns}
