apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "garden.metadata" . | nindent 2 }}
  namespace: {{ .Release.Namespace | quote }}
rules:
# The certificates, whose names change with each rotation.
- apiGroups: [""]
  resources: [secrets]
  verbs: [create, get, list, patch, delete]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [{{ include "garden.name" . }}-leader-election]
  verbs: [get, update]
- apiGroups: [""]
  resources: [events]
  verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "garden.metadata" . | nindent 2 }}
  namespace: {{ .Release.Namespace | quote }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ include "garden.name" . }}
subjects:
{{ include "garden.subjects" . }}
