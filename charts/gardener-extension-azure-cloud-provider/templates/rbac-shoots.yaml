{{- $mode := include "extension.mode" . }}
{{- $config := (include "extension.settings" . | fromJson).config | default dict }}
{{- $owner := eq $mode "Owner" }}
{{- if ne $mode "Standby" }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "extension.name" . }}
  labels: {{- include "extension.labels" . | nindent 4 }}
rules:
- apiGroups: [extensions.gardener.cloud]
  resources: [clusters]
  verbs: [get, list, watch]
- apiGroups: [extensions.gardener.cloud]
  resources: [extensions{{ if $owner }}, controlplanes{{ end }}]
  verbs: [list, watch]
# gardenlet names an Extension after its type, and a ControlPlane after its shoot.
- apiGroups: [extensions.gardener.cloud]
  resources: [extensions, extensions/status]
  verbs: [patch]
  resourceNames: [azure-cloud-provider]
{{- if $owner }}
- apiGroups: [extensions.gardener.cloud]
  resources: [controlplanes, controlplanes/status]
  verbs: [patch]
{{- end }}
# A new shoot advertises no address yet, so Windows nodes get the one in its internal DNSRecord.
- apiGroups: [extensions.gardener.cloud]
  resources: [dnsrecords]
  verbs: [get]
- apiGroups: [resources.gardener.cloud]
  resources: [managedresources]
  verbs: [list, create]
- apiGroups: [resources.gardener.cloud]
  resources: [managedresources]
  verbs: [get, patch, delete]
  resourceNames:
  - extension-azure-cloud-provider-windows
  {{- if $owner }}
  - extension-controlplane-configuration-seed
  - extension-controlplane-seed
  - extension-controlplane-shoot
  - extension-controlplane-shoot-crds
  - extension-controlplane-shoot-webhooks
  - extension-controlplane-storageclasses
  {{- end }}
# The names of most Secrets follow their content.
- apiGroups: [""]
  resources: [secrets]
  verbs: [list, create, delete{{ if $owner }}, get, patch{{ end }}]
{{- if not $owner }}
# Gardener's kubeconfig for the shoot, in which the add-on looks for Windows objects.
- apiGroups: [""]
  resources: [secrets]
  verbs: [get]
  resourceNames: [gardener, gardener-internal]
- apiGroups: [""]
  resources: [secrets]
  verbs: [patch]
  resourceNames: [shoot-access-cloud-node-manager-windows-agent]
{{- end }}
- apiGroups: [apps]
  resources: [deployments]
  verbs: [get]
  resourceNames: [kube-apiserver, cloud-controller-manager]
{{- if $owner }}
# An image is judged by its pods. A pod on a Node that is not ready says nothing about it.
- apiGroups: [apps]
  resources: [deployments]
  verbs: [get]
  resourceNames: [csi-driver-controller-disk, csi-driver-controller-file, csi-snapshot-controller]
- apiGroups: [""]
  resources: [pods]
  verbs: [list]
- apiGroups: [""]
  resources: [nodes]
  verbs: [get]
{{- end }}
{{- if and $owner $config.retireRemedyController }}
- apiGroups: [apps]
  resources: [deployments]
  verbs: [get]
  resourceNames: [remedy-controller-azure]
- apiGroups: [azure.remedy.gardener.cloud]
  resources: [publicipaddresses, virtualmachines]
  verbs: [list, patch, delete]
{{- end }}
- apiGroups: [events.k8s.io]
  resources: [events]
  verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "extension.name" . }}
  labels: {{- include "extension.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ include "extension.name" . }}
subjects:
- kind: ServiceAccount
  name: {{ include "extension.name" . }}
  namespace: {{ .Release.Namespace | quote }}
{{- end }}
