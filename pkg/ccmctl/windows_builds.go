package ccmctl

import (
	"regexp"
	"strings"
)

// windowsServers maps the years of Windows Server to its builds.
var windowsServers = map[string]string{"2019": "10.0.17763", "2022": "10.0.20348", "2025": "10.0.26100"}

var windowsBuildPattern = regexp.MustCompile(`^(?:10\.0\.)?(\d{5})(?:\.\d+)?$`)

// parseWindowsBuild reads 2022, ltsc2022, 20348 and 10.0.20348.2700 alike as 10.0.20348.
func parseWindowsBuild(text string) (build string, ok bool) {
	if match := windowsBuildPattern.FindStringSubmatch(text); match != nil {
		return "10.0." + match[1], true
	}
	build, ok = windowsServers[strings.TrimPrefix(text, "ltsc")]
	return build, ok
}

// describeWindowsBuilds adds the name that people know to each build that has one.
func describeWindowsBuilds(builds []string) string {
	var names []string
	for _, name := range builds {
		for year, build := range windowsServers {
			if build == name {
				name = "Windows Server " + year + " (" + build + ")"
			}
		}
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}
