# Without a package argument, go test prints the report on the servers even when all is well.
.PHONY: qualify
qualify: ## Run ccmctl qualify, then real API servers and upstream's code as judges. MINORS='1.21 1.34' narrows the servers.
	$(GO_BUILD) -o bin/ ./cmd/ccmctl
	bin/ccmctl qualify
	QUALIFY_MINORS='$(MINORS)' go -C test/qualification test -count=1 -timeout=45m -ldflags='-s -w'
