--- # extension-controlplane-configuration-seed
apiVersion: v1
data:
  cloudprovider.conf: ewogICJ0ZW5hbnRJZCI6ICJQTEFDRUhPTERFUiIsCiAgInN1YnNjcmlwdGlvbklkIjogIlBMQUNFSE9MREVSIiwKICAiYWFkQ2xpZW50SWQiOiAiUExBQ0VIT0xERVIiLAogICJhYWRDbGllbnRTZWNyZXQiOiAiUExBQ0VIT0xERVIiLAogICJjbG91ZCI6ICJBWlVSRVBVQkxJQ0NMT1VEIiwKICAibG9jYXRpb24iOiAid2VzdGV1cm9wZSIsCiAgInJlc291cmNlR3JvdXAiOiAiUExBQ0VIT0xERVIiLAogICJyb3V0ZVRhYmxlTmFtZSI6ICJQTEFDRUhPTERFUiIsCiAgInNlY3VyaXR5R3JvdXBOYW1lIjogIlBMQUNFSE9MREVSIiwKICAic3VibmV0TmFtZSI6ICJQTEFDRUhPTERFUiIsCiAgInZuZXROYW1lIjogIlBMQUNFSE9MREVSIiwKICAibG9hZEJhbGFuY2VyU2t1IjogInN0YW5kYXJkIiwKICAidm1UeXBlIjogInZtc3MiLAogICJjbG91ZFByb3ZpZGVyQmFja29mZiI6IHRydWUsCiAgImNsb3VkUHJvdmlkZXJCYWNrb2ZmUmV0cmllcyI6IDYsCiAgImNsb3VkUHJvdmlkZXJCYWNrb2ZmRXhwb25lbnQiOiAxLjUsCiAgImNsb3VkUHJvdmlkZXJCYWNrb2ZmRHVyYXRpb24iOiA1LAogICJjbG91ZFByb3ZpZGVyQmFja29mZkppdHRlciI6IDEsCiAgImNsb3VkUHJvdmlkZXJSYXRlTGltaXQiOiB0cnVlLAogICJjbG91ZFByb3ZpZGVyUmF0ZUxpbWl0UVBTIjogMTAsCiAgImNsb3VkUHJvdmlkZXJSYXRlTGltaXRCdWNrZXQiOiAxMDAsCiAgImNsb3VkUHJvdmlkZXJSYXRlTGltaXRRUFNXcml0ZSI6IDEwLAogICJjbG91ZFByb3ZpZGVyUmF0ZUxpbWl0QnVja2V0V3JpdGUiOiAxMDAKfQo=
immutable: true
kind: Secret
metadata:
  labels:
    resources.gardener.cloud/garbage-collectable-reference: "true"
  name: cloud-provider-config-184d730c
  namespace: shoot--team--dev
type: Opaque
--- # extension-controlplane-seed
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    reference.resources.gardener.cloud/secret-03d66dd0: certificate
    reference.resources.gardener.cloud/secret-867d23cd: generic-token-kubeconfig
    reference.resources.gardener.cloud/secret-01870fcc: shoot-access-cloud-controller-manager
    reference.resources.gardener.cloud/secret-b2326160: cloud-provider-config-184d730c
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
        reference.resources.gardener.cloud/secret-867d23cd: generic-token-kubeconfig
        reference.resources.gardener.cloud/secret-01870fcc: shoot-access-cloud-controller-manager
        reference.resources.gardener.cloud/secret-b2326160: cloud-provider-config-184d730c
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
        image: mcr.microsoft.com/oss/kubernetes/azure-cloud-controller-manager:v1.31.12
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
          secretName: cloud-provider-config-184d730c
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
        image: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager:v1.31.12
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
--- # extension-azure-cloud-provider-windows
apiVersion: v1
automountServiceAccountToken: false
kind: ServiceAccount
metadata:
  name: cloud-node-manager-windows
  namespace: kube-system
--- # extension-azure-cloud-provider-windows
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cloud-node-manager-windows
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
  name: cloud-node-manager-windows
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cloud-node-manager-windows
subjects:
- kind: ServiceAccount
  name: cloud-node-manager-windows
  namespace: kube-system
--- # extension-azure-cloud-provider-windows
apiVersion: v1
data:
  kubeconfig: |-
    {
      "kind": "Config",
      "apiVersion": "v1",
      "clusters": [
        {
          "name": "shoot",
          "cluster": {
            "server": "https://api.dev.example.com",
            "certificate-authority": "ca.crt"
          }
        }
      ],
      "users": [
        {
          "name": "shoot",
          "user": {
            "tokenFile": "token"
          }
        }
      ],
      "contexts": [
        {
          "name": "shoot",
          "context": {
            "cluster": "shoot",
            "user": "shoot"
          }
        }
      ],
      "current-context": "shoot"
    }
kind: ConfigMap
metadata:
  name: cloud-node-manager-windows-kubeconfig
  namespace: kube-system
--- # extension-azure-cloud-provider-windows
apiVersion: apps/v1
kind: DaemonSet
metadata:
  annotations:
    resources.gardener.cloud/finalize-deletion-after: 1m
  labels:
    k8s-app: cloud-node-manager-windows
  name: cloud-node-manager-windows
  namespace: kube-system
spec:
  revisionHistoryLimit: 2
  selector:
    matchLabels:
      k8s-app: cloud-node-manager-windows
  template:
    metadata:
      annotations:
        checksum/kubeconfig: cd9bb6ca6b2f4d9de3fad8344d3770f25d408b44969996d08b9592d13650ba05
      labels:
        k8s-app: cloud-node-manager-windows
    spec:
      automountServiceAccountToken: false
      containers:
      - command:
        - '%CONTAINER_SANDBOX_MOUNT_POINT%\cloud-node-manager.exe'
        - --node-name=$(NODE_NAME)
        - --wait-routes=true
        - --kubeconfig=%CONTAINER_SANDBOX_MOUNT_POINT%\cnm-access\kubeconfig
        env:
        - name: NODE_NAME
          valueFrom:
            fieldRef:
              fieldPath: spec.nodeName
        image: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager:v1.31.12-windows-hpc
        imagePullPolicy: IfNotPresent
        name: cloud-node-manager
        resources:
          requests:
            cpu: 10m
            memory: 50Mi
        securityContext:
          windowsOptions:
            hostProcess: true
            runAsUserName: NT AUTHORITY\SYSTEM
        volumeMounts:
        - mountPath: /cnm-access
          name: cnm-access
          readOnly: true
      hostNetwork: true
      nodeSelector:
        kubernetes.io/os: windows
      os:
        name: windows
      priorityClassName: system-node-critical
      securityContext:
        windowsOptions:
          hostProcess: true
          runAsUserName: NT AUTHORITY\SYSTEM
      serviceAccountName: cloud-node-manager-windows
      tolerations:
      - operator: Exists
      volumes:
      - name: cnm-access
        projected:
          sources:
          - configMap:
              items:
              - key: kubeconfig
                path: kubeconfig
              name: cloud-node-manager-windows-kubeconfig
          - configMap:
              items:
              - key: ca.crt
                path: ca.crt
              name: kube-root-ca.crt
          - serviceAccountToken:
              expirationSeconds: 3600
              path: token
  updateStrategy: {}
status:
  currentNumberScheduled: 0
  desiredNumberScheduled: 0
  numberMisscheduled: 0
  numberReady: 0
