package snapshotcrds_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestSnapshotCRDs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "SnapshotCRDs")
}
