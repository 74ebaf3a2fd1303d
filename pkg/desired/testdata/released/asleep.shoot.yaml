apiVersion: extensions.gardener.cloud/v1alpha1
kind: Cluster
metadata:
  annotations:
    generic-token-kubeconfig.secret.gardener.cloud/name: generic-token-kubeconfig
  creationTimestamp: "2026-12-25T21:55:56Z"
  generation: 1
  name: shoot--test--asleep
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
      name: asleep
      namespace: garden-test
    spec:
      hibernation:
        enabled: true
      kubernetes:
        version: 1.33.5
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
        url: https://api.asleep.test.example.com
      - name: internal
        url: https://api.asleep.test.internal.example.com
      gardener:
        id: ""
        name: ""
        version: ""
      hibernated: true
      lastOperation:
        description: ""
        lastUpdateTime: null
        progress: 0
        state: Processing
        type: Reconcile
      technicalID: shoot--test--asleep
      uid: ""
---
apiVersion: extensions.gardener.cloud/v1alpha1
kind: ControlPlane
metadata:
  annotations:
    gardener.cloud/timestamp: "2026-12-25T21:58:55.139049188Z"
  creationTimestamp: "2026-12-25T21:58:55Z"
  finalizers:
  - extensions.gardener.cloud/controlplane
  generation: 1
  name: asleep
  namespace: shoot--test--asleep
spec:
  infrastructureProviderStatus:
    apiVersion: azure.provider.extensions.gardener.cloud/v1alpha1
    kind: InfrastructureStatus
    networks:
      outboundAccessType: LoadBalancer
      subnets:
      - name: shoot--test--asleep-nodes
        purpose: nodes
      vnet:
        name: shoot--test--asleep
    resourceGroup:
      name: shoot--test--asleep
    routeTables:
    - name: worker_route_table
      purpose: nodes
    securityGroups:
    - name: shoot--test--asleep-workers
      purpose: nodes
    zoned: true
  providerConfig:
    apiVersion: azure.provider.extensions.gardener.cloud/v1alpha1
    kind: ControlPlaneConfig
  region: westeurope
  secretRef:
    name: cloudprovider
    namespace: shoot--test--asleep
  type: azure
status:
  lastOperation:
    description: Successfully reconciled ControlPlane
    lastUpdateTime: "2026-12-25T21:58:58Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 1
  providerStatus:
    apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1
    images:
      cloud-controller-manager:
        image: mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-controller-manager:v1.33.16
        reason: built-in entry for 1.33.x
      cloud-node-manager:
        image: registry.example.com/azure/cloud-node-manager:v1.33.16
        reason: tag from built-in entry for 1.33.x; repository from overwrite entry
          1 for all versions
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
        image: registry.k8s.io/sig-storage/csi-provisioner:v5.3.0
        reason: built-in entry for >= 1.32, < 1.34
      csi-resizer:
        image: registry.k8s.io/sig-storage/csi-resizer:v1.14.0
        reason: built-in entry for >= 1.32, < 1.34
      csi-snapshot-controller:
        image: registry.k8s.io/sig-storage/snapshot-controller:v8.6.0
        reason: built-in entry for >= 1.32, < 1.39
      csi-snapshotter:
        image: registry.k8s.io/sig-storage/csi-snapshotter:v8.6.0
        reason: built-in entry for >= 1.32, < 1.39
    kind: Status
    kubernetes: 1.33.5
---
apiVersion: resources.gardener.cloud/v1alpha1
kind: ManagedResource
metadata:
  annotations:
    azure-cloud-provider.extensions.gardener.cloud/checksum: f3d5099d87e411630f04770b454164cc6b7253f188c83c0ad925f72cccd6fac0
    azure-cloud-provider.extensions.gardener.cloud/secret: managedresource-extension-controlplane-configuration-seed-34c03496
    reference.resources.gardener.cloud/secret-dc3b1d48: managedresource-extension-controlplane-configuration-seed-34c03496
  creationTimestamp: "2026-12-25T21:58:57Z"
  finalizers:
  - resources.gardener.cloud/gardener-resource-manager-seed
  generation: 1
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  name: extension-controlplane-configuration-seed
  namespace: shoot--test--asleep
spec:
  class: seed
  injectLabels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  keepObjects: false
  secretRefs:
  - name: managedresource-extension-controlplane-configuration-seed-34c03496
status:
  conditions:
  - lastTransitionTime: "2026-12-25T21:58:57Z"
    lastUpdateTime: "2026-12-25T21:58:57Z"
    message: All resources are healthy.
    reason: ResourcesHealthy
    status: "True"
    type: ResourcesHealthy
  - lastTransitionTime: "2026-12-25T21:58:57Z"
    lastUpdateTime: "2026-12-25T21:58:57Z"
    message: All resources have been fully rolled out.
    reason: ResourcesRolledOut
    status: "False"
    type: ResourcesProgressing
  - lastTransitionTime: "2026-12-25T21:58:57Z"
    lastUpdateTime: "2026-12-25T21:58:57Z"
    message: All resources are applied.
    reason: ApplySucceeded
    status: "True"
    type: ResourcesApplied
  observedGeneration: 1
  secretsDataChecksum: 76c45076113169179d4cafc1e1303e45be8eedace753ec2214e8310166099fc7
---
apiVersion: resources.gardener.cloud/v1alpha1
kind: ManagedResource
metadata:
  annotations:
    azure-cloud-provider.extensions.gardener.cloud/checksum: 29c59ee968e77406c1fdef03d4598e9a44ce8f7304ff89414c3419b1e8afce9e
    azure-cloud-provider.extensions.gardener.cloud/secret: managedresource-extension-controlplane-seed-1251fbc9
    reference.resources.gardener.cloud/secret-cee671f5: managedresource-extension-controlplane-seed-1251fbc9
  creationTimestamp: "2026-12-25T21:58:57Z"
  finalizers:
  - resources.gardener.cloud/gardener-resource-manager-seed
  generation: 1
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  name: extension-controlplane-seed
  namespace: shoot--test--asleep
spec:
  class: seed
  keepObjects: false
  secretRefs:
  - name: managedresource-extension-controlplane-seed-1251fbc9
status:
  conditions:
  - lastTransitionTime: "2026-12-25T21:58:57Z"
    lastUpdateTime: "2026-12-25T21:58:57Z"
    message: The health checks have not yet been executed for the current set of resources.
    reason: ChecksPending
    status: Unknown
    type: ResourcesHealthy
  - lastTransitionTime: "2026-12-25T21:58:57Z"
    lastUpdateTime: "2026-12-25T21:58:57Z"
    message: Checks have not yet been executed for the current set of resources.
    reason: ChecksPending
    status: Unknown
    type: ResourcesProgressing
  - lastTransitionTime: "2026-12-25T21:58:57Z"
    lastUpdateTime: "2026-12-25T21:58:57Z"
    message: The resources are currently being reconciled.
    reason: ApplyProgressing
    status: Progressing
    type: ResourcesApplied
---
apiVersion: resources.gardener.cloud/v1alpha1
kind: ManagedResource
metadata:
  annotations:
    azure-cloud-provider.extensions.gardener.cloud/checksum: d14b5cd73af10445f8948579bf52e5163aae5fc5482273753a6e7bf68cfa786a
    azure-cloud-provider.extensions.gardener.cloud/secret: managedresource-extension-controlplane-shoot-9b5f439d
    reference.resources.gardener.cloud/secret-f1c5ccd6: managedresource-extension-controlplane-shoot-9b5f439d
  creationTimestamp: "2026-12-25T21:58:57Z"
  generation: 1
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  name: extension-controlplane-shoot
  namespace: shoot--test--asleep
spec:
  injectLabels:
    shoot.gardener.cloud/no-cleanup: "true"
  keepObjects: false
  secretRefs:
  - name: managedresource-extension-controlplane-shoot-9b5f439d
