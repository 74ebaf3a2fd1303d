package contents

import (
	"path"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/layers"
)

// defaultPath is the PATH that containerd sets for an image without one.
const defaultPath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

// locateOnLinux finds the file that a container runtime would start.
func locateOnLinux(files *layers.Tree, command string) (*layers.File, error) {
	config := files.Config
	if command == "" {
		// Ignore the image's Cmd, because the container's args replace it.
		if len(config.Entrypoint) == 0 {
			return nil, Mismatch("the image has no entrypoint, and the container sets no command")
		}
		command = config.Entrypoint[0]
	}

	places, where := []string{command}, ""
	if !strings.Contains(command, "/") {
		places, where = nil, " in its PATH"
		for dir := range strings.SplitSeq(pathOf(config), ":") {
			places = append(places, path.Join(dir, command))
		}
	}
	for _, place := range places {
		if !path.IsAbs(place) {
			place = "/" + config.WorkingDir + "/" + place
		}
		file, err := files.Resolve(place)
		if err != nil {
			return nil, err
		}
		if file != nil && file.Content != nil && file.Mode&0o111 != 0 {
			return file, nil
		}
	}
	return nil, mismatchf("the image has no executable %.200q%s", command, where)
}

func pathOf(config v1.Config) string {
	value := defaultPath
	for _, variable := range config.Env {
		if rest, ok := strings.CutPrefix(variable, "PATH="); ok {
			value = rest
		}
	}
	return value
}

// locateOnWindows finds a file that both Windows modes can use. A hostProcess pod starts exactly this path, and the agent does
// not follow links.
func locateOnWindows(files *layers.Tree, command string) (*layers.File, error) {
	place := layers.WindowsPlace(command)
	file, err := files.Lookup(place)
	switch {
	case err != nil:
		return nil, err
	case file != nil && file.Content != nil && file.Target == "":
		return file, nil
	case file != nil:
		return nil, mismatchf("%q is not a regular file, which cloud-node-agent needs. Set windows.executable to the file itself", command)
	}

	all, err := files.All()
	if err != nil {
		return nil, err
	}
	for _, other := range all {
		if elsewhere, onDrive := strings.CutPrefix(other.Path, "/files/"); onDrive && path.Base(elsewhere) == path.Base(place) {
			return nil, mismatchf("the image has no %q, but %.200q. Set windows.executable to that", command, elsewhere)
		}
	}
	return nil, mismatchf("the image has no %q. Set windows.executable to the program's path", command)
}
