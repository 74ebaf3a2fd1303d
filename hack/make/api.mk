VERIFY += verify-api

.PHONY: generate
generate: generate-api generate-crds generate-registration ## Write every generated file.

.PHONY: generate-api
generate-api: ## Write the API types' deep copies, and docs/reference/api.md.
	hack/generate-api.sh .

.PHONY: verify-api
verify-api: ## Fail if the deep copies or the API reference are stale.
	@fresh=$$(mktemp -d) && trap 'rm -r "$$fresh"' EXIT && hack/generate-api.sh "$$fresh" && \
		for file in $$(cd "$$fresh" && find . -type f); do \
			diff -u "$$file" "$$fresh/$$file" || { echo "$$file"' is stale. Run "make generate-api".' >&2; exit 1; }; \
		done
