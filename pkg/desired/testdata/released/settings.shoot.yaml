apiVersion: extensions.gardener.cloud/v1alpha1
kind: Cluster
metadata:
  annotations:
    generic-token-kubeconfig.secret.gardener.cloud/name: generic-token-kubeconfig
  creationTimestamp: "2026-12-25T21:55:55Z"
  generation: 1
  name: shoot--test--settings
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
      name: settings
      namespace: garden-test
    spec:
      extensions:
      - providerConfig:
          apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1
          cloudControllerManager:
            verbosity: 4
            version: v1.31.1
          cloudNodeManager:
            betaTopologyLabels: true
            verbosity: 3
            windows:
              mode: HostProcess
          kind: ShootConfig
        type: azure-cloud-provider
      kubernetes:
        version: 1.31.4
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
        url: https://api.settings.test.example.com
      - name: internal
        url: https://api.settings.test.internal.example.com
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
      technicalID: shoot--test--settings
      uid: ""
---
apiVersion: extensions.gardener.cloud/v1alpha1
kind: ControlPlane
metadata:
  annotations:
    gardener.cloud/timestamp: "2026-12-25T21:58:45.188123999Z"
  creationTimestamp: "2026-12-25T21:58:45Z"
  finalizers:
  - extensions.gardener.cloud/controlplane
  generation: 1
  name: settings
  namespace: shoot--test--settings
spec:
  infrastructureProviderStatus:
    apiVersion: azure.provider.extensions.gardener.cloud/v1alpha1
    identity:
      acrAccess: true
      clientID: 00000000-0000-0000-0000-000000000004
    kind: InfrastructureStatus
    networks:
      outboundAccessType: LoadBalancer
      subnets:
      - name: shoot--test--settings-nodes
        purpose: nodes
      vnet:
        name: shoot--test--settings
    resourceGroup:
      name: shoot--test--settings
    routeTables:
    - name: worker_route_table
      purpose: nodes
    securityGroups:
    - name: shoot--test--settings-workers
      purpose: nodes
    zoned: true
  providerConfig:
    apiVersion: azure.provider.extensions.gardener.cloud/v1alpha1
    cloudControllerManager:
      featureGates:
        AllAlpha: false
    kind: ControlPlaneConfig
  region: westeurope
  secretRef:
    name: cloudprovider
    namespace: shoot--test--settings
  type: azure
status:
  lastOperation:
    description: Successfully reconciled ControlPlane
    lastUpdateTime: "2026-12-25T21:58:50Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 1
  providerStatus:
    apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1
    images:
      cloud-controller-manager:
        image: mcr.microsoft.com/oss/kubernetes/azure-cloud-controller-manager:v1.31.1
        reason: pinned by the shoot; repository from built-in entry for 1.31.x
      cloud-node-manager:
        image: registry.example.com/azure/cloud-node-manager:v1.31.12
        reason: tag from built-in entry for 1.31.x; repository from overwrite entry
          1 for all versions
      cloud-node-manager-windows:
        image: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager:v1.31.12-windows-hpc
        reason: built-in entry for 1.31.x
    kind: Status
    kubernetes: 1.31.4
    windowsMode: HostProcess
---
apiVersion: extensions.gardener.cloud/v1alpha1
kind: Extension
metadata:
  annotations:
    gardener.cloud/timestamp: "2026-12-25T21:58:51.099333181Z"
  creationTimestamp: "2026-12-25T21:58:51Z"
  finalizers:
  - extensions.gardener.cloud/azure-cloud-provider
  generation: 1
  name: azure-cloud-provider
  namespace: shoot--test--settings
spec:
  providerConfig:
    apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1
    cloudControllerManager:
      verbosity: 4
      version: v1.31.1
    cloudNodeManager:
      betaTopologyLabels: true
      verbosity: 3
      windows:
        mode: HostProcess
    kind: ShootConfig
  type: azure-cloud-provider
