package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	// maxDepth is several times the nesting of the deepest CustomResourceDefinitions.
	maxDepth = 200
	// maxExpansion bounds what all the aliases of one file stand for. Each value counts 16 bytes beside its text.
	maxExpansion = 16 << 20
)

var errSyntax = errors.New("neither YAML nor JSON")

// outline says where and how a value is written, which kubectl's library does not tell.
type outline struct {
	file string
	line int
	// node is nil if only the position of something around the value is known.
	node *yaml.Node
	// parts are by key or index.
	parts map[string]outline
}

func (o outline) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s:%d", o.file, o.line), ":0")
}

// outlineAll outlines each document that is not empty. It refuses what passes a limit, and what kubectl drops in silence.
func outlineAll(file string, text []byte, within outline) (outlines []outline, err error) {
	at := func(line int) outline {
		if within.file != "" && (within.node == nil || within.node.Style != yaml.LiteralStyle) {
			line = 0 // only a literal block keeps its lines
		}
		return outline{file: file, line: within.line + line}
	}
	expansion := 0
	var walk func(node *yaml.Node, line, depth int, aliased bool) outline
	walk = func(node *yaml.Node, line, depth int, aliased bool) outline {
		o := at(line)
		if o.node, o.parts = node, map[string]outline{}; aliased {
			expansion += 16 + len(node.Value)
		}
		switch {
		case err != nil:
		case depth > maxDepth:
			err = fmt.Errorf("%s: nested deeper than the limit of %d levels. Check for an alias inside its own anchor", o, maxDepth)
		case expansion > maxExpansion:
			err = fmt.Errorf("%s: aliases expand to more than the limit of %d MiB. Use fewer of them", o, maxExpansion>>20)
		case node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.Tag, "!!"):
			err = fmt.Errorf("%s: a value starts with !, which YAML would drop as a tag. Put it in quotes", o)
		case node.Kind == yaml.AliasNode:
			return walk(node.Alias, line, depth, true)
		case node.Kind == yaml.SequenceNode:
			for i, item := range node.Content {
				o.parts[strconv.Itoa(i)] = walk(item, item.Line, depth+1, aliased)
			}
		}
		seen := map[string]bool{}
		for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content) && err == nil; i += 2 {
			line := node.Content[i].Line
			key, value := walk(node.Content[i], line, depth+1, aliased).node, walk(node.Content[i+1], line, depth+1, aliased)
			switch {
			case key.Kind != yaml.ScalarNode:
				err = fmt.Errorf("%s: a key must be text. Fill in any {{ template }} first", value)
			case seen[key.Value]:
				err = fmt.Errorf("%s: this key is already at %s. Remove one, or put --- between two documents", value, o.parts[key.Value])
			case key.Tag != "!!merge":
				o.parts[key.Value], seen[key.Value] = value, true
			case value.node.Kind == yaml.MappingNode: // In kubectl, << wins over the keys before it.
				maps.Copy(o.parts, value.parts)
			default:
				for j := range slices.Backward(value.node.Content) {
					maps.Copy(o.parts, value.parts[strconv.Itoa(j)].parts)
				}
			}
		}
		return o
	}

	// JSON has escapes that YAML lacks. What they stand for does not matter here.
	text = []byte(strings.NewReplacer(`\/`, `\n`, `\ud`, `\u0`, `\uD`, `\u0`).Replace(string(text)))
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); err == nil; {
		var root yaml.Node
		if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			line, message := explain(text, err)
			return outlines, fmt.Errorf("%s: %w: %s", at(line), errSyntax, message)
		}
		if o := walk(root.Content[0], root.Content[0].Line, 0, false); o.node.ShortTag() != "!!null" {
			outlines = append(outlines, o)
		}
	}
	return outlines, err
}

// explain returns the line that the parser names, if any, and its message with a remedy.
func explain(text []byte, err error) (line int, message string) {
	message = strings.TrimPrefix(err.Error(), "yaml: ")
	if _, err := fmt.Sscanf(message, "line %d:", &line); err == nil {
		_, message, _ = strings.Cut(message, ": ")
		lines := bytes.SplitAfterN(text, []byte("\n"), line+2)
		text = bytes.Join(lines[min(max(line-2, 0), len(lines)):min(line+1, len(lines))], nil) // The parser is often one line off.
	} else if strings.HasPrefix(message, "unknown anchor") { // It quotes what may be a password.
		return 0, "an alias has no anchor. Put a value in quotes if it starts with *"
	}
	for _, slip := range [][2]string{
		{"\x00", "This is UTF-16 without a byte order mark, or no text. Save the file as UTF-8"},
		{"```", "Remove the Markdown fences"},
		{"\u00A0", "Replace the no-break spaces, which come from pasting, with plain ones"},
		{"\n\t", "Indent with spaces, not with tabs"},
		{"// ", "Start a comment with #, not with //"},
	} {
		if bytes.Contains(text, []byte(slip[0])) {
			return line, message + ". " + slip[1]
		}
	}
	return line, message + ". Check the indentation and brackets, and put a value in quotes if it starts with a sign, as in '>= 1.34'"
}
