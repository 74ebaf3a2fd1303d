--- # extension-controlplane-configuration-seed
apiVersion: v1
data:
  cloudprovider.conf: ewogICJ0ZW5hbnRJZCI6ICJQTEFDRUhPTERFUiIsCiAgInN1YnNjcmlwdGlvbklkIjogIlBMQUNFSE9MREVSIiwKICAiYWFkQ2xpZW50SWQiOiAiUExBQ0VIT0xERVIiLAogICJhYWRDbGllbnRTZWNyZXQiOiAiUExBQ0VIT0xERVIiLAogICJjbG91ZCI6ICJBWlVSRVBVQkxJQ0NMT1VEIiwKICAibG9jYXRpb24iOiAid2VzdGV1cm9wZSIsCiAgInJlc291cmNlR3JvdXAiOiAiUExBQ0VIT0xERVIiLAogICJyb3V0ZVRhYmxlTmFtZSI6ICJQTEFDRUhPTERFUiIsCiAgInNlY3VyaXR5R3JvdXBOYW1lIjogIlBMQUNFSE9MREVSIiwKICAic3VibmV0TmFtZSI6ICJQTEFDRUhPTERFUiIsCiAgInZuZXROYW1lIjogIlBMQUNFSE9MREVSIiwKICAibG9hZEJhbGFuY2VyU2t1IjogInN0YW5kYXJkIiwKICAidm1UeXBlIjogInZtc3MiLAogICJjbG91ZFByb3ZpZGVyQmFja29mZiI6IHRydWUsCiAgImNsb3VkUHJvdmlkZXJCYWNrb2ZmUmV0cmllcyI6IDYsCiAgImNsb3VkUHJvdmlkZXJCYWNrb2ZmRXhwb25lbnQiOiAxLjUsCiAgImNsb3VkUHJvdmlkZXJCYWNrb2ZmRHVyYXRpb24iOiA1LAogICJjbG91ZFByb3ZpZGVyQmFja29mZkppdHRlciI6IDEKfQo=
immutable: true
kind: Secret
metadata:
  labels:
    resources.gardener.cloud/garbage-collectable-reference: "true"
  name: cloud-provider-config-a7939a58
  namespace: shoot--team--dev
type: Opaque
--- # extension-controlplane-seed
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    reference.resources.gardener.cloud/secret-03d66dd0: certificate
    reference.resources.gardener.cloud/secret-605dc00b: cloud-provider-config-a7939a58
    reference.resources.gardener.cloud/secret-867d23cd: generic-token-kubeconfig
    reference.resources.gardener.cloud/secret-01870fcc: shoot-access-cloud-controller-manager
  labels:
    app: kubernetes
    high-availability-config.resources.gardener.cloud/type: controller
    role: cloud-controller-manager
  name: cloud-controller-manager
  namespace: shoot--team--dev
spec:
  replicas: 1
  revisionHistoryLimit: 2
  selector:
    matchLabels:
      app: kubernetes
      role: cloud-controller-manager
  strategy: {}
  template:
    metadata:
      annotations:
        reference.resources.gardener.cloud/secret-03d66dd0: certificate
        reference.resources.gardener.cloud/secret-605dc00b: cloud-provider-config-a7939a58
        reference.resources.gardener.cloud/secret-867d23cd: generic-token-kubeconfig
        reference.resources.gardener.cloud/secret-01870fcc: shoot-access-cloud-controller-manager
      labels:
        app: kubernetes
        gardener.cloud/role: controlplane
        maintenance.gardener.cloud/restart: "true"
        networking.gardener.cloud/to-dns: allowed
        networking.gardener.cloud/to-public-networks: allowed
        networking.resources.gardener.cloud/to-kube-apiserver-tcp-443: allowed
        role: cloud-controller-manager
    spec:
      automountServiceAccountToken: false
      containers:
      - command:
        - /usr/local/bin/cloud-controller-manager
        - --allocate-node-cidrs=false
        - --controllers=*,-cloud-node
        - --route-reconciliation-period=10s
        - --cloud-provider=azure
        - --cloud-config=/etc/kubernetes/cloudprovider/cloudprovider.conf
        - --cluster-name=shoot--team--dev
        - --concurrent-service-syncs=1
        - --configure-cloud-routes=true
        - --kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig
        - --authentication-kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig
        - --authorization-kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig
        - --use-service-account-credentials
        - --leader-elect=true
        - --secure-port=10258
        - --tls-cert-file=/var/lib/cloud-controller-manager-server/tls.crt
        - --tls-private-key-file=/var/lib/cloud-controller-manager-server/tls.key
        - --tls-cipher-suites=TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,TLS_AES_128_GCM_SHA256,TLS_AES_256_GCM_SHA384,TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,TLS_CHACHA20_POLY1305_SHA256,TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305,TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305
        - --v=2
        - --cluster-cidr=192.0.2.0/24
        image: mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-controller-manager:v1.35.10
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 2
          httpGet:
            path: /healthz
            port: 10258
            scheme: HTTPS
          initialDelaySeconds: 15
          periodSeconds: 10
          timeoutSeconds: 15
        name: azure-cloud-controller-manager
        ports:
        - containerPort: 10258
          name: metrics
          protocol: TCP
        resources:
          requests:
            cpu: 10m
            memory: 64M
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          runAsGroup: 65532
          runAsNonRoot: true
          runAsUser: 65532
        volumeMounts:
        - mountPath: /var/run/secrets/gardener.cloud/shoot/generic-kubeconfig
          name: kubeconfig-cloud-controller-manager
          readOnly: true
        - mountPath: /var/lib/cloud-controller-manager-server
          name: server-certificate
          readOnly: true
        - mountPath: /etc/kubernetes/cloudprovider
          name: cloud-provider-config
          readOnly: true
        - mountPath: /etc/ssl
          name: etc-ssl
          readOnly: true
        - mountPath: /etc/pki/tls
          name: etc-pki-tls
          readOnly: true
        - mountPath: /etc/pki/ca-trust
          name: etc-pki-ca-trust
          readOnly: true
        - mountPath: /usr/share/ca-certificates
          name: usr-share-ca-certificates
          readOnly: true
      priorityClassName: gardener-system-300
      volumes:
      - name: kubeconfig-cloud-controller-manager
        projected:
          sources:
          - secret:
              items:
              - key: kubeconfig
                path: kubeconfig
              name: generic-token-kubeconfig
          - secret:
              items:
              - key: token
                path: token
              name: shoot-access-cloud-controller-manager
      - name: server-certificate
        secret:
          secretName: certificate
      - name: cloud-provider-config
        secret:
          secretName: cloud-provider-config-a7939a58
      - hostPath:
          path: /etc/ssl
          type: DirectoryOrCreate
        name: etc-ssl
      - hostPath:
          path: /etc/pki/tls
          type: DirectoryOrCreate
        name: etc-pki-tls
      - hostPath:
          path: /etc/pki/ca-trust
          type: DirectoryOrCreate
        name: etc-pki-ca-trust
      - hostPath:
          path: /usr/share/ca-certificates
          type: DirectoryOrCreate
        name: usr-share-ca-certificates
status: {}
--- # extension-controlplane-seed
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app: kubernetes
    role: cloud-controller-manager
  name: cloud-controller-manager
  namespace: shoot--team--dev
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app: kubernetes
      role: cloud-controller-manager
  unhealthyPodEvictionPolicy: AlwaysAllow
status:
  currentHealthy: 0
  desiredHealthy: 0
  disruptionsAllowed: 0
  expectedPods: 0
--- # extension-controlplane-seed
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata:
  name: cloud-controller-manager-vpa
  namespace: shoot--team--dev
spec:
  resourcePolicy:
    containerPolicies:
    - containerName: azure-cloud-controller-manager
      controlledResources:
      - memory
      controlledValues: RequestsOnly
    - containerName: '*'
      mode: "Off"
  targetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: cloud-controller-manager
  updatePolicy:
    updateMode: InPlaceOrRecreate
status: {}
--- # extension-controlplane-seed
apiVersion: v1
kind: Service
metadata:
  annotations:
    networking.resources.gardener.cloud/from-all-scrape-targets-allowed-ports: '[{"port":10258,"protocol":"TCP"}]'
  labels:
    app: kubernetes
    role: cloud-controller-manager
  name: cloud-controller-manager
  namespace: shoot--team--dev
spec:
  clusterIP: None
  ports:
  - name: metrics
    port: 10258
    protocol: TCP
    targetPort: 10258
  selector:
    app: kubernetes
    role: cloud-controller-manager
  type: ClusterIP
status:
  loadBalancer: {}
--- # extension-controlplane-seed
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  labels:
    prometheus: shoot
  name: shoot-cloud-controller-manager
  namespace: shoot--team--dev
