package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

type schema struct {
	Ref                     string `json:"$ref"`
	Type                    any
	Enum                    []any
	Items                   *schema
	Properties, Definitions map[string]schema
}

// chartValues lists each value in the charts' schemas, with its types and choices.
func chartValues() (lines []string, err error) {
	files, err := filepath.Glob("charts/*/values.schema.json")
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		var root schema
		if err := json.Unmarshal(content, &root); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		lines = append(lines, root.describe("value "+filepath.Base(filepath.Dir(file))+" ", root.Definitions)...)
	}
	return lines, nil
}

func (s schema) describe(path string, definitions map[string]schema) (lines []string) {
	if s.Ref != "" {
		s = definitions[strings.TrimPrefix(s.Ref, "#/definitions/")]
	}
	choices, several := s.Type.([]any)
	if !several && s.Type != nil {
		choices = []any{s.Type}
	}
	for _, choice := range append(choices, s.Enum...) {
		lines = append(lines, fmt.Sprint(path, " takes ", choice))
	}
	if s.Items != nil {
		lines = append(lines, s.Items.describe(path+"[]", definitions)...)
	}
	for key, property := range s.Properties {
		lines = append(lines, path+"."+key)
		lines = append(lines, property.describe(path+"."+key, definitions)...)
	}
	return lines
}
