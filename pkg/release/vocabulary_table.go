package release

import "math"

// The names below are those of the lines up to v1.36. They were read from the source of cloud-provider-azure, at a
// late patch of each line. Every later line has a generated file in the folder lines.

// backportedKeys were added in the middle of a line, so it depends on the patch whether a release has them.
var backportedKeys = map[string]Feature{"nodeInstanceNotFoundGracePeriodInSeconds": NodeNotFoundGracePeriod}

// sharedFlags are the flags that both the cloud-controller-manager and the cloud-node-manager have.
var sharedFlags = []words{
	between(21, 36, `
		authentication-kubeconfig authentication-skip-lookup authentication-token-webhook-cache-ttl
		authentication-tolerate-lookup-failure authorization-always-allow-paths authorization-kubeconfig
		authorization-webhook-cache-authorized-ttl authorization-webhook-cache-unauthorized-ttl bind-address cert-dir
		client-ca-file cloud-config help http2-max-streams-per-connection kube-api-burst kube-api-content-type
		kube-api-qps kubeconfig log-flush-frequency master min-resync-period node-status-update-frequency
		permit-address-sharing permit-port-sharing requestheader-allowed-names requestheader-client-ca-file
		requestheader-extra-headers-prefix requestheader-group-headers requestheader-username-headers secure-port
		tls-cert-file tls-cipher-suites tls-min-version tls-private-key-file tls-sni-cert-key v version vmodule`),
	between(31, 36, `disable-http2-serving`),
	between(32, 36, `requestheader-uid-headers`),
	between(36, 36, `tls-curve-preferences`),
	between(21, 25, `
		add_dir_header address alsologtostderr log_backtrace_at log_dir log_file log_file_max_size logtostderr
		one_output port skip_headers skip_log_headers stderrthreshold`),
}

