package images

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/yamlfile"
)

// maxErrors keeps the report on a wrong generated file readable.
const maxErrors = 20

// reader turns the documents of an image vector into entries.
type reader struct {
	// builtIn is nil while the built-in vector itself is read.
	builtIn map[string][]*entry

	entries  map[string][]*entry
	warnings []Finding
	// count includes the entries for other extensions.
	count int
}

// item is an entry in Gardener's format.
type item struct {
	Repository       string   `json:"repository"`
	Tag              string   `json:"tag"`
	Ref              string   `json:"ref"`
	Version          string   `json:"version"`
	TargetVersion    string   `json:"targetVersion"`
	RuntimeVersion   string   `json:"runtimeVersion"`
	Architectures    []string `json:"architectures"`
	SourceRepository string   `json:"sourceRepository"`
}

// refuseEmpty keeps a variable that a template left empty from widening a range, or from restoring an old tag.
func (i item) refuseEmpty(d yamlfile.Document) error {
	values := map[string]string{"repository": i.Repository, "tag": i.Tag, "ref": i.Ref, "targetVersion": i.TargetVersion}
	for _, key := range d.Keys() {
		if value, checked := values[key]; checked && value == "" {
			return d.Errorf(key, "empty. Give it a value, or remove the key")
		}
	}
	return nil
}

func (r *reader) read(documents []yamlfile.Document) error {
	r.entries = map[string][]*entry{}
	var errs []error
	for _, d := range documents {
		items, err := r.items(d)
		if err != nil {
			errs = append(errs, err)
		}
		for _, item := range items {
			r.count++
			if err := r.add(item); err != nil {
				errs = append(errs, err)
			}
		}
	}
	if len(errs) > maxErrors {
		errs = append(errs[:maxErrors], fmt.Errorf("and %d more", len(errs)-maxErrors))
	}
	return errors.Join(errs...)
}

func (r *reader) items(d yamlfile.Document) ([]yamlfile.Document, error) {
	if holdsChartValues(d) {
		return nil, d.Errorf("", "holds the chart's values, not an image vector. Give ccmctl the file with --values, which reads its imageVectorOverwrite")
	}
	unknown, err := fileKeys.check(d)
	if err != nil {
		return nil, err
	}
	if keys := d.Keys(); !slices.Contains(keys, "images") && !slices.Equal(keys, []string{"caBundle"}) {
		return nil, d.Errorf("", `not an image vector. List the entries under the key "images"`)
	}
	for _, key := range unknown {
		if slices.Contains(entryKeys.known, key) {
			return nil, d.Errorf(key, "this key belongs to an entry. Indent it under one")
		}
		r.warn(checkUnknownKey, d, key, "unknown key, ignored")
	}

	items, err := d.Items("images")
	return keep(items, func(item yamlfile.Document) bool { return len(item.Keys()) > 0 }), err
}

func holdsChartValues(d yamlfile.Document) bool {
	keys := d.Keys()
	return !slices.Contains(keys, "images") &&
		(d.Kind == "Extension" || d.Kind == "ControllerDeployment" || slices.Contains(keys, "imageVectorOverwrite") || slices.Contains(keys, "seedGroups"))
}

func (r *reader) add(d yamlfile.Document) error {
	unknown, err := entryKeys.check(d)
	if err != nil {
		return err
	}
	name, err := r.ownName(d)
	if err != nil || name == "" {
		return err
	}
	for _, key := range unknown {
		if meant, ok := entryKeys.mistaken[key]; ok {
			return d.Errorf(key, "unknown key. Did you mean %q?", meant)
		}
		r.warn(checkUnknownKey, d, key, "unknown key, ignored")
	}

	var item item
	if err := d.Decode(&item); err != nil {
		return err
	}
	if !r.isForAzure(d, name, item) {
		return nil
	}
	if err := item.refuseEmpty(d); err != nil {
		return err
	}
	e := &entry{name: name, number: r.count, source: d}
	if e.location, err = readLocation(d, item); err != nil {
		return err
	}
	if e.span, err = readSpan(d, item); err != nil {
		return err
	}
	if applies, err := r.fitsArchitectures(e, item.Architectures); err != nil || !applies {
		return err
	}
	if err := r.clip(e, item); err != nil {
		return err
	}
	if len(e.minors) > 0 {
		r.entries[name] = append(r.entries[name], e)
	}
	return nil
}

