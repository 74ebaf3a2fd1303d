# Without a package argument, go test shows the progress of builds and specs.
.PHONY: e2e
e2e: ## Follow a Shoot from the real gardener-apiserver to upstream's real CCM and a simulated Azure. NEWEST_ONLY=1 leaves out CCM v1.0.5.
	@test "$$(go env GOOS)" = linux || { echo "make e2e needs Linux, whose namespaces isolate the cloud-controller-manager." >&2; exit 1; }
	cd test/e2e && NEWEST_ONLY='$(NEWEST_ONLY)' $(GO_TEST) -count=1 -timeout=60m -ginkgo.timeout=30m
	cd test/e2e/registration && $(GO_TEST) -count=1 -timeout=20m
