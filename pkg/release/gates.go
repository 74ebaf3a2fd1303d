package release

// librariesRaisedAt is the patch with which a line moved to the libraries of a later Kubernetes, which bring the gates.
// The patches before it may still have gates of the line before.
var librariesRaisedAt = map[Minor]int{27: 1, 32: 20, 33: 12}

// SurelyLacksGate reports whether a feature gate is certain to stop the release's cloud-controller-manager.
// A line's gates hold for its newer patches too, so that raising a tag lets no wrong gate through.
func (r Release) SurelyLacksGate(name string) bool {
	inherited := r.Patch < librariesRaisedAt[r.Minor] && Release{Minor: r.Minor - 1}.Knows(FeatureGate, name)
	return r.Minor <= Newest && !inherited && !r.Knows(FeatureGate, name)
}

// featureGates are those that Newest registers. For older lines they are all that the source of the release and of
// its Kubernetes libraries names, which is a few too many.
var featureGates = []words{
	since(21, `APIResponseCompression APIServerIdentity AllAlpha AllBeta StorageVersionAPI StorageVersionHash`),
	since(23, `OpenAPIEnums`),
	since(25, `UnauthenticatedHTTP2DOSMitigation`),
	since(27, `CloudControllerManagerWebhook WatchList`),
	since(28, `KMSv1 SeparateCacheWatchRPC`),
	since(30, `APIServingWithRoutine MutatingAdmissionPolicy`),
	since(31, `ConcurrentWatchObjectDecode CoordinatedLeaderElection WatchCacheInitializationPostStartHook`),
	since(32, `
		AggregatedDiscoveryRemoveBetaType AllowParsingUserUIDFromCertAuth AllowUnsafeMalformedObjectDeletion
		CBORServingAndStorage ListFromCacheSnapshot RemoteRequestHeaderUID`),
	since(33, `
		ComponentFlagz ComponentStatusz DetectCacheInconsistency SizeBasedListCostEstimate
		StructuredAuthenticationConfigurationEgressSelector TokenRequestServiceAccountUIDValidation`),
	since(35, `
		CloudControllerManagerWatchBasedRoutesReconciliation ConstrainedImpersonation DeclarativeValidation
		DeclarativeValidationTakeover StructuredAuthenticationConfigurationJWKSMetrics UnknownVersionInteroperabilityProxy`),
	since(36, `
		ControllerManagerReleaseLeaderElectionLockOnExit DeclarativeValidationBeta ManifestBasedAdmissionControlConfig
		NativeHistograms ShardedListAndWatch`),
	since(37, `
		APIServerWebhookAuthenticationToken ConsistentListFromCacheSkipTimeoutFallback EtcdRangeStream
		ExcludeAdmissionWebhookVirtualResources WatchListCompression WebhookRoundTripLoadBalancing`),
	between(21, 21, `LegacyNodeRoleBehavior ServiceNodeExclusion`),
	between(21, 23, `StreamingProxyRedirects ValidateProxyRedirects WarningHeaders`),
	between(21, 24, `SelectorIndex`),
	between(21, 26, `ControllerManagerLeaderMigration IPv6DualStack`),
	between(21, 27, `AdvancedAuditing DryRun`),
	between(21, 29, `RemoveSelfLink`),
	between(21, 30, `APIPriorityAndFairness`),
	between(21, 31, `APIListChunking EfficientWatchResumption RemainingItemCount ServerSideApply WatchBookmark`),
	between(22, 36, `APIServerTracing`),
	between(23, 28, `OpenAPIV3`),
	between(23, 30, `CustomResourceValidationExpressions`),
	between(23, 31, `ServerSideFieldValidation`),
	between(24, 36, `ContextualLogging`),
	between(25, 31, `KMSv2`),
	between(25, 36, `LoggingAlphaOptions LoggingBetaOptions LoggingStableOptions`),
	between(26, 31, `AggregatedDiscoveryEndpoint ValidatingAdmissionPolicy`),
	between(26, 32, `ComponentSLIs`),
	between(27, 31, `
		AdmissionWebhookMatchConditions CloudDualStackNodeIPs InPlacePodVerticalScaling StableLoadBalancerNodeSet`),
	between(27, 35, `WatchFromStorageWithoutResourceVersion`),
	between(28, 31, `KMSv2KDF`),
	between(28, 36, `ConsistentListFromCache`),
	between(29, 31, `ZeroLimitedNominalConcurrencyShares`),
	between(29, 35, `StructuredAuthorizationConfiguration`),
	between(29, 36, `StructuredAuthenticationConfiguration`),
	between(30, 32, `StrictCostEnforcementForVAP StrictCostEnforcementForWebhooks`),
	between(30, 36, `InformerResourceVersion RetryGenerateName WatchListClient`),
	between(31, 36, `
		AnonymousAuthConfigurableEndpoints AuthorizeWithSelectors RequestWatchProgress ResilientWatchCacheInitialization`),
	between(32, 36, `
		BtreeWatchCache ClientsAllowCBOR ClientsPreferCBOR InOrderInformers StreamingCollectionEncodingToJSON
		StreamingCollectionEncodingToProtobuf`),
	between(33, 33, `
		CloudControllerManagerWatchBasedRoutesReconciliation ConstrainedImpersonation DeclarativeValidation
		DeclarativeValidationTakeover StructuredAuthenticationConfigurationJWKSMetrics UnknownVersionInteroperabilityProxy`),
	between(33, 36, `InOrderInformersBatchProcess`),
	between(34, 34, `ComponentSLIs StrictCostEnforcementForVAP StrictCostEnforcementForWebhooks`),
	between(36, 36, `AtomicFIFO ClientsAllowCARotation ClientsAllowTLSCacheGC UnlockWhileProcessingFIFO`),
}
