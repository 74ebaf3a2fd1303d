apiVersion: extensions.gardener.cloud/v1alpha1
kind: Cluster
metadata:
  annotations:
    generic-token-kubeconfig.secret.gardener.cloud/name: generic-token-kubeconfig
  creationTimestamp: "2026-12-25T21:55:55Z"
  generation: 1
  name: shoot--test--storage
spec:
  cloudProfile:
    apiVersion: core.gardener.cloud/v1beta1
    kind: CloudProfile
    metadata: {}
    spec:
      kubernetes: {}
      machineImages: null
      machineTypes: null
      regions: null
      type: ""
    status: {}
  seed:
    apiVersion: core.gardener.cloud/v1beta1
    kind: Seed
    metadata: {}
    spec:
      dns: {}
      networks:
        pods: ""
        services: ""
      provider:
        region: ""
        type: ""
    status: {}
  shoot:
    apiVersion: core.gardener.cloud/v1beta1
    kind: Shoot
    metadata:
      name: storage
      namespace: garden-test
    spec:
      extensions:
      - providerConfig:
          apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1
          cloudNodeManager:
            windows:
              mode: Service
              nodes:
              - win-1
          kind: ShootConfig
        type: azure-cloud-provider
      kubernetes:
        version: 1.34.3
      networking:
        nodes: 10.250.0.0/16
        pods: 100.96.0.0/11
        services: 100.64.0.0/13
        type: calico
      provider:
        type: azure
        workers:
        - machine:
            image:
              name: gardenlinux
              version: 1877.0.0
            type: Standard_D4s_v5
          maximum: 6
          minimum: 2
          name: linux
          zones:
          - "1"
          - "2"
      region: westeurope
    status:
      advertisedAddresses:
      - name: external
        url: https://api.storage.test.example.com
      - name: internal
        url: https://api.storage.test.internal.example.com
      gardener:
        id: ""
        name: ""
        version: ""
      hibernated: false
      lastOperation:
        description: ""
        lastUpdateTime: null
        progress: 0
        state: Processing
        type: Reconcile
      technicalID: shoot--test--storage
      uid: ""
---
apiVersion: extensions.gardener.cloud/v1alpha1
kind: ControlPlane
metadata:
  annotations:
    gardener.cloud/timestamp: "2026-12-25T21:58:51.503385297Z"
  creationTimestamp: "2026-12-25T21:58:51Z"
  finalizers:
  - extensions.gardener.cloud/controlplane
  generation: 1
  name: storage
  namespace: shoot--test--storage
spec:
  infrastructureProviderStatus:
    apiVersion: azure.provider.extensions.gardener.cloud/v1alpha1
    kind: InfrastructureStatus
    networks:
      outboundAccessType: LoadBalancer
      subnets:
      - name: shoot--test--storage-nodes
        purpose: nodes
      vnet:
        name: shoot--test--storage
    resourceGroup:
      name: shoot--test--storage
    routeTables:
    - name: worker_route_table
      purpose: nodes
    securityGroups:
    - name: shoot--test--storage-workers
      purpose: nodes
    zoned: true
  providerConfig:
    apiVersion: azure.provider.extensions.gardener.cloud/v1alpha1
    kind: ControlPlaneConfig
  region: westeurope
  secretRef:
    name: cloudprovider
    namespace: shoot--test--storage
  type: azure
status:
  lastOperation:
    description: Successfully reconciled ControlPlane
    lastUpdateTime: "2026-12-25T21:58:54Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 1
  providerStatus:
    apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1
    images:
      cloud-controller-manager:
        image: mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-controller-manager:v1.34.13-hotfix.1
        reason: tag from overwrite entry 2 for 1.34.x; repository from built-in entry
          for 1.34.x
      cloud-node-manager:
        image: registry.example.com/azure/cloud-node-manager:v1.34.13
        reason: tag from built-in entry for 1.34.x; repository from overwrite entry
          1 for all versions
      cloud-node-manager-windows:
        image: mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-node-manager:v1.34.13-windows-hpc-1
        reason: built-in entry for 1.34.x
      csi-attacher:
        image: registry.k8s.io/sig-storage/csi-attacher:v4.12.0
        reason: built-in entry for >= 1.32, < 1.39
      csi-driver-disk:
        image: mcr.microsoft.com/oss/v2/kubernetes-csi/azuredisk-csi:v1.34.4
        reason: built-in entry for >= 1.32, < 1.39
      csi-driver-file:
        image: mcr.microsoft.com/oss/v2/kubernetes-csi/azurefile-csi:v1.35.4
        reason: built-in entry for >= 1.32, < 1.39
      csi-liveness-probe:
        image: registry.k8s.io/sig-storage/livenessprobe:v2.19.0
        reason: built-in entry for >= 1.32, < 1.39
      csi-node-driver-registrar:
        image: registry.k8s.io/sig-storage/csi-node-driver-registrar:v2.17.0
        reason: built-in entry for >= 1.32, < 1.39
      csi-provisioner:
        image: registry.k8s.io/sig-storage/csi-provisioner:v6.3.0
        reason: built-in entry for >= 1.34, < 1.39
      csi-resizer:
        image: registry.k8s.io/sig-storage/csi-resizer:v2.2.0
        reason: built-in entry for >= 1.34, < 1.39
      csi-snapshot-controller:
        image: registry.k8s.io/sig-storage/snapshot-controller:v8.6.0
        reason: built-in entry for >= 1.32, < 1.39
      csi-snapshotter:
        image: registry.k8s.io/sig-storage/csi-snapshotter:v8.6.0
        reason: built-in entry for >= 1.32, < 1.39
    kind: Status
    kubernetes: 1.34.3
    windowsMode: Service
---
apiVersion: extensions.gardener.cloud/v1alpha1
kind: Extension
metadata:
  annotations:
    gardener.cloud/timestamp: "2026-12-25T21:58:54.19228047Z"
  creationTimestamp: "2026-12-25T21:58:54Z"
  finalizers:
  - extensions.gardener.cloud/azure-cloud-provider
  generation: 1
  name: azure-cloud-provider
  namespace: shoot--test--storage
spec:
  providerConfig:
    apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1
    cloudNodeManager:
      windows:
        mode: Service
        nodes:
        - win-1
    kind: ShootConfig
  type: azure-cloud-provider
status:
  lastOperation:
    description: Successfully reconciled Extension
    lastUpdateTime: "2026-12-25T21:58:54Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 1
  providerStatus:
    apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1
    kind: Status
---
apiVersion: resources.gardener.cloud/v1alpha1
kind: ManagedResource
metadata:
  annotations:
    azure-cloud-provider.extensions.gardener.cloud/checksum: cf2c094686d8b2b1c3c88ebc8e55ac163d5fb42281ddea03e7e665dd1e664938
    azure-cloud-provider.extensions.gardener.cloud/retiring-service: "false"
    azure-cloud-provider.extensions.gardener.cloud/secret: managedresource-extension-azure-cloud-provider-windows-60524222
    azure-cloud-provider.extensions.gardener.cloud/windows-mode: Service
    reference.resources.gardener.cloud/secret-6223ab80: managedresource-extension-azure-cloud-provider-windows-60524222
  creationTimestamp: "2026-12-25T21:58:53Z"
  generation: 1
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  name: extension-azure-cloud-provider-windows
  namespace: shoot--test--storage
spec:
  injectLabels:
    shoot.gardener.cloud/no-cleanup: "true"
  keepObjects: false
  secretRefs:
  - name: managedresource-extension-azure-cloud-provider-windows-60524222
---
apiVersion: resources.gardener.cloud/v1alpha1
kind: ManagedResource
metadata:
  annotations:
    azure-cloud-provider.extensions.gardener.cloud/checksum: 312679f55d5a6c0a6b70c3d1ff4f382c01703b16d24b6cbe26ada65401d9dbe1
    azure-cloud-provider.extensions.gardener.cloud/secret: managedresource-extension-controlplane-configuration-seed-4f5ef516
    reference.resources.gardener.cloud/secret-46f46490: managedresource-extension-controlplane-configuration-seed-4f5ef516
  creationTimestamp: "2026-12-25T21:58:53Z"
  finalizers:
  - resources.gardener.cloud/gardener-resource-manager-seed
  generation: 1
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  name: extension-controlplane-configuration-seed
  namespace: shoot--test--storage
spec:
  class: seed
  injectLabels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  keepObjects: false
  secretRefs:
  - name: managedresource-extension-controlplane-configuration-seed-4f5ef516
status:
  conditions:
  - lastTransitionTime: "2026-12-25T21:58:53Z"
    lastUpdateTime: "2026-12-25T21:58:53Z"
    message: All resources are healthy.
    reason: ResourcesHealthy
    status: "True"
    type: ResourcesHealthy
  - lastTransitionTime: "2026-12-25T21:58:53Z"
    lastUpdateTime: "2026-12-25T21:58:53Z"
    message: All resources have been fully rolled out.
    reason: ResourcesRolledOut
    status: "False"
    type: ResourcesProgressing
  - lastTransitionTime: "2026-12-25T21:58:53Z"
    lastUpdateTime: "2026-12-25T21:58:53Z"
    message: All resources are applied.
    reason: ApplySucceeded
    status: "True"
    type: ResourcesApplied
  observedGeneration: 1
  secretsDataChecksum: d6b27105dfb88d3645a41e6273f8d64960f41508a767761022ba1d078e25e141
