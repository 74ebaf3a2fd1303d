package yamlfile

import (
	"encoding/json"
	"reflect"

	"sigs.k8s.io/yaml"
)

// decodeUnquoted fills the target from a scalar without quotes whose type is not the target's, and reports whether
// that worked. Where text is expected, the scalar is taken as it was spelt, so that version 1.30 is not 1.3.
func (d Document) decodeUnquoted(target reflect.Value) bool {
	spelling, unquoted := string(d.json), d.json[0] != '"' && d.json[0] != '{' && d.json[0] != '['
	if d.outline != nil && d.json[0] != '{' && d.json[0] != '[' {
		written := d.outline().node
		if written == nil {
			return false
		}
		spelling, unquoted = written.Value, unquoted || written.Style == 0
	}
	if !unquoted {
		return false
	}

	into := target.Addr().Interface()
	if target.Kind() == reflect.Bool || target.CanInt() {
		// kubectl also takes yes and on for true, and 30.0 for a whole number.
		return yaml.Unmarshal([]byte(spelling), into) == nil
	}
	quoted, err := json.Marshal(spelling)
	return err == nil && json.Unmarshal(quoted, into) == nil
}
