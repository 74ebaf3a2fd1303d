.PHONY: test-windows
test-windows: ## Run the release build of cloud-node-agent under Wine's service manager.
	hack/install-wine.sh
	GOOS=windows GOARCH=amd64 $(GO_BUILD) -o bin/ ./cmd/cloud-node-agent
	$(GO_TEST) -count=1 -timeout=20m -tags=wine ./test/windows -args -agent=$(CURDIR)/bin/cloud-node-agent.exe
