package main

import (
	"encoding/json"
	"fmt"
	"slices"
)

// dataKeys are the places in the commands' JSON whose keys are data, such as an image's name.
var dataKeys = []string{
	"ccmctl images explain .images",
	"ccmctl images matrix .versions[].images",
	"ccmctl status .images[].shoots",
	"ccmctl status .shoots[].images",
}

// foreignValues are the places in the commands' JSON that contain Kubernetes objects, whose keys are not ours to promise.
var foreignValues = []string{"ccmctl render .managedResources[].objects[]"}

// jsonKeys lists the path of each key that the commands print with -o json.
func jsonKeys() (lines []string, err error) {
	results, err := ccmctlResults()
	if err != nil {
		return nil, err
	}
	for _, result := range append(results, agentStatus()) {
		var value any
		if err := json.Unmarshal(result.stdout, &value); err != nil {
			return nil, fmt.Errorf("%s printed no JSON: %w\n%s", result.command, err, result.stderr)
		}
		for _, path := range keyPaths(result.command+" ", value) {
			lines = append(lines, "json "+path)
		}
	}
	return lines, nil
}

// result is what one run of a command printed.
type result struct {
	command        string
	stdout, stderr []byte
}

func keyPaths(path string, value any) (paths []string) {
	if slices.Contains(foreignValues, path) {
		return nil
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			paths = append(paths, keyPaths(path+"[]", item)...)
		}
	case map[string]any:
		for key, field := range value {
			if slices.Contains(dataKeys, path) {
				key = "*"
			}
			paths = append(paths, path+"."+key)
			paths = append(paths, keyPaths(path+"."+key, field)...)
		}
	}
	return paths
}
