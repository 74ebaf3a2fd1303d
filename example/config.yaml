# The operator's settings for all shoots of a seed: --config-file for the extension, --config for ccmctl.
# Every field is optional, and the values here are the defaults.
apiVersion: azure-cloud-provider.extensions.config.gardener.cloud/v1alpha1
kind: ControllerConfiguration

# Older shoots keep the in-tree cloud-controller-manager and get no cloud-node-manager. They move over when they upgrade.
outOfTreeSince: "1.21"

# The cloud-controller-manager tags that shoot owners may pin, such as v1.34.13.
pinnableVersions: []

# For a takeover: remove provider-azure's remedy controller, with its objects and finalizers. See docs/operations/takeover.md.
retireRemedyController: false

# Whole image references that no shoot may run. Shoots that run one leave it by themselves.
deniedImages: []

# How a new image is tried on a few shoots first. See docs/operations/rollouts.md.
# Without this block the soak is 1h, and every purpose is a canary purpose.
# rollout:
#   canaries: 3
#   canaryPurposes: [evaluation, testing, development]
#   deadline: 10m
#   soak: 24h
#   approved: []

windows:
  # The program's path inside the Windows image.
  executable: cloud-node-manager.exe

# Limits the requests to the seed's API server.
clientConnection:
  qps: 100
  burst: 130
