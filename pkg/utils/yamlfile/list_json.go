package yamlfile

import (
	"bytes"
	"errors"
	"io"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// lastKeyWins is kubectl's rule for a repeated key.
var lastKeyWins = jsontext.AllowDuplicateNames(true)

// jsonStream reads JSON objects, and the items of a List one by one.
type jsonStream struct {
	*objectReader
	decoder *jsontext.Decoder
	// unused is the text that the decoder has read beyond the last object or item. It begins at offset used.
	unused bytes.Buffer
	used   int64
}

// readJSON reads the JSON objects with which the text begins. It returns the rest, which kubectl takes for YAML.
func (r *objectReader) readJSON() (rest io.Reader, err error) {
	s := &jsonStream{objectReader: r}
	s.decoder = jsontext.NewDecoder(io.TeeReader(r.text, &s.unused), lastKeyWins)
	for {
		start := s.used
		token, err := s.decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return strings.NewReader(""), nil
		}
		if err != nil || token.Kind() != '{' {
			break
		}
		err = s.readObject()
		if _, notJSON := errors.AsType[*jsontext.SyntacticError](err); notJSON && s.used == start {
			break // YAML may begin with a brace too.
		} else if notJSON {
			return nil, r.next().Errorf("", "the List breaks off here. Check that the file is whole, or export it again")
		} else if err != nil {
			return nil, err
		}
	}
	return io.MultiReader(&s.unused, r.text), nil
}

// readObject reads what follows an opening brace. A List is left without its items, which are visited at once.
func (s *jsonStream) readObject() error {
	fields := map[string]jsontext.Value{}
	for s.decoder.PeekKind() != '}' {
		token, err := s.decoder.ReadToken()
		if err != nil {
			return err
		}
		key := token.String()
		if key == "items" && s.decoder.PeekKind() == '[' {
			fields[key] = jsontext.Value("[]")
			err = s.readItems(typeOfItems(fields))
		} else {
			fields[key], err = s.readValue()
		}
		if err != nil {
			return err
		}
	}
	if _, err := s.decoder.ReadToken(); err != nil {
		return err
	}
	data, err := jsonv2.Marshal(fields, lastKeyWins)
	if err != nil {
		return err
	}
	return s.use(data, metav1.TypeMeta{})
}

func (s *jsonStream) readItems(inherited metav1.TypeMeta) error {
	if _, err := s.decoder.ReadToken(); err != nil {
		return err
	}
	for s.decoder.PeekKind() != ']' {
		item, err := s.readValue()
		if err != nil {
			return err
		}
		// Most of an export is indentation.
		if err := item.Compact(); err != nil {
			return err
		}
		if err := s.use(item, inherited); err != nil {
			return err
		}
	}
	_, err := s.decoder.ReadToken()
	return err
}

func (s *jsonStream) readValue() (jsontext.Value, error) {
	value, err := s.decoder.ReadValue()
	return value.Clone(), err
}

// use visits the value that the decoder has just read, and lets go of its text.
func (s *jsonStream) use(data []byte, inherited metav1.TypeMeta) error {
	s.unused.Next(int(s.decoder.InputOffset() - s.used))
	s.used = s.decoder.InputOffset()
	return s.add(data, inherited, nil)
}

// typeOfItems goes by the fields that came before the items.
func typeOfItems(fields map[string]jsontext.Value) metav1.TypeMeta {
	var list metav1.TypeMeta
	_ = jsonv2.Unmarshal(fields["apiVersion"], &list.APIVersion) // A wrong one is reported with the List itself.
	_ = jsonv2.Unmarshal(fields["kind"], &list.Kind)
	return itemType(list)
}
