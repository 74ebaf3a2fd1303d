VERIFY += verify-promises

promises = $(GO_BUILD) -o bin/ ./cmd/... && go run ./hack/promises

.PHONY: verify-promises
verify-promises: ## Fail if a flag, a chart value, a JSON field or a metric of the last release is gone.
	$(promises)

.PHONY: record-promises
record-promises: verify-promises ## At a release, make today's flags, values, fields and metrics the ones to keep.
	$(promises) -record
