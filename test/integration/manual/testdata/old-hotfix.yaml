# These values keep a hotfix that the built-in image has overtaken.
imageVectorOverwrite:
  images:
  - name: cloud-controller-manager
    repository: registry.example.com/azure/ccm
  - name: cloud-controller-manager
    tag: v1.34.9-hotfix.1
    targetVersion: 1.34.x
