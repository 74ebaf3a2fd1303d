package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
)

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
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if rest, found := strings.CutPrefix(message, "unknown anchor '"); found {
		// This message alone quotes the file, and the "anchor" may be a password that starts with an asterisk.
		anchor, _, _ := strings.Cut(rest, "'")
		return &syntaxProblem{lineAt(text, bytes.Index(text, []byte("*"+anchor))), "an alias has no anchor. Put a value in quotes if it starts with *"}
	}
	line := 1
	if _, err := fmt.Sscanf(message, "line %d:", &line); err == nil {
		_, message, _ = strings.Cut(message, ": ")
	}
	return &syntaxProblem{line, fmt.Sprintf("neither YAML nor JSON: %s. %s", message, remedyNear(text, line))}
}

// commonSlips are causes that the parser's messages do not name.
var commonSlips = []struct {
	pattern *regexp.Regexp
	remedy  string
}{
	{regexp.MustCompile("(?m)^```"), "Remove the Markdown fences"},
	{regexp.MustCompile(`\x{A0}`), "Replace the no-break spaces, which come from pasting, with plain ones"},
	{regexp.MustCompile(`(?m)^ *\t+ *[\w-]`), "Indent with spaces, not with tabs"},
	{regexp.MustCompile(`(?m)^\s*//`), "Start a comment with #, not with //"},
	{regexp.MustCompile(`: +[>!*][= ]*[\w.]`), "Put a value in quotes if it starts with a sign, as in '>= 1.34'"},
}

// remedyNear looks at a line and its neighbours, since the parser often notices a slip one line off.
func remedyNear(text []byte, line int) string {
	lines := bytes.SplitAfterN(text, []byte("\n"), line+2)
	near := bytes.Join(lines[min(max(line-2, 0), len(lines)):min(line+1, len(lines))], nil)
	for _, slip := range commonSlips {
		if slip.pattern.Match(near) {
			return slip.remedy
		}
	}
	return "Check the indentation, quotes and brackets from this line on"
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
