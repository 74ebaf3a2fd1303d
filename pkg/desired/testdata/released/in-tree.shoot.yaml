apiVersion: extensions.gardener.cloud/v1alpha1
kind: Cluster
metadata:
  annotations:
    generic-token-kubeconfig.secret.gardener.cloud/name: generic-token-kubeconfig
  creationTimestamp: "2026-12-25T21:55:54Z"
  generation: 1
  name: shoot--test--in-tree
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
      name: in-tree
      namespace: garden-test
    spec:
      kubernetes:
        version: 1.22.17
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
        url: https://api.in-tree.test.example.com
      - name: internal
        url: https://api.in-tree.test.internal.example.com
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
      technicalID: shoot--test--in-tree
      uid: ""
---
apiVersion: extensions.gardener.cloud/v1alpha1
kind: ControlPlane
metadata:
  annotations:
    gardener.cloud/timestamp: "2026-12-25T21:58:39.615617034Z"
  creationTimestamp: "2026-12-25T21:58:39Z"
  finalizers:
  - extensions.gardener.cloud/controlplane
  generation: 1
  name: in-tree
  namespace: shoot--test--in-tree
spec:
  infrastructureProviderStatus:
    apiVersion: azure.provider.extensions.gardener.cloud/v1alpha1
    kind: InfrastructureStatus
    networks:
      outboundAccessType: LoadBalancer
      subnets:
      - name: shoot--test--in-tree-nodes
        purpose: nodes
      vnet:
        name: shoot--test--in-tree
    resourceGroup:
      name: shoot--test--in-tree
    routeTables:
    - name: worker_route_table
      purpose: nodes
    securityGroups:
    - name: shoot--test--in-tree-workers
      purpose: nodes
    zoned: true
  providerConfig:
    apiVersion: azure.provider.extensions.gardener.cloud/v1alpha1
    kind: ControlPlaneConfig
  region: westeurope
  secretRef:
    name: cloudprovider
    namespace: shoot--test--in-tree
  type: azure
status:
  lastOperation:
    description: Successfully reconciled ControlPlane
    lastUpdateTime: "2026-12-25T21:58:44Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 1
  providerStatus:
    apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1
    images:
      cloud-controller-manager:
        image: eu.gcr.io/gardener-project/kubernetes/cloud-provider-azure:v1.22.17
        reason: the in-tree fork, because the operator's outOfTreeSince is 1.23; built-in
          entry for 1.22.x
    kind: Status
    kubernetes: 1.22.17
---
apiVersion: resources.gardener.cloud/v1alpha1
kind: ManagedResource
metadata:
  annotations:
    azure-cloud-provider.extensions.gardener.cloud/checksum: 6dfd4be2a629596fa6bbe26c9232d501a8384771dedb9102e55e9e33a0e36c91
    azure-cloud-provider.extensions.gardener.cloud/secret: managedresource-extension-controlplane-configuration-seed-e3ffd43a
    reference.resources.gardener.cloud/secret-b96b960c: managedresource-extension-controlplane-configuration-seed-e3ffd43a
  creationTimestamp: "2026-12-25T21:58:43Z"
  finalizers:
  - resources.gardener.cloud/gardener-resource-manager-seed
  generation: 1
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  name: extension-controlplane-configuration-seed
  namespace: shoot--test--in-tree
spec:
  class: seed
  injectLabels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  keepObjects: false
  secretRefs:
  - name: managedresource-extension-controlplane-configuration-seed-e3ffd43a
status:
  conditions:
  - lastTransitionTime: "2026-12-25T21:58:44Z"
    lastUpdateTime: "2026-12-25T21:58:44Z"
    message: All resources are healthy.
    reason: ResourcesHealthy
    status: "True"
    type: ResourcesHealthy
  - lastTransitionTime: "2026-12-25T21:58:44Z"
    lastUpdateTime: "2026-12-25T21:58:44Z"
    message: All resources have been fully rolled out.
    reason: ResourcesRolledOut
    status: "False"
    type: ResourcesProgressing
  - lastTransitionTime: "2026-12-25T21:58:44Z"
    lastUpdateTime: "2026-12-25T21:58:44Z"
    message: All resources are applied.
    reason: ApplySucceeded
    status: "True"
    type: ResourcesApplied
  observedGeneration: 1
  secretsDataChecksum: 3c1055e55e08064fe29105f7d3b2d5a2c0027c9a24113bfb80387e1911bf1c66
