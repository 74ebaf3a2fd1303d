IMAGE_PLATFORMS := linux/amd64 linux/arm64
ALL_PLATFORMS := $(IMAGE_PLATFORMS) darwin/amd64 darwin/arm64 windows/amd64
# -trimpath makes the programs the same wherever they are built, but shares nothing with Go's usual build cache.
DIST_FLAGS ?= -trimpath
REGISTRY ?= registry.example.com
BASE_IMAGE ?= $(shell sed -n 's/^ARG BASE_IMAGE=//p' Dockerfile)
DIST := dist

# Only the default folder is emptied first, because a folder that DIST= names may contain the user's own files.
dist-for = $(if $(filter dist,$(DIST)),rm -rf dist &&) $(2) DIST_FLAGS='$(DIST_FLAGS)' hack/dist.sh '$(DIST)' '$(REGISTRY)' \
	$(if $(filter undefined,$(origin PLATFORMS)),$(1),$(PLATFORMS))

.PHONY: dist
dist: ## Build a release into dist/. PLATFORMS=linux/amd64 narrows it; REGISTRY= goes into the registrations.
	$(call dist-for,$(ALL_PLATFORMS))

.PHONY: publish
publish: ## Build for Linux, push images and charts to REGISTRY=, and write registrations to dist/. BASE_IMAGE= sets the base.
	$(call dist-for,$(IMAGE_PLATFORMS),PUBLISH_ON='$(BASE_IMAGE)')

.PHONY: release
release: ## As publish, with the programs for every platform in dist/.
	$(call dist-for,$(ALL_PLATFORMS),PUBLISH_ON='$(BASE_IMAGE)')

.PHONY: test-packaging
test-packaging: ## Check that programs from dist and from go install work outside the checkout.
	hack/test-packaging.sh
