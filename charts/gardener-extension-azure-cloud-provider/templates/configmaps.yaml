{{- /* A change makes a new ConfigMap and so rolls the pods. */}}
{{- range $name, $file := include "extension.files" . | fromJson }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $file.configMap }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "extension.labels" $ | nindent 4 }}
    resources.gardener.cloud/garbage-collectable-reference: "true"
immutable: true
data:
  {{ $name }}.yaml: {{ toJson $file.text }}
{{- end }}
