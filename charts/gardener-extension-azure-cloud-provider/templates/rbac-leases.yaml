apiVersion: v1
kind: ServiceAccount
metadata: {{- include "extension.metadata" . | nindent 2 }}
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "extension.metadata" . | nindent 2 }}
rules:
# RBAC cannot limit create to a name.
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [gardener-extension-azure-cloud-provider-leader-election]
  verbs: [get, update]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [gardener-extension-heartbeat]
  verbs: [get, patch]
{{- if ne (include "extension.mode" .) "Standby" }}
# This holds the rollouts' verdicts.
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [azure-cloud-provider-rollout]
  verbs: [get, update]
# This holds the last accepted config and overwrite.
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [azure-cloud-provider-accepted]
  verbs: [get, update]
- apiGroups: [""]
  resources: [configmaps]
  verbs: [create]
{{- end }}
# A new leader announces itself.
- apiGroups: [""]
  resources: [events]
  verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "extension.metadata" . | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ include "extension.name" . }}
subjects:
- kind: ServiceAccount
  name: {{ include "extension.name" . }}
  namespace: {{ .Release.Namespace | quote }}
