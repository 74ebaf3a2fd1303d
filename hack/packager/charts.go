package main

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	// The output of the standard library's gzip may change with the Go version. This library's output changes only with
	// go.mod.
	"github.com/klauspost/compress/gzip"

	project "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider"
)

const (
	chartsFolder   = "charts"
	metadataFile   = "Chart.yaml"
	schemaFile     = "values.schema.json"
	extensionChart = "gardener-extension-azure-cloud-provider"
)

// configBlock finds the schema of the operator's config. The schema is copied between charts, because one chart cannot
// refer to the files of another.
var configBlock = regexp.MustCompile(`(?ms)^    "config": \{$.*?^    \}`)

// chart is a chart that carries the project's version, and the extension chart's schema of the config.
type chart struct {
	metadata, schema, archive []byte
}

func chartVersion() string {
	return strings.TrimPrefix(project.Version(), "v")
}

func readCharts() (map[string]chart, error) {
	entries, err := os.ReadDir(chartsFolder)
	if err != nil {
		return nil, err
	}
	schema, err := os.ReadFile(filepath.Join(chartsFolder, extensionChart, schemaFile))
	if err != nil {
		return nil, err
	}
	configSchema := configBlock.Find(schema)
	if configSchema == nil {
		return nil, fmt.Errorf(`%s of chart %s has no block "config" that is indented by four spaces`, schemaFile, extensionChart)
	}
	charts := map[string]chart{}
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		if charts[entry.Name()], err = pack(entry.Name(), configSchema); err != nil {
			return nil, fmt.Errorf("packing chart %s: %w", entry.Name(), err)
		}
	}
	return charts, nil
}

// pack differs from `helm package` in that the same files give the same bytes.
func pack(name string, configSchema []byte) (packed chart, err error) {
	var buffer bytes.Buffer
	compressed := gzip.NewWriter(&buffer)
	archive := tar.NewWriter(compressed)

	folder := os.DirFS(filepath.Join(chartsFolder, name))
	err = fs.WalkDir(folder, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			return err
		}
		content, err := fs.ReadFile(folder, file)
		if err != nil {
			return err
		}
		switch file {
		case metadataFile:
			content = withVersion(content)
			packed.metadata = content
		case schemaFile:
			content = configBlock.ReplaceAllLiteral(content, configSchema)
			packed.schema = content
		}
		if err := archive.WriteHeader(&tar.Header{Name: path.Join(name, file), Mode: 0o644, Size: int64(len(content))}); err != nil {
			return err
		}
		_, err = archive.Write(content)
		return err
	})
	err = errors.Join(err, archive.Close(), compressed.Close())
	packed.archive = buffer.Bytes()
	return packed, err
}

func withVersion(metadata []byte) []byte {
	for key, value := range map[string]string{"version": chartVersion(), "appVersion": project.Version()} {
		metadata = regexp.MustCompile(`(?m)^`+key+`:.*$`).ReplaceAllLiteral(metadata, []byte(key+": "+value))
	}
	return metadata
}
