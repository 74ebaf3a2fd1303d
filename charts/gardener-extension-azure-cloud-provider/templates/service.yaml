{{- if .Values.metrics.enableScraping }}
# Prometheus finds the pods by their annotations. From this Service, Gardener derives the NetworkPolicies that let it in.
apiVersion: v1
kind: Service
metadata: {{- include "extension.metadata" . | nindent 2 }}
  annotations:
    networking.resources.gardener.cloud/from-all-seed-scrape-targets-allowed-ports: '[{"protocol":"TCP","port":{{ include "extension.metricsPort" . }}}]'
    networking.resources.gardener.cloud/namespace-selectors: '[{"matchLabels":{"kubernetes.io/metadata.name":"garden"}}]'
    networking.resources.gardener.cloud/pod-label-selector-namespace-alias: extensions
spec:
  clusterIP: None
  selector: {{- include "extension.labels" . | nindent 4 }}
  ports:
  - name: metrics
    port: {{ include "extension.metricsPort" . }}
{{- end }}