// ownName returns "" for the image of another extension.
func (r *reader) ownName(d yamlfile.Document) (string, error) {
	var item struct {
		Name string `json:"name"`
	}
	if err := d.Decode(&item); err != nil {
		return "", err
	}
	if item.Name == "" {
		return "", d.Errorf("name", "missing. Name the image that the entry is for, such as %s", CloudControllerManager)
	}
	if slices.Contains(Names(), item.Name) {
		return item.Name, nil
	}
	if suggestion, ok := suggestName(item.Name); ok {
		r.warn(checkUnknownName, d, "name", "no image is named %q, so the entry is ignored. Did you mean %q?", item.Name, suggestion)
	} else if !namePattern.MatchString(item.Name) {
		r.warn(checkUnknownName, d, "name", "%q cannot be the name of an image, so the entry is ignored. Correct it", item.Name)
	}
	return "", nil
}

// readLocation quotes no wrong reference, which may be a URL with a password in it.
func readLocation(d yamlfile.Document, item item) (location, error) {
	if item.Ref != "" {
		if item.Repository != "" || item.Tag != "" {
			return location{}, d.Errorf("ref", "stands for repository and tag together. Remove either it or them")
		}
		l, ok := parseLocation(item.Ref)
		if !ok {
			return location{}, d.Errorf("ref", "not an image reference. Write one such as registry.example.com/azure/ccm:v1.34.13")
		}
		return l, nil
	}

	var l location
	if item.Tag != "" {
		var ok bool
		if l, ok = parseTag(item.Tag); !ok {
			return location{}, d.Errorf("tag", "neither a tag nor a digest. Write v1.34.13, sha256:<64 hex digits>, or both joined by @")
		}
	}
	if item.Repository != "" {
		parsed, ok := parseLocation(item.Repository)
		if !ok {
			return location{}, d.Errorf("repository", "not a repository. Write one such as registry.example.com/azure/ccm, in lower case and without https://")
		}
		if parsed.pinsContent() {
			return location{}, d.Errorf("repository", `holds a tag or digest. Move that to "tag", or use "ref" for the whole reference`)
		}
		l.repository = parsed.repository
	}
	if l == (location{}) {
		return location{}, d.Errorf("", `changes nothing. Give it a "repository", a "tag" or a "ref"`)
	}
	return l, nil
}

func readSpan(d yamlfile.Document, item item) (span, error) {
	if item.RuntimeVersion != "" {
		return span{}, d.Errorf("runtimeVersion", `these images do not depend on the seed's version. Remove the key, or use "targetVersion" for the shoot's`)
	}
	s, err := parseSpan(item.TargetVersion)
	if err != nil {
		return span{}, d.Errorf("targetVersion", "%w", err)
	}
	return s, nil
}

// fitsArchitectures follows Gardener, which looks images up for amd64: one manifest serves all nodes.
func (r *reader) fitsArchitectures(e *entry, architectures []string) (bool, error) {
	const key, remedy = "architectures", "Use one entry with a multi-architecture image"

	if slices.ContainsFunc(architectures, func(name string) bool { return name != "amd64" && name != "arm64" }) {
		return false, e.source.Errorf(key, "Gardener knows only amd64 and arm64. Remove the others")
	}
	switch {
	case len(architectures) == 0:
	case !slices.Contains(architectures, "amd64"):
		r.warn(checkArchitecture, e.source, key, "an entry without amd64 is ignored, because one image serves all nodes. %s", remedy)
		return false, nil
	case !slices.Contains(architectures, "arm64") && e.name != CloudNodeManagerWindows:
		r.warn(checkArchitecture, e.source, key, "the image is given to arm64 nodes too, because one image serves all nodes. %s", remedy)
	}
	return true, nil
}

func (r *reader) warn(check string, d yamlfile.Document, key, format string, args ...any) {
	r.warnings = append(r.warnings, newFinding(check, d, key, format, args...))
}
