{{- $annotations := dict "checksum/config" (include (print .Template.BasePath "/configmap.yaml") . | sha256sum) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "admission.metadata" . | nindent 2 }}
    high-availability-config.resources.gardener.cloud/type: server
spec:
  replicas: {{ .Values.replicaCount }}
  revisionHistoryLimit: 2
  selector:
    matchLabels:
      {{- include "admission.labels" . | nindent 6 }}
  template:
    metadata:
      annotations: {{- merge $annotations (.Values.podAnnotations | default dict) | toYaml | nindent 8 }}
      labels:
        {{- include "admission.labels" . | nindent 8 }}
        networking.gardener.cloud/to-dns: allowed
        networking.resources.gardener.cloud/to-virtual-garden-kube-apiserver-tcp-443: allowed
    spec:
      {{- with (.Values.gardener.runtimeCluster).priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
      # The program never calls the runtime cluster, where this namespace holds the keys of the whole garden.
      automountServiceAccountToken: false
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
      - name: admission
        image: {{ include "admission.image" . | quote }}
        imagePullPolicy: {{ .Values.image.pullPolicy }}
        command:
        - /{{ include "admission.name" . }}
        args:
        - --mode={{ .Values.mode }}
        - --config-file=/etc/admission/config.yaml
        - --webhook-config-mode=url
        - --webhook-config-url={{ include "admission.name" . }}.{{ .Release.Namespace }}
        - --webhook-config-namespace={{ .Values.gardener.virtualCluster.namespace }}
        - --webhook-config-server-port=10250
        - --webhook-config-cert-dir=/var/run/certificates
        - --metrics-bind-address=:8080
        - --health-bind-address=:8081
        - --log-level={{ .Values.logLevel }}
        {{- if or .Values.imageVectorOverwrite .Values.kubeconfigSecretName }}
        env:
        {{- end }}
        {{- if .Values.imageVectorOverwrite }}
        - name: IMAGEVECTOR_OVERWRITE
          value: /etc/admission/images_overwrite.yaml
        {{- end }}
        {{- if .Values.kubeconfigSecretName }}
        - name: GARDEN_KUBECONFIG
          value: /var/run/secrets/garden/kubeconfig
        {{- end }}
        ports:
        - name: webhook
          containerPort: 10250
        - name: metrics
          containerPort: 8080
        - name: health
          containerPort: 8081
        # The first start makes two keys before it serves.
        startupProbe:
          httpGet:
            path: /healthz
            port: health
          periodSeconds: 2
          failureThreshold: 60
        livenessProbe:
          httpGet:
            path: /healthz
            port: health
        readinessProbe:
          httpGet:
            path: /readyz
            port: health
        terminationMessagePolicy: FallbackToLogsOnError
        resources:
          {{- toYaml .Values.resources | nindent 10 }}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop: [ALL]
        volumeMounts:
        - name: config
          mountPath: /etc/admission
          readOnly: true
        - name: certificates
          mountPath: /var/run/certificates
        {{- if .Values.kubeconfigSecretName }}
        - name: kubeconfig
          mountPath: /var/run/secrets/garden
          readOnly: true
        {{- end }}
      volumes:
      - name: config
        configMap:
          name: {{ include "admission.name" . }}
      - name: certificates
        emptyDir:
          medium: Memory
      {{- with .Values.kubeconfigSecretName }}
      - name: kubeconfig
        secret:
          secretName: {{ quote . }}
      {{- end }}