status:
  lastOperation:
    description: Successfully reconciled Extension
    lastUpdateTime: "2026-12-25T21:58:51Z"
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
    azure-cloud-provider.extensions.gardener.cloud/checksum: c7bd270f32902e714141732c591818627d25f463faa18dec3ef924aa346d546f
    azure-cloud-provider.extensions.gardener.cloud/retiring-service: "false"
    azure-cloud-provider.extensions.gardener.cloud/secret: managedresource-extension-azure-cloud-provider-windows-9f0a21dc
    azure-cloud-provider.extensions.gardener.cloud/windows-mode: HostProcess
    reference.resources.gardener.cloud/secret-4fbbae56: managedresource-extension-azure-cloud-provider-windows-9f0a21dc
  creationTimestamp: "2026-12-25T21:58:50Z"
  generation: 1
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  name: extension-azure-cloud-provider-windows
  namespace: shoot--test--settings
spec:
  injectLabels:
    shoot.gardener.cloud/no-cleanup: "true"
  keepObjects: false
  secretRefs:
  - name: managedresource-extension-azure-cloud-provider-windows-9f0a21dc
---
apiVersion: resources.gardener.cloud/v1alpha1
kind: ManagedResource
metadata:
  annotations:
    azure-cloud-provider.extensions.gardener.cloud/checksum: 40f88aaa79534f78f1dd9c45f137fda0a25bd7b40d31b6eda48116e7bc686573
    azure-cloud-provider.extensions.gardener.cloud/secret: managedresource-extension-controlplane-configuration-seed-67ee829b
    reference.resources.gardener.cloud/secret-72b752bd: managedresource-extension-controlplane-configuration-seed-67ee829b
  creationTimestamp: "2026-12-25T21:58:50Z"
  finalizers:
  - resources.gardener.cloud/gardener-resource-manager-seed
  generation: 1
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  name: extension-controlplane-configuration-seed
  namespace: shoot--test--settings
spec:
  class: seed
  injectLabels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  keepObjects: false
  secretRefs:
  - name: managedresource-extension-controlplane-configuration-seed-67ee829b
status:
  conditions:
  - lastTransitionTime: "2026-12-25T21:58:50Z"
    lastUpdateTime: "2026-12-25T21:58:50Z"
    message: All resources are healthy.
    reason: ResourcesHealthy
    status: "True"
    type: ResourcesHealthy
  - lastTransitionTime: "2026-12-25T21:58:50Z"
    lastUpdateTime: "2026-12-25T21:58:50Z"
    message: All resources have been fully rolled out.
    reason: ResourcesRolledOut
    status: "False"
    type: ResourcesProgressing
  - lastTransitionTime: "2026-12-25T21:58:50Z"
    lastUpdateTime: "2026-12-25T21:58:50Z"
    message: All resources are applied.
    reason: ApplySucceeded
    status: "True"
    type: ResourcesApplied
  observedGeneration: 1
  secretsDataChecksum: 84f3b8d47e94cd57f8902ab323de0c74ca6ebadbc619ed04eb8650379f410819
---
apiVersion: resources.gardener.cloud/v1alpha1
kind: ManagedResource
metadata:
  annotations:
    azure-cloud-provider.extensions.gardener.cloud/checksum: 33ed1de74a7d55afae17af3c1de4acc2a77591915c8e992ebd0fd05a472c74d1
    azure-cloud-provider.extensions.gardener.cloud/secret: managedresource-extension-controlplane-seed-f0cc2977
    reference.resources.gardener.cloud/secret-9acb97e6: managedresource-extension-controlplane-seed-f0cc2977
  creationTimestamp: "2026-12-25T21:58:50Z"
  finalizers:
  - resources.gardener.cloud/gardener-resource-manager-seed
  generation: 1
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  name: extension-controlplane-seed
  namespace: shoot--test--settings
spec:
  class: seed
  keepObjects: false
  secretRefs:
  - name: managedresource-extension-controlplane-seed-f0cc2977
