// Command updateimages raises the tags in imagevector/images.yaml, and prints what it did as Markdown.
// Its arguments go to "ccmctl images update".
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
)

func main() {
	if err := run("imagevector/images.yaml", os.Args[1:], os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// result is the part of ccmctl's JSON that this command needs.
type result struct {
	Updates  []update
	NewLines []struct{ Name, Image, ReleaseNotes string }
	Skipped  []struct{ Image, Reason string }
}

type update struct {
	Name, From, To, ReleaseNotes string
}

func run(path string, args []string, stdout, stderr io.Writer) error {
	// The empty --overwrite makes ccmctl ignore $IMAGEVECTOR_OVERWRITE.
	var output bytes.Buffer
	if ccmctl.Main(slices.Concat([]string{"images", "update", "--overwrite=", "--output=json"}, args), nil, &output, stderr) != 0 {
		return errors.New(path + " was left as it is")
	}
	var found result
	if err := json.Unmarshal(output.Bytes(), &found); err != nil {
		return err
	}

	vector, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if vector, err = raise(vector, found.Updates); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if err := os.WriteFile(path, vector, 0o644); err != nil { // #nosec G306 G703 -- it is a file of the repository.
		return err
	}
	_, err = io.WriteString(stdout, found.markdown())
	return err
}

// raise changes only the lines of the tags, so that comments and blank lines stay.
func raise(vector []byte, updates []update) ([]byte, error) {
	var file struct {
		Images []struct {
			Name string
			Tag  yaml.Node
		}
	}
	if err := yaml.Unmarshal(vector, &file); err != nil {
		return nil, err
	}

	lines := strings.Split(string(vector), "\n")
	for _, u := range updates {
		from, to, found := imageref.Tag(u.From), imageref.Tag(u.To), false
		for _, entry := range file.Images {
			if entry.Name == u.Name && entry.Tag.Value == from {
				lines[entry.Tag.Line-1], found = strings.Replace(lines[entry.Tag.Line-1], from, to, 1), true
			}
		}
		if !found {
			return nil, fmt.Errorf("no entry for %s has the tag %s. Use no overwrite that changes tags", u.Name, from)
		}
	}
	return []byte(strings.Join(lines, "\n")), nil
}

func (r result) markdown() string {
	var lines []string
	for _, u := range r.Updates {
		lines = append(lines, fmt.Sprintf("- `%s`: %s to [%s](%s)", u.Name, imageref.Tag(u.From), imageref.Tag(u.To), u.ReleaseNotes))
	}
	if len(lines) == 0 {
		lines = append(lines, "- No tag was raised.")
	}
	for _, line := range r.NewLines {
		lines = append(lines, fmt.Sprintf("- New line, not taken: `%s` [%s](%s)", line.Name, imageref.Tag(line.Image), line.ReleaseNotes))
	}
	for _, skipped := range r.Skipped {
		// The reason may quote the image's own content, so keep it from breaking out of the Markdown code span.
		lines = append(lines, fmt.Sprintf("- Skipped `%s`: `%s`", skipped.Image, strings.NewReplacer("`", "'", "\n", " ").Replace(skipped.Reason)))
	}
	return strings.Join(lines, "\n") + "\n"
}
