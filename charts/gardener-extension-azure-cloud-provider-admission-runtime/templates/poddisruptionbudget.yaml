apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "admission.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "admission.labels" . | nindent 6 }}
