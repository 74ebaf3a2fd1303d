package agentapi_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestWanted(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Wanted")
}
