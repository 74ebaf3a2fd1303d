apiVersion: v2
name: gardener-extension-azure-cloud-provider-admission-virtual-garden
description: Gives the admission webhook of gardener-extension-azure-cloud-provider its permissions in the virtual garden
version: 0.1.0-dev
appVersion: v0.1.0-dev
