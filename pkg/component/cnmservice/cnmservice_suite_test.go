package cnmservice_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestCNMService(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "CNMService")
}
