# A shoot of Kubernetes 1.21 with Linux nodes only, in a flexible scale set. It needs no settings.
#
# These are the objects that gardenlet writes into the seed. `make demo` applies them, and
# `ccmctl render -f example/shoots/linux-1-21.yaml` prints what the extension deploys for them.
apiVersion: v1
kind: Namespace
metadata:
  name: shoot--demo--linux-1-21
  labels:
    gardener.cloud/role: shoot
---
# A service principal, with made-up values.
apiVersion: v1
kind: Secret
metadata:
  name: cloudprovider
  namespace: shoot--demo--linux-1-21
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
  name: shoot--demo--linux-1-21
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
      name: linux-1-21
      namespace: garden-demo
    spec:
      region: westeurope
      kubernetes:
        version: 1.21.2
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
          machine:
            type: Standard_D4s_v5
    status:
      technicalID: shoot--demo--linux-1-21
      advertisedAddresses:
      - name: external
        url: https://api.linux-1-21.demo.example.com
      - name: internal
        url: https://api.linux-1-21.demo.internal.example.com
      lastOperation:
        type: Reconcile
        state: Processing
---
# The resource that the extension reconciles in owner mode. Its infrastructure status comes from provider-azure.
apiVersion: extensions.gardener.cloud/v1alpha1
kind: ControlPlane
metadata:
  name: linux-1-21
  namespace: shoot--demo--linux-1-21
  annotations:
    gardener.cloud/operation: reconcile
spec:
  type: azure
  region: westeurope
  secretRef:
    name: cloudprovider
    namespace: shoot--demo--linux-1-21
  infrastructureProviderStatus:
    apiVersion: azure.provider.extensions.gardener.cloud/v1alpha1
    kind: InfrastructureStatus
    zoned: false
    resourceGroup:
      name: shoot--demo--linux-1-21
    networks:
      outboundAccessType: LoadBalancer
      vnet:
        name: shoot--demo--linux-1-21
      subnets:
      - name: shoot--demo--linux-1-21-nodes
        purpose: nodes
    routeTables:
    - name: worker_route_table
      purpose: nodes
    securityGroups:
    - name: shoot--demo--linux-1-21-workers
      purpose: nodes