spec:
  endpoints:
  - authorization:
      credentials:
        key: token
        name: shoot-access-prometheus-shoot
    metricRelabelings:
    - action: keep
      regex: ^(rest_client_requests_total|process_max_fds|process_open_fds)$
      sourceLabels:
      - __name__
    port: metrics
    relabelings:
    - action: labelmap
      regex: __meta_kubernetes_service_label_(.+)
    scheme: https
    tlsConfig:
      ca: {}
      cert: {}
      insecureSkipVerify: true
  namespaceSelector: {}
  selector:
    matchLabels:
      app: kubernetes
      role: cloud-controller-manager
--- # extension-controlplane-seed
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  labels:
    prometheus: shoot
  name: shoot-cloud-controller-manager-azure
  namespace: shoot--team--dev
spec:
  endpoints:
  - authorization:
      credentials:
        key: token
        name: shoot-access-prometheus-shoot
    metricRelabelings:
    - action: keep
      regex: cloudprovider_azure_op_failure_count;.*|cloudprovider_azure_op_duration_seconds_(sum|count);services_(ensure_loadbalancer|update_loadbalancer|ensure_loadbalancer_deleted)|arm_request_(errors|throttle)_counter_total;|cloudprovider_azure_api_request_(errors|throttled_count);.*
      sourceLabels:
      - __name__
      - request
    port: metrics
    relabelings:
    - action: replace
      replacement: cloud-controller-manager-azure
      targetLabel: job
    scheme: https
    tlsConfig:
      ca: {}
      cert: {}
      insecureSkipVerify: true
  namespaceSelector: {}
  sampleLimit: 5000
  selector:
    matchLabels:
      app: kubernetes
      role: cloud-controller-manager
--- # extension-controlplane-seed
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  labels:
    prometheus: shoot
  name: shoot-cloud-controller-manager
  namespace: shoot--team--dev
spec:
  groups:
  - name: cloud-controller-manager.rules
    rules:
    - alert: CloudControllerManagerDown
      annotations:
        description: Load balancers and routes no longer follow the cluster, and Nodes
          of deleted machines stay.
        summary: No cloud-controller-manager is running.
      expr: absent(up{job="cloud-controller-manager"} == 1)
      for: 15m
      labels:
        service: cloud-controller-manager
        severity: critical
        type: seed
        visibility: all
    - alert: AzureLoadBalancerOperationsFail
      annotations:
        description: For half an hour, the operations on the load balancer of Service
          {{ $labels.source }} have failed. Its events give Azure's message, and ccmctl
          doctor the remedy.
        summary: A load balancer does not follow its Service.
      expr: sum by (source) (increase(cloudprovider_azure_op_failure_count{request=~"services_(ensure_loadbalancer|update_loadbalancer|ensure_loadbalancer_deleted)"}[15m]))
        > 0
      for: 30m
      labels:
        service: cloud-controller-manager
        severity: warning
        type: shoot
        visibility: owner
--- # extension-controlplane-seed
apiVersion: v1
data:
  cloud-controller-manager-azure.json: |
    {
      "uid": "cloud-controller-manager-azure",
      "title": "Azure Cloud Provider",
      "tags": ["controlplane", "azure"],
      "schemaVersion": 27,
      "timezone": "utc",
      "time": {"from": "now-6h", "to": "now"},
      "refresh": "1m",
      "panels": [
        {
          "id": 1,
          "title": "Failed operations in 15 minutes, by Service or Node",
          "description": "The events of that Service or Node give Azure's message.",
          "type": "graph",
          "datasource": "prometheus",
          "gridPos": {"x": 0, "y": 0, "w": 12, "h": 9},
          "targets": [{"refId": "A", "legendFormat": "{{source}} {{request}}", "expr": "sum by (source, request) (increase(cloudprovider_azure_op_failure_count[15m]))"}]
        },
        {
          "id": 2,
          "title": "Mean seconds of a load balancer operation",
          "type": "graph",
          "datasource": "prometheus",
          "gridPos": {"x": 12, "y": 0, "w": 12, "h": 9},
          "targets": [{"refId": "A", "legendFormat": "{{request}}", "expr": "sum by (request) (rate(cloudprovider_azure_op_duration_seconds_sum[15m])) / sum by (request) (rate(cloudprovider_azure_op_duration_seconds_count[15m]))"}]
        },
        {
          "id": 3,
          "title": "Requests that Azure refused in 15 minutes",
          "type": "graph",
          "datasource": "prometheus",
          "gridPos": {"x": 0, "y": 9, "w": 12, "h": 9},
          "targets": [{"refId": "A", "legendFormat": "{{resource}} {{error_code}}{{request}} {{code}}", "expr": "sum by (resource, error_code) (increase(arm_request_errors_counter_total[15m])) or sum by (request, code) (increase(cloudprovider_azure_api_request_errors[15m]))"}]
        },
        {
          "id": 4,
          "title": "Requests that were throttled in 15 minutes",
          "type": "graph",
          "datasource": "prometheus",
          "gridPos": {"x": 12, "y": 9, "w": 12, "h": 9},
          "targets": [{"refId": "A", "legendFormat": "{{resource}}{{request}}", "expr": "sum by (resource) (increase(arm_request_throttle_counter_total[15m])) or sum by (request) (increase(cloudprovider_azure_api_request_throttled_count[15m]))"}]
        }
      ]
    }
kind: ConfigMap
metadata:
  labels:
    dashboard.monitoring.gardener.cloud/shoot: "true"
  name: cloud-controller-manager-dashboard
  namespace: shoot--team--dev
--- # extension-controlplane-seed
apiVersion: v1
kind: Service
metadata:
  annotations:
    networking.resources.gardener.cloud/from-all-scrape-targets-allowed-ports: '[{"port":29604,"protocol":"TCP"}]'
  labels:
    app: csi
    role: controller-disk
  name: csi-driver-controller-disk
  namespace: shoot--team--dev
spec:
  clusterIP: None
  ports:
  - name: metrics
    port: 29604
    protocol: TCP
    targetPort: 29604
  selector:
    app: csi
    role: controller-disk
  type: ClusterIP
status:
  loadBalancer: {}
--- # extension-controlplane-seed
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  labels:
    prometheus: shoot
  name: shoot-csi-driver-controller-disk
  namespace: shoot--team--dev
spec:
  endpoints:
  - metricRelabelings:
    - action: keep
      regex: ^(azuredisk_csi_driver_operations_total|azuredisk_csi_driver_operation_duration_seconds_labeled_(bucket|sum|count)|process_start_time_seconds)$
      sourceLabels:
      - __name__
    port: metrics
    relabelings:
    - action: labelmap
      regex: __meta_kubernetes_service_label_(.+)
  namespaceSelector: {}
  selector:
    matchLabels:
      app: csi
      role: controller-disk
--- # extension-controlplane-seed
apiVersion: v1
kind: Service
metadata:
  annotations:
    networking.resources.gardener.cloud/from-all-scrape-targets-allowed-ports: '[{"port":29604,"protocol":"TCP"}]'
  labels:
    app: csi
    role: controller-file
  name: csi-driver-controller-file
  namespace: shoot--team--dev
spec:
  clusterIP: None
  ports:
  - name: metrics
    port: 29604
    protocol: TCP
    targetPort: 29604
  selector:
    app: csi
    role: controller-file
  type: ClusterIP
status:
  loadBalancer: {}
--- # extension-controlplane-seed
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  labels:
    prometheus: shoot
  name: shoot-csi-driver-controller-file
  namespace: shoot--team--dev
spec:
  endpoints:
  - metricRelabelings:
    - action: keep
      regex: ^(azurefile_csi_driver_operations_total|azurefile_csi_driver_operation_duration_seconds_labeled_(bucket|sum|count)|process_start_time_seconds)$
      sourceLabels:
      - __name__
    port: metrics
    relabelings:
    - action: labelmap
      regex: __meta_kubernetes_service_label_(.+)
  namespaceSelector: {}
  selector:
    matchLabels:
      app: csi
      role: controller-file
--- # extension-controlplane-seed
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    reference.resources.gardener.cloud/secret-56e1c125: shoot-access-csi-attacher
    reference.resources.gardener.cloud/secret-5e2297e9: shoot-access-csi-driver-controller-disk
    reference.resources.gardener.cloud/secret-492afccd: shoot-access-csi-snapshotter
    reference.resources.gardener.cloud/secret-605dc00b: cloud-provider-config-a7939a58
    reference.resources.gardener.cloud/secret-867d23cd: generic-token-kubeconfig
    reference.resources.gardener.cloud/secret-dcb9cf87: shoot-access-csi-resizer
    reference.resources.gardener.cloud/secret-ee04caa2: shoot-access-csi-provisioner
  labels:
    app: csi
    role: controller-disk
  name: csi-driver-controller-disk
  namespace: shoot--team--dev
