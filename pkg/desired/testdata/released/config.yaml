apiVersion: azure-cloud-provider.extensions.config.gardener.cloud/v1alpha1
kind: ControllerConfiguration
outOfTreeSince: "1.23"
pinnableVersions: [v1.31.1]
windows:
  executable: cloud-node-manager.exe
clientConnection:
  qps: 50
  burst: 70
