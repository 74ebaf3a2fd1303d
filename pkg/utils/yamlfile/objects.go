// Package yamlfile reads the YAML and JSON that users write: Kubernetes objects as kubectl does, and an operator's
// settings with their lines. Its errors name the file and the field, and never quote a value, because the files may
// hold credentials.
package yamlfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"
)

// Read passes each Kubernetes object in a stream to visit, with Lists flattened and empty documents dropped.
// It holds only one object at a time. Errors call the stream by the name.
func Read(name string, source io.Reader, visit func(Document) error) error {
	r := &objectReader{name: name, text: &limitedReader{source: asText(source)}, visit: visit}
	rest, err := r.readJSON()
	if err == nil {
		err = r.readYAML(rest)
	}
	// After a failed read, the parsers only report the symptom.
	if r.text.err != nil {
		return r.next().Errorf("", "%w", r.text.err)
	}
	return err
}

// ReadFile is Read on a file.
func ReadFile(path string, visit func(Document) error) error {
	file, err := os.Open(path) // #nosec G304 -- reading the file that the user names is the purpose.
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxFileSize {
		return fmt.Errorf("%s: %w", path, errFileSize)
	}
	return Read(path, file, visit)
}

// asText reads UTF-8, or what a byte order mark announces.
func asText(source io.Reader) io.Reader {
	return transform.NewReader(source, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
}

type objectReader struct {
	name    string
	text    *limitedReader
	aliases aliasBudget
	visit   func(Document) error
	visited int
}

// next returns an empty Document at the position of the object that is being read.
func (r *objectReader) next() Document {
	return Document{file: fmt.Sprintf("%s, object %d", r.name, r.visited+1)}
}

// readYAML takes the two steps of kubectl's decoder one by one, because the checks belong between them.
func (r *objectReader) readYAML(text io.Reader) error {
	documents := kubeyaml.NewYAMLReader(bufio.NewReader(splitYAMLLists(text)))
	for {
		document, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return r.unreadable(err)
		}
		if err := r.readYAMLDocument(document); err != nil {
			return err
		}
	}
}

func (r *objectReader) readYAMLDocument(text []byte) error {
	if isJoined(text) {
		return r.next().Errorf("", "%w", errJoined)
	}
	if hasTooManyValues(text) {
		return r.next().Errorf("", "%w", errSigns)
	}
	// kubectl's decoder shows neither aliases nor spelling. The few documents that need them are parsed again.
	parse := sync.OnceValues(func() (*node, error) { return parseNode(text) })
	if mayHaveAliases(text) {
		root, err := parse()
		if err != nil {
			return r.unreadable(err)
		}
		if _, err := r.aliases.spend(root); err != nil {
			return r.next().Errorf("", "%w", err)
		}
	}

	data, err := yaml.YAMLToJSON(text)
	if err != nil {
		return r.unreadable(err)
	}
	return r.add(data, metav1.TypeMeta{}, sync.OnceValue(func() outline {
		root, err := parse()
		if err != nil {
			return outline{}
		}
		return outlineOf(root, func(int) int { return 0 })
	}))
}

// add visits the objects in one JSON value. The outline is nil if the value was written as JSON.
func (r *objectReader) add(data []byte, inherited metav1.TypeMeta, outline func() outline) error {
	d := r.next()
	d.json, d.outline = data, outline
	if hasTooManyValues(data) {
		return d.Errorf("", "%w", errSigns)
	}
	if isTooDeep(data) {
		return d.Errorf("", "%w", errDepth)
	}
	objects, err := d.objects(inherited)
	if err != nil {
		return err
	}
	for _, object := range objects {
		object.file = r.next().file
		if err := r.visit(object); err != nil {
			return err
		}
		r.visited++
	}
	r.text.startObject()
	return nil
}

func (r *objectReader) unreadable(err error) error {
	if line, problem := syntaxProblem(err); line > 0 {
		return r.next().Errorf("", "kubectl cannot read it: %s, near its line %d. %s", problem, line, syntaxRemedy)
	}
	return r.next().Errorf("", "kubectl cannot read it. %s", syntaxRemedy)
}
