// Package contents says which program a container image would start. It reads files, and runs nothing.
package contents

import (
	"debug/buildinfo"
	"fmt"
	"path"
	"regexp"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/layers"
)

// Mismatch is the error for an image that could be read, but does not hold the expected program.
type Mismatch string

func (m Mismatch) Error() string { return string(m) }

func mismatchf(format string, args ...any) error { return Mismatch(fmt.Sprintf(format, args...)) }

// Program is an executable, as its Go build info describes it.
type Program struct {
	// Path is the executable's path in the image, with all links resolved.
	Path string `json:"path"`
	// Package is the import path of its main package.
	Package string `json:"package"`
	// Version is empty if the build info names no release.
	Version string `json:"version,omitempty"`
}

// Identify returns the program that the image's files hold for the platform, or a Mismatch if it is not the expected one.
func Identify(files *layers.Tree, platform v1.Platform, expected Expected) (Program, error) {
	locate := locateOnLinux
	if platform.OS == "windows" {
		locate = locateOnWindows
	}
	file, err := locate(files, expected.Command)
	if err != nil {
		return Program{}, err
	}
	if file.Content.Size() > layers.MaxFileSize {
		return Program{}, layers.TooLarge(fmt.Sprintf("%q", file.Path), layers.MaxFileSize)
	}
	info, err := buildinfo.Read(file.Content)
	if err != nil {
		return Program{}, mismatchf("%q is not a Go program, so it is not %s", file.Path, expected.Name)
	}

	program := Program{Path: file.Path, Package: info.Path, Version: versionOf(info)}
	if platform.OS == "windows" {
		program.Path = expected.Command
	}
	wanted := mainPackages[expected.Name]
	if !strings.HasSuffix(majorVersion.ReplaceAllString(info.Path, "/"), "/"+wanted) {
		return Program{}, mismatchf("%q was built from %.200q, not from %s", program.Path, info.Path, wanted)
	}
	// Go before 1.18 records no settings.
	builtFor := path.Join(settingOf(info, "GOOS"), settingOf(info, "GOARCH"))
	if builtFor != "" && builtFor != platform.OS+"/"+platform.Architecture {
		return Program{}, mismatchf("%q was built for %.50q", program.Path, builtFor)
	}
	if program.Version != "" && expected.Version != "" && !strings.HasPrefix(program.Version+".", expected.Version+".") {
		return Program{}, mismatchf("%q is %s, not %s. Correct the tag", program.Path, program.Version, expected.Version)
	}
	return program, nil
}

var (
	majorVersion = regexp.MustCompile(`/v\d+/`)
	// releaseVersion does not match pseudo-versions and pre-releases, because they do not say which release they became.
	releaseVersion = regexp.MustCompile(`^(v\d{1,9}\.\d{1,9}\.\d{1,9})(\+.*)?$`)
	// stampedVersion is a linker flag such as -X main.version=v1.2.3.
	stampedVersion = regexp.MustCompile(`([^\s'"=]+)\.(?:version|gitVersion|driverVersion)=([^\s'"]+)`)
)

// versionOf takes the module's version, or else the one that the linker has stamped into one of the module's packages.
// Builds often lack both.
func versionOf(info *buildinfo.BuildInfo) string {
	candidates := []string{info.Main.Version}
	for _, stamp := range stampedVersion.FindAllStringSubmatch(settingOf(info, "-ldflags"), -1) {
		if stamp[1] == "main" || strings.HasPrefix(stamp[1], info.Main.Path+"/") {
			candidates = append(candidates, stamp[2])
		}
	}
	for _, candidate := range candidates {
		if match := releaseVersion.FindStringSubmatch(candidate); match != nil {
			return match[1]
		}
	}
	return ""
}

func settingOf(info *buildinfo.BuildInfo, key string) string {
	for _, setting := range info.Settings {
		if setting.Key == key {
			return setting.Value
		}
	}
	return ""
}
