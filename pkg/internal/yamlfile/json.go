package yamlfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// parseJSON reads one JSON value after another. The YAML parser would refuse that, and some of JSON's escapes.
func parseJSON(text []byte) (roots []*yaml.Node, ok bool) {
	if start := bytes.TrimSpace(text); len(start) == 0 || start[0] != '{' && start[0] != '[' {
		return nil, false
	}
	parser := jsonParser{decoder: json.NewDecoder(bytes.NewReader(text)), text: text, line: 1}
	parser.decoder.UseNumber()
	for parser.decoder.More() {
		root, ok := parser.value(0)
		if !ok {
			return nil, false
		}
		roots = append(roots, root)
	}
	_, err := parser.decoder.Token()
	return roots, errors.Is(err, io.EOF)
}

type jsonParser struct {
	decoder *json.Decoder
	text    []byte
	// line is the line of text[offset].
	line   int
	offset int64
}

func (p *jsonParser) value(depth int) (*yaml.Node, bool) {
	token, err := p.decoder.Token()
	if err != nil || depth > maxDepth {
		return nil, false
	}
	p.line += bytes.Count(p.text[p.offset:p.decoder.InputOffset()], []byte("\n"))
	p.offset = p.decoder.InputOffset()

	node := &yaml.Node{Kind: yaml.ScalarNode, Line: p.line}
	switch token := token.(type) {
	case string:
		node.Tag, node.Value, node.Style = tagString, token, yaml.DoubleQuotedStyle
	case json.Number:
		node.Value = token.String()
	case bool:
		node.Tag, node.Value = tagBool, strconv.FormatBool(token)
	case json.Delim:
		node.Kind = yaml.SequenceNode
		if token == '{' {
			node.Kind = yaml.MappingNode
		}
		return node, p.fill(node, depth)
	default:
		node.Tag = tagNull
	}
	return node, true
}

// fill reads the content of an object or array, and its closing bracket.
func (p *jsonParser) fill(node *yaml.Node, depth int) bool {
	for p.decoder.More() {
		child, ok := p.value(depth + 1)
		if !ok {
			return false
		}
		node.Content = append(node.Content, child)
	}
	_, err := p.decoder.Token()
	return err == nil
}

// toJSON converts a node whose Go type is unknown. Numbers keep their spelling, for a later Decode.
func toJSON(node *yaml.Node) ([]byte, error) {
	return json.Marshal(untyped(node))
}

func untyped(node *yaml.Node) any {
	if value, ok := asBool(node); ok {
		return value
	}
	switch {
	case node.Kind == yaml.MappingNode:
		object := make(map[string]any, len(node.Content)/2)
		for key, value := range pairs(node) {
			object[key.Value] = untyped(value)
		}
		return object
	case node.Kind == yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, item := range node.Content {
			list[i] = untyped(item)
		}
		return list
	case isNull(node):
		return nil
	case isNumber(node) && json.Valid([]byte(node.Value)):
		return json.Number(node.Value)
	case node.ShortTag() == tagInt: // such as the file mode 0644
		var number int64
		if node.Decode(&number) == nil {
			return number
		}
	}
	return node.Value
}
