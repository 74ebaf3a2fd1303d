// Package manual_test checks the commands that README.md and the pages under docs/ show. It runs those of every console
// block, and parses the calls of ccmctl in all other blocks of shell commands.
//
// A console block runs in a new folder that holds example/, the files of testdata/, and the kubeconfigs of the seeds in
// seeds_test.go. What it shows of the output must be there. "…" stands for any text in a line, or by itself for any
// lines. A command must exit 1 if the page shows a line that starts with "Error: ", and otherwise 0.
//
// Two kinds of block are not run here: those that are listed in delegated, and those whose preceding paragraph says
// "This example needs Azure".
package manual_test

import (
	"testing"

	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

func TestManual(t *testing.T) { Run(t, "The manual") }