---
apiVersion: resources.gardener.cloud/v1alpha1
kind: ManagedResource
metadata:
  annotations:
    azure-cloud-provider.extensions.gardener.cloud/checksum: 54705905005bad311cb9ad925613f220d0b4a92b2c98993dfc00855895391173
    azure-cloud-provider.extensions.gardener.cloud/secret: managedresource-extension-controlplane-shoot-crds-aa8c82ca
    reference.resources.gardener.cloud/secret-d9104515: managedresource-extension-controlplane-shoot-crds-aa8c82ca
  creationTimestamp: "2026-12-25T21:58:57Z"
  generation: 1
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  name: extension-controlplane-shoot-crds
  namespace: shoot--test--asleep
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
  creationTimestamp: "2026-12-25T21:58:58Z"
  generation: 1
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  name: extension-controlplane-shoot-webhooks
  namespace: shoot--test--asleep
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
  creationTimestamp: "2026-12-25T21:58:58Z"
  generation: 1
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  name: extension-controlplane-storageclasses
  namespace: shoot--test--asleep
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
  creationTimestamp: "2026-12-25T21:58:57Z"
  labels:
    checksum-of-config: "4709285432030896813"
    checksum-of-signing-ca: 102ca1e32b1ce19264bb99b445429d13121630e6dc113678852b734810f0438
    issued-at-time: "1798235876"
    last-rotation-initiation-time: ""
    managed-by: secrets-manager
    manager-identity: provider-azure-controlplane
    name: cloud-controller-manager-server
    valid-until-time: "2113855136"
  name: cloud-controller-manager-server-d69825dd
  namespace: shoot--test--asleep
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
  creationTimestamp: "2026-12-25T21:55:56Z"
  name: cloudprovider
  namespace: shoot--test--asleep
type: Opaque
---
apiVersion: v1
data:
  data.yaml.br: 4rsAAFBVVVX93/Ny1LNblKp5eACY3yws3CxMwxdwczc1M72t7qbuqmZWZmrmbh4QA3AwFkRikhjgTpvM2fO8f7/grhsJ1uCkRK8cWADWaaL6QbcNWIMJgQWwyjHJHAPrX9Awq8AaCNOO0uv6dtJS9Z5om4u+eqt3KC4CBWChbeocOiYUWIOhblvneU4NzvPYYJTqwAIYxpUZwPoX9Gpox16o4e3Keqka1b+ZI7b+u7Kes6vyRGuMEo5xo7xeXVSvGoMH3vWjAn9/C6CtHTXRB6xdP6oFsGTBxhJmqaDe4hCsgXq01zTCkBarmjcZplH6kUbpY/cViiVHUFry9qzMJKfcAFhxqrehscobL1ngV7XEnfjOOu6vjAlu5z/VVZF98cQY67PcRhsvys+02M+0POqDDjUv4js9ISQidNMmio9O+OQmLIGpfvykUagr/znJQp90eSQdye/kSHK8O+X7r/MmIFmUDpEOr6l9TpUfQ1YEY3prr2kjjVhmRpZ4EkluPWGeabmfZIlvNJczX5KH9tG/b7kfwO0JQVru4faEauE/DS1DfRssviSQkqyu7NOcbezoKf1II7zkS9zTEl+EDZBMyEUmsebmDMqLFnskrIEKMFD/5PFiSTDJCDqZkJeMoKvK/UAL8tiWchLWGdG4k6LnJQs80jI7VAUy1q294za40xJya59bAs0tzLlHFU+Cmm5wzZN4rHwy575D5tUXVsXqXpX4rr0fkhblqvw02ghxh3GZHYUNfFZkRtxxXfluorbSB/0JRUOMtTa93XgSIBp/znxJO5qQ+WjjG/MDSw028ht3tNzpgw59faqGd/IukmCkxQqmt/a6O70j/RzIkLDekFXtT/ZQBtEfVmaQlqk+6PBpjsDlNoY0f3a8MNbjRvIbI2r8qrXBtUzIjhWok3F8zOf0I/3aPADNjw25MZ+Yx+5351C/wOXk80yWuJNJbh9Wu4usLVwbjCrfGRnLmZWZMWckRw38AX8L4OZOgTU4dOz/UYG/fw==
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T21:58:57Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/garbage-collectable-reference: "true"
  name: managedresource-extension-controlplane-configuration-seed-34c03496
  namespace: shoot--test--asleep