---
apiVersion: resources.gardener.cloud/v1alpha1
kind: ManagedResource
metadata:
  annotations:
    azure-cloud-provider.extensions.gardener.cloud/checksum: c5766f738329142a3b22fe8898475092e6287b3b9fa3ed1168cfa2dea8c343fe
    azure-cloud-provider.extensions.gardener.cloud/secret: managedresource-extension-controlplane-seed-94c840db
    reference.resources.gardener.cloud/secret-5f946562: managedresource-extension-controlplane-seed-94c840db
  creationTimestamp: "2026-12-25T21:58:53Z"
  finalizers:
  - resources.gardener.cloud/gardener-resource-manager-seed
  generation: 1
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  name: extension-controlplane-seed
  namespace: shoot--test--storage
spec:
  class: seed
  keepObjects: false
  secretRefs:
  - name: managedresource-extension-controlplane-seed-94c840db
status:
  conditions:
  - lastTransitionTime: "2026-12-25T21:58:54Z"
    lastUpdateTime: "2026-12-25T21:58:54Z"
    message: 'Deployment "shoot--test--storage/cloud-controller-manager" is unhealthy:
      observed generation outdated (0/1)'
    reason: DeploymentUnhealthy
    status: "False"
    type: ResourcesHealthy
  - lastTransitionTime: "2026-12-25T21:58:54Z"
    lastUpdateTime: "2026-12-25T21:58:54Z"
    message: 'Deployment "shoot--test--storage/cloud-controller-manager" is progressing:
      observed generation outdated (0/1)'
    reason: DeploymentProgressing
    status: "True"
    type: ResourcesProgressing
  - lastTransitionTime: "2026-12-25T21:58:54Z"
    lastUpdateTime: "2026-12-25T21:58:54Z"
    message: All resources are applied.
    reason: ApplySucceeded
    status: "True"
    type: ResourcesApplied
  observedGeneration: 1
  secretsDataChecksum: d97269a3414ece0de3eaa379b74d639f827e2f250b78e674483a9a402c65d910
---
apiVersion: resources.gardener.cloud/v1alpha1
kind: ManagedResource
metadata:
  annotations:
    azure-cloud-provider.extensions.gardener.cloud/checksum: b96350ce053abfa550e789360b300ebd40a1e1efa9d213cc71b07a40f7206e1e
    azure-cloud-provider.extensions.gardener.cloud/secret: managedresource-extension-controlplane-shoot-4d065761
    reference.resources.gardener.cloud/secret-c71c3553: managedresource-extension-controlplane-shoot-4d065761
  creationTimestamp: "2026-12-25T21:58:53Z"
  generation: 1
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  name: extension-controlplane-shoot
  namespace: shoot--test--storage
spec:
  injectLabels:
    shoot.gardener.cloud/no-cleanup: "true"
  keepObjects: false
  secretRefs:
  - name: managedresource-extension-controlplane-shoot-4d065761
---
apiVersion: resources.gardener.cloud/v1alpha1
kind: ManagedResource
metadata:
  annotations:
    azure-cloud-provider.extensions.gardener.cloud/checksum: 54705905005bad311cb9ad925613f220d0b4a92b2c98993dfc00855895391173
    azure-cloud-provider.extensions.gardener.cloud/secret: managedresource-extension-controlplane-shoot-crds-aa8c82ca
    reference.resources.gardener.cloud/secret-d9104515: managedresource-extension-controlplane-shoot-crds-aa8c82ca
  creationTimestamp: "2026-12-25T21:58:53Z"
  generation: 1
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  name: extension-controlplane-shoot-crds
  namespace: shoot--test--storage
spec:
  injectLabels:
    shoot.gardener.cloud/no-cleanup: "true"
  keepObjects: false
  secretRefs:
  - name: managedresource-extension-controlplane-shoot-crds-aa8c82ca
---
apiVersion: resources.gardener.cloud/v1alpha1
kind: ManagedResource
metadata:
  creationTimestamp: "2026-12-25T21:58:53Z"
  generation: 1
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  name: extension-controlplane-shoot-webhooks
  namespace: shoot--test--storage
spec:
  secretRefs: []
---
apiVersion: resources.gardener.cloud/v1alpha1
kind: ManagedResource
metadata:
  annotations:
    azure-cloud-provider.extensions.gardener.cloud/checksum: e18661598ee51cc2c5dce56fd48a5856a258bb6486289f4356c06e76f4bde4ee
    azure-cloud-provider.extensions.gardener.cloud/secret: managedresource-extension-controlplane-storageclasses-73271540
    reference.resources.gardener.cloud/secret-cc24b14d: managedresource-extension-controlplane-storageclasses-73271540
  creationTimestamp: "2026-12-25T21:58:53Z"
  generation: 1
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  name: extension-controlplane-storageclasses
  namespace: shoot--test--storage
spec:
  forceOverwriteAnnotations: true
  injectLabels:
    shoot.gardener.cloud/no-cleanup: "true"
  keepObjects: false
  secretRefs:
  - name: managedresource-extension-controlplane-storageclasses-73271540
---
apiVersion: v1
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T21:58:52Z"
  labels:
    checksum-of-config: "10347159978613179769"
    checksum-of-signing-ca: 5c1f358df08a0f13991c12a50af691e24cc2887f0d2a0783df5a6822ccbcd52
    issued-at-time: "1798235872"
    last-rotation-initiation-time: ""
    managed-by: secrets-manager
    manager-identity: provider-azure-controlplane
    name: cloud-controller-manager-server
    valid-until-time: "2113855132"
  name: cloud-controller-manager-server-39b9342e
  namespace: shoot--test--storage
type: kubernetes.io/tls
---
apiVersion: v1
data:
  clientID: MDAwMDAwMDAtMDAwMC0wMDAwLTAwMDAtMDAwMDAwMDAwMDAx
  subscriptionID: MDAwMDAwMDAtMDAwMC0wMDAwLTAwMDAtMDAwMDAwMDAwMDAz
  tenantID: MDAwMDAwMDAtMDAwMC0wMDAwLTAwMDAtMDAwMDAwMDAwMDAy
  token: bWFkZS11cC10b2tlbg==
  workloadIdentityTokenFile: L3Zhci9ydW4vc2VjcmV0cy9nYXJkZW5lci5jbG91ZC93b3JrbG9hZC1pZGVudGl0eS90b2tlbg==
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T21:55:56Z"
  labels:
    security.gardener.cloud/purpose: workload-identity-token-requestor
    workloadidentity.security.gardener.cloud/provider: azure
  name: cloudprovider
  namespace: shoot--test--storage
type: Opaque
---
apiVersion: v1
data:
  data.yaml.br: 4mECAFBVVVX93+Ny0pJTFYCaWXpmQUGBAjgEREV4FhRAZWRAZGRc3OwgpipurummKpYqoh7h6WBUVVVV/4dLHK43FdE4WLjbwWI5hPlJjwYRl/A4hTmYqoqYmAVEwAoBAXEN98MpwMEPl7AIiEvcLCAOF7+c42KHW1wCIPwQlzhd1G9+O0YEVVVV1T8EQMDiBh5x8DBXFWFhYRY3f+9N09xc4RRzAAf3nA9x+oILWMAlvlKRyBkcnDdgIZFiQEVwV8iYCBz4mWtoMgdqEmacqDRvMQd+k0aonKMnsJAxkSzoCRyc6kiNXEQpwWohhDxayHMJ7Q/JOHrt4cAloYJo0YPb2B4SB+rB9fCNwud7sD3EhNMzP0jypU3RFxY+aOs5dSzSnT92pzpSyaQkHf6qhRrkRXfetJ/+bDefSsiOi282WfL0Tr4qjnMqIkDa0jue57BM0oPb99DEqgveL2yaN4zaFK5KstVSqYdhhXW96cTYZ56pCd/oMqJvseqRS/yFGjm3p7+ljdy1BxifRVMIA5UmtS51JgG3v8KZyijg9jCRwgAx+7dwXc43wWChkHAtfksCXk13Ei7y9OAR0xImQCRtEgzrwM1/4Z+YQ8wTRcNSxx/k9YZQFTM7YEliQ8QMKTiI+zlxmQMJrIOFwjM90wHcNRpiQAlhbJlavUoc+ka+kNZikS1N6R5OlBUUSeVBC5gza0EbMhBAMU3STlgCZSptisXr4pS5EDjQUgnW1YJeFgIHXxf8WQmqQDLcO49DcbHsK58ofzCLrMpKkTRC9g9oX9K7EDnkkXyXnZodNkBM4PHQn+DeYm42RnLLJQ41z375O++5Zj91slrAqpy4ZgXQ2QufKIM74CyEFOt18fFoWsEOOWWSGftCqHRTta5hIl1XnJWlXYOBlvW3LFGkYTydxhhVZgvfPIAkbNfo5gIsumRx3xy+n6solcMFyiPqvLoSGDaJphfp9nMUBQtvqP4IFuoSUAksLCfLeQguO24Pqw0utn26ThS1in1sooJ3kc1XCG7RUWE9LaDK/GJzhGkEIHmNs0CvOMeAGvN0F1IUiZyfeI7+ApT3ccl9haYoWqBVyvoHL+TBXSGh+uM9Z9GCMetFXfys4pQXAqCk9Oj98+7uZQcWvj89/DP1w+7/3ctOhFZR6vQ1zhtlboJ97Ch0YOHMFgQYuQK9L4WEobkU+llJtK1C5b984PaW3rXg/rYHrHqkrNEftfZdpWkjd/S8OWOiHoaWyyvOlX7fD3+Y7dbsA2cZEw0kGxGcLmQnHKMYgudhEl6MP2KeyHCeL0aPZB45kNEjqokq5lXuFSaKGbnmYJTBQiF8A93ZZy5jDIEyrLZIw3P46o2XzG9bk+s8m75++PDxr0exWdJvldBJezvjSLPsb3uo+xJLwaaHHr63epDHVT3EP+2YezXGH3mSj+FXoxjMwYjiRQyWsTMF89nbJuVw/8Rg4YBxroWsWHDwGeMM1iEXQtShtlqR8yFmCg0OKbeBWkzrCs1VoZIxEQ0wk3rOlRin7sbVCY4Nr5d3ewCnoG1uxl2HDWfEhz5zogXD2Txud+bA9p3vxAPwQPkCw7reAA==
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T21:58:53Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/garbage-collectable-reference: "true"
  name: managedresource-extension-azure-cloud-provider-windows-60524222
  namespace: shoot--test--storage
