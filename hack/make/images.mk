UPDATE_FLAGS ?= --contents

.PHONY: update-images
update-images: ## Raise the tags in imagevector/images.yaml to the newest patches. This asks the registries.
	@mkdir -p bin
	go run ./hack/updateimages $(UPDATE_FLAGS) >bin/updated-images.md
	@cat bin/updated-images.md
	@$(MAKE) --no-print-directory generate-golden

.PHONY: generate-golden
generate-golden: ## Write the golden files of the rendered objects.
	UPDATE_GOLDEN=1 $(GO_TEST) -count=1 ./pkg/render -ginkgo.focus='golden file'

# make qualify runs the check, and not make verify, because it compiles upstream's libraries anyway.
generate: generate-vocabulary
qualify: verify-vocabulary

VOCABULARY := go -C test/qualification run -ldflags='-s -w' ./upstream/generate

.PHONY: generate-vocabulary
generate-vocabulary: ## Write the newest line's flags, config keys and gates from upstream's module.
	$(VOCABULARY)

.PHONY: verify-vocabulary
verify-vocabulary: ## Fail if those are stale, or if that module is not of the vector's newest line.
	$(VOCABULARY) -check
