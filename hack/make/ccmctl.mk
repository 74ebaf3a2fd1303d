generate: generate-ccmctl-reference
VERIFY += verify-ccmctl-reference

CCMCTL_REFERENCE := docs/reference/ccmctl.md

# The page goes into bin/ first, so that a generator that fails leaves the committed one alone.
fresh-ccmctl-reference = mkdir -p bin && go run -ldflags='-s -w' ./hack/ccmctlreference >bin/ccmctl.md

.PHONY: generate-ccmctl-reference
generate-ccmctl-reference: ## Write docs/reference/ccmctl.md from ccmctl's help texts.
	$(fresh-ccmctl-reference)
	cp bin/ccmctl.md $(CCMCTL_REFERENCE)

.PHONY: verify-ccmctl-reference
verify-ccmctl-reference: ## Fail if docs/reference/ccmctl.md is stale.
	$(fresh-ccmctl-reference)
	@diff -u $(CCMCTL_REFERENCE) bin/ccmctl.md || { echo '$(CCMCTL_REFERENCE) is stale. Run "make generate-ccmctl-reference".' >&2; exit 1; }