---
apiVersion: resources.gardener.cloud/v1alpha1
kind: ManagedResource
metadata:
  annotations:
    azure-cloud-provider.extensions.gardener.cloud/checksum: c1d1913e0f5634b4fab6e98fd3987b034062f02fcbab055cb02e6391af97f456
    azure-cloud-provider.extensions.gardener.cloud/secret: managedresource-extension-controlplane-seed-5c188402
    reference.resources.gardener.cloud/secret-d4247b5a: managedresource-extension-controlplane-seed-5c188402
  creationTimestamp: "2026-12-25T21:58:44Z"
  finalizers:
  - resources.gardener.cloud/gardener-resource-manager-seed
  generation: 1
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  name: extension-controlplane-seed
  namespace: shoot--test--in-tree
spec:
  class: seed
  keepObjects: false
  secretRefs:
  - name: managedresource-extension-controlplane-seed-5c188402
status:
  conditions:
  - lastTransitionTime: "2026-12-25T21:58:44Z"
    lastUpdateTime: "2026-12-25T21:58:44Z"
    message: The health checks have not yet been executed for the current set of resources.
    reason: ChecksPending
    status: Unknown
    type: ResourcesHealthy
  - lastTransitionTime: "2026-12-25T21:58:44Z"
    lastUpdateTime: "2026-12-25T21:58:44Z"
    message: Checks have not yet been executed for the current set of resources.
    reason: ChecksPending
    status: Unknown
    type: ResourcesProgressing
  - lastTransitionTime: "2026-12-25T21:58:44Z"
    lastUpdateTime: "2026-12-25T21:58:44Z"
    message: The resources are currently being reconciled.
    reason: ApplyProgressing
    status: Progressing
    type: ResourcesApplied
---
apiVersion: resources.gardener.cloud/v1alpha1
kind: ManagedResource
metadata:
  annotations:
    azure-cloud-provider.extensions.gardener.cloud/checksum: fc967079a5b576541048219aa7eaadbcab904a738ce6a56bf02b885286e1eee5
    azure-cloud-provider.extensions.gardener.cloud/secret: managedresource-extension-controlplane-shoot-dfffe7fd
    reference.resources.gardener.cloud/secret-e2d859d2: managedresource-extension-controlplane-shoot-dfffe7fd
  creationTimestamp: "2026-12-25T21:58:44Z"
  generation: 1
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  name: extension-controlplane-shoot
  namespace: shoot--test--in-tree
spec:
  injectLabels:
    shoot.gardener.cloud/no-cleanup: "true"
  keepObjects: false
  secretRefs:
  - name: managedresource-extension-controlplane-shoot-dfffe7fd
---
apiVersion: resources.gardener.cloud/v1alpha1
kind: ManagedResource
metadata:
  creationTimestamp: "2026-12-25T21:58:44Z"
  generation: 1
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
  name: extension-controlplane-shoot-webhooks
  namespace: shoot--test--in-tree
spec:
  secretRefs: []
---
apiVersion: v1
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T21:58:43Z"
  labels:
    checksum-of-config: "723627960274876688"
    checksum-of-signing-ca: d35faf805cdcd6d054ce3d2bdc6cb77d77b26870ebc6fac822dc6f7ff586cb9
    issued-at-time: "1798235863"
    last-rotation-initiation-time: ""
    managed-by: secrets-manager
    manager-identity: provider-azure-controlplane
    name: cloud-controller-manager-server
    valid-until-time: "2113855123"
  name: cloud-controller-manager-server-463e917c
  namespace: shoot--test--in-tree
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
  namespace: shoot--test--in-tree
