// Package version says which release of Landcast a program is.
package version

import "runtime/debug"

// stamp is set by the Makefile, as a package may be built from files that Go cannot date.
var stamp string

// String returns the Makefile's version, or else the one that go install or go build recorded.
func String() string {
	if stamp != "" {
		return stamp
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}
