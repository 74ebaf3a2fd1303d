package yamlfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ReadSettings returns the documents in a file of an operator's settings, which may be the ConfigMap that holds them.
// Unlike Read, it knows the line of each key, and refuses a repeated one.
func ReadSettings(path string) ([]Document, error) {
	file, err := os.Open(path) // #nosec G304 -- reading the file that the user names is the purpose.
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxSettingsSize+1))
	if err != nil {
		return nil, err
	}
	return ParseSettings(path, data)
}

// ParseSettings is ReadSettings on a file's content. Errors call it by the name.
func ParseSettings(name string, data []byte) ([]Document, error) {
	if len(data) > maxSettingsSize {
		return nil, fmt.Errorf("%s: %w", name, errSettingsSize)
	}
	text, err := io.ReadAll(asText(bytes.NewReader(data)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	parser := settingsParser{file: name, lineInFile: func(line int) int { return line }, aliases: &aliasBudget{}}
	documents, err := parser.parse(string(text))
	if err != nil {
		return nil, err
	}

	var settings []Document
	for _, d := range documents {
		inner, err := d.outOfConfigMap()
		if err != nil {
			return nil, err
		}
		settings = append(settings, inner...)
	}
	return settings, nil
}

// outOfConfigMap returns the settings that a ConfigMap holds, and any other document as it is.
func (d Document) outOfConfigMap() ([]Document, error) {
	if d.Kind != "ConfigMap" {
		return []Document{d}, nil
	}
	data := d.Field("data")
	keys := data.Keys()
	if len(keys) != 1 {
		return nil, data.Errorf("", "a ConfigMap must have exactly one key here, with the file as its text")
	}
	return data.Field(keys[0]).Settings()
}

// Settings reads a text value as a file of settings, with the lines of the file around it.
func (d Document) Settings() ([]Document, error) {
	var text string
	if err := d.Decode(&text); err != nil || text == "" {
		return nil, err
	}
	// Only a literal block keeps its lines.
	parser := settingsParser{file: d.file, lineInFile: func(int) int { return d.line }, aliases: d.aliases}
	if d.line > 0 && d.outline().node.Style == yaml.LiteralStyle {
		parser.lineInFile = func(line int) int { return d.line + line }
	}
	return parser.parse(text)
}

type settingsParser struct {
	file       string
	lineInFile func(line int) int
	aliases    *aliasBudget
}

// asYAML removes what stored settings may hold and the parser lacks: JSON's \/, and the marks of files that were joined.
var asYAML = strings.NewReplacer(`\\`, `\\`, `\/`, `/`, "\uFEFF", "")

func (p settingsParser) parse(text string) (documents []Document, err error) {
	if hasTooManyValues([]byte(text)) {
		return nil, p.at(0).Errorf("", "%w", errSigns)
	}
	decoder := yaml.NewDecoder(strings.NewReader(asYAML.Replace(text)))
	for {
		var document node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			line, problem := syntaxProblem(err)
			return nil, p.at(line).Errorf("", "%s. %s", strings.TrimSuffix("neither YAML nor JSON: "+problem, ": "), syntaxRemedy)
		}
		objects, err := p.objects(document.Content[0])
		if err != nil {
			return nil, err
		}
		documents = append(documents, objects...)
	}
}

func (p settingsParser) at(line int) Document {
	return Document{file: p.file, line: p.lineInFile(line), aliases: p.aliases}
}

func (p settingsParser) objects(root *node) ([]Document, error) {
	if line, err := p.aliases.spend(root); err != nil {
		return nil, p.at(line).Errorf("", "%w", err)
	}
	if err := p.refuseLoss(root); err != nil {
		return nil, err
	}
	whole := outlineOf(root, p.lineInFile)
	d := p.at(root.Line)
	d.outline = func() outline { return whole }

	value, err := valueOf(whole)
	if err == nil {
		d.json, err = json.Marshal(value)
	}
	if err != nil { // It would quote the value.
		return nil, d.Errorf("", "a value does not fit its !!tag, or is no finite number. Remove the tag, or put the value in quotes")
	}
	return d.objects(metav1.TypeMeta{})
}

// valueOf returns what the outline stands for, in the types that become JSON.
func valueOf(o outline) (value any, err error) {
	switch {
	case o.node.Kind == yaml.MappingNode:
		fields := make(map[string]any, len(o.parts))
		for key, part := range o.parts {
			if fields[key], err = valueOf(part); err != nil {
				return nil, err
			}
		}
		return fields, nil
	case o.node.Kind == yaml.SequenceNode:
		items := make([]any, len(o.parts))
		for i := range items {
			if items[i], err = valueOf(o.parts[strconv.Itoa(i)]); err != nil {
				return nil, err
			}
		}
		return items, nil
	case o.node.ShortTag() == "!!timestamp": // An image's tag may look like a date.
		return o.node.Value, nil
	default:
		err = o.node.Decode(&value)
		return value, err
	}
}
