# Without a package argument, go test shows the progress of builds and specs.
.PHONY: e2e
e2e: ## Follow a Shoot from the real gardener-apiserver to upstream's real CCM and a simulated Azure.
	@test "$$(go env GOOS)" = linux || { echo "make e2e needs Linux, whose namespaces isolate the cloud-controller-manager." >&2; exit 1; }
	go -C test/e2e test -count=1 -vet=off -timeout=60m -ldflags='-s -w' -ginkgo.timeout=30m
	go -C test/e2e/registration test -count=1 -vet=off -timeout=20m -ldflags='-s -w'
