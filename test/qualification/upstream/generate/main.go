// Command generate writes the flags, config keys and gates of the vector's newest line to pkg/release/lines.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/qualification/upstream"
)

const module = "sigs.k8s.io/cloud-provider-azure"

func main() {
	// Upstream's libraries add their own flags to the default set.
	flags := flag.NewFlagSet("generate", flag.ExitOnError)
	check := flags.Bool("check", false, "write nothing, and fail if the file is stale")
	_ = flags.Parse(os.Args[1:]) // It exits on an error.

	if err := run(*check); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// run expects the folder of its module as the working directory.
func run(check bool) error {
	pinned, err := pinnedRelease()
	if err != nil {
		return err
	}
	if pinned.Minor != release.Newest {
		return fmt.Errorf("test/qualification/go.mod has %s %s, but the newest line in imagevector/images.yaml is v%s. Raise the one that lags",
			module, pinned, release.Newest)
	}
	vocabulary, err := upstream.Vocabulary()
	if err != nil {
		return err
	}
	text, err := json.MarshalIndent(vocabulary, "", "  ")
	if err != nil {
		return err
	}
	text = append(text, '\n')

	file := filepath.Join("pkg", "release", release.LineFile(release.Newest))
	path := filepath.Join("..", "..", file)
	if !check {
		return os.WriteFile(path, text, 0o644) // #nosec G306 -- it is a file of the repository.
	}
	if present, _ := os.ReadFile(path); !bytes.Equal(present, text) {
		return fmt.Errorf(`%s is missing or stale. Run "make generate"`, file)
	}
	return nil
}

func pinnedRelease() (release.Release, error) {
	if info, ok := debug.ReadBuildInfo(); ok {
		if i := slices.IndexFunc(info.Deps, func(m *debug.Module) bool { return m.Path == module }); i >= 0 {
			return release.ParseTag(info.Deps[i].Version)
		}
	}
	return release.Release{}, errors.New("this program was built without " + module)
}