type: Opaque
---
apiVersion: v1
data:
  data.yaml.br: Ar0AAFBVVVX93/Ny1LNblJl5RRSYA8TBy9zdXK3cLcDN3FTV9LaGmbqrmlmZqZm7eUAMwMFYEIlJYoA7bTJnz/P+/IC7biXYgEKJQTmwAqzXSA2j7lqwAXMAVsAqxyRzDGx+QMusAhsgTDdJrx+6WUs1eKJrv3XtrXkgvsU/a7DSNrWOPRMKbMDYdJ3zPKdG53m69dygFFgBw7gyI9j8gEGN3TQINb7VbJCqVcObSWLrr5oNnNXKE50xSjjGjfIG9a0G1Ro98G6YFPj9XQFt7aSJPmDjhkmtgDULNpYwawX1FodgA9Sjq2Gc+hS/N7zNUxrDDxjDx3m3FUuOfWnJp6syk5xyA2DFUJ+2xipvvCROX9U67cUx73n4bkxwZ/+pqXC+44kx1me5vTZelF8pzhZKLvpLbzXHhzstgkDEwU2bKL44EaKbsMiH+vEfjLe6Cp+zxPqkywvqUXlHF1Sm56LMdtd9hPIYjrHe1tA+5yo8+AxHE7x1NWylEevcSJLOIimtJ8wLJdksSXqjpVz4Gj20j4es42Hkn4rApyTzT0XQcx34wiJjLZEjbBTIBJUVTkdavjccl9ZVoWQYLSxEC1mnsyS5Ieu8qexT3xIL0U2StJdHcxQ2CsRe/3gSYTPz9cWdSG7E+uJO2Ewnki8Ul87YUsVij/5EmwWVfTfSGNpxG90pcadJM+QW+Vd7cLSAHzBOXyyJZhn7TiboJWPfMfy3k8fU0MKcUWWfc4XzuMLPhtvMCJMNUn99ZXKYaHJYqPP3Qy116GgeVJskY7ORr9G9PKaztOZOSRpXOBt4SC28dbU8pgEtnJkQd95Ull+EjUKGcyPuaVOFbqaWFpTkC8PoBW9dnWl9qoIHdfx35hZNMoYfcLefMvOUdXtJ0kYmZuYafsBdaQ9FVmGNLxO0wFtXn80ROJM2MkFnhoPeetzsmC8SG79qW1QkN9fEOEbyvDyc9ZfePs8xoPk+DarQGfPY/W7/0C9wh8OlDOTCSG7sw6qvW2sLfCxxNlCSE2GN7+5jdbd/nLd9FNefn+B3BdzSK7ABXz37f1Lg9w8=
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T21:58:43Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/garbage-collectable-reference: "true"
  name: managedresource-extension-controlplane-configuration-seed-e3ffd43a
  namespace: shoot--test--in-tree
