version: 2
updates:
- package-ecosystem: gomod
  # The modules under test/ import the main one, so all move in one pull request.
  directories: ["/", "/hack/tools", "/test/**/*"]
  schedule:
    interval: weekly
  groups:
    go:
      patterns: ["*"]
  allow:
  - dependency-type: direct
  # go.mod marks the modules of tools as indirect.
  - dependency-name: github.com/elastic/crd-ref-docs
  - dependency-name: github.com/prometheus/prometheus
  - dependency-name: go.etcd.io/etcd/server/v3
  - dependency-name: helm.sh/helm/v4
  - dependency-name: k8s.io/kubernetes
  - dependency-name: sigs.k8s.io/controller-tools
  ignore:
  # Upstream's code is pinned as the judge of its own release, and Kubernetes moves with Gardener.
  - dependency-name: sigs.k8s.io/cloud-provider-azure*
  - dependency-name: k8s.io/*
    update-types: [version-update:semver-minor]
- package-ecosystem: github-actions
  directory: /
  schedule:
    interval: monthly
  groups:
    actions:
      patterns: ["*"]
