package yamlfile

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// refuseLoss refuses what is valid to the parser, but would lose a part of the settings in silence.
func (p settingsParser) refuseLoss(n *node) error {
	if n.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(n.Tag, "!!") {
		return p.at(n.Line).Errorf("", "a value starts with !, which YAML would drop as a tag. Put it in quotes")
	}
	if n.Kind == yaml.MappingNode {
		if err := p.refuseWrongKeys(n); err != nil {
			return err
		}
	}
	for _, child := range n.Content {
		if err := p.refuseLoss(child); err != nil {
			return err
		}
	}
	return nil
}

func (p settingsParser) refuseWrongKeys(mapping *node) error {
	isNoMapping := func(n *node) bool { return resolve(n).Kind != yaml.MappingNode }
	lines := map[string]int{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, line := resolve(pair[0]), pair[0].Line
		switch {
		case key.Kind != yaml.ScalarNode:
			return p.at(line).Errorf("", "a key must be text. Fill in any {{ template }} first")
		case isMerge(key):
			if slices.ContainsFunc(mergeSources(pair[1]), isNoMapping) {
				return p.at(line).Errorf("", "<< takes keys with values. Give it an alias of such a block")
			}
		case lines[key.Value] > 0:
			return p.at(line).Errorf("", "this key is already at %s. Remove one, or put --- between two documents", p.at(lines[key.Value]).Position())
		default:
			lines[key.Value] = line
		}
	}
	return nil
}
