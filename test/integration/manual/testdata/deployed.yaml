# The mirror has a newer patch than this one.
images:
- name: cloud-controller-manager
  repository: registry.example.com/azure/ccm
- name: cloud-controller-manager
  tag: v1.35.10
  targetVersion: 1.35.x
