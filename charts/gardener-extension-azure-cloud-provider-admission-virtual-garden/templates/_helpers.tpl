{{- define "garden.name" -}}
gardener-extension-azure-cloud-provider-admission
{{- end }}

{{- define "garden.metadata" -}}
name: {{ include "garden.name" . }}
labels:
  app.kubernetes.io/name: {{ include "garden.name" . }}
  app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "garden.subjects" -}}
{{- $injected := .Values.gardener.virtualCluster.serviceAccount -}}
- kind: ServiceAccount
  name: {{ $injected.name | default (include "garden.name" .) | quote }}
  namespace: {{ empty $injected.name | ternary .Release.Namespace $injected.namespace | quote }}
{{- end }}
