shoot--placeholder--s0:
  advice:
  - 'spec.kubernetes: without MutatingAdmissionPolicy, Gardener''s Linux DaemonSets
    get stuck on a Windows node and keep SystemComponentsHealthy false. Upgrade to
    Kubernetes 1.36. Or upgrade to 1.34, and in spec.kubernetes.kubeAPIServer set
    featureGates.MutatingAdmissionPolicy and runtimeConfig["admissionregistration.k8s.io/v1beta1"]
    to true.'
  apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1
  images:
    cloud-controller-manager:
      image: mirror.example/cloud-controller-manager:v1.31.92-bad
      reason: overwrite entry 5 for 1.31.x
      rollout:
        image: mirror.example/cloud-controller-manager:v1.31.92-bad
        reason: the shoot tries it, and returns to mirror.example/cloud-controller-manager:v1.31.90
          if it does not stay healthy
        state: Canary
    cloud-node-manager:
      image: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager:v1.31.12
      reason: kept by the rollout
      rollout:
        image: mirror.example/cloud-node-manager:v1.31.91-bad
        reason: 'cloud-node-manager was in trouble for 10m0s: DaemonSet "kube-system/cloud-node-manager"
          is unhealthy: no pod is available'
        state: RolledBack
    cloud-node-manager-windows:
      image: mirror.example/cloud-node-manager-windows:v1.31.93
      reason: overwrite entry 3 for 1.31.x
      rollout:
        image: mirror.example/cloud-node-manager-windows:v1.31.93
        reason: the shoot tries it, and returns to mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager:v1.31.12-windows-hpc
          if it does not stay healthy
        state: Canary
  kind: Status
  kubernetes: 1.31.4
  windowsMode: HostProcess
shoot--placeholder--s1:
  advice:
  - 'spec.kubernetes: without MutatingAdmissionPolicy, Gardener''s Linux DaemonSets
    get stuck on a Windows node and keep SystemComponentsHealthy false. Upgrade to
    Kubernetes 1.36. Or upgrade to 1.34, and in spec.kubernetes.kubeAPIServer set
    featureGates.MutatingAdmissionPolicy and runtimeConfig["admissionregistration.k8s.io/v1beta1"]
    to true.'
  apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1
  images:
    cloud-controller-manager:
      image: mirror.example/cloud-controller-manager:v1.31.92-bad
      reason: overwrite entry 5 for 1.31.x
      rollout:
        image: mirror.example/cloud-controller-manager:v1.31.92-bad
        reason: the shoot tries it, and returns to mirror.example/cloud-controller-manager:v1.31.90
          if it does not stay healthy
        state: Canary
    cloud-node-manager:
      image: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager:v1.31.12
      reason: kept by the rollout
      rollout:
        image: mirror.example/cloud-node-manager:v1.31.91-bad
        reason: 'cloud-node-manager was in trouble for 10m0s: DaemonSet "kube-system/cloud-node-manager"
          is unhealthy: no pod is available'
        state: RolledBack
    cloud-node-manager-windows:
      image: mirror.example/cloud-node-manager-windows:v1.31.93
      reason: overwrite entry 3 for 1.31.x
      rollout:
        image: mirror.example/cloud-node-manager-windows:v1.31.93
        reason: the shoot tries it, and returns to mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager:v1.31.12-windows-hpc
          if it does not stay healthy
        state: Canary
  kind: Status
  kubernetes: 1.31.4
  windowsMode: HostProcess
shoot--placeholder--s2:
  advice:
  - 'spec.kubernetes: without MutatingAdmissionPolicy, Gardener''s Linux DaemonSets
    get stuck on a Windows node and keep SystemComponentsHealthy false. Upgrade to
    Kubernetes 1.36. Or upgrade to 1.34, and in spec.kubernetes.kubeAPIServer set
    featureGates.MutatingAdmissionPolicy and runtimeConfig["admissionregistration.k8s.io/v1beta1"]
    to true.'
  apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1
  images:
    cloud-controller-manager:
      image: mirror.example/cloud-controller-manager:v1.31.90
      reason: kept by the rollout
      rollout:
        image: mirror.example/cloud-controller-manager:v1.31.92-bad
        reason: it is on trial with other shoots
        state: Held
    cloud-node-manager:
      image: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager:v1.31.12
      reason: kept by the rollout
      rollout:
        image: mirror.example/cloud-node-manager:v1.31.91-bad
        reason: it is halted, because a canary failed with it, and a rollback cured
          that
        state: Held
    cloud-node-manager-windows:
      image: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager:v1.31.12-windows-hpc
      reason: kept by the rollout
      rollout:
        image: mirror.example/cloud-node-manager-windows:v1.31.93
        reason: it is on trial with other shoots
        state: Held
  kind: Status
  kubernetes: 1.31.4
  windowsMode: HostProcess
shoot--placeholder--s3:
  advice:
  - 'spec.kubernetes: without MutatingAdmissionPolicy, Gardener''s Linux DaemonSets
    get stuck on a Windows node and keep SystemComponentsHealthy false. Upgrade to
    Kubernetes 1.36. Or upgrade to 1.34, and in spec.kubernetes.kubeAPIServer set
    featureGates.MutatingAdmissionPolicy and runtimeConfig["admissionregistration.k8s.io/v1beta1"]
    to true.'
  apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1
  images:
    cloud-controller-manager:
      image: mirror.example/cloud-controller-manager:v1.31.90
      reason: kept by the rollout
      rollout:
        image: mirror.example/cloud-controller-manager:v1.31.92-bad
        reason: it is on trial with other shoots
        state: Held
    cloud-node-manager:
      image: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager:v1.31.12
      reason: kept by the rollout
      rollout:
        image: mirror.example/cloud-node-manager:v1.31.91-bad
        reason: it is halted, because a canary failed with it, and a rollback cured
          that
        state: Held
    cloud-node-manager-windows:
      image: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager:v1.31.12-windows-hpc
      reason: kept by the rollout
      rollout:
        image: mirror.example/cloud-node-manager-windows:v1.31.93
        reason: it is on trial with other shoots
        state: Held
  kind: Status
  kubernetes: 1.31.4
  windowsMode: HostProcess
shoot--placeholder--s4:
  apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1
  images:
    cloud-controller-manager:
      image: mcr.microsoft.com/oss/kubernetes/azure-cloud-controller-manager:v1.30.15
      reason: kept by the rollout
      rollout:
        image: mirror.example/cloud-controller-manager:v1.30.92-bad
        reason: 'cloud-controller-manager was in trouble for 10m0s: Deployment "shoot--placeholder--s4/cloud-controller-manager"
          is unhealthy: no pod is available'
        state: RolledBack
    cloud-node-manager:
      image: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager:v1.30.15
      reason: built-in entry for 1.30.x
  kind: Status
  kubernetes: 1.30.3
shoot--placeholder--s5:
  apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1
  images:
    cloud-controller-manager:
      image: mcr.microsoft.com/oss/kubernetes/azure-cloud-controller-manager:v1.30.15
      reason: kept by the rollout
      rollout:
        image: mirror.example/cloud-controller-manager:v1.30.92-bad
        reason: 'cloud-controller-manager was in trouble for 10m0s: Deployment "shoot--placeholder--s5/cloud-controller-manager"
          is unhealthy: no pod is available'
        state: RolledBack
    cloud-node-manager:
      image: mcr.microsoft.com/oss/kubernetes/azure-cloud-node-manager:v1.30.15
      reason: built-in entry for 1.30.x
  kind: Status
  kubernetes: 1.30.3
