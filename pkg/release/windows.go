package release

import "slices"

// windowsBuilds lists the releases whose Windows image is known to have entries for only some builds of Windows.
var windowsBuilds = map[Release][]string{
	{22, 1}: {"10.0.17763"},
}

// OnlyWindowsBuilds returns the builds on which the release's Windows image can run as a pod, such as 10.0.17763.
// It returns nil if no such limit is known.
func (r Release) OnlyWindowsBuilds() []string {
	return slices.Clone(windowsBuilds[r])
}