type: Opaque
---
apiVersion: v1
data:
  data.yaml.br: gssAAFBVVVX93/Ny1LNblJqaewCY39wt3CxMwxdw9TA1M72t4abuqmZW5mrubh4QA3AwFkRikhjgTpvMOQiCf7/galoFluCk5aA9mAHeG6qHm+lasAT3EMyA054r7jlY/oKWOw2WQNpuVEE/dHej9BDIrv0x5yCe8xj+QAhm2qbWW8+lBktwa7rOB4HXNx8EN98N/KzBDFgutL2B5S8Y9K0bB6lvb2c+KN3q4c0ksfXfmQ+Cn3UgO2u19FxYHQz6Rw+6NXrg/TBq8Pc3A8a5URN9wNIPo54BaxZsLGHWCuotDsES6Ed3zhMMWbloREswS/L3PMkfu4+VWHICpSVvv5WZ5JUbACvOzXZlrPLGS5X4VUe4l5+kF2hhTHA7/6mpS/IhMmutz8KNMd6hRRkriZUuhawkhUDeiivrRVaYg1mZbcQaaeJJlfO7RPQiHYVyitu6wldWLqw0i4vI4pAlcSQiPIgsblgS9iyjo8os1KcYCuStMPktMatz3tIXK5hlGZ3qiliWqrt0/iZQej2VxIqW9OrTpvqTWNHue4Hm5mDWULbUblfdOU/wRWRxyJL8PU/wurT0ROiaHq9PfIT73XdIN7l5fOXJyogsvtQV6QWa2084FKIvldFQuvjBTtYUemwlikPp9pZE+K6qlfaBl6i5i+jotxWxUlrfPRQRbhgqnF/kTCKikFHS1O5pv13q2cm6BDuL6GAV/pEuDlVGf1SWGpHpW+IvVu5D6SzUhZpERB/6x9OLZ/FdJdCrjL5UAr2MyF26tGWn0NhSX7k9+hMyokY4Co2h7SgQsXKy92TIRlaRQ12GNr9057zddwLFcHsKIav2cHsKXyqLp7pU1pxRJbK4YRvciCwda0SnAvlQf31hXS6udYWv2vsh5cJCV2urTW1do+ddleQoXYx4Say84qZG/s5cbdx501i6nkTEepbR6ejSC0exYxZb9Yl7Vu3MwayQPlXDK53LLB5ZuYD5pTvvTvNQv0CQULoU8jIeAavan+yhDGJfvCKQVbk5mNXTHIErXApZ8exFaa3HjdQnDpnxq9YWNyqjO16GvUrTYzHl7/nH5gFofmzphSNqHrvffa/007Og628a4V4FB+z2uUusLVwbHNbIW5WqiVfEmjOSkxZ+gb8Z8FOvwRIcev7/qMHfPw==
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T21:58:53Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/garbage-collectable-reference: "true"
  name: managedresource-extension-controlplane-configuration-seed-4f5ef516
  namespace: shoot--test--storage
