package release

// librariesRaisedAt holds the patch at which a line moved to the libraries of a later Kubernetes. The feature gates come from
// those libraries, so earlier patches may still have the gates of the previous line.
var librariesRaisedAt = map[Minor]int{27: 1, 32: 20, 33: 12}

// SurelyLacksGate reports whether the release's cloud-controller-manager certainly lacks a feature gate, and so would exit at its
// start. A line's gates also count for its newer patches, so that raising a tag does not let a wrong gate through.
func (r Release) SurelyLacksGate(name string) bool {
	inherited := r.Patch < librariesRaisedAt[r.Minor] && Release{Minor: r.Minor - 1}.Knows(FeatureGate, name)
	return r.Minor <= vocabulary().last && !inherited && !r.Knows(FeatureGate, name)
}

// featureGates lists the gates of the lines up to v1.36. It has every gate that is named in the source of the release and of its
// Kubernetes libraries, so it includes a few that the program does not register.
var featureGates = []words{
	between(21, 36, `APIResponseCompression APIServerIdentity AllAlpha AllBeta StorageVersionAPI StorageVersionHash`),
	between(23, 36, `OpenAPIEnums`),
	between(25, 36, `UnauthenticatedHTTP2DOSMitigation`),
	between(27, 36, `CloudControllerManagerWebhook WatchList`),
	between(28, 36, `KMSv1 SeparateCacheWatchRPC`),
	between(30, 36, `APIServingWithRoutine MutatingAdmissionPolicy`),
	between(31, 36, `ConcurrentWatchObjectDecode CoordinatedLeaderElection WatchCacheInitializationPostStartHook`),
	between(32, 36, `
		AggregatedDiscoveryRemoveBetaType AllowParsingUserUIDFromCertAuth AllowUnsafeMalformedObjectDeletion
		CBORServingAndStorage ListFromCacheSnapshot RemoteRequestHeaderUID`),
	between(33, 36, `
		ComponentFlagz ComponentStatusz DetectCacheInconsistency SizeBasedListCostEstimate
		StructuredAuthenticationConfigurationEgressSelector TokenRequestServiceAccountUIDValidation`),
	between(35, 36, `
		CloudControllerManagerWatchBasedRoutesReconciliation ConstrainedImpersonation DeclarativeValidation
		DeclarativeValidationTakeover StructuredAuthenticationConfigurationJWKSMetrics UnknownVersionInteroperabilityProxy`),
	between(36, 36, `
		ControllerManagerReleaseLeaderElectionLockOnExit DeclarativeValidationBeta ManifestBasedAdmissionControlConfig
		NativeHistograms ShardedListAndWatch`),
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