type: Opaque
---
apiVersion: v1
data:
  data.yaml.br: AgMOAFBVVVX93+tychDoQ1W1qbubh7tnhAHYwcsjOiMBIiIdIqKyoTsi2kFdVcxdytVUtUREPcIz2qiqqqr+D/e6FkDVsS7HgntCQZ3qdCioYxxFVO1gFuEHz4Q6uGfVwd2rDuFZF4+MOkREJpuoqJpFpHtUVRZAVUZBnupWlVUJmVEJCQWVWXWxjIyDJ0Ae0qPqkFB1qTodKhIK8lR1qIA6LFCXutelDjdz8wqoCAeow72grnXMax3ux6Kqqqr698hwr8wqSHcHSFdTFREVlU1FFKqgfj+MMb98wpGihwauMYd07jEqVGAz/UAWShEasDnL5FRDBT2q9VYtNJ8QbY/QgAup+P/rgKGcQkA2vY12jwxVr/8HS7YOoQE5pKTGKIoaYyUgZqgg2B0GgeYTbM7QwLHskCMqClRwoP3B2JOlYHcUSM/GpdjRfswoqbBDGe8te4zIYxdS8RM9Z4QGXIrKKQRkqIBTQFKLhwpsjEmtUorkXE/GDhmjQ2S3E3SMaqb15Zdp59wcr5N1DkWMQ7heFYK7vFx+8bML56GBPUZkckbTEaM5lh06boSDedrVbn6JX67ce0XmdCKPzNpPnlnMp65z9RXkx7nlspsv57Vj5qMbQT4hG7+8upwtvIdhqEAyOob/MudAzgo00woEAzpNDM0n9Fbd4U5GBuLVLRoqUOxzsIpQUYD1wifN1uJiLHsxBxsRKugtRcVoo0P2/BwZRS0rNKBcECqIqO+JjxT33b9TmoyPAg3YENI7+p8n57IL5Ew/3WDdytU1iVDH2Ewrc3l12cznF9DsrHXc/QNHb7Y5pVB6FGheLDHMUc3MrTOnv9Apemg+gU6CxMShZddysE2K/ciNRzyj3wxUkK0e2i80vA1DhSWIAIgoiSrAxk3Hh7fht8XALPz6DlmpI2cVoaKDPyUP/VUEONchQsIDJZHwwiMNAQlKQR+G6oxIgAoOSXQz1bnPKXcnqG7SI1GH17gmtpsf/fyd14xWEeCVzUcyGgRoOx9p0isc4I/FWaNcRKFjV38UuyrCRg6W0Ti7iqpZtIrwZMwRJlqk9bfKrHctRWQhMzS8d/uzMIrlj9bbPUIDveNxT46TpE7HLvWTJDI5zSYeZYAJwBGbUz2+uBjXS6jApb630UPzMq1vUEjOhsmO4gTCXUIFxtgQkrOKJiaPxpFnaTsbBHvAwI60v1e0NGPyP4ZxKoqG0aXoKJBJLzIZmZJv66n042FWeuN2TniRpTluFxynTh3sQKHlxNil2EG5URFFNtH22NoEMUikWfS6woxRdfJm5NDIOTpp6y7ndLTnM03rmLTON2/M18p2crI84RJN8VllYqFfOqSkE+sHg3OTjwR2uS16wKjkeAY9yoPl75mYft6fL4IcHcE6l0pU4xg9RiUbFr83oPXIJiwDng4XdIXR5MTa1tPZ4vJKQ4NoX9d0FJDSZqDd2qMcWuEl/NsgTzTI2LGCuV9nppNVNEc8Q3v0iOffJI7yAdlIIUVpn++etjfr69ub7ePTavvvb8+329XN07aeXW6/ru+3T7er2WJZ9Xxktlg+fHE51wDQjGC4G27W1z9dINx9XTC//evb1fp2NZtuN9/v/lNfTBeA5BHYtb/Hv4iZjVM7+7PV1Z/Qkee2nk7HV8vxdDyd1DW8VZATqw390B6VyQnY2J5NYoVGZigSua0mlwI08LzewPBWQdTE8eT83wVFPy91uUAD9bTfgBb0ic/QwHJ+HxNxLPQ296lEIkDg+zKyQzHbDqz/HsMZGuWCFfSpRP/yZsBE1/Lgylg688YpeSP2FfgUIu5uzauxiF641PY6hQCiET+QbykSRkPo4QfBxiAuKBhA+IOKxiA8dVChB6yMLoYObxUEOmFEkQ2n3Saze1DNXwNAG58sO6ANevgJqhKpQUvcAcn79d4+P2+eYKiAIinZcI3Bnp/QpegFmnpRgVKPqWg7u2n4Z6fTCjpLoTA+HxjlkIKHZjZEKyNuSgibFMidoYFv3UPSDaPkesikLyU9r1NU/CC/6WzOuSSkkp/bc8rQvMDq7g7ehgq4xJX8KcjQLBeLi1nru3zlVPJj8UOKjykpe2mPOWTDdKKAe7wRZ4OTq0MTs1BU1rJF0zIkTx4qWd3j50if+/ZUkJkS4Z1gRYJsq6RFRs6i2JuL6dROfAWibBX3Z2g+hwoYTySU4i2JJj7fUU/Krd2JWi0Czecw/GJSY3t4k/w1CZeslOIfxe8xRxZnBo/b02+vjhvHkuVXTvT248+Yo1seEJq6ghKFftvzJvmbEzmlFMVvV6vwbs+yCiG9A9efBc9j7lFHnxEyoV9yC5Wan86jEKNv4Efe1m52k7xAM13CEX4gKzkbNsmviiZxNjWYfs7aq/dZivvx8VLGlBb0fZpTtrCouCjbqeU96iN20FCczsP6YJUnkuRM7alDBSV7q8j82c+2ndwnj9DAt7gJ1uF3fkS3HwInDOPQf3cCOUoWRFeM6vVvtzgmDKALx/wjmhcEmhd/vuqt0xY/bCgo0MBjEEC2+XWGCnP3d6ign1Hje9dlAFCmRDEw5kTkWdBVNquiXuFMVVZOrXmn9W7ZceqNDcGIY5vRyFYsm8POO3oTo7Xg5fPVEc29Pmqv0VjhKzSv8LzevMLwpt5WTs14CK9qfXxnf5hITnJyTAiGfmcZ3lK8GbDIRKO93zbQwEPKxZpdfm19NSUOxRCS9X/YYKNDFg/FY9P3KZImtUr6SwUU92OXGJNs9FXCw1Khm0JAEbpJ5tSjHrDIgPTiLMLoc6LYl9mPCxTFGN2DahaS55ncIyJpUtyPZamyzqDoBbbbaHvcbiEs/1R7/IAG/vcro+jWBcKo2/j8M241qQ3/z5wcimx7+7HtvLQNSRnjtvPy2z+gAusKWtDA0QoSfIEWi+9S222PareSMbvdqMbbMe/Y/jr+529A6crR3gJOb5zJiuGmVlwpk3sETsfm2muhyjRSFaEZZB1ZU3zEsUTbIeunOsUwagt8OlL+gUxdNLnmIPQl8LuRGOWewMuCXdvM7B/ysQT86u45lSwVhgIV7vaYS+Ab/bmnefkEG9bl5bAOqfj1qOT+Pn+d3iMEDD9kDA3YnWDUX0v+/Cvt2ldU3+8rDKO2HdW/QQVdYmigXvSzMjKqJZcC7YdO2AMNOKaQBIxXXbDs0jqRUOSdnKsxLoew0KM4piziJ8Ndsn60M28LZGSjH+W/djiKaRRS3COPuhRCeh/pAUfWM646f1kPyaOMUjfyGFDRj3rrDhRRRqL2PIYKpPS93XCf10MaTW8PjkhGXGKkuB/DMLwNb9KYjmnSkmgjFrfg9Toh45m20ID5InqSIwgda9q5TkjFJKAOXgcq5vTMr2a2cyUnpsaYlmInZCTaLIekKgaB4M5wscTa1bPFVWpVrTv8eqY4m119wSsdowOhqMCy2zV6t7ty3eUXRlxMRqGfjJ0h4nTurJ0R0R2hFO22NXEBy90eghuqvM3ApKkIsG1dG0NOaUyF1ap5JsCh/RFqzVloDkKs/3LOkgKBTIvDI0lyR1TjiaEC7LOerykGhH6wSv0bgZhO+TSAmnIRKdEF+LhJPg8AZKxp1rPKmCGQK2IiYgAJN3lxAG1Odb2QVhENUQIYuMlr7oL9rq63QK6IiYgBJNzkxQGwidU1eyBVxEKEAAJuMjM3icS+7GGOyKoEPL7RNk7oCMcST3I0TujExpL5eA4VWE5fPAfGZGPurC2RPprJZOKEJk5oLMkdS6hHT21JFbjCte3QNcbc5GME9p4Ym8n8naWtp9ML174rLNrOptNSLWfrX/0TOMg5u/O4upxWajdgPAH5Yqv//vl4s10/3lzfPDx/W91t//Xt7gYqONlQsC4HPBVqjUILnwvh9FAkmEI12GSNr3QDi+k9QQn4jM6tDgLlPjW9eVCutCNOQ9nghDrDaqEUuvyanrIsROUVgRJlJBh9DVXJI0zX4+L+ZCwGsrVDYHzNav0a2X0a1T+FcU+ifK703DOhvRFNbPc4GXn55rQYX4yn+k7O6YN4zyjS6jqswXjpuHhm50VKsf1bulgzSZS4hcZF01VgrQo6tFoYzd6eoLlUyimk/RmqkYLjbT07KMbqSNBvYDJjRx9tPqVV5QzNnRnjsbMlqOlEzxlb/ND5tQX4oWxNYWrObGsB8wpRJqdGSRocLMYTmmei1CgupdXkQ0FKkwq6QrzssAdizWk+rme/UR/M45bviY/IRg+M1ku78MHjKq52rar/JUXIId448t9Uc7ocL5+WBauMlT6T/PIX1gO5vFlSeX0rXl5xTxNCVs2oB1LNqR7X85e1qosONvqAccVWFIugQebEZ9v95fRALm5mlapfRu02oW7yw2D3EVU7kO5XTXOajesrYfVfvkx9YSm5yOcMJowjiuodaqSxUcpG8BlBC665IX+ecRVsAjuEqFuysj51eOXJJLm0P3YHESNCTVqLnqU5egi4hA0gwCsfQgzhAVj5sAkxGMArH0JwpgCrfMis04o8HYAsC8437Hc4l5rWNLcWhTIA9Y5OenkpfyB7TUAnm0p6BZa6Z+hmy2Xt7YVOHAKhGPvvEhyOoelPpl/Mof0Ras3bNw7ZrP9yMpG3Y6Y0zJ/6fRgCPE9tatN7wkwOxxhWT61cI9dRLiIlugAfN1G9vM+BL/m8nlXGDIFcERMRA0i4yYsDaHOq64W0imiIEsDATV5zF+x3db0FckVMRAwg4SYvDoBNrK7ZA6kiFiIEEHCTmbnZzRxMezjmsY4CTt3FrVGB+Vei/OeJfOtL359PyxhHp6csC9n5axF8+1uHTMssIEuwFGsZ0Sit1h4KUpBUxBXiZYf96RgAcDLG7EYjjY3yNYLPCFptxeR5xiWwSfFkDOWoDtHpi9ZCnEyS6/r7Fb/tQqE6Gm1Va77bWGvgleg/SQLtmRXmS1XzPu1yd+V2u8uOZViHcHImP5jOsCc53FDdXAp4sEMDW5q1gCrTwx465mZxZmMykAyOWNlLGZUFSnRQplhVklOQLWIkogAZN63PUJ7TIPLdj7hGO1M8MPvK3R/7b5yeysUM5qDle4Vua0uzKZsis5tiiSIZidQ1I0fvMsZo0Mrl2Saz/ZqLUSV+uZDK00hynDmOOzUFlVHD+ETm
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T21:58:57Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/garbage-collectable-reference: "true"
  name: managedresource-extension-controlplane-seed-1251fbc9
  namespace: shoot--test--asleep
