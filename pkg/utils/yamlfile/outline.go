package yamlfile

import (
	"maps"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
)

type node = yaml.Node

// outline says where and how a YAML value is written, with its aliases and merges resolved.
type outline struct {
	line int
	// node is nil if there is no such value.
	node *node
	// parts are by key or index.
	parts map[string]outline
}

// parseNode returns the first document of a text.
func parseNode(text []byte) (*node, error) {
	var document node
	if err := yaml.Unmarshal(text, &document); err != nil || len(document.Content) == 0 {
		return &document, err
	}
	return document.Content[0], nil
}

// outlineOf needs a node that is within the limits. lineInFile translates the parser's lines.
func outlineOf(n *node, lineInFile func(int) int) outline {
	o := outline{line: lineInFile(n.Line), node: resolve(n)}
	if len(o.node.Content) > 0 {
		o.parts = map[string]outline{}
	}
	if o.node.Kind == yaml.SequenceNode {
		for i, item := range o.node.Content {
			o.parts[strconv.Itoa(i)] = outlineOf(item, lineInFile)
		}
		return o
	}
	for pair := range slices.Chunk(o.node.Content, 2) {
		key, value := pair[0], pair[1]
		if !isMerge(key) {
			part := outlineOf(value, lineInFile)
			part.line = lineInFile(key.Line)
			o.parts[resolve(key).Value] = part
			continue
		}
		// As in kubectl and in Gardener, << wins over the keys before it.
		for _, source := range slices.Backward(mergeSources(value)) {
			maps.Copy(o.parts, outlineOf(source, lineInFile).parts)
		}
	}
	return o
}

func resolve(n *node) *node {
	if n.Alias != nil {
		return n.Alias
	}
	return n
}

func isMerge(key *node) bool {
	return key.Tag == "!!merge"
}

// mergeSources returns what stands after <<, which is one value or a list of them.
func mergeSources(value *node) []*node {
	if value.Kind == yaml.SequenceNode {
		return value.Content
	}
	return []*node{value}
}
