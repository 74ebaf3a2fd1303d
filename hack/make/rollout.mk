.PHONY: demo-rollout
demo-rollout: ## Roll a good and a crashing image out to ten shoots of a local seed.
	@echo "Compiling; the first time takes a few minutes" >&2
	@$(call build-tidily,rolloutdemo)
	@exec bin/rolloutdemo
