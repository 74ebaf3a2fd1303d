# Every program here is static. One setting for all commands also keeps Go's build cache warm.
export CGO_ENABLED := 0

.DEFAULT_GOAL := help
# The targets keep two cores busy one at a time.
.NOTPARALLEL:

PACKAGES ?= ./...
# make vet covers what go test would vet once more. Debug information would only slow the linker down.
GO_TEST := go test -vet=off -ldflags='-s -w'
GO_BUILD := go build -ldflags='-s -w'
WINDOWS_PROGRAMS := cloud-node-agent
PROGRAMS := $(notdir $(wildcard cmd/*))

# An interrupted go build leaves its scratch folder behind, so this gives it one that is removed in any case.
build-tidily = scratch=$$(mktemp -d) && trap 'rm -rf "$$scratch"' EXIT && trap 'exit 130' INT TERM && \
	GOTMPDIR=$$scratch $(GO_BUILD) -o bin/$(notdir $(1)) ./test/$(1)

GOLANGCI_LINT_VERSION := 2.12.2
GOLANGCI_LINT := hack/golangci-lint.sh $(GOLANGCI_LINT_VERSION)

# A file in hack/make/ adds its checks with `VERIFY += target`.
VERIFY := verify-imports verify-modules
include $(wildcard hack/make/*.mk)

.PHONY: help
help: ## List the targets.
	@awk -F ':.*## ' '/^[a-z][a-z0-9-]*:.*## / { printf "  %-22s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

.PHONY: demo
demo: ## Run the extension on a local seed with three shoots. KEEP=1 stays up.
	@echo "Compiling; the first time takes a few minutes" >&2
	@$(call build-tidily,demo)
	@exec bin/demo $(if $(filter-out 0,$(KEEP)),-keep)

.PHONY: build
build: ## Build every program into bin/.
	$(GO_BUILD) -o bin/ $(addprefix ./cmd/,$(filter-out $(WINDOWS_PROGRAMS),$(PROGRAMS)))
	$(foreach program,$(filter $(WINDOWS_PROGRAMS),$(PROGRAMS)),GOOS=windows GOARCH=amd64 $(GO_BUILD) -o bin/ ./cmd/$(program) &&) true

.PHONY: test
test: test-unit test-integration ## Run the unit and the integration tests.

.PHONY: test-unit
test-unit: ## Run the tests outside test/, which need no servers.
	@$(GO_TEST) $$(go list ./... | grep -v "^$$(go list -m)/test/")

.PHONY: tools
tools: ## Build the pinned servers and tools that the tests run, unless they are in the cache.
	@go run ./test/sandbox/tools

# go test starts suites in the order given, and these would otherwise end alone.
LONG_SUITES := $(addprefix ./test/integration/,faults controllers takeover chart) ./test/sandbox

# Go's test cache cannot see the programs that these tests build and start, hence -count=1. With -o, Go links only
# the suites that have changed.
.PHONY: test-integration
test-integration: export GOGC ?= 200
test-integration: tools ## Run the tests under test/ on real API servers, apart from test-rollouts.
	$(GO_TEST) -count=1 -p=3 -timeout=45m -o bin/suites/ $(LONG_SUITES) $$(go list ./test/... | grep -v /rollouts$$)

.PHONY: lint
lint: ## Run golangci-lint. PACKAGES=./pkg/plan/... narrows it.
	@hack/for-packages.sh '$(PACKAGES)' $(CURDIR)/$(GOLANGCI_LINT) run --config $(CURDIR)/.golangci.yaml

.PHONY: vet
vet: ## Run go vet, also for Windows. PACKAGES= narrows it.
	@hack/for-packages.sh '$(PACKAGES)' go vet -tags=wine
	@echo "For Windows: all that ccmctl and cloud-node-agent consist of"
	@export GOOS=windows && go vet $$(go list -deps ./cmd/ccmctl ./cmd/cloud-node-agent | grep "^$$(go list -m)")

.PHONY: format
format: ## Format the code and sort its imports. PACKAGES= narrows it.
	@$(GOLANGCI_LINT) fmt $(PACKAGES)

.PHONY: verify
verify: $(VERIFY) ## Check the import rules, and that go.mod and generated files are current.

.PHONY: verify-imports
verify-imports:
	hack/verify-imports.sh

.PHONY: verify-modules
verify-modules:
	@for module in $$(hack/modules.sh); do \
		go -C $$module mod tidy -diff || { echo "Run: go -C $$module mod tidy" >&2; exit 1; }; \
	done

.PHONY: clean
clean: ## Remove what was built. The sandbox's cache of servers stays.
	rm -rf bin dist
