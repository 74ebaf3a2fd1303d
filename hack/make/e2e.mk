# Without a package argument, go test shows the progress of builds and specs.
.PHONY: e2e
e2e: needs-linux ## Follow a Shoot from the real gardener-apiserver to upstream's real CCM and a simulated Azure. NEWEST_ONLY=1 leaves out CCM v1.0.5.
	cd test/e2e && NEWEST_ONLY='$(NEWEST_ONLY)' $(GO_TEST) -count=1 -timeout=60m -ginkgo.timeout=30m
	cd test/e2e/registration && $(GO_TEST) -count=1 -timeout=20m

# The file is emptied first, so that a run that ends early leaves no report of an earlier one.
JUNIT ?= bin/qualify-upgrade.xml

.PHONY: qualify-upgrade
qualify-upgrade: needs-linux ## Say what the CCM image TO= would change in a cluster that FROM= has built up. See docs/development/qualification.md.
	@mkdir -p "$$(dirname '$(JUNIT)')" && : >'$(JUNIT)'
	cd test/e2e/upgrade && $(GO_TEST) -count=1 -timeout=60m -from='$(FROM)' -to='$(TO)' -junit='$(if $(filter /%,$(firstword $(JUNIT))),,$(CURDIR)/)$(JUNIT)' $(FLAGS)

.PHONY: test-qualify-upgrade
test-qualify-upgrade: ## Run qualify-upgrade with the CCM of make e2e on both sides, and then with a planted change.
	@$(MAKE) --no-print-directory qualify-upgrade FLAGS=--self-test

.PHONY: needs-linux
needs-linux:
	@test "$$(go env GOOS)" = linux || { echo "This target needs Linux, whose namespaces isolate the cloud-controller-manager." >&2; exit 1; }
