# This shoot is a canary for one image, and is held back from another.
apiVersion: extensions.gardener.cloud/v1alpha1
kind: ControlPlane
metadata: {namespace: shoot--test--canary, name: canary}
spec: {type: azure}
status:
  providerStatus:
    apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1
    kind: Status
    kubernetes: 1.34.3
    images:
      cloud-controller-manager:
        image: mirror.example.com/ccm:v1.34.10
        reason: overwrite
        watch: {place: UntilProven, health: Steady}
        rollout: {state: Held, image: "mirror.example.com/ccm:v1.34.9", reason: it is halted}
---
apiVersion: resources.gardener.cloud/v1alpha1
kind: ManagedResource
metadata:
  namespace: shoot--test--canary
  name: extension-controlplane-seed
  annotations: {azure-cloud-provider.extensions.gardener.cloud/secret: ours}
spec: {secretRefs: [{name: ours}]}
