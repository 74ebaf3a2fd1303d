.PHONY: demo-rollout
demo-rollout: ## Roll good and bad images out to eight shoots of a local seed.
	@echo "Compiling; the first time takes a few minutes" >&2
	@$(call build-tidily,rolloutdemo)
	@exec bin/rolloutdemo

# This suite has a target of its own, because it spends minutes waiting for deadlines.
.PHONY: test-rollouts
test-rollouts: tools ## Roll good and bad images out on real seeds, under the chart's permissions.
	$(GO_TEST) -count=1 -timeout=45m ./test/integration/rollouts