spec:
  replicas: 1
  revisionHistoryLimit: 2
  selector:
    matchLabels:
      app: csi
      role: controller-disk
  strategy: {}
  template:
    metadata:
      annotations:
        reference.resources.gardener.cloud/secret-56e1c125: shoot-access-csi-attacher
        reference.resources.gardener.cloud/secret-5e2297e9: shoot-access-csi-driver-controller-disk
        reference.resources.gardener.cloud/secret-492afccd: shoot-access-csi-snapshotter
        reference.resources.gardener.cloud/secret-605dc00b: cloud-provider-config-a7939a58
        reference.resources.gardener.cloud/secret-867d23cd: generic-token-kubeconfig
        reference.resources.gardener.cloud/secret-dcb9cf87: shoot-access-csi-resizer
        reference.resources.gardener.cloud/secret-ee04caa2: shoot-access-csi-provisioner
      labels:
        app: csi
        gardener.cloud/role: controlplane
        networking.gardener.cloud/to-dns: allowed
        networking.gardener.cloud/to-public-networks: allowed
        networking.resources.gardener.cloud/to-kube-apiserver-tcp-443: allowed
        role: controller-disk
    spec:
      automountServiceAccountToken: false
      containers:
      - args:
        - --endpoint=unix:///csi/csi.sock
        - --v=5
        - --metrics-address=0.0.0.0:29604
        - --kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig
        - --kube-api-qps=100
        - --kube-api-burst=200
        - --cloud-config-secret-name=
        - --cloud-config-secret-namespace=no/such/namespace
        - --disable-avset-nodes=false
        env:
        - name: AZURE_CREDENTIAL_FILE
          value: /etc/kubernetes/cloudprovider/cloudprovider.conf
        image: mcr.microsoft.com/oss/v2/kubernetes-csi/azuredisk-csi:v1.34.7-7
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 5
          httpGet:
            path: /healthz
            port: healthz
          initialDelaySeconds: 30
          periodSeconds: 30
          timeoutSeconds: 10
        name: azure-csi-driver
        ports:
        - containerPort: 9808
          name: healthz
          protocol: TCP
        - containerPort: 29604
          name: metrics
          protocol: TCP
        resources:
          requests:
            memory: 50Mi
        securityContext:
          allowPrivilegeEscalation: false
        volumeMounts:
        - mountPath: /etc/kubernetes/cloudprovider
          name: cloud-provider-config
          readOnly: true
        - mountPath: /csi
          name: socket-dir
        - mountPath: /var/run/secrets/gardener.cloud/shoot/generic-kubeconfig
          name: kubeconfig-csi-driver-controller-disk
          readOnly: true
      - args:
        - --csi-address=/csi/csi.sock
        - --kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig
        - --kube-api-qps=100
        - --kube-api-burst=200
        - --leader-election=true
        - --leader-election-namespace=kube-system
        - --v=5
        - --feature-gates=Topology=true
        - --volume-name-prefix=pv-shoot--team--dev
        - --default-fstype=ext4
        - --extra-create-metadata=true
        - --timeout=120s
        - --strict-topology
        image: registry.k8s.io/sig-storage/csi-provisioner:v6.3.0
        imagePullPolicy: IfNotPresent
        name: azure-csi-provisioner
        resources:
          requests:
            memory: 40Mi
        securityContext:
          allowPrivilegeEscalation: false
        volumeMounts:
        - mountPath: /csi
          name: socket-dir
        - mountPath: /var/run/secrets/gardener.cloud/shoot/generic-kubeconfig
          name: kubeconfig-csi-provisioner
          readOnly: true
      - args:
        - --csi-address=/csi/csi.sock
        - --kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig
        - --kube-api-qps=100
        - --kube-api-burst=200
        - --leader-election=true
        - --leader-election-namespace=kube-system
        - --v=5
        - --timeout=1200s
        - --worker-threads=500
        image: registry.k8s.io/sig-storage/csi-attacher:v4.12.0
        imagePullPolicy: IfNotPresent
        name: azure-csi-attacher
        resources:
          requests:
            memory: 40Mi
        securityContext:
          allowPrivilegeEscalation: false
        volumeMounts:
        - mountPath: /csi
          name: socket-dir
        - mountPath: /var/run/secrets/gardener.cloud/shoot/generic-kubeconfig
          name: kubeconfig-csi-attacher
          readOnly: true
      - args:
        - --csi-address=/csi/csi.sock
        - --kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig
        - --kube-api-qps=100
        - --kube-api-burst=200
        - --leader-election=true
        - --leader-election-namespace=kube-system
        - --snapshot-name-prefix=shoot--team--dev
        - --timeout=1200s
        image: registry.k8s.io/sig-storage/csi-snapshotter:v8.6.0
        imagePullPolicy: IfNotPresent
        name: azure-csi-snapshotter
        resources:
          requests:
            memory: 60Mi
        securityContext:
          allowPrivilegeEscalation: false
        volumeMounts:
        - mountPath: /csi
          name: socket-dir
        - mountPath: /var/run/secrets/gardener.cloud/shoot/generic-kubeconfig
          name: kubeconfig-csi-snapshotter
          readOnly: true
      - args:
        - --csi-address=/csi/csi.sock
        - --kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig
        - --kube-api-qps=100
        - --kube-api-burst=200
        - --leader-election=true
        - --leader-election-namespace=kube-system
        - --v=5
        - --handle-volume-inuse-error=false
        - --timeout=240s
        image: registry.k8s.io/sig-storage/csi-resizer:v2.2.1
        imagePullPolicy: IfNotPresent
        name: azure-csi-resizer
        resources:
          requests:
            memory: 50Mi
        securityContext:
          allowPrivilegeEscalation: false
        volumeMounts:
        - mountPath: /csi
          name: socket-dir
        - mountPath: /var/run/secrets/gardener.cloud/shoot/generic-kubeconfig
          name: kubeconfig-csi-resizer
          readOnly: true
      - args:
        - --csi-address=/csi/csi.sock
        - --probe-timeout=3s
        image: registry.k8s.io/sig-storage/livenessprobe:v2.19.0
        imagePullPolicy: IfNotPresent
        name: azure-csi-liveness-probe
        resources:
          requests:
            memory: 40Mi
        securityContext:
          allowPrivilegeEscalation: false
        volumeMounts:
        - mountPath: /csi
          name: socket-dir
      priorityClassName: gardener-system-300
      volumes:
      - name: cloud-provider-config
        secret:
          secretName: cloud-provider-config-a7939a58
      - emptyDir: {}
        name: socket-dir
      - name: kubeconfig-csi-driver-controller-disk
        projected:
          sources:
          - secret:
              items:
              - key: kubeconfig
                path: kubeconfig
              name: generic-token-kubeconfig
          - secret:
              items:
              - key: token
                path: token
              name: shoot-access-csi-driver-controller-disk
      - name: kubeconfig-csi-provisioner
        projected:
          sources:
          - secret:
              items:
              - key: kubeconfig
                path: kubeconfig
              name: generic-token-kubeconfig
          - secret:
              items:
              - key: token
                path: token
              name: shoot-access-csi-provisioner
      - name: kubeconfig-csi-attacher
        projected:
          sources:
          - secret:
              items:
              - key: kubeconfig
                path: kubeconfig
              name: generic-token-kubeconfig
          - secret:
              items:
              - key: token
                path: token
              name: shoot-access-csi-attacher
      - name: kubeconfig-csi-snapshotter
        projected:
          sources:
          - secret:
              items:
              - key: kubeconfig
                path: kubeconfig
              name: generic-token-kubeconfig
          - secret:
              items:
              - key: token
                path: token
              name: shoot-access-csi-snapshotter
      - name: kubeconfig-csi-resizer
        projected:
          sources:
          - secret:
              items:
              - key: kubeconfig
                path: kubeconfig
              name: generic-token-kubeconfig
          - secret:
              items:
              - key: token
                path: token
              name: shoot-access-csi-resizer
status: {}
--- # extension-controlplane-seed
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app: csi
    role: controller-disk
  name: csi-driver-controller-disk
  namespace: shoot--team--dev
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app: csi
      role: controller-disk
  unhealthyPodEvictionPolicy: AlwaysAllow
status:
  currentHealthy: 0
  desiredHealthy: 0
  disruptionsAllowed: 0
  expectedPods: 0
--- # extension-controlplane-seed
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata:
  name: csi-driver-controller-disk-vpa
  namespace: shoot--team--dev
spec:
  resourcePolicy:
    containerPolicies:
    - containerName: azure-csi-driver
      controlledResources:
      - memory
      controlledValues: RequestsOnly
    - containerName: azure-csi-provisioner
      controlledResources:
      - memory
      controlledValues: RequestsOnly
    - containerName: azure-csi-attacher
      controlledResources:
      - memory
      controlledValues: RequestsOnly
    - containerName: azure-csi-snapshotter
      controlledResources:
      - memory
      controlledValues: RequestsOnly
    - containerName: azure-csi-resizer
      controlledResources:
      - memory
      controlledValues: RequestsOnly
    - containerName: azure-csi-liveness-probe
      controlledResources:
      - memory
      controlledValues: RequestsOnly
    - containerName: '*'
      mode: "Off"
  targetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: csi-driver-controller-disk
  updatePolicy:
    updateMode: InPlaceOrRecreate
