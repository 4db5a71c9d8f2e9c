package main

import (
	"os"
	"runtime/debug"
)

const (
	// defaultGCPercent lets the heap grow by less than Go's default of 100 before a collection.
	// Most of it is the copy of a cluster, which lasts.
	defaultGCPercent = 40
	// parsingGCPercent holds while files are read, or a snapshot is taken.
	// Little of what a parser allocates is kept, so the usual setting would collect hundreds of times.
	parsingGCPercent = 200
	// checkGCPercent holds for a check, whose simulation also keeps little of what it allocates.
	checkGCPercent = 100
)

// setGCPercent sets the garbage collector's target, unless GOGC does.
func setGCPercent(percent int) (restore func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	before := debug.SetGCPercent(percent)
	return func() { debug.SetGCPercent(before) }
}
