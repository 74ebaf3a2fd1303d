package main

import (
	"encoding/json"
	"errors"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/partial"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"sigs.k8s.io/yaml"
)

// helmArtifact is a chart as `helm push` stores it: Chart.yaml as the config, and the archive as the only layer.
type helmArtifact struct {
	config  []byte
	archive v1.Layer
}

func chartArtifact(chart chart) (v1.Image, error) {
	config, err := yaml.YAMLToJSON(chart.metadata)
	if err != nil {
		return nil, err
	}
	return partial.CompressedToImage(helmArtifact{config, static.NewLayer(chart.archive, "application/vnd.cncf.helm.chart.content.v1.tar+gzip")})
}

func (a helmArtifact) MediaType() (types.MediaType, error) { return types.OCIManifestSchema1, nil }

func (a helmArtifact) RawConfigFile() ([]byte, error) { return a.config, nil }

func (a helmArtifact) LayerByDigest(v1.Hash) (partial.CompressedLayer, error) { return a.archive, nil }

func (a helmArtifact) RawManifest() ([]byte, error) {
	config, configErr := partial.Descriptor(static.NewLayer(a.config, "application/vnd.cncf.helm.config.v1+json"))
	archive, archiveErr := partial.Descriptor(a.archive)
	if err := errors.Join(configErr, archiveErr); err != nil {
		return nil, err
	}
	return json.Marshal(v1.Manifest{SchemaVersion: 2, MediaType: types.OCIManifestSchema1, Config: *config, Layers: []v1.Descriptor{*archive}})
}