status: {}
--- # extension-controlplane-seed
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    reference.resources.gardener.cloud/secret-56e1c125: shoot-access-csi-attacher
    reference.resources.gardener.cloud/secret-492afccd: shoot-access-csi-snapshotter
    reference.resources.gardener.cloud/secret-605dc00b: cloud-provider-config-a7939a58
    reference.resources.gardener.cloud/secret-867d23cd: generic-token-kubeconfig
    reference.resources.gardener.cloud/secret-c2661da3: shoot-access-csi-driver-controller-file
    reference.resources.gardener.cloud/secret-dcb9cf87: shoot-access-csi-resizer
    reference.resources.gardener.cloud/secret-ee04caa2: shoot-access-csi-provisioner
  labels:
    app: csi
    role: controller-file
  name: csi-driver-controller-file
  namespace: shoot--team--dev
spec:
  replicas: 1
  revisionHistoryLimit: 2
  selector:
    matchLabels:
      app: csi
      role: controller-file
  strategy: {}
  template:
    metadata:
      annotations:
        reference.resources.gardener.cloud/secret-56e1c125: shoot-access-csi-attacher
        reference.resources.gardener.cloud/secret-492afccd: shoot-access-csi-snapshotter
        reference.resources.gardener.cloud/secret-605dc00b: cloud-provider-config-a7939a58
        reference.resources.gardener.cloud/secret-867d23cd: generic-token-kubeconfig
        reference.resources.gardener.cloud/secret-c2661da3: shoot-access-csi-driver-controller-file
        reference.resources.gardener.cloud/secret-dcb9cf87: shoot-access-csi-resizer
        reference.resources.gardener.cloud/secret-ee04caa2: shoot-access-csi-provisioner
      labels:
        app: csi
        gardener.cloud/role: controlplane
        networking.gardener.cloud/to-dns: allowed
        networking.gardener.cloud/to-public-networks: allowed
        networking.resources.gardener.cloud/to-kube-apiserver-tcp-443: allowed
        role: controller-file
    spec:
      automountServiceAccountToken: false
      containers:
      - args:
        - --endpoint=unix:///csi/csi.sock
        - --v=5
        - --metrics-address=0.0.0.0:29604
        - --kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig
        - --kube-api-qps=100
        - --kube-api-burst=200
        - --cloud-config-secret-name=
        - --cloud-config-secret-namespace=no/such/namespace
        - --nodeid=dummy
        env:
        - name: AZURE_CREDENTIAL_FILE
          value: /etc/kubernetes/cloudprovider/cloudprovider.conf
        - name: AZCOPY_CONCURRENCY_VALUE
          value: "10"
        - name: AZCOPY_CONCURRENT_FILES
          value: "20"
        - name: AZCOPY_BUFFER_GB
          value: "1"
        image: mcr.microsoft.com/oss/v2/kubernetes-csi/azurefile-csi:v1.35.10
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 5
          httpGet:
            path: /healthz
            port: healthz
          initialDelaySeconds: 30
          periodSeconds: 30
          timeoutSeconds: 10
        name: azure-csi-driver
        ports:
        - containerPort: 9808
          name: healthz
          protocol: TCP
        - containerPort: 29604
          name: metrics
          protocol: TCP
        resources:
          requests:
            memory: 50Mi
        securityContext:
          allowPrivilegeEscalation: false
        volumeMounts:
        - mountPath: /etc/kubernetes/cloudprovider
          name: cloud-provider-config
          readOnly: true
        - mountPath: /csi
          name: socket-dir
        - mountPath: /var/run/secrets/gardener.cloud/shoot/generic-kubeconfig
          name: kubeconfig-csi-driver-controller-file
          readOnly: true
      - args:
        - --csi-address=/csi/csi.sock
        - --kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig
        - --kube-api-qps=100
        - --kube-api-burst=200
        - --leader-election=true
        - --leader-election-namespace=kube-system
        - --v=5
        - --feature-gates=Topology=true
        - --volume-name-prefix=pv-shoot--team--dev
        - --default-fstype=ext4
        - --extra-create-metadata=true
        - --timeout=1200s
        image: registry.k8s.io/sig-storage/csi-provisioner:v6.3.0
        imagePullPolicy: IfNotPresent
        name: azure-csi-provisioner
        resources:
          requests:
            memory: 40Mi
        securityContext:
          allowPrivilegeEscalation: false
        volumeMounts:
        - mountPath: /csi
          name: socket-dir
        - mountPath: /var/run/secrets/gardener.cloud/shoot/generic-kubeconfig
          name: kubeconfig-csi-provisioner
          readOnly: true
      - args:
        - --csi-address=/csi/csi.sock
        - --kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig
        - --kube-api-qps=100
        - --kube-api-burst=200
        - --leader-election=true
        - --leader-election-namespace=kube-system
        - --v=5
        - --timeout=1200s
        - --worker-threads=500
        image: registry.k8s.io/sig-storage/csi-attacher:v4.12.0
        imagePullPolicy: IfNotPresent
        name: azure-csi-attacher
        resources:
          requests:
            memory: 40Mi
        securityContext:
          allowPrivilegeEscalation: false
        volumeMounts:
        - mountPath: /csi
          name: socket-dir
        - mountPath: /var/run/secrets/gardener.cloud/shoot/generic-kubeconfig
          name: kubeconfig-csi-attacher
          readOnly: true
      - args:
        - --csi-address=/csi/csi.sock
        - --kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig
        - --kube-api-qps=100
        - --kube-api-burst=200
        - --leader-election=true
        - --leader-election-namespace=kube-system
        - --snapshot-name-prefix=shoot--team--dev
        image: registry.k8s.io/sig-storage/csi-snapshotter:v8.6.0
        imagePullPolicy: IfNotPresent
        name: azure-csi-snapshotter
        resources:
          requests:
            memory: 60Mi
        securityContext:
          allowPrivilegeEscalation: false
        volumeMounts:
        - mountPath: /csi
          name: socket-dir
        - mountPath: /var/run/secrets/gardener.cloud/shoot/generic-kubeconfig
          name: kubeconfig-csi-snapshotter
          readOnly: true
      - args:
        - --csi-address=/csi/csi.sock
        - --kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig
        - --kube-api-qps=100
        - --kube-api-burst=200
        - --leader-election=true
        - --leader-election-namespace=kube-system
        - --v=5
        - --handle-volume-inuse-error=false
        - --timeout=120s
        image: registry.k8s.io/sig-storage/csi-resizer:v2.2.1
        imagePullPolicy: IfNotPresent
        name: azure-csi-resizer
        resources:
          requests:
            memory: 50Mi
        securityContext:
          allowPrivilegeEscalation: false
        volumeMounts:
        - mountPath: /csi
          name: socket-dir
        - mountPath: /var/run/secrets/gardener.cloud/shoot/generic-kubeconfig
          name: kubeconfig-csi-resizer
          readOnly: true
      - args:
        - --csi-address=/csi/csi.sock
        - --probe-timeout=3s
        image: registry.k8s.io/sig-storage/livenessprobe:v2.19.0
        imagePullPolicy: IfNotPresent
        name: azure-csi-liveness-probe
        resources:
          requests:
            memory: 40Mi
        securityContext:
          allowPrivilegeEscalation: false
        volumeMounts:
        - mountPath: /csi
          name: socket-dir
      priorityClassName: gardener-system-300
      volumes:
      - name: cloud-provider-config
        secret:
          secretName: cloud-provider-config-a7939a58
      - emptyDir: {}
        name: socket-dir
      - name: kubeconfig-csi-driver-controller-file
        projected:
          sources:
          - secret:
              items:
              - key: kubeconfig
                path: kubeconfig
              name: generic-token-kubeconfig
          - secret:
              items:
              - key: token
                path: token
              name: shoot-access-csi-driver-controller-file
      - name: kubeconfig-csi-provisioner
        projected:
          sources:
          - secret:
              items:
              - key: kubeconfig
                path: kubeconfig
              name: generic-token-kubeconfig
          - secret:
              items:
              - key: token
                path: token
              name: shoot-access-csi-provisioner
      - name: kubeconfig-csi-attacher
        projected:
          sources:
          - secret:
              items:
              - key: kubeconfig
                path: kubeconfig
              name: generic-token-kubeconfig
          - secret:
              items:
              - key: token
                path: token
              name: shoot-access-csi-attacher
      - name: kubeconfig-csi-snapshotter
        projected:
          sources:
          - secret:
              items:
              - key: kubeconfig
                path: kubeconfig
              name: generic-token-kubeconfig
          - secret:
              items:
              - key: token
                path: token
              name: shoot-access-csi-snapshotter
      - name: kubeconfig-csi-resizer
        projected:
          sources:
          - secret:
              items:
              - key: kubeconfig
                path: kubeconfig
              name: generic-token-kubeconfig
          - secret:
              items:
              - key: token
                path: token
              name: shoot-access-csi-resizer
status: {}
--- # extension-controlplane-seed
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app: csi
    role: controller-file
  name: csi-driver-controller-file
  namespace: shoot--team--dev
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app: csi
      role: controller-file
  unhealthyPodEvictionPolicy: AlwaysAllow
