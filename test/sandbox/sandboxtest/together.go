package sandboxtest

import (
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// Together runs the steps concurrently, and ends the spec if one of them fails.
func Together(steps ...func()) {
	GinkgoHelper()
	var group sync.WaitGroup
	finished := make(chan struct{}, len(steps))
	for _, step := range steps {
		group.Go(func() {
			defer GinkgoRecover()
			step()
			finished <- struct{}{}
		})
	}
	group.Wait()
	// This ends the spec. Ginkgo reports only the first failure, which is the step's own.
	Expect(finished).To(HaveLen(len(steps)))
}
