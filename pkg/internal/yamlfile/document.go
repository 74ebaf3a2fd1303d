// Package yamlfile reads the YAML and JSON files that users hand to this project, however they were saved.
// Its errors name the file and the line, and never quote a value, because the files may hold credentials.
package yamlfile

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Document is one mapping from a file. As the type of a field, it puts off the decoding of that part and keeps
// its position.
type Document struct {
	metav1.TypeMeta

	file string
	// path leads to the mapping from the top of its object, such as images[2].
	path string
	// node is free of aliases and merge keys. It is nil in the zero Document.
	node *yaml.Node
}

func newDocument(file, path string, node *yaml.Node) (Document, error) {
	d := Document{file: file, path: path, node: node}
	if node.Kind != yaml.MappingNode {
		return Document{}, d.Errorf("", "expected keys with values, found %s", describe(node))
	}
	var meta metav1.TypeMeta
	err := d.Decode(&meta)
	d.TypeMeta = meta
	return d, err
}

// Position returns "file:line".
func (d Document) Position() string {
	return d.PositionOf("")
}

// PositionOf returns the "file:line" of a key, or that of the document if it lacks the key.
func (d Document) PositionOf(key string) string {
	if d.node == nil {
		return d.file
	}
	if keyNode, _ := lookup(d.node, key); keyNode != nil {
		return position(d.file, keyNode.Line)
	}
	return position(d.file, d.node.Line)
}

// Keys returns the document's own keys, in the order of the file.
func (d Document) Keys() []string {
	var keys []string
	for key := range pairs(d.node) {
		keys = append(keys, key.Value)
	}
	return keys
}

// Errorf returns an error that starts with the position and the path of a key, or of the document for "".
func (d Document) Errorf(key, format string, args ...any) error {
	return errorAt(d.PositionOf(key), join(d.path, key), format, args...)
}

func errorAt(position, path, format string, args ...any) error {
	if path != "" {
		position += ": " + path
	}
	return fmt.Errorf("%s: %w", position, fmt.Errorf(format, args...))
}

func position(file string, line int) string {
	return fmt.Sprintf("%s:%d", file, line)
}

func join(path, key string) string {
	if path == "" || key == "" {
		return path + key
	}
	return path + "." + key
}

// flatten returns the objects in a node: itself, or the items if it is a sequence, a List or a typed list.
func flatten(file string, node *yaml.Node, inherited metav1.TypeMeta) ([]Document, error) {
	if isNull(node) {
		return nil, nil
	}
	if node.Kind != yaml.SequenceNode {
		d, err := newDocument(file, "", node)
		if err != nil || len(node.Content) == 0 {
			return nil, err
		}
		if d.Kind == "" && inherited.Kind != "" {
			d.TypeMeta = inherited
		}
		itemKind, isList := strings.CutSuffix(d.Kind, "List")
		_, items := lookup(node, "items")
		if !isList || items == nil {
			return []Document{d}, nil
		}
		// The API server leaves the kind out of the items of a typed list.
		return flatten(file, items, metav1.TypeMeta{APIVersion: d.APIVersion, Kind: itemKind})
	}

	var documents []Document
	for _, item := range node.Content {
		flattened, err := flatten(file, item, inherited)
		if err != nil {
			return nil, err
		}
		documents = append(documents, flattened...)
	}
	return documents, nil
}
