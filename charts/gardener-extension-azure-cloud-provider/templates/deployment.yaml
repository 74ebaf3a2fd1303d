{{- $mode := include "extension.mode" . }}
{{- $files := include "extension.files" . | fromJson }}
{{- $annotations := include "extension.references" . | fromYaml }}
{{- if .Values.metrics.enableScraping }}
{{- $_ := set $annotations "prometheus.io/scrape" "true" }}
{{- $_ := set $annotations "prometheus.io/port" (include "extension.metricsPort" .) }}
{{- $_ := set $annotations "prometheus.io/name" (include "extension.name" .) }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "extension.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "extension.labels" . | nindent 4 }}
    high-availability-config.resources.gardener.cloud/type: controller
  annotations: {{- include "extension.references" . | nindent 4 }}
    # ccmctl status reads these. By the checksum it knows whether the leader's verdict is about the present files.
    azure-cloud-provider.extensions.gardener.cloud/seed: {{ ((.Values.gardener).seed).name | default "" | quote }}
    azure-cloud-provider.extensions.gardener.cloud/mode: {{ $mode }}
    azure-cloud-provider.extensions.gardener.cloud/checksum: {{ list $mode $files.config.text (($files.overwrite).text | default "") | join "\n" | sha256sum | quote }}
spec:
  replicas: {{ .Values.replicaCount | int }}
  revisionHistoryLimit: 2
  selector:
    matchLabels: {{- include "extension.labels" . | nindent 6 }}
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  template:
    metadata:
      labels: {{- include "extension.labels" . | nindent 8 }}
        networking.gardener.cloud/to-dns: allowed
        networking.gardener.cloud/to-runtime-apiserver: allowed
        {{- if ne $mode "Standby" }}
        # The extension looks for a user's own Windows DaemonSet before it first deploys one.
        networking.resources.gardener.cloud/to-all-shoots-kube-apiserver-tcp-443: allowed
        {{- end }}
      annotations: {{- merge $annotations (.Values.podAnnotations | default dict) | toYaml | nindent 8 }}
    spec:
      priorityClassName: {{ ((.Values.gardener).runtimeCluster).priorityClassName | default "gardener-system-900" | quote }}
      serviceAccountName: {{ include "extension.name" . }}
      automountServiceAccountToken: true
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets: {{- toYaml . | nindent 6 }}
      {{- end }}
      {{- with .Values.nodeSelector }}
      nodeSelector: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.tolerations }}
      tolerations: {{- toYaml . | nindent 6 }}
      {{- end }}
      containers:
      - name: extension
        image: {{ include "extension.image" . | quote }}
        imagePullPolicy: {{ .Values.image.pullPolicy }}
        args:
        {{- if eq $mode "AddOn" }}
        - --disable-controllers=controlplane
        {{- else if eq $mode "Standby" }}
        - --disable-controllers=controlplane,extension
        {{- end }}
        - --config-file=/etc/azure-cloud-provider/config/config.yaml
        # An unready pod would stop the operations of every shoot on the seed, of all providers.
        - --keep-running-on-invalid-config
        - --controlplane-max-concurrent-reconciles={{ .Values.concurrentSyncs | int }}
        - --extension-max-concurrent-reconciles={{ .Values.concurrentSyncs | int }}
        - --health-bind-address=:{{ include "extension.healthPort" . }}
        - --metrics-bind-address=:{{ include "extension.metricsPort" . }}
        - --log-level={{ .Values.logLevel }}
        env:
        - name: LEADER_ELECTION_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.namespace
        {{- if $files.overwrite }}
        - name: IMAGEVECTOR_OVERWRITE
          value: /etc/azure-cloud-provider/overwrite/overwrite.yaml
        {{- end }}
        ports:
        - name: metrics
          containerPort: {{ include "extension.metricsPort" . }}
        - name: health
          containerPort: {{ include "extension.healthPort" . }}
        livenessProbe:
          httpGet:
            path: /healthz
            port: health
          initialDelaySeconds: 10
          timeoutSeconds: 5
        readinessProbe:
          httpGet:
            path: /readyz
            port: health
          timeoutSeconds: 5
        {{- with .Values.resources }}
        resources: {{- toYaml . | nindent 10 }}
        {{- end }}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop: [ALL]
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        {{- range $name, $_ := $files }}
        - name: {{ $name }}
          mountPath: /etc/azure-cloud-provider/{{ $name }}
          readOnly: true
        {{- end }}
      volumes:
      {{- range $name, $file := $files }}
      - name: {{ $name }}
        configMap:
          name: {{ $file.configMap }}
      {{- end }}
