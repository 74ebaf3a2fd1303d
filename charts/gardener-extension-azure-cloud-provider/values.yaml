# AddOn:   gardener-extension-provider-azure keeps the ControlPlane, and this extension adds the Windows nodes.
# Owner:   this extension reconciles ControlPlanes of type azure. Read docs/operations/takeover.md first.
# Standby: the pods run and renew their heartbeat, but have no access to any shoot.
mode: AddOn

# The fields of a ControllerConfiguration, such as pinnableVersions.
config: {}
# An image vector overwrite, as text or as an object.
imageVectorOverwrite:
# Other values for some seeds. Each entry has seeds, a list of names, and any of mode, config and imageVectorOverwrite.
# On a seed that it names, each of those keys replaces the one above whole. A seed can be in one group only.
seedGroups: []

image:
  # No image is published. `make publish` pushes one, and names it in the registrations that it writes.
  repository: registry.example.com/gardener-extension-azure-cloud-provider
  # A tag, a digest, or both as tag@digest. The default is the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
# Secrets in the release's namespace, as in a pod: [{name: my-registry}]. The chart does not create them.
imagePullSecrets: []

replicaCount: 2
# How many shoots each controller works on at a time.
concurrentSyncs: 5
logLevel: info
resources:
  requests:
    cpu: 20m
    memory: 128Mi
# These go into the pods as they are. An annotation of the chart's own wins over one with the same key.
nodeSelector: {}
tolerations: []
podAnnotations: {}
vpa:
  enabled: true
metrics:
  # Has the seed's Prometheus scrape the pods.
  enableScraping: true
alerts:
  # Adds alerts to the seed's aggregate Prometheus. They need metrics.enableScraping.
  enabled: true
  # Each alert links to its section of this page. Change it if you keep the manual elsewhere.
  runbookURL: https://github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/blob/main/docs/operations/runbooks/alerts.md

# gardenlet and gardener-operator set these.
gardener: {}
usablePorts: []
