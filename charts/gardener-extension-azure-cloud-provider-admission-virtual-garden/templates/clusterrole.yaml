# The webhook registers itself. It reads no Shoot: the API server sends all that it needs.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  {{- include "garden.metadata" . | nindent 2 }}
rules:
# RBAC cannot narrow "create" to a name.
- apiGroups: [admissionregistration.k8s.io]
  resources: [validatingwebhookconfigurations]
  verbs: [create]
- apiGroups: [admissionregistration.k8s.io]
  resources: [validatingwebhookconfigurations]
  resourceNames: [{{ include "garden.name" . }}]
  verbs: [get, patch]
# The namespace owns the registration, so that both go together.
- apiGroups: [""]
  resources: [namespaces]
  resourceNames: [{{ .Release.Namespace | quote }}]
  verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  {{- include "garden.metadata" . | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ include "garden.name" . }}
subjects:
{{ include "garden.subjects" . }}
