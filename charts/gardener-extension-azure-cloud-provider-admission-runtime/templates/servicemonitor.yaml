{{- if .Values.metrics.enableScraping }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "admission.metadata" . | nindent 2 }}
    prometheus: garden
spec:
  selector:
    matchLabels:
      {{- include "admission.labels" . | nindent 6 }}
  endpoints:
  - port: metrics
    metricRelabelings:
    - action: keep
      sourceLabels: [__name__]
      regex: controller_runtime_webhook_.+|controller_runtime_reconcile_errors_total
{{- end }}
