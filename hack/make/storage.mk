SNAPSHOT_CRDS := pkg/component/snapshotcrds/crds

VERIFY += verify-crds

.PHONY: generate-crds
generate-crds: ## Take the snapshot CRDs from the external-snapshotter module.
	hack/generate-crds.sh $(SNAPSHOT_CRDS)

.PHONY: verify-crds
verify-crds: ## Fail if the snapshot CRDs differ from the external-snapshotter module's.
	@fresh=$$(mktemp -d) && trap 'rm -r "$$fresh"' EXIT && hack/generate-crds.sh "$$fresh" && \
		{ diff -ru $(SNAPSHOT_CRDS) "$$fresh" || { echo 'The snapshot CRDs are stale. Run "make generate-crds".' >&2; exit 1; }; }
