// Package yamlfile reads YAML and JSON with kubectl's libraries. Its errors name the file, the line and the field,
// and never quote a value, because the files may hold credentials.
package yamlfile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/yaml"
)

const (
	// maxSize leaves a mebibyte to each shoot in the export of a full seed.
	maxSize = 256 << 20
	// maxSettingsSize is four times what a ConfigMap can hold. A larger file is an export, and gets no outline.
	maxSettingsSize = 4 << 20
)

// Read returns the objects in a stream, with lists flattened and empty documents dropped. Errors call it by the name.
func Read(name string, r io.Reader) ([]Document, error) {
	return read(name, r, maxSize, outline{})
}

// ReadFile is Read on a file.
func ReadFile(path string) ([]Document, error) {
	return readFile(path, maxSize)
}

// ReadSettings is ReadFile for an operator's settings. They are small, and may come in the ConfigMap that holds them.
func ReadSettings(path string) (settings []Document, err error) {
	documents, err := readFile(path, maxSettingsSize)
	for _, d := range documents {
		inner := []Document{d}
		if d.Kind == "ConfigMap" {
			var text string
			data := d.field("data")
			if keys := data.Keys(); len(keys) != 1 || data.field(keys[0]).Decode(&text) != nil {
				return nil, data.Errorf("", "a ConfigMap must have exactly one key here, with the file as its text")
			} else if inner, err = read(path, strings.NewReader(text), maxSettingsSize, data.field(keys[0]).outline); err != nil {
				return nil, err
			}
		}
		settings = append(settings, inner...)
	}
	return settings, err
}

func readFile(path string, limit int64) ([]Document, error) {
	file, err := os.Open(path) // #nosec G304 -- reading the file that the user names is the purpose.
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return nil, tooLarge(path, limit)
	}
	return read(path, file, limit, outline{})
}

var (
	// jsonStart may begin one JSON value after another, which is not YAML.
	jsonStart = regexp.MustCompile(`^\s*[{\[][\s{}\[\],]*"`)
	// These two are the List as kubectl prints it. In JSON, five tokens come before the items.
	yamlList = regexp.MustCompile(`^apiVersion: v1\r?\nitems:\r?\n- apiVersion:`)
	jsonList = regexp.MustCompile(`^\{\s*"apiVersion":\s*"v1",\s*"items":\s*\[\s*\{\s*"apiVersion"`)
	anchor   = regexp.MustCompile(`[:-] &\w+\s`)
)

// read takes a text that is a file, or lies within a value of one.
func read(name string, source io.Reader, limit int64, within outline) (documents []Document, err error) {
	text := io.Reader(transform.NewReader(http.MaxBytesReader(nil, io.NopCloser(source), limit), unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	head, err := io.ReadAll(io.LimitReader(text, maxSettingsSize+1))
	text = io.MultiReader(bytes.NewReader(head), text)
	small := len(head) <= maxSettingsSize

	var outlines []outline
	var syntax error
	next := func(decoder decoder) error {
		d := Document{outline: outline{file: fmt.Sprintf("%s, object %d", name, len(documents)+1)}}
		if len(outlines) > 0 {
			d.outline = outlines[0]
		}
		if err := decoder.Decode(&d.json); errors.Is(err, io.EOF) || errors.As(err, new(*http.MaxBytesError)) {
			return err
		} else if errors.Is(err, errJoined) {
			return d.Errorf("", "%w", err)
		} else if err != nil { // The library's error may quote the text.
			return cmp.Or(syntax, d.Errorf("", "kubectl cannot read it. Check that it is whole and in UTF-8, and its indentation, aliases, << and tags"))
		}
		d.json, _ = json.Marshal(d.json) // Most of an export is indentation.
		if string(d.json) != "null" && len(outlines) > 0 {
			outlines = outlines[1:]
		}
		objects, err := d.objects(metav1.TypeMeta{})
		documents = append(documents, objects...)
		return err
	}

	// A List that is decoded in one piece takes many times its size in memory, so a large one is taken apart.
	switch {
	case err != nil:
	case small:
		head = []byte(lineBreaks.Replace(string(head)))
		if outlines, syntax = outlineAll(name, head, within); !errors.Is(syntax, errSyntax) || !jsonStart.Match(head) {
			err = syntax
		}
	case jsonList.Match(head):
		decoder := json.NewDecoder(text)
		for range 5 {
			_, _ = decoder.Token()
		}
		for err == nil && decoder.More() {
			err = next(decoder)
		}
		if errors.Is(err, io.EOF) {
			err = nil // The List ends at a comma. Reading the rest reports that.
		}
		text = io.MultiReader(strings.NewReader(`{"items":[`), decoder.Buffered(), text)
	case yamlList.Match(head):
		lines, list := bufio.NewReader(text), []byte{}
		for err == nil {
			line, _ := lines.ReadBytes('\n') // An error comes again with the next read.
			if list = append(list, line...); len(line) == 0 || bytes.HasPrefix(line, []byte("kind:")) || anchor.Match(line) {
				break // Items that may share an anchor stay together.
			} else if following, _ := lines.Peek(2); string(following) == "- " {
				err, list = next(yaml.NewYAMLToJSONDecoder(bytes.NewReader(append(list, "kind: List"...)))), []byte("items:\n")
			}
		}
		text = io.MultiReader(bytes.NewReader(list), lines)
	}
	text = &markerReader{text: bufio.NewReader(text)}
	var rest decoder = &exportDecoder{text: text, isJSON: jsonStart.Match(head), json: json.NewDecoder(text)}
	if small && syntax == nil && !json.Valid(head) { // kubectl takes an array for YAML, which lacks some of JSON's escapes.
		rest = yaml.NewYAMLOrJSONDecoder(text, 4096)
	}
	for err == nil {
		err = next(rest)
	}

	if errors.Is(err, io.EOF) {
		return documents, nil
	} else if errors.As(err, new(*http.MaxBytesError)) {
		err = tooLarge(name, limit)
	}
	return nil, err
}

type decoder interface{ Decode(into any) error }

func tooLarge(name string, limit int64) error {
	return fmt.Errorf("%s: larger than the limit of %d MiB. Check that it is the right file, or split it", name, limit>>20)
}
