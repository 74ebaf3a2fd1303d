name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  images:
    name: Check the version, and that every image in the vector can be pulled and holds its program
    runs-on: ubuntu-24.04
    steps:
    - uses: actions/checkout@v5
      with:
        persist-credentials: false
    - uses: actions/setup-go@v6
      with:
        go-version-file: go.mod
    - run: |
        [[ $GITHUB_REF_NAME == "$(<VERSION)" ]] || { echo "The tag is $GITHUB_REF_NAME, but VERSION holds $(<VERSION)."; exit 1; }
    - run: go run ./cmd/ccmctl images verify --contents

  ci:
    needs: images
    uses: ./.github/workflows/ci.yaml

  publish:
    needs: ci
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    permissions:
      contents: write
      packages: write
    steps:
    - uses: actions/checkout@v5
      with:
        persist-credentials: false
    - uses: actions/setup-go@v6
      with:
        go-version-file: go.mod
        cache: false
    - uses: docker/login-action@v3
      with:
        registry: ghcr.io
        username: ${{ github.actor }}
        password: ${{ github.token }}
    - run: make release REGISTRY="ghcr.io/${GITHUB_REPOSITORY_OWNER,,}"
    - name: Draft the release
      env:
        GH_TOKEN: ${{ github.token }}
      run: |
        # A release has no folders, and the registrations of both modes have the same names.
        cd dist
        tar -czf registration.tar.gz registration
        rm -r registration
        sed -i '\| registration/|d' SHA256SUMS
        sha256sum registration.tar.gz >>SHA256SUMS
        gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
