{{- define "admission.name" -}}
gardener-extension-azure-cloud-provider-admission
{{- end }}

{{- define "admission.labels" -}}
app.kubernetes.io/name: {{ include "admission.name" . }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "admission.metadata" -}}
name: {{ include "admission.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "admission.labels" . | nindent 2 }}
{{- end }}

{{- define "admission.image" -}}
{{- $tag := .Values.image.tag | default .Chart.AppVersion -}}
{{ .Values.image.repository }}{{ hasPrefix "sha256:" $tag | ternary "@" ":" }}{{ $tag }}
{{- end }}
