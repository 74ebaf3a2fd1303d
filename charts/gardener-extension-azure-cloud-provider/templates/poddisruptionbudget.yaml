apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "extension.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "extension.labels" . | nindent 6 }}
