package providerazure_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestProviderAzure(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "ProviderAzure")
}
