apiVersion: azure-cloud-provider.extensions.config.gardener.cloud/v1alpha1
kind: ControllerConfiguration
retireRemedyController: true
