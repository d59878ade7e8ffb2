package sample_test

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"github.com/landcast-maps/landcast/internal/ingest"
	"github.com/landcast-maps/landcast/internal/regionfile"
	"github.com/landcast-maps/landcast/internal/sample"
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/landtest"
)

func TestEverySeedAndSizeHasAllClassesAndAGrowingTown(t *testing.T) {
	for seed, size := range []int{sample.MinSize, 100, 257, 150} {
		maps := sample.Generate(size, uint32(seed)).History.Maps
		first, last := models.Count(maps[0].Cells(), 7), models.Count(maps[len(maps)-1].Cells(), 7)
		assert.NotContains(t, last[1:], 0, "size %d", size)
		assert.Greater(t, last[sample.Town], first[sample.Town])
		assert.Less(t, last[sample.Forest], first[sample.Forest])
	}
}

func TestOnlyTheSeedDecides(t *testing.T) {
	island := sample.Generate(300, 1).History.Newest().Cells()
	assert.NotEqual(t, island, sample.Generate(300, 2).History.Newest().Cells())
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	assert.Equal(t, island, sample.Generate(300, 1).History.Newest().Cells())
}

func TestChangeFollowsTheStatedCauses(t *testing.T) {
	island := sample.Generate(256, 1)
	h := island.History
	correlation := func(values models.Plane, from, to uint8) float64 {
		var xs, changed []float64
		for i, class := range h.Maps[0].Cells() {
			if class == from {
				xs, changed = append(xs, float64(values.(models.Values)[i])), append(changed, 0)
				if h.Newest().Cells()[i] == to {
					changed[len(changed)-1] = 1
				}
			}
		}
		return stat.Correlation(xs, changed, nil)
	}
	clearing := map[string]float64{}
	for _, driver := range h.Drivers {
		clearing[driver.Name] = correlation(driver.Plane, sample.Forest, sample.Pasture)
	}
	assert.Less(t, clearing[sample.Roads], -0.2)
	assert.Less(t, clearing[sample.Slope], -0.1)
	assert.InDelta(t, 0, clearing[sample.Noise], 0.02)
	assert.Greater(t, correlation(island.Appeal, sample.Cropland, sample.Town), 0.3)
}

func TestWrittenIslandLoadsAsGenerated(t *testing.T) {
	island := sample.Generate(128, 1)
	path, err := island.Write(t.TempDir())
	require.NoError(t, err)
	spec, err := regionfile.Read(path)
	require.NoError(t, err)
	loaded, err := (&ingest.Inputs{Spec: spec}).Load()
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, loaded.Close()) })

	assert.Contains(t, spec.Title, "synthetic")
	assert.Equal(t, island.History.Legend, loaded.History.Legend)
	assert.Equal(t, landtest.Maps(island.History), landtest.Maps(loaded.History))
	assert.Equal(t, island.History.Zones.Names, loaded.History.Zones.Names)
	differing := 0
	for i := range island.History.Grid.Len() {
		if island.History.Zones.Of(i) != loaded.History.Zones.Of(i) {
			differing++
		}
	}
	assert.Less(t, differing, 128*128/100, "only cells on a border may differ")
	var names []string
	for _, driver := range loaded.History.Drivers {
		names = append(names, driver.Name)
	}
	assert.Subset(t, names, []string{sample.Elevation, sample.Slope, sample.Roads, sample.Noise})
}