type: Opaque
---
apiVersion: v1
data:
  data.yaml.br: gi8PAFBVVVX93/NyMhCoQxWAmbl7eERkpgIEFERGeFZFd0SkVyxVAB3hECCuKuYm7WoqViqiHuHp4FRVVVX/h2NdjnU7FEDWqQ51O6uI6sHdIw7hEAVQHpFxCK+8ZFVdPLPq4JEZqiKioh7hHlkFWVEJlZm1ZAUkJFRkQQJERAUkZAVA1sUyIw8BCXGIgqpDQZ2yAPJyz0ioAqhT5TVvdbgX3NU08pAJlYesOhzrVNeCOlyOdb4XVVVV1b9bZGRFZnhkRUKEm6qsLIuqu+f/cm6a5tMBtpwCOLiKRY3yg0SCGnDkvykrSwIHeY2+xWK9ZP6JxpLa7RdtWSa7GdQwkGFAQ3AHSDgQOKAPo6QsSdsN5kCJcuujlODwZ8nU+CglNGOWHQfKzkcpofGSLEuMlJsBE24oQw2YkhgaS1JwB8ikUrInbTeYAyXKrY9SwmRLNDay/j95AweWC8HxWEMukRTcywF2lNcK7gUiq0EN72i+h1UNOPIfWcqo4F4AVjVkUinZk4J7gSSBFFbH+gA7ymulcvUp5R17+n1iYPWyo7w3Nk14nyiFUTiZRvIVPhMaQQ3j25ZrKGNAI04M5ftpR8kUVsfV8RNA/l34xilw2uBkQsvN8IlKNx8dd/Kl91KSQS34iF6Su5RwIB3REzjYljU1ulejAY6rGrJEeqAO3MELYrtNQi2Lb3xkk4v1Fjt6GjmVwbciq6b1OpcZMG7IMLmmF8mBEypPR87KkVDj8ENuyIJPjbJ3auoeh9MjebMRYkjUCsgOapJqIt5ZZZTJeGOc5BcmCfS6MaghS7GbkRjxh8UOJWkKfdeZmGwpjcxU5GGriCtNQs0z8IqVajH7oQRZGJTMsX5CL4rz/wvjsFjfBIq0QZPscd8XyGYKHBAnbUG6sVD+u/hMGMx2cHEr4U9n3D01OLJS3lFusFhPydgTsSYjfUzAI+UByvEOTewRro+BvgMa/7hqyC5usJJaOrIehiZYn8XDY6umVQO6RIr8QO4bE9nEWINEN87O1/4i7dN6hgM84pWEp1p7HeIfAkgCejXK3inXT07jVpPgZGgG/M2bKH7bHP7xdO+0IoUSRgJyB6oCA5ExRGsQOkfkAiBs1hMAArl296IGLCaDlGQsG09LlQ25DqOSbERyCP+X2eRUTUQWRCBETLiP5QLIlhAykILwGEnLkNr0f4iJGlopPQL7qIGdowLneUAkg7pvA2QjEIEE+kP0N0YOaJw2l2FgVZa0lMh+DyYcwyHrZdqwWhZF1YoPeCQP7gADmu+vJKll5GSpZ/wBhVMyEkMDhRtePSwunxZQw/Py+psvfL24XTwtQOQpYW5exm6GrDbUXwcIm65hZx0gcMIB6GPMpBZ5GDL9W0itLUr5JnXS/k4flvHl91doPSvabVlTTmRkLGOOb5xwoFdYtZL/xljo15fVb9XFRfVC+GjCgVZG3R9V3BA4sJ61MuidqAbcV77HtKFKUtxX1lN1L4Eq69EqNq22PPZSsVZrKSlUJlBDJlRN+r9LXnMIlPB3fIccSyYIzHPwHTlC7al3BbaHdfF8SR0nCg2CP8JS2xelnHCg6uKiek3IuK2CdAZdWAxxandeATyE7joz7gBqSWrIDduNkedo98MDfE1eestuFK4p7WGl05avkQZJj1SELhmOowoJmYFNPr01RFxTjMHN237RBseRzDklUFPw8/jMxh5j42UYJVHqDdAw85QieZMc/Kfglm/l8ViD0TBGNJrvK5yl6HRD1PQZ9l41WEzUY6Qc243gqbcrWTNKoOWbYCtekiEnykHECtzmIfARlDvsW/rAYYzUehkm3cvpJ37ut3K7WTuft7NzqMHLMGAKsHkcDO5CDc2NOycc6OKXX+9/XC/e7i/vFr+dPvqObM3m54ReaLLOqgZKO8ndLEDz7Qp9zzKAO0DHFEMJM9/3LNF6cIaYbZOEHnkFOB6PqXjskCzM9/1+LOBgNh3QXTVI3oODs+kd29QYqLssMQZ2NTi46e7FlpmUktBOSr5ktv2VJKMPozoXR1xzZGOO1SHLCO4FLm9vYdXx3CZd6rNSBnd+djY/udXUE+J6B+4lPYgYOMuFasAY5X2ZeceRNrRQjxE3tndrH1fwG3zEP4GdClFwEDmVjyQC2RBbCWMwCU6260Xtnuxd8lYgTvlqJe9lGJdZOo4RtDfbjwQOHkoyHuiaOizRjPtBk1hrbemtkgwOFh+spnVidswsjF6LqCokZBK42sAyZKFD/HU8WkajzR7c4VhDph0rS/qT1STvb3lgA3eS1b8b+JIzJbsvw5ryo+8plEgB3LSGdPun71j192YGUs4UZm3xgTDswU0zLDZv5IcotRqn/1g05seGNplUPyA72Rxk7lwYHkky2cfE/EbbTAOFfRZ7C2+SZMo4p6thyLGB1GceQflDwmWqLn+WTNWjYQqYQ3UrGKpvGDF5ytWIqqSVFOsWbvR0tawsY9ex7y++7nvPkSq2qketsMolUtVJbjduN2Yx8RLb6qlnrUzbqtZXDW1OzKwHgylUkTBoZVIlqUYJLSTL6VFyf412PymUYdhDDWz6wMHT1RLq0buBm53MT2swzBuy5a2Hj6sa70duBYOmCwFrC+LZT94djgB5dkq4+CRLcfxJPV9fnv3n68tX5UpSx5s7HN+M7d2OQ08TWLdNEz3qBiyHjzWQMjTs6/dsvaQOHBxeU1W9glHCZDfhFVz1CtO/hjVf4NE9eYV6+oyWNRq0iDw3N7LB3F0v//f8sFg+f7u9ubq6/fF8Pa4dZUUEn7d4JzUqWUYaZDsCU3dh5C+hvYg1jZFa06BGonFKnxSjJ1zHrgKuve+St5TfTn/mzXAdOdjyaA5vFsel2VAa0OlXUNaJbJ5ZQLqPJe3+c6MDmE0/bsskjEI3clN2w9N+pAHGAa0lMKq+od9K172Cq9oC4bD79oEsM+kruOp8aHvx0Rxv7iu4ataefc5cl+xk8UfPf9iMMk32Y/YBjdoCsR5uYOev5SO10afXo9+K3xLR9zGbjp7z1/Lxn8xGb/JXIOx/2p83LUo3SQ2Tp7s8YPW5/Gs6vqZNGMyI2PfpJJR+5SZk3lFGoLmODqkk3V6jZP0s25uSrU3dfXXk1vKYy26NprANOiWNfqqbbx6JeBvltf2mrSwNjxTLf0c0Xn2mHfl4vfKyGUw4DQ64G8ZB9ZZuAQScJZQiNwGC9+Ti0/3WXN+T32oZJnX7XAOO9yGYybaq/wbiYDb94tefz0/PuvmX6bzrutPPJ57wZHrefZ7O5+c4nZ77k/XZ11O/Pif8eu5P1/OTLnw+nc66k/lnXcwS/dhOcuOVfWygVAkOAuu29crtjataLwM4obuTWO6gcmjZZlvWFMmawMtKWLN3DjB+fROY7DBPIq8no8ehd+pcc3Zpd/8jX901N3M81sSvojGWDafX5mTSe+lEDw22E4EemiU8zhdoRy+ks4j3KbqzXcM3Z93hGGnE+MHg/4BsV/faiDeq/ry57nWyLjpRrzyZEiXw9VGv3PSiRrvrI+rbFb31ovYLN54M9qU/JE5svZEYtmflu25Zq3pPzOUvfy+sevC5HdhnUens11qiOtmdTLZTuo1X3h4DZ0wo74n1n7anUAPmzR7rZNM8jnpvFyXxh5tMJl554pVbFb/dAevsLs6+3iVJIA4Xv/z63+dvi7dNL9gm28NAltlrgyFkUr2Ytn/PcSdfz6dnsFqAhLpdsyeM1v8E3WFJsvrk6/l0voS58OlqCT5BfoLZL3DG7NiZxny3t6uHxfXi/unm8vbt+83t7t3a4GBC5s0J+4sW3MQtsPLwJSQsZAnnsyXIbANCNmvcPaQzUBbxiMg1/Q4yJSHrhhyXZcQNLoQ73zjgdRVLwqgpAJylfZZXHgzhyx4vC7RbxGcQTB7m3pk3w48U9/t6IR2xrwIGTN4JSfEJJyBBJRf6g8wqOx5XNUTeUSLVZZZ1pV6vNxv/IMsbXiDAAt1Fxt041sCJjTFeU8T9I3lJQcHNpzUYDyTFbr/FbFrDSJklvL4yn95/9ZPx1GfSXmIAd7ZhPDZu6TaDI4IE6eou5KlWk/EWYMbC2+1zOe6/ifKmUZOMG5rQ+FK3O2lnn9vpjxmvnGaE2Qph7eiZ5H3ZEa2/QL5N1Fyl9cjHh+NLmZ8ANxZEVNSEknNTgjEGbKea3bok3Kr3ZDrilRs8TzTjT+TrCcy71040r8alh/6rodFqkN+5mOsJCJaeZpRsF1WjBq7K0uTp7xlx3QJGFax0HgncN/LG1ePNde7FwuUnYt6GgWghyqQZrUeZVQaKZNRIajjdW95srGZXbcHSZls0Q98/0L+Fc9quqmGUcJM6+ZFwj+CbqqG7X8/heeXvHGnlTW8rhDYQKU1i0oBLuPIu96aM0S/lsZTORgeVI0b9DA/DOAge/RdHqTYHMKZTSNle/tI7jnTh9NBgC6sL6VHDTRns4wax6WQFlNik5nscz3cc6ck6uxzi2Ysze2o8uzxS22hgqodHPj4mkq5gPauGknNTgjGPJ6x8PZnKt9Hwe3N2Md0oNA1Pe+5fmDRTh8PAjLkCHCAWKm65I7/3ke6eZXID9wJLyspqqN6PxdjTQBkjrLYmZh8Iw8NL9udH8vQPW//98Wk/7lYQa93QirKVssyg+mvkqGeLwfNwFv7xxBznFfMcHLsQJp8Z5hOyeI6luGwJxOJobKqSz2RviZ79Nj4iADDCMiIJEaFAk/0oXllpHZFjuIHYEAlLHJ77XT9ABv/8QCs8jIMDKD6ROM4qtB3ck95Je8fNFjkq7p3Ezef6iDxQcy5HxXSpywkPfzdSRrCp754mh54U25skNRg3THf6nvjjJictc1GqTCBkq9sK5AI7hCxGOXmlUeol/NJh0xog8WGowbjyvRiZC3GYmy9OWVILhBh0CdlWmUVqqAoyK/0uKz2qxESViHp3oscRJetIZIWyXJyVrHGgH1dmq8gRlYtjrfbPf4hEIOlef004ai/Wlk474xJ4SQYBp2EGzGO50swieCg1rJrEcYh5YFJuLMA2RC9DcklCdq3M62Kk4pelGC0yZjzVChSQgJOlKTuDo6BkrUHStTQ7KMXbjS8/HOTZHJg89w1bWavmOJUbrTQIRowh4zSqk9AlAqM2DoFkCRmDAymDR6jH5DuNPZVWSJm6RmVSftduWEi6McVEqa7GaRDDDbQAB7OVMAPCwb/BIwN1DRMNSArYVs0lbj6cySuR+AZCNok0pGyPdOtnbVCHtxifX3joM0nnAFEAFSxWFNQitJBrAqVJuBKRUBs/2IVT01IEB08GiZA0KciSuKRBGFUJ44h4+16Sq0gcq6fiUtJb3cSwHLU2kyRoLR9NqQSraopxRvxKVdqsuAhf1VwRkICTeaUL30zIJp2elBOQdC3NDkrxduNziUb0SKKmxGVOx2ilQTBiDBmnUZ2ELhEYtXHI65mUfyYMDqMMHCGnUrglwUkjMarW6RAj12H8PjUlcArCXqYP6HOCv7M101hGkXTPtARS8TWwfLubPphVc4edDifyyhu+eZBNGv0owyPZ2pkalOHtxWcTDo8HnGoXb7CSIBZxhUz1VSahSgRBbZxg665/H7QEowwcIZ9TuCXBSSNRpdo5ZnFUyYIBFSqSiy5xbbrWxpprKVdJYliOWrtGki0sH02pcHVHXYFfRmy0WguRATIQihQjQ0Y6KtM8I1jhEA9OI64STw0LgDUDlX9UUz5LCgbllf59syGb9HpTzkEWtXYHKMnbkS8SHGzZKJWkphI3MbrGKxXCEXsoQFpTvHo8fgI=
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T21:58:57Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/garbage-collectable-reference: "true"
  name: managedresource-extension-controlplane-shoot-9b5f439d
  namespace: shoot--test--asleep