status:
  currentHealthy: 0
  desiredHealthy: 0
  disruptionsAllowed: 0
  expectedPods: 0
--- # extension-controlplane-seed
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata:
  name: csi-driver-controller-file-vpa
  namespace: shoot--team--dev
spec:
  resourcePolicy:
    containerPolicies:
    - containerName: azure-csi-driver
      controlledResources:
      - memory
      controlledValues: RequestsOnly
    - containerName: azure-csi-provisioner
      controlledResources:
      - memory
      controlledValues: RequestsOnly
    - containerName: azure-csi-attacher
      controlledResources:
      - memory
      controlledValues: RequestsOnly
    - containerName: azure-csi-snapshotter
      controlledResources:
      - memory
      controlledValues: RequestsOnly
    - containerName: azure-csi-resizer
      controlledResources:
      - memory
      controlledValues: RequestsOnly
    - containerName: azure-csi-liveness-probe
      controlledResources:
      - memory
      controlledValues: RequestsOnly
    - containerName: '*'
      mode: "Off"
  targetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: csi-driver-controller-file
  updatePolicy:
    updateMode: InPlaceOrRecreate
status: {}
--- # extension-controlplane-seed
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    reference.resources.gardener.cloud/secret-867d23cd: generic-token-kubeconfig
    reference.resources.gardener.cloud/secret-8b9cbb8f: shoot-access-csi-snapshot-controller
  labels:
    app: csi-snapshot-controller
    high-availability-config.resources.gardener.cloud/type: controller
    role: controller
  name: csi-snapshot-controller
  namespace: shoot--team--dev
spec:
  replicas: 1
  revisionHistoryLimit: 2
  selector:
    matchLabels:
      app: csi-snapshot-controller
      role: controller
  strategy: {}
  template:
    metadata:
      annotations:
        reference.resources.gardener.cloud/secret-867d23cd: generic-token-kubeconfig
        reference.resources.gardener.cloud/secret-8b9cbb8f: shoot-access-csi-snapshot-controller
      labels:
        app: csi-snapshot-controller
        gardener.cloud/role: controlplane
        networking.gardener.cloud/to-dns: allowed
        networking.resources.gardener.cloud/to-kube-apiserver-tcp-443: allowed
        role: controller
    spec:
      automountServiceAccountToken: false
      containers:
      - args:
        - --kubeconfig=/var/run/secrets/gardener.cloud/shoot/generic-kubeconfig/kubeconfig
        - --kube-api-qps=100
        - --kube-api-burst=200
        - --leader-election=true
        - --leader-election-namespace=kube-system
        image: registry.k8s.io/sig-storage/snapshot-controller:v8.6.0
        imagePullPolicy: IfNotPresent
        name: azure-csi-snapshot-controller
        resources:
          requests:
            memory: 32Mi
        securityContext:
          allowPrivilegeEscalation: false
        volumeMounts:
        - mountPath: /var/run/secrets/gardener.cloud/shoot/generic-kubeconfig
          name: kubeconfig-csi-snapshot-controller
          readOnly: true
      priorityClassName: gardener-system-200
      volumes:
      - name: kubeconfig-csi-snapshot-controller
        projected:
          sources:
          - secret:
              items:
              - key: kubeconfig
                path: kubeconfig
              name: generic-token-kubeconfig
          - secret:
              items:
              - key: token
                path: token
              name: shoot-access-csi-snapshot-controller
status: {}
--- # extension-controlplane-seed
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app: csi-snapshot-controller
    role: controller
  name: csi-snapshot-controller
  namespace: shoot--team--dev
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app: csi-snapshot-controller
      role: controller
  unhealthyPodEvictionPolicy: AlwaysAllow
status:
  currentHealthy: 0
  desiredHealthy: 0
  disruptionsAllowed: 0
  expectedPods: 0
--- # extension-controlplane-seed
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata:
  name: csi-snapshot-controller-vpa
  namespace: shoot--team--dev
spec:
  resourcePolicy:
    containerPolicies:
    - containerName: azure-csi-snapshot-controller
      controlledResources:
      - memory
      controlledValues: RequestsOnly
    - containerName: '*'
      mode: "Off"
  targetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: csi-snapshot-controller
  updatePolicy:
    updateMode: InPlaceOrRecreate
status: {}
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    resources.gardener.cloud/keep-object: "true"
  name: extensions.gardener.cloud:azure-cloud-provider:cloud-controller-manager
rules:
- apiGroups:
  - ""
  resources:
  - nodes
  verbs:
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - services
  verbs:
  - list
  - watch
- apiGroups:
  - discovery.k8s.io
  resources:
  - endpointslices
  verbs:
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - patch
  - update
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  annotations:
    resources.gardener.cloud/keep-object: "true"
  name: extensions.gardener.cloud:azure-cloud-provider:cloud-controller-manager
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: extensions.gardener.cloud:azure-cloud-provider:cloud-controller-manager
subjects:
- kind: ServiceAccount
  name: cloud-controller-manager
  namespace: kube-system
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  annotations:
    resources.gardener.cloud/keep-object: "true"
  name: extensions.gardener.cloud:azure-cloud-provider:cloud-controller-manager
  namespace: kube-system
rules:
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - cloud-controller-manager
  resources:
  - leases
  verbs:
  - get
  - update
- apiGroups:
  - ""
  resources:
  - serviceaccounts
  verbs:
  - create
- apiGroups:
  - ""
  resourceNames:
  - node-controller
  - route-controller
  - service-controller
  - azure-cloud-provider
  resources:
  - serviceaccounts
  verbs:
  - get
- apiGroups:
  - ""
  resourceNames:
  - node-controller
  - route-controller
  - service-controller
  - azure-cloud-provider
  resources:
  - serviceaccounts/token
  verbs:
  - create
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    resources.gardener.cloud/keep-object: "true"
  name: extensions.gardener.cloud:azure-cloud-provider:cloud-controller-manager
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: extensions.gardener.cloud:azure-cloud-provider:cloud-controller-manager
subjects:
- kind: ServiceAccount
  name: cloud-controller-manager
  namespace: kube-system
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  annotations:
    resources.gardener.cloud/keep-object: "true"
  name: extensions.gardener.cloud:azure-cloud-provider:cloud-controller-manager:auth-delegator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:auth-delegator
subjects:
- kind: ServiceAccount
  name: cloud-controller-manager
  namespace: kube-system
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    resources.gardener.cloud/keep-object: "true"
  name: extensions.gardener.cloud:azure-cloud-provider:cloud-controller-manager:auth-reader
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: extension-apiserver-authentication-reader
subjects:
- kind: ServiceAccount
  name: cloud-controller-manager
  namespace: kube-system
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    resources.gardener.cloud/keep-object: "true"
  name: system:azure-cloud-provider
rules:
- apiGroups:
  - ""
  resources:
  - nodes
  verbs:
  - get
  - patch
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - patch
  - update
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  annotations:
    resources.gardener.cloud/keep-object: "true"
  name: system:azure-cloud-provider
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:azure-cloud-provider
subjects:
- kind: ServiceAccount
  name: azure-cloud-provider
  namespace: kube-system
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  annotations:
    resources.gardener.cloud/keep-object: "true"
  name: system:azure-cloud-provider
  namespace: kube-system
rules:
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - aks-managed-resource-locker
  resources:
  - leases
  verbs:
  - get
  - update
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    resources.gardener.cloud/keep-object: "true"
  name: system:azure-cloud-provider
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: system:azure-cloud-provider
subjects:
- kind: ServiceAccount
  name: azure-cloud-provider
  namespace: kube-system
--- # extension-controlplane-shoot
apiVersion: v1
automountServiceAccountToken: false
kind: ServiceAccount
metadata:
  name: cloud-node-manager
  namespace: kube-system
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cloud-node-manager
rules:
- apiGroups:
  - ""
  resources:
  - nodes
  verbs:
  - get
  - list
  - watch
  - update
  - patch
- apiGroups:
  - ""
  resources:
  - nodes/status
  verbs:
  - patch
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cloud-node-manager
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cloud-node-manager
subjects:
- kind: ServiceAccount
  name: cloud-node-manager
  namespace: kube-system
--- # extension-controlplane-shoot
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: cloud-node-manager
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: request.userInfo.username == "system:serviceaccount:kube-system:cloud-node-manager"
    name: confined-account
  matchConstraints:
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - nodes
      - nodes/status
  validations:
  - expression: request.userInfo.?extra[?"authentication.kubernetes.io/node-name"].orValue([])
      == [request.name]
    message: this cloud-node-manager may change only the Node that its token is bound
      to
    reason: Forbidden
status: {}
--- # extension-controlplane-shoot
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: cloud-node-manager
spec:
  policyName: cloud-node-manager
  validationActions:
  - Deny
--- # extension-controlplane-shoot
apiVersion: apps/v1
kind: DaemonSet
metadata:
  labels:
    k8s-app: cloud-node-manager
    node.gardener.cloud/critical-component: "true"
  name: cloud-node-manager
  namespace: kube-system
