package main

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"fmt"
	"path/filepath"
	"regexp"
	"text/template"
)

// placeholderRegistry is reserved for examples, so nothing can ever be pulled from it.
const placeholderRegistry = "registry.example.com"

// registryPattern admits only what is plain text in YAML.
var registryPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]*(:[0-9]+)?(/[a-z0-9][a-z0-9._-]*)*$`)

// People edit these manifests, so they come from a template, which can carry comments and anchors.
//
//go:embed registration.yaml.tmpl
var registrationTemplates string

func registrations(folder, registry string, chartArchive []byte) (files, error) {
	if !registryPattern.MatchString(registry) {
		return nil, fmt.Errorf("the registry %q is not a host with an optional path. Write one such as %s/gardener.", registry, placeholderRegistry)
	}
	templates, err := template.New("").Parse(registrationTemplates)
	if err != nil {
		return nil, err
	}

	generated := files{}
	for subfolder, mode := range map[string]string{"add-on": "AddOn", "owner": "Owner"} {
		data := struct {
			Mode, Registry, Chart, ChartVersion, RawChart string
			Placeholder                                   bool
		}{mode, registry, extensionChart, chartVersion(), base64.StdEncoding.EncodeToString(chartArchive), registry == placeholderRegistry}

		for _, name := range []string{"extension.yaml", "controller-registration.yaml"} {
			var content bytes.Buffer
			if err := templates.ExecuteTemplate(&content, name, data); err != nil {
				return nil, err
			}
			generated[filepath.Join(folder, subfolder, name)] = content.Bytes()
		}
	}
	return generated, nil
}