type: Opaque
---
apiVersion: v1
data:
  data.yaml.br: gpQOAFBVVVX93+tychDoQ1W1qfkWHhlhAHaIiojOSIDISIeIqGzozoh2UFcVc5dyNRUtETGP8Iw2qqqqqv/Dva4FUHWsy60K7gkFdarToc5xFFG1g1tEHDwS8uCRWYcIrzqEZ10sIvKQEQlsoqJqHp7uUVVZAFUZAHEqgCqADQoyowoCCiqq6mIZGQdPgDxkRNWhsupSdTpUAATEqSoBKqAOC9Sl7nWpw03dPAMqIgDqcC+oOtaxrnW4X4qqqqrqf3PPjExI9wBIV1MVERURFREV0aqC+u1wzv3yAQfKERq4wZL41GM2qMAX+o6ixBka8KXo9DiHCno0H715aD4g+x6hgZB4iP/XAX2FU0Jxvc9+hwJVr/8pWnxAaED3zOacoZpzaix+h1BB8ltMCs0H+FKggcOwRcloqFDBnnZ754+ekt9SIju5wLmjXS2oPEhArXdeImaUOiQe4tROBaGBwNmEU0KBCoQTQgMh8RBd4GzCidbysQKfM5s34kzOHhPsUDAHrJHdTjEImpvNLz7NuhAm+SH6EFDVBcYEQnDhchuC355NYF0W4SNFQI86W11gnOOFi7B7nlOUI4pbXm4vl2cLxPGY1acF+rDaWkpTJ6+Pn7s885ezbjaDfHcX55/iYhkiNLDDjELBGR8wu8OwxV8LYRwr0IJBaj/PJVHwCs28AsWEwVig+YDeW9jfK5qfipSNFRj2JXlDqLgM9Boszc7iYiwHsSSfESroPWXD7HNAdvwUBdW8GDRgMiBUkNHeWA6Ud92/VcYuZoUGfEr8hvHn3DJsEwXXTzdYJ6m6sTCazhfSn+tbKO7sbAnNzlrH3ft9i2+LI6ehR4Xmh1OA3mqJbF6E/8JgGKH5ALoIEhODTkb3e1YFZNiPXHnAE/q1QAXF2779rcbXcaywBNEiESVRBdi46ez4Ov6xGFjQXz+gGHUUvCFUdPCr9KG/igBZW3JIeKCkAl54pCGgMTno9743lkNiHx1FzEZ2El6nsH4KYGE/tOBUE1SwZ7V1/7GPca0pWpj2MO6/cUPiAD7A6ZtcC3pj115FC64cyFlSoNPlQNNe4QB/JME7k0ENOnb1R7GrQcXp3gu64DVJNYupQWU65hRTLdL6a+WfWp4yiqQMDW/f/xwEl8YP1vsdQgN9kLqnIKzcWR24n7Lq9LiYusYepgDvtjnO6+VZPV+6PVtH7/UcKgjc9z5HaH7Mbw8lDj5Nt5SnoD4jVOCcT4mDN3SZI7pAUbTtfFLsAQOb2v5eETWZOX70Ex4MnWDgHCiRkypzBYU4tvOZ9uNhVsVr7eTwIi+tWit55MGSsC6ElvN14NxBudGghuKy77E1UHLwTNPIhkEEs1mIm1FAp6cctJ13uaqjHcdpXqe1jSfanTFd3E6PXqYyZEdwRZ36h+f2zDa1xTC4bfqSwC70g+0xGwWmQY94sPw5Wejn7elBkaNlPgQesrkgaAInfJJ+NqGPKC7SBJ72VwyDoCss1s5ni9XFlYYlXYct11FCSicTbYWPimi1l/BvgTK1pHUQA7NfF6GjN3QHPEF7+ICnXyWByh7F6UCG2j7fP21ur2/ubjePT1ebf395vttc3T5t5ouLzefrr5unu6vF6rzq+dBidf7g8uJMA0AzguGuuL2++ekC4e7rgvnNv767ur67Wsw262/3/5kvZytA8gjs2t3jD2Jm49gu/m4X648YKEo7n83qy/N6Vs+m8zm8VlBYzJq+b48mFBSsbWbNYtDoDLnX2xoHTtDA8/UaxtcKYjYOkWf+HlDt9cWhDNDAfNbvzEt6lhM0cH72NULjyOxVvvKQiQCF78rpDkWMO/DxW04naEwGrKDnIXuaVwKma60dnBprZ7tzT96IfRU+h4i7W/tqLKIXLrXBziFwxkZ64D6cc8BEhBAE6dHYaEgaDRGPHwQb+rigYNziDyoZg/DUsYwesDKo6Tu+VpDoiBlV18LbTXprb1Y+B6M2LFqwR59s/xPWZbLmpjTskbxf7t3z8/oJxgook5FPN5j86QkD56jQzFcVGPXIg7VzUAC/dzqroPOUBsHnvaDuOUVoFmOQtM31kNKaE4UTNPCle2BbC2rGjfzHxWSna86G7+RPBl8SXymt/88dhQs0P+Dq/h5exwpkyFf6p6JAc75aLRetb/JZeCj3+Q+cH5mNvbRH77MWOlLCHd5q8Mmj1qGJkCgYnPKDsRjSJ3eYXt1qz1E6981UUISY8GbyqvsLq9sLnZ7UsHfLTcVXAWriDXcnaD7GCgSPpMT5jtRYTvfUk3Frd2reBoXmYxx/cQnKA7zmeEMqQzHi/McQd5iprBUGD9zDL9mBm+bIElTne//+Z86U1hNmwSaGrPVbntYcb48UjDjr366u0ps/6VVK/AZsPwORydxjLkZoZhUEmukdVGp+qohKgrGB72VnuNY1R4VmJsNtfEcxCj6tOV4Nxhp8gjb/GPVX91nKu/pwoTWxRF+zOxYvVZTKVuZlh/aIHTQk5/PhPmjlmaQlY37pWMFQojfk/uhH206+ckRo4EteJx/wmzxi2IiBz4dxGC40EwXacCdXzOLr3u+tTNRBF07HRzTPKDQ/woclr502+e7TgAoNPMYcZJ1fYqwwt36HCvoZNb513f4dlUrUA2NQRJ4FFbORil7EhS5aOTvpnRm9ZSfcO5+S0yC+oFOumu5Gm28YXUw4BT8+XnzR2Mt9/CX6K32B5gWer9cvML4ucKuoZjyEcxBP2g8TOUp+jgnBUPMK42uWvAAWmeg3+2UNDTxwOtvkF8avr+b0oRwS+/iHTz4HFP1Q3Nf8lTMZr6u0v1RCeVcHFmRNMai0h9VCN4WQOnSTItyj7XHQEXnpzMMcC1OwzfxHCSVxRmtvVpTmGaHwiEgmKe/GslpZf1D2Azab7HvcbGAf8Il2+A4N/O9XQbVNSITZNhuCT7kxNp/+X4QDqm56/77porb14YJ500X97R9QgfcGWWjggFgiqE5Ci8V3rc2mR/Mb1Rjd7IxrmzFv2Pxa//M3oHRloveA8zt1smO4ixZFlfrUK3C65q69GKpMIVViJpNeh/IUI3E8MR1Q7FWdcii1CT4dqHxHoS6i7DhqfQSuN9GjtifwsmaPr2f2V/k4JHxv7YSHohaGBBXy6VqGxDj6e6b58QE+CeZCuE48xOtR6dfbzA2/ZQgavs8EGvBbxWy/DuXjL962L6i+2xcYJ207mf8GFXQs0MB81c/KKKmWXIq2HzhiBhoIQmEJmK+6Yu1q6khK4Xd6Kmm5XMLsiBqEio7PhXv2cbI1cLN04nOcZNx2OMk8SZx3KJOOU+K3ie1xYj9rVecv64Ej6oS7ScSEhnHS+7CnjDpR86caKtCh7/0Wf1UPPJneAZyQTmTImfKuhnF8HV/VMR/W5FXRBi1uzcsGJReFNu2A+XWNpAet47V2dVBaZBJUB7MDVa8iKNzNXC58F0pgPCdjofbPoOQ0+6J7NoM7wtU5zsN8sVqn3syH/Vd81b8NrnCxuPyEl6TqlCAQCu/iYjCYG4xhexm6i08kv5OCSj8Zu0HE2VnwfvFBPG4qcTb/1lAGPHngof2hThowMGkqAmx7xABDV2lMhR0b4JkAhw7R2AZOwXM8ZF2pUygUk9jCOb/q9mEIyDBXInbkj49XVafflnI4oLlIAhVgX+x0QzEx9AOZdu/UJxD9Wp0Rp5LvYOaD7eYhY5GlrqNcREp0AT5uknkHZHR0OlVlzBDIFTERMYCEm7w4gHavup5Iq4iGKAEM3OQ1d8GHVNe3QK6IiYgBJNzkxQGwy9U1eyBVxEKEAAJuMjM3qdWu/LmaxKoEPEkz7YLSaZpFkfTggtLhmcwZVOAlnXMOnMtO3Vk7ZHpvptNpUJoGpVo5HGrYE8e2pg1c6aktV3ajRd626csEbInzhdzfRdt53IEXNr4dRK1dzGa1ci5gvPAncJCTmKu4vJiVyldgPgL5Ylf//fPxdnP9eHtz+/D85ep+868v97dQwdGnAWuVwFOh2Cu08MkcTpcliimU400e/b1uYDX7SlCDv2xw7b1ACVRNbzssLmcwoAfuI20HTESY9/p5yCuCUmdQDVR5lxMtjFqVXj4vUCNOtLCrsSx8itlyLG9PxKonX7wFxo97E9Oh+GpjZy4R3JGanCpt55R2aZtO05HXb47n9bKeGRfyhO8mRkHV1rCADAbLoIgntJ4lzu0v6eK4S2DVWmhctV4CprGkQ2+DoNv581LX4sKJdyeoRgvOtvPFuUBe+wT9Bq4IdvTelmNO25EduzPnInZ+SOY6tVPBFt/t7NosfDfxrjA45rIBgHqRmlAwZzT1DvbpcZ0VsqpRX6JdyseCVk0uxAvxtMP+FWuOZ/V88QcXhLnf8o3lgOJsL+ijtiuPP6jqamVV/U8pHg/xjSP/STXHi/r8YVmwxJnpy+qXv7YeyfM3SysLuOIVFrdQIZTVjPpb1hwXtVWdt/c5JgwsNqM8KDoUYflnGfzV9Eiu3oyQql9F7T6h7srdYPfRVDuQbuumOS7q+aWy+ouvUF8YJRf5lMeQcUhUvUVNVmySIJJ8RtBqd9tYMii4ejiEHQPVySzahw6xqHH2ZMXAHQVNCDVpNHpEc/gTcAlbQIAXH0IM4gFYfNiEIAzgxYcQ3CnAig+ZdVuJrwOQseB82X6Hk8H5leZeRaEsdr2jk3Z+qz/QB0G9b3MGIapDAiMMi/PzefRLnVIFQjHwnxGcTaLpD6fvzKFDNLaB95IcPVpX6hQK7w1NVZxfdfswBGSY22E7SojLVZX5O4VlEazyDnTkN8mFnE0y4g5Ev1YlxankO5j5YLt5yFhkqesoF5ESXYCPm2TeARkdnU5VGTMEckVMRAwg4SYvDqDdq64n0iqiIUoAAzd5zV3wIdX1LZArYiJiAAk3eXEA7HJ1zR5IFbEQIYCAm8zMzebuaPqzSY90lPDEXb01KnD/TqD/8FJs49D3p8NKxqsWRq1KUf9gBJ/+tqjQKhcoE8iik9ONaJftsaAVkovvQjztsN8dAwAOJpntaLJik+yQ5DOClrqxXlBw6XBYPJhEKbGBeidhiLNJy7GKw4qfVlC4HM1q1S99t7nWAIzov40E7YUdaYiqJD/Ci+1l2G4vOidn2kfbGfYMjBuqm0sBj8RoYEuzFlAVekxGx9wiTrsMB5rBQSu7KbNmgRIdlBOsqgEqyBYxElGAjJuWZ6wHahD5bklco51ZHph95W6R/fdOT2a5gDlo+V6hO9to9mUnyOJNIaJER5LlWpSnd1ljtGhxubbhbMvmYlTMTxdWeR5pCTUHcbOmoDJpGJzgHA==
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T21:58:53Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/garbage-collectable-reference: "true"
  name: managedresource-extension-controlplane-seed-94c840db
  namespace: shoot--test--storage
