{{- if and .Values.alerts.enabled .Values.metrics.enableScraping (include "extension.onSeed" .) }}
# The seed Prometheus scrapes extensions but has no Alertmanager. The aggregate one has, and the garden collects
# its alerts, so it fetches the few series that the rules need.
apiVersion: monitoring.coreos.com/v1alpha1
kind: ScrapeConfig
metadata:
  name: aggregate-{{ include "extension.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "extension.labels" . | nindent 4 }}
    prometheus: aggregate
spec:
  staticConfigs:
  - targets: ["prometheus-seed.garden.svc:80"]
  metricsPath: /federate
  honorLabels: true
  honorTimestamps: false
  params:
    match[]:
    - '{__name__=~"gardener_extension_azure_cloud_provider_(shoot_.+|second_writer_total|config_refused|rollout_.+)"}'
    - 'leader_election_master_status{job="{{ include "extension.name" . }}"}'
    # Always there. Gardener takes an empty scrape for a fault of the seed's monitoring.
    - 'prometheus_build_info{job="prometheus-seed"}'
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: aggregate-{{ include "extension.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "extension.labels" . | nindent 4 }}
    prometheus: aggregate
spec: {{- .Files.Get "files/alerts.yaml" | replace "RUNBOOK" .Values.alerts.runbookURL | nindent 2 }}
{{- end }}
