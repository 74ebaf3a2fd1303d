package release

// The names below were read from the source of cloud-provider-azure, at a late patch of each line.
// "make qualify" compares those of Newest with upstream's Go library.

// backportedKeys arrived in the middle of a line, so the patch decides.
var backportedKeys = map[string]Feature{"nodeInstanceNotFoundGracePeriodInSeconds": NodeNotFoundGracePeriod}

// sharedFlags are those of both programs.
var sharedFlags = []words{
	since(21, `
		authentication-kubeconfig authentication-skip-lookup authentication-token-webhook-cache-ttl
		authentication-tolerate-lookup-failure authorization-always-allow-paths authorization-kubeconfig
		authorization-webhook-cache-authorized-ttl authorization-webhook-cache-unauthorized-ttl bind-address cert-dir
		client-ca-file cloud-config help http2-max-streams-per-connection kube-api-burst kube-api-content-type
		kube-api-qps kubeconfig log-flush-frequency master min-resync-period node-status-update-frequency
		permit-address-sharing permit-port-sharing requestheader-allowed-names requestheader-client-ca-file
		requestheader-extra-headers-prefix requestheader-group-headers requestheader-username-headers secure-port
		tls-cert-file tls-cipher-suites tls-min-version tls-private-key-file tls-sni-cert-key v version vmodule`),
	since(31, `disable-http2-serving`),
	since(32, `requestheader-uid-headers`),
	since(36, `tls-curve-preferences`),
	between(21, 25, `
		add_dir_header address alsologtostderr log_backtrace_at log_dir log_file log_file_max_size logtostderr
		one_output port skip_headers skip_log_headers stderrthreshold`),
}

var vocabulary = map[Term][]words{
	ControllerManagerFlag: append([]words{
		since(21, `
			allocate-node-cidrs allow-untagged-cloud cidr-allocator-type cloud-config-key cloud-config-secret-name
			cloud-config-secret-namespace cloud-provider cluster-cidr cluster-name concurrent-service-syncs
			configure-cloud-routes contention-profiling controller-start-interval controllers enable-dynamic-reloading
			enable-leader-migration external-cloud-volume-plugin feature-gates leader-elect leader-elect-lease-duration
			leader-elect-renew-deadline leader-elect-resource-lock leader-elect-resource-name
			leader-elect-resource-namespace leader-elect-retry-period leader-migration-config node-cidr-mask-size
			node-cidr-mask-size-ipv4 node-cidr-mask-size-ipv6 node-monitor-period node-sync-period profiling
			route-reconciliation-period service-cluster-ip-range use-service-account-credentials`),
		since(29, `log-format`),
		since(30, `node-filter-requirements`),
		since(37, `concurrent-node-lifecycle-syncs`),
	}, sharedFlags...),
	NodeManagerFlag: append([]words{
		since(21, `node-name use-instance-metadata wait-routes`),
		since(26, `enable-deprecated-beta-topology-labels`),
	}, sharedFlags...),
	WindowsFlag: {
		since(23, `windows-service`),
	},
	Controller: {
		since(21, `cloud-node cloud-node-lifecycle node-ipam route service`),
		since(28, `cloud-node-controller cloud-node-lifecycle-controller node-route-controller service-lb-controller`),
	},
	ConfigKey: {
		since(21, `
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
		since(22, `userAgent`),
		since(23, `
			loadBalancerBackendPoolConfigurationType plsCacheTTLInSeconds privateLinkServiceResourceGroup
			publicIPCacheTTLInSeconds putVMSSVMBatchSize tagsMap`),
		since(24, `enableMigrateToIPBasedBackendPoolAPI`),
		since(25, `vmssFlexCacheTTLInSeconds vmssFlexVMCacheTTLInSeconds`),
		since(26, `enableVmssFlexNodes nonVmssUniformNodesCacheTTLInSeconds`),
		since(28, `
			aadFederatedTokenFile clusterServiceLoadBalancerHealthProbeMode clusterServiceSharedLoadBalancerHealthProbePath
			clusterServiceSharedLoadBalancerHealthProbePort disableAPICallCache
			loadBalancerBackendPoolUpdateIntervalInSeconds multipleStandardLoadBalancerConfigurations
			routeUpdateIntervalInSeconds useFederatedWorkloadIdentityExtension`),
		since(29, `aadMSIDataPlaneIdentityPath auxiliaryTokenProvider`),
		since(32, `enableIPTagMutationForExistingPublicIP listVmssVirtualMachinesWithoutInstanceView`),
		since(33, `enableMinimumRetryAfter nodeInstanceNotFoundGracePeriodInSeconds`),
		since(36, `serviceGatewayEnabled`),
		since(37, `serviceGatewayLocationsUpdateIntervalInMilliseconds`),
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
		since(21, `AZURECHINACLOUD AZUREPUBLICCLOUD AZURESTACKCLOUD AZUREUSGOVERNMENTCLOUD`),
		since(23, `AZURECLOUD AZUREUSGOVERNMENT`),
		between(21, 31, `AZUREGERMANCLOUD`),
	},
}
