# Values for the extension's chart, as docs/operations/installation.md describes them. Try:
#   ccmctl check --values example/values.yaml -f example/cloudprofile.yaml
# The mirror and the two tags are made up.
mode: Owner
config:
  rollout:
    soak: 24h

# All seeds pull the cloud-controller-manager from a mirror.
imageVectorOverwrite:
  images:
  - name: cloud-controller-manager
    repository: registry.example.com/azure/ccm
  - name: cloud-controller-manager
    tag: v1.34.40
    targetVersion: 1.34.x

# The seed eu1 gets the next patch first. A group's overwrite replaces the top-level one, so it repeats the mirror.
seedGroups:
- seeds: [eu1]
  imageVectorOverwrite:
    images:
    - name: cloud-controller-manager
      repository: registry.example.com/azure/ccm
    - name: cloud-controller-manager
      tag: v1.34.41
      targetVersion: 1.34.x
