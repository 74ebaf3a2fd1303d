{{- if not .Values.gardener.virtualCluster.serviceAccount.name }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "garden.metadata" . | nindent 2 }}
  namespace: {{ .Release.Namespace | quote }}
automountServiceAccountToken: false
{{- end }}
