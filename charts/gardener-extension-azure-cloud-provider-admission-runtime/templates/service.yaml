apiVersion: v1
kind: Service
metadata:
  {{- include "admission.metadata" . | nindent 2 }}
  annotations:
    networking.resources.gardener.cloud/from-all-webhook-targets-allowed-ports: '[{"protocol":"TCP","port":10250}]'
    {{- if .Values.metrics.enableScraping }}
    networking.resources.gardener.cloud/from-all-garden-scrape-targets-allowed-ports: '[{"protocol":"TCP","port":8080}]'
    {{- end }}
spec:
  selector:
    {{- include "admission.labels" . | nindent 4 }}
  # Gardener matches the annotations above with the target ports, so those are numbers.
  ports:
  - name: webhook
    port: 443
    targetPort: 10250
  - name: metrics
    port: 8080
    targetPort: 8080
