package yamlfile

import (
	"bufio"
	"bytes"
	"io"
)

// yamlListSplitter makes a List of its own from each item of a List that kubectl printed. In one piece, the export
// of a seed would take gigabytes to decode.
type yamlListSplitter struct {
	lines *bufio.Reader
	ready bytes.Buffer
	// state says how much of the List's beginning the last lines were.
	state listState
	// itemStart is how the first line of each item begins. Tools such as yq indent it.
	itemStart []byte
}

type listState int

const (
	outsideList listState = iota
	afterAPIVersion
	afterItemsKey
	amongItems
)

// betweenItems ends one List and begins the next. kubectl sorts keys, so the kind comes after the items.
const betweenItems = "kind: List\n---\napiVersion: v1\nitems:\n"

func splitYAMLLists(text io.Reader) io.Reader {
	return &yamlListSplitter{lines: bufio.NewReader(text)}
}

func (s *yamlListSplitter) Read(p []byte) (int, error) {
	for s.ready.Len() < len(p) {
		line, err := s.lines.ReadBytes('\n')
		if s.startsLaterItem(bytes.TrimRight(line, "\r\n")) {
			s.ready.WriteString(betweenItems)
		}
		s.ready.Write(line)
		if err != nil && s.ready.Len() == 0 {
			return 0, err
		}
		if err != nil {
			break // The error comes again with the next read.
		}
	}
	return s.ready.Read(p)
}

// startsLaterItem moves on by one line, and reports whether that begins an item other than the first.
func (s *yamlListSplitter) startsLaterItem(line []byte) bool {
	const firstKey = "- apiVersion:"

	switch {
	case string(line) == "apiVersion: v1":
		s.state = afterAPIVersion
	case s.state == afterAPIVersion && string(line) == "items:":
		s.state = afterItemsKey
	case s.state == afterItemsKey && bytes.HasPrefix(bytes.TrimLeft(line, " "), []byte(firstKey)):
		s.state = amongItems
		s.itemStart = line[:bytes.IndexByte(line, ':')+1]
	case s.state == amongItems && bytes.HasPrefix(line, s.itemStart):
		return true
	case s.state == amongItems && (len(line) == 0 || line[0] == ' ' || line[0] == '#' || bytes.HasPrefix(line, []byte("- "))):
	default:
		s.state = outsideList
	}
	return false
}
