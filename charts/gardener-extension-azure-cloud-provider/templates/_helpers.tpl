{{- define "extension.name" -}}
gardener-extension-azure-cloud-provider
{{- end }}

{{- define "extension.labels" -}}
app.kubernetes.io/name: {{ include "extension.name" . }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "extension.metadata" -}}
name: {{ include "extension.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels: {{- include "extension.labels" . | nindent 2 }}
{{- end }}

{{/* The mode, config and imageVectorOverwrite of this seed, as JSON. A key of its group replaces the top-level one whole. */}}
{{- define "extension.settings" -}}
{{- $settings := pick .Values "mode" "config" "imageVectorOverwrite" }}
{{- $seed := ((.Values.gardener).seed).name }}
{{- range .Values.seedGroups }}
{{- if has $seed .seeds }}
{{- range $key, $value := omit . "seeds" }}
{{- $_ := set $settings $key $value }}
{{- end }}
{{- end }}
{{- end }}
{{- toJson $settings }}
{{- end }}

{{/*
The garden's runtime cluster has no shoots. If it is a seed too, gardenlet installs the chart there as well,
and an installation by gardener-operator would be a second writer.
*/}}
{{- define "extension.mode" -}}
{{ if (.Values.gardener).runtimeCluster }}Standby{{ else }}{{ (include "extension.settings" . | fromJson).mode }}{{ end }}
{{- end }}

{{/* Neither the garden's runtime cluster nor a self-hosted shoot that is no seed has a seed's monitoring. */}}
{{- define "extension.onSeed" -}}
{{- $gardener := .Values.gardener | default dict -}}
{{ if not (or $gardener.runtimeCluster (and $gardener.shoot (not ($gardener.clusterTypes).seedCluster))) }}true{{ end }}
{{- end }}

{{- define "extension.image" -}}
{{- $tag := .Values.image.tag | default .Chart.AppVersion -}}
{{ .Values.image.repository }}{{ hasPrefix "sha256:" $tag | ternary "@" ":" }}{{ $tag }}
{{- end }}

{{/* While a self-hosted shoot starts, the pod shares the host's network and gardenlet hands out the ports. */}}
{{- define "extension.metricsPort" -}}
{{ if .Values.usablePorts }}{{ index .Values.usablePorts 0 | int }}{{ else }}8080{{ end }}
{{- end }}

{{- define "extension.healthPort" -}}
{{ if .Values.usablePorts }}{{ index .Values.usablePorts 1 | int }}{{ else }}8081{{ end }}
{{- end }}

{{/* The operator's files as JSON. Each has the name of its ConfigMap, which changes with its text. */}}
{{- define "extension.files" -}}
{{- $kind := dict "apiVersion" "azure-cloud-provider.extensions.config.gardener.cloud/v1alpha1" "kind" "ControllerConfiguration" }}
{{- $settings := include "extension.settings" . | fromJson }}
{{- $texts := dict "config" (merge $kind ($settings.config | default dict) | toYaml) }}
{{- with $settings.imageVectorOverwrite }}
{{- $_ := set $texts "overwrite" (kindIs "string" . | ternary . (toYaml .)) }}
{{- end }}
{{- $files := dict }}
{{- range $file, $text := $texts }}
{{- $configMap := printf "%s-%s-%s" (include "extension.name" $) $file (sha256sum $text | trunc 8) }}
{{- $_ := set $files $file (dict "text" $text "configMap" $configMap) }}
{{- end }}
{{- toJson $files }}
{{- end }}

{{/* These annotations keep Gardener's garbage collector off the ConfigMaps in use. */}}
{{- define "extension.references" -}}
{{- $references := dict }}
{{- range include "extension.files" . | fromJson }}
{{- $_ := set $references (printf "reference.resources.gardener.cloud/configmap-%s" (sha256sum .configMap | trunc 8)) .configMap }}
{{- end }}
{{- toYaml $references }}
{{- end }}