type: Opaque
---
apiVersion: v1
data:
  data.yaml.br: wpQWAFBVVVX93/tyktKahnKfMjePrK6qqfKBhoJsj+yamOqMDAj3jD6ExUSLqYq5SbmaqJaKqHtYRjpAnQ7T90tRVVVV/R9Odbj05d6He13vwiJ68HD3w5J58IjIQ2ZUHzyXg0d0HcIzU1RU1czX8MqIKujI5ZCVld1QkJXVEJXZUNBQXbeIrDxUdvchK7sOWQ19WG59OSQsh+yEvvWlD307mHk0NLhHNzQEQF+6Lsc+Hfp4b6qqqqr/9CwLyARz84ruSjM1VRFREVERUTHN/31Xq9WfXt2RJbiN21a1NN2Tplo8XdPAwsZJXOMw8wMV5SRu4zAzvRiJchJtjz9oy2l9euMaN5FhQEO3eXWCE7mNO6VYJ1LBrGMyH1GVtFXBrGOyVi0VPFB7/EFbTq5xKJIMjZOo27w6zLzCnEs6UWiPtaciZKQtJ7dxo1nWzXp9YBtr3/o0rY+1pyJkpCuvvKYXoyIYVyqYdUxmVNa5xrj+4c23rnE+iZUUI5XVgaQ91p76yjFQaTmtT1TQ/ut2umrffNdeuculcZrJu82rO5RUs9s4xedPRnAidZtXl2MtGB1FXgbXOGU51IilWK9rnI6p2G2dbz26k17jP50ndU9NX1Yeanlj98b27iKr/VLom/yD1dylcepTJrdx21jVqLjGnQhxk7rNY8c+wRvXOKVyouA2Vio1jgDu1NfxI03oNq8uZZK3dzcPf9md7g6kvnDmrzBEvzfQTJ4HJoWMBScyKgo2ogFClUAlziwHaPgbgs5qNEFVUjiPJJ34QmgsB0Agag2+Vlt428SOHtp/ACtUpQD9XJaae01s2ongRMACePNzgNT/St7aTq5RpfuRAhYCSbJiin0yegqucTZTG7f/AVzjCv1WuVBwm0cXKJJxkrsU2c+ucaHwiYp7alwuKVMx5i5POE3irry9u7n+YAg0sJCCjQSdukwBOurRkAawkRUK5UJKIoJ7QBoABbvfdEflREVBx1RjAJ/kRMWgkE8H4U9Vnlaw1FZvRCM1YBHDvyCcMFZqACV0MuEMhX4lb1ClGir3qtp28j4VApYhbUDSWbz2W/s0TVXY5rUQ/za4r5aKrgOdKK6VDyssfmQjb7XQGjOvQK6IajnXTuHLouj6tC8+q1phObhL0wE2bY0y3RDIqEwkvvfzSDZS4ZFN2yRGYsCZr5MC2FhSPYyd2EjFiQ+Z0O2eoMEGBdZ+TsCm0Kcq4cZVYC38kLaTXc05FSMpseBjdO6eDFk6BygBOnd9z4c713ZyfW0iFGkLwceotFECOJflcVb2GOXrRiGJiG7CQnCkbK0KCMV+KdpU74VseNvxFzeOpE5u8whayzVUOeWeLvIX4AW61gQWLdIPJE51AoVLEYKdESVEMdyWFdPbj6gKZO2i4E04DviFJQArIJRGtytxbrMcoDp//263B84HHJBuVbxfBb17whlYBvi7WWEoaapqPUnIiaW7ntJHJjHQ2k9sCoV+q6SmYKntZDuY90BPUHPATvi//EZgixPFLSrJ+Qu2OZOujizhV/9kr3ABUOUmd2ncyBMgu7oO4p850rz6/RknzHBmG3kAQ8kV7Ae05SEVlUCsy8zQq20n+5GUuhLS+ywp42+VwBL8YgMprBjwTuMwBJPtaox3wwSXFewbl4shc6L2HHEHdZvXSxWkt++wTbFOY3/lGifVPtf7iMb9qknu0Ea3cS3iu9yludVXmqEqDCJP51qpjgItkutuYmjgozHd9fZA6DUCahLvbmG6Sgv4q3KSPU+khlN2l6e6PuH0pidDK+t9A0b94nM/JVAu5NEMMfm8hJzkn1iE5WCjVtdtWeiDZkQD1Lcnhf+GqjaUXVWwloV2ZiDYo0g7FH3sbl36x2C712B0YGmaljcBJ4FtnmFwUMrPdQRro9IYgPMG+mor4fAuF9oWI+tPA1DsRh1hIk2r8tt+sTCWYHfynes+ArZB2Aot3Sm7GkwCVFXXQdviWHb/jIVt89OlcWpotd+WfZIe+XnqNo9PjUPvKRuF0J4OFdac7Decq2UtFQrDOd3/7bpc/hS9RQeV/v0t//G7734wSeLfKBf8IHobG7h1t0d+UGxGfACTHlxIeL8GeqsYoXNJVoH12DndKMPR58YCNlInQ7qSQtxlGczUs+W0jlXghHXStLx5PMuio+BXk6LFMUjUO9f3TI9DVVVhGQT/nmbyjKu4nvhyDJDKqh9TG/1MtjhRi4hCMlCG2FmDprOXm43r4ZZr9KHAc517GsTUqmnoBl+jTNDfGmWGNWMe7T0g+B5HDJHmzK2LQ2oI/lf7eyoQZsGJPcY4Qy7pxDqX62xq061PMDDFAGeOEbBamtBufGBPMHCMFICFqS90st3d1HKQUQHlQB6L5b5qI5HcsVOrc61AmKhC0igvPJVCmpMElsOEHuOyKRda0QurfpPmH6wNVKWi8P7jbu8iDM44+bEpAj+G6BC8CKFkFVIo/3V1u7vxbigA1rQEboVKBHs/RZIonl1liiz1Ve2pOBEgAHsUslpEQT3ldncDP5PdxXpgucWJFkvwGCMMqXTCqgA0nj71iy6yiYBr3EODrE5UlHAvYIVFKrpgrCX37t9JKoCxEIYZuKKig/kG+LWqgdrcrYCuHnewGvjIsBCKgVt+MSvwNFXDPhLgYORaUuEQ8qh3qNOygtRH/g9KiBTxy2jKSH/Uu2Jnnzl0bqgJS0AiU5CH/HHPI/uRJrfu5IwdQXQghRJDL00VZoebG/ey8i46J4wcGoFt/J1S45cpxQH++ldIMewoDk5RQ3V3RGA6eU1S8J5HOxQJkNnbwwe+3UHGKJ2G2SNEE1BOdkIUnzE7hkeS20pEIsDLOHoN/hjc5elyaePcFyPq4vdAW+lzXsLnzzCiLvRqPCAsfPsESOIJlMyvD7YopMX9RpvWdf9jvNI+JxZjxR64PUvo6tXVN9//10n4oqDRQmUJWt+iSGw9rpy5+xjsQy/oLc6QZAzw6iQNZlRwGqaqpjQhVn/SsBi/rvc+BdYftislw86tphSI1W9xHpPqX+JnGPFd0BMQa+n1f/z+/3/nSAql88fv/4Z0/pf/LSZ//OP3f7ed3AwgySTtwaEBNmAJ7NHkDtBz882vFKbPlxWqHCWdVbF9tQcFMOYRzxZOvACvQUcHEzoDuDgTohNR9dbdN/ukX4b7EQ839oO+IavFdYmoYjLIVnpa5leRJm7cJhOhhTZOucHx9lgOTXONCW05tg43QiqdFKoYdltX4GGg4tw1yJiUrGmMrpegglY/NoMDu3mNQrdd7il0kpNa7Agjx3U4STfZRLzOPQ3ks4s5JhuleMqQ9k5LJLXtSd/WawH7FnYS2T20u0y+Pc/3n7nFidgPIupo8BMDS52Yc1T9aiazOSS7Z33PgQv5SHEberZ/O2AJ+qB1jc13a+gP1884LTWttFHCH2jWk/nPRJLvcoYicVE7UABRA3S3I+ZMEspM6Lo7M0MpJVokoSHGQojdb5UrliLoECA2q2veDLdXC1pnETITcVxE6SJgUSMMFzaQGBe6zu4R2nOWQMcnMZyVpg67CP539+F2/XMi05ej96QKamg0kVgjPr8GoEIg5UJhZ2jUTig8kFpb4wYq+vjNU+cfQC845UgNMA0AEfAhnmuyfrsKSJAJrpWcAuiVM8TfZXgkSPtVgshH2nTShTY0BPu/Ck506RwsziO50OsEJ+pcyzUNpvWLYnMVQCn1WuHDgQoFw/RV6URiS0gFeABJd1A9fZxzsH0AiN7++M1T52BxknDs7YQl0At840BuZoWcwrIFJv1qOovhC7CCH5OSQJI48/IXnwg0TQRninHlg158xhnS0EkhLHIX1jIW4wYQvqftZP/h+sOmzc2BlA8CrGqwM7BglLtBE5OG1tvJpzs7ohwI5p+ZYKhWC3FybKyPKc7ALraF0UbLiPfm2wRw1Sj9O2s5rUPyuvZJPGXTdTpROTGd1+dUjiyH1ZltXHVHQ9fqrbH+8j+joCP1FwFiv2rGAsN5nxk96XqTgGycClzaCcZ2HkobI5ygAH2wPGFQGDeAMuM0LwcW2dcn8bUUEj+vqvkzTHGFElY+ibIaiZ+x36kyk//nf7y57pQPXH9ZmaNNj2ltwrwq9qlASxN7u9L5ATcmOPkIq8/PwiDbPD8fp/tko04c3po/VC1pmtgyVDEsE+U4bMEF/sEvHDTwXS0ZwUOWLppZwkfEfMW4aeTRuGlagydwTQUnYPKB5SrGFqfKhLNCzmzWahVdb1sdYqrsuGcF5pWogutUs6llBBIpLPeiEoutWFbGkwvV6iSsFheTwYwIxxFUJQLCOfCoNIJjRGE3IIcorFTdfjYezWEEuBgg+SCbtrubTjq39QeEs7o7B4f7u20okM0Syx6V1qMBjoRmx06+VIzmrX+w2ntAv8QoQlCyCRr7//gKbK07KrBQBw8DP5SM9MaENoDGjKbaHvlR+AUEJSn5JEEr6SLxKZCPtD8KsNj337adfJBb4JE9kU/ThBLgXwGN4Os/659v/4U7g8X8TZVewdLQY3aiLJ7gzY//dbW6erO6egNXV5v/uxk+7reM32ExOkwIAQ2cfkHff+sujaNSUmiaLlWB39dHVIPUT1UvweWrQi297einB5v1H3MS0Gr1wiU4V8jKzBmoC5QU/vjhfSR0E5xqMYHni+gb6PJuCGTI0dJfGrvmrqoYFXzYqf4QJwF2L8nFPv9h/24DzbDrvC6mw4GCO7zCBq7AmiQDG7UODzK+sxM9pREFrB/tLo0zJQQOQIeElA8wueqMil+gCc0CpwMaqaqKy1WiiPkH7dNHbV9d1xIzwCoWynwFw+yoyoxFo1CyjMv5LZGKI6j+Cz9beq66G8AUbX9Jmk6SjVTOTMOGksdxtnP7Umc5wwpRZh8r1KN3YCHVsbQf1KLisI19SpFQTNj7t1Rox5+YyRWwR/GHpSlHMgLlT2a4arkj0M+Wb1EWHuoof6Lntst7eKAU7djYdvLPkURe4eniIw3o8CPGLa+fuDgFjA6+/bDvpCfQCWP0/KGiUD86v8HD0Dug7OcYWN+BXiXS3NaAHNlWaSXEGQTEMLPGDYWvqXETC091cpurSzObEGBmo4zo5nez3U3QyekmJJLEm4CpiEYKweqIGp5fG5DjhCjT/I8xjhFYIJd0KKQJrjxGuADs+Z9LqpmZgGmAEmM9FDeIQtl9tWd4NWnookPkvXVCoQDMoy+Ztuwp/Cjc5vWSdFu/H+ZUO6LZzNTZ+k2HsFwJFtmMhFbSKiB+5rYQhnmfPiq5jNel+wpIqTrwFC8bry2/V6xREKm29XvwOnFDfXOnmPt8XOcIjQ/sUQW7S89jbMk5RcikwY1m8hnIcenZBvJexCvjVI7xAeEIqKkRD1oD6+r2MbCMQA/VYcWZHNT331NMclDgRpyqoimxOGjzApTjstbHKCcMx8XdXE8i/BJPidxdIDEdDypdWmQICA+jHNPrVV38LKNObuZnJJmZ3Tn1VKMkPMvZafEzk0ycqfEH9Syqy8COVAKqn3CTlQ26uJqA7R5fYrU8LZ9/PQlshX6ASRkWjuos0wmzMl74gcBVVJM4RHr2taNnrvtMexRssTS5emyYkPYkyjIHXC6nZN3UnN0s4MyQ3OoEUoigZm47HUKfbi1kWvWkELQYvGak9Kxqkxq0zwtsQ6EVpjfkLSyKrBpKnlE9PsgP5xYQNXLPpwaHAspo2rh8vwABcI37Juds6rmADdQCl0SnCQUxR632FIBghKhDiBx+GU0W6YpwtCbM+GncsGWQSV2DDD7dB0SEd0eBVpokihEw8gDHAA28EuED3+7os3he35B7qONXDmSfY/oszTkrBOqXX041ON/QxqZf5HjEw439APKgeaZCbFKy/lGERMn5ge1ogc0qZ6hv5XRaRfNIkoxtNeN9FITew9UzQrEpkta9fJNT/RPkDMkowWDmcx2dlfZLcebEcxMUmM5eGoTipUUY8iOF8WVOdAn7qjjpkfMPWyAdsSg7FSjYPl+wAb/Y/UiBrcxO7mgZ3t58Gw+tStTKI8NtfiQtsmhglnYPojQvB/4odFJkEIc8uyQuJ5LsN8wTBQDENWX0wtoA/rMtQ0/8tDhTn8JmbACrKgSAjBIQJgV3XmrmpDgehZxLWR1SEMaHbRRYQtJ2NLRZwiJo5ZCCMBnMesem5s0FbPMB29EF25EMm0PH2H+QcLt5mkljCUAPNzl5ZdFqgyURLqxMjvl2p9RSQRGkstdpOqEpDJWZjRehAiVkPZuS8crCPF4OXLjPjvl2xzppgAhC2TPOcWkhDW8uYdsRbthVqSH4swJgmEnjxr2ZkISXjmck89s5eFsHG/3P34VKaTMeRTyy/WqxpV8mdtF/+Bu+4teHHeEWho1bEDZ6JVhzCdjaLXsuWPiG132hKpWvksJotooNFTA/GZ1+hOxEJ5SBEbWcqUQrqzbwb9PAlFeMha3tHMi2lWC1uJquqBY35TF3Wj5f8W/pa8WSM4iZzdcJfsSC3qiwGntvn4mDRCIIdAQFlDoOhP1ZqSytJdhp6KZ+edJtCQv1+OJL/BD48LUABejlnCuyosmTkPbhbVb7iC/71vPXLjGkVBpUZmcbkSdTzgY9rrjGxpziHXl3X7MTgJTUiIChGwhlNpE0YVg7qY9QpX33sJXeM6p1ssRP9DRtSrloNRl7JCsNAMnwIN9SJ6ismry2knmFyyHRRG4/ZYSdFaKgMPCz0wpQVOx1ne4gFqgMFqKIXpgtsp+81ukxBR73hRBseEZ0f1zxmJc1Do58qEIob3DCKRS4FS07uhvUTOgiI1+PDprRr0gv9WG7ROLdwJKwZrTl0a5wvQZELfqMvP2Z+TolcTxhLFgSWdSHN+6FIAn0jl7CZIwGsDi0jVdkUf8V90p7Tbpozlijpv7FXXHkiFkSM7F+d1Ps7iMfXioz1BZJQFzFSEGDKIV1g/Pt7WPnh1RY4pCiEAJKl4pf2cmQHihprzlY37YiE1wPocFAOIKl4CQ22BWfPGCN1kkdWnk0qqro3rdw4BMJ+L+gghqgtJ+3TzUa51gbwzgIdV5KuoEk1EnBdqYSHEJMiUKp5mMaagSBCr3GDFjx0AZ9LFqqbIMzI/njcPeFAx9qIUjV4Iz9AaiaPKNReMIf4LSAh6ptbURLmiIAdBUS+78SrTIBhYjYDTcDTKkQvyIMGayXlDHWyq4izXWl9JCTXw91Qm9PJDBhOU5TM9zXaDqZ5QBMywNyQtWmAwkVNBpPGidaKuv8uynbbN1zCtY5jDGdUxbrpvTz0fNt/kQyDNF+/18IriQ2RrIggmzkk3PgQUvhThZOigG4QIwhjbimRjYIoUzP67ldDNAyVG5uO9km0Tp5Kw+panCiwsPs0t5jT3YmWgsefp5xnnUO+0P0V1Xx9PolQ42w6GegHZl794oGfbKxJupD47RUDo9pPRoQ+nGi5sAl9DSkQp1UrbrGDpnuSZy0jV8Kq4Wbi1B4Cfek6j386yyf6CAgI0L+dVWsymWW4BMmT80EQJBqmyMKwB49kXTSTc04BxoRxTDuZ/ClmlMz2RJA3fsEeEqctf0Yyn0kUPK1sM3AqlnfE3suy4oZAEnqz0Yny8VlU3nszwpsvHgtgND/QGBPuUuTJ1TYBK3yLJ+mKnARSxkXMsmLKsHyMBY0BfwOix+iPBDBOmwCE3WyaAXBazTMCjMr6V1nwxQ1Gcp3eWreQOoaKeahmlfPWnOmApFOFHnhYF1wS20DmHPkR9V1iWdedmIJAnkONEu4QjPYYN0+ibHU1PL2GbnfMRprWpE7Dai7KXTSo5rzVLBtcyYuMG0WegiTMNK1KKjAQGeORDnVy42xLZR6vi95X4sSzZIBppyROsYMiiquGJhNy58uxpGIofwWFS7NiE2dUcLYoWEFN5/ttoKn+8uhZycsqVol2A1girbP+PXbOHvHpWaAX1QkQiUJCC+1OqGdnnkvCX+l5XOV4PBAKdpxaFrbzSnJp81oRkXcxv3fouu+/rxa/rRYPF6tfnz6etF17Z8u/Ofyp+XnM1/t6+VysXj85f3P+7t3T7z8/Ch1Ov74FH1ePNK7p7puuVz+9B++80YWW6WyApKmdF3AyV89LcIHG+OhsIwnw8X58ovvhjS4XLbHQcMsP74VIOi/N5dLQhpiTLvuHrbAMQHsfa8BEITOMJ0UmvmAnqrRA4RsOQR6CYSkyZu+Yb5nwGSRDIHwc8smbiuZ/IrbkeHTAL7S/+wBTu5wdwAacwxJKNdINwIyq3l2KtV44kw8uVWajkZ/5Kl68xXOO4xB2tpTh7dOoXEO0bfhg2q1wReOVEBpWB0q6fltw/YktyhNMcikeLMJYiC/qrYN24WBfe9JOGnM2wO1CEPoEJFZWoqFIkSXw10kVAJ5sp9CLuKiraYBYi9Yf2slztCJSxpXprBMdpGTXktAorXQvS0sQQxqyIunrLTwt/ar7x8aB3ybKEAunIq3SR4J0cgPtvjdA+4Zv4/Jef1U3dpOFJhxncSJcMYxYu+VjJEjMq0zfglPRe4ROAx4yDTEOWbrqbp4UTidU8WLzTGE7pxaHA4Dszo7JV58rgKpuKgq21XnFs2lejkI4S2owYSV3ezP9HILqbF3Py2f6DUJbMGncY/JgROTlDXmqM56twRpXo6eiAHmlOU16xelI9crnyyuII7Kd8gpiSt+MRFfMKmzAx++FsCfXs5TyySHqx9CrV5+h5nCFQ+7AaVSVdCEyua1AY8rrnExbddwBpctDyI66ALCl+0XTRXWOurDJMk1f4sh4hpBYNVeMD3Izb9XyX63srcsIFGt12e6a5SkDJ4g86wRuzfiise8rOFm5EMVTAqjY6LzqTwEE2hmuDtbCOlUXlMpdMxuNawxHgpHRgT8j6GKAgXNtZzq2zYkWJ6cfGKkdWhKI3Ui/9QTVy7/3boJzrJSaJkknmhg8tu9ugQQ0C/DtJPpwlYBP8K1AYhik06mBhtJAzyFAPPjmhI88HxitsdUYLNOGzondSYerqFRUWzdMJsG0Hk0JuJBPoCg3zhpD5IpnqJN4oR7UlUM/mUYPU8+s0SPLYFYcEStXp6H7qEsd15TohC71WgsGwCOGcFeIpolSPGQUSkyplCIRQfU/eH5IamVsyqcw+RNzRzz7W7NgWRYcpwiihA5+HYQO7DcEWq5HZ79VYx9rmCbGLY5gU1XxUSboWkdDnRjZ40tjYitmlFSh2c/aCwB6GEnp6MMmnWwJFKEFdox3+4Uayoo+e160jsMlZnNEaOGZ+UuhPPmvcrAV/2aQhHuzmO+3XFVGiD5HYejpYGcUpx9ORz/GvOSHFHUZYwA
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T21:58:57Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/garbage-collectable-reference: "true"
  name: managedresource-extension-controlplane-shoot-crds-aa8c82ca
  namespace: shoot--test--asleep
