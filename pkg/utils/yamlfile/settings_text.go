package yamlfile

import "bytes"

// Field returns the value of a key. Decoding an absent one changes nothing.
func (d Document) Field(key string) Document {
	return d.field(key)
}

// Settings reads a text value as a file of settings.
func (d Document) Settings() ([]Document, error) {
	var text string
	if err := d.Decode(&text); err != nil {
		return nil, err
	}
	return read(d.outline.file, bytes.NewReader([]byte(text)), maxSettingsSize, d.outline)
}

// ParseSettings reads the text of a file of settings.
func ParseSettings(name string, text []byte) ([]Document, error) {
	return read(name, bytes.NewReader(text), maxSettingsSize, outline{})
}
