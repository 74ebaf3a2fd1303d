# A Shoot with this extension's settings, which docs/usage/settings.md explains. To see what the extension deploys for it:
#   ccmctl render -f example/shoot.yaml
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  name: dev
  namespace: garden-team
spec:
  extensions:
  - type: azure-cloud-provider
    providerConfig:
      apiVersion: azure-cloud-provider.extensions.gardener.cloud/v1alpha1
      kind: ShootConfig

      # This block works only if the operator runs the extension in owner mode.
      # cloudControllerManager:
      #   version: v1.34.13            # Pins the release. It must be among the operator's pinnableVersions.
      #   verbosity: 4                 # The log level, from 0 to 10. The default is 2.
      #   nodeNotFoundGracePeriod: 5m  # How long a new Node is kept although Azure does not list its VM.

      cloudNodeManager:
        # verbosity: 4                 # The log level, from 0 to 10.
        # betaTopologyLabels: true     # Also sets the failure-domain.beta.kubernetes.io labels.

        # Runs the cloud-node-manager on the Windows nodes that you join. Remove the block if there are none.
        windows:
          mode: HostProcess            # Write Service if your site forbids hostProcess pods.

  cloudProfile:
    name: azure
  credentialsBindingName: azure
  region: westeurope
  kubernetes:
    version: 1.34.3
    # Lets the extension keep Gardener's Linux DaemonSets off Windows nodes. From Kubernetes 1.36 this is the default.
    kubeAPIServer:
      featureGates:
        MutatingAdmissionPolicy: true
      runtimeConfig:
        admissionregistration.k8s.io/v1beta1: true
  networking:
    type: calico
    nodes: 10.250.0.0/16
    pods: 100.96.0.0/11
    services: 100.64.0.0/13
  provider:
    type: azure
    infrastructureConfig:
      apiVersion: azure.provider.extensions.gardener.cloud/v1alpha1
      kind: InfrastructureConfig
      zoned: true
      networks:
        vnet:
          cidr: 10.250.0.0/16
        workers: 10.250.0.0/19
    controlPlaneConfig:
      apiVersion: azure.provider.extensions.gardener.cloud/v1alpha1
      kind: ControlPlaneConfig
    workers:
    - name: linux
      machine:
        type: Standard_D4s_v5
      volume:
        type: StandardSSD_LRS
        size: 50Gi
      minimum: 2
      maximum: 4
      zones: ["1", "2"]
