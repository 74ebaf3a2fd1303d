package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/gardener/gardener/pkg/chartrenderer"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/version"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/charts"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/values"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

const (
	seedName = "seed"
	// appliedValues is the file in the sandbox's folder that stands in for the registration in a garden.
	appliedValues = "applied.yaml"
)

// followValues restarts the extension whenever the applied values change, as Gardener replaces its pods. It returns on Ctrl-C.
func (d *demo) followValues(ctx context.Context) error {
	path := filepath.Join(d.sandbox.Dir, appliedValues)
	var seen []byte
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-d.extension.Exited():
			return fmt.Errorf("the extension ended\n%s", d.extension.Tail())
		case <-time.After(time.Second):
		}

		content, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if len(content) == 0 || bytes.Equal(content, seen) {
			continue
		}
		seen = content

		options, err := d.extensionOptions(path, content)
		if err != nil {
			say("The extension keeps its earlier values: %v", err)
			continue
		}
		d.extension.Stop()
		if d.extension, err = d.seed.StartExtension(ctx, options); err != nil {
			return err
		}
		say("The extension runs with the new values, and logs to %s", d.extension.LogFile)
	}
}

// extensionOptions gives the extension the files that the chart would mount into its pod.
func (d *demo) extensionOptions(path string, content []byte) (sandbox.ExtensionOptions, error) {
	options := sandbox.ExtensionOptions{LeaderElection: true}
	if err := checkValues(path); err != nil {
		return options, err
	}
	files, err := chartFiles(content)
	if err != nil {
		return options, fmt.Errorf("%s must hold the chart's values, without a registration around them: %w", path, err)
	}
	if options.ConfigFile, err = d.sandbox.WriteFile("config.yaml", []byte(files["config.yaml"])); err != nil {
		return options, err
	}
	if files["overwrite.yaml"] == "" {
		return options, nil
	}
	overwrite, err := d.sandbox.WriteFile("overwrite.yaml", []byte(files["overwrite.yaml"]))
	options.Env = []string{images.OverwriteEnv + "=" + overwrite}
	return options, err
}

// checkValues keeps a mistake in the values from ending the extension, and the demo with it.
func checkValues(path string) error {
	file, err := values.Read(path)
	if err != nil {
		return err
	}
	settings, _ := file.For(seedName)
	if _, err := settings.Operator(); err != nil {
		return err
	}
	if settings.Mode != charts.ModeOwner {
		return fmt.Errorf("%s: the demo has no provider-azure, so it needs mode: Owner", path)
	}
	return nil
}

// chartFiles renders the chart as gardenlet does, and returns the files in its ConfigMaps by name.
func chartFiles(content []byte) (map[string]string, error) {
	chartValues := map[string]json.RawMessage{}
	if err := yaml.Unmarshal(content, &chartValues); err != nil {
		return nil, err
	}
	chartValues["gardener"] = fmt.Appendf(nil, `{"seed": {"name": %q}}`, seedName)
	renderer := chartrenderer.NewWithServerVersion(&version.Info{})
	chart, err := renderer.RenderEmbeddedFS(charts.FS, charts.Extension, charts.Extension, sandbox.ExtensionNamespace, chartValues)
	if err != nil {
		return nil, err
	}
	objects, err := sandbox.Decode(chart.Manifest())
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for _, object := range objects {
		if configMap, ok := object.(*corev1.ConfigMap); ok {
			maps.Copy(files, configMap.Data)
		}
	}
	return files, nil
}
