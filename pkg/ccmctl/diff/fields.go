package diff

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"
)

const mask = "REDACTED"

// credentialKey matches the keys of a cloud config whose values are never shown.
var credentialKey = regexp.MustCompile(`(?i)secret|password|token$|aadClientId`)

// Field is one setting that differs. An empty side does not have it.
type Field struct {
	Path string `json:"path"`
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

// Fields compares two objects setting by setting: list items by their names, command lines by flag, roles by what
// they grant, and cloud configs by key. It masks credentials.
func Fields(from, to *unstructured.Unstructured) []Field {
	before, after := settingsOf(from), settingsOf(to)
	paths := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(paths)

	var fields []Field
	for _, path := range slices.Compact(paths) {
		if before[path].value != after[path].value {
			fields = append(fields, Field{Path: path, From: before[path].String(), To: after[path].String()})
		}
	}
	return fields
}

type setting struct {
	value  string
	secret bool
}

func (s setting) String() string {
	if s.secret {
		return mask
	}
	return s.value
}

// settings maps paths such as spec.template.spec.containers[driver].image to values.
type settings map[string]setting

func settingsOf(object *unstructured.Unstructured) settings {
	s := settings{}
	for key, value := range object.Object {
		switch key {
		case "status":
		case "rules":
			s.addRules(value)
		case "data", "stringData":
			s.addFiles(key, value, object.GetKind() == "Secret")
		default:
			s.add(key, value)
		}
	}
	return s
}

func (s settings) add(path string, value any) {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for key, item := range value {
			if words, isList := item.([]any); isList && (key == "command" || key == "args") {
				s.addCommandLine(path, key, words)
			} else {
				s.add(path+"."+key, item)
			}
		}
	case []any:
		s.addList(path, value)
	default:
		s[path] = setting{value: text(value)}
	}
}

func (s settings) addList(path string, items []any) {
	var named []string
	for i, item := range items {
		fields, _ := item.(map[string]any)
		name, _ := fields["name"].(string)
		if name == "" || slices.Contains(named, name) {
			s.add(fmt.Sprintf("%s[%d]", path, i), item)
			continue
		}
		named = append(named, name)
		s.add(path+"["+name+"]", item)
		if len(fields) > 1 {
			delete(s, path+"["+name+"].name") // the path says it already
		}
	}
}

// addCommandLine treats command and args as one, as the program does.
func (s settings) addCommandLine(container, key string, words []any) {
	for i, word := range words {
		flag, value, hasValue := strings.Cut(text(word), "=")
		if !strings.HasPrefix(flag, "--") {
			s.add(fmt.Sprintf("%s.%s[%d]", container, key, i), word)
			continue
		}
		if !hasValue {
			value = "true"
		}
		value = cmp.Or(value, `""`) // an empty flag is not an absent one
		path := container + ".flags[" + flag + "]"
		if earlier, repeated := s[path]; repeated {
			value = earlier.value + "," + value
		}
		s.add(path, strings.TrimSuffix(value, ","))
	}
}

func (s settings) addRules(value any) {
	var rules []rbacv1.PolicyRule
	if json.Unmarshal([]byte(text(value)), &rules) != nil {
		s.add("rules", value)
		return
	}

	verbs := map[string][]string{}
	for _, rule := range rules {
		targets := slices.Clone(rule.NonResourceURLs)
		for _, group := range rule.APIGroups {
			for _, resource := range rule.Resources {
				targets = append(targets, schema.GroupResource{Group: group, Resource: resource}.String())
			}
		}
		for _, target := range targets {
			target = strings.Join(append([]string{target}, rule.ResourceNames...), " ")
			verbs[target] = append(verbs[target], rule.Verbs...)
		}
	}
	for target, granted := range verbs {
		slices.Sort(granted)
		s.add("rules["+target+"]", strings.Join(slices.Compact(granted), " "))
	}
}

// addFiles shows nothing of a Secret but the harmless keys of a cloud config.
func (s settings) addFiles(key string, value any, inSecret bool) {
	files, _ := value.(map[string]any)
	for name, file := range files {
		path, content := key+"["+name+"]", text(file)
		if decoded, err := base64.StdEncoding.DecodeString(content); inSecret && key == "data" && err == nil {
			content = string(decoded)
		}

		var config map[string]any
		if isCloudConfig := name == "cloudprovider.conf" || name == "acr.conf"; !isCloudConfig || yaml.Unmarshal([]byte(content), &config) != nil {
			s[path] = setting{value: content, secret: inSecret || isCloudConfig}
			continue
		}
		for option, value := range config {
			s[path+"."+option] = setting{value: text(value), secret: credentialKey.MatchString(option)}
		}
	}
}

// text returns a string as it is, and anything else as JSON.
func text(value any) string {
	if plain, isString := value.(string); isString {
		return plain
	}
	encoded, _ := json.Marshal(value) // the value came from JSON
	return string(encoded)
}