status:
  conditions:
  - lastTransitionTime: "2026-12-25T21:58:51Z"
    lastUpdateTime: "2026-12-25T21:58:51Z"
    message: 'Deployment "shoot--test--settings/cloud-controller-manager" is unhealthy:
      observed generation outdated (0/1)'
    reason: DeploymentUnhealthy
    status: "False"
    type: ResourcesHealthy
  - lastTransitionTime: "2026-12-25T21:58:51Z"
    lastUpdateTime: "2026-12-25T21:58:51Z"
    message: 'Deployment "shoot--test--settings/cloud-controller-manager" is progressing:
      observed generation outdated (0/1)'
    reason: DeploymentProgressing
    status: "True"
    type: ResourcesProgressing
  - lastTransitionTime: "2026-12-25T21:58:50Z"
    lastUpdateTime: "2026-12-25T21:58:50Z"
    message: All resources are applied.
    reason: ApplySucceeded
    status: "True"
    type: ResourcesApplied
  observedGeneration: 1
  secretsDataChecksum: 3e14c6e359257f7fa9f9556071b7dbfba9069c2de0e7655d8810a21a872bc931
---
apiVersion: resources.gardener.cloud/v1alpha1
kind: ManagedResource
metadata:
  annotations:
    azure-cloud-provider.extensions.gardener.cloud/checksum: 9574686b4eb48faa859063c544326c34160c8871bd61406686b8e165a0d8f041
    azure-cloud-provider.extensions.gardener.cloud/secret: managedresource-extension-controlplane-shoot-0a1ebf2e
    reference.resources.gardener.cloud/secret-54c1583a: managedresource-extension-controlplane-shoot-0a1ebf2e
  creationTimestamp: "2026-12-25T21:58:50Z"
  generation: 1
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  name: extension-controlplane-shoot
  namespace: shoot--test--settings
spec:
  injectLabels:
    shoot.gardener.cloud/no-cleanup: "true"
  keepObjects: false
  secretRefs:
  - name: managedresource-extension-controlplane-shoot-0a1ebf2e
---
apiVersion: resources.gardener.cloud/v1alpha1
kind: ManagedResource
metadata:
  creationTimestamp: "2026-12-25T21:58:50Z"
  generation: 1
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  name: extension-controlplane-shoot-webhooks
  namespace: shoot--test--settings
spec:
  secretRefs: []
---
apiVersion: v1
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T21:58:50Z"
  labels:
    checksum-of-config: "15222774147529622073"
    checksum-of-signing-ca: 66160bdc3dc50d2592262f3028ef4ad119d406a7aab2972d08668388795a20e
    issued-at-time: "1798235870"
    last-rotation-initiation-time: ""
    managed-by: secrets-manager
    manager-identity: provider-azure-controlplane
    name: cloud-controller-manager-server
    valid-until-time: "2113855130"
  name: cloud-controller-manager-server-8decd72b
  namespace: shoot--test--settings
type: kubernetes.io/tls
---
apiVersion: v1
data:
  clientID: MDAwMDAwMDAtMDAwMC0wMDAwLTAwMDAtMDAwMDAwMDAwMDAx
  clientSecret: bWFkZS11cC1jbGllbnQtc2VjcmV0
  subscriptionID: MDAwMDAwMDAtMDAwMC0wMDAwLTAwMDAtMDAwMDAwMDAwMDAz
  tenantID: MDAwMDAwMDAtMDAwMC0wMDAwLTAwMDAtMDAwMDAwMDAwMDAy
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T21:55:55Z"
  name: cloudprovider
  namespace: shoot--test--settings
