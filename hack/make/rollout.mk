.PHONY: demo-rollout
demo-rollout: ## Roll a good and a crashing image out to ten shoots of a local seed.
	@echo "Compiling; the first time takes a few minutes" >&2
	@$(call build-tidily,rolloutdemo)
	@exec bin/rolloutdemo

# This suite has a target of its own, because it spends minutes waiting for deadlines.
.PHONY: test-rollouts
test-rollouts: tools ## Roll good and bad images out to 50 shoots on a real seed.
	$(GO_TEST) -count=1 -timeout=45m ./test/integration/rollouts
