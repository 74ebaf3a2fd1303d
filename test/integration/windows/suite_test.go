// Package windows_test follows a shoot's owner who adds Windows nodes, on real API servers and with Gardener's own parts.
package windows_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

func TestWindows(t *testing.T) { Run(t, "Windows nodes") }

var sb *sandbox.Sandbox

var _ = LogFailures(&sb)

var _ = BeforeSuite(func() { sb = New() })