spec:
  revisionHistoryLimit: 2
  selector:
    matchLabels:
      k8s-app: cloud-node-manager
  template:
    metadata:
      annotations:
        cluster-autoscaler.kubernetes.io/daemonset-pod: "true"
      labels:
        k8s-app: cloud-node-manager
        node.gardener.cloud/critical-component: "true"
    spec:
      containers:
      - command:
        - cloud-node-manager
        - --node-name=$(NODE_NAME)
        - --wait-routes=true
        env:
        - name: NODE_NAME
          valueFrom:
            fieldRef:
              fieldPath: spec.nodeName
        image: mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-node-manager:v1.35.10
        imagePullPolicy: IfNotPresent
        name: cloud-node-manager
        resources:
          requests:
            cpu: 10m
            memory: 50Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          runAsGroup: 65532
          runAsNonRoot: true
          runAsUser: 65532
      hostNetwork: true
      nodeSelector:
        kubernetes.io/os: linux
      priorityClassName: system-node-critical
      securityContext:
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: cloud-node-manager
      tolerations:
      - operator: Exists
  updateStrategy: {}
status:
  currentNumberScheduled: 0
  desiredNumberScheduled: 0
  numberMisscheduled: 0
  numberReady: 0
--- # extension-controlplane-shoot
apiVersion: v1
kind: Service
metadata:
  annotations:
    azure.remedy.gardener.cloud/ignore: "true"
    gardener.cloud/description: An Azure Standard Load Balancer passes outbound TCP
      traffic only while it has a rule for that protocol. This Service provides the
      rule and leads to no pod.
  labels:
    app: gardener
    role: allow-tcp-egress
  name: allow-tcp-egress
  namespace: kube-system
spec:
  ports:
  - name: dummy
    port: 1234
    protocol: TCP
    targetPort: 1234
  type: LoadBalancer
status:
  loadBalancer: {}
--- # extension-controlplane-shoot
apiVersion: v1
kind: Service
metadata:
  annotations:
    azure.remedy.gardener.cloud/ignore: "true"
    gardener.cloud/description: An Azure Standard Load Balancer passes outbound UDP
      traffic only while it has a rule for that protocol. This Service provides the
      rule and leads to no pod.
  labels:
    app: gardener
    role: allow-udp-egress
  name: allow-udp-egress
  namespace: kube-system
spec:
  ports:
  - name: dummy
    port: 1234
    protocol: UDP
    targetPort: 1234
  type: LoadBalancer
status:
  loadBalancer: {}
--- # extension-controlplane-shoot
apiVersion: v1
data:
  cloudprovider.conf: |
    {
      "tenantId": "PLACEHOLDER",
      "subscriptionId": "PLACEHOLDER",
      "cloud": "AZUREPUBLICCLOUD",
      "location": "westeurope",
      "resourceGroup": "PLACEHOLDER",
      "routeTableName": "PLACEHOLDER",
      "securityGroupName": "PLACEHOLDER",
      "subnetName": "PLACEHOLDER",
      "vnetName": "PLACEHOLDER",
      "loadBalancerSku": "standard",
      "vmType": "vmss",
      "cloudProviderBackoff": true,
      "cloudProviderBackoffRetries": 6,
      "cloudProviderBackoffExponent": 1.5,
      "cloudProviderBackoffDuration": 5,
      "cloudProviderBackoffJitter": 1,
      "useInstanceMetadata": true
    }
kind: ConfigMap
metadata:
  name: cloud-provider-disk-config
  namespace: kube-system
--- # extension-controlplane-shoot
apiVersion: v1
automountServiceAccountToken: false
kind: ServiceAccount
metadata:
  name: csi-driver-node-disk
  namespace: kube-system
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-driver-disk
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: extensions.gardener.cloud:provider-azure:csi-driver
subjects:
- kind: ServiceAccount
  name: csi-driver-node-disk
  namespace: kube-system
--- # extension-controlplane-shoot
apiVersion: apps/v1
kind: DaemonSet
metadata:
  labels:
    app: csi
    node.gardener.cloud/critical-component: "true"
    role: driver-disk
  name: csi-driver-node-disk
  namespace: kube-system
spec:
  revisionHistoryLimit: 2
  selector:
    matchLabels:
      app: csi
      role: driver-disk
  template:
    metadata:
      annotations:
        checksum/configmap-cloud-provider-disk-config: 64e920b892180f46fdeec5228015aa48a7c4a7283eab99dad58d8f3e7f891b52
        node.gardener.cloud/wait-for-csi-node-azure: disk.csi.azure.com
      labels:
        app: csi
        node.gardener.cloud/critical-component: "true"
        role: driver-disk
    spec:
      containers:
      - args:
        - --endpoint=unix:///csi/csi.sock
        - --v=5
        - --metrics-address=0.0.0.0:29605
        - --nodeid=$(KUBE_NODE_NAME)
        env:
        - name: AZURE_CREDENTIAL_FILE
          value: /etc/kubernetes/cloudprovider/cloudprovider.conf
        - name: KUBE_NODE_NAME
          valueFrom:
            fieldRef:
              fieldPath: spec.nodeName
        image: mcr.microsoft.com/oss/v2/kubernetes-csi/azuredisk-csi:v1.34.7-7
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 5
          httpGet:
            path: /healthz
            port: healthz
          initialDelaySeconds: 30
          periodSeconds: 30
          timeoutSeconds: 30
        name: csi-driver
        ports:
        - containerPort: 29603
          name: healthz
          protocol: TCP
        - containerPort: 29605
          name: metrics
          protocol: TCP
        resources:
          requests:
            memory: 50Mi
        securityContext:
          privileged: true
        volumeMounts:
        - mountPath: /var/lib/kubelet
          mountPropagation: Bidirectional
          name: kubelet-dir
        - mountPath: /csi
          name: plugin-dir
        - mountPath: /dev
          name: device-dir
        - mountPath: /etc/kubernetes/cloudprovider
          name: cloud-provider-config
          readOnly: true
        - mountPath: /sys/bus/scsi/devices
          name: sys-devices-dir
        - mountPath: /sys/class/scsi_host
          name: scsi-host-dir
      - args:
        - --csi-address=/csi/csi.sock
        - --v=5
        - --kubelet-registration-path=/var/lib/kubelet/plugins/disk.csi.azure.com/csi.sock
        image: registry.k8s.io/sig-storage/csi-node-driver-registrar:v2.17.0
        imagePullPolicy: IfNotPresent
        name: csi-node-driver-registrar
        resources:
          requests:
            memory: 32Mi
        securityContext:
          allowPrivilegeEscalation: false
        volumeMounts:
        - mountPath: /csi
          name: plugin-dir
        - mountPath: /registration
          name: registration-dir
      - args:
        - --csi-address=/csi/csi.sock
        - --v=5
        - --probe-timeout=10s
        - --health-port=29603
        image: registry.k8s.io/sig-storage/livenessprobe:v2.19.0
        imagePullPolicy: IfNotPresent
        name: csi-liveness-probe
        resources:
          requests:
            memory: 32Mi
        securityContext:
          allowPrivilegeEscalation: false
        volumeMounts:
        - mountPath: /csi
          name: plugin-dir
      hostNetwork: true
      nodeSelector:
        kubernetes.io/os: linux
      priorityClassName: system-node-critical
      securityContext:
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: csi-driver-node-disk
      tolerations:
      - operator: Exists
      volumes:
      - hostPath:
          path: /var/lib/kubelet
          type: DirectoryOrCreate
        name: kubelet-dir
      - hostPath:
          path: /var/lib/kubelet/plugins/disk.csi.azure.com
          type: DirectoryOrCreate
        name: plugin-dir
      - hostPath:
          path: /dev
          type: Directory
        name: device-dir
      - configMap:
          name: cloud-provider-disk-config
        name: cloud-provider-config
      - hostPath:
          path: /sys/bus/scsi/devices
          type: Directory
        name: sys-devices-dir
      - hostPath:
          path: /sys/class/scsi_host
          type: Directory
        name: scsi-host-dir
      - hostPath:
          path: /var/lib/kubelet/plugins_registry
          type: DirectoryOrCreate
        name: registration-dir
  updateStrategy: {}
status:
  currentNumberScheduled: 0
  desiredNumberScheduled: 0
  numberMisscheduled: 0
  numberReady: 0
--- # extension-controlplane-shoot
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  annotations:
    resources.gardener.cloud/delete-on-invalid-update: "true"
  name: disk.csi.azure.com
spec:
  attachRequired: true
  fsGroupPolicy: File
  podInfoOnMount: false
--- # extension-controlplane-shoot
apiVersion: v1
automountServiceAccountToken: false
kind: ServiceAccount
metadata:
  name: csi-driver-node-file
  namespace: kube-system
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-driver-file
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: extensions.gardener.cloud:provider-azure:csi-driver
subjects:
- kind: ServiceAccount
  name: csi-driver-node-file
  namespace: kube-system
