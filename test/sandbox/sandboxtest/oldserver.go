package sandboxtest

import (
	. "github.com/onsi/ginkgo/v2"
)

const oldServerLabel = "old-server"

// OldServerContext is a nested Context whose specs need an old release's own API server, and so micromamba. It exists
// only with -ginkgo.label-filter=old-server, which is how make qualify runs the suites in hack/make/qualify.mk.
func OldServerContext(text string, args ...any) {
	if GinkgoLabelFilter() == oldServerLabel {
		Context(text, append([]any{Label(oldServerLabel), Offset(1)}, args...)...)
	}
}
