// Package ccmctltest runs ccmctl inside a test's process. It is apart from sandboxtest so that only its users link ccmctl.
package ccmctltest

import (
	"strings"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl"
)

// Outcome is what a run of ccmctl leaves behind.
type Outcome struct {
	Code           int
	Stdout, Stderr string
}

// Run runs ccmctl with an empty stdin.
func Run(args ...string) Outcome {
	var stdout, stderr strings.Builder
	code := ccmctl.Main(args, strings.NewReader(""), &stdout, &stderr)
	return Outcome{code, stdout.String(), stderr.String()}
}
