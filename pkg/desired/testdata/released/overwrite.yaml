images:
- name: cloud-node-manager
  repository: registry.example.com/azure/cloud-node-manager
- name: cloud-controller-manager
  tag: v1.34.13-hotfix.1
  targetVersion: 1.34.x
