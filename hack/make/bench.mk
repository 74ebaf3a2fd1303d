.PHONY: bench-interfaces
bench-interfaces: ## Time every ccmctl command, the webhook and the agent. ROWS='^diff' picks rows; KEEP=1 keeps the inputs.
	@$(call build-tidily,benchmark/interfaces)
	@exec bin/benchmark/interfaces -rows='$(value ROWS)' $(if $(filter-out 0,$(KEEP)),-keep)
