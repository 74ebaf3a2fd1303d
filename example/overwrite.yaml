# An image vector overwrite. Name it in IMAGEVECTOR_OVERWRITE, or try it first:
#   ccmctl images lint example/overwrite.yaml
#   ccmctl images diff example/overwrite.yaml
images:
# A repository alone mirrors every version and keeps the tags.
- name: cloud-controller-manager
  repository: registry.example.com/azure/cloud-controller-manager
- name: cloud-node-manager
  repository: registry.example.com/azure/cloud-node-manager
- name: cloud-node-manager-windows
  repository: registry.example.com/azure/cloud-node-manager

# A tag alone keeps the repository, here the mirror above.
- name: cloud-controller-manager
  tag: v1.34.15-hotfix.1
  targetVersion: 1.34.x
