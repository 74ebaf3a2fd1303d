# The template puts the address of docs/operations/runbooks/alerts.md into each runbook_url.
groups:
- name: gardener-extension-azure-cloud-provider
  rules:
  - alert: AzureCloudProviderDown
    expr: absent(leader_election_master_status{job="gardener-extension-azure-cloud-provider"} == 1)
    for: 10m
    labels: {service: azure-cloud-provider, severity: critical, type: seed, visibility: operator}
    annotations:
      runbook_url: RUNBOOK#azurecloudproviderdown
      who_acts: the operator
      summary: The azure-cloud-provider extension is down.
      description: >-
        No replica has led for 10 minutes, so operations on the shoots that need it are waiting.
        Look at the status and the log of its pods.

  - alert: AzureCloudProviderConfigRefused
    expr: max(gardener_extension_azure_cloud_provider_config_refused) > 0
    for: 2m
    labels: {service: azure-cloud-provider, severity: critical, type: seed, visibility: operator}
    annotations:
      runbook_url: RUNBOOK#azurecloudproviderconfigrefused
      who_acts: the operator
      summary: The azure-cloud-provider extension has refused its configuration or image overwrite.
      description: >-
        The latest change has no effect on this seed. The extension goes on with the last files that it accepted here.
        Without any, it refuses every shoot, which Gardener marks Failed after 12 hours. ccmctl status says which, and names the field.

  - alert: AzureCloudProviderRefusesShoot
    expr: max by (shoot_namespace, kind, reason) (gardener_extension_azure_cloud_provider_shoot_refused)
    for: 30m
    labels: {service: azure-cloud-provider, severity: warning, type: seed, visibility: operator}
    annotations:
      runbook_url: RUNBOOK#azurecloudproviderrefusesshoot
      who_acts: >-
        {{ if match "^Invalid(Settings|WindowsSettings|Credentials)$" $labels.reason }}the shoot's owner{{ else }}the operator{{ end }}
      summary: A shoot's input is refused.
      description: >-
        The {{ $labels.kind }} in {{ $labels.shoot_namespace }} has been refused for 30 minutes ({{ $labels.reason }}).
        The last good objects stay. Its status names the field and the remedy.

  # A shoot's series starts at 1, which increase() alone would miss.
  - alert: AzureCloudProviderSecondWriter
    expr: |-
      max by (shoot_namespace) (
        increase(gardener_extension_azure_cloud_provider_second_writer_total[1h]) > 0
        or
        gardener_extension_azure_cloud_provider_second_writer_total unless gardener_extension_azure_cloud_provider_second_writer_total offset 1h
      )
    labels: {service: azure-cloud-provider, severity: critical, type: seed, visibility: operator}
    annotations:
      runbook_url: RUNBOOK#azurecloudprovidersecondwriter
      who_acts: the operator
      summary: Two controllers write a shoot's control plane.
      description: >-
        Another controller has rewritten ManagedResources in {{ $labels.shoot_namespace }}. Unless the shoot was just
        taken over again, add controlplane to the disableControllers of gardener-extension-provider-azure.

  # A shoot may be reconciled only once a day, so a shorter wait would report what is about to clear.
  - alert: AzureCloudProviderLastingWarning
    expr: max by (shoot_namespace, kind) (gardener_extension_azure_cloud_provider_shoot_warnings)
    for: 25h
    labels: {service: azure-cloud-provider, severity: info, type: seed, visibility: operator}
    annotations:
      runbook_url: RUNBOOK#azurecloudproviderlastingwarning
      who_acts: the shoot's owner if the warning names a field of the Shoot, and else the operator
      summary: A shoot has had warnings for more than a day.
      description: >-
        The {{ $labels.kind }} in {{ $labels.shoot_namespace }} warns:
        {{- range printf "gardener_extension_azure_cloud_provider_shoot_warning_info{shoot_namespace=%q, kind=%q}" $labels.shoot_namespace $labels.kind | query }}
        [{{ .Labels.reason }}] {{ .Labels.warning }}{{ end }}

  - alert: AzureCloudProviderShootRolledBack
    expr: time() - max by (shoot_namespace, image) (gardener_extension_azure_cloud_provider_shoot_rollback_timestamp_seconds) < 24 * 3600
    labels: {service: azure-cloud-provider, severity: warning, type: seed, visibility: operator}
    annotations:
      runbook_url: RUNBOOK#azurecloudprovidershootrolledback
      who_acts: the operator
      summary: A shoot was rolled back from an image.
      description: >-
        {{ $labels.image }} has failed in {{ $labels.shoot_namespace }}, which has returned to its last good image.
        Run ccmctl status for the reason.

  - alert: AzureCloudProviderImageFails
    expr: max by (shoot_namespace, image) (gardener_extension_azure_cloud_provider_shoot_image_failing)
    for: 5m
    labels: {service: azure-cloud-provider, severity: warning, type: seed, visibility: operator}
    annotations:
      runbook_url: RUNBOOK#azurecloudproviderimagefails
      who_acts: the operator
      summary: An image fails in a shoot that has no way back.
      description: >-
        {{ $labels.image }} fails in {{ $labels.shoot_namespace }}, which has no other image to return to.
        Run ccmctl status for the reason.

  - alert: AzureCloudProviderImageHalted
    expr: max by (image) (gardener_extension_azure_cloud_provider_rollout_shoots{state="Halted"})
    labels: {service: azure-cloud-provider, severity: warning, type: seed, visibility: operator}
    annotations:
      runbook_url: RUNBOOK#azurecloudproviderimagehalted
      who_acts: the operator
      summary: The rollout of an image is halted.
      description: >-
        Shoots were rolled back from {{ $labels.image }}. No shoot of this seed takes the image
        until you change it, or add it to rollout.approved. Run ccmctl status for the reason.

  # Shoots may be reconciled only once a day, so a shorter pause is normal.
  - alert: AzureCloudProviderTrialStalled
    expr: |-
      max by (image) (time() - gardener_extension_azure_cloud_provider_rollout_progress_timestamp_seconds{state="OnTrial"}) > 26 * 3600
      and on (image)
      max by (image) (gardener_extension_azure_cloud_provider_rollout_waiting_shoots{state="OnTrial"}) > 0
    labels: {service: azure-cloud-provider, severity: warning, type: seed, visibility: operator}
    annotations:
      runbook_url: RUNBOOK#azurecloudprovidertrialstalled
      who_acts: the operator
      summary: The trial of an image makes no progress.
      description: >-
        Shoots wait for {{ $labels.image }}, which has been steady in none for 26 hours. Run ccmctl status to see why, or
        add the image to rollout.approved.

  - alert: AzureCloudProviderVerdictsUnreadable
    expr: max(gardener_extension_azure_cloud_provider_rollout_verdicts_readable) == 0
    for: 15m
    labels: {service: azure-cloud-provider, severity: warning, type: seed, visibility: operator}
    annotations:
      runbook_url: RUNBOOK#azurecloudproviderverdictsunreadable
      who_acts: the operator
      summary: The verdicts on this seed's images cannot be read or written.
      description: >-
        Shoots still go back from an image that fails, but no new one reaches them. The log of the leading pod says why.
