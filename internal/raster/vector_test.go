package raster

import (
	"archive/zip"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/landcast-maps/landcast/internal/raster/rastertest"
)

// twoSquares returns a file of two squares that overlap in the middle cell of a row of five, and that row.
func twoSquares(t *testing.T) (string, Grid) {
	crs, err := ParseCRS(rastertest.CRS)
	require.NoError(t, err)
	path := rastertest.GeoJSON(t, filepath.Join(t.TempDir(), "squares.geojson"), rastertest.CRS, rastertest.Box(1, 0, 3, 1, nil), rastertest.Box(2, 0, 4, 1, nil))
	return path, Grid{crs, [6]float64{rastertest.West, rastertest.Cell, 0, rastertest.North, 0, -rastertest.Cell}, 5, 1}
}

func TestTooManyVerticesAreRefused(t *testing.T) {
	path, grid := twoSquares(t)
	defer func(usual int) { maxVertices = usual }(maxVertices)
	maxVertices = 9
	_, err := Vector{Path: path}.Mask(grid)
	assert.ErrorContains(t, err, "over 9 vertices")
}

func TestArchives(t *testing.T) {
	path, grid := twoSquares(t)
	shapes, err := os.ReadFile(path)
	require.NoError(t, err)
	zipped := func(names ...string) string {
		file, err := os.Create(filepath.Join(t.TempDir(), "données 1.ZIP"))
		require.NoError(t, err)
		archive := zip.NewWriter(file)
		for _, name := range names {
			member, err := archive.Create(name)
			require.NoError(t, err)
			_, err = member.Write(shapes)
			require.NoError(t, err)
		}
		require.NoError(t, archive.Close())
		require.NoError(t, file.Close())
		return file.Name()
	}
	two := zipped("a.geojson", "b.geojson")
	for _, path := range []string{zipped("folder/a.geojson", "__MACOSX/folder/._a.geojson", "readme.txt"), two + "/b.geojson"} {
		cells, err := Vector{Path: path}.Mask(grid)
		require.NoError(t, err)
		assert.Equal(t, []uint8{0, 1, 1, 1, 0}, cells)
	}
	_, err = Vector{Path: two}.Mask(grid)
	assert.ErrorContains(t, err, "Name one, as in données 1.ZIP/a.geojson")
}
