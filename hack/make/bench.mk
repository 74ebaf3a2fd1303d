.PHONY: bench
bench: bench-controller bench-interfaces ## Run both benchmarks. See docs/development/performance.md.

# Without $(value), make would expand the variables in the peer's command.
override PEER := $(value PEER)
export PEER

.PHONY: bench-controller
bench-controller: ## Measure the controller's cost per shoot. SHOOTS= sets their number; PEER= names another controller to compare.
	@$(call build-tidily,benchmark)
	@exec bin/benchmark

.PHONY: bench-interfaces
bench-interfaces: ## Time every ccmctl command, the webhook and the agent. ROWS='^diff' picks rows; KEEP=1 keeps the inputs.
	@$(call build-tidily,benchmark/interfaces)
	@exec bin/interfaces -rows='$(value ROWS)' $(if $(filter-out 0,$(KEEP)),-keep)