type: Opaque
---
apiVersion: v1
data:
  data.yaml.br: AjAPAFBVVVX93+tyMhCoQxWAmbl7eERWhQIEFMTimR1dEZFesVQBdIRDgLiqmJu0q6lYqYh6hKeDU1VVVf0fjnU51u1QAFmnOtTtrCKqB3ePPIRXFEB5RMYhvOISVXXxzKpDRGaoioiKeoR7ZBVkZSVUZm1ZAQkJFVmQABFRAQlZAZB1sYjIQ0BCHKKg6lBQpyyAvNwzEqoA6lR5zVsd7gV3NY08ZELlIasOxzrVtaAOl2Od70VVVVX17xYVUZHp7lWREOGuKqIiwrKouHv+L+emaX46wJZTAAfXsahRfpRIUAOO/DdlZUngIK/Rt1isl8w/0FhSu/1dW5bJbgY1DGQY0BDcARIOBA7o0ygpS9J2gzlQotz6KCU4/FEyNT5KCc2YZceBsvNRSmi8JMsSI+VmwIQbylADpiSGxpIU3AEyqZTsSdsN5kCJcuujlDDZEo2NrP9P3sCB5UJwPNaQSyQF93qAHeW1gnuFyGpQwwea72FVA478LUsZFdwrwKqGTCole1Jwr5AkkMLqWB9gR3mtVK49pbxjT79PDqxedpT3yqYJHxClMAon00i+wmdCI6hh/Nx0DWUMaMSJoXwv7SiZwuq4Ov4EkH8XrjgFThucjGq5Gb5Q6OaT4U699F5KMqgXPqRfyR1KOJCO6AkcbMuaGt2r0QDHVQ1ZIj1SB+5gBbHexqBei698ZJOL9hY7Who5lcG2Iq2mtToXGdBvSDe5rhfJgRMKT3vO8pFQ/fBDbsicT42yd9f4Aw53D+XVRixDIlZAtl+DVBPxzgqjTMYb41Z+cZJA7+uDGrIUuxmJEf+x2KFWmkLeNSYmW0ojM13yoJXHlSag5ul4xQq1GP1wBVkolIyxfkAvivH/C+OwWN8EirRBk2xx3xbIZhwcECd1QZqxUPa79EwY1HZ4MSthT6fcfTU4slLeUW6wWE/J2BOxKiNtTMAj5QHC8QZNbBGujoG6Awr/uGzIbm4wk1o6shqGJlifzcMjq6pVA7pkFfmB3FcmsonRBolunJ2v/kXSp7UMB3jEKwlPtfI6xD84kAT0apS9u1w9OYFbDYJjoRnwN2+i+G1x+MfTvdGK5EroCcgdqAoURPoQLUFoHJEJgLDZTwAI5NLdjRqwmAxSkrFsPG9V1uU6jEprI4JD+L9MJ6drsmSBB4LHhH0s50A2hZCOFLjHUJqG1Kb/Q0zU0ErqEehHDewcFbifB0QyqPs6QDaCJZBAf4D+xsgBjdPmMgysypKWEtnvQYUjOGStTBtWy0tR1eJ9HsmDO8CA5vtrSWoZOVnoOfqIwnEZiaGBwpbXj4vL5wXU8LK8+eEL3yzuFs8LEHlCmJvPYjdDVhvq7wOETdSw0w4QOOkA9DlmUo08CJn+LaTWFqV8mzpp/6BPy/j6xxuUnhXttqwpJzJSllHHN0440BusWsl/Yyz0y+vq1+rionolPJNwoJVSD0YVNwQOrGetFHo7qgH3le8xbaiSFPeV9VQ9SKDKerSKTauWx34q1motJYXKBGrIhCrJ7K+S1xwCJfyd2CHHkgkC8xx8RY5QW+odgfVhTTxfUseJQoPgj9DUzkUpJxyourio3gIytlWQTr9ziwFO7M4bgIXQXOfGHUAtCQ25Ybsx8hzuYXiAr7FLr9n1wg2lPaxk2vQN0iDpiZLQZcNx1EVCZGCDT28NEdcUfXDjtr9rg+NI5oISqCj4eXxmY4+x8TKMkijVBqiYeUqRvEl2/tNwx7fyeKzBaBgjGs33Bc5y6XRB1PQR9m41WEzUY6Ts241gqbcqWTNKoOWrYDNekiEnyk7ELrjNg+MjKHfZt/SJwxip9TJMqpczT/zcb+V2s3Z+2s7mUIOXYcAUoHkcDO5CDc2Nuycc6OLnXx6+3yzeHy7vF7/ePfOBbE3zc1QvJFljVQOl3crdLEDzrQp9zTKAO0DHFEMKMz/3LNF6cIqYapOEGnkZOB6PoXjkECzMz7P9WMDBbDqgu2qQvAcHZ9N71qlRUHdZYnTsanBw2z2ILTMpBaHdlHzJbPtrSUafRnUujrjmyMYcq0OWEdwrXN7dwariuUW61BelDO7L2dn85FaTT4jLbXiQ9Chi4CwXqgFjlI9l5h1H2tBCPUbc2NqtfVzBr/8J/wR2KkTBQeRUPoMIREMsJYzCJDjZqRe1B7IPydsFccJXK3kvw7jM0nH0oP3ZfiRw8FiS8UA31GGJptz3m8Rca1NvlWRwsPhkNc0TU2NmYfRqRNVFQiSBi3UsQxYqxF/Hk2U02uzBHY41ZNqxsqT/sJrk/R0PbOBOovp3A19ypmQPZVhTfvI9hRIpgJvWkG7/9D2r/t7IQMqZwqxNPhKGPbhphMXijbyKQqsx+o9FY35saJNJ9QrRycYg8+DC4EiSiT7G59fbZhoo7KPYm3iTJFPEOVMNQ44PpD7zCMofEi5TdfmjZKqeDFPAHKo7wVBdYcTkKVcjqpJWUqxa2Or5ellZxq5jX1983Y+eI1VsVY9aYZVLpKqTXG7casxi4iW21XPPWqm2Ve2vGlqcmFn3B1OoImHQyqRKUo0SWgiWE6Pk+hr1fkoow7CHGtjMAgfP10uoR+8FbnYyP63BMG/IlrceO65qvE/fCQZJFwLWFsR7P3l3OALk6Snh5JMsxfEn9XJzevpfbk5flWtJHW/ucfw0uncdh54msG6bInrYDViOHWsgZWjY9+/ZekkdODi8pap6A6OEyW7DG7jqDaZ/DGq+waN78gb19EktazRoEXlmbtYGc/e8/N/L42L5cnV3e3199/3lZlw7yo4Ivm7yQWpUsow0yFYEJu/CyF9SexFrGiO1plGTjJs5s6QYPeM6lhVw6f2QvKX8fvdn3g3X8Wrzo2HhzWLZNBtSfTr/aso6kU00e0h3XdruXzc8gNrE07bMQk90IzdkNzzvRxpgjNBagqPqCv1Wuu4NXFUaCIfds49kmUnfwFVfhrYXnwXyxr6Bq2bt2dfkTcmGFl97/stmlGmy16lHNCoNxHK4gZ2/lk/Uhp9eZq6K3xLR9zCbjp7z1/Lpn8xGn/J3IOx/2Y9ti9JtUsPk6T4WWHmu/JaOb6kRg1ERaz+doDJbuQmZd5QhaC4R4SRdv1Gyh5b1p2T7U/d4HdleHnERrtEkt34npJFPtQHnkYjXUV4tOG1haXikaAE4ovHiMyXJx+uVt86gwglwwN0wDjK4tA0QcJZQimwEBOfky6drrrm+J7/VMkxy94UGHB9HMJNtZv8NxMHJ6ZymZ6fdLFA4m52fzNYn/iSchFOa+9msm4VzXJ/PaD7/bf3b+nx+vvbnp36Kpx7P1vPfZ50sZpt+fCe58co2NlCqBAeBddt65fbGFa2XAYzQ3UksD1I5tOywLWuKZE3grSXs2zsHGL/fBiY7zJPI68noo1A/dW44m7S7/56vH56bPB5r4tfQGMuG03tzMunddCKHBtvRQE/PEh4fFGhHL6SziLcpmrNdww/n3ePoacT4/mD/gGxX99osb1j92F73OlkXnahXnkyJWvCNUa/c9KJGu+sj6udVvfei9gubTwb70n8kRmy9kxi0Z+Wb7qxWdV/MxS+/H1Y9+NwO7LOodPZrNVGd7E4mLZVu45VbZGCMl5T7Yr2nUAPmTZ91rGmeS72/i5L4000mE6888cqtit92wTq7i7Pv90gSiMPFz7/8+XK1eG98QatsHwNZZq8NhpBJ9WLa/jnHnZx/mZ7BahMSynbdnjBa/wNkh23JypPzL9P5Nubi5+sl2AT5CWY/xxnTtTPF+V7v14+Lm8XD8+3l3fvX27sO3urgYELm1Qk9Rgtu4hbYffgrJDRkCefTFmRagRDNGvdP6wyERTwick29g0xJyLohJ2QZcYOb4c4VB7yuYEkYJQWAs7TP88qDwX3Z40WBdov4CILBwzxC80b4nuK+txfSEdsqYMDEnZAUH3ACElRwoa9kVNn1uKoh8o4SqS6zrDP1Wr3Z+I0sbniOAJt05xl34lgDJzbGeEMR90/kJQUFN5/WYDyQFLv9JrNpDSNllvD+8nz6GNZPxnOfSXuJAdxZ03hkbOs2gyGCAOnyLsSpVhPxFmDEwtvt6zmmJ8qbzd9wExpf6nYn7ey3dhqxJr1ymBFGK4S1o2eC9xVHtP4C+TZQc5nWIx/vji9kfgLcWBBRXhOunJsSjDFgO91s1iVhu95b07RXbvA82owfyNdbMG9eO9G8G5Me+XNDo9Ugv3Mx1zvAWXqaUbJdZI0amCpLlad/dMRVC+hVsNN5KPD4yOvXT7c3uRYLt5+IeesGoo0oE2a0nmlWGSiSUSOp4fSIebPRmt21BVubHdEMff9I/xbOYbuqhlHCberke8I9gm+8hu6xPYfn5b9ypJ033VYIdSASmsSkAZdw513upoyRL+WxlE5Hh5UjRvwMD8M4cB79N0epNgcwpkNI2d7+0juOdOLk0GALuwvpUcOmDNZx/Vh0sguU6KTmPY5nO470eJ2djvDs+Zk9MZ6dHqo1Gpjs4ZGP94mkO1hPq+HKuSnBmEcTdr7emsrXaPi9OTuZahSKhic9D29MmKnDYWDGXAAO4AsVd9yR3/tI96802cK9wpKyshqqD2Ix9jRQxgir1sTUI2F4esnBfE+e/mHrvz4978duBbHXDbUo2ynLFKq/R456xRi8FmfhtxfnOKuY1+HYjTD56jCfkMVzLMWzlkAsjsaGKvlM9pnoFXBHRwQARlhGJCHCFWiyH8UrC62z5BhusGzwhCUOr/+uHyCDv4KgFZ7GwQEUX0wcpxVaD+6F76S+42aLDBV3JnHzuT4iD9ScyVEwXepywoM/lJQRbOrb0+TQk6K9SVKDcYO00/fYH5uc9JqLkmWCRba6ViDn2CFk0cvJC41SL+CXDptWAYkPQw3Gle/NrLkQh7n50pQllUCIQReQbZZZpIaqILLSZ1nqUSUmykTU2S09jiiZRyIzlOXitGSVA/W4MltFjihcHGu1vwJEtASS7o3XhKP2Ym3qtDMug5dkEHASZsA8livNLIKHUsGqSRyHmCcm5cYCdEPUMiSXJGRXy7wuRrr8siSjRcaIp5qBAhJwZ2nSTv+4UDLXIOlaqh2E4vXGpx8O8mwMTB77Bq20VXOcypVWGgQjxpBxGtFJ6BKOURuDQLCEiMGBlMEj5GPyTGNPpRRSpq6RmZTP2gULSTcmmSjl1TgJYriBFGBgNhNmQDj4e3hkoK5hoIGVArZVY4mbD/fkFUh8BSGbRBJSuke69dM2iMNrjI8vPPSZoHOISIAKGisKahFayDWB0CRcCU+ojR3sxqlpIYKDJ4NECJoUZElc0iCMyoRxRLy+l+QiWo6VU3Er6e1uYlgOW6tJ4rSWj+aqBLtqinFG/EqV2uxyEb6qsSIgAXfmFS58NSGbdHJSRkDStVQ7CMXrjY8lGt4j8ZoSpzkdpZUGwYgxZJxGdBK6hGPUxiCvZVL+ETA4jDJwhJhK4ZYEJ43EqFynQ4zch/F9amrBKQh7kT6gzy387a2ZxjKKpHuuJZCKz4Hl6276YFaNHXY63JFX3PDVg2zSyEcpHsnWTtUgDK8vPppweDzkZLt4hZUEsYgrZKovMglVwglqYwSbd/3HoCUYZeAI8ZzCLQlOGokq2c4xi6NKJgzIUJFcdIlr07U61txLuUwSw3LY2jSSaGH5aK4Kd3fUBfhlxEartBApIINFkcvIkJGOyDTPCFY4xIPTkKvAU8MEYNVAxR/VkM+SgkF5hX9fbcgmvdyUcZBFrc0BQvJ65JMEB1vWSyWhqcRFjK7ySoVwxB4uIK0qXjkefwI=
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T21:58:53Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/garbage-collectable-reference: "true"
  name: managedresource-extension-controlplane-shoot-4d065761
  namespace: shoot--test--storage