--- # extension-controlplane-shoot
apiVersion: apps/v1
kind: DaemonSet
metadata:
  labels:
    app: csi
    node.gardener.cloud/critical-component: "true"
    role: driver-file
  name: csi-driver-node-file
  namespace: kube-system
spec:
  revisionHistoryLimit: 2
  selector:
    matchLabels:
      app: csi
      role: driver-file
  template:
    metadata:
      annotations:
        checksum/configmap-cloud-provider-disk-config: 64e920b892180f46fdeec5228015aa48a7c4a7283eab99dad58d8f3e7f891b52
        node.gardener.cloud/wait-for-csi-node-azure: file.csi.azure.com
      labels:
        app: csi
        node.gardener.cloud/critical-component: "true"
        role: driver-file
    spec:
      containers:
      - args:
        - --endpoint=unix:///csi/csi.sock
        - --v=5
        - --metrics-address=0.0.0.0:29615
        - --nodeid=$(KUBE_NODE_NAME)
        env:
        - name: AZURE_CREDENTIAL_FILE
          value: /etc/kubernetes/cloudprovider/cloudprovider.conf
        - name: KUBE_NODE_NAME
          valueFrom:
            fieldRef:
              fieldPath: spec.nodeName
        image: mcr.microsoft.com/oss/v2/kubernetes-csi/azurefile-csi:v1.35.10
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 5
          httpGet:
            path: /healthz
            port: healthz
          initialDelaySeconds: 30
          periodSeconds: 30
          timeoutSeconds: 10
        name: csi-driver
        ports:
        - containerPort: 29613
          name: healthz
          protocol: TCP
        - containerPort: 29615
          name: metrics
          protocol: TCP
        resources:
          requests:
            memory: 50Mi
        securityContext:
          privileged: true
        volumeMounts:
        - mountPath: /var/lib/kubelet
          mountPropagation: Bidirectional
          name: kubelet-dir
        - mountPath: /csi
          name: plugin-dir
        - mountPath: /dev
          name: device-dir
        - mountPath: /etc/kubernetes/cloudprovider
          name: cloud-provider-config
          readOnly: true
      - args:
        - --csi-address=/csi/csi.sock
        - --v=5
        - --kubelet-registration-path=/var/lib/kubelet/plugins/file.csi.azure.com/csi.sock
        image: registry.k8s.io/sig-storage/csi-node-driver-registrar:v2.17.0
        imagePullPolicy: IfNotPresent
        name: csi-node-driver-registrar
        resources:
          requests:
            memory: 32Mi
        securityContext:
          allowPrivilegeEscalation: false
        volumeMounts:
        - mountPath: /csi
          name: plugin-dir
        - mountPath: /registration
          name: registration-dir
      - args:
        - --csi-address=/csi/csi.sock
        - --v=5
        - --probe-timeout=3s
        - --health-port=29613
        image: registry.k8s.io/sig-storage/livenessprobe:v2.19.0
        imagePullPolicy: IfNotPresent
        name: csi-liveness-probe
        resources:
          requests:
            memory: 32Mi
        securityContext:
          allowPrivilegeEscalation: false
        volumeMounts:
        - mountPath: /csi
          name: plugin-dir
      hostNetwork: true
      nodeSelector:
        kubernetes.io/os: linux
      priorityClassName: system-node-critical
      securityContext:
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: csi-driver-node-file
      tolerations:
      - operator: Exists
      volumes:
      - hostPath:
          path: /var/lib/kubelet
          type: DirectoryOrCreate
        name: kubelet-dir
      - hostPath:
          path: /var/lib/kubelet/plugins/file.csi.azure.com
          type: DirectoryOrCreate
        name: plugin-dir
      - hostPath:
          path: /dev
          type: Directory
        name: device-dir
      - configMap:
          name: cloud-provider-disk-config
        name: cloud-provider-config
      - hostPath:
          path: /var/lib/kubelet/plugins_registry
          type: DirectoryOrCreate
        name: registration-dir
  updateStrategy: {}
status:
  currentNumberScheduled: 0
  desiredNumberScheduled: 0
  numberMisscheduled: 0
  numberReady: 0
--- # extension-controlplane-shoot
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  annotations:
    resources.gardener.cloud/delete-on-invalid-update: "true"
  name: file.csi.azure.com
spec:
  attachRequired: false
  fsGroupPolicy: ReadWriteOnceWithFSType
  podInfoOnMount: true
  requiresRepublish: true
  serviceAccountTokenInSecrets: false
  tokenRequests:
  - audience: api://AzureADTokenExchange
    expirationSeconds: 3600
  volumeLifecycleModes:
  - Persistent
  - Ephemeral
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-driver
rules:
- apiGroups:
  - ""
  resources:
  - nodes
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - get
- apiGroups:
  - storage.k8s.io
  resources:
  - csinodes
  verbs:
  - get
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-driver-controller-disk
rules:
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - update
  - patch
- apiGroups:
  - ""
  resources:
  - nodes
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - persistentvolumeclaims
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - persistentvolumes
  verbs:
  - get
  - list
  - update
- apiGroups:
  - storage.k8s.io
  resources:
  - volumeattachments
  verbs:
  - get
  - list
  - watch
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-driver-controller-disk
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: extensions.gardener.cloud:provider-azure:csi-driver-controller-disk
subjects:
- kind: ServiceAccount
  name: csi-driver-controller-disk
  namespace: kube-system
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-driver-controller-file
rules:
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - get
  - create
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-driver-controller-file
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: extensions.gardener.cloud:provider-azure:csi-driver-controller-file
subjects:
- kind: ServiceAccount
  name: csi-driver-controller-file
  namespace: kube-system
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-provisioner
rules:
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - update
  - patch
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - nodes
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - persistentvolumeclaims
  verbs:
  - get
  - list
  - watch
  - update
- apiGroups:
  - ""
  resources:
  - persistentvolumes
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - snapshot.storage.k8s.io
  resources:
  - volumesnapshotcontents
  verbs:
  - get
  - list
- apiGroups:
  - snapshot.storage.k8s.io
  resources:
  - volumesnapshots
  verbs:
  - get
  - list
  - watch
  - update
- apiGroups:
  - storage.k8s.io
  resources:
  - csinodes
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - storage.k8s.io
  resources:
  - storageclasses
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - storage.k8s.io
  resources:
  - volumeattachments
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - storage.k8s.io
  resources:
  - volumeattributesclasses
  verbs:
  - get
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-provisioner
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: extensions.gardener.cloud:provider-azure:csi-provisioner
subjects:
- kind: ServiceAccount
  name: csi-provisioner
  namespace: kube-system
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-provisioner
  namespace: kube-system
rules:
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - delete
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-provisioner
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: extensions.gardener.cloud:provider-azure:csi-provisioner
subjects:
- kind: ServiceAccount
  name: csi-provisioner
  namespace: kube-system
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-attacher
rules:
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - update
  - patch
- apiGroups:
  - ""
  resources:
  - nodes
  verbs:
  - get
  - list
  - watch
  - update
  - patch
- apiGroups:
  - ""
  resources:
  - persistentvolumes
  verbs:
  - get
  - list
  - watch
  - update
  - patch
- apiGroups:
  - storage.k8s.io
  resources:
  - csinodes
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - storage.k8s.io
  resources:
  - volumeattachments
  verbs:
  - get
  - list
  - watch
  - update
  - patch
- apiGroups:
  - storage.k8s.io
  resources:
  - volumeattachments/status
  verbs:
  - patch
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-attacher
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: extensions.gardener.cloud:provider-azure:csi-attacher
subjects:
- kind: ServiceAccount
  name: csi-attacher
  namespace: kube-system
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-attacher
  namespace: kube-system
rules:
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - delete
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-attacher
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: extensions.gardener.cloud:provider-azure:csi-attacher
subjects:
- kind: ServiceAccount
  name: csi-attacher
  namespace: kube-system
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-snapshotter
rules:
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - update
  - patch
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - get
  - list
- apiGroups:
  - snapshot.storage.k8s.io
  resources:
  - volumesnapshotclasses
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - snapshot.storage.k8s.io
  resources:
  - volumesnapshotcontents
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - snapshot.storage.k8s.io
  resources:
  - volumesnapshotcontents/status
  verbs:
  - update
  - patch
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-snapshotter
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: extensions.gardener.cloud:provider-azure:csi-snapshotter
subjects:
- kind: ServiceAccount
  name: csi-snapshotter
  namespace: kube-system
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-snapshotter
  namespace: kube-system
rules:
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - delete
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-snapshotter
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: extensions.gardener.cloud:provider-azure:csi-snapshotter
subjects:
- kind: ServiceAccount
  name: csi-snapshotter
  namespace: kube-system
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-resizer
rules:
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - update
  - patch
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - persistentvolumeclaims
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - persistentvolumeclaims/status
  verbs:
  - update
  - patch
