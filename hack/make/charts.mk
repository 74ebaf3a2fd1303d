VERIFY += verify-registration

.PHONY: generate-registration
generate-registration: ## Write example/registration/ and the charts' versions, from charts/ and VERSION.
	go run ./hack/packager

.PHONY: verify-registration
verify-registration: ## Fail if example/registration/ or a chart's version is stale.
	go run ./hack/packager -check
