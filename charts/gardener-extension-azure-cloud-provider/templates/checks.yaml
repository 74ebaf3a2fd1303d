{{- /*
This file renders nothing. It refuses what the schema cannot express. A chart that does not render leaves the old pods
running, and stops no shoot. Every seed checks every group, so that a mistake shows on the first seed that sees it.
*/}}

{{- /*
The VerticalPodAutoscalers use InPlaceOrRecreate, which Gardener uses by default from v1.138. An owner has storage
only for Kubernetes 1.32 and later, and Gardener runs older shoots until v1.141. A build that names no release passes.
*/}}
{{- $mode := include "extension.mode" . }}
{{- $oldest := eq $mode "Owner" | ternary 142 138 }}
{{- with (.Values.gardener).version | toString | regexFind `^v?1\.[0-9]+\.[0-9]+` }}
{{- if lt (semver .).Minor $oldest }}
{{- fail (printf "mode: %s needs Gardener v1.%d or later, but this seed's gardenlet is %s. Upgrade Gardener first." $mode $oldest .) }}
{{- end }}
{{- end }}

{{- include "extension.checkConfig" (list "config" .Values.config) }}
{{- include "extension.checkOverwrite" (list "imageVectorOverwrite" .Values.imageVectorOverwrite) }}
{{- $groupOf := dict }}
{{- range $i, $group := .Values.seedGroups }}
{{- $path := printf "seedGroups[%d]" $i }}
{{- include "extension.checkConfig" (list (print $path ".config") $group.config) }}
{{- include "extension.checkOverwrite" (list (print $path ".imageVectorOverwrite") $group.imageVectorOverwrite) }}
{{- range $group.seeds }}
{{- if hasKey $groupOf . }}
{{- fail (printf "%s.seeds: %s is already in %s. Name each seed once." $path . (get $groupOf .)) }}
{{- end }}
{{- $_ := set $groupOf . $path }}
{{- end }}
{{- end }}

{{- /* The program checks more. A rule here must refuse nothing that it accepts. */}}
{{- define "extension.checkConfig" }}
{{- $path := first . }}
{{- $config := last . | default dict }}
{{- with $config.outOfTreeSince }}
{{- if not (regexMatch `^\s*v?0*1\.0*(2[1-9]|[3-9][0-9]|[1-9][0-9]{2,})(\.0+)?([-+].*)?\s*$` .) }}
{{- fail (printf "%s.outOfTreeSince: %q is not a Kubernetes minor from 1.21 on. Write one such as \"1.21\"." $path .) }}
{{- end }}
{{- end }}
{{- range $i, $tag := $config.pinnableVersions }}
{{- if not (regexMatch `^v1\.[0-9]+\.[0-9]+(-[\w.-]+)?$` $tag) }}
{{- fail (printf "%s.pinnableVersions[%d]: %q is not the tag of a release. Write one such as v1.34.13." $path $i $tag) }}
{{- end }}
{{- end }}
{{- with ($config.windows).executable }}
{{- if not (regexMatch `^(\w[\w.-]*[/\\])*\w[\w.-]*\.exe$` .) }}
{{- fail (printf "%s.windows.executable: %q is not a relative path to an .exe. Write one such as Windows/System32/cloud-node-manager.exe." $path .) }}
{{- end }}
{{- end }}
{{- range $key, $duration := pick ($config.rollout | default dict) "deadline" "soak" }}
{{- if not (and (regexMatch `^(([0-9]+\.?[0-9]*|\.[0-9]+)[a-z]+)+$` $duration) (regexMatch `[1-9]` $duration)) }}
{{- fail (printf "%s.rollout.%s: %q is not a positive duration. Write one such as 10m or 24h." $path $key $duration) }}
{{- end }}
{{- end }}
{{- /* The schema would quote a wrong reference, which may be a URL with a password in it. */}}
{{- range $key, $references := dict "deniedImages" $config.deniedImages "rollout.approved" ($config.rollout).approved }}
{{- range $i, $reference := $references }}
{{- if not (regexMatch `^[\w.:\[\]-]+(/[a-z0-9._-]+)+(:\w[\w.-]*(@\S+:\w+)?|@\S+:\w+)$` $reference) }}
{{- fail (printf "%s.%s[%d]: is not a whole image reference. Write it with repository and tag, as ccmctl status shows it." $path $key $i) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{- /* Helm reads only the first document, and not all of JSON. The program judges the rest. */}}
{{- define "extension.checkOverwrite" }}
{{- $path := first . }}
{{- $overwrite := last . }}
{{- if gt (kindIs "string" $overwrite | ternary $overwrite (toYaml $overwrite) | len) 1000000 }}
{{- fail (printf "%s: is larger than the limit of 1 MB, and would not fit into a ConfigMap. Remove the entries of other extensions." $path) }}
{{- end }}
{{- if and (kindIs "string" $overwrite) (not (regexMatch `^\s*[{\[]` $overwrite)) }}
{{- $problem := (fromYaml $overwrite | default dict).Error | toString }}
{{- if contains "cannot unmarshal string" $problem }}
{{- fail (printf "%s: is not an image vector. Give it the content of the file, with the entries under the key images." $path) }}
{{- end }}
{{- with regexFind `yaml: line [0-9]+: .*` $problem }}
{{- fail (printf "%s: %s. Correct the indentation or the quotes." $path (trimPrefix "yaml: " .)) }}
{{- end }}
{{- end }}
{{- end }}
