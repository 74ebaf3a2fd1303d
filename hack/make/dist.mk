PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
# -trimpath makes the programs the same wherever they are built, but shares nothing with Go's usual build cache.
DIST_FLAGS ?= -trimpath
REGISTRY ?= registry.example.com

.PHONY: dist
dist: ## Build a release into dist/. PLATFORMS=linux/amd64 narrows it; REGISTRY= goes into the registrations.
	rm -rf dist
	DIST_FLAGS='$(DIST_FLAGS)' hack/dist.sh dist '$(REGISTRY)' $(PLATFORMS)

.PHONY: test-packaging
test-packaging: ## Check that programs from dist and from go install work outside the checkout.
	hack/test-packaging.sh
