// Command ccmctl shows and checks what the extension would do, diagnoses shoots, and helps Windows hosts join and leave
// them.
package main

import (
	"os"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl"
)

func main() {
	os.Exit(ccmctl.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