type: Opaque
---
apiVersion: v1
data:
  data.yaml.br: wpQWAFBVVVX93/tyktKahnKfMjePrK6qqfKBhoJsj+yamOqMDAj3jD6ExUSLqYq5SbmaqJaKqHtYRjpAnQ7T90tRVVVV/R9Odbj05d6He13vwiJ68HD3w5J58IjIQ2ZUHzyXg0d0HcIzU1RU1czX8MqIKujI5ZCVld1QkJXVEJXZUNBQXbeIrDxUdvchK7sOWQ19WG59OSQsh+yEvvWlD307mHk0NLhHNzQEQF+6Lsc+Hfp4b6qqqqr/9CwLyARz84ruSjM1VRFREVERUTHN/31Xq9WfXt2RJbiN21a1NN2Tplo8XdPAwsZJXOMw8wMV5SRu4zAzvRiJchJtjz9oy2l9euMaN5FhQEO3eXWCE7mNO6VYJ1LBrGMyH1GVtFXBrGOyVi0VPFB7/EFbTq5xKJIMjZOo27w6zLzCnEs6UWiPtaciZKQtJ7dxo1nWzXp9YBtr3/o0rY+1pyJkpCuvvKYXoyIYVyqYdUxmVNa5xrj+4c23rnE+iZUUI5XVgaQ91p76yjFQaTmtT1TQ/ut2umrffNdeuculcZrJu82rO5RUs9s4xedPRnAidZtXl2MtGB1FXgbXOGU51IilWK9rnI6p2G2dbz26k17jP50ndU9NX1Yeanlj98b27iKr/VLom/yD1dylcepTJrdx21jVqLjGnQhxk7rNY8c+wRvXOKVyouA2Vio1jgDu1NfxI03oNq8uZZK3dzcPf9md7g6kvnDmrzBEvzfQTJ4HJoWMBScyKgo2ogFClUAlziwHaPgbgs5qNEFVUjiPJJ34QmgsB0Agag2+Vlt428SOHtp/ACtUpQD9XJaae01s2ongRMACePNzgNT/St7aTq5RpfuRAhYCSbJiin0yegqucTZTG7f/AVzjCv1WuVBwm0cXKJJxkrsU2c+ucaHwiYp7alwuKVMx5i5POE3irry9u7n+YAg0sJCCjQSdukwBOurRkAawkRUK5UJKIoJ7QBoABbvfdEflREVBx1RjAJ/kRMWgkE8H4U9Vnlaw1FZvRCM1YBHDvyCcMFZqACV0MuEMhX4lb1ClGir3qtp28j4VApYhbUDSWbz2W/s0TVXY5rUQ/za4r5aKrgOdKK6VDyssfmQjb7XQGjOvQK6IajnXTuHLouj6tC8+q1phObhL0wE2bY0y3RDIqEwkvvfzSDZS4ZFN2yRGYsCZr5MC2FhSPYyd2EjFiQ+Z0O2eoMEGBdZ+TsCm0Kcq4cZVYC38kLaTXc05FSMpseBjdO6eDFk6BygBOnd9z4c713ZyfW0iFGkLwceotFECOJflcVb2GOXrRiGJiG7CQnCkbK0KCMV+KdpU74VseNvxFzeOpE5u8whayzVUOeWeLvIX4AW61gQWLdIPJE51AoVLEYKdESVEMdyWFdPbj6gKZO2i4E04DviFJQArIJRGtytxbrMcoDp//263B84HHJBuVbxfBb17whlYBvi7WWEoaapqPUnIiaW7ntJHJjHQ2k9sCoV+q6SmYKntZDuY90BPUHPATvi//EZgixPFLSrJ+Qu2OZOujizhV/9kr3ABUOUmd2ncyBMgu7oO4p850rz6/RknzHBmG3kAQ8kV7Ae05SEVlUCsy8zQq20n+5GUuhLS+ywp42+VwBL8YgMprBjwTuMwBJPtaox3wwSXFewbl4shc6L2HHEHdZvXSxWkt++wTbFOY3/lGifVPtf7iMb9qknu0Ea3cS3iu9yludVXmqEqDCJP51qpjgItkutuYmjgozHd9fZA6DUCahLvbmG6Sgv4q3KSPU+khlN2l6e6PuH0pidDK+t9A0b94nM/JVAu5NEMMfm8hJzkn1iE5WCjVtdtWeiDZkQD1Lcnhf+GqjaUXVWwloV2ZiDYo0g7FH3sbl36x2C712B0YGmaljcBJ4FtnmFwUMrPdQRro9IYgPMG+mor4fAuF9oWI+tPA1DsRh1hIk2r8tt+sTCWYHfynes+ArZB2Aot3Sm7GkwCVFXXQdviWHb/jIVt89OlcWpotd+WfZIe+XnqNo9PjUPvKRuF0J4OFdac7Decq2UtFQrDOd3/7bpc/hS9RQeV/v0t//G7734wSeLfKBf8IHobG7h1t0d+UGxGfACTHlxIeL8GeqsYoXNJVoH12DndKMPR58YCNlInQ7qSQtxlGczUs+W0jlXghHXStLx5PMuio+BXk6LFMUjUO9f3TI9DVVVhGQT/nmbyjKu4nvhyDJDKqh9TG/1MtjhRi4hCMlCG2FmDprOXm43r4ZZr9KHAc517GsTUqmnoBl+jTNDfGmWGNWMe7T0g+B5HDJHmzK2LQ2oI/lf7eyoQZsGJPcY4Qy7pxDqX62xq061PMDDFAGeOEbBamtBufGBPMHCMFICFqS90st3d1HKQUQHlQB6L5b5qI5HcsVOrc61AmKhC0igvPJVCmpMElsOEHuOyKRda0QurfpPmH6wNVKWi8P7jbu8iDM44+bEpAj+G6BC8CKFkFVIo/3V1u7vxbigA1rQEboVKBHs/RZIonl1liiz1Ve2pOBEgAHsUslpEQT3ldncDP5PdxXpgucWJFkvwGCMMqXTCqgA0nj71iy6yiYBr3EODrE5UlHAvYIVFKrpgrCX37t9JKoCxEIYZuKKig/kG+LWqgdrcrYCuHnewGvjIsBCKgVt+MSvwNFXDPhLgYORaUuEQ8qh3qNOygtRH/g9KiBTxy2jKSH/Uu2Jnnzl0bqgJS0AiU5CH/HHPI/uRJrfu5IwdQXQghRJDL00VZoebG/ey8i46J4wcGoFt/J1S45cpxQH++ldIMewoDk5RQ3V3RGA6eU1S8J5HOxQJkNnbwwe+3UHGKJ2G2SNEE1BOdkIUnzE7hkeS20pEIsDLOHoN/hjc5elyaePcFyPq4vdAW+lzXsLnzzCiLvRqPCAsfPsESOIJlMyvD7YopMX9RpvWdf9jvNI+JxZjxR64PUvo6tXVN9//10n4oqDRQmUJWt+iSGw9rpy5+xjsQy/oLc6QZAzw6iQNZlRwGqaqpjQhVn/SsBi/rvc+BdYftislw86tphSI1W9xHpPqX+JnGPFd0BMQa+n1f/z+/3/nSAql88fv/4Z0/pf/LSZ//OP3f7ed3AwgySTtwaEBNmAJ7NHkDtBz882vFKbPlxWqHCWdVbF9tQcFMOYRzxZOvACvQUcHEzoDuDgTohNR9dbdN/ukX4b7EQ839oO+IavFdYmoYjLIVnpa5leRJm7cJhOhhTZOucHx9lgOTXONCW05tg43QiqdFKoYdltX4GGg4tw1yJiUrGmMrpegglY/NoMDu3mNQrdd7il0kpNa7Agjx3U4STfZRLzOPQ3ks4s5JhuleMqQ9k5LJLXtSd/WawH7FnYS2T20u0y+Pc/3n7nFidgPIupo8BMDS52Yc1T9aiazOSS7Z33PgQv5SHEberZ/O2AJ+qB1jc13a+gP1884LTWttFHCH2jWk/nPRJLvcoYicVE7UABRA3S3I+ZMEspM6Lo7M0MpJVokoSHGQojdb5UrliLoECA2q2veDLdXC1pnETITcVxE6SJgUSMMFzaQGBe6zu4R2nOWQMcnMZyVpg67CP539+F2/XMi05ej96QKamg0kVgjPr8GoEIg5UJhZ2jUTig8kFpb4wYq+vjNU+cfQC845UgNMA0AEfAhnmuyfrsKSJAJrpWcAuiVM8TfZXgkSPtVgshH2nTShTY0BPu/Ck506RwsziO50OsEJ+pcyzUNpvWLYnMVQCn1WuHDgQoFw/RV6URiS0gFeABJd1A9fZxzsH0AiN7++M1T52BxknDs7YQl0At840BuZoWcwrIFJv1qOovhC7CCH5OSQJI48/IXnwg0TQRninHlg158xhnS0EkhLHIX1jIW4wYQvqftZP/h+sOmzc2BlA8CrGqwM7BglLtBE5OG1tvJpzs7ohwI5p+ZYKhWC3FybKyPKc7ALraF0UbLiPfm2wRw1Sj9O2s5rUPyuvZJPGXTdTpROTGd1+dUjiyH1ZltXHVHQ9fqrbH+8j+joCP1FwFiv2rGAsN5nxk96XqTgGycClzaCcZ2HkobI5ygAH2wPGFQGDeAMuM0LwcW2dcn8bUUEj+vqvkzTHGFElY+ibIaiZ+x36kyk//nf7y57pQPXH9ZmaNNj2ltwrwq9qlASxN7u9L5ATcmOPkIq8/PwiDbPD8fp/tko04c3po/VC1pmtgyVDEsE+U4bMEF/sEvHDTwXS0ZwUOWLppZwkfEfMW4aeTRuGlagydwTQUnYPKB5SrGFqfKhLNCzmzWahVdb1sdYqrsuGcF5pWogutUs6llBBIpLPeiEoutWFbGkwvV6iSsFheTwYwIxxFUJQLCOfCoNIJjRGE3IIcorFTdfjYezWEEuBgg+SCbtrubTjq39QeEs7o7B4f7u20okM0Syx6V1qMBjoRmx06+VIzmrX+w2ntAv8QoQlCyCRr7//gKbK07KrBQBw8DP5SM9MaENoDGjKbaHvlR+AUEJSn5JEEr6SLxKZCPtD8KsNj337adfJBb4JE9kU/ThBLgXwGN4Os/659v/4U7g8X8TZVewdLQY3aiLJ7gzY//dbW6erO6egNXV5v/uxk+7reM32ExOkwIAQ2cfkHff+sujaNSUmiaLlWB39dHVIPUT1UvweWrQi297einB5v1H3MS0Gr1wiU4V8jKzBmoC5QU/vjhfSR0E5xqMYHni+gb6PJuCGTI0dJfGrvmrqoYFXzYqf4QJwF2L8nFPv9h/24DzbDrvC6mw4GCO7zCBq7AmiQDG7UODzK+sxM9pREFrB/tLo0zJQQOQIeElA8wueqMil+gCc0CpwMaqaqKy1WiiPkH7dNHbV9d1xIzwCoWynwFw+yoyoxFo1CyjMv5LZGKI6j+Cz9beq66G8AUbX9Jmk6SjVTOTMOGksdxtnP7Umc5wwpRZh8r1KN3YCHVsbQf1KLisI19SpFQTNj7t1Rox5+YyRWwR/GHpSlHMgLlT2a4arkj0M+Wb1EWHuoof6Lntst7eKAU7djYdvLPkURe4eniIw3o8CPGLa+fuDgFjA6+/bDvpCfQCWP0/KGiUD86v8HD0Dug7OcYWN+BXiXS3NaAHNlWaSXEGQTEMLPGDYWvqXETC091cpurSzObEGBmo4zo5nez3U3QyekmJJLEm4CpiEYKweqIGp5fG5DjhCjT/I8xjhFYIJd0KKQJrjxGuADs+Z9LqpmZgGmAEmM9FDeIQtl9tWd4NWnookPkvXVCoQDMoy+Ztuwp/Cjc5vWSdFu/H+ZUO6LZzNTZ+k2HsFwJFtmMhFbSKiB+5rYQhnmfPiq5jNel+wpIqTrwFC8bry2/V6xREKm29XvwOnFDfXOnmPt8XOcIjQ/sUQW7S89jbMk5RcikwY1m8hnIcenZBvJexCvjVI7xAeEIqKkRD1oD6+r2MbCMQA/VYcWZHNT331NMclDgRpyqoimxOGjzApTjstbHKCcMx8XdXE8i/BJPidxdIDEdDypdWmQICA+jHNPrVV38LKNObuZnJJmZ3Tn1VKMkPMvZafEzk0ycqfEH9Syqy8COVAKqn3CTlQ26uJqA7R5fYrU8LZ9/PQlshX6ASRkWjuos0wmzMl74gcBVVJM4RHr2taNnrvtMexRssTS5emyYkPYkyjIHXC6nZN3UnN0s4MyQ3OoEUoigZm47HUKfbi1kWvWkELQYvGak9Kxqkxq0zwtsQ6EVpjfkLSyKrBpKnlE9PsgP5xYQNXLPpwaHAspo2rh8vwABcI37Juds6rmADdQCl0SnCQUxR632FIBghKhDiBx+GU0W6YpwtCbM+GncsGWQSV2DDD7dB0SEd0eBVpokihEw8gDHAA28EuED3+7os3he35B7qONXDmSfY/oszTkrBOqXX041ON/QxqZf5HjEw439APKgeaZCbFKy/lGERMn5ge1ogc0qZ6hv5XRaRfNIkoxtNeN9FITew9UzQrEpkta9fJNT/RPkDMkowWDmcx2dlfZLcebEcxMUmM5eGoTipUUY8iOF8WVOdAn7qjjpkfMPWyAdsSg7FSjYPl+wAb/Y/UiBrcxO7mgZ3t58Gw+tStTKI8NtfiQtsmhglnYPojQvB/4odFJkEIc8uyQuJ5LsN8wTBQDENWX0wtoA/rMtQ0/8tDhTn8JmbACrKgSAjBIQJgV3XmrmpDgehZxLWR1SEMaHbRRYQtJ2NLRZwiJo5ZCCMBnMesem5s0FbPMB29EF25EMm0PH2H+QcLt5mkljCUAPNzl5ZdFqgyURLqxMjvl2p9RSQRGkstdpOqEpDJWZjRehAiVkPZuS8crCPF4OXLjPjvl2xzppgAhC2TPOcWkhDW8uYdsRbthVqSH4swJgmEnjxr2ZkISXjmck89s5eFsHG/3P34VKaTMeRTyy/WqxpV8mdtF/+Bu+4teHHeEWho1bEDZ6JVhzCdjaLXsuWPiG132hKpWvksJotooNFTA/GZ1+hOxEJ5SBEbWcqUQrqzbwb9PAlFeMha3tHMi2lWC1uJquqBY35TF3Wj5f8W/pa8WSM4iZzdcJfsSC3qiwGntvn4mDRCIIdAQFlDoOhP1ZqSytJdhp6KZ+edJtCQv1+OJL/BD48LUABejlnCuyosmTkPbhbVb7iC/71vPXLjGkVBpUZmcbkSdTzgY9rrjGxpziHXl3X7MTgJTUiIChGwhlNpE0YVg7qY9QpX33sJXeM6p1ssRP9DRtSrloNRl7JCsNAMnwIN9SJ6ismry2knmFyyHRRG4/ZYSdFaKgMPCz0wpQVOx1ne4gFqgMFqKIXpgtsp+81ukxBR73hRBseEZ0f1zxmJc1Do58qEIob3DCKRS4FS07uhvUTOgiI1+PDprRr0gv9WG7ROLdwJKwZrTl0a5wvQZELfqMvP2Z+TolcTxhLFgSWdSHN+6FIAn0jl7CZIwGsDi0jVdkUf8V90p7Tbpozlijpv7FXXHkiFkSM7F+d1Ps7iMfXioz1BZJQFzFSEGDKIV1g/Pt7WPnh1RY4pCiEAJKl4pf2cmQHihprzlY37YiE1wPocFAOIKl4CQ22BWfPGCN1kkdWnk0qqro3rdw4BMJ+L+gghqgtJ+3TzUa51gbwzgIdV5KuoEk1EnBdqYSHEJMiUKp5mMaagSBCr3GDFjx0AZ9LFqqbIMzI/njcPeFAx9qIUjV4Iz9AaiaPKNReMIf4LSAh6ptbURLmiIAdBUS+78SrTIBhYjYDTcDTKkQvyIMGayXlDHWyq4izXWl9JCTXw91Qm9PJDBhOU5TM9zXaDqZ5QBMywNyQtWmAwkVNBpPGidaKuv8uynbbN1zCtY5jDGdUxbrpvTz0fNt/kQyDNF+/18IriQ2RrIggmzkk3PgQUvhThZOigG4QIwhjbimRjYIoUzP67ldDNAyVG5uO9km0Tp5Kw+panCiwsPs0t5jT3YmWgsefp5xnnUO+0P0V1Xx9PolQ42w6GegHZl794oGfbKxJupD47RUDo9pPRoQ+nGi5sAl9DSkQp1UrbrGDpnuSZy0jV8Kq4Wbi1B4Cfek6j386yyf6CAgI0L+dVWsymWW4BMmT80EQJBqmyMKwB49kXTSTc04BxoRxTDuZ/ClmlMz2RJA3fsEeEqctf0Yyn0kUPK1sM3AqlnfE3suy4oZAEnqz0Yny8VlU3nszwpsvHgtgND/QGBPuUuTJ1TYBK3yLJ+mKnARSxkXMsmLKsHyMBY0BfwOix+iPBDBOmwCE3WyaAXBazTMCjMr6V1nwxQ1Gcp3eWreQOoaKeahmlfPWnOmApFOFHnhYF1wS20DmHPkR9V1iWdedmIJAnkONEu4QjPYYN0+ibHU1PL2GbnfMRprWpE7Dai7KXTSo5rzVLBtcyYuMG0WegiTMNK1KKjAQGeORDnVy42xLZR6vi95X4sSzZIBppyROsYMiiquGJhNy58uxpGIofwWFS7NiE2dUcLYoWEFN5/ttoKn+8uhZycsqVol2A1girbP+PXbOHvHpWaAX1QkQiUJCC+1OqGdnnkvCX+l5XOV4PBAKdpxaFrbzSnJp81oRkXcxv3fouu+/rxa/rRYPF6tfnz6etF17Z8u/Ofyp+XnM1/t6+VysXj85f3P+7t3T7z8/Ch1Ov74FH1ePNK7p7puuVz+9B++80YWW6WyApKmdF3AyV89LcIHG+OhsIwnw8X58ovvhjS4XLbHQcMsP74VIOi/N5dLQhpiTLvuHrbAMQHsfa8BEITOMJ0UmvmAnqrRA4RsOQR6CYSkyZu+Yb5nwGSRDIHwc8smbiuZ/IrbkeHTAL7S/+wBTu5wdwAacwxJKNdINwIyq3l2KtV44kw8uVWajkZ/5Kl68xXOO4xB2tpTh7dOoXEO0bfhg2q1wReOVEBpWB0q6fltw/YktyhNMcikeLMJYiC/qrYN24WBfe9JOGnM2wO1CEPoEJFZWoqFIkSXw10kVAJ5sp9CLuKiraYBYi9Yf2slztCJSxpXprBMdpGTXktAorXQvS0sQQxqyIunrLTwt/ar7x8aB3ybKEAunIq3SR4J0cgPtvjdA+4Zv4/Jef1U3dpOFJhxncSJcMYxYu+VjJEjMq0zfglPRe4ROAx4yDTEOWbrqbp4UTidU8WLzTGE7pxaHA4Dszo7JV58rgKpuKgq21XnFs2lejkI4S2owYSV3ezP9HILqbF3Py2f6DUJbMGncY/JgROTlDXmqM56twRpXo6eiAHmlOU16xelI9crnyyuII7Kd8gpiSt+MRFfMKmzAx++FsCfXs5TyySHqx9CrV5+h5nCFQ+7AaVSVdCEyua1AY8rrnExbddwBpctDyI66ALCl+0XTRXWOurDJMk1f4sh4hpBYNVeMD3Izb9XyX63srcsIFGt12e6a5SkDJ4g86wRuzfiise8rOFm5EMVTAqjY6LzqTwEE2hmuDtbCOlUXlMpdMxuNawxHgpHRgT8j6GKAgXNtZzq2zYkWJ6cfGKkdWhKI3Ui/9QTVy7/3boJzrJSaJkknmhg8tu9ugQQ0C/DtJPpwlYBP8K1AYhik06mBhtJAzyFAPPjmhI88HxitsdUYLNOGzondSYerqFRUWzdMJsG0Hk0JuJBPoCg3zhpD5IpnqJN4oR7UlUM/mUYPU8+s0SPLYFYcEStXp6H7qEsd15TohC71WgsGwCOGcFeIpolSPGQUSkyplCIRQfU/eH5IamVsyqcw+RNzRzz7W7NgWRYcpwiihA5+HYQO7DcEWq5HZ79VYx9rmCbGLY5gU1XxUSboWkdDnRjZ40tjYitmlFSh2c/aCwB6GEnp6MMmnWwJFKEFdox3+4Uayoo+e160jsMlZnNEaOGZ+UuhPPmvcrAV/2aQhHuzmO+3XFVGiD5HYejpYGcUpx9ORz/GvOSHFHUZYwA
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T21:58:53Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/garbage-collectable-reference: "true"
  name: managedresource-extension-controlplane-shoot-crds-aa8c82ca
  namespace: shoot--test--storage
