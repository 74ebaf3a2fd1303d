package yamlfile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"

	parser "go.yaml.in/yaml/v2"
	"k8s.io/apimachinery/pkg/util/yaml"
)

var errJoined = errors.New("objects run into each other, as after kubectl get >> file. Save each export in its own file, or put a line with --- between them")

// exportDecoder reads a text that no outline has checked. Like kubectl it takes JSON objects, and then YAML documents.
// Of objects that share a document, kubectl would keep only one.
type exportDecoder struct {
	text   io.Reader
	isJSON bool
	json   *json.Decoder
	yaml   *yaml.YAMLReader
}

func (d *exportDecoder) Decode(into any) error {
	if d.isJSON {
		if err := d.json.Decode(into); err == nil || errors.Is(err, io.EOF) {
			return err
		}
	}
	if d.yaml == nil {
		d.isJSON, d.yaml = false, yaml.NewYAMLReader(bufio.NewReader(io.MultiReader(d.json.Buffered(), d.text)))
	}
	text, err := d.yaml.Read()
	if err != nil {
		return err
	} else if err := yaml.Unmarshal(text, into); err != nil {
		return err
	}
	roots := parser.NewDecoder(bytes.NewReader(text))
	_ = roots.Decode(new(struct{})) // The first one was just read.
	if !errors.Is(roots.Decode(new(struct{})), io.EOF) || bytes.Count(append([]byte("\n"), text...), []byte("\nkind:")) > 1 {
		return errJoined
	}
	return nil
}
