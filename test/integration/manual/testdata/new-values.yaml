# These values follow example/values.yaml. They give all seeds the image that eu1 has tried.
mode: Owner
config:
  rollout:
    approved: [registry.example.com/azure/ccm:v1.34.41]
imageVectorOverwrite:
  images:
  - name: cloud-controller-manager
    repository: registry.example.com/azure/ccm
  - name: cloud-controller-manager
    tag: v1.34.41
    targetVersion: 1.34.x
