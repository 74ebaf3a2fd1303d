apiVersion: v2
name: gardener-extension-azure-cloud-provider-admission-runtime
description: Runs the admission webhook of gardener-extension-azure-cloud-provider in the garden's runtime cluster
version: 0.1.0-dev
appVersion: v0.1.0-dev
