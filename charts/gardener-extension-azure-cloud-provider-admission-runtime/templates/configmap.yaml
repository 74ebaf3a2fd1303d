{{- $type := dict "apiVersion" "azure-cloud-provider.extensions.config.gardener.cloud/v1alpha1" "kind" "ControllerConfiguration" }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "admission.metadata" . | nindent 2 }}
data:
  config.yaml: {{ merge $type (.Values.config | default dict) | toYaml | toJson }}
  {{- with .Values.imageVectorOverwrite }}
  images_overwrite.yaml: {{ kindIs "string" . | ternary . (toYaml .) | toJson }}
  {{- end }}
