VERIFY += verify-registration

.PHONY: generate-registration
generate-registration: ## Write example/registration/, the charts' versions and the webhook chart's schema of the config.
	go run ./hack/packager

.PHONY: verify-registration
verify-registration: ## Fail if what generate-registration writes is stale.
	go run ./hack/packager -check
