package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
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

// syntaxProblem says why a text cannot be parsed.
type syntaxProblem struct {
	line int
	text string
}

func parseText(data []byte) ([]*yaml.Node, *syntaxProblem) {
	text, problem := toUTF8(data)
	if problem != nil {
		return nil, problem
	}
	if roots, isJSON := parseJSON(text); isJSON {
		return roots, nil
	}

	var roots []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var root yaml.Node
		if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, explainYAML(text, err)
		}
		roots = append(roots, root.Content...)
	}
}

// explainYAML takes the line out of the parser's error, and finds it where the parser names none.
func explainYAML(text []byte, err error) *syntaxProblem {
	const quote = "put a value in quotes if it starts with a sign such as > or *"

	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if rest, found := strings.CutPrefix(message, "unknown anchor '"); found {
		// This message alone quotes the file, and the "anchor" may be a password that starts with an asterisk.
		anchor, _, _ := strings.Cut(rest, "'")
		return &syntaxProblem{lineAt(text, bytes.Index(text, []byte("*"+anchor))), "an alias has no anchor; " + quote}
	}
	line := 1
	if _, err := fmt.Sscanf(message, "line %d:", &line); err == nil {
		_, message, _ = strings.Cut(message, ": ")
	}
	return &syntaxProblem{line, fmt.Sprintf("neither YAML nor JSON: %s. Indent with spaces, and %s", message, quote)}
}

// toUTF8 undoes what editors and PowerShell do to a text.
func toUTF8(data []byte) ([]byte, *syntaxProblem) {
	const byteOrderMark = "\uFEFF"

	if order, isUTF16 := utf16Order(data); isUTF16 {
		decoded, err := unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().Bytes(data)
		if err != nil || len(data)%2 != 0 {
			return nil, &syntaxProblem{lineAt(decoded, len(decoded)), "broken UTF-16. Save the file as UTF-8"}
		}
		data = decoded
	}
	data = bytes.TrimPrefix(data, []byte(byteOrderMark))
	if joint := []byte("\n" + byteOrderMark); bytes.Contains(data, joint) { // files that were joined with cat
		data = bytes.ReplaceAll(data, joint, []byte("\n"))
	}

	for offset := 0; offset < len(data); {
		char, size := utf8.DecodeRune(data[offset:])
		if char == utf8.RuneError && size == 1 || char < ' ' && !strings.ContainsRune("\t\r\n", char) {
			return nil, &syntaxProblem{lineAt(data, offset), "holds a byte that is not text. Save the file as UTF-8"}
		}
		offset += size
	}
	return data, nil
}

// utf16Order recognises UTF-16 by its byte order mark, or by the zero half of an ASCII character.
func utf16Order(data []byte) (unicode.Endianness, bool) {
	switch {
	case len(data) < 2:
		return unicode.LittleEndian, false
	case data[0] == 0xFE && data[1] == 0xFF, data[0] == 0:
		return unicode.BigEndian, true
	default:
		return unicode.LittleEndian, data[0] == 0xFF && data[1] == 0xFE || data[1] == 0
	}
}

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:max(offset, 0)], []byte("\n"))
}
