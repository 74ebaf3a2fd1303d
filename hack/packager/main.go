// Command packager derives files from VERSION and charts/, and publishes a release. Run it in the project's top folder, as make does.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/distribution/reference"
)

// files maps paths to their content.
type files map[string][]byte

var (
	check     = flag.Bool("check", false, "Write nothing, and fail if a file is stale.")
	dryRun    = flag.Bool("dry-run", false, "Only check the arguments.")
	dist      = flag.String("dist", "", "Write packaged charts and registrations to this folder, and leave the checkout alone.")
	registry  = flag.String("registry", placeholderRegistry, "Where the registrations expect images and charts.")
	publish   = flag.Bool("publish", false, "First push the charts, and images of the programs in -dist for the platforms given as arguments.")
	baseImage = flag.String("base-image", "", "What the images are built on.")
)

func main() {
	flag.Parse()

	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func run() error {
	if _, err := reference.ParseNamed(*registry + "/" + extensionChart); err != nil || !registryPattern.MatchString(*registry) {
		return fmt.Errorf("REGISTRY: %q is not a host with an optional path, in lower case. Write one such as %s/gardener.", *registry, placeholderRegistry)
	}
	charts, err := readCharts()
	if err != nil {
		return err
	}
	var pushed digests
	if *publish {
		publisher, err := newPublisher(*registry, *baseImage, flag.Args())
		if err != nil || *dryRun {
			return err
		}
		if pushed, err = publisher.publish(*dist, charts); err != nil {
			return err
		}
	}
	generated, err := generate(*dist, *registry, charts, pushed)
	switch {
	case err != nil || *dryRun:
		return err
	case *check:
		return generated.check()
	default:
		return generated.write()
	}
}

func generate(dist, registry string, charts map[string]chart, pushed digests) (files, error) {
	folder := dist
	if folder == "" {
		folder = "example"
	}
	generated, err := registrations(filepath.Join(folder, "registration"), registry, charts[extensionChart].archive, pushed)
	if err != nil {
		return nil, err
	}
	for name, chart := range charts {
		if dist == "" {
			generated[filepath.Join(chartsFolder, name, metadataFile)] = chart.metadata
			generated[filepath.Join(chartsFolder, name, schemaFile)] = chart.schema
		} else {
			generated[filepath.Join(dist, name+"-"+chartVersion()+".tgz")] = chart.archive
		}
	}
	return generated, nil
}

func (f files) write() error {
	for path, content := range f {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func (f files) check() error {
	var stale []error
	for _, path := range slices.Sorted(maps.Keys(f)) {
		if content, err := os.ReadFile(path); err != nil || !bytes.Equal(content, f[path]) {
			stale = append(stale, fmt.Errorf(`%s is stale. Run "make generate-registration".`, path))
		}
	}
	return errors.Join(stale...)
}
