{{- if and .Values.metrics.enableScraping (include "extension.onSeed" .) }}
# The seed's Plutono loads every ConfigMap with this label in the garden namespace.
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "extension.name" . }}-dashboard
  namespace: garden
  labels: {{- include "extension.labels" . | nindent 4 }}
    dashboard.monitoring.gardener.cloud/seed: "true"
data:
  azure-cloud-provider.json: {{ .Files.Get "files/dashboard.json" | toJson }}
{{- end }}
