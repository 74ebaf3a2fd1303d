# List here every suite that has an OldServerContext.
OLD_SERVER_SUITES := ./test/integration/agent ./test/integration/windows

# Without a package argument, go test prints the report on the servers even when all is well.
.PHONY: qualify
qualify: tools ## Run ccmctl qualify, then real API servers and upstream's code as judges. MINORS='1.21 1.34' narrows the servers.
	$(GO_BUILD) -o bin/ ./cmd/ccmctl
	bin/ccmctl qualify
	$(GO_TEST) -count=1 -timeout=45m $(OLD_SERVER_SUITES) -ginkgo.label-filter=old-server -ginkgo.fail-on-empty
	cd test/qualification && QUALIFY_MINORS='$(MINORS)' $(GO_TEST) -count=1 -timeout=45m
