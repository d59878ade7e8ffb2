package rastertest

import (
	"testing"

	"github.com/airbusgeo/godal"
	"github.com/stretchr/testify/require"
)

// AddOverviews gives a GeoTIFF overviews made by the nearest, average or mode method, and returns its path.
func AddOverviews(t testing.TB, path, method string) string {
	t.Helper()
	methods := map[string]godal.ResamplingAlg{"nearest": godal.Nearest, "average": godal.Average, "mode": godal.Mode}
	file, err := godal.Open(path, godal.Drivers("GTiff"), godal.Update())
	require.NoError(t, err)
	require.NoError(t, file.BuildOverviews(godal.Resampling(methods[method]), godal.MinSize(256)))
	require.NoError(t, file.Close())
	return path
}
