# Give mode, config and imageVectorOverwrite the top-level values of the extension's chart, or the webhook will judge
# a Shoot differently from the seed.

# AddOn or Owner. While seeds differ, use Owner: AddOn refuses the settings that need an owner.
mode: AddOn
# The fields of a ControllerConfiguration, such as pinnableVersions.
config: {}
# An image vector overwrite, as text or as an object.
imageVectorOverwrite:

image:
  # No image is published. `make publish` pushes one, and names it in the registrations that it writes.
  repository: registry.example.com/gardener-extension-azure-cloud-provider-admission
  # A tag, a digest, or both as tag@digest. The default is the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
# Secrets in the release's namespace, as in a pod: [{name: my-registry}]. The chart does not create them.
imagePullSecrets: []

replicaCount: 2
logLevel: info
resources:
  requests:
    cpu: 10m
    memory: 50Mi
# These go into the pods as they are. An annotation of the chart's own wins over one with the same key.
nodeSelector: {}
tolerations: []
podAnnotations: {}
vpa:
  enabled: true
metrics:
  # Adds a ServiceMonitor for the garden's Prometheus.
  enableScraping: true

# Only without gardener-operator, which injects the access: a Secret in the release's namespace whose key
# "kubeconfig" leads to the virtual garden.
kubeconfigSecretName: ""

# gardener-operator sets these.
gardener:
  runtimeCluster:
    priorityClassName: ""
  virtualCluster:
    # Where the virtual garden's chart is installed. It holds the certificates and the leader's Lease.
    namespace: extension-azure-cloud-provider
