package workbench

import (
	"runtime/debug"
	"strings"
)

// release is the version of the product.
const release = "0.1.0"

// Version returns the release, with the commit if the build recorded one.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" && len(setting.Value) >= 12 {
				return strings.Join([]string{release, setting.Value[:12]}, "+")
			}
		}
	}
	return release
}
