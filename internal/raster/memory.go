package raster

/*
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
static void tune_malloc(int block) {
	mallopt(M_ARENA_MAX, 1);
	mallopt(M_MMAP_THRESHOLD, block);
	mallopt(M_TRIM_THRESHOLD, 64 * block);
}
#else
static void tune_malloc(int block) {}
#endif
*/
import "C"

import (
	"cmp"
	"os"
	"strconv"
)

// This keeps a process near the memory that GDAL really uses. Otherwise glibc gives each new thread a heap of its own,
// and the blocks that come and go leave holes in each that are never filled.
func init() { C.tune_malloc(BlockSide * BlockSide) }

// LimitCache bounds GDAL's cache of blocks.
// It has no effect after the first read, or if the environment sets a bound.
func LimitCache(bytes int) error {
	return os.Setenv("GDAL_CACHEMAX", cmp.Or(os.Getenv("GDAL_CACHEMAX"), strconv.Itoa(bytes)))
}
