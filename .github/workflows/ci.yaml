name: CI

on:
  pull_request:
  push:
    branches: [main]
  workflow_call:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
    - uses: actions/checkout@v5
      with:
        persist-credentials: false
    - uses: actions/setup-go@v6
      with:
        go-version-file: go.mod
        cache-dependency-path: "**/go.sum"
    - uses: mamba-org/setup-micromamba@v2
    - name: Keep the servers and tools that the tests build
      uses: actions/cache@v4
      with:
        path: ~/.cache/gardener-extension-azure-cloud-provider
        key: sandbox-${{ hashFiles('**/go.mod') }}
    - name: Allow the user namespaces that isolate the cloud-controller-manager
      run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
    - run: .ci/run
