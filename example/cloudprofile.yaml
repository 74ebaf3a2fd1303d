# The part of a CloudProfile that ccmctl check reads. Export your own with: kubectl get cloudprofiles -o yaml
apiVersion: core.gardener.cloud/v1beta1
kind: CloudProfile
metadata:
  name: azure
spec:
  type: azure
  kubernetes:
    versions:
    - version: 1.35.2
    - version: 1.34.3
    - version: 1.33.5
