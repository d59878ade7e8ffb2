package build

import (
	"os"
	"runtime/debug"
)

// limitGarbage has the collector run after about as many bytes in a region of any size, unless the user has set GOGC.
// The heap is mostly whole planes, which cost the collector little, and its usual setting would let that double.
func limitGarbage(cells int) (undo func()) {
	const garbageBytes, baseBytes, cellBytes, leastPercent = 80e6, 100e6, 10, 10
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	usual := debug.SetGCPercent(max(100*garbageBytes/(baseBytes+cellBytes*cells), leastPercent))
	return func() { debug.SetGCPercent(usual) }
}
