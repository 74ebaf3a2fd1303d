// Command packager derives files from VERSION and charts/. Run it in the project's top folder, as make does.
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
)

// files maps paths to their content.
type files map[string][]byte

func main() {
	check := flag.Bool("check", false, "Write nothing, and fail if a file is stale.")
	dist := flag.String("dist", "", "Write packaged charts and registrations to this folder, and leave the checkout alone.")
	registry := flag.String("registry", placeholderRegistry, "Where the registrations expect images and charts.")
	flag.Parse()

	generated, err := generate(*dist, *registry)
	if err == nil && *check {
		err = generated.check()
	} else if err == nil {
		err = generated.write()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func generate(dist, registry string) (files, error) {
	charts, err := readCharts()
	if err != nil {
		return nil, err
	}
	folder := dist
	if folder == "" {
		folder = "example"
	}
	generated, err := registrations(filepath.Join(folder, "registration"), registry, charts[extensionChart].archive)
	if err != nil {
		return nil, err
	}
	for name, chart := range charts {
		if dist == "" {
			generated[filepath.Join(chartsFolder, name, metadataFile)] = chart.metadata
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
