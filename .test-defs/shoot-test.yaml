kind: TestDefinition
metadata:
  name: azure-cloud-provider-shoot-test
spec:
  # Gardener's test machinery demands an address. Put in that of whoever runs this test.
  owner: maintainers@example.com
  description: Checks that a shoot runs the planned images, that its nodes are initialised, and that a LoadBalancer Service gets an address.
  activeDeadlineSeconds: 3600
  labels: [shoot]

  image: golang:1.26
  command: [bash, -c]
  args:
  - >-
    GOTOOLCHAIN=auto go -C test/qualification test -count=1 -timeout=0 -v ./e2e -args
    -ginkgo.v -ginkgo.no-color
    -seed-kubeconfig="$TM_KUBECONFIG_PATH/seed.config"
    -shoot-kubeconfig="$TM_KUBECONFIG_PATH/shoot.config"
    -namespace="shoot--${PROJECT_NAMESPACE#garden-}--$SHOOT_NAME"