var earlierLines = map[Term][]words{
	ControllerManagerFlag: append([]words{
		between(21, 36, `
			allocate-node-cidrs allow-untagged-cloud cidr-allocator-type cloud-config-key cloud-config-secret-name
			cloud-config-secret-namespace cloud-provider cluster-cidr cluster-name concurrent-service-syncs
			configure-cloud-routes contention-profiling controller-start-interval controllers enable-dynamic-reloading
			enable-leader-migration external-cloud-volume-plugin feature-gates leader-elect leader-elect-lease-duration
			leader-elect-renew-deadline leader-elect-resource-lock leader-elect-resource-name
			leader-elect-resource-namespace leader-elect-retry-period leader-migration-config node-cidr-mask-size
			node-cidr-mask-size-ipv4 node-cidr-mask-size-ipv6 node-monitor-period node-sync-period profiling
			route-reconciliation-period service-cluster-ip-range use-service-account-credentials`),
		between(29, 36, `log-format`),
		between(30, 36, `node-filter-requirements`),
	}, sharedFlags...),
	NodeManagerFlag: append([]words{
		between(21, 36, `node-name use-instance-metadata wait-routes`),
		between(26, 36, `enable-deprecated-beta-topology-labels`),
	}, sharedFlags...),
	// This flag is built only for Windows, so the generator cannot find it. The entry therefore covers all later lines too.
	WindowsFlag: {
		between(23, math.MaxInt, `windows-service`),
	},
	Controller: {
		between(21, 36, `cloud-node cloud-node-lifecycle node-ipam route service`),
		between(28, 36, `cloud-node-controller cloud-node-lifecycle-controller node-route-controller service-lb-controller`),
	},
	ConfigKey: {
		between(21, 36, `
			aadClientCertPassword aadClientCertPath aadClientId aadClientSecret availabilitySetsCacheTTLInSeconds cloud
			cloudConfigType cloudProviderBackoff cloudProviderBackoffDuration cloudProviderBackoffExponent
			cloudProviderBackoffJitter cloudProviderBackoffRetries cloudProviderRateLimit cloudProviderRateLimitBucket
			cloudProviderRateLimitBucketWrite cloudProviderRateLimitQPS cloudProviderRateLimitQPSWrite
			disableAvailabilitySetNodes disableAzureStackCloud disableOutboundSNAT excludeMasterFromStandardLB
			extendedLocationName extendedLocationType identitySystem loadBalancerCacheTTLInSeconds loadBalancerName
			loadBalancerResourceGroup loadBalancerSku location maximumLoadBalancerRuleCount networkResourceSubscriptionID
			networkResourceTenantID nsgCacheTTLInSeconds preConfiguredBackendPoolLoadBalancerTypes
			primaryAvailabilitySetName primaryScaleSetName resourceGroup resourceManagerEndpoint routeTableCacheTTLInSeconds
			routeTableName routeTableResourceGroup routeUpdateWaitingInSeconds securityGroupName securityGroupResourceGroup
			subnetName subscriptionId systemTags tags tenantId useInstanceMetadata useManagedIdentityExtension
			userAssignedIdentityID vmCacheTTLInSeconds vmType vmssCacheTTLInSeconds vmssVirtualMachinesCacheTTLInSeconds
			vnetName vnetResourceGroup`),
		between(22, 36, `userAgent`),
		between(23, 36, `
			loadBalancerBackendPoolConfigurationType plsCacheTTLInSeconds privateLinkServiceResourceGroup
			publicIPCacheTTLInSeconds putVMSSVMBatchSize tagsMap`),
		between(24, 36, `enableMigrateToIPBasedBackendPoolAPI`),
		between(25, 36, `vmssFlexCacheTTLInSeconds vmssFlexVMCacheTTLInSeconds`),
		between(26, 36, `enableVmssFlexNodes nonVmssUniformNodesCacheTTLInSeconds`),
		between(28, 36, `
			aadFederatedTokenFile clusterServiceLoadBalancerHealthProbeMode clusterServiceSharedLoadBalancerHealthProbePath
			clusterServiceSharedLoadBalancerHealthProbePort disableAPICallCache
			loadBalancerBackendPoolUpdateIntervalInSeconds multipleStandardLoadBalancerConfigurations
			routeUpdateIntervalInSeconds useFederatedWorkloadIdentityExtension`),
		between(29, 36, `aadMSIDataPlaneIdentityPath auxiliaryTokenProvider`),
		between(32, 36, `enableIPTagMutationForExistingPublicIP listVmssVirtualMachinesWithoutInstanceView`),
		between(33, 36, `enableMinimumRetryAfter nodeInstanceNotFoundGracePeriodInSeconds`),
		between(36, 36, `serviceGatewayEnabled`),
		between(21, 27, `enableMultipleStandardLoadBalancers nodePoolsWithoutDedicatedSLB`),
		between(21, 28, `availabilitySetNodesCacheTTLInSeconds`),
		between(21, 31, `
			availabilitySetRateLimit diskRateLimit interfaceRateLimit loadBalancerRateLimit publicIPAddressRateLimit
			routeRateLimit routeTableRateLimit securityGroupRateLimit snapshotRateLimit storageAccountRateLimit
			subnetsRateLimit virtualMachineRateLimit virtualMachineScaleSetRateLimit virtualMachineSizesRateLimit`),
		between(22, 31, `attachDetachDiskRateLimit`),
		between(25, 31, `
			containerServiceRateLimit deploymentRateLimit privateDNSRateLimit privateDNSZoneGroupRateLimit
			privateEndpointRateLimit privateLinkServiceRateLimit virtualNetworkRateLimit`),
	},
	FeatureGate: featureGates,
	Cloud: {
		between(21, 36, `AZURECHINACLOUD AZUREPUBLICCLOUD AZURESTACKCLOUD AZUREUSGOVERNMENTCLOUD`),
		between(23, 36, `AZURECLOUD AZUREUSGOVERNMENT`),
		between(21, 31, `AZUREGERMANCLOUD`),
	},
}
