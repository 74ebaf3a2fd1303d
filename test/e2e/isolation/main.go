//go:build linux

package isolation

import (
	"context"
	"fmt"
	"os"
	"testing"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

// probeOnly makes the second run end as soon as its isolation stands.
const probeOnly = "probe"

// Main is the TestMain of an isolated suite, which runs twice. The first run has a network, and calls prepare to fetch
// and build everything. Its sandbox lasts until the end. The second run is isolated, and tests. It gets the further
// arguments that prepare returns.
func Main(m *testing.M, prepare func(context.Context, *sandbox.Sandbox) (args []string, err error)) {
	if !Inside() {
		sandbox.Main(func(ctx context.Context) error {
			if err := Rerun(ctx, probeOnly); err != nil {
				return fmt.Errorf("the isolation cannot be set up, so no cloud-controller-manager was started. See docs/development/e2e.md for what it needs: %w", err)
			}
			return sandbox.With(os.Stderr, func(sb *sandbox.Sandbox) error {
				args, err := prepare(ctx, sb)
				if err != nil {
					return err
				}
				if err := os.Setenv("GOPROXY", "off"); err != nil {
					return err
				}
				return Rerun(ctx, append(os.Args[1:], args...)...)
			})
		})
	}
	if err := Enter(); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
	if len(os.Args) != 2 || os.Args[1] != probeOnly {
		m.Run()
	}
}