type: Opaque
---
apiVersion: v1
data:
  data.yaml.br: QsIDAFBVVVX93/NychDoQ2a3qW+xpgL4IdIjICMBIiIdIqKyoSHC20BdVcxdy9VUtEVEPdLT26iqqqr+4Z63vCZA5uWYl0PeTnk4i6jawdTDDxYJeTBPyIO558Ut8mLukQfzjBQVE7WwDIg8LIfMSMhTAiTAeoh0yENCQkZeLD3sYAkQAAlhmZfMU+bpkA6QEKfIBMiAzEMm5CXvecnDzRMgT4eEvJxuSVVVVfUPmeCeAZCQcQlTlU1FREVY1U/56zDGfDrBPuYAFm6xJDr2mBUacCX+QpZIGSy4UmRymEEDPaoLTh3YE2TXI1jwiWr4XwfUMqWEbHqX3RYZGqr/FCnOI1iQHZEaoyhqTMxGGREaSG6DScCewJUCFvZ1g5xRUaCBXdzujDu4mNwmpqhH4yl3cTtmFKrsUcZbxwEz8tgnqmGix4JgwVNWppSQoQGmhGDBJ6rBeMrKlGwtHxpwOZM6jZTNec8YO2TMHsfKthL0jGqms+uraef9Ih+j8x5FjHdMTgrOuZqin153ztGjhekQA7JxxZNozjYz3/mrM8mHz76G8DVcZFj60TOCfEA255dn+HV25XW82vXlVZif+QAWtpiRozdKe8xmXzdo/CgMQwNS0Dv8+1xS9E7AzhoQTOiVGOwJeqd+95AjbtEtGxpQ7EtyilJpBsuTj1ud1oVa9mJJLiM00LuYFbPLHt3xLTKKOlawoFwRGsioH8T7mLfkH5SSCVnAgkuJPjB8DZe6SdEbOhmzLFKBUjB6xpUY6furL+b8/EyaXrXMu39w9k3FgVLtUcC+lWJCLXbm5ML0N3rFAPYEdoEkNIaWdtnfgQaiYs+5do9H9eNAA8Xpbvxuw3oYGi25JACrEqwi2nDoxLAe/mkNGJJ398gau+idIjR24JN5ohcZwMfVUoKMXIo56eFYSEZa0utQvRFJ0MCORFdLnTstOZ6g+gmFanjhbeS6+ejHn7xkdIoCH2zZR6NJhHbLPk6o8hO8Id4Z5SoqnZK6q5iqChvZOUbjXRRFq4iq8ITnCBOp0mDdlPXYxYycZMqGe3d/KmNahr3b+mJpHW89jyNN9nbL7LLCpKeYiTAv/KDhy2UPs/F8Pp5dQQOe+t7lAPYNJk59Q2NcSuSdoskU0PgYWBatJmVMIdbF9BEFadX7FnQSs9BfBIo1WDMyIwtjT7mT8rQqimyy63Gxl3l0V2qMp+wrM2bdTJtFj0aO2ctiRnJVF7dLvpWpKi6HlJGzF5OD4wnXXDPb4nJdSk/viHRStghzYfIIYtOu6g6zRt+7KPHsaPk7ieOf18kq6NF65z3VrMYzBswa3S5OG5PQBWSDp4hPBwR9ZcyS/mw6v7ieCTXJtolNFxNa2klxE/ysLAT9FcgTTTL2rGJ26sLx4BTNHo/SDu3x+FPiY9khG6lRURavDy/t3fL2/q59frlp//3j9b69uXtpZ/Pr9vvysX25v5lfXDaUB+cXlwfOrs8lAiQcKHfN3fL2K0tENm2WzN2/vL9Z3t/Mp+3q58N/ZmfTC0E8ByVd3fMfcGZ4WMx/1pv1K/oYeDGbTsdfL8fT8XQym8G6gUKsxe+hPSpHL1AcEytiBZszACG2VPKUwMLrcgXDugF4g0Cw/7+Kos9pXypYmE37o2NJT3wEC5fnj2AGQcwNHqlmI0jCr8rkDoCrBi78zOkIVrliAz3V3BiuBEz2WhF6EGZn0XQTZ8WuCW8pQnJdX1VFdNIlLtiWAgIj3EReUyRxE8zgJkGDhywptPO7i/J4qDwxGpALFsKC2mHdQIoHzCiyYtqcDuOdavmO3DSwGNmhS7r7A1vF2waR+B2a9+Pev76uXmBoIOao0aVbTO74gp5yELCziwY09khVx9cpyJHCq+m0gc7FVBlfd4yyoxTAzgeYsc1VTWlFKfojWPjRPZGuGOWWBkp6OupxSVnxt/kd78pliYlb8rUDUwH7BjcPD7AeGuCab+QvQQZ7eXFxNh+9w3emWt6Lnyg/E6l74XBYs+J4iAm3eCfepSaXBNu5JAinIleVwmBeOpS5efmvEB1pEw0UjmR4LzkRdKw3aZmRoyj25mw6rRNvQZSd4vYI9jQ0wHiIEinfR1Hi40Pso3prOlGnVcCehuGTudTawysKt1G4Fo2Uv9Wwxdstvzj4t/t2O2XTI9+M3Yws9O73X/l2LUh4/TJfc9ZXHlcU7g7Ra6Scf1PdpA93lJuU6APcfhyCk5FiGAPYaQPYz9xLheGjBZTIGEL8XQ6k464oCNhpDLfxC1mjd2lF4aYqiXeXevZ3y83usDFvx/trGUeK6E2bQ3FRpVGpUsdb1GfswJps36G6qOVXYsot69KhgVqCU/R+6zTW5JECgoUfeZWcx5/8jP4oQ9ow4aMdvJeij+d8b0Ztvgty5w1v4lh4VnNKwL519PPWRBN+uVRRwMIzDIDqfJmh0Rz/ExroVxT+7LrDO00qNg9UQWF9lmuYVVTkIV7WTctfizlfyT2zY+qNS8mIZ1fQJJcvB73eBwYD0yJ4O733orn3d/sdkJW+g32H1+XqHYb1BteJqvgJwiIQT/9WYI7rc2gIRX+XGNbXs8vgIgVIkz9WYOGJ7lHVCb29nLXyoRwSufDNJZc9cn4I3mM/Uo5K+8r0U7ss5u3YEyPJ2FNfIDAtZEvIM4c2KUw96g6rcNjRWYQ5FIr4F/1PI+ThjHinWsTmPkf/jEo6MW95Ma10Pyh7g7bNrse2BWj+Qlv8DRb++5lRtPUpYtYWo79kq6Qu/b8weRRpe/e77YKM1VDB3HZBvvwDGnDdIAkW9ogFQa3Etmh967Vtj+ra1Gi1h1W/5bmt/Tz+1xehMDPfO8H24RnqGD3YsqFSF4fE076Zuxiaa0L4CKCTZImuASMhnuh6ZH0KYoZSE/BlH8sv5NghyhWHrJ+B1uvlUeFFPJ/Z7dXK/pXPNeGveMtUS1ooE0TKu2OuyXHwc8K+ncClwJwJy0Q1LLnM46t/Sx8ZQMPnjMGC2whm/VzL6W/aLN5Vfdp3GEaLxWj2BRroiMHC7KJflUpSqbmAtvcfMAEWPEdYQspXIPihSXSIEuG3OX6WktUSBgOK51hyfBgeyIXRpsANyMjlMLoEazjKNEqUt8ijjlKij5HucFQ//Yb4TT1RQBlRNwqYUDGMeud3MaOMRN1xDA1I7Xt36r6uJxot7/lGUUZcc455O4ZhWA/rYfgE
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T21:58:44Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/garbage-collectable-reference: "true"
  name: managedresource-extension-controlplane-seed-5c188402
  namespace: shoot--test--in-tree