type: Opaque
---
apiVersion: v1
data:
  data.yaml.br: orgBAFBVVVX93/NyMmCoBKgCUDN3z6iI8FSAOERGRFYGQLp7QLhnQSWEOQSoqYq7a7qZqpWKqEd4GhhVVVXV//USh8NNREwOrkcL84NF3JaLuZ3MbmpgIWbqZhBuAA4Qx7jEIeJgEBAQhwiABSD8GB4GdrC4KcTJ4hqnuFwMIuISl4tBXAPiconjMS6HY1BVVVX9Q0CER4SeHMBNVVmEZVFR+TeUZflhwNEHB401pZO3dGttzEGgYHr/LyX2MUDjNINCR2KcEQM9IJiOoGHbmF0ZoqOyM8HsKZVvPrj4xlAIpiPujSVoHHNDJZ9ZqMOoYLLELuYga0on1Z/cxCMF6J1pmcYPHN/yrs0slJ5jS/8jOjXGVibLISb/24iPoTrOufJxQv11RoWUW2LolwEnSg1Dv2BPAoXWs0DhzYg9QCH3zghBoZ+cbKkF/6SYe9w6bBUScczJihyIEB0xtqMSXhr8I05YjGTGdtw66K/+4oPzYe+nOOfmF1kZxKRynUYFpeE+c6K0bxVSbOmZdtCDi+Y2x4NiI31CagpQqRx9uloMO79fmB6uLNlhkfKYG7IyiY7ZYk9BqsRoGkMdiqKmFtbQRT22aqhF8cYt09NsWVk/PMw1dPFSh6IoiuGjXxQ1GYSFfIhRBq4T+kgNjUoURQ2mdFr68jUOIj3rycT0vmIS8WHPlRBL5YNQCqat6N10fUuVjZ0K+GuiJH7nrREqg+nKWXbKmsomqQFR4wP8TraC6q+R2TQ3swEMaSyKGhKPFL76FglTBRjcbhuD0LsMQue/pc8N0Ax73uH8qPFhceR4eU6JgpQaJbZ6zPeV7w11Mayp7tdu+p4rxJyZrim0pqGWXzcw59L0vbiRPI4K3JOFHsDUkpWYoAd0Ruzh+0sT6vrWCMmRhpVKLapgQohSgAB6tz2QPXLuJif4+13M5/PGNs3n+bVtprvZxXw2N1ez68upu7w2l1PnyFxefb5y9PduPr+eXlzu3NWOrp2ZTc3M7eCD4BTb3N0IIhB2oSuNtcQMhT7FX2SFnMP4+nAHUDr+wvQhzKlZO16ok7R9pHNEecMpvZHD/AXG7TgqrZALsxSjlMfcpIAXSTjNkeBFvmGoW4gOoPfep2C0r8nG4Bj64mo6FQSnWsM4bsdxq47hzPhASTfxM3ikNxR8Z/YEjc6mqvM2RY47qWzsJpE51u+TAgnxxPzOiUo5+/VpVl3Mqtkn9/4Ah95CwcauM8FBv+Dj3Wq5uX1cPjy/rm+X919W/70uVj+Wm9en1eNy87GuJScqeicolAvdwXR088efy9X9w+vydvHw1/Jjb8ZLmWIW4htJGfNsCqZpqXTUJ7JGyJUNiSkl9rGN+3N5DsSXf7q5+CxCvOQNZU7KQ3WNvQpbBQonrzPpp0HhZNpMX1PsoAfsPLXu3odn9RTKLu7JViE6WpqOMAZUdkn6gET/Z2L51m2foTGbdvVrXRfTGRqX04U/VHiYzlnEHCQT2AAbKCQybhXaM7SkTAoNK/E5ONm9OW6zxfYpt+1TbL09Q+Nxt4zylIipF0oy2Zy8nO/K8i70gLSYrvoyoqccbvkHU7Kyt8ZyU9z+2HxbPT9uftb1+ud687CAwiGyPKVIAPihP86G6GhdJUWOpiofJ5Gh1UIHlz1PpNSQb07yLo+mHfltXJK8xXT83ebHFCS2VAMwoEHsKRlHxPDw7lnC5PfJNxrhXWuYNeHFhEYPt8mLt6aFQuTKRXz3MI5jz/9ia0lGaH+GHkaFRCfPPoZvniWm83ffeYH+NCo07J4ebmW7Ze4aSmt7IJdbctBThTB/cuGZx3U6Yp/Ioe57JuPO0NNx/AA=
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T21:58:50Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/garbage-collectable-reference: "true"
  name: managedresource-extension-azure-cloud-provider-windows-9f0a21dc
  namespace: shoot--test--settings
