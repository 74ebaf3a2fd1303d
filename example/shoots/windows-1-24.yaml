# A zoned shoot of Kubernetes 1.24 whose Windows nodes get the cloud-node-manager as hostProcess pods.
#
# These are the objects that gardenlet writes into the seed. `make demo` applies them, and
# `ccmctl render -f example/shoots/windows-1-24.yaml` prints what the extension deploys for them.
apiVersion: v1
kind: Namespace
metadata:
  name: shoot--demo--windows-1-24
  labels:
    gardener.cloud/role: shoot
---
# A service principal, with made-up values.
apiVersion: v1
kind: Secret
metadata:
  name: cloudprovider
  namespace: shoot--demo--windows-1-24
stringData:
  clientID: 00000000-0000-0000-0000-000000000001
  tenantID: 00000000-0000-0000-0000-000000000002
  subscriptionID: 00000000-0000-0000-0000-000000000003
  clientSecret: made-up-client-secret
---
# The seed's copy of the Shoot. Its Kubernetes version decides the images.
apiVersion: extensions.gardener.cloud/v1alpha1
kind: Cluster
metadata:
  name: shoot--demo--windows-1-24
spec:
  cloudProfile:
    apiVersion: core.gardener.cloud/v1beta1
    kind: CloudProfile
  seed:
    apiVersion: core.gardener.cloud/v1beta1
    kind: Seed
  shoot:
    apiVersion: core.gardener.cloud/v1beta1
    kind: Shoot
    metadata:
      name: windows-1-24
      namespace: garden-demo
    spec:
      region: westeurope
      kubernetes:
        version: 1.24.3
      # This entry is all that a shoot's owner writes for the extension.
      extensions:
      - type: azure-cloud-provider
        providerConfig:
          apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1
          kind: ShootConfig
          cloudNodeManager:
            windows:
              mode: HostProcess
      networking:
        type: calico
        nodes: 10.250.0.0/16
        pods: 100.96.0.0/11
        services: 100.64.0.0/13
      provider:
        type: azure
        workers:
        - name: linux
          minimum: 2
          maximum: 6
          zones: ["1", "2"]
          machine:
            type: Standard_D4s_v5
    status:
      technicalID: shoot--demo--windows-1-24
      advertisedAddresses:
      - name: external
        url: https://api.windows-1-24.demo.example.com
      - name: internal
        url: https://api.windows-1-24.demo.internal.example.com
      lastOperation:
        type: Reconcile
        state: Processing
---
# The resource that the extension reconciles in owner mode. Its infrastructure status comes from provider-azure.
apiVersion: extensions.gardener.cloud/v1alpha1
kind: ControlPlane
metadata:
  name: windows-1-24
  namespace: shoot--demo--windows-1-24
  annotations:
    gardener.cloud/operation: reconcile
spec:
  type: azure
  region: westeurope
  secretRef:
    name: cloudprovider
    namespace: shoot--demo--windows-1-24
  infrastructureProviderStatus:
    apiVersion: azure.provider.extensions.gardener.cloud/v1alpha1
    kind: InfrastructureStatus
    zoned: true
    resourceGroup:
      name: shoot--demo--windows-1-24
    networks:
      outboundAccessType: LoadBalancer
      vnet:
        name: shoot--demo--windows-1-24
      subnets:
      - name: shoot--demo--windows-1-24-nodes
        purpose: nodes
    routeTables:
    - name: worker_route_table
      purpose: nodes
    securityGroups:
    - name: shoot--demo--windows-1-24-workers
      purpose: nodes
---
# gardenlet creates this from the Shoot's entry. Wrong Windows settings fail this resource, but not the ControlPlane.
apiVersion: extensions.gardener.cloud/v1alpha1
kind: Extension
metadata:
  name: azure-cloud-provider
  namespace: shoot--demo--windows-1-24
  annotations:
    gardener.cloud/operation: reconcile
spec:
  type: azure-cloud-provider
  providerConfig:
    apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1
    kind: ShootConfig
    cloudNodeManager:
      windows:
        mode: HostProcess
