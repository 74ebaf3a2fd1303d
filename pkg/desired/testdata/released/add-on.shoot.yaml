apiVersion: extensions.gardener.cloud/v1alpha1
kind: Cluster
metadata:
  annotations:
    generic-token-kubeconfig.secret.gardener.cloud/name: generic-token-kubeconfig
  creationTimestamp: "2026-12-25T21:58:35Z"
  generation: 1
  name: shoot--test--add-on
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
      name: add-on
      namespace: garden-test
    spec:
      extensions:
      - providerConfig:
          apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1
          cloudNodeManager:
            windows:
              mode: Service
          kind: ShootConfig
        type: azure-cloud-provider
      kubernetes:
        version: 1.36.1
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
        url: https://api.add-on.test.example.com
      - name: internal
        url: https://api.add-on.test.internal.example.com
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
      technicalID: shoot--test--add-on
      uid: ""
---
apiVersion: extensions.gardener.cloud/v1alpha1
kind: Extension
metadata:
  annotations:
    gardener.cloud/timestamp: "2026-12-25T21:55:58.348761251Z"
  creationTimestamp: "2026-12-25T21:55:58Z"
  finalizers:
  - extensions.gardener.cloud/azure-cloud-provider
  generation: 1
  name: azure-cloud-provider
  namespace: shoot--test--add-on
spec:
  providerConfig:
    apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1
    cloudNodeManager:
      windows:
        mode: Service
    kind: ShootConfig
  type: azure-cloud-provider
status:
  lastOperation:
    description: Successfully reconciled Extension
    lastUpdateTime: "2026-12-25T21:58:36Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 1
  providerStatus:
    apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1
    images:
      cloud-node-manager-windows:
        image: mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-node-manager:v1.36.4-windows-hpc-1
        reason: built-in entry for >= 1.36, < 1.38
    kind: Status
    kubernetes: 1.36.1
    windowsMode: Service
---
apiVersion: resources.gardener.cloud/v1alpha1
kind: ManagedResource
metadata:
  annotations:
    azure-cloud-provider.extensions.gardener.cloud/checksum: fcebabe7ae3cc3484025e2b309edd1194a4ec3825065321cd0121b45ef954c80
    azure-cloud-provider.extensions.gardener.cloud/retiring-service: "false"
    azure-cloud-provider.extensions.gardener.cloud/secret: managedresource-extension-azure-cloud-provider-windows-72b58a4b
    azure-cloud-provider.extensions.gardener.cloud/windows-mode: Service
    reference.resources.gardener.cloud/secret-367cc6c3: managedresource-extension-azure-cloud-provider-windows-72b58a4b
  creationTimestamp: "2026-12-25T21:58:36Z"
  finalizers:
  - resources.gardener.cloud/gardener-resource-manager
  generation: 1
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  name: extension-azure-cloud-provider-windows
  namespace: shoot--test--add-on
spec:
  injectLabels:
    shoot.gardener.cloud/no-cleanup: "true"
  keepObjects: false
  secretRefs:
  - name: managedresource-extension-azure-cloud-provider-windows-72b58a4b
status:
  conditions:
  - lastTransitionTime: "2026-12-25T21:58:38Z"
    lastUpdateTime: "2026-12-25T21:58:38Z"
    message: All resources are healthy.
    reason: ResourcesHealthy
    status: "True"
    type: ResourcesHealthy
  - lastTransitionTime: "2026-12-25T21:58:38Z"
    lastUpdateTime: "2026-12-25T21:58:38Z"
    message: All resources have been fully rolled out.
    reason: ResourcesRolledOut
    status: "False"
    type: ResourcesProgressing
  - lastTransitionTime: "2026-12-25T21:58:38Z"
    lastUpdateTime: "2026-12-25T21:58:38Z"
    message: All resources are applied.
    reason: ApplySucceeded
    status: "True"
    type: ResourcesApplied
  observedGeneration: 1
  secretsDataChecksum: 80cefa14124001ce351393af28ed813c24cfbc6aefbe659f8601ac829c255d70