type: Opaque
---
apiVersion: v1
data:
  data.yaml.br: gv4AAFBVVVX93+NyCtCzW5S6WXgAuAPUwcN8CbVw9yg3d1MzU/CLbmGu7qpqVqZq5m4e4ANwMBZEYpIY4E6bzDkIgpc/cFVWgBk4SN5KD0aANgrL1qnaghnox2AEjPRUUE/B7A9YaiSYAa7rTgRNW/dKyDbgtf1VVQBDCem7eAcjbVOvayiXYAbcua59EHjpfBA46b2ylQMjoCmT2oHZH2ilq7uWS/dW0VZIK9s3s8TWPxVtGa1kwGutJfeUaRm08le20ho+8L7tJHg+R0AZ02miD5j5tpMjYNGCjSXMYkG9xSGYAXmrKxQnkOSTM7NpQmL0gWJ02y7mYskxlJa8OSozySs3AFaM1GZurPLGQ+TJo4yShn+lDQsnxgS39Z/OZZ4u2Fpr67PcUhkvyo8k3w2k2KsfNVcsX13JYTzm8fiiTRTvPQ/xhRsMkbp9o3iuyvDei1yfdLnHDc6ueI+zZHvIdovjcorTGLlYzStk7n0ZriDNpx261BWyQvMo1aJIer7OrCfMAyl2vSiSC8nEwCJ80z6udjULp3BzGENS7ODmMH6QIoU0n1g+mCNKbNKLItV4vVJsjX/KfKz1j2bRc+M119OBRRgSPIVlnjhy0LfEd7qM8ECLdJJGSS+KT9CIzR2MccSipCVF8nAe6YlHWDGD4dGsPDmgDxQnD7qe9iKGXqzxQ8TQ8xBDsdYdibaememVFO7VXIWwMP0iy7Fwdd2blSvzyYUUyZFGmfsIFo/SMzPpmZu99l4uZDid8LU2SeTC1tMxWX0OLCINWeNhb1YXGk4NUegDfaWDyDPn1hRndo5F+Jp9Jb0w+kqKJC7zXctCYjKDITda8wF9oEWpT2DS4nxj4UQz6x3Z5X1zMU9Zl37hoSzShoXv6kfNx/ZQBl2bRnylmiv0gRZLcwTmUBapPq61p/6AF/qE3GJt/KptZlaQZPeG5Rpm+POILnW1Pc4BrdJY5LvWP7P7+3ahn+5pttoV3Gjofdj1YnmztiDvLb7QEEMcJY1w9zX3vl3Mv3/39b/gOQJ+aCSYgZ+G/t9J8HwJ4vsrcW1/VbWlDRm0a8eklj6gvAWNPkBvwjNgLJ3yQHBU/p3s6+sJeGmp9UicwOz1BKDAdIGEUFBJeAIj3YtZrmOOt6rxqrYGAR95iFIRayUtwTbGKQ2EhBgNo5HgEIsQVeGdkyxd/pd9blAcb36yhXax2zm5pZZWUiAhrVd+WN69tE7V9gRmr2Eq4Vp7qJ07pyqLS0ELU4iFAtMFEkJBk95NqzeyzlPL5dY1CjOdrif7PFnwfL4A
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T21:58:50Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/garbage-collectable-reference: "true"
  name: managedresource-extension-controlplane-configuration-seed-67ee829b
  namespace: shoot--test--settings