- apiGroups:
  - ""
  resources:
  - persistentvolumes
  verbs:
  - get
  - list
  - watch
  - update
  - patch
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - storage.k8s.io
  resources:
  - volumeattributesclasses
  verbs:
  - get
  - list
  - watch
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-resizer
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: extensions.gardener.cloud:provider-azure:csi-resizer
subjects:
- kind: ServiceAccount
  name: csi-resizer
  namespace: kube-system
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-resizer
  namespace: kube-system
rules:
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - delete
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-resizer
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: extensions.gardener.cloud:provider-azure:csi-resizer
subjects:
- kind: ServiceAccount
  name: csi-resizer
  namespace: kube-system
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-snapshot-controller
rules:
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - update
  - patch
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - persistentvolumeclaims
  verbs:
  - get
  - list
  - watch
  - update
- apiGroups:
  - ""
  resources:
  - persistentvolumes
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - snapshot.storage.k8s.io
  resources:
  - volumesnapshotclasses
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - snapshot.storage.k8s.io
  resources:
  - volumesnapshotcontents
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - snapshot.storage.k8s.io
  resources:
  - volumesnapshotcontents/status
  verbs:
  - patch
- apiGroups:
  - snapshot.storage.k8s.io
  resources:
  - volumesnapshots
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
- apiGroups:
  - snapshot.storage.k8s.io
  resources:
  - volumesnapshots/status
  verbs:
  - update
  - patch
- apiGroups:
  - storage.k8s.io
  resources:
  - storageclasses
  verbs:
  - get
  - list
  - watch
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-snapshot-controller
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: extensions.gardener.cloud:provider-azure:csi-snapshot-controller
subjects:
- kind: ServiceAccount
  name: csi-snapshot-controller
  namespace: kube-system
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-snapshot-controller
  namespace: kube-system
rules:
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - delete
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: extensions.gardener.cloud:provider-azure:csi-snapshot-controller
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: extensions.gardener.cloud:provider-azure:csi-snapshot-controller
subjects:
- kind: ServiceAccount
  name: csi-snapshot-controller
  namespace: kube-system
--- # extension-controlplane-shoot
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: csi-driver-node-disk
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: request.userInfo.username == "system:serviceaccount:kube-system:csi-driver-node-disk"
    name: confined-account
  matchConstraints:
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - nodes
      - nodes/status
  validations:
  - expression: request.userInfo.?extra[?"authentication.kubernetes.io/node-name"].orValue([])
      == [request.name]
    message: this csi-driver-node-disk may change only the Node that its token is
      bound to
    reason: Forbidden
status: {}
--- # extension-controlplane-shoot
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: csi-driver-node-disk
spec:
  policyName: csi-driver-node-disk
  validationActions:
  - Deny
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: csi-driver-node-disk
rules:
- apiGroups:
  - ""
  resources:
  - nodes
  verbs:
  - patch
--- # extension-controlplane-shoot
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: csi-driver-node-disk
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: csi-driver-node-disk
subjects:
- kind: ServiceAccount
  name: csi-driver-node-disk
  namespace: kube-system
--- # extension-controlplane-storageclasses
allowVolumeExpansion: true
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  annotations:
    resources.gardener.cloud/delete-on-invalid-update: "true"
    storageclass.kubernetes.io/is-default-class: "true"
  name: default
parameters:
  kind: managed
  skuName: StandardSSD_LRS
provisioner: disk.csi.azure.com
volumeBindingMode: WaitForFirstConsumer
--- # extension-controlplane-storageclasses
allowVolumeExpansion: true
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  annotations:
    resources.gardener.cloud/delete-on-invalid-update: "true"
  name: managed-standard-hdd
parameters:
  kind: managed
  skuName: Standard_LRS
provisioner: disk.csi.azure.com
volumeBindingMode: WaitForFirstConsumer
--- # extension-controlplane-storageclasses
allowVolumeExpansion: true
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  annotations:
    resources.gardener.cloud/delete-on-invalid-update: "true"
  name: managed-standard-ssd
parameters:
  kind: managed
  skuName: StandardSSD_LRS
provisioner: disk.csi.azure.com
volumeBindingMode: WaitForFirstConsumer
--- # extension-controlplane-storageclasses
allowVolumeExpansion: true
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  annotations:
    resources.gardener.cloud/delete-on-invalid-update: "true"
  name: managed-premium-ssd
parameters:
  kind: managed
  skuName: Premium_LRS
provisioner: disk.csi.azure.com
volumeBindingMode: WaitForFirstConsumer
--- # extension-controlplane-storageclasses
allowVolumeExpansion: true
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  annotations:
    resources.gardener.cloud/delete-on-invalid-update: "true"
  name: files
parameters:
  skuName: Standard_LRS
provisioner: file.csi.azure.com
volumeBindingMode: WaitForFirstConsumer
--- # extension-controlplane-storageclasses
apiVersion: snapshot.storage.k8s.io/v1
deletionPolicy: Delete
driver: disk.csi.azure.com
kind: VolumeSnapshotClass
metadata:
  annotations:
    snapshot.storage.kubernetes.io/is-default-class: "true"
  name: default
--- # extension-azure-cloud-provider-windows
apiVersion: v1
data:
  record.json: '{"formatVersion":1,"mode":"Service","image":"mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-node-manager:v1.35.8-windows-hpc-1","executable":"cloud-node-manager.exe","args":["--windows-service","--wait-routes=true"]}'
kind: ConfigMap
metadata:
  name: cloud-node-manager-windows-service
  namespace: kube-system
--- # extension-azure-cloud-provider-windows
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: cloud-node-manager-windows-record-reader
  namespace: kube-system
rules:
- apiGroups:
  - ""
  resourceNames:
  - cloud-node-manager-windows-service
  resources:
  - configmaps
  verbs:
  - get
--- # extension-azure-cloud-provider-windows
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: cloud-node-manager-windows-record-reader
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: cloud-node-manager-windows-record-reader
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: Group
  name: system:nodes
--- # extension-azure-cloud-provider-windows
apiVersion: v1
kind: Secret
metadata:
  annotations:
    resources.gardener.cloud/ignore: "true"
  name: cloud-node-manager-windows-agent
  namespace: kube-system
type: Opaque
--- # extension-azure-cloud-provider-windows
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: cloud-node-manager-windows-token-reader
  namespace: kube-system
rules:
- apiGroups:
  - ""
  resourceNames:
  - cloud-node-manager-windows-agent
  resources:
  - secrets
  verbs:
  - get
--- # extension-azure-cloud-provider-windows
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: cloud-node-manager-windows-token-reader
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: cloud-node-manager-windows-token-reader
--- # extension-azure-cloud-provider-windows
apiVersion: v1
automountServiceAccountToken: false
kind: ServiceAccount
metadata:
  name: cloud-node-manager-windows-agent
  namespace: kube-system
--- # extension-azure-cloud-provider-windows
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: cloud-node-manager-windows-agent
  namespace: kube-system
rules:
- apiGroups:
  - ""
  resourceNames:
  - cloud-node-manager-windows-service
  resources:
  - serviceaccounts/token
  verbs:
  - create
--- # extension-azure-cloud-provider-windows
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: cloud-node-manager-windows-agent
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: cloud-node-manager-windows-agent
subjects:
- kind: ServiceAccount
  name: cloud-node-manager-windows-agent
  namespace: kube-system
--- # extension-azure-cloud-provider-windows
apiVersion: v1
automountServiceAccountToken: false
kind: ServiceAccount
metadata:
  name: cloud-node-manager-windows-service
  namespace: kube-system
--- # extension-azure-cloud-provider-windows
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cloud-node-manager-windows-service
rules:
- apiGroups:
  - ""
  resources:
  - nodes
  verbs:
  - get
  - list
  - watch
  - update
  - patch
- apiGroups:
  - ""
  resources:
  - nodes/status
  verbs:
  - patch
--- # extension-azure-cloud-provider-windows
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cloud-node-manager-windows-service
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cloud-node-manager-windows-service
subjects:
- kind: ServiceAccount
  name: cloud-node-manager-windows-service
  namespace: kube-system
--- # extension-azure-cloud-provider-windows
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: cloud-node-manager-windows-service
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: request.userInfo.username == "system:serviceaccount:kube-system:cloud-node-manager-windows-service"
    name: confined-account
  matchConstraints:
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - nodes
      - nodes/status
  validations:
  - expression: request.userInfo.?extra[?"authentication.kubernetes.io/node-name"].orValue([])
      == [request.name]
    message: this cloud-node-manager may change only the Node that its token is bound
      to
    reason: Forbidden
  - expression: oldObject != null && oldObject.metadata.?labels[?"kubernetes.io/os"].orValue("")
      == "windows" && object != null && object.metadata.?labels[?"kubernetes.io/os"].orValue("")
      == "windows"
    message: this cloud-node-manager may change only a Node that is and stays labelled
      kubernetes.io/os=windows
    reason: Forbidden
status: {}
--- # extension-azure-cloud-provider-windows
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: cloud-node-manager-windows-service
spec:
  policyName: cloud-node-manager-windows-service
  validationActions:
  - Deny
