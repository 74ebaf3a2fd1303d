# The release's verdicts: the overwrite's cloud-controller-manager is halted, and another image has a canary.
apiVersion: v1
kind: ConfigMap
metadata:
  namespace: extension-abcde
  name: azure-cloud-provider-rollout
  labels: {azure-cloud-provider.extensions.gardener.cloud/rollout: "true"}
data:
  ledger.json: |
    {"formatVersion": 1, "policy": {"canaries": 3, "deadline": 600000000000, "soak": 86400000000000}, "fallbacks": {},
     "images": {"mirror.example.com/ccm:v1.34.9": {"state": "Halted", "reason": "it crashed"}, "mirror.example.com/ccm:v1.34.10": {"state": "OnTrial"}},
     "trials": {"shoot--test--canary": {"changes": {"cloud-controller-manager": {"to": "mirror.example.com/ccm:v1.34.10"}}}}}
