package yamlfile

import (
	"bufio"
	"bytes"
	"regexp"
	"strings"
)

var (
	// lineBreaks also drops the byte order marks of files that were joined.
	lineBreaks = strings.NewReplacer("\r\n\uFEFF", "\n", "\r\uFEFF", "\n", "\n\uFEFF", "\n", "\r\n", "\n", "\r", "\n")
	marker     = regexp.MustCompile(`^(%(YAML|TAG) .*|--- |\.\.\.[ \t]*( #.*)?(?m:$))`)
)

// markerReader turns each mark that YAML has between documents into a line with ---, since kubectl splits at no other.
type markerReader struct {
	text  *bufio.Reader
	ready bytes.Buffer
}

func (r *markerReader) Read(p []byte) (int, error) {
	for r.ready.Len() == 0 {
		lines, err := r.text.ReadString('\n')
		if lines == "" {
			return 0, err
		}
		for line := range strings.Lines(lineBreaks.Replace(strings.TrimPrefix(lines, "\uFEFF"))) {
			if mark := marker.FindString(line); mark != "" {
				line = "---\n" + line[len(mark):]
			}
			r.ready.WriteString(line)
		}
	}
	return r.ready.Read(p)
}
