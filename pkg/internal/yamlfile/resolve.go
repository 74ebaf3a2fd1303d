package yamlfile

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	// maxDepth is several times the nesting of the deepest CustomResourceDefinitions.
	maxDepth = 200
	// maxExpansion bounds what all the aliases of one file stand for.
	maxExpansion = 16 * mebibyte
	// valueOverhead is what a value counts beside its text, so that empty ones are not free.
	valueOverhead = 16
)

// resolver replaces aliases and merge keys by what they stand for, and refuses what YAML leaves ambiguous.
// Aliased nodes are shared, not copied, so an oversized expansion is refused before it costs anything.
type resolver struct {
	file       string
	lineInFile func(int) int
	// anchored holds the expanded size of each node that has an anchor, once it is resolved.
	anchored  map[*yaml.Node]int
	expansion int
}

func newResolver(file string, lineInFile func(int) int) *resolver {
	return &resolver{file: file, lineInFile: lineInFile, anchored: map[*yaml.Node]int{}}
}

// resolve rewrites a node in place and returns its expanded size.
func (r *resolver) resolve(node *yaml.Node, depth int) (int, error) {
	node.Line = r.lineInFile(node.Line)
	switch {
	case depth > maxDepth:
		return 0, r.errorf(node, "nested deeper than the limit of %d levels", maxDepth)
	case node.Kind == yaml.AliasNode:
		return r.expand(node)
	case node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.Tag, "!!"):
		return 0, r.errorf(node, "a value starts with !, which YAML would drop as a tag. Put it in quotes")
	}

	size := valueOverhead + len(node.Value)
	for _, child := range node.Content {
		childSize, err := r.resolve(child, depth+1)
		if err != nil {
			return 0, err
		}
		size += childSize
	}
	if node.Anchor != "" {
		r.anchored[node] = size
	}
	if node.Kind == yaml.MappingNode {
		return size, r.resolveKeys(node)
	}
	return size, nil
}

func (r *resolver) expand(alias *yaml.Node) (int, error) {
	size, resolved := r.anchored[alias.Alias]
	if !resolved {
		return 0, r.errorf(alias, "an alias stands inside its own anchor. Write the value out")
	}
	if r.expansion += size; r.expansion > maxExpansion {
		return 0, r.errorf(alias, "aliases expand to more than the limit of %d MiB. Use fewer of them", maxExpansion/mebibyte)
	}
	line := alias.Line
	*alias = *alias.Alias
	alias.Line = line
	return size, nil
}

func (r *resolver) resolveKeys(mapping *yaml.Node) error {
	lines := make(map[string]int, len(mapping.Content)/2)
	var own, sources []*yaml.Node
	for key, value := range pairs(mapping) {
		if key.Kind != yaml.ScalarNode {
			return r.errorf(key, "a key must be text, found %s. Fill in any {{ template }} first", describe(key))
		}
		if first, repeated := lines[key.Value]; repeated {
			return r.errorf(key, "the key %q is already on line %d. Remove one, or put --- between two documents", key.Value, first)
		}
		lines[key.Value] = key.Line

		switch {
		case key.Tag != tagMerge:
			own = append(own, key, value)
		case value.Kind == yaml.SequenceNode:
			sources = value.Content
		default:
			sources = []*yaml.Node{value}
		}
	}

	for _, source := range sources {
		if source.Kind != yaml.MappingNode {
			return r.errorf(source, "<< merges keys with values, found %s", describe(source))
		}
		for key, value := range pairs(source) {
			if _, taken := lines[key.Value]; !taken {
				lines[key.Value] = key.Line
				own = append(own, key, value)
			}
		}
	}
	mapping.Content = own
	return nil
}

func (r *resolver) errorf(node *yaml.Node, format string, args ...any) error {
	return errorAt(position(r.file, node.Line), "", format, args...)
}