type: Opaque
---
apiVersion: v1
data:
  data.yaml.br: ws8DAFBVVVX93/NychDoQ2a1qS+xZZQC+MHLIyAjAWJxiIjMhoYIbwN1VTF3LVdT0RIR9UhPb6Oqqqr6P9zzmgCZx0PeTnk4i6jaQdXDDxYBeTBPyIO55cUt8mLhEYclU1RN1MIywDMBMvKQGQl5SoA8bIcMhzgkJETkRdPDDxYAAZBglnlYTpmXW17SARLilHnIgDwkJOQl73nJw80TIE+HhKSqqqr6hwxwT4dMyLiEm4nKriKs4qf8fRhjPp1gH3MACzdYEh17zAoNuBJ/IkukDBZcKTI5zKCBHtUFpw7sCbLrESz4RDX8rwMqmVJCNr3LbosMDdV7KMV5BAuyI1JjFEWNEVSNeSvQQHIbTAL2BK4UsLCvG+SMigIN7OJ2Z9zBxeQ2MUU9Gk+5i9sxo1BljzLeOg6Ykcc+UQ0TPRbFApW2GxpgSqisf2jA5UzqNFJWZycZO2TMHoUdJOgZ1Uxn11+nnfdW7pDzHkWMF3jVGgFLL6+68wu8MmBVYTrEgOyKp89Mz3DqLsIF59e7vvoazs59AAtbzMjRG6U9ZrOvG/xTHM9LuunF1yle/alpjuX1jSAfkM11QB++nm1gGBqQgt7hP+aSoncCdtaAYEKvxGBP0Dv1u/sccYuub2hAsS/JKXKlKcxPPpu1UhZKOYoluYzQQO9iVswue3TP98go6ljBgnJFaCCjfhDvY96Sf1ZKJmQBCy4l+sDw6i91k6I3dLzFvMiFSsFOjCsxMlurL+bi4pybtJrn3b84+2bMgVLtUcC+1WKiDduZowvT3+gVA9gT6AmcUDla27m2dqNiv3LzHo/ih4EGitPd9QcN62FopBSSAFaRoBWRhpfODuvhn5SALvxwj6yxi94pQqMHvtOP9CwFcuMQCMGFthRzkmNbQjLS4F6F6o1IggZ2JLoydeZkcjpB9RMKrQ0vuolcN5/8+MRLRqfIcHvLPhpNwrRb9nFCVRzjXfHOKFdR7pTUXcREVdjIzjEa76LIsiKuwpM1p5hwhYbrpqynLmbkJBM6PLz7XRnT8tv0botgofc87qNnEup07KmfkMiknVzBhFs9e5iNz2fjGTTgqe9dDmDfTPqIEnmXJpuYJwxeERowxqVE3imaTAGNj4Fl3rkkSEEWJjL/o1Glkyl8VTFVRcPoKfuYYjn3mYIcKcxnU6HDZTJz1dwkehMzWc2DTS0HArnQcmV+7Cl3XJ5VRZFNdj3O60EORAQ7sr4yY9YduVf0aOSYvcxnJDd1cetoMGxO5q23bIrX6vnk4HjCNRfiDWVSny/siHRS+8ji0uQtsF3pqu4wa/ReIxTTI+XfJI6/H+eqoEdrOO+pZjWeMWDW6JLzswldQDagjPi0WtBXRlOIdT6bnl1e34k0yd5LTRcTatpJcRN9mokyfUH+GOSJJhl7VjaHdeF4cIpmj0duJ/d4/CXxseyQjdSoKPPX+5f2dnlzd9s+vyza/3x/vWsXty/t7Oy6/bZ8aF/uFmeXVw3libPLq+Pn1xccBpwVyHfT7fLmlccinzaP56e/vFss7xZn03b1dP/f2fn0kpF9BSUd7Pk3ODM6zC9+lrt1fx8Dz2fT6fjPq/F0PJ3MtmHDDp1WRrN1ijJfpLRIZedK0dbrBgqxltjH9qgcvUAJzqyIFWxSAVA5UMlTAguvyxUM6wZAFcLN3j8VRd8v96WChdm0P6F6euIjWLi6eIBMCJXu8EA1K0F2xEAmuQDSNXDhKacjWOWKDfRUc/u5ETDZjGXodJi+ZdOznAW77ghDEJLLCixKppMsdkk3BBCw4sbyliJpNUEmbhwkRMnjQvGFO6tgDeXHxhx8xkzwUTmsG0jxgBlFVkybM2i6Uy3f8KGELyt26JLufsNWCbZBLH6H6v28d6+vqxcYGog5anTpBpM7vqCnHATs7LIBjT1S1evYycnfptMGOhdTZXzdMcqOUgB7NoCZmqua0opS9Eew8L17JF0xyjAIav7yqMclZcVf6sfeFTeS0XFLvnFgKmDfYHF/D+uhAa55IT8EGezV5eX52dX7fGOq5bn4kfIzkboXjqAVK46HmHCLt+Jd6oIh2HoCoC12VSkM+qWF6cVDvR4EkDbTQOFIiifJiWBwuUl9Ro6i2Jvz6bROvANRdorbI9jT0ADjIUqkfBdFiY/3sY/qrclEnVYBexqGT2Z2doRXFG6icC0aKf9VwxaHaKo4+M/7djvM05PllA1g5nv360ce4oUJpzyzNaf92OOKwu0heo2UE3CiRfpwR1mkRB/g9zMQvIwU/RjAThtAh/qOK1w+XUCJjCHCX+XcO+yKgoCdBrHGT2SN3qUVhUVVEu9mh+Z3y909ZGPejvfXMo4U0rs3h+LCSsMyTh1vUZ+xA6uzOax1kWs3RZdx7sVDA7UEp+j+1ulakwcKCBa+51VyHp/4Gf2RiTRiso728CRFH+cJwR2x/QZ3ByEBBeDGXHgWc17AvvX0y9ZEI366VFHAwjMQgPp8naGRnP4BDfQWRU9dNySgWWVNBFFSrD4rNM4iKg4xXtNta5+/Oc/+9u2YeuNSMuLZFTTZpeQUmXxgMEgthrfTezuaeX+23zGZ9x3sO7wuV+8wrLe4zFSxnoAsgvLkl8BztlaHilAAuMGwngOvgYsEaM1+X4GFRxrYilFAe3nXSAg/JHLhL5dc9sgJwngO/UA5Km0s3d/yxLwde2IkmQaw0gfzgmdCoUm0R2HqUXdYZYkZnkWYQ6GIgTEANEQB1kh3qkWU7nH0zygEBMKEEPJKtgTfG7Rtdj22LcDzF9riL7Dwv8+Moq1PEbO2OP0lWyV16f+FyaNI27tfbRfkWgUVzG0X5Mu/oAHXELJgYY9YUNR6rIuU96i27VFdmxut9kSr2jX3tJ/H//7CFO7M9o6xecKGSkZPv9ZYiREl8bQy966FZiAJHzZ0kiwRNuAkxBRdj6zvwpjh1Ah82cfyEzl2qHLdIe2noPsGiVR6YW9P7fbKsv/mc034K90y1ZIXQgeW9O6Ya/Ic/JyxbydwKTJLYZmohuUq/fDo3dBHBuDwNWOw4DaCWT/XcvqbNvN3UV/2HYbRfD6afYEGOmKwMLvsrRJZylUXIPexA2bAgucITUgBCwU/n4kPUSIG18ePbfKawsKA4jmWJO+He3JhtClxC2TkchiNyhqOMo0S5S3yqKOU6GOkOxxVUNUQv61HCigj6kYBEyqGUe/8LmaUkag7jqEBqX3vjt639Ugj855vFGXENeeYt2MYhvWwHoZP
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T21:58:50Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/garbage-collectable-reference: "true"
  name: managedresource-extension-controlplane-seed-f0cc2977
  namespace: shoot--test--settings
