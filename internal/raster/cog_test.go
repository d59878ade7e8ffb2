package raster_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/landcast-maps/landcast/internal/raster"
	"github.com/landcast-maps/landcast/internal/raster/rastertest"
)

// A cache of 4 MB is to these layers what the usual one is to those of a large region. GDAL reads its size only once.
func TestLayersWrittenAtOnceThroughAFullCacheAreWhole(t *testing.T) {
	if os.Getenv("GDAL_CACHEMAX") != "4" {
		again := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
		again.Env = append(os.Environ(), "GDAL_CACHEMAX=4")
		output, err := again.CombinedOutput()
		require.NoError(t, err, string(output))
		return
	}
	const side, layers = 2048, 36
	crs, err := raster.ParseCRS(rastertest.CRS)
	require.NoError(t, err)
	grid := raster.Grid{CRS: crs, Transform: [6]float64{0, 30, 0, 0, 0, -30}, Width: side, Height: side}
	folder, cells := t.TempDir(), rastertest.Cells(side, side, func(x, y int) uint8 { return uint8(1 + x/100 + y/100) })
	var writers errgroup.Group
	writers.SetLimit(4)
	for i := range layers {
		finish, err := raster.StartCOG(filepath.Join(folder, fmt.Sprint(i, ".tif")), grid, cells, raster.Encoding{NoData: 255})
		require.NoError(t, err)
		writers.Go(finish)
	}
	require.NoError(t, writers.Wait())
	files, err := filepath.Glob(filepath.Join(folder, "*"))
	require.NoError(t, err)
	require.Len(t, files, layers, "no working file is left")
	for _, file := range files {
		assert.True(t, slices.Equal(cells, rastertest.Read[uint8](t, file)), file)
	}
}

func TestALayerOfOneCellIsWritten(t *testing.T) {
	crs, err := raster.ParseCRS(rastertest.CRS)
	require.NoError(t, err)
	grid, path := raster.Grid{CRS: crs, Transform: [6]float64{0, 30, 0, 0, 0, -30}, Width: 1, Height: 1}, filepath.Join(t.TempDir(), "Río & co.tif")
	for _, code := range []int{31, 311} {
		require.NoError(t, raster.WriteCOG(path, grid, []uint8{1}, raster.Encoding{Codes: []int{0, code}}))
		assert.Equal(t, []uint16{uint16(code)}, rastertest.Read[uint16](t, path))
	}
}