---
apiVersion: v1
data:
  data.yaml.br: QmECAFBVVVX93+Ny0uJTFYCaWUZWQUKBAgQEREVEFhRAVWRCZFRc3OwgpipurulmqpYqoh7h6WBUVVVV/4dLHK43FdE4WLj7wWM5hPlJjwYRl/A4hTmYiqqYqAVEwAoBAXEN98MpwMEPl7AIiEvcLCAOF7+c42KHW1wCIPwQlzhd1OPkt2NAUFVVVf1DAAQsZuARBw9zVREWFmZx9/feNM3VBceYAhzuc9rH6T9aYUFrfOUiMSc4nK5hsbBSICW4CxItDAc/5xqalAM3CyWauDRvMYX8Jo1wOUXPsEi0sKzkGQ7HOnIjZ1FesFmEkEcL+1xC+10yjl567HNZSEE06OGubY8lB+7henzj8PketkdcaHrkB1l8aZfoS5a819bnpcsi3eljd6wjl8TK0tHPWrhBXnCn6/b3T+0fFWSH1TfXSfL8zr4qjXMmz/605Xc4z1GZpIfb9WhiVQXuFzbNG0VtSq7KcqOlco9hw7ZdNWLsc565B9/oMpJvqeohl/iTNObUHv+UNuauO0D4LJrCFLj0qHGpMwvc7oITl1HgdphYMUDM/i65rtfrMFgUllyL39KHF9OdhVZ5ePBEyxImQCRtEoZt4Oa/8FdMIaaJomGp43f2eiBUxcwOLElsiJghhUPcz4lLObBgGyxKnvmZ93CXaIgBJYSxZWp1KnHoG/vCWotFtjSlezRxUlBeKg9aUEpZC9qQeQCKqZN2ohI4cWlTLF4Xp5QLw0FLZWybhZ5XhsOXlX5URhVIBr3xOBQXy77mI6cPZpGhrJRII2T/gPYlvQmR83uftFTPqWbZH3/nfa7JS61sFlQ1L7kmBdDaSz5ygtvTLIwU66X4eDStYIfcZ5AZ+8KkfKha16gvXVfIytKOwUDL+luWKK9ZHJ3GGCGzxW8eQBK3a3RzAZa/ZHHfHL6fqyiXkwLlEXVeXQkMmyTTE3TzOYrC4o3UH2BR10DKsFgvlvMQTMzbw2aDi22frhMlrWIfm6joXWTzFYNbdFRY7xdQML/YHGEaAUhO4yzQK80xkMY03YUlisScvuY5+jMo79KS+wpPUbRAC8r6B6/s4S5YSP3hPifRQjHpC7res4rTvDIAJaVH758f714eYfH/14d/pn54/Pfx5VGEVlHq8jVO18rchL1PFDqwOLEFAUYu4Pe1sDA0l8I/Kou2Vbj8k/a5veV3LbS77UFVD5w0+rPSvqE0bcwdPW9OtHCPoc3llebKv+6G38zNjdkFzhItPJBsRGh6ETvhEMUQPA+z0Nn4A6WJTU7z2eiBzVMObPRAaqKKeZZ7hYlixlxTMJphUZjeO7f2OZcxhsAJmy3S5Dl88cZL5pcbk+o8m75++PDx072eWdJtldBKezvTyLPsbnvUfSlLwaZHj++tHvK4qkf80465V2P8kSf5GH3ViqEUjCidxWAZO3Mwn52bpBzunxgs9hTnWtiKBYfPFGdYh1wIUYfaasWc9jFxaGhI0QZqMa0rNFeFS6KFaYCZ1HGuxDhVN65OcGw4vbzbA05B29yMuwwbzoiPfeYkK4azedpO5sD2ne/EA3jgdMawbVc=
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T21:58:36Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/garbage-collectable-reference: "true"
  name: managedresource-extension-azure-cloud-provider-windows-72b58a4b
  namespace: shoot--test--add-on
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
    serviceaccount.resources.gardener.cloud/token-renew-timestamp: "2026-12-26T07:52:11Z"
    token-requestor.resources.gardener.cloud/target-secret-name: cloud-node-manager-windows-agent
    token-requestor.resources.gardener.cloud/target-secret-namespace: kube-system
  creationTimestamp: "2026-12-25T21:58:36Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/class: shoot
    resources.gardener.cloud/purpose: token-requestor
  name: shoot-access-cloud-node-manager-windows-agent
  namespace: shoot--test--add-on
type: Opaque
