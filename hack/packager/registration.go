package main

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"

	project "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider"
)

// placeholderRegistry is reserved for examples, so nothing can ever be pulled from it.
const placeholderRegistry = "registry.example.com"

// registryPattern accepts only names that need no quoting in YAML.
var registryPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]*(:[0-9]+)?(/[a-z0-9][a-z0-9._-]*)*$`)

// People edit these manifests, so they come from a template, which can carry comments and anchors.
//
//go:embed registration.yaml.tmpl
var registrationTemplates string

func registrations(folder, registry string, chartArchive []byte, pushed digests) (files, error) {
	templates, err := template.New("").Funcs(template.FuncMap{
		"chart": func(name string) string {
			return strings.TrimSuffix(registry+"/charts/"+name+":"+chartVersion()+"@"+pushed["charts/"+name], "@")
		},
		"pinnedTag": func(image string) string {
			if pushed == nil {
				return ""
			}
			return project.Version() + "@" + pushed[image]
		},
	}).Parse(registrationTemplates)
	if err != nil {
		return nil, err
	}

	generated := files{}
	for subfolder, mode := range map[string]string{"add-on": "AddOn", "owner": "Owner"} {
		data := struct {
			Mode, Registry, Chart, RawChart string
			Placeholder                     bool
		}{mode, registry, extensionChart, base64.StdEncoding.EncodeToString(chartArchive), registry == placeholderRegistry}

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
