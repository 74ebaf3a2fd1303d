package storageclasses_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestStorageClasses(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "StorageClasses")
}
