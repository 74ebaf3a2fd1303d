package yamlfile

import (
	"fmt"
	"io"
	"os"

	"go.yaml.in/yaml/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	mebibyte = 1 << 20
	// maxSize leaves a mebibyte to each shoot in the export of a full seed.
	maxSize = 256 * mebibyte
	// maxSettingsSize is four times what a ConfigMap can hold.
	maxSettingsSize = 4 * mebibyte
)

// Read returns the objects in a stream of YAML or JSON, with lists flattened and empty documents dropped.
// The name is what errors call the stream.
func Read(name string, r io.Reader) ([]Document, error) {
	return read(name, r, maxSize)
}

// ReadFile is Read on a file.
func ReadFile(path string) ([]Document, error) {
	return readFile(path, maxSize)
}

// ReadSettings is ReadFile for an operator's settings. They are small, and may come wrapped in the ConfigMap
// that holds them in the cluster.
func ReadSettings(path string) ([]Document, error) {
	documents, err := readFile(path, maxSettingsSize)
	if err != nil {
		return nil, err
	}
	var settings []Document
	for _, d := range documents {
		unwrapped, err := d.unwrap()
		if err != nil {
			return nil, err
		}
		settings = append(settings, unwrapped...)
	}
	return settings, nil
}

// unwrap returns the documents in the only value of a ConfigMap. Any other document stands for itself.
func (d Document) unwrap() ([]Document, error) {
	if d.Kind != "ConfigMap" {
		return []Document{d}, nil
	}
	_, data := lookup(d.node, "data")
	if data == nil || data.Kind != yaml.MappingNode || len(data.Content) != 2 || data.Content[1].Kind != yaml.ScalarNode {
		return nil, d.Errorf("data", "a ConfigMap must have exactly one key here, with the file as its text")
	}
	value := data.Content[1]
	return parse(d.file, []byte(value.Value), func(line int) int {
		if value.Style&yaml.LiteralStyle == 0 {
			return value.Line // only a literal block keeps its lines
		}
		return value.Line + line
	})
}

func readFile(path string, limit int64) ([]Document, error) {
	file, err := os.Open(path) // #nosec G304 -- reading the file that the user names is the purpose.
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()

	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return nil, tooLarge(path, limit)
	}
	return read(path, file, limit)
}

func read(name string, r io.Reader, limit int64) ([]Document, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if int64(len(data)) > limit {
		return nil, tooLarge(name, limit)
	}
	return parse(name, data, func(line int) int { return line })
}

func tooLarge(name string, limit int64) error {
	return fmt.Errorf("%s: larger than the limit of %d MiB. Check that it is the right file, or split it", name, limit/mebibyte)
}

// parse reads a text that may be embedded in the file: lineInFile says where its lines are.
func parse(file string, data []byte, lineInFile func(int) int) ([]Document, error) {
	roots, problem := parseText(data)
	if problem != nil {
		return nil, errorAt(position(file, lineInFile(problem.line)), "", "%s", problem.text)
	}

	resolver := newResolver(file, lineInFile)
	var documents []Document
	for _, root := range roots {
		if _, err := resolver.resolve(root, 0); err != nil {
			return nil, err
		}
		flattened, err := flatten(file, root, metav1.TypeMeta{})
		if err != nil {
			return nil, err
		}
		documents = append(documents, flattened...)
	}
	return documents, nil
}
