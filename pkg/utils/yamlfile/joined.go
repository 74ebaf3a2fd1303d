package yamlfile

import (
	"bytes"
	"errors"
)

var errJoined = errors.New("objects run into each other, as after kubectl get >> file. " +
	"Save each export in its own file, or put a line with only --- between them")

// isJoined reports whether one YAML document holds several objects. kubectl would keep one of them, and say nothing.
// An object has each of its keys once at the margin or, if it is JSON, its opening brace.
func isJoined(document []byte) bool {
	var apiVersions, kinds, braces int
	for line := range bytes.FieldsFuncSeq(document, isLineStart) {
		switch {
		case bytes.HasPrefix(line, []byte("apiVersion:")):
			apiVersions++
		case bytes.HasPrefix(line, []byte("kind:")):
			kinds++
		case line[0] == '{':
			braces++
		}
	}
	return max(apiVersions, kinds)+braces > 1
}

// isLineStart includes the byte order mark with which an appended file may begin.
func isLineStart(r rune) bool {
	return r == '\n' || r == '\r' || r == '\uFEFF'
}