type: Opaque
---
apiVersion: v1
data:
  data.yaml.br: ovQAAFBVVVX93/1y5LOqBeQtQY8ZHnHKTAhIA4g8JkiainsImJqIgYiq5eJgA3AwFkRikhjgTpskmHO+PLCKVhTM3Zzu/NwoAgm0yzt7iCkKQn2+OK2fYxJ7Oj4hYeNOlTqhPKC0MQoq32i0jgRStU5dTAPlAeew4QvHdCevrOzT0mzUp8qNO2fTLHpQk5rHXqkzCroPRjJ96JZGEdM6frMrd7YUuRLZrKKzJsJ0TOznmbC7HRJiyo6CKrFOS8hE/4fztNiGhJ2cNu7slinUSYRhI6U7VyTEOr7bWpKYO2klr/N8/fX1x4wzgVqzP+/WxsYvf3dSZ6V598EJh6obUPoiWkXv36wyCn6S9FfzV/Hoz6YxNnacl+wShNqB1BxWvaDkj1rdyADpcAepxCQvAhhEerKbZrvzJmNjxbxZ6aDMua64N2kcTpJpbtLYAAcnzIMcYGkhhvQDs9IeH9YdoFANzMXkJIWGWwzDGsZgxia05GbV5WBPUbC7iDQxfbMmyz8UXLlxZ5wX
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T21:58:57Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/garbage-collectable-reference: "true"
  name: managedresource-extension-controlplane-storageclasses-73271540
  namespace: shoot--test--asleep
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    serviceaccount.resources.gardener.cloud/name: cloud-controller-manager
    serviceaccount.resources.gardener.cloud/namespace: kube-system
  creationTimestamp: "2026-12-25T21:58:57Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/class: shoot
    resources.gardener.cloud/purpose: token-requestor
  name: shoot-access-cloud-controller-manager
  namespace: shoot--test--asleep
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    serviceaccount.resources.gardener.cloud/name: csi-attacher
    serviceaccount.resources.gardener.cloud/namespace: kube-system
  creationTimestamp: "2026-12-25T21:58:57Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/class: shoot
    resources.gardener.cloud/purpose: token-requestor
  name: shoot-access-csi-attacher
  namespace: shoot--test--asleep
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    serviceaccount.resources.gardener.cloud/name: csi-driver-controller-disk
    serviceaccount.resources.gardener.cloud/namespace: kube-system
  creationTimestamp: "2026-12-25T21:58:57Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/class: shoot
    resources.gardener.cloud/purpose: token-requestor
  name: shoot-access-csi-driver-controller-disk
  namespace: shoot--test--asleep
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    serviceaccount.resources.gardener.cloud/name: csi-driver-controller-file
    serviceaccount.resources.gardener.cloud/namespace: kube-system
  creationTimestamp: "2026-12-25T21:58:57Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/class: shoot
    resources.gardener.cloud/purpose: token-requestor
  name: shoot-access-csi-driver-controller-file
  namespace: shoot--test--asleep
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    serviceaccount.resources.gardener.cloud/name: csi-provisioner
    serviceaccount.resources.gardener.cloud/namespace: kube-system
  creationTimestamp: "2026-12-25T21:58:57Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/class: shoot
    resources.gardener.cloud/purpose: token-requestor
  name: shoot-access-csi-provisioner
  namespace: shoot--test--asleep
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    serviceaccount.resources.gardener.cloud/name: csi-resizer
    serviceaccount.resources.gardener.cloud/namespace: kube-system
  creationTimestamp: "2026-12-25T21:58:57Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/class: shoot
    resources.gardener.cloud/purpose: token-requestor
  name: shoot-access-csi-resizer
  namespace: shoot--test--asleep
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    serviceaccount.resources.gardener.cloud/name: csi-snapshot-controller
    serviceaccount.resources.gardener.cloud/namespace: kube-system
  creationTimestamp: "2026-12-25T21:58:57Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/class: shoot
    resources.gardener.cloud/purpose: token-requestor
  name: shoot-access-csi-snapshot-controller
  namespace: shoot--test--asleep
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    serviceaccount.resources.gardener.cloud/name: csi-snapshotter
    serviceaccount.resources.gardener.cloud/namespace: kube-system
  creationTimestamp: "2026-12-25T21:58:57Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/class: shoot
    resources.gardener.cloud/purpose: token-requestor
  name: shoot-access-csi-snapshotter
  namespace: shoot--test--asleep
type: Opaque