type: Opaque
---
apiVersion: v1
data:
  data.yaml.br: gvoDAFBVVVX93/NyMhCoQxWAmsVWWZCgAHmIjIhaACKiHMIj6xLgUCCuKm6u5WoqWiKiFmHpYFRVVVX/h/tBRcwObjcP8JN7XDwiLnG0WA7m4aAqIq7qHuEQBz8GBIBHOATEPRwcAgL8agBxcQiIg0FAHPwYERCX8wZxCLjH7ayhcYmjR1xOcQ2Iwz3ulzjfg6qqqurfHSIAAhzcI+LgtsjCwsKi5v9y7vv+0xlOqUTwcJebGskLZwIHWNM/JJq4gAfZYxiw2ZEl/UBLXIbTFx0SX8xX4GAiw4iG4M9QcCLwQB9GRRMXHUaUSIVkCJlb9PijCfUhc4t9FZ5TJPEhc4t94GLCOZP0ExYcScABlsKGlrgo+DMIKTcJpMOIEqmQDCFzixcnotrz/j8KBh5MGsG6OpCWScG/nWEm2Sv4N8hJDRy8o4Uj7BxgTX8It6rg3wB2DoSUmwRS8G9QOJLCbnVnmEn2auX4KcmcAj02xqSBZ5IFbNrwA1GJlVMxzeZzghAagYP6M7aDViMaeWIsP6aZiins1t36iSA/C99SiamMPClr2wz/mHSyLVzzbQjcioELvMsQyS0VnEgrBgIPp7anXhc1mmDdORDO9EIH8OcqiHGrgItFBx/d+ILeZmul0VMYaitC1W3VOWXAviHb5MTALDEVTJ7unMGZUPtwlyNZ81mzrO2qPuO0u6sAGxGGJC3DbLuKVIJ8Z5OxbEY7Jo58b+FI38OBA+Fmm9EY8ctyh4rURb5HXBifqBzpachb7TouNILqZ+MFS2pR/TACLwAlNVYX9KAU/y+Mx2bHPlKmEY2l4not0E0VPBgnsSDLGKj6HVwII2xvl7IS9YzBLdRjTUoyk/TY7EjFUjASQUbWmKCHyzskxxfUcUW4dQysO2Dh39o0ZC9ucJJGdmRrGNrg67l4eLcKrTWiS6Lwj+Q6mOimFTRIduPZ/uIvyt5tZTjCI19JelpbXpv8hwaSkN6aZW1XvJ6s4UlFsBL7A754nzmcFocfT5eiBamVsBPQO1gVAET2EJ2BWRxRCcCwup4AEsizuw8H2IwnbsVcll4vVYbyB8xKsRHiYP7JMNmui5AFHQgdY36OFTdQNELIRjLaoysdQ9ZO/yYu1NDa6BHgY43snBXYzxPCGdV1DNCNIASS6GPfI01ctsTxQ8NaFR1wzOaWdpBxT1lZRnf6oj3WamZHjqQ5zxMkWQqY+8BT5UJFel4OlQL4MyhlCsYC/gwTWjg++s1dVwdGU81odL6esJeh03qbhAIW67EZa8BMMpzanqSQEUtLsVLrlayvHG3pEDQGLoapkFBTXKrp0oQjgQehManJMtAHTjXTEHi6EMfeF+HcS/n5ari5Gq6uwUHgacIS4bMp4+AFcNBvnFxwoq8//fz89/3Dv8+3Tw+/7F5+x2T9Zytl/ZrJtTjoeyq4z9RHqkIBjWK/J8PeuHLmcemLoZ1zh/nrDewcUJkzjr1dDBzMmBv9LjyBP8MhUY6dpd6nNmhH8ADWh8JxdA+AdV11J3sGof8bqX1lQ23g4epy6oq8iWUBD58vn1ItFLBFNy3nDecUFvDw1+GZbSOkJAqTlEKTZMsdF6MPs9qIFfcpJ0se86NwBf8Gt4+PsBPiM8qtflcS8L99/nxzvRWFwXhewTOXF2YDb9LIAebM7xtJc8o00oMGzHyLRsrcuqNt+7ZvCM7lsIKHnEr7UD1T4RRgEn6ddmS1Z7J3llNAXPL5SiHwVDfCh5Q7r5gtlcDDSyuWJrqnA7Zs4K4yziTYLem3M3AluVbPeHj4SGoqnfUqiR0tZlQNEhQInlFDKrMwuG5sa4JG4wL+vDoQmpMmLn8mNZblMU3JwF+vDqbOtP4MoYlQsec27Um24UixZYrgLx2U7fufkupjlJE0CcWzxnwhjAv4S2XGmUK+RJKsiv5U9BZqT6OQ6gtULdKuBCYQa5JRLaUVww5CE8VF/daksbCQUvVycMjKSBokVVL+fnBbutsfTajbGpaIErtHxth9w4wlkHQVVUk7brbnVmL3erfpTPBwSKHjkpfu/Zgydcm6I2qHnbRM3YGlsyNaV4WNA+ehez0m7bYkcwrUVeE5RdLOjtRJy9RhiV0mjNoZd4W7ynGAdXUgsrXKMvYR96bYpmkBB24y4OH1bgPu6PPAX13f/OrAUEayzdb5def4vvTIGDPtBK515L399+eVILPT4k03GYr7J/X9/jaT3+9v
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T21:58:50Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/garbage-collectable-reference: "true"
  name: managedresource-extension-controlplane-shoot-0a1ebf2e
  namespace: shoot--test--settings
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    serviceaccount.resources.gardener.cloud/name: cloud-controller-manager
    serviceaccount.resources.gardener.cloud/namespace: kube-system
  creationTimestamp: "2026-12-25T21:58:50Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/class: shoot
    resources.gardener.cloud/purpose: token-requestor
  name: shoot-access-cloud-controller-manager
  namespace: shoot--test--settings
type: Opaque
