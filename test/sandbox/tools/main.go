// This program fills the sandbox's cache with the pinned tools. It shows the progress, which go test would hide.
package main

import (
	"context"
	"os"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

func main() {
	sandbox.Main(func(ctx context.Context) error {
		return sandbox.With(os.Stderr, func(sb *sandbox.Sandbox) error { return sb.BuildTools(ctx) })
	})
}