type: Opaque
---
apiVersion: v1
data:
  data.yaml.br: ovQAAFBVVVX93/1y5LOqBeQtQY8ZHnHKTAhIA4g8JkiainsImJqIgYiq5eJgA3AwFkRikhjgTpskmHO+PLCKVhTM3Zzu/NwoAgm0yzt7iCkKQn2+OK2fYxJ7Oj4hYeNOlTqhPKC0MQoq32i0jgRStU5dTAPlAeew4QvHdCevrOzT0mzUp8qNO2fTLHpQk5rHXqkzCroPRjJ96JZGEdM6frMrd7YUuRLZrKKzJsJ0TOznmbC7HRJiyo6CKrFOS8hE/4fztNiGhJ2cNu7slinUSYRhI6U7VyTEOr7bWpKYO2klr/N8/fX1x4wzgVqzP+/WxsYvf3dSZ6V598EJh6obUPoiWkXv36wyCn6S9FfzV/Hoz6YxNnacl+wShNqB1BxWvaDkj1rdyADpcAepxCQvAhhEerKbZrvzJmNjxbxZ6aDMua64N2kcTpJpbtLYAAcnzIMcYGkhhvQDs9IeH9YdoFANzMXkJIWGWwzDGsZgxia05GbV5WBPUbC7iDQxfbMmyz8UXLlxZ5wX
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T21:58:53Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/garbage-collectable-reference: "true"
  name: managedresource-extension-controlplane-storageclasses-73271540
  namespace: shoot--test--storage
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    serviceaccount.resources.gardener.cloud/name: cloud-controller-manager
    serviceaccount.resources.gardener.cloud/namespace: kube-system
  creationTimestamp: "2026-12-25T21:58:52Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/class: shoot
    resources.gardener.cloud/purpose: token-requestor
  name: shoot-access-cloud-controller-manager
  namespace: shoot--test--storage
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    serviceaccount.resources.gardener.cloud/inject-ca-bundle: "true"
    serviceaccount.resources.gardener.cloud/name: cloud-node-manager-windows-agent
    serviceaccount.resources.gardener.cloud/namespace: kube-system
    serviceaccount.resources.gardener.cloud/token-expiration-duration: 12h0m0s
    token-requestor.resources.gardener.cloud/target-secret-name: cloud-node-manager-windows-agent
    token-requestor.resources.gardener.cloud/target-secret-namespace: kube-system
  creationTimestamp: "2026-12-25T21:58:53Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/class: shoot
    resources.gardener.cloud/purpose: token-requestor
  name: shoot-access-cloud-node-manager-windows-agent
  namespace: shoot--test--storage
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    serviceaccount.resources.gardener.cloud/name: csi-attacher
    serviceaccount.resources.gardener.cloud/namespace: kube-system
  creationTimestamp: "2026-12-25T21:58:53Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/class: shoot
    resources.gardener.cloud/purpose: token-requestor
  name: shoot-access-csi-attacher
  namespace: shoot--test--storage
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    serviceaccount.resources.gardener.cloud/name: csi-driver-controller-disk
    serviceaccount.resources.gardener.cloud/namespace: kube-system
  creationTimestamp: "2026-12-25T21:58:52Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/class: shoot
    resources.gardener.cloud/purpose: token-requestor
  name: shoot-access-csi-driver-controller-disk
  namespace: shoot--test--storage
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    serviceaccount.resources.gardener.cloud/name: csi-driver-controller-file
    serviceaccount.resources.gardener.cloud/namespace: kube-system
  creationTimestamp: "2026-12-25T21:58:52Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/class: shoot
    resources.gardener.cloud/purpose: token-requestor
  name: shoot-access-csi-driver-controller-file
  namespace: shoot--test--storage
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    serviceaccount.resources.gardener.cloud/name: csi-provisioner
    serviceaccount.resources.gardener.cloud/namespace: kube-system
  creationTimestamp: "2026-12-25T21:58:52Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/class: shoot
    resources.gardener.cloud/purpose: token-requestor
  name: shoot-access-csi-provisioner
  namespace: shoot--test--storage
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    serviceaccount.resources.gardener.cloud/name: csi-resizer
    serviceaccount.resources.gardener.cloud/namespace: kube-system
  creationTimestamp: "2026-12-25T21:58:53Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/class: shoot
    resources.gardener.cloud/purpose: token-requestor
  name: shoot-access-csi-resizer
  namespace: shoot--test--storage
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    serviceaccount.resources.gardener.cloud/name: csi-snapshot-controller
    serviceaccount.resources.gardener.cloud/namespace: kube-system
  creationTimestamp: "2026-12-25T21:58:53Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/class: shoot
    resources.gardener.cloud/purpose: token-requestor
  name: shoot-access-csi-snapshot-controller
  namespace: shoot--test--storage
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    serviceaccount.resources.gardener.cloud/name: csi-snapshotter
    serviceaccount.resources.gardener.cloud/namespace: kube-system
  creationTimestamp: "2026-12-25T21:58:53Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/class: shoot
    resources.gardener.cloud/purpose: token-requestor
  name: shoot-access-csi-snapshotter
  namespace: shoot--test--storage
type: Opaque