type: Opaque
---
apiVersion: v1
data:
  data.yaml.br: IusCAFBVVVX93/NyUpCzqgVkVR0K9BYZCVCXhISAjMi6ONhBXFXcTMvVVBRERC3Kw8Coqqqq/g/3g6uYXewWAHYyv5wcwC7m5iDGIqbqbm4nPzuAOzj44eJ2cHDwq5+Xg18Ofjq4nw/qGpc4WsTlFPc4nON+ivM9qKqqqv7NABzAwQ8GdlFVZxFhFhFT+5dzCOHLAffSMkR4qUON5BdXAg/Yy78kWrhBBLlimnDYylI+0Qq36f63ToWf9q/gYSPDjIYQD2i4EUSg/42aFm46LSiZGsmUKo8c8XMIhVR55NCF95JJYqo8ckjcTLhWkrBhw4UEPGBrbGiFm0I8QEh5SCKdFpRMjWRKlUd+uhP1wNf/KBlEMBkE5+lBRiWFeDlgJ7kqxAvUogYePtDSCrMH7OUf4dEV4gVg9iCkPCSRQrxA40wK8+kP2EmuirJ/SrKXRL9yLpp4J3mQjYEfRC13Ls20wp9IQmgEHvr3aA+jZzSyJCA/007NFOZzPr8kyM/Ct9JyaUuevOkYNjcFnbwJN/mcEo9m4B1vmTy5U8ONtGMiiHAfVwr6UKMNztmDcKVfdIN4qKDmLQXvCyefzPjCXtOpNFkKg7YqVt2qLnUGqhtYJgcTs+TSMHhcOZsrodbhkgtZ8VlDZlPZT9ymWyXagBuasCqw09qkEsx3MRjLMGxN7Pl640yfbuBBeNgwgYFLzB3kqYt4dzwZ36mt9NTleXPFhaah+ll4wWq11P3IAy8IhT2WN/SgiP8XJuKwNWSqtKCxKM61IDMZRACHXEAZA6Xf9kKYaXu/yAr0jMm9KWAvSrKTBBy2UrOSQCLKoMYgPVyeJjhZUMeKSPsYs+8wG/96T0Px5YaepBGObg+DAV/n5eHDKrXWEl3jhX9JzskkM3XYgNlN//aXf1X0bpWREp7yFaante11Nf9NAWmS3hoym4r3k0O8axNMc1jwzUPldN8cfj59iBakUqJKIOsGVUEQrCGKoAlUUXF/Fmvlj2CpB1qEVA2LQY16qHilynUOe4cIPCcQrQjZfMo0iKTrJLRRfty5sjQWEmmRhyVjmTRJ6RbWL/zc3PPnEHJvhi2jZPeDMbtvWLElEtdRldTxsCuPlt37y6szwdutJMetPtzHWiq5Ym5FdehkVHI3FmcrmuvCxonr5N7Xou6NZC+JXBfeSyZ1tpKTUclhy64SZnXGrrHrnCc4Tw/aKUE8oLOYQrwcwHs5j217gIdupgAR3l9ewa++BvHrH3/+5cFQFrLX0Uvn7MEenSDCD8YcaRFOD2pog9+ZOrv6eJwJ0p+RDw4ZivOL+v396OXv7wc=
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T21:58:44Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/garbage-collectable-reference: "true"
  name: managedresource-extension-controlplane-shoot-dfffe7fd
  namespace: shoot--test--in-tree
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    serviceaccount.resources.gardener.cloud/name: cloud-controller-manager
    serviceaccount.resources.gardener.cloud/namespace: kube-system
  creationTimestamp: "2026-12-25T21:58:43Z"
  labels:
    azure-cloud-provider.extensions.gardener.cloud/managed: "true"
    resources.gardener.cloud/class: shoot
    resources.gardener.cloud/purpose: token-requestor
  name: shoot-access-cloud-controller-manager
  namespace: shoot--test--in-tree
type: Opaque
