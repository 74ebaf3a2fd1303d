package yamlfile

import (
	"iter"

	"go.yaml.in/yaml/v3"
)

const (
	tagString = "!!str"
	tagBool   = "!!bool"
	tagInt    = "!!int"
	tagFloat  = "!!float"
	tagNull   = "!!null"
	tagMerge  = "!!merge"
)

// pairs yields the keys and values of a mapping, and nothing for any other node.
func pairs(node *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		if node == nil || node.Kind != yaml.MappingNode {
			return
		}
		for i := 0; i+1 < len(node.Content); i += 2 {
			if !yield(node.Content[i], node.Content[i+1]) {
				return
			}
		}
	}
}

func lookup(node *yaml.Node, name string) (key, value *yaml.Node) {
	for key, value := range pairs(node) {
		if key.Value == name {
			return key, value
		}
	}
	return nil, nil
}

func isNull(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.ShortTag() == tagNull
}

// asBool also reads the yes, no, on and off of YAML 1.1, as kubectl does.
func asBool(node *yaml.Node) (value, ok bool) {
	const longestWord = len("false")

	if node.Kind != yaml.ScalarNode || node.Style != 0 && node.ShortTag() != tagBool || len(node.Value) > longestWord {
		return false, false
	}
	switch node.Value {
	case "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON":
		return true, true
	case "false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF":
		return false, true
	}
	return false, false
}

func isNumber(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && (node.ShortTag() == tagInt || node.ShortTag() == tagFloat)
}

// describe names the type of a node without giving its value away.
func describe(node *yaml.Node) string {
	switch {
	case node.Kind == yaml.MappingNode:
		return "keys with values"
	case node.Kind == yaml.SequenceNode:
		return "a list"
	case isNull(node):
		return "nothing"
	case isNumber(node):
		return "a number"
	case node.ShortTag() == tagBool:
		return "a boolean"
	default:
		return "text"
	}
}
