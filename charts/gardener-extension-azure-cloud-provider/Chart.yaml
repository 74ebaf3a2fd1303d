apiVersion: v2
name: gardener-extension-azure-cloud-provider
description: Gives Azure shoots the cloud-controller-manager and cloud-node-manager that fit their Kubernetes version
version: 0.1.0-dev
appVersion: v0.1.0-dev
